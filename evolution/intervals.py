"""Every interval over runs or episodes, by one method: Student's t, with Welch's allowance for unequal spreads.

On normal data it holds its coverage from three values up.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05  # the chance that an interval misses
MOST_DECIMALS = 6


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, whose ends are NaN where there is too little to give one."""

    value: float
    low: float = np.nan
    high: float = np.nan
    error: float = field(default=np.nan, repr=False, compare=False)  # the standard error, if the interval is Student's
    freedom: float = field(default=np.nan, repr=False, compare=False)  # and its degrees of freedom

    def __format__(self, spec: str) -> str:
        interval = "" if np.isnan(self.low) else f" (95%: {self.low:{spec}} to {self.high:{spec}})"
        return f"{self.value:{spec}}{interval}"

    def __add__(self, shift: float) -> "Estimate":
        return replace(self, value=self.value + shift, low=self.low + shift, high=self.high + shift)

    def __neg__(self) -> "Estimate":
        return replace(self, value=-self.value, low=-self.high, high=-self.low)

    def within(self, least: float, most: float) -> "Estimate":
        """Cut off at what the figure can be."""
        value, low, high = np.clip([self.value, self.low, self.high], least, most).tolist()
        return replace(self, value=value, low=low, high=high)

    @property
    def p(self) -> float:
        """The two-sided t-test against 0: below 0.05 just when the interval leaves 0 out. NaN if nothing varied."""
        from scipy.special import stdtr

        return float(2 * stdtr(self.freedom, -abs(self.value) / self.error)) if self.error > 0 else np.nan


def number_format(*figures: float | Estimate, decimals: int = 1, commas: bool = False) -> str:
    """The format for figures that are read together. It never gives a zero a minus sign.

    It has more than `decimals` if all are below 1, for three significant digits, or if they would all look the same.
    """
    parts = [(each.value, each.low, each.high) if isinstance(each, Estimate) else (each,) for each in figures]
    values = [value for part in parts for value in part if math.isfinite(value)] or [0.0]
    if 0 < (size := round(max(map(abs, values)), MOST_DECIMALS)) < 1:
        decimals = min(2 - math.floor(math.log10(size)), MOST_DECIMALS)
    elif len({round(value, decimals) for value in values}) == 1 < len({round(value, 3) for value in values}):
        decimals = 3
    return f"z{',' * commas}.{decimals}f"


def t_interval(value: float, variance: float, freedom: float, tries: int = 1) -> Estimate:
    """The interval round a figure of this variance: widened, if it is the best of several `tries`."""
    from scipy.special import stdtrit

    error = float(np.sqrt(variance)) if freedom else np.nan
    margin = stdtrit(freedom, 1 - ALPHA / 2 / tries) * error
    return Estimate(float(value), float(value - margin), float(value + margin), error, float(freedom))


def estimate(values: np.ndarray, tries: int = 1) -> Estimate:
    """The mean of independent values."""
    count = len(values)
    return t_interval(np.mean(values), np.var(values, ddof=1) / count if count > 1 else 0, count - 1, tries)


def difference(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """The difference between the means of two independent samples: Welch's interval."""
    return contrast([ours, theirs], [1, -1])


def contrast(samples: Sequence[ArrayLike], weights: Sequence[float]) -> Estimate:
    """A weighted sum of the means of independent samples, with Satterthwaite's degrees of freedom."""
    groups = [np.asarray(sample, float).tolist() for sample in samples]  # a sweep has thousands, all short
    value = math.fsum(weight * fmean(each) for weight, each in zip(weights, groups, strict=True))
    freedoms = [len(each) - 1 for each in groups]
    if min(freedoms) < 1:
        return Estimate(value)
    parts = [weight**2 * _variance(each) / len(each) for weight, each in zip(weights, groups, strict=True)]
    if not (total := math.fsum(parts)):
        return t_interval(value, 0, sum(freedoms))
    shares = ((part / total) ** 2 / freedom for part, freedom in zip(parts, freedoms, strict=True))
    return t_interval(value, total, 1 / math.fsum(shares))


def _variance(values: list[float]) -> float:
    """Exactly 0 if they do not vary."""
    mean = values[0] + fmean([value - values[0] for value in values])
    return math.fsum([(value - mean) ** 2 for value in values]) / (len(values) - 1)


def estimate_of_pairs(table: np.ndarray) -> Estimate:
    """The mean of a table of runs' shares against runs, off its diagonal, with the run as the unit.

    Each run appears in a row and a column, so the cells are not independent. The jackknife allows for that.
    """
    count = len(table)
    cells = np.where(np.eye(count, dtype=bool), 0, table)
    mean = cells.sum() / (count * (count - 1))
    if count < 3:
        return Estimate(float(mean))
    without_each = (cells.sum() - cells.sum(axis=0) - cells.sum(axis=1)) / ((count - 1) * (count - 2))
    return t_interval(mean, (count - 1) * np.var(without_each), count - 1).within(0, 1)


def estimate_of_meetings(table: np.ndarray) -> Estimate:
    """The mean of a table of some runs' shares against other runs, with the run as the unit."""
    if min(table.shape) < 2:
        return Estimate(float(table.mean()))
    variance = sum(np.var(means, ddof=1) / len(means) for means in (table.mean(axis=0), table.mean(axis=1)))
    return t_interval(table.mean(), variance, min(table.shape) - 1).within(0, 1)
