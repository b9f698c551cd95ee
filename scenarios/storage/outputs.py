"""What a command may replace: never a file that it read, and in a folder only its own untouched output."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import WRAPPER_ASSIGNMENTS, cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from gridvision.atomic_writes import as_bytes, replacing, write_together
from gridvision.errors import GridvisionError, reason
from gridvision.files import is_file
from scenarios.config.scenario import Scenario
from scenarios.stopping import catching_signals
from scenarios.storage.agents import Agent
from scenarios.storage.runs import is_run

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_OF_A_RUN = re.compile(r"log\.csv|(checkpoint|checkpoint-earlier|founders)\.npz|(history|lineage|maps|code)/.+")

_inputs: dict[object, set[str | bytes]] = {}  # the files that each command in progress has read


def noting_inputs(command: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Put this on a function that writes outputs. It notes each file that Python reads, in a user's code too.

    A scenario or an agent that it is given counts as the maps and the code from which that was loaded.
    """

    @wraps(command, (*WRAPPER_ASSIGNMENTS, "__kwdefaults__"))
    def noting(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        _listen()
        given = [each.scenario if isinstance(each, Agent) else each for each in (*arguments, *keywords.values())]
        sources = [source for each in given if isinstance(each, Scenario) for source in each.files.values()]
        _inputs[call := object()] = {source.origin for source in sources}
        try:
            return command(*arguments, **keywords)
        finally:
            del _inputs[call]

    return noting


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """Yield a draft of the one file that `--out` names."""
    refuse_inputs([path])
    with catching_signals(), replacing(path) as draft:
        yield draft
        refuse_inputs([path])


def refuse_inputs(paths: Iterable[Path]) -> None:
    """Refuse to replace a file that was read, or that a run needs, however its path is spelt or linked."""
    for path in filter(is_file, paths):
        real = path.resolve()
        if any(_is_same(path, name) for names in list(_inputs.values()) for name in list(names)):
            raise GridvisionError(f"{path}: is read by this command, and would be lost. Choose another --out.")
        if any(_OF_A_RUN.fullmatch(real.relative_to(each).as_posix()) and is_run(each) for each in real.parents):
            raise GridvisionError(f"{path}: is part of a run, and would be lost. Choose another --out.")


@dataclass(frozen=True)
class OutputFolder:
    """A folder for a set of files, which may hold a user's files too.

    Ours are those whose checksums are in its `record`. Where there is no record, `is_ours` tells them.
    """

    path: Path
    is_ours: Callable[[Path], bool]
    record: str | None = None  # the name of a hidden file
    named: Path | None = None  # a file that `--out` names, which need not be ours

    def check(self, paths: Iterable[Path]) -> list[Path]:
        """Refuse unless these files, and all of the last set, can be replaced. Return those that are there."""
        try:
            nearest = next(each for each in (self.path, *self.path.absolute().parents) if each.exists())
            if not nearest.is_dir():
                raise GridvisionError(f"{self.path}: cannot be written: {nearest} is a file. Choose another --out.")
            if not os.access(nearest, os.W_OK):
                raise PermissionError("permission denied")
            with _unnoted():
                checksums = self._checksums()
                last = [path for path in self.path.glob("*") if self._is_of_last_set(path, checksums)]
                there = sorted({*last, *filter(os.path.lexists, paths)})
                theirs = [path for path in there if path != self.named and not self._is_untouched(path, checksums)]
        except (OSError, ValueError) as error:
            raise GridvisionError(f"{self.path}: cannot be written: {reason(error)}. Choose another --out.") from None
        refuse_inputs(there)
        if theirs:
            others = f" The same applies to {', '.join(path.name for path in theirs[1:])}." if theirs[1:] else ""
            raise GridvisionError(
                f"{theirs[0]}: is in the way, and may be your own file or have your edits.{others} "
                "Move or delete what is in the way, or choose another --out."
            )
        return there

    def write(self, files: Mapping[Path, str | bytes]) -> None:
        """Put these files in the place of the last set: all of them, or none."""
        stale = [path for path in self.check(files) if path not in files]
        checksums = {self._key(path): checksum(as_bytes(content)) for path, content in files.items()}
        record = {self.path / self.record: json.dumps(checksums, indent=1) + "\n"} if self.record else {}
        refuse_inputs(record)
        with catching_signals():
            write_together({**record, **files}, remove=stale)

    def _key(self, path: Path) -> str:
        """A set may have one file beside its folder, as a report has its page."""
        return path.name if path.parent == self.path else ".."

    def _checksums(self) -> dict[str, str]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.path / self.record).read_bytes())) if self.record else {}
        return {}

    def _is_of_last_set(self, path: Path, checksums: Mapping[str, str]) -> bool:
        """Sets that keep no record may share a folder, so none is the last."""
        return path.name in checksums if checksums else bool(self.record) and self._is_untouched(path, {})

    def _is_untouched(self, path: Path, checksums: Mapping[str, str]) -> bool:
        if path.is_symlink() or not path.is_file():
            return False
        return checksums.get(self._key(path)) == checksum(path.read_bytes()) if checksums else self.is_ours(path)


def checksum(data: bytes) -> str:
    """It does not change when version control changes the ends of lines."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _inputs and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            for names in list(_inputs.values()):
                names.add(os.fspath(arguments[0]))

    sys.addaudithook(note)


@contextmanager
def _unnoted() -> Iterator[None]:
    """To look at an earlier output does not make it an input."""
    before = [(names, set(names)) for names in list(_inputs.values())]
    try:
        yield
    finally:
        for names, earlier in before:
            names &= earlier


def _is_same(path: Path, name: str | bytes) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samefile(path, name)  # noqa: PTH121 (the name may be bytes)
    return False
