import math

import numpy as np
import pytest

from gridvision import GridvisionError, occupant, weapon_ready
from gridvision.engine.level import Level
from gridvision.physics.state import NOBODY
from gridvision.worlds import Arena
from tests.staging import arena, decisions, drawn, fact, open_map, put, run, start

pytestmark = pytest.mark.kernels

PUSH, SHOOT = (1, 0, 0, 0), (0, 0, 0, 1)
LANE = "a" + "." * 58 + "V"


def facts_of(dealt, taken, ticks):
    facts = {f"{role}_{name}": 0 for role in Arena.roles for name in Arena.role_facts} | {"ticks": ticks}
    facts |= {"animals_damage": dealt, "avatar_wounds": dealt, "avatar_damage": taken, "animals_wounds": taken}
    return {name: np.array([value]) for name, value in facts.items()}


def cells_of(game):
    return [(int(body.x), int(body.y)) for body in game.state.bodies if body.health]


def test_six_animals_start_round_the_edge_and_the_avatar_near_the_middle():
    game, starts = start(Arena(sight=2), open_map(20, 20)), set()
    for seed in range(20):
        game.begin([np.zeros(0)], seed)
        *animals, avatar = cells = cells_of(game)
        assert len(set(cells)) == 7 == (game.state.occupants != NOBODY).sum()
        assert all({0, 19} & set(cell) for cell in animals)
        assert math.dist(avatar, (9.5, 9.5)) < 3
        starts.add(tuple(cells))
    assert len(starts) == 20


def test_bodies_start_on_the_zones_that_a_map_marks():
    assert sorted(cells_of(start(Arena(n_animals=2), drawn(".EE..S.")))) == [(1, 0), (2, 0), (5, 0)]


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        ("..\n..", "7 bodies need a cell each, but only 4 open cells"),
        ("EEEEEE#S.", r"\(1 marked S and 6 marked E\) are sealed off"),
        ("EE.....S", "6 bodies start on E, but only 2"),
    ],
)
def test_a_map_without_room_for_the_game_is_refused_with_the_counts(picture, message):
    with pytest.raises(GridvisionError, match=message):
        Level(Arena(), drawn(picture))


def test_each_body_thinks_every_second_tick_on_a_phase_of_its_own():
    game = start(Arena(n_animals=19, sight=2), open_map(8, 8))
    first, second, third = (set(decisions(game, 1)) for _ in range(3))
    assert first == third == set(range(20)) - second
    assert 0 < len(first) < 20


def test_force_and_viscosity_bring_a_body_to_half_a_cell_a_tick():
    game, speed = arena(LANE), 0
    game.order(0, *PUSH)
    for _ in range(50):
        game.step()
        speed = 0.8 * speed + 0.1
        assert game.state.bodies[0].vx == pytest.approx(speed)
    assert speed == pytest.approx(0.5, abs=1e-4)


def test_pushing_two_ways_at_once_is_no_stronger():
    game = arena("a.. ... ..V")
    game.order(0, 5, 5, 0, 0)
    game.step()
    assert game.state.bodies[["vx", "vy"]][0].item() == pytest.approx((0.1 / math.sqrt(2),) * 2)


@pytest.mark.parametrize(("limit", "heading"), [(180, 170), (30, 30)])
def test_a_body_turns_at_once_as_far_as_it_is_allowed(limit, heading):
    game = arena("a.V", max_turn=limit)
    game.order(0, 0, 0, 170, 0)
    game.step()
    assert game.state.bodies[0].heading == heading


@pytest.mark.parametrize("picture", ["a#V ...", "aV. ..."], ids=["wall", "body"])
def test_a_collision_keeps_the_speed_and_changes_the_direction(picture):
    game = arena(picture, viscosity=0)
    body = game.state.bodies[0]
    body.vx = 0.6
    game.step()
    assert (body.x, body.y, fact(game, "animals_bumps")) == (0.5, 0.5, 1)
    assert math.hypot(body.vx, body.vy) == pytest.approx(0.6)
    assert body.vy != 0


def test_a_missile_flies_a_cell_a_tick_and_takes_one_health():
    game = arena("a....V")
    game.order(0, *SHOOT)
    run(game, 4)
    assert game.state.bodies[1].health == 10
    game.step()
    assert (game.state.bodies[1].health, game.state.status.n_missiles) == (9, 0)


def test_a_missile_passes_through_its_own_species():
    game = arena("a.a.V")
    game.order(0, *SHOOT)
    run(game, 6)
    assert game.state.bodies["health"].tolist() == [2, 2, 9]


def test_a_body_cannot_swap_places_with_a_missile():
    game = arena("a..V", viscosity=0)
    game.order(0, *SHOOT)
    run(game, 2)
    game.state.bodies[1].vx = -0.9
    game.step()
    assert fact(game, "animals_hits") == 1


@pytest.mark.parametrize(("picture", "settings"), [("a.#.V .....", {}), ("a...V", {"missile_range": 3})])
def test_a_missile_ends_at_a_wall_or_at_its_range(picture, settings):
    game = arena(picture, **settings)
    game.order(0, *SHOOT)
    run(game, 8)
    assert (fact(game, "animals_shots"), fact(game, "animals_hits"), game.state.status.n_missiles) == (1, 0, 0)


def test_no_missile_slips_between_walls_that_touch_at_a_corner():
    game = arena("...#  .V#.  .#aa  #.aa", avatar_refractory=1, ticks=1000)
    game.order(4, 0, 0, 3, 1)
    run(game, 250)
    assert (fact(game, "avatar_shots"), fact(game, "avatar_hits")) == (125, 0)


@pytest.mark.parametrize(("body", "shots", "period"), [(0, "animals_shots", 12), (1, "avatar_shots", 6)])
def test_a_shot_starts_a_refractory_period(body, shots, period):
    game = arena("a.. V..")
    game.order(body, *SHOOT)
    game.step()
    assert not weapon_ready(game.view(body))
    run(game, period - 1)
    assert (fact(game, shots), weapon_ready(game.view(body))) == (1, True)
    game.step()
    assert fact(game, shots) == 2


def test_ammunition_runs_out():
    game = arena("a.. V..", animal_ammunition=3)
    game.order(0, *SHOOT)
    run(game, 80)
    assert (fact(game, "animals_shots"), weapon_ready(game.view(0))) == (3, False)


def test_two_hits_kill_an_animal_and_the_last_death_ends_the_game():
    game = arena("V.a.a")
    game.order(2, *SHOOT)
    run(game, 8)
    assert (game.state.bodies["health"].tolist(), occupant(game.state, 2, 0), game.over) == ([0, 2, 10], NOBODY, False)
    assert 0 not in set(decisions(game, 100))
    assert (game.over, fact(game, "ticks"), fact(game, "steps")) == (True, 22, 3 * 8 + 2 * 14)


def test_a_game_ends_when_time_is_up():
    game = arena("a.V", ticks=7)
    list(decisions(game, 100))
    assert (game.over, fact(game, "ticks")) == (True, 7)


@pytest.mark.parametrize(
    ("dealt", "taken", "ticks", "fitness", "win_rate"),
    [
        (10, 0, 0, 110, 1),
        (10, 6, 200, 107.5, 1),
        (0, 0, 400, 5, 0.5),
        (5, 5, 400, 55, 1),  # five of the avatar's ten are a greater share than five of the animals' twelve
        (5, 6, 400, 55, 0.5),
        (3, 12, 200, 32.5, 0),
        (0, 12, 0, 0, 0),
    ],
)
def test_fitness_is_damage_first_and_then_time(dealt, taken, ticks, fitness, win_rate):
    facts = facts_of(dealt, taken, ticks)
    assert Arena().fitness(facts, "animals") == pytest.approx([fitness])
    assert Arena().headlines(facts, "animals")["win_rate"] == [win_rate]
    assert Arena().headlines(facts, "avatar")["win_rate"] == [1 - win_rate]


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_a_shot_outward_from_a_map_with_no_outer_wall_is_gone(heading):
    game = arena("a#. ##. ..V")
    put(game, 0, 0.5, 0.5, heading)
    game.order(0, *SHOOT)
    game.step()
    assert (fact(game, "animals_shots"), game.state.status.n_missiles) == (1, 0)


def test_top_speed_takes_no_body_through_a_thin_wall_or_off_the_map():
    game = arena(".a.#.  a.#..  .#...  #...V", force=1, viscosity=0)
    for tick in range(300):
        game.order(tick % 3, 1, 0, tick % 50, 0)
        game.step()
        *animals, avatar = cells_of(game)
        assert all(x + y < 3 for x, y in animals) and sum(avatar) > 3
        assert all(0 <= body.x < 5 and 0 <= body.y < 4 for body in game.state.bodies)


def test_a_ring_of_bodies_moving_into_each_other_resolves():
    game = arena("aa aV")
    for body, (x, y, heading) in enumerate([(0, 0, 0), (1, 0, 90), (0, 1, 270), (1, 1, 180)]):
        put(game, body, x + 0.5, y + 0.5, heading)
        game.order(body, *PUSH)
    run(game, 50)
    assert cells_of(game) == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert fact(game, "animals_bumps") > 0


def test_there_is_room_for_every_missile_that_can_be_in_flight():
    game = arena("aa" + "." * 20 + "#V", missile_speed=0.05, missile_range=2, animal_refractory=1)
    for body in (0, 1):
        game.order(body, *SHOOT)
    run(game, 60)
    assert 38 <= game.state.status.n_missiles <= len(game.state.missiles)


def test_defence_pays_for_the_share_of_health_kept():
    facts = facts_of(4, 3, 400)
    assert Arena(defence=80).fitness(facts, "animals") - Arena().fitness(facts, "animals") == [60]
