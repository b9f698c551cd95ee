import numba
import numpy as np
import pytest

import scenarios
from gridvision import Kind, bearing, retina, weapon_ready
from gridvision.engine.level import Level
from gridvision.worlds import Arena
from tests.staging import arena, drawn, fact, fill_cells, open_map, run, start

pytestmark = pytest.mark.kernels

PUSH, SHOOT = (1, 0, 0, 0), (0, 0, 0, 1)


def healths(game):
    return game.state.bodies["health"].tolist()


def test_each_role_has_its_own_body():
    game = arena("a......... V.........", roles={"avatar": {"force": 0.02, "viscosity": 0.5, "max_turn": 0}})
    game.order(0, *PUSH)
    game.order(1, 1, 0, 90, 0)
    run(game, 2)
    assert game.state.bodies["vx"].tolist() == pytest.approx([0.18, 0.03])


def test_a_missile_takes_its_roles_damage_but_no_more_than_is_left():
    game = arena("a..V", roles={"animals": {"damage": 7, "refractory": 2}})
    game.order(0, *SHOOT)
    run(game, 3)
    assert healths(game) == [2, 3]
    run(game, 2)
    assert (game.over, healths(game), fact(game, "animals_hits")) == (True, [2, 0], 2)
    assert fact(game, "animals_damage") == fact(game, "avatar_wounds") == 10


@pytest.mark.parametrize("speed", [1.5, 2, 7.3, 20])
@pytest.mark.parametrize(
    ("picture", "reach", "hits"), [("a......V.", 60, 1), ("a....#.V.", 60, 0), ("a......V.", 5, 0)]
)
def test_a_fast_missile_passes_through_nothing_and_keeps_to_its_range(speed, picture, reach, hits):
    game = arena(picture, missile_speed=speed, missile_range=reach)
    game.order(0, *SHOOT)
    run(game, int(np.ceil(7 / speed)))
    assert (fact(game, "animals_hits"), game.state.status.n_missiles) == (hits, 0)


def test_shots_stray_within_the_spread_and_the_heading_stays():
    game = arena("a" + "." * 40 + "V", spread=2, animal_refractory=1)
    game.order(0, *SHOOT)
    run(game, 14)
    missiles = game.state.missiles[: game.state.status.n_missiles]
    angles = np.degrees(np.arctan2(missiles["vy"], missiles["vx"]))
    assert -2 <= angles.min() < 0 < angles.max() <= 2
    assert game.state.bodies[0].heading == 0


@pytest.mark.parametrize(("picture", "left"), [("aV ..", 4), ("a. .V", 4), ("a#. #V. ...", 10), ("a.V", 10)])
def test_a_biter_hurts_a_neighbour_once_in_each_refractory_period_and_never_through_a_wall(picture, left):
    rows = [row + "." for row in picture.split()] + ["." * (len(picture.split()[0]) + 1)]
    game = arena(" ".join(rows), roles={"animals": {"damage": 0, "touch_damage": 2, "refractory": 5}})
    game.order(0, *SHOOT)
    run(game, 11)
    assert (healths(game), fact(game, "animals_shots"), weapon_ready(game.view(0))) == ([2, left], 0, False)


def test_two_biters_kill_each_other_whichever_comes_first():
    game = arena("aV", touch_damage=10)
    game.step()
    assert (game.over, healths(game)) == (True, [0, 0])


def test_a_sliding_body_keeps_its_speed_along_the_wall():
    game = arena("a....... #######. V.......", collisions="slide", viscosity=0)
    body = game.state.bodies[0]
    body.vx, body.vy = 0.3, 0.6
    run(game, 5)
    assert (body.x, body.y, body.vx, body.vy) == pytest.approx((2.0, 0.5, 0.3, 0))
    assert fact(game, "animals_bumps") == 1


@pytest.mark.parametrize("collisions", ["slide", "rebound"])
def test_no_body_passes_a_diagonal_wall_at_top_speed(collisions):
    game = arena("a..#. ..#.. .#... #...V .....", collisions=collisions, force=1, viscosity=0)
    game.order(0, 1, 0.3, 37, 0)
    for _ in range(200):
        game.step()
        assert int(game.state.bodies[0].x) + int(game.state.bodies[0].y) < 3


def test_rays_outside_the_field_of_view_show_nothing():
    game = arena("..... V.a.. .....", roles={"animals": {"field_of_view": 120}})
    view = game.view(0)
    assert [kind != Kind.EMPTY for kind in retina(view)[0]] == [abs(bearing(view, ray)) <= 60 for ray in range(68)]
    assert Kind.FOE not in retina(view)[0]
    assert Kind.FOE in retina(game.view(1))[0]


def test_noise_hides_its_share_of_rays_and_looking_again_changes_nothing():
    game, looks = arena("..... V.a.. .....", noise=0.25), []
    for _ in range(20):
        before = game.storage.heap.tobytes()
        game.state.status.n_listed, first = 0, retina(game.view(0))[0].tolist()
        assert retina(game.view(0))[0].tolist() == first
        game.state.status.n_listed = 0
        assert game.storage.heap.tobytes() == before
        looks.append(tuple(first))
        game.step()
    assert len(set(looks)) == 20
    assert (np.array(looks) == Kind.EMPTY).mean() == pytest.approx(0.25, abs=0.04)


def test_each_role_starts_in_its_zone():
    world = Arena(n_animals=2, roles={"guard": {"start": "goal"}, "stray": {"start": "anywhere"}})
    zones = world.zones(drawn("EE.SG"))
    assert [zone[:, 0].tolist() for zone in zones] == [[2], [3], [0, 1], [4]]


def test_zones_in_which_no_role_starts_are_as_in_any_world():
    anywhere, _, _, goal = Arena(n_animals=2).zones(drawn("EE.SG"))
    assert (sorted(anywhere[:, 0]), goal[:, 0].tolist()) == ([0, 1, 2, 3, 4], [4])


def test_a_crowd_finds_room_in_the_middle():
    world = Arena(roles={"avatar": {"count": 40}})
    _, middle, enemy, _ = world.zones(open_map(12, 12))
    assert len(middle) >= 40
    assert not {*map(tuple, enemy)} & {*map(tuple, middle)}


def three(team):
    game = start(Arena(n_animals=1, damage=10, roles={"guard": {"team": team}}), open_map(9, 1))
    fill_cells(game, [(0, 0), (6, 0), (3, 0)])
    game.order(0, *SHOOT)
    return game


def results(game, name):
    return [game.world.headlines(game.facts, role)[name].item() for role in game.world.roles]


def test_a_team_is_spared_by_its_own_missiles_and_wins_together():
    game = three("animals")
    run(game, 6)
    assert (game.over, healths(game), results(game, "win_rate")) == (True, [2, 0, 2], [1, 0, 1])
    assert game.world.fitness(game.facts, "guard") == game.world.fitness(game.facts, "animals")


def test_three_teams_fight_until_one_is_left():
    game = three("guard")
    run(game, 6)
    assert (game.over, results(game, "win_rate")) == (False, [0.5, 0.5, 0])
    assert results(game, "damage_dealt") == [2 / 12, 0, 0]
    run(game, 12)
    assert (game.over, results(game, "win_rate")) == (True, [1, 0, 0])


def test_a_role_pays_for_its_own_shots_and_bumps():
    slots = Level(Arena(), open_map(9, 9)).schema.slots
    facts = dict.fromkeys(slots, np.zeros(1)) | {"animals_shots": np.array([10]), "animals_bumps": np.array([3])}
    costly = Arena(shot_cost=0.5, bump_cost=2)
    assert [(Arena().fitness(facts, role) - costly.fitness(facts, role)).item() for role in costly.roles] == [11, 0]


@pytest.mark.parametrize("player", ["scripted", "sidestep", "hunter", "veteran", "explorer"])
def test_a_programmed_fighter_without_missiles_bites(player):
    jaws = {"world.roles.avatar.damage": 0, "world.roles.avatar.touch_damage": 1, "world.map": "league"}
    episodes = 2 if numba.config.DISABLE_JIT else 10
    score = scenarios.score(player, against="idle", scenario="arena", settings=jaws, episodes=episodes, workers=1)
    assert score.headlines["damage_dealt"].mean() > 0.5
