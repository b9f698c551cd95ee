"""An image with a pixel for each cell."""

import io
import re
import warnings

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps.grid import MAX_SIDE, Map, check_size

_SIGNATURES = re.compile(rb"\x89PNG|GIF8[79]a|BM....\0\0\0\0|P[1-6]\s+[#\d]", re.DOTALL)
_FORMATS = ("PNG", "GIF", "BMP", "PPM")  # the last is Pillow's name for PBM and PGM too


def is_image(data: bytes) -> bool:
    return bool(_SIGNATURES.match(data))


def read_image(data: bytes, name: str) -> Map:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            check_size(*image.size, name)
            if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip
                grey = np.asarray(image)
                walls = (grey < 2**15) & (grey != image.info.get("transparency", -1))
            else:
                grey, alpha = np.moveaxis(np.asarray(image.convert("RGBA").convert("LA")), -1, 0)
                walls = (grey < 128) & (alpha >= 128)
    except Image.DecompressionBombError:
        raise GridvisionError(f"{name}: is far over the limit of {MAX_SIDE} × {MAX_SIDE} pixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise GridvisionError(f"{name}: is an image that is damaged or cut short.") from None
    if walls.all():
        raise GridvisionError(f"{name}: every pixel is dark, and so a wall. Make the floor light or transparent.")
    return Map(name, walls.astype(np.uint8), "image", taken=("walls: the dark, opaque pixels",))
