"""The kit against the engine: the same senses of the same bodies, and the same motion from the same actions."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from controllers.export import rendering
from controllers.export.kit.constants import kit_constants
from gridvision import moved, retina, weapon_ready
from scenarios import Agent, export, load_agent, load_scenario
from scenarios.play.lineups import matchup
from tests.exports import AT_HAND, QUICK, imported, random_agent, with_random_genes
from tests.worlds import named_world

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


def test_the_guards_find_the_same_route_from_the_same_bodies():
    benchmark = runpy.run_path(str(BENCHMARK))
    guards, _ = benchmark["agent_for"](*benchmark["CASES"][benchmark["GUARDS"]])
    results = benchmark["replay"](guards, AT_HAND, scenes=150, seconds=0)
    assert {(each.wrong_rays, each.wrong_actions, each.allocated) for each in results.values()} == {(0, 0, 0)}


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


def decide_in_both(game, kit, level, number):
    """Have a body of the kit sense, check that against the game, and return whether it fires on the game's action."""
    body, mind, view, real = level.things[number], kit.Agent(), game.view(number), game.state.senses[number]
    mind.think(level, body)
    senses = mind.senses
    assert (senses.kinds, senses.weapon_ready) == (retina(view)[0].tolist(), weapon_ready(view))
    assert (senses.moved_ahead, senses.moved_right) == pytest.approx(moved(view), abs=1e-9)
    if hasattr(kit, "sound_shot"):
        heard = complex(senses.heard_forward, senses.heard_right)
        assert heard == pytest.approx(complex(real.heard_forward, real.heard_right), abs=1e-6)
    return kit.steer(body, kit.Action(*game.state.actions[number].tolist()[:4]))


@pytest.mark.parametrize(
    "limits",
    [
        {"reaction": 5, "field_of_view": 120},
        {"asleep": True, "hearing": 100, "sight": 6},
        {"asleep": True, "reaction": 3, "field_of_view": 90},
        {"reaction": 9, "damage": 0, "touch_damage": 1, "sight": 3},
    ],
    ids=str,
)
def test_the_kit_holds_bodies_to_fair_play_as_gridvision_does(tmp_path, limits):
    """Both sides always pull the trigger, and make for any foe."""
    weights = {"shoot": {"bias": 1}, "push_heading": {"bias": 0.5}, "push_foe": {"bias": 2}, "veer": {"bias": 0.1}}
    units = [
        {"output": name, "weights": each} for name, each in weights.items() if name != "shoot" or "damage" not in limits
    ]
    settings = SLIDING | {"world.map": "generated:pillars:20x20#3", "world.ticks": 120, "world.n_animals": 5}
    for role in ("animals", "avatar"):
        traits = {"health": 30, "refractory": 30, "start": "anywhere", **limits}
        settings |= {f"world.roles.{role}": traits, f"roles.{role}": {"controller": "network", "unit": units}}
    scenario = load_scenario("arena", settings)
    kit, game = imported(export(Agent(scenario, "animals"), "python", tmp_path, steps=1)[0]), scenario.start(1)
    level, state, held = copy_of(game, kit), game.state, 0
    bodies = list(level.things)
    while not game.over:
        game.step(advance=False)
        thinking = np.flatnonzero(state.bodies["thinks"]).tolist()
        shooters = [bodies[number] for number in thinking if decide_in_both(game, kit, level, number)]
        held += sum(bodies[number].holds_fire for number in thinking)
        level.things += [kit.launch(level, body) for body in shooters]
        for body in bodies:
            kit.move(level, body)
        for body in bodies if hasattr(kit, "bite") else ():
            kit.bite(level, body)
        for missile in level.things[len(bodies) :]:
            kit.fly(level, missile)
        game.step(think=False)
        assert [body.health for body in bodies] == state.bodies["health"].tolist()
        assert [body.cooldown for body in bodies] == state.bodies["cooldown"].tolist()
        assert places(bodies) == pytest.approx(places(state.bodies), abs=1e-9)
    assert held > 0
    assert min(body.health for body in bodies) < 30


def test_a_shot_wakes_only_foes_that_are_near_and_a_body_without_a_mind_has_no_limits(tmp_path):
    scenario = load_scenario("dungeon", {"world.roles.guards.asleep": True, "world.roles.guards.hearing": 6})
    kit = imported(export(with_random_genes(scenario, "guards"), "python", tmp_path, steps=1)[0])
    person, *others = (kit.spawn(x + 0.5, 0.5, team) for x, team in ((0, 1), (5, 0), (7, 0), (3, 1)))
    level = kit.Level(9, 1, [x in (1, 4) for x in range(9)], [person, *others])
    for body in others:
        kit.Agent().think(level, body)
    assert kit.steer(person, kit.Action(shoot=1))
    kit.launch(level, person)
    for body in others:
        kit.steer(body, kit.Action(forward=1))
    assert [body.forward for body in others] == [1, 0, 0]


def test_the_kit_shows_looks_passes_on_own_senses_and_ignores_what_a_role_cannot_do(tmp_path):
    eye = 'of_fan(5, 20, 12, actions=("forward", "drop"))'
    scenario = load_scenario(named_world(tmp_path, senses=("health",), actions=("drop",), eye=eye))
    kit = imported(export(with_random_genes(scenario, "player"), "python", tmp_path / "out", steps=1)[0])
    body, other, mind = kit.spawn(0.5, 0.5, 0), kit.spawn(3.5, 0.5, 0), kit.Agent()
    level, body.senses.health = kit.Level(9, 1, [False] * 9, [body, other]), 0.25
    for other.looks, shown in ((0, kit.FRIEND), (kit.KIND_COIN, kit.KIND_COIN)):
        mind.think(level, body)
        assert (mind.senses.kinds[2], mind.senses.health) == (shown, 0.25)
    kit.steer(body, kit.Action(1, 1, 20, drop=1))
    assert (body.forward, body.strafe, body.heading) == (1, 0, 0)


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
