"""The one loop of asking, playing and telling, for a lone run and for each run of a study."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial

import numpy as np

from evolution import Generation
from evolution.search import OffspringBatch, Search
from evolution.workers.evaluators import ClusterError, WorkerCrashError
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError
from gridvision.world import Facts
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Job, Workers, trials_job
from scenarios.stopping import Stopped


def play_batches(
    scenario: Scenario, search: Search, pool: Workers, interrupted: Callable[[], None] = lambda: None
) -> Iterator[Generation | None]:
    """After each batch is told, yield the generation that it ended, if any. The search is then whole, and may be saved.

    It is also whole when `interrupted` is called, before a failure in playing or a request to stop is raised.
    """
    out: dict[OffspringBatch, Future[np.ndarray]] = {}
    match = scenario.match
    while True:
        for batch in search.batches():
            if batch not in out:
                out[batch] = pool.submit(batch_job(match, batch))
        awaited = search.pending if scenario.evolution.order == "arrival" else search.pending[:1]
        try:
            future = pool.wait(*(out[batch] for batch in awaited))
            batch = next(batch for batch in awaited if out[batch] is future)
            facts = match.facts(out.pop(batch).result())
            scores = batch_fitness(match, batch, facts)
        except (Stopped, GridvisionError, ClusterError, WorkerCrashError):
            interrupted()
            raise
        yield search.tell(batch, scores, partial(match.facts_of, facts, match.evolving[batch.role]))


def batch_job(match: Match, batch: OffspringBatch) -> Job:
    rivals = {role: genes for role, genes in zip(match.evolving, batch.rivals, strict=False) if genes is not None}
    return trials_job(match, match.evolving[batch.role], batch.genes, batch.seeds, rivals, batch.difficulty)


def batch_fitness(match: Match, batch: OffspringBatch, facts: Facts) -> np.ndarray:
    """Each evolving role's fitness in each of a batch's episodes, as `Search.tell` takes it."""
    scores = np.stack([match.fitness(facts, role) for role in match.evolving], axis=-1)
    return scores.reshape(*batch.seeds.shape, -1)


def share_done(scenario: Scenario, last: Generation) -> float:
    algorithm = scenario.evolution
    by_episodes = last.episodes / algorithm.episodes if algorithm.episodes else 0.0
    return min(max((last.number + 1) / (algorithm.generations + 1), by_episodes), 1.0)
