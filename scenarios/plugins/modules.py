"""Running a user's files as modules, under private names.

So they hide no package, and two runs that each have a `helpers.py` can meet in one process.
"""

import builtins
import linecache
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from gridvision.errors import PluginError
from gridvision.jit.diagnostics import blame
from gridvision.jit.uncached import never_cache
from scenarios.plugins.sources import RESERVED, Source

SOURCE = "_gridvision_source"  # the global in which each module holds its text

_pieces: dict[str, Sequence["Piece"]] = {}  # of each text that was put together in this process

# numba would key its cache on the one file, and keep in it a private name that any edit to the others changes.
never_cache(SOURCE)


class Piece(NamedTuple):
    """Some statements, and the file or notebook cell and the line that they were taken from, if any."""

    text: str
    file: str | None = None
    line: int = 1


def remember_pieces(source: Source, pieces: Sequence[Piece]) -> None:
    """Have messages about a text name the lines that it was taken from."""
    _pieces[source.text] = pieces


def source_of(module: object) -> Source | None:
    """The text of a module that was made here."""
    return getattr(module, SOURCE, None)


def make_module(source: Source, name: str) -> ModuleType:
    """Run a text. Only `load_module` calls this, once it has found that the text may run."""
    importer = _Importer(source, f"{name}_imports")
    if source.imports:
        sys.meta_path.insert(0, importer)
    try:
        return importer.main(name)
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        raise PluginError(str(blame(error, source.origin)).replace(f"{importer.package}.", "")) from error


class _Importer:
    """Finds a text's imports in a package of their own, and leads their import statements there."""

    def __init__(self, source: Source, package: str) -> None:
        self.source, self.package = source, package
        self.files = {f"{package}.{_dotted(path)}": each for path, each in source.imports}
        self.packages = {package} | {
            ".".join([package, *parts[:depth]])
            for parts in (path.split("/") for path, _ in source.imports)
            for depth in range(1, len(parts))
        }
        self.own_names = {_dotted(path).partition(".")[0] for path, _ in source.imports} - RESERVED

    def main(self, name: str) -> ModuleType:
        """A text that is among its own imports is one module, whichever way it is reached."""
        if inner := next((inner for inner, each in self.files.items() if each.text == self.source.text), None):
            sys.modules[name] = import_module(inner)
        else:
            module = sys.modules[name] = ModuleType(name)
            module.__package__ = self.package if self.files else None
            self._fill(module, self.source)
        return sys.modules[name]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        known = name in self.files or name in self.packages
        return ModuleSpec(name, self, is_package=name in self.packages) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        if file := self.files.get(module.__name__):
            self._fill(module, Source(file.text, file.origin, self.source.imports))

    def _fill(self, module: ModuleType, source: Source) -> None:
        names, file = vars(module), source.origin
        names |= {"__file__": file, SOURCE: source}
        if self.files:
            names["__builtins__"] = vars(builtins) | {"__import__": self._import}
        linecache.cache[file] = (len(source.text), None, source.text.splitlines(True), file)
        for piece in _pieces.get(source.text, [Piece(source.text)]):
            exec(compile("\n" * (piece.line - 1) + piece.text, piece.file or file, "exec"), names)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if level or top not in self.own_names:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


def _dotted(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
