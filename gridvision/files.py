"""The one door for reading users' text files, and the one way of writing a file."""

import gzip
import io
import os
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridvision.errors import GridvisionError

MAX_BYTES = 16 * 2**20
PATIENCE = 5.0  # seconds to wait for a file that another program has open


class NotTextError(GridvisionError):
    """A file is in no encoding of text."""


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The path that a user means by a name: from `folder`, or from their home folder if it starts with ~."""
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path's own refuses a name such as ~draft.toml)


def read_text(path: Path) -> str:
    """Return a file's text with plain newlines, however it was saved, gzipped or not."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    """Return no more of a file than shows that it is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise GridvisionError(f"{path}: cannot be read: {reason(error)}.") from None


def decode(data: bytes, name: str) -> str:
    """Turn the bytes of the file called `name` into text."""
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise GridvisionError(f"{name}: is a damaged gzip file. Unzip it or fetch it again.") from None
    if len(data) > MAX_BYTES:
        raise GridvisionError(f"{name}: is over the limit of {MAX_BYTES // 2**20} MB, after any unzipping.")
    try:
        text = data.decode("ascii") if data.isascii() else _guess(data)
        readable = b"\0" not in text.encode("utf-8")
    except UnicodeError:
        readable = False
    if not readable:
        raise NotTextError(f"{name}: is not a text file. If it is meant to be one, save it as UTF-8.")
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def _guess(data: bytes) -> str:
    from ftfy import guess_bytes  # slow to import, and most files are plain ASCII

    return guess_bytes(data)[0]


@contextmanager
def replacing(path: Path, patience: float = PATIENCE) -> Iterator[Path]:
    """Yield a path to write to. It becomes `path` in one step, and only if all went well."""
    draft = path.parent / f".draft-{uuid.uuid4().hex[:8]}{path.suffix}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            move(draft, path, patience)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GridvisionError(f"{path}: cannot be written: {reason(error)}.") from None


def move(source: Path, target: Path, patience: float = PATIENCE) -> None:
    """Rename a file over another. Windows refuses while a viewer or a virus scanner is reading either."""
    deadline = time.monotonic() + patience
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 with plain newlines, so that equal text gives equal bytes on every system."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode("utf-8", "replace"))  # a file's name may hold bytes that are no text


def reason(error: Exception) -> str:
    """The system's own words for why a file could not be used."""
    return (getattr(error, "strerror", None) or str(error)).lower()
