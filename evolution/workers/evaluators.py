"""Evaluators run jobs, and the simplest uses threads. A job's result does not depend on how it is cut up."""

import ctypes
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from gridvision.plugin_errors import is_user_file

SHORTEST_PART = 0.002  # seconds: below this, handing work to another thread costs more than it saves
LONGEST_CALL = 0.1  # a kernel cannot be interrupted, so it is never given more than this at once
GRACE_PERIOD = 0.5  # seconds for which a user's code may go on after its work was dropped
MAX_CRASHES = 4  # of workers during the same work, before the work itself is blamed

Result = TypeVar("Result")


class ClusterError(Exception):
    """A cluster cannot be used, through no fault of the work."""


class WorkerCrashError(Exception):
    """Some work ended every worker that it was given to."""

    def __str__(self) -> str:
        return (
            f"{MAX_CRASHES} workers died one after another on the same task. "
            "Check whether memory ran out, or your own code crashed."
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


class EpisodeTimer:
    """How long an episode takes. A slowdown is believed at once, and a speed-up by degrees."""

    def __init__(self) -> None:
        self.seconds = LONGEST_CALL  # until it has been measured

    def note(self, episodes: int, seconds: float) -> None:
        self.seconds = max(seconds / episodes, self.seconds / 4, 1e-7)

    def episodes_in(self, seconds: float) -> int:
        return max(1, int(seconds / self.seconds))


@dataclass
class _Share:
    """A job from which threads take parts in turn."""

    job: Job
    taken: int = 0  # episodes
    parts: list[Future[np.ndarray]] = field(default_factory=list)


class Threads:
    """Threads are enough, because kernels release the GIL.

    Parts shrink as the work in hand runs out, so that all threads end a generation together: guided self-scheduling.
    """

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or usable_cores()
        self._pool = ThreadPoolExecutor(self.workers, thread_name_prefix="episodes")
        self._closed = False
        self._busy: set[int] = set()  # the threads that are running a job
        self._timer = EpisodeTimer()
        self._in_hand = 0  # episodes that no thread has taken yet
        self._lock = threading.Lock()

    def submit(self, job: Job) -> Future[np.ndarray]:
        share, sharers = _Share(job), min(self.workers, len(job) // self._timer.episodes_in(SHORTEST_PART))
        with self._lock:
            self._in_hand += len(job)
        return _joined(share.parts, [self._pool.submit(self._help_with, share) for _ in range(max(sharers, 1))])

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        return self._pool.submit(function)

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._busy:
            timer = threading.Timer(GRACE_PERIOD, self._interrupt_user_code)
            timer.daemon = True
            timer.start()

    def _interrupt_user_code(self) -> None:
        """Python would wait for ever, on its way out, for a thread that a user's code holds in an endless loop."""
        for thread, frame in sys._current_frames().items():
            files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
            if thread in self._busy and any(map(is_user_file, files)):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))

    def _help_with(self, share: _Share) -> None:
        while not self._closed:
            with self._lock:
                start, left = share.taken, len(share.job) - share.taken
                if not left:
                    return
                count = self._take(share, self._size_of_part(left))
                share.parts.append(part := Future[np.ndarray]())
            try:
                part.set_result(self._run(share.job, start, count))
            except BaseException as error:
                part.set_exception(error)
                with self._lock:
                    self._take(share, len(share.job) - share.taken)  # the rest is of no use
                return
        if share.taken < len(share.job):
            raise CancelledError

    def _size_of_part(self, left: int) -> int:
        """A fair share of the work in hand, unless that would leave a scrap of the job."""
        least, most = map(self._timer.episodes_in, (SHORTEST_PART, LONGEST_CALL))
        fair = max(self._in_hand // self.workers, least)
        return min(left if left < fair + least else fair, most)

    def _take(self, share: _Share, count: int) -> int:
        share.taken += count
        self._in_hand -= count
        return count

    def _run(self, job: Job, start: int, count: int) -> np.ndarray:
        began = time.perf_counter()
        self._busy.add(threading.get_ident())
        try:
            outcomes = job.part(start, start + count).run()
        finally:
            self._busy.discard(threading.get_ident())
        self._timer.note(count, time.perf_counter() - began)
        return outcomes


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


def _joined(parts: list[Future[np.ndarray]], helpers: list[Future[None]]) -> Future[np.ndarray]:
    """Once the helpers are done, give the parts' results, end to end, or the error of the first that failed."""
    whole: Future[np.ndarray] = Future()
    lock = threading.Lock()

    def finish(_: object) -> None:
        with lock:
            if not whole.done() and all(helper.done() for helper in helpers):
                try:
                    results = [part.result() for part in parts]
                    for helper in helpers:
                        helper.result()
                    whole.set_result(np.concatenate(results))
                except BaseException as error:
                    whole.set_exception(error)
                helpers.clear()  # they refer to this function, and would otherwise wait for the collector

    for helper in list(helpers):
        helper.add_done_callback(finish)
    return whole
