"""Short LLVM code for what kernels do most: arithmetic, loops over a range, and reaching into arrays.

It means just what numba's own means, which is what Python means. But numba's serves every kind of array and index, and
copies an array to the stack at each use. That takes half of the time of compiling, and hides from LLVM that the index
of a loop is never negative.
"""

from functools import cache, reduce
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

from gridvision.jit.typing_cache import remembering

_whole = cgutils.intp_t
Part = tuple[Any, list[Any]]  # an address, and the shape of what lies there


class _Lowering(lowering.Lower):
    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op not in ("getattr", "getiter", "iternext"):
            return super().lower_expr(result, expression)
        subject, kind = expression.value, self.typeof(expression.value.name)
        match expression.op, kind:
            case "getattr", types.Record() if isinstance(result, types.NestedArray):
                item, offset = self.context.get_data_type(result.dtype), kind.offset(expression.attr)
                data = cgutils.get_record_member(self.builder, self.loadvar(subject.name), offset, item)
                return self._array(result, data, [*map(_whole, result.shape)])
            case "getattr", types.Array() if expression.attr == "shape" and kind.ndim:
                return cgutils.pack_array(self.builder, self._open(subject)[1], _whole)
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
        if not (part := self._part(array, index)):
            return super().lower_getitem(result, expression, array, index, signature)
        (data, shape), item, found = part, self.typeof(array.name).dtype, signature.return_type
        value = self._array(found, data, shape) if shape else self.context.unpack_value(self.builder, item, data)
        return self.context.cast(self.builder, value, found, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        if not (part := self._part(array, index)) or part[1]:
            return super().lower_setitem(array, index, value, signature)
        item = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, item, self._cast_var(value, item), part[0])

    def _part(self, array: Any, index: Any) -> Part | None:
        """An item, a row or a slice of a contiguous array. None for anything else."""
        builder, kind, given = self.builder, self.typeof(array.name), self.typeof(index.name)
        if not (isinstance(kind, types.Array) and kind.layout == "C" and kind.ndim) or self.context.enable_boundscheck:
            return None
        (data, shape), value = self._open(array), self.loadvar(index.name)
        if kind.ndim == 1 and types.unliteral(given) == types.slice2_type:
            start, stop = (self._from_start(end, shape[0]) for end in cgutils.unpack_tuple(builder, value, 2))
            start = self._clamp(start, _whole(0), shape[0])
            return builder.gep(data, [start]), [builder.sub(self._clamp(stop, start, shape[0]), start)]
        pairs = [(value, given)]
        if isinstance(given, types.BaseTuple):
            pairs = [*zip(cgutils.unpack_tuple(builder, value), given, strict=True)]
        if not all(isinstance(each, types.Integer) for _, each in pairs):
            return None
        offset = _whole(0)
        for axis, size in enumerate(shape):
            offset = builder.mul(offset, size)
            if axis < len(pairs):
                place = self._from_start(self.context.cast(builder, *pairs[axis], types.intp), size)
                offset = builder.add(offset, place)
        return builder.gep(data, [offset]), shape[len(pairs) :]

    def _from_start(self, index: Any, size: Any) -> Any:
        """A negative index counts from the end."""
        is_negative = self.builder.icmp_signed("<", index, _whole(0))
        return self.builder.add(index, self.builder.select(is_negative, size, _whole(0)))

    def _clamp(self, value: Any, low: Any, high: Any) -> Any:
        value = self.builder.select(self.builder.icmp_signed("<", value, low), low, value)
        return self.builder.select(self.builder.icmp_signed(">", value, high), high, value)

    def _open(self, array: Any) -> Part:
        """Knowing that no size is below 0, LLVM makes `0 <= x < width` one test."""
        model, fields = self.context.data_model_manager[self.typeof(array.name)], self.loadvar(array.name)
        shape = cgutils.unpack_tuple(self.builder, model.get(self.builder, fields, "shape"))
        for size in shape if len(shape) > 1 else ():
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


@register_pass(mutates_CFG=False, analysis_only=False)
class FastLowering(typed_passes.NativeLowering):
    _name = "gridvision_fast_lowering"
    lowering_class = _Lowering
