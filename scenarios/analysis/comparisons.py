"""Conditions compared, with the run as the unit: episodes of one champion are not independent evidence.

Each comparison is Welch's test. All those of a report are corrected together, so that if nothing differs, the chance
that it claims anything is 5%.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evolution.intervals import ALPHA, Estimate, contrast

FITNESS, POPULATION, CROSS_PLAY = "fitness", "population fitness", "cross-play"
FINAL = FITNESS, POPULATION  # how runs ended. With cross-play, these measures have half of ALPHA to themselves
POWER = 0.8  # the chance at which a difference is said to be likely to show
LARGE = 2.0  # standard deviations: a difference at which the runs of two conditions hardly overlap
RUN_COUNTS = sorted({int(float(f"{count:.2g}")) for count in range(2, 1001)})

Samples = Mapping[str, np.ndarray]  # a value a run, by condition
Measures = Mapping[tuple[str, str], Samples]  # by role and measure
Pair = tuple[np.ndarray, np.ndarray]
Counts = Sequence[tuple[int, int]]  # the runs on each side of some pairs of conditions


@dataclass(frozen=True)
class Comparison:
    role: str
    measure: str
    first: str  # two conditions, or two levels of a factor
    second: str
    difference: Estimate  # of means, first less second
    counts: Counts
    spread: float = np.nan  # the standard deviation of runs within conditions
    effect: float = np.nan  # Cliff's delta: 1 if every run of the first beats every run of the second, -1 the reverse
    factor: str = ""  # of a sweep
    across: str = ""  # for an interaction: the two levels of another factor between which the difference changes
    corrected_p: float = 1.0
    alpha: float = ALPHA  # what its own p has to beat, if nothing else in the report differs

    @property
    def runs(self) -> int:
        """The fewest in a condition."""
        return min(map(min, self.counts))

    @property
    def p(self) -> float:
        """Runs often either succeed or fail, and a t-test is too sure when a very few of each happen to part.

        So where they could do that by chance one time in twenty, or do not vary at all, p is no less than that chance.
        """
        luck = min_permutation_p(self.counts)
        if not self.difference.error > 0:
            return luck if self.difference.value else 1.0
        return max(self.difference.p, luck) if luck >= ALPHA else self.difference.p

    @property
    def significant(self) -> bool:
        return self.corrected_p < ALPHA

    @property
    def detectable(self) -> float:
        """The least true difference that these runs would be likely to show. Infinite if they could show none."""
        return self._detectable_with(self.counts)

    @property
    def too_few_runs(self) -> bool:
        """Whether nothing is shown, and even a large difference would be likely to be missed."""
        return not self.significant and self.detectable > LARGE * self.spread

    def runs_to_show(self, size: float) -> int | None:
        """About how many runs a condition would be likely to show a true difference of this size, if 1,000 would."""
        pairs = len(self.counts)
        return next((runs for runs in RUN_COUNTS if self._detectable_with([(runs, runs)] * pairs) <= abs(size)), None)

    def _detectable_with(self, counts: Counts) -> float:
        from scipy.special import stdtrit

        if min_permutation_p(counts) >= (ALPHA if self.difference.error else self.alpha):
            return np.inf
        runs, now = (2 * len(each) / np.sum(1 / np.array(each)) for each in (counts, self.counts))  # harmonic means
        freedom = self.difference.freedom * (runs - 1) / (now - 1)
        errors = stdtrit(freedom, 1 - self.alpha / 2) + stdtrit(freedom, POWER)
        return float(errors * self.difference.error * np.sqrt(now / runs))


def min_permutation_p(counts: Counts) -> float:
    """That by luck alone, in every pair, all the runs of one side beat all those of the other."""
    return 2 / math.prod(math.comb(ours + theirs, ours) for ours, theirs in counts)


def pairs_of(names: Iterable[str], control: str | None = None) -> list[tuple[str, str]]:
    """Every two conditions, or else each with the control."""
    names = list(names)
    if control is None:
        return list(combinations(names, 2))
    return [(name, control) for name in names if name != control and control in names]


def compare(measures: Measures, control: str | None = None) -> Iterator[Comparison]:
    """Compare the conditions that have two runs or more. The results have yet to be `corrected`."""
    for (role, measure), samples in measures.items():
        for first, second in pairs_of((name for name, runs in samples.items() if len(runs) > 1), control):
            yield comparison(role, measure, first, second, [(samples[first], samples[second])])


def comparison(role: str, measure: str, first: str, second: str, pairs: Sequence[Pair], over: int = 1) -> Comparison:
    """Test the sum of the differences within some pairs of samples, divided by `over`."""
    found = contrast([sample for pair in pairs for sample in pair], [1 / over, -1 / over] * len(pairs))
    counts = [(len(ours), len(theirs)) for ours, theirs in pairs]
    spread = over * found.error / math.sqrt(sum(1 / ours + 1 / theirs for ours, theirs in counts))
    effect = sum(np.sign(np.subtract.outer(a, b)).sum() / (len(a) * len(b)) for a, b in pairs) / len(pairs)
    return Comparison(role, measure, first, second, found, counts, spread, float(effect))


def corrected(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Holm's method, weighted, so that a world with many facts does not drown the question of fitness."""
    is_main = np.array([each.measure in (*FINAL, CROSS_PLAY) for each in comparisons], bool)
    weights = 1 / np.where(is_main, is_main.sum(), (~is_main).sum())
    p_values = holm(np.array([each.p for each in comparisons]), weights)
    return [
        replace(each, corrected_p=float(p), alpha=float(ALPHA * share))
        for each, p, share in zip(comparisons, p_values, weights / (weights.sum() or 1), strict=True)
    ]


def holm(p_values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    weights = np.ones(len(p_values)) if weights is None else weights
    order, adjusted = np.argsort(p_values / weights), np.empty(len(p_values))
    left = np.cumsum(weights[order][::-1])[::-1]
    adjusted[order] = np.maximum.accumulate(p_values[order] * left / weights[order])
    return np.minimum(adjusted, 1)
