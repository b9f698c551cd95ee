"""Running a user's files as modules, under private names.

So they hide no package, and two runs that each have a `helpers.py` can meet in one process.
"""

import builtins
import linecache
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from gridvision.errors import PluginError
from gridvision.jit.numba_cache import never_cache
from gridvision.plugin_errors import plugin_error, user_files
from scenarios.plugins.read_tracking import LEDGER, Ledger
from scenarios.plugins.sources import RESERVED, Source
from scenarios.plugins.trust_store import named_at, tag_of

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
    """Run a text that has been found to be trusted."""
    importer = _Importer(source, f"{name}_imports")
    ledger = importer.ledger
    if source.imports:
        sys.meta_path.insert(0, importer)
    try:
        module = importer.main(name)
        ledger.finish_loading()
    except (Exception, SystemExit) as error:
        forget_module(name)
        problem = str(plugin_error(error, source.origin)).replace(f"{importer.package}.", "")
        raise PluginError(str(ledger.refusal or problem)) from error
    return module


def forget_module(name: str) -> None:
    for each in [each for each in sys.modules.copy() if each == name or each.startswith(f"{name}_imports")]:
        del sys.modules[each]


class _Importer:
    """Finds a text's imports in a package of their own, and leads their import statements there."""

    def __init__(self, source: Source, package: str) -> None:
        self.source, self.package, self.ledger = source, package, Ledger(source)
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
            self._fill(module, replace(self.source, text=file.text, origin=file.origin))

    def _fill(self, module: ModuleType, source: Source) -> None:
        names, file = vars(module), source.origin
        names |= {"__file__": self._place_of(source), SOURCE: source, LEDGER: self.ledger}
        names["__builtins__"] = vars(builtins) | {"__import__": self._import}
        user_files.add(file)
        linecache.cache[file] = (len(source.text), None, source.text.splitlines(True), file)
        for piece in _pieces.get(source.text, [Piece(source.text)]):
            exec(compile("\n" * (piece.line - 1) + piece.text, piece.file or file, "exec"), names)

    def _place_of(self, file: Source) -> str:
        """A stored text finds its data beside the file that it was copied from, though that has since been edited."""
        main = self.source
        if not (main.reads and (home := named_at(main, tag_of(main)) or named_at(main)) and Path(home).is_absolute()):
            return file.origin
        depth = next((path.count("/") for path, each in main.imports if each.origin == main.origin), 0)
        path = next((path for path, each in main.imports if each.origin == file.origin), None)
        return str(Path(home).parents[depth] / path) if path else home

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if level:
            return builtins.__import__(name, globals, locals, fromlist, level)
        if top not in self.own_names:
            module = builtins.__import__(name, globals, locals, fromlist)
            for each in (top, name, *(f"{name}.{inner}" for inner in fromlist or ())):
                self.ledger.note_import(each)
            return module
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


def _dotted(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
