import numpy as np
import pytest

import scenarios
from controllers.programmed.stand_ins import Rusher
from gridvision import Controller, Kind, noise, own_sense, retina
from gridvision.worlds import Arena
from tests.staging import arena, fact, random_map, run, start

LIMITS = {"reaction": 5, "max_turn": 30, "refractory": 3, "health": 500, "sight": 5}


def spray(params, memory, view, action):
    action.forward, action.turn, action.shoot = 1.0, 1e9 * (noise(view) - 0.5), 1e9


def pretend(params, memory, view, action):
    """Paint a foe on every ray."""
    retina(view)[0][:] = Kind.FOE
    action.forward, action.turn, action.shoot = 1.0, -31.0 if noise(view) < 0.7 else 390.0, 1.0


def shots_and_turns(game):
    """The ticks for which each shooter had had a foe in sight, or -1; and each turn. Nothing is asked of the world."""
    bodies, since, waits, turns = game.state.bodies, {}, [], []
    while not game.over:
        tick, before = int(game.state.status.tick), bodies.copy()
        for body in np.flatnonzero(bodies["thinks"]).tolist():
            if Kind.FOE in retina(game.view(body))[0]:
                since.setdefault(body, tick)
            else:
                since.pop(body, None)
        game.step()
        shooters = np.flatnonzero(bodies["cooldown"] > before["cooldown"]).tolist()
        waits += [tick - since[body] if body in since else -1 for body in shooters]
        turned = abs((bodies["heading"] - before["heading"] + 180) % 360 - 180)
        assert not turned[~before["thinks"].astype(bool)].any()
        turns += turned.tolist()
    return waits, turns


@pytest.mark.parametrize("more", [{}, {"field_of_view": 120}, {"handicap": 0.2, "asleep": True, "hearing": 6}])
@pytest.mark.parametrize("act", [spray, pretend, None])
def test_no_controller_fires_early_or_blind_or_turns_too_fast(act, more):
    world = Arena(ticks=200, n_animals=2, roles={"animals": LIMITS | more, "avatar": LIMITS | more})
    player = Controller(act) if act else Rusher().build(world.spec_of("avatar"))
    game = start(world, random_map(np.random.default_rng(1), 8, 7, 0.08), player)
    waits, turns = shots_and_turns(game)
    assert len(waits) == fact(game, "animals_shots") + fact(game, "avatar_shots") > 0
    assert min(waits) >= (8 if "handicap" in more else 5)
    assert max(turns) == pytest.approx(30)


def test_the_onlooker_would_see_a_foul():
    game = start(Arena(ticks=40, sight=3), random_map(np.random.default_rng(1), 12, 12), Controller(spray))
    waits, turns = shots_and_turns(game)
    assert min(waits) == -1 and max(turns) > 31


@pytest.mark.parametrize(("reaction", "tick"), [(0, 1), (4, 5), (5, 7)])
def test_the_weapon_works_at_the_first_decision_after_the_reaction(reaction, tick):
    game = arena("a..V", roles={"animals": {"reaction": reaction}})
    game.order(0, 0, 0, 0, 1)
    run(game, tick - 1)
    assert fact(game, "animals_shots") == 0
    run(game, 1)
    assert fact(game, "animals_shots") == 1


def test_a_bite_waits_for_the_reaction_too():
    game = arena("aV", roles={"animals": {"reaction": 6, "touch_damage": 1}})
    run(game, 6)
    assert fact(game, "avatar_wounds") == 0
    run(game, 1)
    assert fact(game, "avatar_wounds") == 1


def heard(game):
    return [own_sense(game.view(0), place) for place in range(2)]


@pytest.mark.parametrize(("hearing", "bearing"), [(5, [0, 1]), (3, [0, 0])])
def test_a_foes_shot_is_heard_through_walls_as_a_bearing_and_then_fades(hearing, bearing):
    game = arena("a. .. ## .. V.", roles={"animals": {"hearing": hearing}}, avatar_ammunition=1)
    game.order(1, 0, 0, 0, 1)
    run(game, 1)
    assert heard(game) == pytest.approx(bearing, abs=1e-9)
    run(game, 20)
    assert heard(game) == [0, 0]


def test_a_friends_shot_is_not_heard():
    game = arena("a. a. ## V.", roles={"animals": {"hearing": 9}})
    game.order(1, 0, 0, 0, 1)
    run(game, 2)
    assert fact(game, "animals_shots") == 1 and heard(game) == [0, 0]


@pytest.mark.parametrize(
    ("picture", "own", "fires", "wakes"),
    [
        ("a.. ### V..", {}, 1, False),
        ("a.. ### V..", {"hearing": 4}, 0, False),
        ("a.. ### V..", {"hearing": 4}, 1, True),
        ("a.. ... V..", {}, 0, True),
        ("V.....a..", {"sight": 2}, 0, False),
        ("V.....a..", {"sight": 2}, 1, True),
    ],
    ids=["deaf", "in silence", "hears", "sees", "is left alone", "is hit"],
)
def test_a_sleeper_does_nothing_until_it_sees_or_hears_a_foe_or_is_hit(picture, own, fires, wakes):
    game = arena(picture, roles={"animals": {"asleep": True, **own}})
    body = game.state.bodies[0]
    before = body.x, body.y, body.heading
    game.order(0, 1, 1, 10, 1)
    game.order(1, 0, 0, 0, fires)
    run(game, 12)
    assert ((body.x, body.y, body.heading) != before, fact(game, "animals_shots") > 0) == (wakes, wakes)


@pytest.mark.parametrize(("timeout", "result"), [("health", 1), ("draw", 0.5)])
def test_timeout_decides_whether_a_lead_wins(timeout, result):
    game = arena("a..V", timeout=timeout, ticks=8)
    game.order(0, 0, 0, 0, 1)
    run(game, 8)
    assert game.world.headlines(game.facts, "animals")["win_rate"].tolist() == [result]


@pytest.mark.parametrize("setting", [{"world.scoring": "hunt"}, {"world.turn_cost": 1}])
def test_the_behaviour_that_a_fitness_needs_is_still_counted_after_saving(setting, tmp_path):
    scenario = scenarios.load_scenario("arena", setting | {"world.ticks": 4, "roles.avatar.controller": "hunter"})
    scenarios.Agent(scenario, "avatar").save(tmp_path / "agent.toml")
    assert scenarios.load_agent(tmp_path / "agent.toml").scenario.world.behaviour
    found = scenarios.score(tmp_path / "agent.toml", settings={"world.behaviour": False}, episodes=1, workers=1)
    assert "first_contact" in found.summary()


def test_a_trace_shows_only_the_shots_that_were_fired():
    settings = {"world.map": "generated:pillars:16x16", "world.roles.player.health": 99, "world.ticks": 300}
    table = scenarios.trace("dungeon/guards", range(3), against="rusher", settings=settings)
    assert table["fired"].sum() == table["guards_shots"].sum() + table["player_shots"].sum() > 0
