"""Evaluators run jobs, and the simplest uses threads. A job's result does not depend on how it is cut up."""

import ctypes
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from gridvision.jit.diagnostics import is_their_file

SHORTEST_PART = 0.002  # seconds: below this, handing work to another thread costs more than it saves
LONGEST_CALL = 0.1  # a kernel cannot be interrupted, so it is never given more than this at once
LAST_CHANCE = 0.5  # seconds for which a user's code may go on after its work was dropped
MOST_DEATHS = 4  # of workers during the same work, before the work itself is blamed

Result = TypeVar("Result")


class ClusterError(Exception):
    """A cluster cannot be used, through no fault of the work."""


class FatalWork(Exception):
    """Some work ended every worker that it was given to."""

    def __str__(self) -> str:
        return (
            f"{MOST_DEATHS} workers in turn died during the same work. "
            "Look for a lack of memory, or for a crash in your own code."
        )


class Job(Protocol):
    """Some episodes. `run` returns a row for each."""

    def __len__(self) -> int: ...
    def part(self, start: int, stop: int) -> Self: ...
    def run(self) -> np.ndarray: ...


class Evaluator(Protocol):
    @property
    def workers(self) -> int:
        """How many things it can do at once, for now."""

    def submit(self, job: Job) -> Future[np.ndarray]: ...
    def call(self, function: Callable[[], Result]) -> Future[Result]:
        """Give one worker something that cannot be cut up."""

    def close(self) -> None:
        """Drop all unfinished work."""


def usable_cores() -> int:
    """The cores that this process may use, which on a shared machine or in a container may be fewer than it has."""
    from loky import cpu_count  # slow to import, and not needed when the workers are counted out

    return cpu_count()


class Pace:
    """How long an episode takes. A slowdown is believed at once, and a speed-up by degrees."""

    def __init__(self) -> None:
        self.seconds = LONGEST_CALL  # until it has been measured

    def note(self, episodes: int, seconds: float) -> None:
        self.seconds = max(seconds / episodes, self.seconds / 4, 1e-7)

    def episodes_in(self, seconds: float) -> int:
        return max(1, int(seconds / self.seconds))


class Threads:
    """Threads are enough, because kernels release the GIL."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or usable_cores()
        self._pool = ThreadPoolExecutor(self.workers, thread_name_prefix="episodes")
        self._closed = False
        self._busy: set[int] = set()  # the threads that are running a job
        self._pace = Pace()
        self._latest: tuple[Future[np.ndarray], ...] = ()  # replaced whole, since any thread may submit

    def submit(self, job: Job) -> Future[np.ndarray]:
        count = len(job)
        in_hand = [future for future in self._latest if not future.done()]
        sharers = self.workers if len(in_hand) < 2 else -(-self.workers // 2)  # with work in hand, cut it less
        parts = max(1, min(sharers, count, int(count * self._pace.seconds / SHORTEST_PART)))
        bounds = [count * part // parts for part in range(parts + 1)]
        whole = joined([self._pool.submit(self._run, job, *part) for part in pairwise(bounds)])
        self._latest = (*in_hand[-1:], whole)
        return whole

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        return self._pool.submit(function)

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._busy:
            timer = threading.Timer(LAST_CHANCE, self._break_in)
            timer.daemon = True
            timer.start()

    def _break_in(self) -> None:
        """Python would wait for ever, on its way out, for a thread that a user's code holds in an endless loop."""
        for thread, frame in sys._current_frames().items():
            files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
            if thread in self._busy and any(map(is_their_file, files)):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))

    def _run(self, job: Job, start: int, stop: int) -> np.ndarray:
        results = []
        while start < stop:
            if self._closed:
                raise CancelledError
            count = min(stop - start, self._pace.episodes_in(LONGEST_CALL))
            began = time.perf_counter()
            self._busy.add(threading.get_ident())
            try:
                results.append(job.part(start, start + count).run())
            finally:
                self._busy.discard(threading.get_ident())
            self._pace.note(count, time.perf_counter() - began)
            start += count
        return np.concatenate(results)


def outcome_of(request: bytes) -> bytes:
    """In another process, make a pickled call. `result_of` turns the answer back into its result or its error."""
    try:
        return pickle.dumps((pickle.loads(request)(), None))
    except Exception as error:
        error.add_note(f"On a worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def result_of(outcome: bytes) -> Any:
    result, error = pickle.loads(outcome)
    if error is not None:
        raise error
    return result


def joined(parts: list[Future[np.ndarray]]) -> Future[np.ndarray]:
    """Return a future for the parts' results, end to end, or for the error of the first that failed."""
    if len(parts) == 1:
        return parts[0]
    whole: Future[np.ndarray] = Future()
    lock = threading.Lock()

    def finish(_: object) -> None:
        with lock:
            if not whole.done() and all(part.done() for part in parts):
                try:
                    whole.set_result(np.concatenate([part.result() for part in parts]))
                except BaseException as error:
                    whole.set_exception(error)
                parts.clear()  # they refer to this function, and would otherwise wait for the collector

    for part in list(parts):
        part.add_done_callback(finish)
    return whole
