import math

import numpy as np
import pytest

from controllers.perceptron.design import Perceptron
from controllers.perceptron.kernel import weights_of
from gridvision import Kind, goal, look, velocity
from gridvision.worlds import Arena, Xpilot
from tests.staging import action_of, arena, decisions, random_genes, random_map, start
from tests.twins import unit


def slow_inputs(view, spec):
    ahead, right = velocity(view)
    course = math.degrees(math.atan2(right, ahead)) if ahead or right else 0.0
    rays = [look(view, float(angle)) for angle in (*range(0, 360, 45), course)]
    walls = [1 - distance / spec.radius if kind == Kind.OBSTACLE else 0 for kind, distance in rays]
    _, bearing, distance = goal(view)
    speeds = np.array([ahead, right, math.hypot(ahead, right)]) / spec.speed
    return [*walls, *speeds, *unit(bearing)[::-1], distance / (distance + spec.radius), 1]


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.kernels), *range(1, 6)])
def test_the_network_equals_its_twin_in_numpy(seed):
    rng, spec = np.random.default_rng(seed), Xpilot().spec()
    controller = Perceptron().build(spec)
    bits = random_genes(controller, rng)
    weights = bits.reshape(2, 16, 8) @ 2 ** np.arange(7, -1, -1) / 255 * 2 - 1
    game = start(Xpilot(), random_map(rng, 20, 20, 0.05), controller, bits, seed)
    for body in decisions(game, 20):
        thrust, turn = weights @ slow_inputs(game.view(body), spec)
        assert action_of(game, body) == pytest.approx((float(thrust >= 0), 0, 15 * math.tanh(turn), 0), abs=1e-6)


def test_the_papers_genome_is_256_bits():
    assert str(Perceptron().build(Xpilot().spec()).genome) == "256 bits"


def test_eight_bits_span_minus_one_to_one():
    assert weights_of(np.array([0] * 8 + [1] * 8)).tolist() == [-1, 1]


def test_with_no_goal_the_nearest_foe_is_the_target_and_a_third_output_shoots():
    controller = Perceptron().build(Arena().spec())
    game = arena("a . . . . . . . . . . . V", controller, np.ones(3 * 16 * 8))
    game.step(advance=False)
    inputs = dict(zip(game.mind(0)[0].labels, game.mind(0)[0].values, strict=True))
    assert (inputs["target sine"], inputs["target cosine"], inputs["target far"]) == (1, 0, 0.5)
    assert action_of(game, 0)[3] > 0
