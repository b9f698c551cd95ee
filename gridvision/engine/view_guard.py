"""A controller may only pass its view to the senses. This finds the line at which one looks inside.

Reading the source finds lines that seldom run. Playing with a sealed view finds those that reading cannot follow.
"""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from numba.extending import typeof_impl

from gridvision.errors import PluginError
from gridvision.jit.kernels import plain
from gridvision.plugin_errors import is_user_file
from gridvision.sight.eye import View

BREACH = "looks inside its view, which holds what the body cannot see. Only pass the view to the senses."
VIEW_ARGUMENT = 2  # of `act`


class SealedView(View):
    """A view that the senses can read, and a user's plain Python cannot."""

    def __getattribute__(self, name: str) -> Any:
        if name in View._fields:
            _refuse_their_caller()
        return super().__getattribute__(name)

    def __getitem__(self, index: Any) -> Any:
        _refuse_their_caller()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Any]:
        _refuse_their_caller()
        return super().__iter__()


@typeof_impl.register(SealedView)
def _typed_as_any_view(view: SealedView, context: Any) -> Any:
    return typeof_impl(View(*view), context)


def _refuse_their_caller() -> None:
    caller = sys._getframe(2)
    if is_user_file(caller.f_code.co_filename):
        raise PluginError(f"{caller.f_code.co_filename}, line {caller.f_lineno}: {BREACH}")


def refuse_peeking(function: Any, argument: int | str = VIEW_ARGUMENT, callers: tuple[Any, ...] = ()) -> None:
    """Follow the view, given as this argument, through a user's function and those that it calls."""
    if inspect.ismethod(function):
        function, argument = function.__func__, argument + 1 if isinstance(argument, int) else argument
    function = plain(function)
    if function in callers or (tree := _syntax_of(function)) is None:
        return
    names = set(function.__code__.co_varnames[argument : argument + 1] if isinstance(argument, int) else [argument])
    known = function.__globals__ | _enclosed(function)

    def is_view(node: object) -> bool:
        return isinstance(node, ast.Name) and node.id in names

    for node in sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.Attribute | ast.Subscript | ast.Starred) and is_view(node.value):
            raise PluginError(f"{function.__code__.co_filename}, line {node.lineno}: {BREACH}")
        if isinstance(node, ast.Assign):
            targets = {target.id for target in node.targets if isinstance(target, ast.Name)}
            names = names | targets if is_view(node.value) else names - targets
        if isinstance(node, ast.Call):
            given: list[tuple[Any, ast.expr]] = [*enumerate(node.args), *((k.arg, k.value) for k in node.keywords)]
            for place in (place for place, value in given if is_view(value)):
                refuse_peeking(_named_by(node.func, known), place, (*callers, function))


def _syntax_of(function: Any) -> ast.AST | None:
    """None for what is not a user's function, or has no source."""
    if not (isinstance(function, FunctionType) and is_user_file(function.__code__.co_filename)):
        return None
    code = function.__code__
    with suppress(SyntaxError):  # a notebook's cell may hold more than Python
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                if first == code.co_firstlineno:
                    return node
    return None


def _enclosed(function: FunctionType) -> dict[str, Any]:
    with suppress(ValueError):  # one of them has no value yet
        return dict(inspect.getclosurevars(function).nonlocals)
    return {}


def _named_by(node: ast.expr, known: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_named_by(node.value, known), node.attr, None)
    return known.get(node.id) if isinstance(node, ast.Name) else None
