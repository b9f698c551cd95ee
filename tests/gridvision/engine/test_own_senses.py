"""A world's own senses and actions, a body's looks, and the helpers that came with them."""

import numpy as np
import pytest
from scipy import stats

import gridvision as gv
import scenarios
from gridvision.engine.game import Game
from tests.worlds import LAMPS

LAMP = len(gv.Kind)
IDLE = gv.Controller(lambda params, memory, view, action: None)


@pytest.fixture
def start(tmp_path):
    def begin(act=IDLE.act, blind=(), text=LAMPS):
        (tmp_path / "lamps.py").write_text(text, encoding="utf-8")
        game = Game(scenarios.load_scenario(tmp_path / "lamps.py").levels[0], [gv.Controller(act)] * 2, blind)
        game.begin([np.zeros(0)] * 2, 1)
        return game

    return begin


@pytest.mark.parametrize("blind", [(), (0, 1)])
def test_senses_are_counted_by_the_roles_spec_and_outlast_blindness(blind, start):
    game = start(blind=blind)
    game.state.senses["warmth"], game.state.senses["age"] = (0.1, 0.2), (0.3, 0.4)
    assert [gv.own_sense(game.view(0), place) for place in (0, 1)] == [0.1, 0.3]
    assert gv.own_sense(game.view(1), 0) == 0.4
    with pytest.raises(IndexError, match="no such sense"):
        gv.own_sense(game.view(1), 1)


def test_own_actions_are_clamped_and_those_that_a_role_lacks_are_ignored(start):
    def act(params, memory, view, action):
        action.forward, action.turn, action.light, action.hum = 3.0, 20.0, 5.0, -5.0

    game = start(act)
    game.step()
    found = game.state.actions[["forward", "turn", "light", "hum"]].tolist()
    assert found == [(3, 20, 1, -1), (3, 0, 0, -1)]


def test_an_action_is_set_by_its_place_in_the_roles_spec(start):
    game = start(lambda params, memory, view, action: gv.set_action(view, action, 1, 0.5))
    game.step()
    for body, role in enumerate(game.world.roles):
        name = game.world.spec_of(role).actions[1]
        assert game.state.actions[name][body] == 0.5 == np.sum(game.state.actions[[body]].view(float))


@pytest.mark.parametrize("eye", ["of_octagon(6", "of_ring(64, 6", "of_fan(32, 90, 6"])
def test_every_eye_shows_a_body_as_it_looks(eye, start):
    for looks, seen in ((0, gv.Kind.FOE), (LAMP, LAMP)):
        game = start(text=LAMPS.replace("of_octagon(6", eye))
        keeper, moth = game.state.bodies
        gv.spawn(moth, 5.5, 5.5, 0.0, 1)
        gv.spawn(keeper, 8.5, 5.5, 0.0, 1)
        keeper.looks = looks
        assert gv.look(game.view(1), 0.0)[0] == seen
        assert set(gv.retina(game.view(1))[0].tolist()) - {gv.Kind.EMPTY, gv.Kind.OBSTACLE} == {seen}


def test_moved_is_the_way_gone_since_the_last_decision_in_the_bodys_own_axes(start):
    found = []
    game = start(lambda params, memory, view, action: found.append(gv.moved(view)))
    game.step()
    keeper = game.state.bodies[0]
    keeper.x, keeper.y = keeper.x + 0.2, keeper.y + 0.1
    gv.face(keeper, 90.0)
    game.step()
    game.step()
    assert np.array(found[::2]) == pytest.approx(np.array([(0, 0), (0.1, -0.2), (0, 0)]))


def test_thing_at_agrees_with_looking_at_every_thing(start):
    game, rng = (
        start(text=LAMPS.replace("ticks: int = 6", 'def counts(self): return {"lamp": 300}')),
        np.random.default_rng(1),
    )
    world, things = game.state, game.state.things
    height, width = world.cells.shape
    for turn in range(600):
        thing = things[rng.integers(len(things))]
        if turn % 5:
            gv.place_in(world, thing, gv.Zone.ANYWHERE)
        else:
            thing.present = False
        if turn % 50 == 0:
            things["x"] = things["x"][::-1].copy()
            game.step()
        x, y = rng.uniform(-1, (width + 1, height + 1)) if turn % 2 else (thing.x, thing.y)
        here = things["present"] & (np.floor(things["x"]) == np.floor(x)) & (np.floor(things["y"]) == np.floor(y))
        assert gv.thing_at(world, x, y) in (np.flatnonzero(here).tolist() or [gv.NOBODY])


def test_normal_draws_are_normal_and_follow_from_the_seed(start):
    with np.errstate(over="ignore"):
        draws, again = ([gv.normal(world, 3.0, 2.0) for _ in range(2000)] for world in (start().state, start().state))
    assert draws == again and stats.kstest(draws, stats.norm(3, 2).cdf).pvalue > 0.01
