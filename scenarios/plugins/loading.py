"""Users' own Python, named as `file.py:attribute`. All of it runs through `load_module`, and only if it is trusted."""

import sys
import threading
from types import ModuleType
from typing import Any

from gridvision.errors import GridvisionError, suggest
from scenarios.plugins.modules import make_module
from scenarios.plugins.sources import Source
from scenarios.plugins.trust_store import is_trusted, named_at, tag_of

_loading = threading.RLock()


def split_reference(value: object) -> tuple[str, str] | None:
    """Return the file and the attribute of `file.py:attribute`, or None for any other value."""
    if isinstance(value, str):
        file, _, attribute = value.strip().rpartition(":")
        if file.lower().endswith(".py"):
            return file, attribute.strip()
    return None


def load_attribute(source: Source, attribute: str) -> Any:
    """Return one of a file's attributes."""
    found = vars(load_module(source))
    if attribute not in found:
        names = [key for key in found if not key.startswith("_")]
        raise GridvisionError(f"{found['__file__']}: defines no {attribute!r}. {suggest(attribute, names)}")
    return found[attribute]


def load_module(source: Source) -> ModuleType:
    """Run a text, once. Equal files of the user's are kept apart, so that a message names the right one."""
    if not is_trusted(source):
        imports = f" and what it imports ({', '.join(path for path, _ in source.imports)})" if source.imports else ""
        raise GridvisionError(
            f"{source.origin}: is Python code that has not been run here before. "
            f"Read it{imports}, and if you trust it, give --trust (in Python, call scenarios.trust)."
        )
    tag = tag_of(source)
    name = f"_gridvision_user_{source.digest}{tag if named_at(source, tag) else ''}"
    with _loading:
        return sys.modules.get(name) or make_module(source, name)
