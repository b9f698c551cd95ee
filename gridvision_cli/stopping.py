"""What a long command says when it is stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gridvision_cli.terminal import command_line, leave, tell


@contextmanager
def resumable(carry_on: Callable[[Path], Sequence[object]]) -> Iterator[None]:
    """On Ctrl-C or SIGTERM, leave with the command that carries on. `carry_on` words it, given the folder."""
    from scenarios.runs.stopping import Stopped

    try:
        yield
    except Stopped as stop:
        tell(f"Stopped, and saved. To carry on: {command_line(*carry_on(stop.folder))}")
        leave(128 + stop.signal_number)
