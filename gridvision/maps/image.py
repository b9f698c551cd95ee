"""An image with a pixel for each cell."""

import io
import re
import warnings

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps.grid import MAX_SIDE, Map, check_size

_SIGNATURES = re.compile(rb"\x89PNG|GIF8[79]a|BM....\0\0\0\0|P[1-6]\s+[#\d]", re.DOTALL)
_FORMATS = ("PNG", "GIF", "BMP", "PPM")  # the last is Pillow's name for PBM and PGM too
_UNKNOWN = 205


def is_image(data: bytes) -> bool:
    return bool(_SIGNATURES.match(data))


def read_image(data: bytes, name: str) -> Map:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            check_size(*image.size, name)
            if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip
                grey = np.asarray(image)
                grey, is_opaque = grey >> 8, grey != image.info.get("transparency", -1)
            else:
                grey, alpha = np.moveaxis(np.asarray(image.convert("RGBA").convert("LA")), -1, 0)
                is_opaque = alpha >= 128
    except Image.DecompressionBombError:
        raise GridvisionError(f"{name}: is far over the limit of {MAX_SIDE} × {MAX_SIDE} pixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise GridvisionError(f"{name}: is an image that is damaged or cut short.") from None
    is_ros = _has_unknown_cells(grey[is_opaque])
    walls = is_opaque & ((grey < 128) | (is_ros & (grey == _UNKNOWN)))
    if walls.all():
        raise GridvisionError(f"{name}: every pixel is dark, and so a wall. Make the floor light or transparent.")
    taken = (
        "walls: the dark, opaque pixels"
        + f", and those in the grey that ROS uses for unknown space, {_UNKNOWN}" * is_ros
    )
    return Map(name, walls.astype(np.uint8), "image", taken=(taken,))


def _has_unknown_cells(greys: np.ndarray) -> bool:
    """A robot's map has a white floor, and most of its light grey is the one shade that means unexplored."""
    is_white = greys >= 250
    return bool(is_white.any() and 2 * np.sum(greys == _UNKNOWN) > np.sum((greys >= 128) & ~is_white))
