"""Users' own Python, named as `file.py:attribute`, and the rule that it never runs unasked.

Naming a file in a scenario is asking, and that text is remembered as trusted. The copy inside a run or an
agent file runs only if the same text was trusted before.
"""

import hashlib
import linecache
import sys
import threading
import types
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gridvision.errors import GridvisionError, suggest
from gridvision.files import read_text, write_text
from gridvision.jit.cache import cache_home
from gridvision.jit.diagnostics import blame

_trusted: dict[str, str] = {}  # where each trusted text came from, by its digest
_pieces: dict[str, Sequence["Piece"]] = {}  # of each text that was put together in this process, by its digest
_loading = threading.RLock()


@dataclass(frozen=True)
class Source:
    """The text of a map or a Python file, carried with a scenario so that it needs no disk."""

    text: str
    origin: str  # where it was read from, for messages

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "replace")).hexdigest()[:32]


class Piece(NamedTuple):
    """Some statements, and the file or notebook cell and the line that they were taken from, if any."""

    text: str
    file: str | None = None
    line: int = 1


def remember_pieces(source: Source, pieces: Sequence[Piece]) -> None:
    """Have messages about a text name the lines that it was taken from."""
    _pieces[source.digest] = pieces


def source_of(module: object) -> Source | None:
    """The text of a module that `run` made."""
    return getattr(module, "_gridvision_source", None)


def split_reference(value: object) -> tuple[str, str] | None:
    """Return the file and the attribute of `file.py:attribute`, or None for any other value."""
    if isinstance(value, str):
        file, _, attribute = value.strip().rpartition(":")
        if file.lower().endswith(".py"):
            return file, attribute.strip()
    return None


def trust(source: Source, lasting: bool = True) -> None:
    """Allow this text to run in this process and, if `lasting`, later on this machine."""
    _trusted[source.digest] = source.origin
    if lasting and (home := cache_home()):
        with suppress(GridvisionError):
            write_text(home / "trusted" / source.digest, source.origin)


def trusted_origin(source: Source) -> str | None:
    """Where this text was when it was trusted, or None if it never was."""
    home = cache_home()
    if source.digest not in _trusted and home and (record := home / "trusted" / source.digest).is_file():
        _trusted[source.digest] = read_text(record)
    return _trusted.get(source.digest)


def load(source: Source, attribute: str) -> Any:
    """Return one of a file's attributes."""
    found = vars(run(source))
    if attribute not in found:
        names = [key for key in found if not key.startswith("_")]
        raise GridvisionError(f"{found['__file__']}: defines no {attribute!r}. {suggest(attribute, names)}")
    return found[attribute]


def run(source: Source) -> types.ModuleType:
    """Run a file, once, under a private name that can hide no package."""
    origin = trusted_origin(source)
    if origin is None:
        raise GridvisionError(
            f"{source.origin}: is Python code that has not been run here before. "
            "Read it, and if you trust it, give --trust (in Python, call scenarios.trust)."
        )
    name = f"_gridvision_user_{source.digest}"
    with _loading:
        if name not in sys.modules:
            filename = origin if _still_holds(Path(origin), source.text) else source.origin
            module = sys.modules[name] = types.ModuleType(name)
            vars(module).update(__file__=filename, _gridvision_source=source)
            linecache.cache[filename] = (len(source.text), None, source.text.splitlines(True), filename)
            try:
                for piece in _pieces.get(source.digest, [Piece(source.text)]):
                    exec(compile("\n" * (piece.line - 1) + piece.text, piece.file or filename, "exec"), vars(module))
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                raise blame(error, filename) from error
        return sys.modules[name]


def _still_holds(path: Path, text: str) -> bool:
    """Messages and debuggers should name the user's own file, unless its lines have changed."""
    try:
        return read_text(path) == text
    except GridvisionError:
        return False
