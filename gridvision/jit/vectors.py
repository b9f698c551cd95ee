"""LLVM's vectors as a type of numba's, and the code for what `simd.py` does with them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import register_model

from gridvision.jit.records import LANES


class VectorType(types.Type):
    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        super().__init__(f"Vector({element}, {count})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), kind.count))


class Call:
    """One call in a kernel, as its machine code is written."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.values = context, builder, values
        self.kinds, self.result = signature.args, signature.return_type
        self.lanes = last_lanes(*self.kinds, otherwise=self.result)
        self.element: Any = getattr(self.lanes, "element", None)
        self.real, self.signed = isinstance(self.element, types.Float), getattr(self.element, "signed", False)

    def vector(self, index: int) -> Any:
        """An argument as a vector, though it be a scalar."""
        kind, value = self.kinds[index], self.values[index]
        if isinstance(kind, VectorType):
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
        if self.real and isinstance(self.result.element, types.Float):
            return self.builder.fpext(vector, wanted)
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
        name, kind = f"llvm.vector.reduce.{how}.v{self.lanes.count}{vector.type.element}", vector.type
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

    def extract(self) -> Any:
        return self.builder.extract_element(*self.values)

    def load(self) -> Any:
        return self.builder.load(self.place(), align=1)

    def store(self) -> Any:
        self.builder.store(self.values[2], self.place(), align=1)
        return self.context.get_dummy_value()


def last_lanes(*kinds: Any, otherwise: Any = None) -> Any:
    return next((kind for kind in reversed(kinds) if isinstance(kind, VectorType)), otherwise)
