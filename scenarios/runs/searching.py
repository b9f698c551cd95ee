"""The one loop of asking, playing and telling, for a lone run and for each run of a study."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial

import numpy as np

from evolution import Generation
from evolution.search import Brood, Search
from evolution.workers.evaluators import ClusterError, FatalWork
from gridvision.errors import GridvisionError
from gridvision.world import Facts
from scenarios.evaluation.jobs import Job, Workers, trials_job
from scenarios.runs.stopping import Stopped
from scenarios.settings.scenario import Scenario


def play_broods(
    scenario: Scenario, search: Search, pool: Workers, interrupted: Callable[[], None] = lambda: None
) -> Iterator[Generation | None]:
    """After each brood is told, yield the generation that it ended, if any. The search is then whole, and may be saved.

    It is also whole when `interrupted` is called, before a failure in playing or a request to stop is raised.
    """
    out: dict[Brood, tuple[Job, Future[np.ndarray]]] = {}
    while True:
        for brood in search.broods():
            if brood not in out:
                job = brood_job(scenario, brood)
                out[brood] = job, pool.submit(job)
        awaited = search.pending if scenario.evolution.order == "arrival" else search.pending[:1]
        try:
            future = pool.wait(*(out[brood][1] for brood in awaited))
            brood = next(brood for brood in awaited if out[brood][1] is future)
            facts = out.pop(brood)[0].facts(future.result())
            scores = brood_fitness(scenario, brood, facts)
        except (Stopped, GridvisionError, ClusterError, FatalWork):
            interrupted()
            raise
        yield search.tell(brood, scores, partial(scenario.facts_of, facts, scenario.evolving[brood.role]))


def brood_job(scenario: Scenario, brood: Brood) -> Job:
    rivals = {role: genes for role, genes in zip(scenario.evolving, brood.rivals, strict=False) if genes is not None}
    return trials_job(scenario, scenario.evolving[brood.role], brood.genes, brood.seeds, rivals, brood.difficulty)


def brood_fitness(scenario: Scenario, brood: Brood, facts: Facts) -> np.ndarray:
    """Each evolving role's fitness in each of a brood's episodes, as `Search.tell` takes it."""
    scores = np.stack([scenario.fitness(facts, role) for role in scenario.evolving], axis=-1)
    return scores.reshape(*brood.seeds.shape, -1)


def share_done(scenario: Scenario, last: Generation) -> float:
    algorithm = scenario.evolution
    by_episodes = last.episodes / algorithm.episodes if algorithm.episodes else 0.0
    return min(max((last.number + 1) / (algorithm.generations + 1), by_episodes), 1.0)
