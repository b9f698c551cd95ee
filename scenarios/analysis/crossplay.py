"""Games between champions: of one run's generations, of different runs, and of different conditions.

Every share of wins counts a draw as half. Each function takes finished or unfinished runs in which two
roles evolve against each other, and workers from `scenarios.play.jobs.open_workers`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evolution.coevolution_progress import Play
from evolution.intervals import Estimate, estimate_of_meetings, estimate_of_pairs
from gridvision.engine.match import Match
from scenarios.play.jobs import Job, Workers
from scenarios.play.lineups import matchup
from scenarios.play.scoring import fresh_seeds
from scenarios.storage.runs import Run

TABLE_GAMES = 1200  # in a whole table of runs against runs, though every pair plays at least once
STRANGERS = 8  # the most other runs that a champion meets, in the curve over time
NEIGHBOURS = 3  # generations whose champions stand for one moment of a run, since any one of them is partly luck


@dataclass(frozen=True, eq=False)
class BetweenRuns:
    """How the champions of one condition's runs fare against each other. Tables have a row and a column a run."""

    final_v_quarter: np.ndarray  # final champions against those from a quarter of the way, both sides averaged
    late_v_quarter: np.ndarray  # the same for the last generations' champions, which had no play-off either
    finals: np.ndarray  # the first role's share between final champions

    @property
    def progress(self) -> Estimate:
        return estimate_of_pairs(self.final_v_quarter)

    @property
    def balance(self) -> Estimate:
        return estimate_of_pairs(self.finals)


def is_duel(run: Run) -> bool:
    """Whether just two roles evolve, and those in different teams. An ecology breeds no champions to meet."""
    return (
        len(run.roles) == 2 and not run.scenario.is_ecology and run.roles[1] in run.scenario.world.foes_of(run.roles[0])
    )


def champions(run: Run, generations: Sequence[int] | np.ndarray) -> list[np.ndarray]:
    """For each evolving role, the genes of its champions of these generations."""
    found = {number: run.history[number].champions for number in sorted(set(map(int, generations)))}
    return [np.array([found[number][index] for number in generations]) for index in range(len(run.roles))]


def win_shares(
    game: Match, roles: Sequence[str], first: np.ndarray, second: np.ndarray, games: int, pool: Workers, seed: int
) -> np.ndarray:
    """The first role's share of wins when each row of genes meets the same row of the second role's."""
    picks = np.repeat(np.arange(len(first)), games)
    genes = dict(zip(roles, (first, second), strict=True))
    facts = pool.play(Job(game, fresh_seeds(game, seed, len(picks)), genes, dict.fromkeys(roles, picks)))
    return game.wins(facts, *roles).reshape(-1, games).mean(axis=1)


def within(run: Run, games: int, pool: Workers) -> Play:
    """Return the function by which `evolution.coevolution_progress` plays a run's generations against each other."""

    def play(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        genes = champions(run, first)[0], champions(run, second)[1]
        return win_shares(run.scenario.match, run.roles, *genes, games, pool, run.scenario.seed or 0)

    return play


def between_runs(runs: Sequence[Run], pool: Workers, games: int = TABLE_GAMES) -> BetweenRuns:
    """Play two or more runs of the same settings against each other, with about `games` in each of five tables."""
    game, final = runs[0].scenario.match, _final_champions(runs)
    quarter, late = _champions_about(runs, 0.25), _champions_about(runs, 1.0)

    def against_quarter(later: list[np.ndarray]) -> np.ndarray:
        as_first = _table(game, runs[0], later[0], quarter[1], games, pool, strangers_only=True)
        as_second = 1 - _table(game, runs[0], quarter[0], later[1], games, pool, strangers_only=True).T
        return (as_first + as_second) / 2

    finals = _table(game, runs[0], final[0], final[1], games, pool, strangers_only=True)
    return BetweenRuns(against_quarter(final), against_quarter(late), finals)


def against_strangers(runs: Sequence[Run], samples: Sequence[np.ndarray], games: int, pool: Workers) -> np.ndarray:
    """(run, role, sample): the share that each run's sampled champions win against other runs' final champions."""
    final, shares = _final_champions(runs), []
    count = min(len(runs) - 1, STRANGERS)
    for index, (run, generations) in enumerate(zip(runs, samples, strict=True)):
        others = np.tile((index + 1 + np.arange(count)) % len(runs), len(generations))
        own, rivals = champions(run, np.repeat(generations, count)), [genes[others, 0] for genes in final]
        each, seed = -(-games // count), run.scenario.seed or 0
        as_first = win_shares(run.scenario.match, run.roles, own[0], rivals[1], each, pool, seed)
        as_second = 1 - win_shares(run.scenario.match, run.roles, rivals[0], own[1], each, pool, seed)
        shares.append(np.reshape([as_first, as_second], (2, -1, count)).mean(axis=2))
    return np.array(shares)


def between_conditions(ours: Sequence[Run], theirs: Sequence[Run], pool: Workers, games: int = TABLE_GAMES) -> Estimate:
    """Our final champions' share of wins against theirs, both sides averaged. The controllers may differ."""

    def as_first(one: Sequence[Run], other: Sequence[Run]) -> np.ndarray:
        game, _ = matchup(one[0].champion(one[0].roles[0]), other[0].champion(other[0].roles[1]))
        return _table(game.match, one[0], _final_champions(one)[0], _final_champions(other)[1], games, pool)

    return estimate_of_meetings((as_first(ours, theirs) + 1 - as_first(theirs, ours).T) / 2)


def same_world(one: Match, other: Match) -> bool:
    """Whether the rules, the settings and the maps' cells are alike, whatever the maps' files are called."""

    def essence(match: Match) -> tuple[object, ...]:
        digests = [level.map.digest for level in match.levels]
        return match.world.kind, match.world.model_dump(exclude={"map"}), digests, match.levels.generated.tolist()

    return essence(one) == essence(other)


def _final_champions(runs: Sequence[Run]) -> list[np.ndarray]:
    """For each role, (run, 1, genes)."""
    return [np.array([[run.champion(role).genes] for run in runs]) for role in runs[0].roles]


def _champions_about(runs: Sequence[Run], share: float) -> list[np.ndarray]:
    """For each role, (run, neighbour, genes): the champions from about that share of the way."""
    offsets, found = np.arange(NEIGHBOURS) - NEIGHBOURS // 2, []
    for run in runs:
        last = run.generation
        middle = min(round(share * last), last - offsets[-1])
        found.append(champions(run, np.maximum(middle + offsets, 0)))
    return [np.array(genes) for genes in zip(*found, strict=True)]


def _table(
    game: Match,
    run: Run,
    first: np.ndarray,
    second: np.ndarray,
    games: int,
    pool: Workers,
    strangers_only: bool = False,
) -> np.ndarray:
    """The first role's share for each pair of runs. Where a run has several champions, they take turns."""
    table = np.full((len(first), len(second)), np.nan)
    rows, columns = np.nonzero(~np.eye(*table.shape, dtype=bool) if strangers_only else np.ones(table.shape))
    turns = np.arange(-(-games // len(rows)))
    ours = first[rows[:, np.newaxis], turns % first.shape[1]]
    theirs = second[columns[:, np.newaxis], turns // first.shape[1] % second.shape[1]]
    shares = win_shares(game, run.roles, np.concatenate(ours), np.concatenate(theirs), 1, pool, run.scenario.seed or 0)
    table[rows, columns] = shares.reshape(len(rows), -1).mean(axis=1)
    return table
