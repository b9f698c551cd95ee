from itertools import product

import numpy as np
import pytest

from scenarios.analysis.comparisons import FITNESS, corrected
from scenarios.analysis.effects import Sweep
from scenarios.analysis.run_metrics import Curve, learning_target_of

CELLS = {f"{a} {b}": {"a": a, "b": b} for a, b in product((8, 4), "xy")}
NOISE = np.array([-1.0, -0.5, 0, 0.5, 1])


def effects(mean, cells=CELLS):
    samples = {name: mean(**cell) + NOISE for name, cell in cells.items()}
    found = corrected(list(Sweep(cells).effects({("ship", FITNESS): samples})))
    return {(each.factor, bool(each.across)): (each.difference.value, each.significant) for each in found}


def test_a_factor_that_matters_is_told_from_one_that_does_not():
    assert effects(lambda a, b: a) == {("a", False): (4, True), ("b", False): (0, False), ("a", True): (0, False)}


def test_an_effect_that_depends_on_another_factor_is_an_interaction():
    assert effects(lambda a, b: a * (b == "y"))["a", True] == (4, True)


def test_a_missing_cell_does_not_lend_one_factors_effect_to_another():
    holed = {name: cell for name, cell in CELLS.items() if name != "8 y"}
    assert effects(lambda a, b: a, holed) == {("a", False): (4, True), ("b", False): (0, False)}


def test_speeds_are_compared_over_the_episodes_that_all_runs_played():
    quick = Curve(np.array([0.0, 100, 400]), np.array([0.0, 10, 10]))
    slow = Curve(np.array([0.0, 200]), np.array([0.0, 2]))
    race = learning_target_of([quick, slow])
    assert (race.start, race.end, race.target) == (0, 200, 3)
    quick, slow = quick.between(0, 200), slow.between(0, 200)
    assert (quick.mean, slow.mean, quick.reaches(3), slow.reaches(3)) == pytest.approx((7.5, 1, 30, 200))
