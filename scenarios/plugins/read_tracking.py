"""The files that a user's code reads and that are not carried with it: data, and modules found through `sys.path`.

A run keeps the name and the digest of each, and so can refuse to go on with another. No folder is kept.
"""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from gridvision.errors import PluginError
from gridvision.plugin_errors import is_user_file
from scenarios.plugins.sources import Read, Source, imported_names
from scenarios.shadowing import HOME, PACKAGES

LEDGER = "_gridvision_ledger"  # the global in which each of a text's modules holds its ledger
CHANGED = "has changed since this code first ran"

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", *(str(HOME / name) for name in PACKAGES))
# What these open while a user's code runs, they open for ends of their own.
_TOOLS = (__name__, "numba.", "gridvision.jit.", "linecache", "importlib.metadata", "bdb", "_pydevd", "coverage.")
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND


class Ledger:
    """What one running text has read, and what it read in earlier processes. A file that it writes is its own."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.earlier = set(source.reads or ())
        self.reads: set[Read] = set()
        self.is_loading = True
        self.refusal: PluginError | None = None  # kept, since the user's code may catch it
        self._digests: dict[Path, str] = {}
        self._written = {each.name for each in self.earlier if each.when == "written"}
        self._modules: set[str] = set()
        _listen()

    def note_write(self, path: Path, is_temporary: bool) -> None:
        self._written.add(path.name)
        if not is_temporary:
            self.reads.add(Read(path.name, "", "written"))

    def note_read(self, path: Path, digest: str, is_direct: bool) -> None:
        """A read that `is_direct` is made by the text itself, and not by a module that Python may have kept."""
        if (name := _name(path)) not in self._written:
            read = Read(name, digest, "start" if self.is_loading and is_direct else "later")
            if self._digests.get(path, digest) != digest or not _fits(read, self.earlier.copy()):
                self.refusal = self._refuse(path.absolute())
                raise self.refusal
            self._digests[path] = digest
            self.reads.add(read)

    def note_import(self, name: str, is_direct: bool = True) -> None:
        """Note a user's module and all that it imports. If Python has them already, no file is opened."""
        module = sys.modules.get(name)
        if not isinstance(module, ModuleType) or (name in self._modules and not (is_direct and self.is_loading)):
            return
        self._modules.add(name)
        spec = vars(module).get("__spec__")
        if spec and spec.has_location and name != "__main__" and is_users(path := Path(spec.origin)):
            # The digest stays with the module, which Python keeps though its file be edited.
            self.note_read(path, vars(spec).setdefault("_gridvision_digest", _digest(path)), is_direct)
            for inner in imported_names(path, spec.parent):
                self.note_import(inner, is_direct=False)

    def finish_loading(self) -> None:
        self.is_loading = False
        if self.refusal:
            raise self.refusal
        if self.source.reads:
            self.check_start(self.source.reads)

    def check_start(self, earlier: Iterable[Read]) -> None:
        """Loading a text reads the same files each time, so there is none that it may miss or add."""
        written = self._written | {each.name for each in earlier if each.when == "written"}
        odd = (each.name for each in self.reads.copy().symmetric_difference(earlier) if each.when == "start")
        if names := set(odd) - written:
            raise self._refuse(min(names))

    def adopt(self, earlier: frozenset[Read]) -> None:
        """Take on what the same text has read in another process."""
        self.check_start(earlier)
        self._written |= {each.name for each in earlier if each.when == "written"}
        for name in {each.name for each in earlier} - self._written:
            if not any(_fits(each, self.reads | self.earlier) for each in earlier if each.name == name):
                raise self._refuse(name)
        self.earlier |= earlier - self.reads

    def is_stale(self) -> bool:
        """Whether the text might read something else if it were run again."""
        read = [(path, digest) for path, digest in self._digests.copy().items() if _name(path) not in self._written]
        return bool(self.earlier or self.refusal) or any(_digest(path) != digest for path, digest in read)

    def _refuse(self, file: str | Path) -> PluginError:
        return PluginError(
            f"{self.source.origin}: reads {file}, which {CHANGED}. "
            "Put the old file back, or start a new run with this one."
        )


def is_users(path: Path) -> bool:
    """Whether a file belongs neither to the system nor to an installed package."""
    return is_user_file(str(whole := path.absolute())) and not any(whole.is_relative_to(each) for each in _SYSTEM)


def _fits(read: Read, earlier: set[Read]) -> bool:
    digests = {each.digest for each in earlier if each.name == read.name}
    return not digests or read.digest in digests


def _name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}" if path.name == "__init__.py" else path.name


def _digest(path: Path) -> str:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return "missing"


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this before it opens any file, on any thread."""
    if event not in ("open", "sqlite3.connect") or not isinstance(arguments[0], str | bytes | os.PathLike):
        return
    ledger, is_direct = _reader(sys._getframe().f_back)
    if ledger is None or not is_users(path := Path(os.fsdecode(arguments[0]))):
        return
    flags = arguments[2] if event == "open" else 0
    if path.parent.name == "__pycache__":
        if flags & _WRITING or path.suffix != ".pyc":
            return
        path = Path(source_from_cache(str(path)))
    if flags & _WRITING:
        ledger.note_write(path, is_temporary=bool(flags & os.O_EXCL))
    elif os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113 (these raise nothing)
        ledger.note_read(path, _digest(path), is_direct)


def _reader(frame: FrameType | None) -> tuple[Ledger | None, bool]:
    """The ledger of the text for which a file is being opened, if any, and whether it is opening it itself."""
    callers = []
    while frame and LEDGER not in frame.f_globals:
        if str(frame.f_globals.get("__name__")).startswith(_TOOLS):
            return None, False
        callers.append(frame.f_code)
        frame = frame.f_back
    if not frame or any(code.co_name == "<module>" and not is_user_file(code.co_filename) for code in callers):
        return None, False  # a library reads its own settings as it is imported
    is_direct = not any(is_user_file(code.co_filename) or "importlib" in code.co_filename for code in callers)
    return frame.f_globals[LEDGER], is_direct
