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
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import lower_builtin, register_model, type_callable

from gridvision.jit.kernels import floor, inline
from gridvision.jit.records import LANES

COUNTING = np.arange(LANES, dtype=np.int16)  # load it to number the lanes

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


def splat(value: Any) -> Vector:
    """The same value, of the same type, in every lane."""
    return np.full(LANES, value)


def convert(lanes: Vector, kind: type) -> Vector:
    """To or from a type of whole numbers. Reals lose their fractions, and must fit it even if it were signed."""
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


class _VectorType(types.Type):
    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        super().__init__(f"Vector({element}, {count})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), kind.count))


class _Call:
    """One call in a kernel, as its machine code is written."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.values = context, builder, values
        self.kinds, self.result = signature.args, signature.return_type
        self.lanes = _last_lanes(*self.kinds, otherwise=self.result)
        self.element: Any = getattr(self.lanes, "element", None)
        self.real, self.signed = isinstance(self.element, types.Float), getattr(self.element, "signed", False)

    def vector(self, index: int) -> Any:
        """An argument as a vector, though it be a scalar."""
        kind, value = self.kinds[index], self.values[index]
        if isinstance(kind, _VectorType):
            return value
        value = self.context.cast(self.builder, value, kind, self.element)
        count = self.lanes.count
        blank = ir.VectorType(value.type, count)(ir.Undefined)
        first = self.builder.insert_element(blank, value, cgutils.int32_t(0))
        return self.builder.shuffle_vector(first, blank, ir.VectorType(cgutils.int32_t, count)([0] * count))

    def place(self) -> Any:
        """The address of the lanes in the first argument, from the index that is the second."""
        row = self.context.make_array(self.kinds[0])(self.context, self.builder, self.values[0])
        at = self.context.cast(self.builder, self.values[1], self.kinds[1], types.intp)
        if self.context.enable_boundscheck:
            starts = self.builder.sub(row.nitems, at.type(self.lanes.count - 1))
            cgutils.do_boundscheck(self.context, self.builder, at, starts)
        vector = self.context.get_value_type(self.lanes)
        return self.builder.bitcast(self.builder.gep(row.data, [at]), vector.as_pointer())

    def combine(self, whole: str, real: str = "") -> Any:
        return getattr(self.builder, real if self.real else whole)(self.vector(0), self.vector(1))

    def compare(self, sign: str) -> Any:
        method = "fcmp_ordered" if self.real else "icmp_signed" if self.signed else "icmp_unsigned"
        return getattr(self.builder, method)(sign, self.vector(0), self.vector(1))

    def prefer(self, sign: str) -> Any:
        return self.builder.select(self.compare(sign), self.vector(0), self.vector(1))

    def convert(self) -> Any:
        vector, wanted = self.values[0], self.context.get_value_type(self.result)
        if self.real:
            return self.builder.fptosi(vector, wanted)
        if isinstance(self.result.element, types.Float):
            return self.builder.sitofp(vector, wanted) if self.signed else self.builder.uitofp(vector, wanted)
        if self.result.element.bitwidth <= self.element.bitwidth:
            return self.builder.trunc(vector, wanted)
        return self.builder.sext(vector, wanted) if self.signed else self.builder.zext(vector, wanted)

    def lookup(self) -> Any:
        """LLVM has no such instruction, but knows this pattern."""
        found, (table, places) = self.values[0], self.values
        for lane in map(cgutils.int32_t, range(LANES)):
            place = self.builder.extract_element(places, lane)
            found = self.builder.insert_element(found, self.builder.extract_element(table, place), lane)
        return found

    def reduce(self, how: str) -> Any:
        vector = self.values[0]
        name, kind = f"llvm.vector.reduce.{how}.v{LANES}{vector.type.element}", vector.type
        function = cgutils.get_or_insert_function(self.builder.module, ir.FunctionType(kind.element, [kind]), name)
        return self.context.cast(self.builder, self.builder.call(function, [vector]), self.element, types.int64)

    def apply(self, how: str) -> Any:
        kind, name = self.values[0].type, f"llvm.{how}.v{LANES}f{self.element.bitwidth}"
        function = cgutils.get_or_insert_function(self.builder.module, ir.FunctionType(kind, [kind]), name)
        return self.builder.call(function, self.values)

    def bits(self) -> Any:
        return self.builder.zext(self.builder.bitcast(self.values[0], ir.IntType(self.lanes.count)), ir.IntType(64))

    def zeros(self, method: str) -> Any:
        """Count the zeros at one end of a number."""
        number = self.context.cast(self.builder, self.values[0], self.kinds[0], types.int64)
        return getattr(self.builder, method)(number, cgutils.true_bit)

    def prefetch(self) -> Any:
        row = self.context.make_array(self.kinds[0])(self.context, self.builder, self.values[0])
        place = self.builder.bitcast(self.builder.gep(row.data, [self.values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        self.builder.call(hint, [place, *map(cgutils.int32_t, (0, 3, 1))])  # to read, into the nearest cache, as data
        return self.context.get_dummy_value()

    def load(self) -> Any:
        return self.builder.load(self.place(), align=1)

    def store(self) -> Any:
        self.builder.store(self.values[2], self.place(), align=1)
        return self.context.get_dummy_value()


def _last_lanes(*kinds: Any, otherwise: Any = None) -> Any:
    return next((kind for kind in reversed(kinds) if isinstance(kind, _VectorType)), otherwise)


def _teach(function: Any, forms: list[tuple[Any, ...]], result: Callable[..., Any], emit: Any) -> None:
    """Give the arguments' possible types, the result's type as a function of them, and the machine code."""
    type_callable(function)(lambda _: result)
    for form in forms:
        lower_builtin(function, *form)(lambda *call: emit(_Call(*call)))


def _alike(left: Any, right: Any) -> Any:
    """The type of two operands, if at least one is lanes and the other is a scalar or the same."""
    kind = _last_lanes(left, right)
    return kind if _last_lanes(right, left) == kind else None


def _reals(left: Any, right: Any) -> Any:
    kind = _alike(left, right)
    return kind if kind and isinstance(kind.element, types.Float) else None


def _truths(left: Any, right: Any) -> Any:
    return _alike(left, right) and _VectorType(types.boolean, _last_lanes(left, right).count)


def _lanes_of(row: Any, count: int) -> Any:
    return _VectorType(row.dtype, count) if row.ndim == 1 and row.is_contig else None


def _loaded(row: Any, at: Any, count: Any = None) -> Any:
    if count is None:
        return _lanes_of(row, LANES)
    return _lanes_of(row, count.literal_value) if isinstance(count, types.IntegerLiteral) else None


def _number(value: Any) -> Any:
    return types.int64


def _teach_numba() -> None:
    lanes, row = [(_VectorType,)], (types.Array, types.Integer)
    pairs = [(_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)]
    arithmetic = {"add": ("add", "fadd"), "sub": ("sub", "fsub"), "mul": ("mul", "fmul"), "lshift": ("shl",)}
    for name, methods in (arithmetic | {"and_": ("and_",), "or_": ("or_",)}).items():
        _teach(getattr(operator, name), pairs, _alike, operator.methodcaller("combine", *methods))
    _teach(operator.truediv, pairs, _reals, lambda call: call.combine("", "fdiv"))
    for function, how in {square_root: "sqrt", floor: "floor", abs: "fabs"}.items():
        _teach(function, lanes, lambda reals: _reals(reals, reals), operator.methodcaller("apply", how))
    _teach(operator.rshift, pairs, _alike, lambda call: call.combine("ashr" if call.signed else "lshr"))
    for name, sign in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
        _teach(getattr(operator, name), pairs, _truths, operator.methodcaller("compare", sign))
    _teach(minimum, pairs, _alike, lambda call: call.prefer("<"))
    _teach(maximum, pairs, _alike, lambda call: call.prefer(">"))
    _teach(
        where,
        [(_VectorType, types.Any, _VectorType)],
        lambda condition, chosen, otherwise: _alike(chosen, otherwise),
        lambda call: call.builder.select(call.values[0], call.vector(1), call.values[2]),
    )
    _teach(lookup, [(_VectorType, _VectorType)], lambda table, places: table, _Call.lookup)
    _teach(
        operator.getitem,
        [(_VectorType, types.Integer)],
        lambda lanes, lane: lanes.element if isinstance(lanes, _VectorType) else None,
        lambda call: call.builder.extract_element(*call.values),
    )
    _teach(load, [row, (*row, types.IntegerLiteral)], _loaded, _Call.load)
    _teach(
        store,
        [(*row, _VectorType)],
        lambda row, at, lanes: types.none if _lanes_of(row, lanes.count) == lanes else None,
        _Call.store,
    )
    _teach(prefetch, [row], lambda row, at: types.none, _Call.prefetch)
    _teach(splat, [(types.Any,)], lambda value: _VectorType(types.unliteral(value)), lambda call: call.vector(0))
    _teach(convert, [(_VectorType, types.NumberClass)], lambda lanes, kind: _VectorType(kind.dtype, lanes.count), _Call.convert)
    _teach(highest, lanes, _number, lambda call: call.reduce("smax" if call.signed else "umax"))
    _teach(total, lanes, _number, lambda call: call.reduce("add"))
    _teach(bits, lanes, _number, _Call.bits)
    _teach(lowest_bit, [(types.Integer,)], _number, lambda call: call.zeros("cttz"))
    _teach(
        highest_bit,
        [(types.Integer,)],
        _number,
        lambda call: call.builder.sub(ir.IntType(64)(63), call.zeros("ctlz")),
    )


_teach_numba()
