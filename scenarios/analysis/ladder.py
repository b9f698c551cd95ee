"""Games between any players and the ladder of programmed ones, on both sides of a game between two teams."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from controllers.programmed.stand_ins import ARMED_STYLES
from evolution.intervals import Estimate
from evolution.ratings import Games, ratings
from gridvision.errors import GridvisionError
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Workers
from scenarios.play.lineups import seat
from scenarios.play.scoring import fresh_seeds
from scenarios.play.together import play_together
from scenarios.storage.agents import Agent
from scenarios.storage.champions import LADDER, PROGRAMMED, load_agent
from scenarios.storage.runs import Run

AT_ONCE = 32  # pairings, each of which holds on to its levels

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


def ladder(scenario: Scenario) -> list[Player]:
    """The duellists cannot leave the room that they start in, so a hunt has the stand-ins in their place."""
    names = ARMED_STYLES if scenario.world.is_hunt() else LADDER
    return [Player.of(name, load_agent(PROGRAMMED[name])) for name in names]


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
    results, contact = [], []
    for first in range(0, len(pairings), AT_ONCE):
        matches = [
            seated(seated(scenario, players[one], sides[0]), players[other], sides[1]).match
            for one, other in pairings[first : first + AT_ONCE]
        ]
        for match, outcomes in zip(matches, play_together(matches, seeds, pool), strict=True):
            results.append(match.wins(match.facts(outcomes), sides[0][0], sides[1][0]))
            contact.append([match.contact(outcomes, side[0]) for side in sides])
    firsts, seconds = np.transpose(pairings)
    return Games(firsts, seconds, np.clip(np.round(2 * np.array(results)) / 2, 0, 1)), np.array(contact)


def has_ladder(run: Run) -> bool:
    """Whether a run's game is a fight between two teams, which the programmed players can stand in for."""
    scenario = run.scenario
    if scenario.is_ecology:
        return False
    return sides_of(scenario) is not None and all(scenario.world.spec_of(role).armed for role in scenario.roles)


@dataclass(frozen=True)
class RatingsOverTime:
    champions: list[Estimate]  # of each generation that was asked for
    ladder: dict[str, Estimate]


def ratings_over_time(run: Run, generations: Sequence[int], episodes: int, pool: Workers) -> RatingsOverTime:
    """Each generation's champions meet the ladder, on whichever sides evolved."""
    sides, rungs = sides_of(run.scenario), ladder(run.scenario)
    assert sides
    players = [Player.of(str(each), *(run.champion(role, each) for role in run.roles)) for each in generations]
    on_first, on_second = (bool(set(side) & set(run.roles)) for side in sides)
    pairings = list(permutations(range(len(rungs)), 2))
    for number in range(len(rungs), len(rungs) + len(players)):
        pairings += [(number, rung) for rung in range(len(rungs)) if on_first]
        pairings += [(rung, number) for rung in range(len(rungs)) if on_second]
    games, _ = play(run.scenario, [*rungs, *players], pairings, episodes, run.scenario.seed or 0, pool)
    found = ratings(games)
    return RatingsOverTime(found[len(rungs) :], {rung.name: each for rung, each in zip(rungs, found, strict=False)})
