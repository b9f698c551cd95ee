"""LLVM code for what kernels do most: arithmetic, loops over a range, and reaching into arrays.

numba's own serves every kind of array and index, and copies an array to the stack at each use. That is slow to compile,
and leaves tests that our kernels do not need. Here only a lone constant, as in `row[-1]`, counts from the end; a slice
starts within its row; and a row that is viewed as records holds whole ones.
"""

from functools import cache, reduce
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

from gridvision.jit.inference import remembering

_whole = cgutils.intp_t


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

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op not in ("getattr", "call", "getiter", "iternext"):
            return super().lower_expr(result, expression)
        subject = expression.func if expression.op == "call" else expression.value
        kind = self.typeof(subject.name)
        match expression.op, kind:
            case "getattr", types.Record() if isinstance(result, types.NestedArray):
                item, offset = self.context.get_data_type(result.dtype), kind.offset(expression.attr)
                data = cgutils.get_record_member(self.builder, self.loadvar(subject.name), offset, item)
                return self._array(result, data, [*map(_whole, result.shape)])
            case "getattr", types.Array() if expression.attr == "shape":
                return cgutils.pack_array(self.builder, self._open(kind, subject)[1], _whole)
            case "call", types.BoundFunction(typing_key="array.view") if _is_row(kind.this):
                data, (count,) = self._open(kind.this, subject)
                size = self.builder.mul(count, _item_size(kind.this))
                return self._array(result, data, [self.builder.udiv(size, _item_size(result))])
            case "getiter", types.range_state64_type:
                start, stop, step = cgutils.unpack_tuple(self.builder, self.loadvar(subject.name))
                place = cgutils.alloca_once_value(self.builder, start)
                return self._fields(result, {"iter": place, "stop": stop, "step": step})
            case "iternext", types.range_iter64_type:
                return self._next_in_range(result, *cgutils.unpack_tuple(self.builder, self.loadvar(subject.name), 3))
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operator: Any) -> Any:
        if expression.static_rhs is not ir.UNDEFINED:  # a constant power
            return super().lower_binop(result, expression, operator)
        typing, signature = remembering(self.context.typing_context), self.fndesc.calltypes[expression]
        function = typing.resolve_value_type(operator)
        emit = self.context.get_function(function, typing.resolve_function_type(function, signature.args, {}))
        value = emit(self.builder, [*map(self._cast_var, (expression.lhs, expression.rhs), signature.args)])
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        kind, found = self.typeof(array.name), signature.return_type
        if not (part := self._part(array, index)):
            return super().lower_getitem(result, expression, array, index, signature)
        data, shape = part
        value = self._array(found, data, shape) if shape else self.context.unpack_value(self.builder, kind.dtype, data)
        return self.context.cast(self.builder, value, found, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        if not (part := self._part(array, index)) or part[1]:
            return super().lower_setitem(array, index, value, signature)
        item = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, item, self._cast_var(value, item), part[0])

    def _part(self, array: Any, index: Any) -> tuple[Any, list[Any]] | None:
        """The address and shape of an item, a row or a slice of a contiguous array. None for anything else."""
        builder, kind, given = self.builder, self.typeof(array.name), self.typeof(index.name)
        if not (isinstance(kind, types.Array) and kind.layout == "C") or self.context.enable_boundscheck:
            return None
        (data, shape), value = self._open(kind, array), self.loadvar(index.name)
        if _is_row(kind) and types.unliteral(given) == types.slice2_type:
            start, stop = cgutils.unpack_tuple(builder, value, 2)
            stop = builder.select(builder.icmp_signed("<", stop, shape[0]), stop, shape[0])
            return builder.gep(data, [start]), [builder.sub(stop, start)]
        pairs = [(value, given)]
        if isinstance(given, types.BaseTuple):
            pairs = [*zip(cgutils.unpack_tuple(builder, value), given, strict=True)]
        if not all(isinstance(each, types.Integer) for _, each in pairs) or getattr(given, "literal_value", 0) < 0:
            return None
        offset, *others = (self.context.cast(builder, *pair, types.intp) for pair in pairs)
        for axis, size in enumerate(shape[1:]):
            offset = builder.add(builder.mul(offset, size), others[axis] if axis < len(others) else _whole(0))
        return builder.gep(data, [offset]), shape[len(pairs) :]

    def _open(self, kind: Any, array: Any) -> tuple[Any, list[Any]]:
        """An array's address and shape. Knowing that no size is below 0, LLVM makes `0 <= x < width` one test."""
        model, fields = self.context.data_model_manager[kind], self.loadvar(array.name)
        shape = cgutils.unpack_tuple(self.builder, model.get(self.builder, fields, "shape"))
        for size in shape if kind.ndim > 1 else ():
            self.builder.assume(self.builder.icmp_signed(">=", size, _whole(0)))
        return model.get(self.builder, fields, "data"), shape

    def _array(self, kind: Any, data: Any, shape: list[Any]) -> Any:
        builder, size = self.builder, _item_size(kind)
        strides = [reduce(builder.mul, shape[axis + 1 :], size) for axis in range(len(shape))]
        fields = {
            "data": builder.bitcast(data, self.context.get_data_type(kind.dtype).as_pointer()),
            "nitems": reduce(builder.mul, shape),
            "itemsize": size,
            "shape": cgutils.pack_array(builder, shape),
            "strides": cgutils.pack_array(builder, strides),
        }
        return self._fields(kind, fields)

    def _next_in_range(self, pair: Any, place: Any, stop: Any, step: Any) -> Any:
        builder = self.builder
        value, rises = builder.load(place), builder.icmp_signed(">", step, _whole(0))
        builder.store(builder.add(value, step, flags=["nsw"]), place)
        within = builder.select(rises, builder.icmp_signed("<", value, stop), builder.icmp_signed(">", value, stop))
        return self._fields(pair, {"first": value, "second": within})

    def _fields(self, kind: Any, fields: dict[str, Any]) -> Any:
        """A structure in which all other fields are zero."""
        model = self.context.data_model_manager[kind]
        built = llvm.Constant(model.get_value_type(), None)
        for name, value in fields.items():
            built = model.set(self.builder, built, value, name)
        return built


@cache
def _item_size(array: Any) -> Any:
    """To find this, LLVM parses a module."""
    context = cpu_target.target_context
    return _whole(context.get_abi_sizeof(context.get_data_type(array.dtype)))


def _is_row(kind: Any) -> bool:
    return (kind.ndim, kind.layout) == (1, "C")


@register_pass(mutates_CFG=False, analysis_only=False)
class KernelLowering(typed_passes.NativeLowering):
    _name = "gridvision_lowering"
    lowering_class = _Lowering
