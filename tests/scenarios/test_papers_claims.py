"""The claims of Vardy's Figures 2 and 3, on the first hundred seeds. `pytest -s` prints the figures."""

import math

import numpy as np
from scipy.stats import wilcoxon

from scenarios.play.variants import variants

SEEDS = range(100)


def measure(preset, measure_game):
    """What each of the preset's two variants gives on each seed."""
    results = []
    for caption, scenario in variants(preset):
        game = scenario.start(0)
        values = [measure_game(scenario.match.start(seed, again=game)) for seed in SEEDS]
        results.append(np.array(values))
        print(f"\n{caption}: {results[-1].mean():.1f}, from {results[-1].min()} to {results[-1].max()}")
    return results


def cells_visited(game):
    x, y, cells = game.state.bodies["x"], game.state.bodies["y"], set()
    while not game.over:
        game.step()
        cells.add((int(x[0]), int(y[0])))
    return len(cells)


def ticks_to_reach(game):
    x, y = game.state.bodies["x"], game.state.bodies["y"]
    while not game.over and math.hypot(x[0] - x[1], y[0] - y[1]) > 2:
        game.step()
    return int(game.state.status.tick)


def test_a_range_threshold_makes_the_wanderer_cover_more_ground():
    plain, thresholded = measure("wander", cells_visited)
    print(f"More on {np.sum(thresholded > plain)} seeds")
    assert thresholded.mean() > 2 * plain.mean()
    assert np.mean(thresholded > plain) >= 0.9


def test_differential_processing_makes_the_pursuer_reach_the_evader_faster():
    plain, differential = measure("pursuit", ticks_to_reach)
    print(f"Faster on {np.sum(differential < plain)} seeds, slower on {np.sum(differential > plain)}")
    assert differential.mean() < 0.95 * plain.mean()
    assert wilcoxon(differential, plain, alternative="less").pvalue < 1e-6
