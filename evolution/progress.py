"""Whether two co-evolving species are getting anywhere, judged from games between their past champions.

Training fitness cannot say, because each side's is measured against an opponent that changes too. Nearly every
run improves on its random start, so the verdict is about what follows the first quarter:

- improving: champions' standing against the whole history keeps rising, by more than drift would explain;
- cycling: it does not, and yet champions clearly beat their recent rivals, so each gain is lost again;
- level: neither is shown.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

SAMPLE = 16  # generations in the master tournament
FEWEST = 8  # generations that a run needs, after generation 0, to be judged
LAGS = (1, 2, 4, 8)  # how many generations back a recent rival is. Cycles turn at very different speeds
ANCHORS = 24  # generations whose champions meet their recent rivals
CLEAR_EDGE = 0.05  # a lead over recent rivals that is smaller than this is not worth calling a cycle

Word = Literal["improving", "level", "cycling"]
# Given pairs of generations, the first species' share of wins when its champion of the one meets the
# second species' champion of the other.
Play = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, whose ends are NaN where there is too little to give one."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def __format__(self, spec: str) -> str:
        interval = "" if np.isnan(self.low) else f" (95%: {self.low:{spec}} to {self.high:{spec}})"
        return f"{self.value:{spec}}{interval}"


@dataclass(frozen=True, eq=False)
class MasterTournament:
    """Each sampled champion of one species against each of the other. `wins` is the CIAO plot."""

    generations: np.ndarray
    wins: np.ndarray  # the first species' share: its generation by row, its rival's by column

    @property
    def standings(self) -> np.ndarray:
        """The master tournament: (species, generation), each champion's share of wins against all its rivals."""
        return np.array([self.wins.mean(axis=1), 1 - self.wins.mean(axis=0)])


@dataclass(frozen=True)
class Verdict:
    """Shares of wins are averaged over both species, so a game that favours one of them is no matter."""

    word: Word
    gain: Estimate  # the rise in champions' standing, from a quarter of the way to the end
    older: float  # champions' share of wins against all older rivals of that stretch
    recent: Estimate  # and against the rivals of `lag` generations before
    lag: int


def sample_generations(last: int, count: int = SAMPLE) -> np.ndarray:
    """Up to `count` generations, evenly spread from 0 to `last`."""
    return np.unique(np.linspace(0, last, count).round().astype(int))


def hold_tournament(play: Play, last: int, count: int = SAMPLE) -> MasterTournament:
    generations = sample_generations(last, count)
    rows, columns = np.meshgrid(generations, generations, indexing="ij")
    return MasterTournament(generations, play(rows.ravel(), columns.ravel()).reshape(rows.shape))


def judge(tournament: MasterTournament, play: Play) -> Verdict | None:
    """Give the verdict, with some more games against recent rivals. A run that is too short gets none."""
    last = int(tournament.generations[-1])
    if last < FEWEST:
        return None
    late = tournament.generations >= last / 4
    gain = rise(tournament.standings.mean(axis=0)[late])
    wins = tournament.wins[np.ix_(late, late)]
    older = float(((1 + wins - wins.T) / 2)[np.tril_indices(len(wins), -1)].mean())
    lag, recent = max(_against_recent_rivals(play, last).items(), key=lambda each: each[1].low)
    return Verdict(choose_word(gain.low > 0, recent, older), gain, older, recent, lag)


def choose_word(rising: bool, recent: Estimate, older: float) -> Word:
    if rising:
        return "improving"
    return "cycling" if recent.low > max(older, 0.5) + CLEAR_EDGE else "level"


def estimate(values: np.ndarray, tries: int = 1) -> Estimate:
    """The mean of independent values, with Student's interval: widened, if it is the best of several `tries`."""
    count = len(values)
    return _around(np.mean(values), np.var(values, ddof=1) / count if count > 1 else 0, count - 1, tries)


def estimate_of_pairs(table: np.ndarray) -> Estimate:
    """The mean of a table of runs against runs, off its diagonal, with the run as the unit.

    Each run appears in a row and a column, so the cells are not independent. The jackknife allows for that.
    """
    count = len(table)
    cells = np.where(np.eye(count, dtype=bool), 0, table)
    mean = cells.sum() / (count * (count - 1))
    if count < 3:
        return Estimate(float(mean))
    without_each = (cells.sum() - cells.sum(axis=0) - cells.sum(axis=1)) / ((count - 1) * (count - 2))
    return _around(mean, (count - 1) * np.var(without_each), count - 1)


def rise(series: np.ndarray) -> Estimate:
    """How far a straight line through an evenly spaced series rises, from its first point to its last.

    A population that only drifts also wanders far, and ordinary regression would take that for a trend. So the
    errors are taken to be a blend of independent noise and a random walk, weighing each blend by its likelihood.
    """
    count, steps = len(series), np.arange(len(series))
    line = np.column_stack([np.ones(count), steps / (count - 1)])
    fits = []
    for walk in np.linspace(0, 1, 11):
        root = np.linalg.cholesky(walk * (np.minimum.outer(steps, steps) + 1) + (1 - walk) * np.eye(count))
        x, y = np.linalg.solve(root, line), np.linalg.solve(root, series)
        inverse = np.linalg.inv(x.T @ x)
        coefficients = inverse @ x.T @ y
        scatter = max(np.sum((y - x @ coefficients) ** 2) / (count - 2), 1e-12)
        likelihood = np.sqrt(np.linalg.det(inverse)) / np.prod(np.diag(root)) * scatter ** (1 - count / 2)
        fits.append((coefficients[1], scatter * inverse[1, 1], likelihood))
    rises, variances, likelihoods = np.transpose(fits)
    mean = np.average(rises, weights=likelihoods)
    return _around(mean, np.average(variances + (rises - mean) ** 2, weights=likelihoods), count - 2)


def _against_recent_rivals(play: Play, last: int) -> dict[int, Estimate]:
    shares = {}
    for lag in (lag for lag in LAGS if lag <= last / 8):
        earlier = np.arange(-(-last // 4), last - lag + 1, lag)  # stretches that do not overlap
        earlier = earlier[sample_generations(len(earlier) - 1, ANCHORS)]
        shares[lag] = (play(earlier + lag, earlier) + 1 - play(earlier, earlier + lag)) / 2
    return {lag: estimate(values, tries=len(shares)) for lag, values in shares.items()}


def _around(value: float, variance: float, freedom: int, tries: int = 1) -> Estimate:
    from scipy.special import stdtrit

    margin = stdtrit(freedom, 1 - 0.025 / tries) * np.sqrt(variance) if freedom else np.nan
    return Estimate(float(value), float(value - margin), float(value + margin))
