"""Nested plain data with arrays in it, as one .npz file. Nothing is ever pickled."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from gridvision.atomic_writes import replacing
from gridvision.errors import GridvisionError, reason

_ARRAY = "$array"


def save_archive(path: Path, data: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_bytes(archive_bytes(data))


def archive_bytes(data: dict[str, Any]) -> bytes:
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        name = f"array{len(arrays)}"
        arrays[name] = array
        return {_ARRAY: name}

    index = np.frombuffer(json.dumps(data, default=set_aside).encode("ascii"), np.uint8)
    np.savez(file := io.BytesIO(), index=index, **arrays)
    return file.getvalue()


def load_archive(path: Path) -> dict[str, Any]:
    """The zip's checksums catch a file that was cut short or altered."""
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as zipped, np.lib.npyio.NpzFile(file) as arrays:
            if any(member.compress_type != zipfile.ZIP_STORED for member in zipped.infolist()):
                raise ValueError("ours are not compressed, so they take no more memory than disk")
            data = json.loads(
                arrays["index"].tobytes(), object_hook=lambda each: arrays[each[_ARRAY]] if _ARRAY in each else each
            )
            return {**data}
    except OSError as error:
        raise GridvisionError(f"{path}: cannot be read: {reason(error)}.") from None
    except Exception:  # an array's header is parsed before its checksum is known, and may fail in any way
        raise GridvisionError(f"{path}: is damaged.") from None
