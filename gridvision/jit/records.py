"""Records: the form in which kernels keep state. Their fields are attributes, in plain Python as when compiled."""

from operator import itemgetter
from typing import Any

import numpy as np

LANES, CACHE_LINE = 16, 64  # the numbers in a vector of `simd.py`, and the bytes in a line of the processor's cache
VECTOR_BYTES = 16  # a field that is whole vectors long begins at a multiple of this, to be loaded sooner
RESERVED = ("dtype", "padding")  # no field may be called so

Record = Any  # one element of an array of records. mypy cannot know the names of its fields


def record(**fields: Any) -> np.dtype:
    """Return a record type. A field is a type code, or a code and a shape."""
    # The `padding` field lets an array of float64 be viewed as these records.
    formats = [*map(np.dtype, fields.values()), np.dtype("f8")]
    alignments = [*map(_alignment, formats)]
    offsets, end = [], 0
    for kind, alignment in zip(formats, alignments, strict=True):
        offsets.append(end + -end % alignment)
        end = offsets[-1] + kind.itemsize
    layout: Any = {"names": [*fields, "padding"], "formats": formats, "offsets": offsets}
    element = type("record", (np.void,), {"__slots__": (), **{name: _attribute(name) for name in fields}})
    return np.dtype((element, np.dtype(layout | {"itemsize": end + -end % max(alignments)}, align=True)))


def _alignment(field: np.dtype) -> int:
    if field.shape and field.shape[-1] % LANES == 0:
        return min(LANES * field.base.alignment, CACHE_LINE)
    return VECTOR_BYTES if field.itemsize % VECTOR_BYTES == 0 else field.alignment


def aligned_zeros(shape: int | tuple[int, ...], kind: Any = np.float64) -> np.ndarray:
    """Zeros that begin on a line of the cache. A vector that straddles two lines is slow to load and to store."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(kind).reshape(shape)


def field_names(layout: np.dtype) -> tuple[str, ...]:
    return (layout.names or ())[:-1]


def _attribute(name: str) -> property:
    """NumPy's own `record` is seven times slower, and would let its `size` or `max` hide a field of that name."""
    return property(itemgetter(name), lambda element, value: element.__setitem__(name, value))
