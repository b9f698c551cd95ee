"""Records: the form in which kernels keep state. Their fields are attributes, in plain Python as when compiled."""

import math
from operator import methodcaller
from typing import Any

import numpy as np

LANES, CACHE_LINE = 16, 64  # the numbers in a vector of `simd.py`, and the bytes in a line of the processor's cache
VECTOR_BYTES = 16  # a field that is whole vectors long begins at a multiple of this, to be loaded faster
RESERVED = ("dtype", "padding")  # no field may be called so
FRACTION = "that field holds whole numbers, and would lose this fraction. Round it, or declare the field as a float."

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
    attributes = {name: _attribute(name, kind) for name, kind in zip(fields, formats, strict=False)}
    element = type("record", (np.void,), {"__slots__": (), **attributes})
    return np.dtype((element, np.dtype(layout | {"itemsize": end + -end % max(alignments)}, align=True)))


def _alignment(field: np.dtype) -> int:
    if field.shape and field.shape[-1] % LANES == 0:
        return min(LANES * field.base.alignment, CACHE_LINE)
    return VECTOR_BYTES if field.itemsize % VECTOR_BYTES == 0 else field.alignment


def aligned_zeros(shape: int | tuple[int, ...], kind: Any = np.float64) -> np.ndarray:
    """Zeros that begin on a line of the cache. A vector that straddles two lines is slow to load and to store."""
    size = (math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(kind).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(kind).reshape(shape)


def field_names(layout: np.dtype) -> tuple[str, ...]:
    return (layout.names or ())[:-1]


class Numbers(np.ndarray):
    """An array whose items are Python's own numbers, so that plain code reckons with them as compiled code does.

    NumPy's would divide by zero without a word, wrap round, and make True + True be True.
    """

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.number | np.bool_) else item

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value if self.flags.owndata else _fitting(value, self.dtype))

    def __array_wrap__(self, array: np.ndarray, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if return_scalar else array.view(Numbers)


def _attribute(name: str, kind: np.dtype) -> property:
    """NumPy's own `record` is seven times slower, and would let its `size` or `max` hide a field of that name."""
    plain = {"f": float, "c": complex, "i": int, "b": bool}.get(kind.kind, lambda same: same)
    if kind.shape:
        plain = methodcaller("view", Numbers)
    elif kind.kind == "u" and kind.itemsize < 8:  # only 64 random bits are meant to wrap round
        plain = int
    return property(
        lambda element: plain(element[name]), lambda element, value: element.__setitem__(name, _fitting(value, kind))
    )


def _fitting(value: Any, kind: np.dtype) -> Any:
    if kind.kind == "i" and isinstance(value, float) and not value.is_integer():
        raise ValueError(FRACTION)
    return value
