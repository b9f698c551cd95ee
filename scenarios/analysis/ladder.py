"""Games between any players and the ladder of programmed ones, on both sides of a game between two teams."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from evolution.intervals import Estimate
from evolution.ratings import Games, ratings
from gridvision.errors import GridvisionError
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Job, Workers
from scenarios.play.lineups import seat
from scenarios.play.scoring import fresh_seeds
from scenarios.storage.agents import Agent
from scenarios.storage.champions import LADDER, load_agent
from scenarios.storage.runs import Run

Sides = tuple[tuple[str, ...], tuple[str, ...]]  # the roles of each of two teams


@dataclass(frozen=True, eq=False)
class Player:
    """An agent for each role. One that has none for a role plays it with its first."""

    name: str
    agents: Mapping[str, Agent]

    @classmethod
    def of(cls, name: str, *agents: Agent) -> "Player":
        return cls(name, {agent.role: agent for agent in agents})

    def agent_for(self, role: str) -> Agent:
        return self.agents.get(role) or next(iter(self.agents.values()))


def ladder() -> list[Player]:
    return [Player.of(name, load_agent(path)) for name, path in LADDER.items()]


def sides_of(scenario: Scenario) -> Sides | None:
    """None unless the roles make just two teams."""
    second = tuple(scenario.world.foes_of(scenario.world.roles[0]))
    first = tuple(role for role in scenario.world.roles if role not in second)
    return (first, second) if second and tuple(scenario.world.foes_of(second[0])) == first else None


def seated(scenario: Scenario, player: Player, roles: Sequence[str]) -> Scenario:
    """The scenario with a player in some of its roles."""
    try:
        return seat(scenario, {role: player.agent_for(role) for role in roles})
    except GridvisionError as error:
        raise GridvisionError(
            f"{player.name}: cannot play the {' and '.join(roles)} of {scenario.name}. {error}"
        ) from None


def play(
    scenario: Scenario,
    players: Sequence[Player],
    pairings: Sequence[tuple[int, int]],
    episodes: int,
    seed: int,
    pool: Workers,
) -> tuple[Games, np.ndarray]:
    """Every pairing plays the same seeds. Also return whether a side saw its foe, as (pairings, sides, games)."""
    sides, seeds = sides_of(scenario), fresh_seeds(scenario.match, seed, episodes)
    assert sides
    games = [seated(seated(scenario, players[one], sides[0]), players[other], sides[1]) for one, other in pairings]
    jobs = [Job(game.match, seeds, notes_contact=True) for game in games]
    futures = [pool.submit(job) for job in jobs]
    results, contact = [], []
    for job, future in zip(jobs, futures, strict=True):
        outcomes = pool.wait(future).result()
        results.append(job.match.wins(job.match.facts(outcomes), sides[0][0], sides[1][0]))
        contact.append([job.match.contact(outcomes, side[0]) for side in sides])
    firsts, seconds = np.transpose(pairings)
    return Games(firsts, seconds, np.clip(np.round(2 * np.array(results)) / 2, 0, 1)), np.array(contact)


def has_ladder(run: Run) -> bool:
    """Whether a run's game is a fight between two teams, which the programmed players can stand in for."""
    scenario = run.scenario
    return sides_of(scenario) is not None and all(scenario.world.spec_of(role).armed for role in scenario.roles)


@dataclass(frozen=True)
class RatingsOverTime:
    champions: list[Estimate]  # of each generation that was asked for
    ladder: dict[str, Estimate]


def ratings_over_time(run: Run, generations: Sequence[int], episodes: int, pool: Workers) -> RatingsOverTime:
    """Each generation's champions meet the ladder, on whichever sides evolved."""
    sides, rungs = sides_of(run.scenario), ladder()
    assert sides
    players = [Player.of(str(each), *(run.champion(role, each) for role in run.roles)) for each in generations]
    on_first, on_second = (bool(set(side) & set(run.roles)) for side in sides)
    pairings = list(permutations(range(len(rungs)), 2))
    for number in range(len(rungs), len(rungs) + len(players)):
        pairings += [(number, rung) for rung in range(len(rungs)) if on_first]
        pairings += [(rung, number) for rung in range(len(rungs)) if on_second]
    games, _ = play(run.scenario, [*rungs, *players], pairings, episodes, run.scenario.seed or 0, pool)
    found = ratings(games)
    return RatingsOverTime(found[len(rungs) :], dict(zip(LADDER, found, strict=False)))
