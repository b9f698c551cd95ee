"""LLVM code for what kernels do most: indexing, arithmetic, and reading a record's arrays.

numba's own serves every kind of array and index, and copies an array to the stack at each use. Writing that out, and
optimising it away again, was half of the time that it took to compile a kernel.
"""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from gridvision.jit.inference import remembering


class _Lowering(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.short_loop = self.module.add_metadata([self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])])
        self.short_loop.operands = self.short_loop, *self.short_loop.operands  # LLVM wants it to name itself

    def post_block(self, block: Any) -> None:
        """Our loops are short. Unrolling one whose length is not known would only add branches."""
        super().post_block(block)
        if isinstance(block.terminator, ir.Jump | ir.Branch):
            self.builder.block.terminator.set_metadata("llvm.loop", self.short_loop)

    def lower_binop(self, result: Any, expression: Any, operator: Any) -> Any:
        if expression.static_rhs is not ir.UNDEFINED:  # a constant power
            return super().lower_binop(result, expression, operator)
        typing, signature = remembering(self.context.typing_context), self.fndesc.calltypes[expression]
        function = typing.resolve_value_type(operator)
        emit = self.context.get_function(function, typing.resolve_function_type(function, signature.args, {}))
        value = emit(self.builder, [*map(self._cast_var, (expression.lhs, expression.rhs), signature.args)])
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        place = self._place_of(array, index)
        if place is None:
            return super().lower_getitem(result, expression, array, index, signature)
        kind = self.typeof(array.name)
        item = self.context.unpack_value(self.builder, kind.dtype, place, None if kind.aligned else 1)
        return self.context.cast(self.builder, item, kind.dtype, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        place = self._place_of(array, index)
        if place is None:
            return super().lower_setitem(array, index, value, signature)
        kind = self.typeof(array.name)
        item = self._cast_var(value, kind.dtype)
        return self.context.pack_value(self.builder, kind.dtype, item, place, None if kind.aligned else 1)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(result, types.NestedArray):
            return self._array_in_record(result, expression.value, expression.attr)
        return super().lower_expr(result, expression)

    def _place_of(self, array: Any, index: Any) -> Any:
        """The address of one item of a contiguous array, or None for any other use of brackets.

        No index counts from the end but a lone constant, as in `row[-1]`.
        """
        kind, given = self.typeof(array.name), self.typeof(index.name)
        kinds = list(given) if isinstance(given, types.BaseTuple) else [given]
        if not (isinstance(kind, types.Array) and (kind.layout, kind.ndim) == ("C", len(kinds))):
            return None
        if not all(isinstance(each, types.Integer) for each in kinds) or getattr(given, "literal_value", 0) < 0:
            return None
        builder, fields, value = self.builder, self.loadvar(array.name), self.loadvar(index.name)
        indices = cgutils.unpack_tuple(builder, value) if isinstance(given, types.BaseTuple) else [value]
        model, offset = self.context.data_model_manager[kind], None
        for axis, pair in enumerate(zip(indices, kinds, strict=True)):
            at = self.context.cast(builder, *pair, types.intp)
            if axis or self.context.enable_boundscheck:
                size = builder.extract_value(fields, [model.get_field_position("shape"), axis])
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, at, size, axis)
            offset = builder.add(builder.mul(offset, size), at) if axis else at
        return builder.gep(model.get(builder, fields, "data"), [offset])

    def _array_in_record(self, kind: Any, record: Any, name: str) -> Any:
        """All but its address is constant."""
        model, item = self.context.data_model_manager[kind], self.context.get_data_type(kind.dtype)
        size = self.context.get_abi_sizeof(item)
        known = {"nitems": kind.nitems, "itemsize": size, "shape": kind.shape, "strides": kind.strides}
        blank = llvm.Constant(model.get_value_type(), [known.get(field) for field in model._fields])
        data = cgutils.get_record_member(self.builder, self.loadvar(record.name), self.typeof(record.name).offset(name), item)
        return model.set(self.builder, blank, data, "data")


@register_pass(mutates_CFG=False, analysis_only=False)
class KernelLowering(typed_passes.NativeLowering):
    _name = "gridvision_lowering"
    lowering_class = _Lowering
