"""Ratings from a table of games between players, by Bradley and Terry's model, on Elo's scale.

The two sides of a game need not be equal, so the model also has a figure for the first side's advantage.
"""

from dataclasses import dataclass

import numpy as np

from evolution.intervals import Estimate

ELO = 400 / np.log(10)  # points for each unit of log-odds
ANCHOR = 1000.0  # the rating of the first player
PRIOR_GAMES = 0.5  # drawn games that are added to every pairing, so that a clean sweep still gives a finite rating
RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class Games:
    """Pairings of players, by their numbers, and how the first side did in each game: 1, 0.5 or 0."""

    firsts: np.ndarray
    seconds: np.ndarray
    results: np.ndarray  # (pairings, games)

    @property
    def n_players(self) -> int:
        return int(max(self.firsts.max(), self.seconds.max())) + 1

    def by_side(self) -> np.ndarray:
        """The share that the row's player wins on the first side against the column's; NaN where they did not meet."""
        table = np.full((self.n_players, self.n_players), np.nan)
        table[self.firsts, self.seconds] = self.results.mean(axis=1)
        return table

    def win_rates(self) -> np.ndarray:
        """The same, with both sides averaged."""
        return (self.by_side() + 1 - self.by_side().T) / 2


def ratings(games: Games) -> list[Estimate]:
    """Each player's rating. The 95% interval comes from resampling each pairing's games."""
    rng, count = np.random.default_rng(0), games.results.shape[1]
    odds = np.stack([(games.results == result).mean(axis=1) for result in (0, 0.5, 1)], axis=-1)
    resampled = rng.multinomial(count, odds, (RESAMPLES, len(odds))) @ (0, 0.5, 1)
    low, high = np.percentile(_fit(games, resampled), (2.5, 97.5), axis=0)
    best = _fit(games, games.results.sum(axis=1)[np.newaxis])[0]
    return [
        Estimate(*map(float, each)) for each in zip(best, np.minimum(low, best), np.maximum(high, best), strict=True)
    ]


def _fit(games: Games, wins: np.ndarray) -> np.ndarray:
    """The likeliest ratings for each row of the pairings' wins, by Newton's method."""
    players, played = np.eye(games.n_players), games.results.shape[1] + PRIOR_GAMES
    design = np.column_stack([(players[games.firsts] - players[games.seconds])[:, 1:], np.ones(len(games.firsts))])
    strengths = np.zeros((len(wins), design.shape[1]))
    for _ in range(100):
        expected = 1 / (1 + np.exp(-strengths @ design.T))
        slope = (wins + PRIOR_GAMES / 2 - played * expected) @ design
        curvature = (design.T * (played * expected * (1 - expected))[:, np.newaxis]) @ design
        step = np.linalg.solve(curvature + 1e-9 * np.eye(design.shape[1]), slope[..., np.newaxis])[..., 0]
        strengths += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        if np.abs(step).max() < 1e-7:
            break
    return ANCHOR + ELO * np.pad(strengths[:, :-1], ((0, 0), (1, 0)))


def circle(games: Games) -> list[int]:
    """The fewest players of whom each clearly beats the next, and the last the first; or none.

    A win is clear if it is more than two standard errors above an even share, both sides averaged.
    """
    from scipy.sparse.csgraph import shortest_path

    variances = np.full((games.n_players, games.n_players), np.nan)
    variances[games.firsts, games.seconds] = games.results.var(axis=1) + 0.25 / games.results.shape[1]
    beats = games.win_rates() - 0.5 > np.sqrt((variances + variances.T) / games.results.shape[1])
    distances, before = shortest_path(beats.astype(float), unweighted=True, return_predecessors=True)
    lengths = np.where(beats.T, distances, np.inf)  # from one player to another who beats it
    if not np.isfinite(lengths).any():
        return []
    first, last = np.unravel_index(lengths.argmin(), lengths.shape)
    players = [int(last)]
    while players[0] != first:
        players.insert(0, int(before[first, players[0]]))
    return players
