"""A package's table of contents, of which each name is imported only when it is first used."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def lazily(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return a package's `__getattr__` and `__dir__`.

    They offer what its `__init__.py` imports under `if TYPE_CHECKING`, which editors and mypy read as it stands.
    No module of the package may be called as one of those names is.
    """
    module = sys.modules[package]
    source = ast.parse(Path(str(module.__file__)).read_text(encoding="utf-8"))
    lines = next(statement.body for statement in source.body if isinstance(statement, ast.If))
    homes = {name.name: str(line.module) for line in lines if isinstance(line, ast.ImportFrom) for name in line.names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] == package:
            return import_module(f"{package}.{name}")
        return getattr(import_module(homes[name]), name)

    return find, lambda: sorted({*vars(module), *module.__all__})
