"""Type inference that does nothing twice."""

from functools import cache
from operator import getitem
from typing import Any

from numba import types
from numba.core import typing

_INDEXED = types.Array, types.BaseTuple


class _Remembering(typing.Context):
    """numba tries every overload of an operator at each use, and compiles a function anew for each constant."""

    __slots__ = ("answers",)

    def __init__(self, usual: typing.Context) -> None:
        self.__dict__ = usual.__dict__  # type: ignore[misc]  # its base has one
        self.answers: dict[tuple[Any, ...], Any] = {}

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if isinstance(function, types.Dispatcher):
            return super().resolve_function_type(function, tuple(map(types.unliteral, arguments)), keywords)
        if function is getitem and isinstance(arguments[0], _INDEXED):
            function = _without_overloads(self.resolve_value_type(getitem))
        if keywords or not isinstance(function, types.Function):
            return super().resolve_function_type(function, arguments, keywords)
        question = id(function), function, *arguments  # of two that are equal, only the one that was asked can be built
        if question not in self.answers:
            self.answers[question] = super().resolve_function_type(function, arguments, keywords)
        return self.answers[question]


@cache
def _without_overloads(function: types.Function) -> types.Function:
    """Those are for lists, text and the like, and each is slow to say no."""
    return types.Function([each for each in function.templates if not hasattr(each, "_overload_func")])


@cache
def remembering(usual: typing.Context) -> typing.Context:
    """Return a typing context that shares another's tables."""
    return _Remembering(usual)
