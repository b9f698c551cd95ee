"""Who does what in a cluster. This is bookkeeping only: the caller carries the tasks, and brings the time.

As in Parker and Parker's server, work goes to whichever worker is free, and a lost worker's goes out again.
Ours: a task is cut to last about as long on a slow worker as on a fast one, and an idle worker repeats a task
that is overdue. A job's result depends on neither.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evolution.workers.evaluators import MAX_CRASHES, EpisodeTimer, Job, WorkerCrashError, result_of

SHORTEST_TASK, LONGEST_TASK = 0.06, 0.4  # seconds. Sending one costs a few thousandths
DEPTH = 2  # tasks for each thread, so that the next is at hand when one ends
OVERDUE = 3  # times what an idle worker would need for the same task
MAX_COPIES = 3  # of one part, out at once


@dataclass(eq=False)
class Submission:
    """A job, or else a call that cannot be cut up, and its results so far."""

    future: Future[Any]
    job: Job | None = None
    call: Callable[[], Any] | None = None
    results: dict[int, Any] = field(default_factory=dict)  # by the first episode of each part
    played: int = 0

    def __len__(self) -> int:
        return 1 if self.job is None else len(self.job)

    def fail(self, error: BaseException) -> None:
        if not self.future.done():
            self.future.set_exception(error)


@dataclass(eq=False)
class JobPart:
    """Some of a submission's episodes."""

    submission: Submission
    start: int
    stop: int
    copies: int = 0  # that are out now
    deaths: int = 0

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def wanted(self) -> bool:
        return not self.submission.future.done() and self.start not in self.submission.results

    @property
    def function(self) -> Callable[[], Any] | None:
        return (
            self.submission.call if self.submission.job is None else self.submission.job.part(self.start, self.stop).run
        )

    def deliver(self, outcome: bytes) -> None:
        submission = self.submission
        try:
            submission.results[self.start] = result = result_of(outcome)
        except Exception as error:
            submission.fail(error)
            return
        submission.played += len(self)
        if submission.played == len(submission):
            parts = [submission.results[start] for start in sorted(submission.results)]
            submission.future.set_result(result if submission.job is None else np.concatenate(parts))


@dataclass(eq=False)
class Worker:
    address: str
    threads: int
    timer: EpisodeTimer = field(default_factory=EpisodeTimer)
    tasks: list["Task"] = field(default_factory=list)


@dataclass(eq=False)
class Task:
    """What one message gives one worker: one call, or parts of any number of jobs."""

    worker: Worker
    parts: list[JobPart]
    sent: float
    repeated: bool = False

    @property
    def episodes(self) -> int:
        return sum(len(part) for part in self.parts if part.submission.job is not None)


class Dispatcher:
    def __init__(self) -> None:
        self.workers: dict[str, Worker] = {}
        self.queue: deque[JobPart] = deque()

    def add(self, submission: Submission) -> None:
        self.queue.append(JobPart(submission, 0, len(submission)))

    def join(self, address: str, threads: int) -> None:
        self.workers[address] = Worker(address, threads)

    def leave(self, worker: Worker) -> None:
        """Put a lost worker's parts back at the head of the queue."""
        if self.workers.get(worker.address) is not worker:
            return
        del self.workers[worker.address]
        for part in reversed([part for task in worker.tasks for part in task.parts if part.wanted]):
            part.copies -= 1
            part.deaths += 1
            if part.deaths >= MAX_CRASHES:
                part.submission.fail(WorkerCrashError())
            elif not part.copies:
                self.queue.appendleft(part)
        worker.tasks.clear()

    def finish(self, task: Task, outcomes: Sequence[bytes], seconds: float) -> None:
        """Take an outcome for each part. Only the first to come for a part counts."""
        if task not in task.worker.tasks:
            return
        task.worker.tasks.remove(task)
        if task.episodes:
            task.worker.timer.note(task.episodes, seconds)
        for part, outcome in zip(task.parts, outcomes, strict=True):
            if part.wanted:
                part.deliver(outcome)

    def abandon(self, error: BaseException) -> None:
        """Fail every submission."""
        for part in [*self.queue, *(part for task in self._out() for part in task.parts)]:
            part.submission.fail(error)
        self.queue.clear()
        self.workers.clear()

    def due(self, now: float) -> Iterator[Task]:
        """Yield each task that should be sent now."""
        seconds = None
        while self._head() and (worker := self._freest(1 if self.queue[0].submission.job is None else DEPTH)):
            seconds = seconds or self._task_seconds()
            yield self._assign(worker, self._take(worker.timer.episodes_in(seconds)), now)
        while not self.queue and (worker := self._freest(1)) and (late := self._overdue(worker, now)):
            late.repeated = True
            yield self._assign(worker, [part for part in late.parts if part.wanted], now)

    def _out(self) -> Iterator[Task]:
        return (task for worker in self.workers.values() for task in worker.tasks)

    def _head(self) -> JobPart | None:
        while self.queue and not self.queue[0].wanted:
            self.queue.popleft()
        return self.queue[0] if self.queue else None

    def _freest(self, depth: int) -> Worker | None:
        """The fastest worker with an idle thread, or failing that, with fewer than `depth` tasks for each."""
        free = (worker for worker in self.workers.values() if len(worker.tasks) < depth * worker.threads)
        return min(free, key=lambda worker: (len(worker.tasks) // worker.threads, worker.timer.seconds), default=None)

    def _task_seconds(self) -> float:
        """Long enough to be worth sending, and if possible short enough for every thread to get its share."""
        episodes = sum(map(len, self.queue)) + sum(task.episodes for task in self._out())
        rate = sum(worker.threads / worker.timer.seconds for worker in self.workers.values())
        return min(max(episodes / rate / DEPTH, SHORTEST_TASK), LONGEST_TASK)

    def _take(self, episodes: int) -> list[JobPart]:
        """A call travels alone, and so does a part that may be what killed a worker."""
        parts: list[JobPart] = []
        while episodes and (part := self._head()):
            if part.submission.job is None or part.deaths:
                return parts or [self.queue.popleft()]
            parts.append(JobPart(part.submission, part.start, min(part.start + episodes, part.stop)))
            episodes -= len(parts[-1])
            part.start = parts[-1].stop
            if part.start == part.stop:
                self.queue.popleft()
        return parts

    def _overdue(self, idle: Worker, now: float) -> Task | None:
        for task in self._out():
            if task.worker is not idle and task.episodes and not task.repeated:
                late = now - task.sent > OVERDUE * max(task.episodes * idle.timer.seconds, SHORTEST_TASK)
                if late and any(part.wanted and part.copies < MAX_COPIES for part in task.parts):
                    return task
        return None

    def _assign(self, worker: Worker, parts: list[JobPart], now: float) -> Task:
        for part in parts:
            part.copies += 1
        worker.tasks.append(Task(worker, parts, now))
        return worker.tasks[-1]
