"""Running calls in other processes on this machine, for work that holds the GIL.

Unlike those of multiprocessing, these never import the user's script, and they end when their parent does. loky's
do not serve either: they import from the current folder as they start, and print tracebacks after an early Ctrl-C.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, TypeVar

import numpy as np

from evolution.workers.evaluators import MAX_CRASHES, Job, WorkerCrashError, outcome_of, result_of

Result = TypeVar("Result")

# Ctrl-C reaches every process of a terminal, and only the parent is to act on it.
_BOOT = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:]; "
    "from evolution.workers.processes import serve; serve()"
)


class Processes:
    """Each is started when it is first needed, and replaced if it dies."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._minders = ThreadPoolExecutor(workers, thread_name_prefix="processes")
        self._children: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that minds each
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, job: Job) -> Future[np.ndarray]:
        return self.call(job.run)

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        return self._minders.submit(self._call, function)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._minders.shutdown(cancel_futures=True)
        for child in self._children.values():
            _bury(child)

    def _call(self, function: Callable[[], Result]) -> Result:
        request = pickle.dumps(function)
        for _ in range(MAX_CRASHES):
            child = self._child()
            assert child.stdin and child.stdout
            try:
                _send(request, child.stdin)
                outcome = pickle.load(child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                _bury(child)
            else:
                return result_of(outcome)
        raise WorkerCrashError

    def _child(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise CancelledError
            minder = threading.get_ident()
            if minder not in self._children or self._children[minder].returncode is not None:
                command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
                self._children[minder] = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            return self._children[minder]


def serve() -> None:
    """Be a child: answer requests until the parent closes the pipe, or dies."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a user's code prints must not go down the pipe
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(incoming))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(OSError):
        while True:
            outcome = outcome_of(requests.get())
            sys.stdout.flush()
            _send(outcome, outgoing)
    os._exit(0)


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _bury(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:  # closes the pipes, and waits
        child.kill()
