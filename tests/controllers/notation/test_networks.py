import numpy as np
import pytest

from controllers.elman.design import Elman
from controllers.elman.notation import ElmanNotation
from controllers.perceptron.design import Perceptron
from controllers.perceptron.notation import PerceptronNotation
from gridvision import GridvisionError
from gridvision.worlds.arena import Arena
from scenarios import load_scenario

SPEC = Arena().spec()
ELMAN, PERCEPTRON = ElmanNotation(Elman(hidden=3), SPEC, "animals"), PerceptronNotation(Perceptron(), SPEC, "animals")


def test_every_byte_comes_back_from_its_weight():
    for weights in np.arange(288).reshape(6, 48).astype(np.uint8):
        bits = np.unpackbits(weights)
        assert PERCEPTRON.genes(PERCEPTRON.fields(bits)) == bits.tolist()


def test_an_elman_networks_weights_come_back_exactly():
    genes = np.random.default_rng(3).normal(size=ELMAN.design.build(SPEC).genome.size)
    assert ELMAN.genes(ELMAN.fields(genes)) == genes.tolist()


def test_a_named_weight_reaches_the_unit_that_it_names():
    units = [{"bias": 0.5}, {"bias": -2}, {"output": "strafe", "hidden": [1, 0]}, {"output": "shoot", "bias": 3}]
    game = load_scenario("room", {"roles.shooter": {"controller": "elman", "unit": units}}).start(0)
    game.step()
    action = game.state.actions[0]
    assert (action.forward, action.strafe, action.shoot) == pytest.approx((0, np.tanh(np.tanh(0.5)), np.tanh(3)))


def test_the_brief_names_the_strongest_weight_first():
    genes = PERCEPTRON.genes([{"output": "turn", "weights": {"target_sine": 1, "wall_45": -0.6}}])
    assert PERCEPTRON.lines(np.array(genes))[2].startswith("  turn    +1.00 target sine, -0.60 wall 45°")


@pytest.mark.parametrize(
    ("notation", "units", "message"),
    [
        (PERCEPTRON, [{"output": "trust"}], "Did you mean thrust"),
        (PERCEPTRON, [{"output": "turn"}] * 2, "unit.2.output: turn already has a unit"),
        (PERCEPTRON, [{"output": "turn", "weights": {"bias": 2}}], "weights.bias: must be a number from -1 to 1"),
        (ELMAN, [{"upper": [1, 2]}], "unit.1.upper: needs 14 numbers, but has 2"),
    ],
)
def test_a_bad_unit_is_refused_by_number_and_field(notation, units, message):
    with pytest.raises(GridvisionError, match=message):
        notation.genes(units)
