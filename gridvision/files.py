"""The one door for reading users' text files, and the one way of writing a file."""

import gzip
import io
import logging
import os
import signal
import threading
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from gridvision.errors import GridvisionError

MAX_BYTES = 16 * 2**20
PATIENCE = 5.0  # seconds to wait for a file that another program has open

_ENCODINGS = {"sloppy-windows-1252": "Windows-1252", "macroman": "MacRoman"}  # by ftfy's names
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

log = logging.getLogger("gridvision")
_drafts: set[Path] = set()  # that are being written


class NotTextError(GridvisionError):
    """A file is in no encoding of text."""


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The path that a user means by a name: from `folder`, or from their home folder if it starts with ~.

    A file that was named on Windows is found on any system.
    """
    # Path's own methods would refuse a name such as ~draft.toml, or one that is too long.
    given, slashed = (folder / os.path.expanduser(each) for each in (name, str(name).replace("\\", "/")))  # noqa: PTH111
    return slashed if os.path.isfile(slashed) and not os.path.isfile(given) else given  # noqa: PTH113


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name that is too long
        return False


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
        text, encoding = (data.decode("ascii"), "utf-8") if data.isascii() else _guess(data)
        readable = b"\0" not in text.encode("utf-8")
    except UnicodeError:
        readable = False
    if not readable:
        raise NotTextError(f"{name}: is not a text file. If it is meant to be one, save it as UTF-8.")
    if not encoding.startswith("utf"):
        _say_assumed(os.path.realpath(name), _ENCODINGS.get(encoding, encoding), zlib.crc32(data))
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def _guess(data: bytes) -> tuple[str, str]:
    from ftfy import guess_bytes  # slow to import, and most files are plain ASCII

    return guess_bytes(data)


@cache
def _say_assumed(file: str, encoding: str, checksum: int) -> None:
    """A command may read a file several times, and says this once."""
    log.warning("%s: is not Unicode, so it was read as %s. If letters look wrong, save it as UTF-8.", file, encoding)


@contextmanager
def replacing(path: Path, patience: float = PATIENCE) -> Iterator[Path]:
    """Yield a path to write to. It becomes `path` in one step, and only if all went well."""
    draft = path.parent / f".draft-{uuid.uuid4().hex[:8]}{path.suffix}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _tidying_before_the_end():
            try:
                _drafts.add(draft)
                yield draft
                with draft.open("r+b") as file:
                    os.fsync(file.fileno())
                move(draft, path, patience)
            finally:
                draft.unlink(missing_ok=True)
                _drafts.discard(draft)
    except OSError as error:
        raise GridvisionError(f"{path}: cannot be written: {reason(error)}.") from None


@contextmanager
def _tidying_before_the_end() -> Iterator[None]:
    """A signal that would end the process on the spot still ends it, but only after the block's `finally` clauses."""
    caught: list[int] = []

    def unwind(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            raise SystemExit(128 + number)

    may_catch = threading.current_thread() is threading.main_thread()
    numbers = [number for number in _ENDINGS if may_catch and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, unwind)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


def discard_drafts() -> None:
    """Tidy up for a process that is about to be cut short."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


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
