"""Showing a run while it evolves. Nothing heavy is imported here, so that a window can open before the run begins."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from scenarios.shadowing import HOME

if TYPE_CHECKING:
    from scenarios import Progress, Run


class LiveView:
    """This one shows nothing. `begun` and `progress` are for `scenarios.evolve`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def begun(self, run: "Run") -> None:
        pass

    def progress(self, progress: "Progress") -> None:
        pass

    @property
    def is_open(self) -> bool:
        return False

    def wait(self) -> None:
        """Return when the person has done with it."""


class LiveWindow(LiveView):
    """A process of its own that only reads the run's folder, so that it can neither change the run nor hold it up.

    It is told the folder through a pipe, and ends when that is closed, however this process ends.
    """

    def __enter__(self) -> Self:
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(HOME)]))
        command = [sys.executable, "-P", "-m", "viewer.windows.monitor"]
        environment = os.environ | {"PYTHONPATH": path}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=environment)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    def begun(self, run: "Run") -> None:
        assert self.process.stdin
        with suppress(OSError):  # the window has been closed
            self.process.stdin.write(f"{json.dumps(str(Path(run)))}\n".encode())

    @property
    def is_open(self) -> bool:
        return self.process.poll() is None

    def wait(self) -> None:
        self.process.wait()
