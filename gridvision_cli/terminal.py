"""Results go to standard output, and everything else to standard error. Users' text is never markup."""

import errno
import io
import logging
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn, TextIO

PLAIN_EVERY = 2.0  # seconds between lines of progress, where there is no terminal
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def prepare() -> None:
    """Show the library's notices, and let no character fail to print, whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("gridvision")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Notices())


def say(text: str = "") -> None:
    """Print a result."""
    try:
        print(text.translate(_CONTROLS), flush=True)
    except OSError as error:
        _discard(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # as Windows says that the reader has gone
            tell(f"error: the output cannot be written: {error.strerror}.")
            leave(2)


def tell(text: str) -> None:
    """Print a notice. A run goes on when nobody is left to read it."""
    try:
        print(text.translate(_CONTROLS), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def tell_written(path: Path | None) -> None:
    if path:
        tell(f"Wrote {path}.")


def can_ask() -> bool:
    """Whether a person is there to see a question and to answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def confirm(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def command_line(*words: object) -> str:
    """Spell a gridvision command so that it can be pasted into this system's shell."""
    parts = ["gridvision", *map(str, words)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def restore_cursor() -> None:
    """A progress bar hides it, and may have no chance to show it again."""
    if sys.stderr.isatty() and hasattr(sys.modules.get("rich.progress"), "Progress"):
        from rich.console import Console

        Console(file=sys.__stderr__).show_cursor()


def leave(status: int) -> NoReturn:
    """End at once: a worker thread may be in the middle of compiling, and nothing waits on its result."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


@contextmanager
def progress_display() -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a caption: a bar on a terminal, else plain lines."""
    if not sys.stderr.isatty():
        last = -PLAIN_EVERY

        def line(done: float, caption: str) -> None:
            nonlocal last
            if done >= 1 or time.monotonic() - last >= PLAIN_EVERY:
                last = time.monotonic()
                tell(f"{done:4.0%}  {caption}")

        yield line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    captions = TextColumn("{task.description}", markup=False)
    columns = BarColumn(16), TaskProgressColumn(), TimeRemainingColumn(), captions
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda done, caption: bar.update(task, completed=done, description=caption.translate(_CONTROLS))
