"""Nested plain data with arrays in it, as one .npz file. Nothing is ever pickled."""

import json
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.files import reason, replacing

_ARRAY = "$array"


def save_archive(path: Path, data: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        name = f"array{len(arrays)}"
        arrays[name] = array
        return {_ARRAY: name}

    index = np.frombuffer(json.dumps(data, default=set_aside).encode("ascii"), np.uint8)
    with replacing(path) as draft:
        np.savez(draft, index=index, **arrays)


def load_archive(path: Path) -> dict[str, Any]:
    """The zip's checksums catch a file that was cut short or altered."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            return json.loads(
                arrays["index"].tobytes(), object_hook=lambda each: arrays[each[_ARRAY]] if _ARRAY in each else each
            )
    except OSError as error:
        raise GridvisionError(f"{path}: cannot be read: {reason(error)}.") from None
    except (ValueError, KeyError, EOFError, RuntimeError, SyntaxError, TokenError, zipfile.BadZipFile, zlib.error):
        raise GridvisionError(f"{path}: is damaged.") from None
