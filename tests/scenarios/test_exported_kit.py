"""The kit against the engine: the same senses of the same bodies, and the same motion from the same actions."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from controllers.export import rendering
from controllers.export.kit.constants import kit_constants
from scenarios import export, load_agent
from scenarios.play.lineups import matchup
from tests.exports import AT_HAND, QUICK, imported, random_agent

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "exported.py"
SLIDING = {"world.collisions": "slide"}  # a rebound is random


@pytest.mark.parametrize(
    ("world", "controller", "settings", "languages"),
    [
        ("arena", "steering", {}, AT_HAND),
        ("arena", "action-rules", {"world.sight": 5, "world.field_of_view": 120, "world.map": "pillars"}, ["python"]),
        ("room", "cyclic", {"world.map": "pillars"}, AT_HAND),
        ("room", "steering", {}, ["python"]),
        ("xpilot", "perceptron", {}, QUICK),
    ],
)
def test_given_the_same_bodies_it_senses_and_acts_as_gridvision_does(world, controller, settings, languages):
    replay = runpy.run_path(str(BENCHMARK))["replay"]
    results = replay(random_agent(world, controller, settings), languages, scenes=150, seconds=0)
    faults = {language: (each.wrong_rays, each.wrong_actions, each.allocated) for language, each in results.items()}
    assert faults == dict.fromkeys(languages, (0, 0, 0))


def copy_of(game, kit):
    walls = game.state.cells["right"] == 0
    level = kit.Level(*walls.shape[::-1], walls.ravel().tolist())
    for body in game.state.bodies:
        level.things.append(kit.spawn(body.x, body.y, body.team))
        level.things[-1].heading = body.heading
    return level


def play_tick(game, kit, level, bodies):
    """The first bodies of a game play a tick both there and in the kit, on the game's actions."""
    game.step(advance=False)
    playing = [(number, body) for number, body in enumerate(bodies) if not body.gone]
    for number, body in playing:
        if game.state.bodies[number].thinks and kit.steer(body, kit.Action(*game.state.actions[number].tolist()[:4])):
            level.things.append(kit.launch(level, body))
        kit.move(level, body)
    for _, body in playing if hasattr(kit, "bite") else ():
        kit.bite(level, body)
    for missile in level.things[len(game.state.bodies) :]:
        kit.fly(level, missile)
    game.step(think=False)


def places(things):
    return np.array(sorted((each.x, each.y) for each in things)).reshape(-1, 2)


@pytest.mark.parametrize("weapon", [{}, {"missile_speed": 2.5, "missile_range": 9}, {"damage": 0, "touch_damage": 1}])
def test_a_fight_in_the_arena_goes_as_it_does_in_gridvision(tmp_path, weapon):
    alike = {"animal_health": 30, "avatar_health": 30, "avatar_refractory": 12, "map": "pillars", **weapon}
    settings = SLIDING | {f"world.{key}": value for key, value in alike.items()} | {"roles.avatar.controller": "hunter"}
    agent = random_agent("arena", "steering", settings)
    kit, game = imported(export(agent, "python", tmp_path, steps=1)[0]), agent.scenario.start(0)
    level, state = copy_of(game, kit), game.state
    bodies = list(level.things)
    while not game.over:
        play_tick(game, kit, level, bodies)
        assert [body.health for body in bodies] == state.bodies["health"].tolist()
        assert places(bodies) == pytest.approx(places(state.bodies), abs=1e-9)
        flying = [each for each in level.things[len(bodies) :] if not each.gone]
        assert places(flying) == pytest.approx(places(state.missiles[: state.status.n_missiles]), abs=1e-9)
    assert min(body.health for body in bodies) < 30


@pytest.mark.parametrize("world", ["room", "xpilot"])
def test_a_body_in_continuous_space_moves_as_it_does_in_gridvision(tmp_path, world):
    agent = random_agent("room", "steering", {"world.enemy_speed": 0}) if world == "room" else load_agent("xpilot/ship")
    kit, game = imported(export(agent, "python", tmp_path, steps=1)[0]), matchup(agent)[0].start(0)
    level, real = copy_of(game, kit), game.state.bodies[0]
    body, start = level.things[0], (real.x, real.y)
    body.vx, body.vy = real.vx, real.vy
    for _ in range(60):
        play_tick(game, kit, level, [body])
        if body.gone:
            break
        assert (body.x, body.y, body.heading) == pytest.approx((real.x, real.y, real.heading), abs=1e-9)
        assert world != "room" or (body.energy, kit.can_shoot(body)) == (pytest.approx(real.energy), real.ready)
    assert np.hypot(body.x - start[0], body.y - start[1]) > 1


def test_a_blind_body_sees_nothing_and_a_noisy_one_misses_its_share(tmp_path):
    kit = imported(export(random_agent("arena", "steering", {"world.noise": 0.25}), "python", tmp_path, steps=1)[0])
    level, body, player = kit.Level(5, 5, [False] * 25), kit.spawn(2.5, 2.5, 0), kit.Agent()

    def share_missed():
        player.think(level, body)
        return player.senses.kinds.count(kit.EMPTY) / kit.RAYS

    assert np.mean([share_missed() for _ in range(50)]) == pytest.approx(0.25, abs=0.03)
    body.blind = True
    assert share_missed() == 1


def test_health_and_damage_keep_their_fractions(tmp_path, monkeypatch):
    fractions = {"HEALTH": 1.25, "DAMAGE": 0.5, "BITE_DAMAGE": 0.25}
    monkeypatch.setattr(rendering, "kit_constants", lambda *of: kit_constants(*of) | fractions)
    kit = imported(export(random_agent("arena", "steering", SLIDING), "python", tmp_path, steps=1)[0])
    one, other = kit.spawn(1.5, 1.5, 0), kit.spawn(2.5, 1.5, 1)
    level = kit.Level(5, 3, [False] * 15, [one, other])
    kit.bite(level, one)
    assert other.health == 1.0
    missile = kit.launch(level, one)
    while not missile.gone:
        kit.fly(level, missile)
    assert (other.health, other.gone) == (0.5, False)
