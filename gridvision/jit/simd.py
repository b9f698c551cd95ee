"""Sixteen numbers worked on at once, for the inner loops of kernels.

In plain Python, lanes are a NumPy array. In a kernel they are one of LLVM's vectors, which it turns into whatever
the processor has, with equal results. Left to itself, it vectorises only long loops, and ours are a few vectors long.

`+ - * / << >> & |` and comparisons work on lanes, which must not hold NaN, and `abs` and `floor` on lanes of reals. In
a kernel a scalar beside them takes their type, where NumPy might widen them. `load` and `store` are checked only where
other indices are.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from gridvision.jit.intrinsics import floor
from gridvision.jit.kernels import inline
from gridvision.jit.records import LANES
from gridvision.jit.vectors import Call, VectorType, last_lanes

COUNTING = np.arange(4 * LANES, dtype=np.int16)  # load it to number the lanes

Vector = np.ndarray


def load(row: np.ndarray, at: Any, count: int = LANES) -> Vector:
    """More lanes are worked on as several vectors. Their count must be a constant power of two."""
    return row[_span(row, at, count)].copy()


def store(row: np.ndarray, at: Any, lanes: Vector) -> None:
    row[_span(row, at, len(lanes))] = lanes


def prefetch(row: np.ndarray, at: Any) -> None:
    """A hint that the lanes there will soon be loaded. It may point anywhere."""


def _span(row: np.ndarray, at: int, count: int) -> slice:
    if not 0 <= at <= len(row) - count:
        raise IndexError("index is out of bounds")
    return slice(int(at), int(at) + count)


def splat(value: Any, count: int = LANES) -> Vector:
    """The same value, of the same type, in every lane."""
    return np.full(count, value)


def convert(lanes: Vector, kind: type) -> Vector:
    """To whole numbers or wider reals. As whole numbers, reals lose their fractions and must fit a signed type."""
    return lanes.astype(kind)


def minimum(lanes: Vector, other: Any) -> Vector:
    return np.where(lanes < other, lanes, other).astype(lanes.dtype)


def maximum(lanes: Vector, other: Any) -> Vector:
    return np.where(lanes > other, lanes, other).astype(lanes.dtype)


def where(condition: Vector, chosen: Any, otherwise: Vector) -> Vector:
    return np.where(condition, chosen, otherwise).astype(otherwise.dtype)


def lookup(table: Vector, places: Vector) -> Vector:
    """For each lane of `places`, that lane of the table. With bytes it is one instruction."""
    return table[places]


def square_root(reals: Vector) -> Vector:
    return np.sqrt(reals)


def highest(whole_numbers: Vector) -> int:
    return int(whole_numbers.max())


def total(whole_numbers: Vector) -> int:
    """Their sum, which their own type must hold."""
    return int(whole_numbers.sum())


def bits(condition: Vector) -> int:
    """A bit for each lane in which the condition holds, the first lane's lowest."""
    return sum(1 << int(lane) for lane in np.flatnonzero(condition))


def lowest_bit(positive: int) -> int:
    return highest_bit(positive & -positive)


def highest_bit(positive: int) -> int:
    return int(positive).bit_length() - 1


@inline
def whole_vectors(count: int) -> int:
    """Round up to a multiple of LANES."""
    return (count + LANES - 1) & -LANES


# All that follows teaches numba the functions above.


def _teach(function: Any, forms: list[tuple[Any, ...]], result: Callable[..., Any], emit: Any) -> None:
    """Give the arguments' possible types, the result's type as a function of them, and the machine code."""
    type_callable(function)(lambda _: result)
    for form in forms:
        lower_builtin(function, *form)(lambda *call: emit(Call(*call)))


def _alike(left: Any, right: Any) -> Any:
    """The type of two operands, if at least one is lanes and the other is a scalar or the same."""
    kind = last_lanes(left, right)
    return kind if last_lanes(right, left) == kind else None


def _reals(left: Any, right: Any) -> Any:
    kind = _alike(left, right)
    return kind if kind and isinstance(kind.element, types.Float) else None


def _truths(left: Any, right: Any) -> Any:
    return _alike(left, right) and VectorType(types.boolean, last_lanes(left, right).count)


def _lanes_of(row: Any, count: int) -> Any:
    return VectorType(row.dtype, count) if row.ndim == 1 and row.is_contig else None


def _loaded(row: Any, at: Any, count: Any = None) -> Any:
    if count is None:
        return _lanes_of(row, LANES)
    return _lanes_of(row, count.literal_value) if isinstance(count, types.IntegerLiteral) else None


def _splatted(value: Any, count: Any = None) -> Any:
    if count is None:
        return VectorType(types.unliteral(value))
    return VectorType(types.unliteral(value), count.literal_value) if isinstance(count, types.IntegerLiteral) else None


def _element(lanes: Any, lane: Any) -> Any:
    return lanes.element if isinstance(lanes, VectorType) else None


def _number(value: Any) -> Any:
    return types.int64


def _teach_numba() -> None:
    lanes, row = [(VectorType,)], (types.Array, types.Integer)
    pairs = [(VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)]
    arithmetic = {"add": ("add", "fadd"), "sub": ("sub", "fsub"), "mul": ("mul", "fmul"), "lshift": ("shl",)}
    for name, methods in (arithmetic | {"and_": ("and_",), "or_": ("or_",)}).items():
        _teach(getattr(operator, name), pairs, _alike, operator.methodcaller("combine", *methods))
    _teach(operator.truediv, pairs, _reals, lambda call: call.combine("", "fdiv"))
    for function, how in ((square_root, "sqrt"), (floor, "floor"), (abs, "fabs")):
        _teach(function, lanes, lambda reals: _reals(reals, reals), operator.methodcaller("apply", how))
    _teach(operator.rshift, pairs, _alike, lambda call: call.combine("ashr" if call.signed else "lshr"))
    for name, sign in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
        _teach(getattr(operator, name), pairs, _truths, operator.methodcaller("compare", sign))
    _teach(minimum, pairs, _alike, lambda call: call.prefer("<"))
    _teach(maximum, pairs, _alike, lambda call: call.prefer(">"))
    _teach(
        where,
        [(VectorType, types.Any, VectorType)],
        lambda condition, chosen, otherwise: _alike(chosen, otherwise),
        lambda call: call.builder.select(call.values[0], call.vector(1), call.values[2]),
    )
    _teach(lookup, [(VectorType, VectorType)], lambda table, places: table, Call.lookup)
    _teach(operator.getitem, [(VectorType, types.Integer)], _element, Call.extract)
    _teach(load, [row, (*row, types.IntegerLiteral)], _loaded, Call.load)
    _teach(
        store,
        [(*row, VectorType)],
        lambda row, at, lanes: types.none if _lanes_of(row, lanes.count) == lanes else None,
        Call.store,
    )
    _teach(prefetch, [row], lambda row, at: types.none, Call.prefetch)
    _teach(splat, [(types.Any,), (types.Any, types.IntegerLiteral)], _splatted, lambda call: call.vector(0))
    _teach(
        convert,
        [(VectorType, types.NumberClass)],
        lambda lanes, kind: VectorType(kind.dtype, lanes.count),
        Call.convert,
    )
    _teach(highest, lanes, _number, lambda call: call.reduce("smax" if call.signed else "umax"))
    _teach(total, lanes, _number, lambda call: call.reduce("add"))
    _teach(bits, lanes, _number, Call.bits)
    _teach(lowest_bit, [(types.Integer,)], _number, lambda call: call.zeros("cttz"))
    _teach(
        highest_bit,
        [(types.Integer,)],
        _number,
        lambda call: call.builder.sub(ir.IntType(64)(63), call.zeros("ctlz")),
    )


_teach_numba()
