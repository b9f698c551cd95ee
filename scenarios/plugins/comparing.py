"""Whether an object that a user gives from Python is the one that its source text makes.

It is not, if since it was defined they have changed a global, a class's attribute, a helper or the file.
"""

import dis
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gridvision.jit.kernels import plain
from gridvision.plugin_errors import is_user_file

_PLAIN = (str, bytes, int, float, complex, range, type(None), np.generic)
_NAMING = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")
_COMPUTING = ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST", "BINARY_OP", "COMPARE_OP")
_MISSING = object()

Parts = dict[Any, Any]


def first_difference(given: Any, made: Any, name: str) -> str | None:
    """Name the nearest thing that an object uses and that differs between the two."""
    waiting, seen = deque([(given, made, name)]), {}
    while waiting:
        one, other, name = waiting.popleft()
        one, other = plain(one), plain(other)
        if one is other or (id(one), id(other)) in seen:
            continue
        if other is _MISSING or type(one).__name__ != type(other).__name__:
            return name
        if (summary := _summary(one)) is not None:
            if summary != _summary(other):
                return name
            continue
        seen[id(one), id(other)] = one, other  # held, so that no id is used again
        ours, theirs = _parts(one), _parts(other)
        waiting += (
            (part, theirs.get(key, _MISSING), key if isinstance(key, str) else name) for key, part in ours.items()
        )
    return None


def _summary(value: Any) -> object:
    """What decides a value that has no parts. None for any other."""
    if isinstance(value, Enum):
        return value.name, repr(value.value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, set | frozenset):
        return sorted(repr(each) for each in value if isinstance(each, _PLAIN)), len(value)
    return repr(value) if isinstance(value, _PLAIN) else None


def _parts(value: Any) -> Parts:
    """A key that is text is a name that the user would know."""
    if isinstance(value, FunctionType):
        return _parts_of_function(value)
    if type(value).__module__.startswith(("numba.", "logging")):  # these are named after an address or a module
        return {}
    if isinstance(value, ModuleType):
        return {name: each for name, each in vars(value).items() if not name.startswith(("__", "_gridvision"))}
    if isinstance(value, type):
        own = {name: each for name, each in vars(value).items() if not name.startswith("__") or callable(each)}
        own = {name: each for name, each in own.items() if not name.startswith("__pydantic")}
        own |= {name: field.default for name, field in getattr(value, "__pydantic_fields__", {}).items()}
        return {0: value.__bases__, 1: sorted(own)} | {f"{value.__name__}.{name}": own[name] for name in own}
    if isinstance(value, list | tuple):
        return {-1: len(value), **dict(enumerate(value))}
    if isinstance(value, dict):
        return {0: list(value.items())}
    if isinstance(value, property):
        return {0: value.fget}
    if hasattr(value, "__wrapped__"):
        return {0: value.__wrapped__}
    with suppress(Exception):  # a lock or an open file has no state to compare
        state = value.__reduce_ex__(4)
        return {0: [list(each) if isinstance(each, Iterator) else each for each in state[1:]]}
    return {}


def _parts_of_function(function: FunctionType) -> Parts:
    code, known = function.__code__, function.__globals__
    steps = list(_steps(code))
    names = {each for each in steps if isinstance(each, str) and each.isidentifier()}
    parts: dict[Any, Any] = {0: function.__defaults__, 1: function.__kwdefaults__}
    if not any(str(each).startswith("@py") for each in steps):  # pytest rewrites a test's assertions
        parts[2] = repr(steps)
    used = {name: known[name] for name in sorted(names & known.keys())} if is_user_file(code.co_filename) else {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not yet set
            used[name] = cell.cell_contents
    return parts | {f"{function.__name__}.{name}": each for name, each in vars(function).items()} | _within(used, names)


def _within(used: Parts, names: set[str], prefix: str = "", depth: int = 4) -> Parts:
    """Of a user's module, only what a function names counts, unless it may work a name out."""
    found: dict[str, Any] = {}
    for name, value in used.items():
        if isinstance(value, ModuleType) and not names & {"getattr", "vars"}:
            if depth and is_user_file(vars(value).get("__file__") or "a package"):
                inner = {key: vars(value)[key] for key in sorted(names & vars(value).keys())}
                found |= _within(inner, names, f"{prefix}{name}.", depth - 1)
        elif not name.startswith("__"):
            found[prefix + name] = value
    return found


def _steps(code: CodeType) -> Iterator[object]:
    """A function's names, constants and operators, which are the same wherever its text is compiled."""
    for each in dis.get_instructions(code):
        if isinstance(each.argval, CodeType):
            yield from _steps(each.argval)
        elif each.opname in (*_NAMING, *_COMPUTING):
            yield sorted(map(repr, each.argval)) if isinstance(each.argval, frozenset) else each.argval
