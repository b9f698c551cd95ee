"""The record of the Python that may run on this machine."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from gridvision.errors import GridvisionError
from gridvision.files import is_file, read_text, write_text
from gridvision.jit.cache import cache_home
from scenarios.plugins.sources import Source

_trusted: dict[str, str] = {}  # where a text was named: last of all under its digest, and each under DIGEST-TAG


def trust(source: Source, lasting: bool = True) -> None:
    """Allow a text that the user named to run in this process and, if `lasting`, later on this machine."""
    for key in (source.digest, f"{source.digest}-{tag_of(source)}"):
        _record(key, source.origin, lasting)
    if lasting and Path(source.origin).is_absolute():
        _record(_key_of(Path(source.origin)), "", lasting)


def trust_copy(source: Source) -> None:
    """The same for one that came from elsewhere, and so has no file of the user's behind it."""
    if not is_trusted(source):
        _record(source.digest, "", lasting=True)


def is_trusted(source: Source) -> bool:
    return _recorded(source.digest) is not None


def has_run_from(path: Path) -> bool:
    """Whether a file at this path has been trusted, whatever it held then."""
    return _recorded(_key_of(path)) is not None


def tag_of(source: Source) -> str:
    """Stands for a text's origin in a run, which may be sent to others. Only this machine's record can read it."""
    return hashlib.sha256(source.origin.encode("utf-8", "replace")).hexdigest()[:16]


def named_at(source: Source, tag: str | None = None) -> str | None:
    """Where the user named this text: at the place with a tag, or else last of all."""
    return _recorded(f"{source.digest}-{tag}" if tag else source.digest) or None


def _key_of(path: Path) -> str:
    return f"path-{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]}"


def _record(key: str, origin: str, lasting: bool) -> None:
    _trusted[key] = origin
    if lasting and (home := cache_home()):
        with suppress(GridvisionError):
            write_text(home / "trusted" / key, origin)


def _recorded(key: str) -> str | None:
    if key not in _trusted and (home := cache_home()) and is_file(record := home / "trusted" / key):
        _trusted[key] = read_text(record)
    return _trusted.get(key)
