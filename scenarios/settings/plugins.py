"""Users' own Python, named as `file.py:attribute`, and the record of what may run.

All of it runs through `run`, and only if the same text, with the same imports, is trusted. It becomes so when the
user asks for it, which `provenance.asks` decides, or by `--trust`.
"""

import hashlib
import sys
import threading
from contextlib import suppress
from types import ModuleType
from typing import Any

from gridvision.errors import GridvisionError, suggest
from gridvision.files import is_file, read_text, write_text
from gridvision.jit.cache import cache_home
from scenarios.settings.modules import make_module
from scenarios.settings.sources import Source

_trusted: dict[str, str] = {}  # where a text was named: last of all under its digest, and each under DIGEST-TAG
_loading = threading.RLock()


def split_reference(value: object) -> tuple[str, str] | None:
    """Return the file and the attribute of `file.py:attribute`, or None for any other value."""
    if isinstance(value, str):
        file, _, attribute = value.strip().rpartition(":")
        if file.lower().endswith(".py"):
            return file, attribute.strip()
    return None


def trust(source: Source, lasting: bool = True) -> None:
    """Allow a text that the user named to run in this process and, if `lasting`, later on this machine."""
    for key in (source.digest, f"{source.digest}-{tag_of(source)}"):
        _record(key, source.origin, lasting)


def trust_copy(source: Source) -> None:
    """The same for one that came from elsewhere, and so has no file of the user's behind it."""
    if not is_trusted(source):
        _record(source.digest, "", lasting=True)


def is_trusted(source: Source) -> bool:
    return _recorded(source.digest) is not None


def tag_of(source: Source) -> str:
    """Stands for a text's origin in a run, which may be sent to others. Only this machine's record can read it."""
    return hashlib.sha256(source.origin.encode("utf-8", "replace")).hexdigest()[:16]


def named_at(source: Source, tag: str | None = None) -> str | None:
    """Where the user named this text: at the place with a tag, or else last of all."""
    return _recorded(f"{source.digest}-{tag}" if tag else source.digest) or None


def load(source: Source, attribute: str) -> Any:
    """Return one of a file's attributes."""
    found = vars(run(source))
    if attribute not in found:
        names = [key for key in found if not key.startswith("_")]
        raise GridvisionError(f"{found['__file__']}: defines no {attribute!r}. {suggest(attribute, names)}")
    return found[attribute]


def run(source: Source) -> ModuleType:
    """Run a text, once. Equal files of the user's are kept apart, so that a message names the right one."""
    if not is_trusted(source):
        imports = f" and what it imports ({', '.join(path for path, _ in source.imports)})" if source.imports else ""
        raise GridvisionError(
            f"{source.origin}: is Python code that has not been run here before. "
            f"Read it{imports}, and if you trust it, give --trust (in Python, call scenarios.trust)."
        )
    tag = tag_of(source)
    name = f"_gridvision_user_{source.digest}{tag if named_at(source, tag) else ''}"
    with _loading:
        return sys.modules.get(name) or make_module(source, name)


def _record(key: str, origin: str, lasting: bool) -> None:
    _trusted[key] = origin
    if lasting and (home := cache_home()):
        with suppress(GridvisionError):
            write_text(home / "trusted" / key, origin)


def _recorded(key: str) -> str | None:
    if key not in _trusted and (home := cache_home()) and is_file(record := home / "trusted" / key):
        _trusted[key] = read_text(record)
    return _trusted.get(key)
