"""Keeping a kernel's arguments in memory, so that one call can work through many sets of them.

Handing a game's arrays to a kernel takes far longer than a tick. A stash holds no references: whoever makes one must
keep its arrays alive. It works only in compiled code.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

STASH_BYTES = 8192


@intrinsic
def stash(_: Any, address: Any, value: Any) -> Any:
    """Write a value, such as a tuple of arrays, to the `STASH_BYTES` at an address."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        context.pack_value(builder, value, values[1], _pointer(context, builder, values[0], value), align=1)
        return context.get_dummy_value()

    return types.none(types.int64, value), build


@intrinsic
def unstash(_: Any, address: Any, like: Any) -> Any:
    """Return the value that was written to an address. It must have the type of `like`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.unpack_value(builder, like, _pointer(context, builder, values[0], like), align=1)

    return like(types.int64, like), build


def _pointer(context: Any, builder: Any, address: Any, kind: Any) -> Any:
    layout = context.get_data_type(kind)
    if context.get_abi_sizeof(layout) > STASH_BYTES:
        raise TypeError(f"a stash holds no more than {STASH_BYTES} bytes")
    return builder.inttoptr(address, layout.as_pointer())
