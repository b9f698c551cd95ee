"""The one way of writing files: as drafts, which take their places together, and only if all of them are whole."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from gridvision.errors import GridvisionError, reason

BUSY_FILE_TIMEOUT = 5.0  # seconds to wait for a file that another program has open
LOCKED_WITHIN = 60.0  # seconds, by which a writer has surely locked the folder of drafts that it made

_DRAFTS = re.compile(r"\.draft-[0-9a-f]{8}(\.\w+)?")
_IN_DRAFTS = re.compile(r"\.draft-[0-9a-f]{8}.new.")  # which a message leaves out
_in_use: set[Path] = set()  # this process's folders of drafts


@contextmanager
def replacing(path: Path, patience: float = BUSY_FILE_TIMEOUT) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder. It becomes `path` in one step, and only if all went well."""
    with _writing(path), _drafting(path.parent) as drafts:
        yield (draft := drafts / "new" / path.name)
        _flush(draft)
        move(draft, path, patience)


def write_together(files: Mapping[Path, str | bytes], remove: Iterable[Path] = ()) -> None:
    """Write some files, in order, and remove others: all of it, or none.

    Every old file is moved aside before any new one arrives, so not even a kill leaves old and new side by side.
    """
    paths = [*files, *remove]
    with ExitStack() as tidying, ExitStack() as undoing:
        drafts: dict[Path, Path] = {}
        for path in paths:
            with _writing(path):
                if path.parent not in drafts:
                    drafts[path.parent] = tidying.enter_context(_drafting(path.parent))
                if path in files:
                    (draft := drafts[path.parent] / "new" / path.name).write_bytes(as_bytes(files[path]))
                    _flush(draft)
        old = [(path, path, drafts[path.parent] / "old" / path.name) for path in paths[::-1] if os.path.isfile(path)]  # noqa: PTH113
        new = [(path, drafts[path.parent] / "new" / path.name, path) for path in files]
        for path, source, target in old + new:
            undoing.callback(_move_back, source, target)
            with _writing(path):
                move(source, target)
        undoing.pop_all()


def as_bytes(content: str | bytes) -> bytes:
    """Text is UTF-8 with plain newlines, so that equal text gives equal bytes on every system."""
    return content.encode("utf-8", "replace") if isinstance(content, str) else content  # a path may not be text


def move(source: Path, target: Path, patience: float = BUSY_FILE_TIMEOUT) -> None:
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


def clear_drafts(folder: Path) -> None:
    """Remove what killed writers left in a folder. One that is alive holds a lock on its drafts."""
    from filelock import FileLock  # slow to import

    for path in folder.glob(".draft-*"):
        if not _DRAFTS.fullmatch(path.name) or path.absolute() in _in_use:
            continue
        with suppress(OSError, NotImplementedError):  # a lock that is held raises a kind of OSError
            if not path.is_dir():
                path.unlink()
            elif (path / "new").exists() or time.time() - path.stat().st_mtime > LOCKED_WITHIN:
                with FileLock(path / ".lock", blocking=False):
                    pass
                shutil.rmtree(path)


def discard_drafts() -> None:
    """Tidy up for a process that is about to be cut short."""
    for drafts in list(_in_use):
        shutil.rmtree(drafts, ignore_errors=True)


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder within this one, with room for `new` files and `old` ones. A failure leaves no trace."""
    from filelock import FileLock

    drafts = folder.absolute() / f".draft-{uuid.uuid4().hex[:8]}"
    missing = list(takewhile(lambda each: not each.exists(), drafts.parents))
    lock = FileLock(drafts / ".lock")
    clear_drafts(folder)
    try:
        _in_use.add(drafts)
        drafts.mkdir(parents=True)
        with suppress(NotImplementedError):  # where there are no locks, nobody clears drafts either
            lock.acquire()
        (drafts / "new").mkdir()
        (drafts / "old").mkdir()
        yield drafts
    finally:
        lock.release()
        shutil.rmtree(drafts, ignore_errors=True)
        _in_use.discard(drafts)
        with suppress(OSError):
            for made in missing:
                made.rmdir()  # which fails unless it is still empty


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GridvisionError(f"{_IN_DRAFTS.sub('', str(path))}: cannot be written: {reason(error)}.") from None


def _flush(draft: Path) -> None:
    """Some file systems say only now that the disk is full."""
    if not draft.is_dir():
        with draft.open("r+b") as file:
            os.fsync(file.fileno())


def _move_back(source: Path, target: Path) -> None:
    if not os.path.lexists(source):
        with suppress(OSError):
            move(target, source)
