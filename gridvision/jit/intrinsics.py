"""Small functions that are plain Python, and in compiled code a few instructions that numba would not find."""

from typing import Any

import numpy as np
from numba import types
from numba.core import imputils
from numba.cpython.mathimpl import call_fp_intrinsic
from numba.extending import lower_builtin, type_callable
from numba.np import arrayobj

from gridvision.jit.records import Record


def floor(value: Any) -> Any:
    """Round down a number, or lanes. In a kernel, `math.floor` would take the slow way round, through an integer."""
    return value // 1.0


@type_callable(floor)
def _type_floor(_: Any) -> Any:
    return lambda value: types.float64 if isinstance(value, types.Number) else None


@lower_builtin(floor, types.Number)
def _round_down(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    real = context.cast(builder, values[0], signature.args[0], types.float64)
    return call_fp_intrinsic(builder, "llvm.floor.f64", [real])


def nonnegative(index: int) -> int:
    """Promise that an index is not negative, so that a kernel can skip the test for counting from the end."""
    if index < 0:
        raise IndexError("a number that was promised not to be negative is")
    return index


@type_callable(nonnegative)
def _type_nonnegative(_: Any) -> Any:
    return lambda index: types.int64 if isinstance(index, types.Integer) else None


@lower_builtin(nonnegative, types.Integer)
def _assume(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[0], signature.args[0], types.int64)
    if not context.enable_boundscheck:
        builder.assume(builder.icmp_signed(">=", index, index.type(0)))
    return index


def within(index: int, size: int) -> bool:
    """Whether `0 <= index < size`, in one test."""
    return 0 <= index < size


@type_callable(within)
def _type_within(_: Any) -> Any:
    return lambda index, size: types.boolean if isinstance(index, types.Integer) else None


@lower_builtin(within, types.Integer, types.Integer)
def _compare_unsigned(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pairs = zip(values, signature.args, strict=True)
    return builder.icmp_unsigned("<", *(context.cast(builder, *pair, types.int64) for pair in pairs))


def as_records(floats: np.ndarray, layout: np.dtype) -> np.ndarray:
    """Return as many whole records as fit in a row of floats, sharing its memory. Any floats left over are ignored."""
    return floats[: len(floats) - floats.nbytes % layout.itemsize // floats.itemsize].view(layout)


@type_callable(as_records)
def _type_as_records(_: Any) -> Any:
    def typer(floats, layout):  # type: ignore[no-untyped-def]
        is_row = isinstance(floats, types.Array) and floats.ndim == 1 and floats.is_contig
        return types.Array(layout.dtype, 1, "C", readonly=not floats.mutable) if is_row else None

    return typer


@lower_builtin(as_records, types.Array, types.DType)
def _reinterpret(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """numba's own `view` serves any array, which makes it slow to compile and to run."""
    given, wanted = signature.args[0], signature.return_type
    floats, records = (
        context.make_array(given)(context, builder, values[0]),
        context.make_array(wanted)(context, builder),
    )
    float_size, size = (floats.nitems.type(arrayobj.get_itemsize(context, each)) for each in (given, wanted))
    count = builder.udiv(builder.mul(floats.nitems, float_size), size)
    data = builder.bitcast(floats.data, records.data.type)
    arrayobj.populate_array(records, data, [count], [size], size, floats.meminfo, floats.parent)
    return imputils.impl_ret_borrowed(context, builder, wanted, records._getvalue())


def as_row(floats: Record) -> np.ndarray:
    """Return the fields of a record that holds only floats as a row, sharing its memory."""
    return floats[np.newaxis].view(np.float64)[:-1]


@type_callable(as_row)
def _type_as_row(_: Any) -> Any:
    return lambda floats: types.float64[::1] if isinstance(floats, types.Record) else None


@lower_builtin(as_row, types.Record)
def _spread_out(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.make_array(signature.return_type)(context, builder)
    count, size = row.nitems.type(len(signature.args[0].fields) - 1), row.nitems.type(8)
    arrayobj.populate_array(row, builder.bitcast(values[0], row.data.type), [count], [size], size, None)
    return row._getvalue()
