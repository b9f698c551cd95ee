import numpy as np
import pytest

from controllers import DESIGNS
from controllers.programmed.stand_ins import ARMED_STYLES, STYLES
from gridvision import enter_cell
from gridvision.engine.game import EXTERNAL, Game
from gridvision.engine.level import Level
from gridvision.worlds import Arena
from scenarios import load_scenario, trace
from tests.staging import action_of, fill_cells, open_map, put, run


def decisions(style, surprised):
    """Its action by the ticks since a foe appeared beside it, if one did. The world allows any speed of reaction."""
    world = Arena(n_animals=1)
    player = DESIGNS[style]().build(world.spec_of("animals"))
    game = Game(Level(world, open_map(60, 60)), [player, EXTERNAL])
    game.begin([player.params()[0], np.zeros(0)], 1)
    fill_cells(game, [(30, 30), (1, 1)])
    run(game, 10)
    if surprised:
        own = game.state.bodies[0]
        enter_cell(game.state, put(game, 1, own.x - 6 * np.sign(own.vx), own.y))
    actions = []
    for _ in range(10):
        game.step()
        actions.append(action_of(game, 0))
    return actions


@pytest.mark.parametrize("style", STYLES)
def test_a_stand_in_reacts_no_faster_than_five_ticks(style):
    calm, surprised = decisions(style, False), decisions(style, True)
    assert calm[:5] == surprised[:5] and calm != surprised
    assert any(shoot for *_, shoot in surprised) == (style in ARMED_STYLES)


def test_two_explorers_that_meet_head_on_pass_each_other():
    settings = {"roles.guards.controller": "explorer", "roles.player.controller": "idle", "world.ticks": 400}
    rows = trace(load_scenario("dungeon", settings), range(30))
    moved = np.hypot(*(np.roll(rows[axis], -4 * 100) - rows[axis] for axis in "xy"))
    searching = (rows["role"] == "guards") & (np.roll(rows["tick"], -4 * 100) == rows["tick"] + 100)
    assert searching.sum() > 1000 and (moved[searching] < 0.2).mean() < 0.01
