"""Networks written as named weights do what the weights say, and tracks follow what is really there."""

import numpy as np
import pytest

import scenarios
from controllers.steering.design import Steering
from controllers.steering.notation import SteeringNotation
from controllers.tracking import FOE, PERCEPT, push_from
from gridvision import Arrows, GridvisionError, Kind, retina
from gridvision.controller import floats_in
from gridvision.senses import coarse_retina
from gridvision.worlds import Arena, Room
from tests.staging import action_of, arena, decisions, open_map, put, random_map, start
from tests.twins import turn_between

FIELD = "\n".join(["." * 21] * 5 + ["." * 5 + "a" + "." * 15] + ["." * 21] * 4 + ["." * 5 + "V" + "." * 15])


def network(world, *units, hidden=0):
    design = Steering(hidden=hidden)
    return design.build(world.spec()), np.array(SteeringNotation(design, world.spec(), "").genes(units))


def percept_of(game, body):
    return game.memory[body, : floats_in(PERCEPT)].view(PERCEPT)[0]


@pytest.mark.parametrize("heading", [0, 70, -160])
def test_a_quarter_turn_of_toward_the_foe_circles_it_whichever_way_the_body_faces(heading):
    units = {"output": "aim", "weights": {"toward_foe": 1}}, {"output": "push", "weights": {"toward_foe": [0, 3]}}
    game = arena(FIELD, *network(Arena(), *units, {"output": "shoot", "weights": {"foe_in_sight": 1}}))
    put(game, 0, 5.5, 5.5, heading)
    game.step(advance=False)
    forward, strafe, turn, shoot = action_of(game, 0)
    assert (forward, strafe, turn_between(heading + turn, 90), shoot) == pytest.approx((0, 1, 0, 1), abs=1e-6)
    does = [panel for panel in game.mind(0) if isinstance(panel, Arrows)][-1]
    aim = complex(*does.vectors[does.chosen[0]])
    assert turn_between(np.degrees(np.angle(aim)), turn) == pytest.approx(0, abs=1e-6)


def test_a_hidden_arrow_remembers():
    units = {"weights": {"toward_foe": 1, "bias": 9, "leak": -1}}, {"output": "push", "weights": {"hidden_1": 1}}
    game, pushes = arena(FIELD, *network(Arena(), *units, hidden=1), force=0), []
    for body in decisions(game, 6):
        pushes += [np.hypot(*action_of(game, body)[:2])] * (body == 0)
    leak = 0.5 + 0.5 * np.tanh(-1)
    assert pushes == pytest.approx([1 - (1 - leak) ** decision for decision in (1, 2, 3)], abs=1e-6)


@pytest.mark.parametrize("world", [Arena(n_animals=1), Room(rays=128)], ids=lambda world: world.kind)
def test_a_track_finds_the_foes_own_velocity_while_the_body_moves_and_turns(world):
    game = start(world, open_map(60, 60), *network(world, {"output": "aim", "weights": {"toward_foe": 1}}))
    ours, theirs, heading, found = np.array([0.08, -0.02]), np.array([0.05, 0.1]), 20.0, []
    for decision in range(60):
        ticks = decision * world.spec().interval
        me = put(game, 0, *(20.5 + ours * ticks), heading)
        put(game, 1, *((26.5, 18.5) + theirs * ticks))
        (me.vx, me.vy), game.state.bodies["thinks"] = ours, (True, False)
        game.step(advance=False)
        heading += action_of(game, 0)[2]
        percept = percept_of(game, 0)
        frame = np.exp(1j * np.radians(heading - percept.heading))
        found += [percept.tracks[FOE]["velocity"] * frame] * (10 < decision < 36)
    assert np.mean(found) == pytest.approx(complex(*theirs), abs=0.025)


@pytest.mark.parametrize("world", [Arena(n_animals=30, sight=20), Room(rays=200)], ids=lambda world: world.kind)
def test_pushes_are_the_plain_sum_over_the_rays(world):
    game, spec = start(world, random_map(np.random.default_rng(0), 20, 20)), world.spec()
    ways = np.exp(1j * np.radians(spec.angles))
    for kind, reach in [(Kind.OBSTACLE, 4.0), (Kind.OBSTACLE, 1.5), (Kind.FRIEND, spec.radius)]:
        view = game.view(0)
        kinds, distances = retina(view)
        total = -(ways * np.maximum(1 - distances / reach, 0) * (kinds == kind)).sum() * 16 / spec.n_rays
        assert push_from(view, coarse_retina(view), kind.value, reach, 1j) == pytest.approx(
            1j * total / max(abs(total), 1)
        )


def test_turning_weighs_the_genes_that_turn_and_no_others():
    whole, less = (Steering(turning=turning).wiring(Arena().spec()) for turning in (1.0, 0.25))
    assert whole.units["aim"] == less.units["aim"]
    assert less.units["push"] == {name: (scale, turn / 4) for name, (scale, turn) in whole.units["push"].items()}


def test_named_weights_give_back_the_same_games(tmp_path):
    scenario = scenarios.load_scenario("arena-steering", {"roles.avatar.hidden": 2, "world.ticks": 100})
    size = scenario.controllers["avatar"].genome.size
    agent = scenarios.Agent.of(scenario, "avatar", np.random.default_rng(0).normal(size=size))
    agent.save(tmp_path / "mine.toml")
    ours, again = (
        each.scenario.match.params("avatar") for each in (agent, scenarios.load_agent(tmp_path / "mine.toml"))
    )
    assert ours.tolist() == again.tolist()


def test_a_weight_that_the_network_lacks_is_refused():
    with pytest.raises(GridvisionError, match=r"unit.1.weights: has no 'swerve'"):
        network(Arena(), {"output": "aim", "weights": {"swerve": 1}})
