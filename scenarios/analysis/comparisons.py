"""Conditions compared in pairs, with the run as the unit: episodes of one champion are not independent evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evolution.intervals import Estimate, difference

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Comparison:
    role: str
    first: str
    second: str
    difference: Estimate  # of means, first less second, with Welch's interval
    effect: float  # Cliff's delta: 1 if every run of the first beats every run of the second, -1 for the reverse
    p: float  # of the Mann-Whitney test, two-sided
    corrected_p: float = 1.0  # by Holm's method, over all the comparisons made together

    @property
    def significant(self) -> bool:
        return self.corrected_p < SIGNIFICANT


def compare(scores: Mapping[str, Mapping[str, np.ndarray]]) -> list[Comparison]:
    """Given a score a run for each role and condition, compare all pairs of conditions with two runs or more."""
    pairs = [
        _compare_pair(role, first, second, conditions[first], conditions[second])
        for role, conditions in scores.items()
        for first, second in combinations([name for name, runs in conditions.items() if len(runs) > 1], 2)
    ]
    corrected = holm(np.array([pair.p for pair in pairs]))
    return [replace(pair, corrected_p=float(p)) for pair, p in zip(pairs, corrected, strict=True)]


def holm(p_values: np.ndarray) -> np.ndarray:
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)


def _compare_pair(role: str, first: str, second: str, ours: np.ndarray, theirs: np.ndarray) -> Comparison:
    from scipy import stats

    ranks = stats.mannwhitneyu(ours, theirs)
    interval = difference(ours, theirs)
    effect = 2 * float(ranks.statistic) / (len(ours) * len(theirs)) - 1
    return Comparison(role, first, second, interval, effect, float(np.nan_to_num(ranks.pvalue, nan=1.0)))
