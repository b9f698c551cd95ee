"""Text files and their names: the one door for reading them, however they were saved."""

import gzip
import io
import logging
import os
import re
import zlib
from functools import cache
from pathlib import Path

from gridvision.atomic_writes import as_bytes, replacing
from gridvision.errors import GridvisionError, reason

MAX_BYTES = 16 * 2**20

_ENCODINGS = {"sloppy-windows-1252": "Windows-1252", "macroman": "MacRoman"}  # by ftfy's names
_LONGEST_PATH = 1000
_WORD = re.compile(r"""[^\s'"(\[=]+""")
_END_OF_NAME = re.compile(r"""[/\\]+|(?<=[^\s/\\.])(?=[\s:,'")\]]|\.?$|\.\s)""")
# The folders of a path that is not on this disk, from its root or from a zero. A file's ending shows where they stop.
_FOLDERS = re.compile(
    r"""(?:\0|(?<![^\s'"(\[=])(?:[A-Za-z]:|~|\.\.)?[/\\]+(?=[^\s/\\]))(?:(?:(?!\.\w+[\s,')])[^\0/\\:"\n])+[/\\]+)*"""
)

log = logging.getLogger("gridvision")


class NotTextError(GridvisionError):
    """A file is in no encoding of text."""


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The path that a user means by a name: from `folder`, or from their home folder if it starts with ~.

    A file that was named on Windows is found on any system.
    """
    # Path's own method would refuse a name such as ~draft.toml.
    given, slashed = (folder / os.path.expanduser(each) for each in (name, str(name).replace("\\", "/")))  # noqa: PTH111
    return slashed if is_file(slashed) and not is_file(given) else given


def is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's own raises on a name that is too long)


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


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(as_bytes(text))


def without_folders(text: str, home: Path | None = None) -> str:
    """A message as a file may hold it: each path in it starts from `home`, or else is cut down to its last name."""
    for folder in (home.resolve(), home.absolute(), home) if home and home.name else ():
        text = re.sub(rf"(?<![\w./\\-]){re.escape(str(folder))}[/\\]", "", text)
    kept, at = [], 0
    for word in _WORD.finditer(text):
        if word.start() >= at and (length := _folder_at_start(text[word.start() : word.start() + _LONGEST_PATH])):
            end = word.start() + length
            kept += [text[at : word.start()], "\0" if text[end - 1] in "/\\" else "a folder"]
            at = end
    return _FOLDERS.sub("", "".join(kept) + text[at:])


def _folder_at_start(text: str) -> int:
    """The length of the longest path of a folder with which a text begins. Only the disk can tell where that ends."""
    names = (text[: end.end()] for end in _END_OF_NAME.finditer(text))
    paths = (name for name in names if re.search(r"[/\\]", name) and name.strip("/\\ "))
    return max((len(path) for path in paths if os.path.isdir(os.path.expanduser(path))), default=0)  # noqa: PTH111, PTH112
