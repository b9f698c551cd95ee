"""The arguments of public functions, tidied at the door or refused in the same words as a setting is."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import WRAPPER_ASSIGNMENTS, wraps
from itertools import chain, repeat
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from gridvision.errors import GridvisionError, brief
from gridvision.files import locate

MAX_EPISODE_SEED = 2**64 - 1

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_NOUNS: dict[Any, str] = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    str: "text",
    Path: "a path",
    Mapping: "a dictionary",
    Callable: "a function",
    type: "a class",
    tuple[int, int]: "a width and a height, as in 1280x720",
}


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Hold a public function's arguments to its annotations.

    What plainly stands for the right type is converted: a NumPy number, "3", "320x200", any path-like object.
    A path that starts with ~ starts at the home folder. A fraction is left for `whole_number`, which knows the range.
    """
    parameters = inspect.signature(function).parameters
    positional = [name for name, each in parameters.items() if each.kind < each.VAR_POSITIONAL]
    rest = next((name for name, each in parameters.items() if each.kind == each.VAR_POSITIONAL), "")

    def tidy(name: str, value: object) -> object:
        annotation = parameters[name].annotation if name in parameters else Any
        return value if annotation is inspect.Parameter.empty else _conform(name, value, annotation)

    @wraps(function, (*WRAPPER_ASSIGNMENTS, "__kwdefaults__"))
    def at_the_door(*arguments: Any, **keywords: Any) -> Result:
        given: list[Any] = list(map(tidy, chain(positional, repeat(rest)), arguments))
        tidied: dict[str, Any] = {name: tidy(name, value) for name, value in keywords.items()}
        return function(*given, **tidied)

    return at_the_door


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not (isinstance(value, int | np.integer) and least <= value <= most):
        raise GridvisionError(f"{name}: must be a whole number from {least:,} to {most:,}, but is {brief(value)}.")
    return int(value)


def episode_seed(seed: object) -> int:
    """Check the seed of one episode, as opposed to that of a run or a score."""
    return whole_number("seed", seed, 0, MAX_EPISODE_SEED)


def _conform(name: str, value: Any, annotation: Any) -> Any:
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    if isinstance(value, np.generic):
        value = value.item()
    if any(_is_a(value, kind) for kind in kinds if kind not in (str, Path)):
        return value
    if Path in kinds:
        if isinstance(value, str | os.PathLike) and "\0" not in (text := os.fsdecode(value)):
            path = locate(text)
            return path if text.startswith("~") or not (isinstance(value, str) and str in kinds) else value
        kinds = tuple(kind for kind in kinds if kind is not str)
    elif isinstance(value, str) and str in kinds:
        return value
    for kind in kinds:
        with suppress(TypeError, ValueError, OverflowError):
            return _convert(name, value, kind)
    *others, last = dict.fromkeys(_noun(kind) for kind in kinds if kind is not NoneType)
    wanted = f"{', '.join(others)} or {last}" if others else last
    raise GridvisionError(f"{name}: must be {wanted}, but is {brief(value)}.")


def _is_a(value: object, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return isinstance(value, str | int) and value in get_args(kind)
    if kind is Any or not isinstance(origin, type):
        return True
    return isinstance(value, origin) and not _is_list(kind)


def _is_list(kind: Any) -> bool:
    origin = get_origin(kind)
    return isinstance(origin, type) and issubclass(origin, Iterable) and not issubclass(origin, Mapping)


def _convert(name: str, value: Any, kind: Any) -> Any:
    """Raises TypeError or ValueError if the value does not stand for one of this kind."""
    if kind is int and isinstance(value, float) and not value.is_integer():
        return value
    if kind is int and (isinstance(value, str) or int(value) == value):
        return int(value)
    if kind is float and isinstance(value, str | Real):
        return float(value)
    if kind is bool and isinstance(value, Integral | None):
        return bool(value)
    if kind is str and isinstance(value, Integral):
        return str(value)
    if kind == tuple[int, int]:
        width, height = re.split("[xX×,]", value) if isinstance(value, str) else value
        return int(width), int(height)
    if _is_list(kind) and not isinstance(value, str | bytes):
        return (tuple if get_origin(kind) is tuple else list)(_conform(name, each, get_args(kind)[0]) for each in value)
    raise TypeError


def _noun(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if noun := _NOUNS.get(kind) or _NOUNS.get(origin):
        return noun
    if origin is Literal:
        return " or ".join(map(repr, get_args(kind)))
    return "a list" if _is_list(kind) else f"{'an' if origin.__name__[0] in 'AEIO' else 'a'} {origin.__name__}"
