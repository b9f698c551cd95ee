"""Scoring genomes that come from outside: the door for other optimisers."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from gridvision.errors import GridvisionError, within
from scenarios.config.arguments import checked
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Job, open_workers
from scenarios.play.lineups import role_named, roles_against, seat
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.loading import ScenarioLike, load_scenario


@checked
def evaluate(
    scenario: ScenarioLike,
    genomes: object,
    seeds: object,
    *,
    workers: int | None = None,
    role: str | None = None,
    against: AgentLike | Mapping[str, Any] | None = None,
    facts: bool = False,
) -> Any:
    """Return the fitness of each genome on each seed, as an array of shape (genomes, seeds).

    Pass a loaded scenario to avoid reading it on every call. `seeds` is one list of integers for all the genomes, or a
    row for each genome. If other roles evolve too, `against` is an agent, or a dictionary from each of those roles to
    an agent or to several genomes, which take turns over the seeds. With `facts=True`, also return a dictionary of
    facts, each of the same shape.
    """
    scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
    role, players = _players(scenario, role and role_named(scenario, role, "role"), against)
    if agents := {name: load_agent(each, scenario) for name, each in players.items() if isinstance(each, AgentLike)}:
        scenario = seat(scenario, agents)
    genes = {role: _genomes(scenario, role, genomes)}
    table = _seed_table(seeds, len(genes[role]))
    rows, columns = np.indices(table.shape).reshape(2, -1)
    picks = {role: rows}
    for name in players.keys() - agents.keys():
        with within(f"against.{name}"):
            genes[name] = _genomes(scenario, name, players[name])
            if not len(genes[name]):
                raise GridvisionError("must have one or more genomes.")
        picks[name] = columns % len(genes[name])
    match = scenario.match
    job = Job(match, table.ravel(), genes, picks)
    with open_workers(workers) as pool:
        found = pool.play(job) if len(job) else match.facts(np.zeros((0, match.levels.schema.outcome_size)))
    fitness = match.fitness(found, role).reshape(table.shape) if len(job) else np.zeros(table.shape)
    if not facts:
        return fitness
    return fitness, {name: values.reshape(table.shape) for name, values in match.facts_of(found, role).items()}


def _players(scenario: Scenario, role: str | None, against: Any) -> tuple[str, dict[str, Any]]:
    """The role that is scored, and what is given for others."""
    if against is None or isinstance(against, Mapping):
        players = {role_named(scenario, name, "against"): each for name, each in (against or {}).items()}
    elif len(scenario.roles) == 1:
        raise GridvisionError(f"against: {scenario.name} has only one role, so nobody can play against it.")
    else:
        rival = load_agent(against, scenario)
        role = role or min(scenario.evolving or scenario.roles, key=lambda name: name == rival.role)
        players = dict.fromkeys(roles_against(scenario, role, rival), rival)
    if role in players:
        raise GridvisionError(f"against: {role} is the role that is scored, and cannot also be its own opponent.")
    left = [name for name in scenario.roles if name == role or (name in scenario.evolving and name not in players)]
    if len(left) != 1:
        cure = f"Of {' and '.join(left)}, give all but one a player with against=." if left else "Name one with role=."
        raise GridvisionError(f"{scenario.name}: has {len(left)} evolving roles, and evaluate needs one. {cure}")
    return left[0], players


def _genomes(scenario: Scenario, role: str, given: object) -> np.ndarray:
    if genome := scenario.controllers[role].genome:
        return np.atleast_2d(genome.check(given))
    raise GridvisionError(f"{scenario.name}: the controller of {role} takes no genes.")


def _seed_table(seeds: object, rows: int) -> np.ndarray:
    with suppress(ValueError):  # the lists are of unequal lengths, or there is not one for each genome
        given = np.atleast_2d(np.asarray(seeds))
        if given.dtype.kind in "iu" and (given >= 0).all():
            return np.broadcast_to(given.astype(np.uint64), (rows, given.shape[1]))
    raise GridvisionError("seeds: must be a list of whole numbers from 0 up, or one such list for each genome.")
