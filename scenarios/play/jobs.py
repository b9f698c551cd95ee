"""The unit of work: genes and seeds in, outcomes out. Threads and clusters are two ways to run it."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np

from evolution.workers.evaluators import ClusterError, Evaluator, Threads
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError, brief
from gridvision.world import Facts
from scenarios.config.arguments import whole_number
from scenarios.play.pickling import Portable

MAX_WORKERS = 1024
POLL_INTERVAL = 0.1  # seconds between looks at whether to stop
# Seconds in which the thread that woke us may start its next job. If we took the GIL first, its core would stand idle.
HEAD_START = 0.0006

Result = TypeVar("Result")
log = logging.getLogger("gridvision")


@dataclass(frozen=True, eq=False)
class Job(Portable):
    """Some episodes of a match. A role that is not in `genes` is played as the match has it."""

    seeds: np.ndarray  # one an episode
    genes: Mapping[str, np.ndarray] = field(default_factory=dict)  # (n, size) for a role
    picks: Mapping[str, np.ndarray] = field(default_factory=dict)  # which of those rows plays each episode
    difficulty: float = 1.0
    blind: tuple[str, ...] = ()
    notes_contact: bool = False  # which takes time, so evolution does without

    def __len__(self) -> int:
        return len(self.seeds)

    def part(self, start: int, stop: int) -> Self:
        if stop - start == len(self):
            return self
        genes, picks = {}, {}
        for role, rows in self.picks.items():
            first, last = rows[start:stop].min(), rows[start:stop].max()
            genes[role], picks[role] = self.genes[role][first : last + 1], rows[start:stop] - first
        return replace(self, seeds=self.seeds[start:stop], genes=genes, picks=picks)

    def run(self) -> np.ndarray:
        return self.match.play(self.seeds, self.genes, self.picks, self.difficulty, self.blind, self.notes_contact)


def trials_job(
    match: Match,
    role: str,
    genes: np.ndarray,
    seeds: np.ndarray,
    rivals: Mapping[str, np.ndarray] | None = None,
    difficulty: float = 1.0,
) -> Job:
    """Each of n genomes plays a row of the (n, trials) seeds, meeting the maps and any other roles' rivals in turn."""
    count, trials = seeds.shape
    players, picks = {role: genes}, {role: np.repeat(np.arange(count), trials)}
    for other, rows in (rivals or {}).items():
        players[other], picks[other] = rows, np.arange(count * trials) % trials % len(rows)
    return Job(match, match.levels.in_turn(seeds).ravel(), players, picks, difficulty)


class Workers:
    """An evaluator, and waiting for it in a way that can be interrupted."""

    def __init__(self, evaluator: Evaluator, check: Callable[[], None] = lambda: None) -> None:
        self.submit = evaluator.submit
        self.is_one_thread = isinstance(evaluator, Threads) and evaluator.workers == 1
        self.check = check  # called often while waiting; it raises to stop

    def wait(self, *futures: Future[Result]) -> Future[Result]:
        """Return the first of some futures that is done."""
        while True:
            self.check()
            for future in futures:
                if future.done():
                    return future
            began = time.perf_counter()
            wait(futures, POLL_INTERVAL, FIRST_COMPLETED)
            if time.perf_counter() - began > 4 * HEAD_START and not self.is_one_thread:
                time.sleep(HEAD_START)

    def play(self, job: Job) -> Facts:
        return job.match.facts(self.wait(self.submit(job)).result())

    def play_for_contact(self, job: Job, role: str) -> tuple[Facts, np.ndarray]:
        """Also return whether a role's team ever had a foe in sight, in each episode."""
        outcomes = self.wait(self.submit(replace(job, notes_contact=True))).result()
        return job.match.facts(outcomes), job.match.contact(outcomes, role)


def check_workers(workers: int | None) -> None:
    if workers is not None:
        whole_number("workers", workers, 1, MAX_WORKERS)


@contextmanager
def open_workers(workers: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    """Yield a cluster's workers, or else threads, by default one for each core."""
    check_workers(workers)
    with closing(Threads(workers) if cluster is None else connect(cluster, workers)) as evaluator:
        yield Workers(evaluator)


def connect(address: str, workers: int | None = None) -> Evaluator:
    """Return an evaluator for the dask scheduler at an address. It need have no workers yet."""
    shape = re.fullmatch(r"(\w+://)?(\[[\w:.%]+\]|[\w.-]+):([0-9]{1,5})/?", str(address).strip())
    if shape is None or not 0 < int(shape[3]) < 2**16:
        raise GridvisionError(
            f"--cluster: must be a scheduler's address, such as tcp://127.0.0.1:8786, but is {brief(address)}."
        )
    try:
        from evolution.workers.cluster import Cluster
    except ModuleNotFoundError:
        raise GridvisionError(
            '--cluster: needs dask, which is not installed. In gridvision\'s own folder, run: pip install ".[cluster]"'
        ) from None
    if workers is not None:
        log.warning("--workers has no effect with --cluster, which uses every worker that joins.")
    try:
        return Cluster(shape[0].rstrip("/"), "gridvision", log.warning)
    except ClusterError as error:
        raise GridvisionError(f"--cluster: {error}") from None
