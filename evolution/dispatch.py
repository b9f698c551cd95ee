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

from evolution.evaluators import MOST_DEATHS, FatalWork, Job, Pace, result_of

SHORTEST_TASK, LONGEST_TASK = 0.06, 0.4  # seconds. Sending one costs a few thousandths
DEPTH = 2  # tasks for each thread, so that the next is at hand when one ends
OVERDUE = 3  # times what an idle worker would need for the same task
MOST_COPIES = 3  # of one piece, out at once


@dataclass(eq=False)
class Order:
    """A job, or else a call that cannot be cut up, and its results so far."""

    future: Future[Any]
    job: Job | None = None
    call: Callable[[], Any] | None = None
    results: dict[int, Any] = field(default_factory=dict)  # by the first episode of each piece
    played: int = 0

    def __len__(self) -> int:
        return 1 if self.job is None else len(self.job)

    def fail(self, error: BaseException) -> None:
        if not self.future.done():
            self.future.set_exception(error)


@dataclass(eq=False)
class Piece:
    """Some of an order's episodes."""

    order: Order
    start: int
    stop: int
    copies: int = 0  # that are out now
    deaths: int = 0

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def wanted(self) -> bool:
        return not self.order.future.done() and self.start not in self.order.results

    @property
    def function(self) -> Callable[[], Any] | None:
        return self.order.call if self.order.job is None else self.order.job.part(self.start, self.stop).run

    def deliver(self, outcome: bytes) -> None:
        order = self.order
        try:
            order.results[self.start] = result = result_of(outcome)
        except Exception as error:
            order.fail(error)
            return
        order.played += len(self)
        if order.played == len(order):
            parts = [order.results[start] for start in sorted(order.results)]
            order.future.set_result(result if order.job is None else np.concatenate(parts))


@dataclass(eq=False)
class Worker:
    address: str
    threads: int
    pace: Pace = field(default_factory=Pace)
    tasks: list["Task"] = field(default_factory=list)


@dataclass(eq=False)
class Task:
    """What one message gives one worker: one call, or pieces of any number of jobs."""

    worker: Worker
    pieces: list[Piece]
    sent: float
    repeated: bool = False

    @property
    def episodes(self) -> int:
        return sum(len(piece) for piece in self.pieces if piece.order.job is not None)


class Dispatcher:
    def __init__(self) -> None:
        self.workers: dict[str, Worker] = {}
        self.queue: deque[Piece] = deque()

    def add(self, order: Order) -> None:
        self.queue.append(Piece(order, 0, len(order)))

    def join(self, address: str, threads: int) -> None:
        self.workers[address] = Worker(address, threads)

    def leave(self, worker: Worker) -> None:
        """Put a lost worker's pieces back at the head of the queue."""
        if self.workers.get(worker.address) is not worker:
            return
        del self.workers[worker.address]
        for piece in reversed([piece for task in worker.tasks for piece in task.pieces if piece.wanted]):
            piece.copies -= 1
            piece.deaths += 1
            if piece.deaths >= MOST_DEATHS:
                piece.order.fail(FatalWork())
            elif not piece.copies:
                self.queue.appendleft(piece)
        worker.tasks.clear()

    def finish(self, task: Task, outcomes: Sequence[bytes], seconds: float) -> None:
        """Take an outcome for each piece. Only the first to come for a piece counts."""
        if task not in task.worker.tasks:
            return
        task.worker.tasks.remove(task)
        if task.episodes:
            task.worker.pace.note(task.episodes, seconds)
        for piece, outcome in zip(task.pieces, outcomes, strict=True):
            if piece.wanted:
                piece.deliver(outcome)

    def abandon(self, error: BaseException) -> None:
        """Fail every order."""
        for piece in [*self.queue, *(piece for task in self._out() for piece in task.pieces)]:
            piece.order.fail(error)
        self.queue.clear()
        self.workers.clear()

    def due(self, now: float) -> Iterator[Task]:
        """Yield each task that should be sent now."""
        seconds = None
        while self._head() and (worker := self._freest(1 if self.queue[0].order.job is None else DEPTH)):
            seconds = seconds or self._task_seconds()
            yield self._assign(worker, self._take(worker.pace.episodes_in(seconds)), now)
        while not self.queue and (worker := self._freest(1)) and (late := self._overdue(worker, now)):
            late.repeated = True
            yield self._assign(worker, [piece for piece in late.pieces if piece.wanted], now)

    def _out(self) -> Iterator[Task]:
        return (task for worker in self.workers.values() for task in worker.tasks)

    def _head(self) -> Piece | None:
        while self.queue and not self.queue[0].wanted:
            self.queue.popleft()
        return self.queue[0] if self.queue else None

    def _freest(self, depth: int) -> Worker | None:
        """The fastest worker with an idle thread, or failing that, with fewer than `depth` tasks for each."""
        free = (worker for worker in self.workers.values() if len(worker.tasks) < depth * worker.threads)
        return min(free, key=lambda worker: (len(worker.tasks) // worker.threads, worker.pace.seconds), default=None)

    def _task_seconds(self) -> float:
        """Long enough to be worth sending, and if possible short enough for every thread to get its share."""
        episodes = sum(map(len, self.queue)) + sum(task.episodes for task in self._out())
        rate = sum(worker.threads / worker.pace.seconds for worker in self.workers.values())
        return min(max(episodes / rate / DEPTH, SHORTEST_TASK), LONGEST_TASK)

    def _take(self, episodes: int) -> list[Piece]:
        """A call travels alone, and so does a piece that may be what killed a worker."""
        pieces: list[Piece] = []
        while episodes and (piece := self._head()):
            if piece.order.job is None or piece.deaths:
                return pieces or [self.queue.popleft()]
            pieces.append(Piece(piece.order, piece.start, min(piece.start + episodes, piece.stop)))
            episodes -= len(pieces[-1])
            piece.start = pieces[-1].stop
            if piece.start == piece.stop:
                self.queue.popleft()
        return pieces

    def _overdue(self, idle: Worker, now: float) -> Task | None:
        for task in self._out():
            if task.worker is not idle and task.episodes and not task.repeated:
                late = now - task.sent > OVERDUE * max(task.episodes * idle.pace.seconds, SHORTEST_TASK)
                if late and any(piece.wanted and piece.copies < MOST_COPIES for piece in task.pieces):
                    return task
        return None

    def _assign(self, worker: Worker, pieces: list[Piece], now: float) -> Task:
        for piece in pieces:
            piece.copies += 1
        worker.tasks.append(Task(worker, pieces, now))
        return worker.tasks[-1]
