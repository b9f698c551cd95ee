"""The one loop of asking, playing and telling, for a lone run and for each run of a study."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from evolution import Algorithm, Generation
from evolution.search import OffspringBatch, Search
from evolution.seeds import Stream, episode_seeds
from evolution.workers.evaluators import ClusterError, WorkerCrashError
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError
from gridvision.world import Facts
from scenarios.play.jobs import Job, Workers, trials_job
from scenarios.runs.ecosystem import Ecosystem
from scenarios.stopping import Stopped


def play_batches(
    match: Match, search: Search | Ecosystem, pool: Workers, interrupted: Callable[[], None] = lambda: None
) -> Iterator[Generation | None]:
    """After each batch is told, yield the generation that it ended, if any. The search is then whole, and may be saved.

    It is also whole when `interrupted` is called, before a failure in playing or a request to stop is raised.
    An ecology has no batches, and yields each generation.
    """
    while isinstance(search, Ecosystem):
        try:
            ended = search.play_generation(pool.check)
        except (Stopped, GridvisionError):
            interrupted()
            raise
        yield ended
    out: dict[OffspringBatch, Future[np.ndarray]] = {}
    # A lone thread and the search take long turns, so that each finds its own code still in the processor's caches.
    in_turns = pool.is_one_thread
    held: dict[OffspringBatch, Job] = {}
    while True:
        for batch in search.batches():
            if batch not in out and batch not in held:
                held[batch] = _job(match, batch, search.seed)
                if not in_turns:
                    out[batch] = pool.submit(held.pop(batch))
        awaited = search.pending if search.settings.order == "arrival" and not in_turns else search.pending[:1]
        try:
            if awaited[0] in held:
                out, held = {batch: pool.submit(job) for batch, job in held.items()}, {}
                pool.wait(out[search.pending[-1]])
            future = pool.wait(*(out[batch] for batch in awaited))
            batch = next(batch for batch in awaited if out[batch] is future)
            facts = _facts(match, batch, out.pop(batch).result())
            scores = fitness_by_role(match, facts).reshape(len(batch.genes), batch.seeds.shape[1], -1)
        except (Stopped, GridvisionError, ClusterError, WorkerCrashError):
            interrupted()
            raise
        yield search.tell(batch, scores, partial(match.facts_of, facts, match.evolving[batch.role]))


def _job(match: Match, batch: OffspringBatch, seed: int) -> Job:
    seeds = match.levels.for_training(batch.seeds, _pool_of_levels(seed, batch.generation, batch.seeds.shape[1]))
    rivals = {role: genes for role, genes in zip(match.evolving, batch.rivals, strict=False) if genes is not None}
    role = match.evolving[batch.role]
    job = trials_job(match, role, batch.genes, seeds, rivals, batch.difficulty)
    if batch.groups is None or batch.mates is None:
        return job
    genes, picks = np.concatenate([batch.genes, batch.mates]), batch.groups.reshape(len(job), -1)
    return replace(job, genes={**job.genes, role: genes}, picks={**job.picks, role: picks})


@lru_cache(maxsize=16)
def _pool_of_levels(seed: int, generation: int, trials: int) -> np.ndarray:
    return episode_seeds(seed, (Stream.LEVELS,), generation, 1, trials)


def _facts(match: Match, batch: OffspringBatch, outcomes: np.ndarray) -> Facts:
    """Those of each genome's every trial."""
    if batch.groups is None:
        return match.facts(outcomes)
    return match.facts_of_bodies(outcomes, match.evolving[batch.role], *batch.places())


def fitness_by_role(match: Match, facts: Facts) -> np.ndarray:
    """Each evolving role's fitness, as (episodes, roles)."""
    return np.stack([match.fitness(facts, role) for role in match.evolving], axis=-1)


def share_done(algorithm: Algorithm, last: Generation) -> float:
    if last.census and not any(each.alive for each in last.census):
        return 1.0
    by_episodes = last.episodes / algorithm.episodes if algorithm.episodes else 0.0
    return min(max((last.number + 1) / (algorithm.generations + 1), by_episodes), 1.0)
