"""How often the intervals hold the truth, and how often a report claims an effect where there is none.

Runs are simulated: each is a draw from a known distribution, so that the truth is known.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from results import print_table

from evolution.intervals import Estimate, difference, estimate, estimate_of_meetings, estimate_of_pairs
from scenarios.analysis.comparisons import CROSS_PLAY, FITNESS, Comparison, Measures, compare, corrected, pairs_of
from scenarios.analysis.effects import Sweep

RUNS = (3, 5, 10, 30)
OTHER_MEASURES = 2  # beside fitness, each independent of it: the hardest case for the correction

Draw = Callable[..., np.ndarray]  # given a shape, values of mean 0 and standard deviation 1


def distributions(rng: np.random.Generator) -> dict[str, Draw]:
    return {
        "normal": lambda *shape: rng.normal(size=shape),
        "skewed": lambda *shape: rng.exponential(size=shape) - 1,
        "two humps": lambda *shape: (rng.choice([-1, 1], shape) + 0.2 * rng.normal(size=shape)) / np.hypot(1, 0.2),
    }


def grid(*sizes: int) -> Sweep:
    return Sweep({str(cell): dict(zip("abc", cell, strict=False)) for cell in product(*map(range, sizes))})


def intervals(draw: Draw, runs: int) -> Iterator[tuple[str, Estimate]]:
    """One interval of each kind, for a figure that is truly 0."""
    yield "A mean", estimate(draw(runs))
    yield "A difference", difference(draw(runs), draw(runs))
    yield "A difference, one spread 3 times the other", difference(draw(runs), 3 * draw(runs))
    sweep = grid(2, 3)
    samples = {name: (1 + cell["b"]) * draw(runs) for name, cell in sweep.cells.items()}
    effect, *_, interaction = sweep.effects({("", FITNESS): samples})
    yield "A factor's effect", effect.difference
    yield "An interaction", interaction.difference
    yield "A share between runs", estimate_of_pairs(shares(draw, draw(runs), draw(runs))) + -0.5
    yield "A share between conditions", estimate_of_meetings(shares(draw, draw(runs), draw(runs))) + -0.5


def shares(draw: Draw, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """A table of shares of wins, from each side's strengths and the luck of each meeting."""
    return 0.5 + 0.05 * (ours[:, np.newaxis] - theirs + draw(len(ours), len(theirs)))


def claims(draw: Draw, runs: int) -> Iterator[tuple[str, bool]]:
    """Whether a report of each kind claims anything, though all its conditions are alike."""

    def measures(names: list[str]) -> Measures:
        keys = [FITNESS, *map(str, range(OTHER_MEASURES))]
        return {("", key): {name: draw(runs) for name in names} for key in keys}

    strengths = {name: draw(runs) for name in "abcd"}
    tables = {pair: shares(draw, *map(strengths.get, pair)) for pair in pairs_of(strengths)}
    leads = {pair: estimate_of_meetings(table) + -0.5 for pair, table in tables.items()}
    duels = [Comparison("", CROSS_PLAY, *pair, lead, [(runs, runs)]) for pair, lead in leads.items()]
    reports = {
        "2 conditions": compare(measures(list("ab"))),
        "4 conditions, with cross-play": [*compare(measures(list("abcd"))), *duels],
        "6 conditions, with a control": compare(measures(list("abcdef")), control="a"),
        "A sweep of 3 × 3": grid(3, 3).effects(measures(list(grid(3, 3).cells))),
    }
    return ((name, any(each.significant for each in corrected(list(tests)))) for name, tests in reports.items())


def covered(draw: Draw, runs: int) -> Iterator[tuple[str, bool]]:
    return ((name, found.low <= 0 <= found.high) for name, found in intervals(draw, runs))


def rates(trial: Callable[[Draw, int], Iterator[tuple[str, bool]]], draw: Draw, runs: int, count: int) -> dict:
    outcomes = [dict(trial(draw, runs)) for _ in range(count)]
    return {name: np.mean([each[name] for each in outcomes]) for name in outcomes[0]}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=distributions(np.random.default_rng()), help="one distribution")
    options = parser.parse_args(arguments)
    draws = distributions(np.random.default_rng(options.seed))
    draws = {options.only: draws[options.only]} if options.only else draws
    for title, trial in (("Intervals that hold the truth", covered), ("Reports that claim an effect", claims)):
        found = [[rates(trial, draw, runs, options.simulations) for runs in RUNS] for draw in draws.values()]
        rows = [[name, *(", ".join(f"{100 * at[name]:.1f}" for at in each) for each in found)] for name in found[0][0]]
        print_table(f"{title}, in percent, with {RUNS} runs", ["", *map(str.capitalize, draws)], rows)


if __name__ == "__main__":
    main()
