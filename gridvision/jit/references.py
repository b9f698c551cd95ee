"""Named tuples that compiled code passes by reference.

numba passes a tuple of arrays as dozens of words, which every call copies and the compiler must follow one by one.
"""

import hashlib
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from gridvision.jit.records import Record

Fields = TypeVar("Fields", bound=tuple[Any, ...])


def passed_by_reference(kind: type[Fields]) -> type[Fields]:
    """Mark a named tuple. In compiled code its fields can be read by name, and nothing else."""
    typeof_impl.register(kind, lambda value, _: _Reference(types.NamedTuple([*map(numba.typeof, value)], kind)))
    return kind


def unpack(kind: type[Fields], arrays: tuple[np.ndarray, ...]) -> Fields:
    """Make one from arrays, which reach a kernel faster. A field that is a record is the first of its array.

    In a kernel it lies on the stack, so do not return it.
    """
    return kind(*(array[0] if single else array for array, single in zip(arrays, _records_of(kind), strict=True)))


def _records_of(kind: type) -> list[bool]:
    return [each is Record for each in kind.__annotations__.values()]


def with_first(fields: Fields, value: Any) -> Fields:
    """Replace the first field. A kernel does so in place, so use only what is returned."""
    return type(fields)(value, *fields[1:])


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(str(target))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """Its name is thousands of letters long, and would be part of the name of each function that takes it."""
        return f"Reference{hashlib.sha256(self.name.encode()).hexdigest()[:16]}", ()


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())

    def from_argument(self, builder: Any, value: Any) -> Any:
        """Tell LLVM that no store can change a field, so that it may read one before a loop, and not in it."""
        if "alwaysinline" not in builder.function.attributes:
            value.add_attribute("noalias")
            value.attributes.dereferenceable = value.type.pointee.get_abi_size(cpu_target.target_context.target_data)
        return value


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(_Reference)
def _read_field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    place = reference.target.fields.index(name)
    field = builder.load(cgutils.gep_inbounds(builder, pointer, 0, place))
    return imputils.impl_ret_borrowed(context, builder, reference.target[place], field)


@type_callable(unpack)
def _type_unpack(_: Any) -> Any:
    def typer(kind, arrays):  # type: ignore[no-untyped-def]
        pairs = zip(arrays, _records_of(kind.instance_class), strict=True)
        return _Reference(
            types.NamedTuple([each.dtype if single else each for each, single in pairs], kind.instance_class)
        )

    return typer


@lower_builtin(unpack, types.NamedTupleClass, types.BaseTuple)
def _put_on_stack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    target, fields = signature.return_type.target, cgutils.unpack_tuple(builder, values[1])
    for place, (wanted, given) in enumerate(zip(target, signature.args[1], strict=True)):
        if wanted != given:
            first = context.make_array(given)(context, builder, fields[place]).data
            fields[place] = context.unpack_value(builder, wanted, first)
    return cgutils.alloca_once_value(builder, context.make_tuple(builder, target, fields))


@type_callable(with_first)
def _type_with_first(_: Any) -> Any:
    return lambda fields, value: fields if value == fields.target[0] else None


@lower_builtin(with_first, _Reference, types.Any)
def _write_first(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[1], cgutils.gep_inbounds(builder, values[0], 0, 0))
    return values[0]


@unbox(_Reference)
def _from_python(reference: _Reference, value: Any, call: Any) -> NativeValue:
    fields = call.unbox(reference.target, value)

    def release() -> None:
        if call.context.enable_nrt:
            call.context.nrt.decref(call.builder, reference.target, fields.value)
        if fields.cleanup:
            fields.cleanup()

    return NativeValue(cgutils.alloca_once_value(call.builder, fields.value), fields.is_error, release)


@box(_Reference)
def _to_python(reference: _Reference, pointer: Any, call: Any) -> Any:
    fields = call.builder.load(pointer)
    return call.box(reference.target, imputils.impl_ret_borrowed(call.context, call.builder, reference.target, fields))
