"""Objects given from Python, turned into source text: a run stores text, and never a pickle.

What a module defines is named by that module's file, with its imports. A script or a notebook cannot be run again,
so of those only the definitions that the object needs are kept, with the values that their global names have now.
So it is for a module that was changed after its import. An object that no such text makes is refused.
"""

import ast
import dataclasses
import dis
import inspect
import linecache
import math
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import product
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from controllers import DESIGNS
from evolution.algorithms import ALGORITHMS, Algorithm
from gridvision import Controller, Design, Genome, World
from gridvision.errors import GridvisionError, brief
from gridvision.jit.kernels import plain
from gridvision.plugin_errors import is_user_file
from gridvision.settings import Settings
from gridvision.worlds import WORLDS
from scenarios.plugins.comparing import first_difference
from scenarios.plugins.loading import unplayed_module
from scenarios.plugins.modules import SOURCE, Piece, remember_pieces, source_of
from scenarios.plugins.read_tracking import is_users
from scenarios.plugins.sources import Source, read_python, with_imports

CURE = "Put it in a .py file, and name it as file.py:attribute."

Written = tuple[Source, str, ModuleType]  # a text, the name of an object in it, and a module made of the text

_HOMES = {World: "kind", Algorithm: "algorithm", Design: "controller", Controller: "controller"}
_captured: dict[str, tuple[str, dict[str, Any]]] = {}  # by digest: the name of what was captured, and among which


def is_code(value: object) -> bool:
    return callable(value) or isinstance(value, Settings | Controller)


def name_of(value: Any, captured: dict[str, Source]) -> tuple[str, str, dict[str, Any]]:
    """Return the key under which an object is named, its name, and its own settings. Any text joins `captured`."""
    arguments: dict[str, Any] = {}
    if isinstance(value, Settings):
        value, arguments = type(value), value.model_dump(mode="json", exclude_unset=True)
    elif isinstance(value, partial) and not value.args:
        value, arguments = value.func, dict(value.keywords)
    owner = value if isinstance(value, type) else type(value)
    home = next((key for base, key in _HOMES.items() if issubclass(owner, base)), "name")
    for name, built_in in (WORLDS | ALGORITHMS | DESIGNS).items():
        if value is built_in:
            return home, name, arguments
    if str(getattr(value, "__module__", "")).startswith("deap.tools"):
        return home, f"deap.tools:{getattr(value, '__name__', owner.__name__)}", arguments
    source, attribute = capture(value)
    file = f"{len(captured)}/{Path(source.origin).stem if source.digest not in _captured else attribute}.py"
    captured[file] = source
    return home, f"{file}:{attribute}", arguments


def capture(value: Any) -> tuple[Source, str]:
    """Return a text that makes an object as it now is, and its name there."""
    homes = [globals_of(value)]
    act = plain(value.act) if isinstance(value, Controller) else None
    if isinstance(act, FunctionType) and is_user_file(act.__code__.co_filename):
        homes.append(act.__globals__)  # a script may have imported the controller
    difference, problem = None, None
    for names, write in product(homes, (_whole_file, _definitions)):
        bound = next((name for name, each in names.items() if each is value and not name.startswith("_")), None)
        try:
            if written := write(value, bound, names):
                source, name, probe = written
                if not (differs := first_difference(value, getattr(probe, name, None), name)):
                    return source, name
                difference = difference or differs
        except GridvisionError as error:
            problem = problem or error
    if problem and not difference:
        raise problem
    raise GridvisionError(
        f"it uses {difference}, which differs from what its source code defines, and a run saves only the source code. "
        "Write any change into the file or the definition and run that again, or name it as file.py:attribute."
    )


def captured_again(source: Source) -> Source | None:
    """What a text that this process captured would be now, if the name was defined anew."""
    name, names = _captured.get(source.digest, ("", {}))
    return capture(names[name])[0] if name in names else None


def globals_of(value: Any) -> dict[str, Any]:
    """The names of the module, script or notebook in which an object was made."""
    if isinstance(value, Controller):
        main = vars(sys.modules["__main__"])
        return main if any(each is value for each in main.values()) else globals_of(value.act)
    if isinstance(function := plain(value), FunctionType):
        return function.__globals__
    if isinstance(value, type):
        methods = (plain(each) for each in list(vars(value).values()))
        own = (each for each in methods if isinstance(each, FunctionType) and each.__module__ == value.__module__)
        return next((each.__globals__ for each in own), vars(sys.modules.get(value.__module__, sys)))
    raise GridvisionError(
        f"{brief(value)} is not a function, a class or a controller, so it has no source code to save. {CURE}"
    )


def _whole_file(value: Any, bound: str | None, names: dict[str, Any]) -> Written | None:
    module, file = sys.modules.get(names.get("__name__", "")), Path(names.get("__file__") or "")
    if not bound or module is None or module.__name__ == "__main__":
        return None
    if loaded := source_of(module):
        return loaded, bound, _probe(loaded, lambda _: loaded)
    if module.__package__ or not is_user_file(str(file)) or file.suffix != ".py":
        return None
    return (source := read_python(file)), bound, _probe(source, partial(read_python, file))


def _definitions(value: Any, bound: str | None, names: dict[str, Any]) -> Written:
    wanted = bound or getattr(plain(value), "__name__", "controller")
    name, writer, folder = wanted if wanted.isidentifier() else "function", _Writer(names), _folder_of(names)
    if names.get("__name__") != "__main__" and SOURCE not in names:
        linecache.cache.pop(names.get("__file__", ""), None)  # the module may have been reloaded
    writer.define(name, value)
    text = Source("\n\n".join(piece.text for piece in writer.pieces), f"your definition of {name}")
    source = with_imports(text, [folder])
    remember_pieces(source, writer.pieces)
    _captured[source.digest] = name, names
    return source, name, _probe(source, lambda others: with_imports(text, [folder, *others]))


def _probe(source: Source, widen: Callable[[list[Path]], Source]) -> ModuleType:
    """What a new process would make of a text. It has its own copy of each helper on `sys.path`, if that can be."""
    with suppress(GridvisionError):
        return unplayed_module(widen([path for each in sys.path if is_users(path := Path(each).absolute())]))
    return unplayed_module(source)


def _folder_of(names: Mapping[str, Any]) -> Path:
    """Where a script, a notebook or a package's module finds the files beside it."""
    if not names.get("__file__"):
        return Path.cwd()
    package = names.get("__package__")
    folders = Path(names["__file__"]).absolute().parents
    return folders[min(package.count(".") + 1 if package else 0, len(folders) - 1)]


class _Writer:
    """Writes the statements that give some names their values, each after those that it needs."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.pieces: list[Piece] = []
        self._names = names
        self._defined: dict[str, Any] = {}

    def define(self, name: str, value: Any) -> None:
        if name in self._defined:
            if self._defined[name] is not value:
                raise GridvisionError(f"it uses two different things called {name}. Run its cells again, in order.")
            return
        self._defined[name] = value
        if isinstance(value, ModuleType):
            self._import(name, value)
        elif not (isinstance(value, type) or isinstance(plain(value), FunctionType)):
            self._add(f"{name} = {self._expression(name, value)}")
        elif globals_of(value) is self._names:
            self._copy(name, value)
        elif home := _importable(value):
            self._add(f"from {home[0]} import {home[1]}" + f" as {name}" * (name != home[1]))
        else:
            raise GridvisionError(f"it uses {name}, which cannot be imported by name. {CURE}")

    def _add(self, text: str, file: str | None = None, line: int = 1) -> None:
        self.pieces.append(Piece(text + "\n", file, line))

    def _import(self, name: str, module: ModuleType) -> None:
        self._add(f"import {module.__name__}" + f" as {name}" * (name != module.__name__))
        for inner, each in sorted(sys.modules.items()):  # another statement may have imported these
            if inner.startswith(f"{module.__name__}.") and is_user_file(getattr(each, "__file__", None) or "<string>"):
                self._add(f"import {inner} as _")

    def _copy(self, name: str, value: Any) -> None:
        """Keep the text of a function or a class, with all that it refers to."""
        original, (file, line, node) = plain(value), _definition(plain(value))
        is_lambda = isinstance(node, ast.Lambda)
        lines = linecache.getlines(file)[line - 1 : node.end_lineno]
        text = f"{name} = {ast.unparse(node)}" if is_lambda else textwrap.dedent("".join(lines)).rstrip()
        if not is_lambda:
            self._defined.setdefault(original.__name__, value)
        known = self._names | _enclosed(original)
        for used in dict.fromkeys(_globals_in(compile(text, file, "exec"))):
            if used in known and not used.startswith("__") and used != original.__name__:
                self.define(used, known[used])
        self._add(text, file, line)
        own_name = name if is_lambda else original.__name__
        if original is not value and not getattr(node, "decorator_list", ()):
            self.define("gridvision", sys.modules["gridvision"])
            self._add(f"{name} = gridvision.compiled({own_name})")
        elif own_name != name:
            self._add(f"{name} = {own_name}")

    def _expression(self, name: str, value: Any) -> str:
        if isinstance(value, Enum):
            return f"{self._expression(name, type(value))}.{value.name}"
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
            self.define("numpy", np)
            return f"numpy.array({self._expression(name, value.tolist())}, {value.dtype.name!r})[()]"
        if value is None or isinstance(value, str | bytes | int | float | range):
            return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)
        if type(value) in (list, tuple):
            items = "".join(f"{self._expression(name, each)}, " for each in value)
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if type(value) is dict:
            pairs = (f"{self._expression(name, key)}: {self._expression(name, each)}" for key, each in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, Controller | Genome):
            self.define("gridvision", sys.modules["gridvision"])
            given = [each.name for each in dataclasses.fields(value) if getattr(value, each.name) is not each.default]
            arguments = ", ".join(f"{key}={self._expression(key, getattr(value, key))}" for key in given)
            return f"gridvision.{type(value).__name__}({arguments})"
        if isinstance(value, type) or isinstance(plain(value), FunctionType):
            own = plain(value).__name__
            self.define(own := own if own.isidentifier() else f"{name}_{len(self._defined)}", value)
            return own
        raise GridvisionError(f"it uses {name}, a {type(value).__name__}, which cannot be saved as source code. {CURE}")


def _importable(value: Any) -> tuple[str, str] | None:
    """A module and a name that give an object: our public ones, if it is among those."""
    name = plain(value).__name__
    for module in ("gridvision", "evolution", "scenarios", value.__module__):
        if module != "__main__" and vars(sys.modules.get(module, sys)).get(name) is value:
            return module, name
    return None


def _definition(value: Any) -> tuple[str, int, Any]:
    """The file or cell that defines a function or a class, its first line there, and its syntax."""
    is_class = isinstance(value, type)
    codes = [each.__code__ for each in _functions_of(value) if each.__qualname__.startswith(value.__qualname__)]
    files = [codes[0].co_filename] if codes else [getattr(sys.modules.get(value.__module__), "__file__", None)]
    for file in files if files[0] else reversed(list(linecache.cache)):
        found = [
            (file, first, node)
            for node in _nodes(str(file))
            if getattr(node, "name", "<lambda>") == value.__name__ and isinstance(node, ast.ClassDef) == is_class
            for first in [min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])]
            if not codes or (first <= codes[0].co_firstlineno <= node.end_lineno)
        ]
        if len(found) > 1 and value.__name__ == "<lambda>":
            raise GridvisionError("its lambda shares a line with another. Give it a line of its own.")
        if found:
            return found[-1]  # type: ignore[return-value]
    raise GridvisionError(
        f"Python has no source code for {value.__name__}, as happens with code typed at its prompt. {CURE}"
    )


def _nodes(file: str) -> list[Any]:
    text = "".join(linecache.getlines(file))
    try:
        tree = ast.parse(re.sub(r"(?m)^(\s*)[%!](?=\S)", r"\1pass #", text) if "\n%" in f"\n{text}" else text)
    except SyntaxError:
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)]


def _functions_of(value: Any) -> list[FunctionType]:
    members = list(vars(value).values()) if isinstance(value, type) else [value]
    return [each for each in (inspect.unwrap(plain(member)) for member in members) if isinstance(each, FunctionType)]


def _enclosed(value: Any) -> dict[str, Any]:
    """What a function, or a class's methods, took from the function in which they were defined."""
    return {name: each for one in _functions_of(value) for name, each in inspect.getclosurevars(one).nonlocals.items()}


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner)
