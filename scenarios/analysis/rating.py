"""How some agents stand against each other and the ladder, and how far a fresh opponent can exploit each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from evolution.intervals import Estimate
from evolution.ratings import Games, circle, ratings
from gridvision import Controller, Design
from gridvision.errors import GridvisionError, brief
from gridvision.settings import canonical
from scenarios.analysis import exploiting
from scenarios.analysis.ladder import Player, ladder, play, sides_of
from scenarios.config.arguments import checked, whole_number
from scenarios.config.documents import Table
from scenarios.config.resolving import MAX_SEED
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import open_workers
from scenarios.play.lineups import lineup
from scenarios.play.scoring import OUTCOMES, split_results
from scenarios.storage.agents import Agent
from scenarios.storage.champions import PROGRAMMED
from scenarios.storage.finding import Watchable, find
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.runs import Run, named_in_run

MAX_PLAYERS, MAX_EPISODES = 60, 100_000

ByPair = dict[str, dict[str, float]]  # by a player, and then by its opponent


@dataclass(frozen=True, eq=False)
class Ratings:
    """The result of `rate`. Its tables are keyed by player, the highest rated first. A draw counts as half a win."""

    scenario: str
    episodes: int  # of each pairing, on each side
    ratings: dict[str, Estimate]
    win_rates: ByPair  # both sides averaged
    by_role: dict[str, ByPair]  # the same for each side, under its first role
    circle: tuple[str, ...]  # each beats the next, and the last the first; empty if none do
    exploited: dict[str, Estimate]  # the share that a fresh opponent learnt to win, both sides averaged
    wins: ByPair = field(default_factory=dict)  # these four are shares of a pair's games, both sides averaged
    draws: ByPair = field(default_factory=dict)
    losses: ByPair = field(default_factory=dict)
    contact: ByPair = field(default_factory=dict)  # those in which the first player's team ever had a foe in sight
    exploit_outcomes: dict[str, dict[str, float]] = field(default_factory=dict)  # the fresh opponent's four shares
    exploiters: dict[str, tuple[Agent, ...]] = field(default_factory=dict)  # that opponent, for each side that it took

    def save_exploiters(self, folder: str | Path) -> dict[str, list[Path]]:
        """Write each fresh opponent as an agent file, which `watch` shows against the player that it learnt to beat."""
        return {
            name: [exploiting.save_exploiter(agent, name, Path(folder)) for agent in agents]
            for name, agents in self.exploiters.items()
        }

    def summary(self) -> Table:
        """As `rate --json` prints it."""

        def figures(named: dict[str, Estimate], key: str) -> Table:
            return {name: {key: each.value, "interval": [each.low, each.high]} for name, each in named.items()}

        estimates = {"ratings": figures(self.ratings, "rating"), "exploited": figures(self.exploited, "win_rate")}
        plain = {key: value for key, value in vars(self).items() if key != "exploiters"}
        return plain | estimates | {"circle": list(self.circle)}


@checked
def rate(
    *agents: Watchable | Sequence[Watchable],
    scenario: ScenarioLike | None = None,
    episodes: int = 100,
    seed: int = 0,
    workers: int | None = None,
    exploit: bool = False,
) -> Ratings:
    """Rate agents by playing them against each other and against the ladder of standard programmed players.

    They play both sides of the game, which by default is the first agent's. A run or a preset enters as one player,
    with its own champion in each role. With `exploit`, a new opponent is also evolved against each agent, on a fixed
    budget. In a hunt such as `dungeon`, the armed stand-ins replace the ladder.
    """
    episodes, seed = whole_number("episodes", episodes, 2, MAX_EPISODES), whole_number("seed", seed, 0, MAX_SEED)
    groups: list[Any] = [each if isinstance(each, list | tuple) else [each] for each in agents]
    given = _players([one for group in groups for one in group], scenario)
    game = _game([player for player in given if player.name not in PROGRAMMED], scenario)
    sides, players = sides_of(game), list({player.name: player for player in (*ladder(game), *given)}.values())
    if sides is None:
        raise GridvisionError(f"{game.name}: rate needs a game between two teams. To measure an agent here, use score.")
    with open_workers(workers) as pool:
        games, contact = play(game, players, list(permutations(range(len(players)), 2)), episodes, seed, pool)
        exploited = {each.name: exploiting.exploit(game, each, episodes, seed, pool) for each in given if exploit}
    found, names = ratings(games), [player.name for player in players]
    order = sorted(range(len(names)), key=lambda player: -found[player].value)

    def named(table: np.ndarray) -> ByPair:
        return {names[row]: {names[each]: float(table[row, each]) for each in order if each != row} for row in order}

    return Ratings(
        scenario=game.name,
        episodes=episodes,
        ratings={names[player]: found[player] for player in order},
        win_rates=named(games.win_rates()),
        by_role={sides[0][0]: named(games.by_side()), sides[1][0]: named(1 - games.by_side().T)},
        circle=tuple(names[player] for player in circle(games)),
        exploited={name: each.win_rate for name, each in exploited.items()},
        exploit_outcomes={name: each.outcomes for name, each in exploited.items()},
        exploiters={name: each.agents for name, each in exploited.items()},
        **{name: named(table) for name, table in _outcome_tables(games, contact).items()},
    )


def _outcome_tables(games: Games, contact: np.ndarray) -> dict[str, np.ndarray]:
    """Each outcome's share of the row's games against the column, both sides averaged."""
    tables = {name: np.zeros((games.n_players, games.n_players)) for name in OUTCOMES}
    sides = (games.firsts, games.seconds, games.results), (games.seconds, games.firsts, 1 - games.results)
    for side, (rows, columns, results) in enumerate(sides):
        for name, values in (split_results(results) | {"contact": contact[:, side]}).items():
            tables[name][rows, columns] += values.mean(axis=1) / 2
    return tables


def _players(entries: Sequence[Watchable], scenario: ScenarioLike | None) -> list[Player]:
    """A name that is given twice enters once, and objects that would share a name are numbered."""
    if len(entries) > MAX_PLAYERS:
        raise GridvisionError(f"there are {len(entries)} agents to rate, over the limit of {MAX_PLAYERS}.")
    players: dict[str, Player] = {}
    for entry in dict.fromkeys(str(each) if isinstance(each, Path) else each for each in entries):
        player = _player(entry, scenario)
        name = f"{player.name} ({len(players) + 1})" if player.name in players else player.name
        players[name] = replace(player, name=name)
    return list(players.values())


def _player(entry: Watchable, scenario: ScenarioLike | None) -> Player:
    if isinstance(entry, str) and (named := named_in_run(Path(entry))) and named.role is None:
        return Player.of(entry, *named.champions())
    found = find(entry, scenario) if isinstance(entry, str | Controller | Design) else entry
    if isinstance(found, Agent):
        entry = canonical(entry) if isinstance(entry, str) and canonical(entry) in PROGRAMMED else entry
        return Player.of(entry if isinstance(entry, str) else f"{found.scenario.name}/{found.role}", found)
    if isinstance(found, Run):
        return Player.of(str(found.path), *map(found.champion, found.roles))
    if not isinstance(found, Scenario):
        raise GridvisionError(f"{brief(entry)} is not an agent, a run or a preset.")
    played = lineup(found)
    if any(played.roles[role].genes is None for role in found.evolving):
        raise GridvisionError(f"{found.name}: has no champions to rate. Evolve it, and name the run.")
    name = entry if isinstance(entry, str) else found.name
    return Player.of(name, *(Agent(played, role) for role in found.evolving or found.roles))


def _game(players: Sequence[Player], scenario: ScenarioLike | None) -> Scenario:
    if scenario is None and players:
        return next(iter(players[0].agents.values())).scenario
    return load_scenario(scenario or "arena")
