"""Whether two co-evolving roles are getting anywhere, judged from games between their past champions.

Training fitness cannot say, because each side's is measured against an opponent that changes too. Nearly every
run improves on its random start, so the verdict is about what follows the first quarter:

- improving: champions' standing against the whole history keeps rising, by more than drift would explain;
- cycling: it does not, and yet champions clearly beat their recent rivals, so each gain is lost again;
- level: neither is shown.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evolution.intervals import Estimate, estimate, estimate_of_pairs, t_interval

SAMPLE = 16  # generations in the master tournament
FEWEST = 8  # generations that a run needs, after generation 0, to be judged
LAGS = (1, 2, 4, 8)  # how many generations back a recent rival is. Cycles turn at very different speeds
ANCHORS = 24  # generations whose champions meet their recent rivals
CLEAR_EDGE = 0.05  # a lead over recent rivals that is smaller than this is not worth calling a cycle

Word = Literal["improving", "level", "cycling"]
# Given pairs of generations, the first role's share of wins when its champion of the one meets the
# second role's champion of the other.
Play = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class MasterTournament:
    """Each sampled champion of one role against each of the other. `wins` is the CIAO plot."""

    generations: np.ndarray
    wins: np.ndarray  # the first role's share: its generation by row, its rival's by column

    @property
    def standings(self) -> np.ndarray:
        """The master tournament: (role, generation), each champion's share of wins against all its rivals."""
        return np.array([self.wins.mean(axis=1), 1 - self.wins.mean(axis=0)])

    @property
    def last(self) -> int:
        return int(self.generations[-1])

    @property
    def late(self) -> np.ndarray:
        """Which of the generations are past the first quarter."""
        return self.generations >= self.last / 4

    @property
    def against_older(self) -> float:
        """Among the late generations, the share of games that the later champion wins, of whichever role."""
        wins = self.wins[np.ix_(self.late, self.late)]
        return float(((1 + wins - wins.T) / 2)[np.tril_indices(len(wins), -1)].mean())


@dataclass(frozen=True)
class Verdict:
    """Shares of wins are averaged over both roles, so a game that favours one of them is no matter."""

    word: Word
    gain: Estimate  # in champions' share of wins, from a quarter of the way to the end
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
    """Give a run's verdict, with some more games against recent rivals. A run that is too short gets none."""
    if tournament.last < FEWEST:
        return None
    gain = rise(tournament.standings.mean(axis=0)[tournament.late])
    return _verdict(gain, tournament.against_older, _against_recent_rivals(play, tournament.last))


def judge_runs(tournaments: Sequence[MasterTournament], plays: Sequence[Play], strangers: np.ndarray) -> Verdict | None:
    """Give one verdict on three or more independent runs, with the run as the unit.

    `strangers[i, j]` is the share that run i's last champions win against run j's from a quarter of the way.
    A run can improve against its own past and no other opponent, so here only that counts as a gain.
    """
    if min(each.last for each in tournaments) < FEWEST:
        return None
    runs = [_against_recent_rivals(play, each.last) for each, play in zip(tournaments, plays, strict=True)]
    recent = {lag: np.array([run[lag].mean() for run in runs]) for lag in min(runs, key=len)}
    older = float(np.mean([each.against_older for each in tournaments]))
    return _verdict(estimate_of_pairs(strangers) + -0.5, older, recent)


def rise(series: np.ndarray) -> Estimate:
    """How far a straight line through an evenly spaced series rises, from its first point to its last.

    A population that only drifts also wanders far, and ordinary regression would take that for a trend. So the
    errors are taken to be a blend of independent noise and a random walk, weighing each blend by its likelihood.
    """
    count, steps = len(series), np.arange(len(series))
    line = np.column_stack([np.ones(count), steps / (count - 1)])
    fits = []
    for walk in np.linspace(0, 1, 11) ** 2:  # its share of the variance
        root = np.linalg.cholesky(walk * (np.minimum.outer(steps, steps) + 1) + (1 - walk) * np.eye(count))
        x, y = np.linalg.solve(root, line), np.linalg.solve(root, series)
        inverse = np.linalg.inv(x.T @ x)
        coefficients = inverse @ x.T @ y
        scatter = max(np.sum((y - x @ coefficients) ** 2) / (count - 2), 1e-12)
        likelihood = np.sqrt(np.linalg.det(inverse)) / np.prod(np.diag(root)) * scatter ** (1 - count / 2)
        fits.append((coefficients[1], scatter * inverse[1, 1], likelihood))
    rises, variances, likelihoods = np.transpose(fits)
    mean = np.average(rises, weights=likelihoods)
    return t_interval(mean, np.average(variances + (rises - mean) ** 2, weights=likelihoods), count - 2)


def _verdict(gain: Estimate, older: float, by_lag: dict[int, np.ndarray]) -> Verdict:
    estimates = {lag: estimate(shares, tries=len(by_lag)).within(0, 1) for lag, shares in by_lag.items()}
    lag = max(estimates, key=lambda lag: estimates[lag].low)
    chasing = estimates[lag].low > max(older, 0.5) + CLEAR_EDGE
    return Verdict("improving" if gain.low > 0 else "cycling" if chasing else "level", gain, older, estimates[lag], lag)


def _against_recent_rivals(play: Play, last: int) -> dict[int, np.ndarray]:
    shares = {}
    for lag in (lag for lag in LAGS if lag <= last / 8):
        earlier = np.arange(-(-last // 4), last - lag + 1, lag)  # stretches that do not overlap
        earlier = earlier[sample_generations(len(earlier) - 1, ANCHORS)]
        shares[lag] = (play(earlier + lag, earlier) + 1 - play(earlier, earlier + lag)) / 2
    return shares
