import math

import pytest

import scenarios
from gridvision import goal
from gridvision.worlds import Xpilot
from tests.staging import drawn, fact, open_map, put, run, start

pytestmark = pytest.mark.kernels

SHIP, TARGET = 0, 1
PIXELS = 35  # in a cell
THRUST = (1, 0, 0, 0)


def lane(speed=0.0, picture="S.........G", **settings):
    """One life, in which the ship faces east and moves that way at some pixels a frame."""
    game = start(Xpilot(**settings), drawn(picture))
    put(game, SHIP, 0.5, 0.5).vx = speed / PIXELS
    return game


def test_thrust_adds_1_8_pixels_a_frame_and_nothing_slows_the_ship():
    game = lane()
    ship = game.state.bodies[SHIP]
    game.order(SHIP, *THRUST)
    run(game, 3)
    game.order(SHIP, -1, 1, 0, 1)
    run(game, 10)
    assert (ship.vx * PIXELS, ship.vy) == pytest.approx((5.4, 0))
    assert (ship.x - 0.5) * PIXELS == pytest.approx(1.8 + 3.6 + 11 * 5.4)


@pytest.mark.parametrize(("turn", "heading"), [(7, 7), (90, 15), (-90, -15)])
def test_the_ship_turns_15_degrees_a_frame_at_the_most(turn, heading):
    game = lane()
    game.order(SHIP, 0, 0, turn, 0)
    game.step()
    assert game.state.bodies[SHIP].heading == heading


def test_a_slow_ship_bounces_off_the_edge_with_089_of_its_speed():
    game = lane(speed=-4.9)
    game.step()
    ship = game.state.bodies[SHIP]
    assert not game.over
    assert (ship.x * PIXELS, ship.vx * PIXELS) == pytest.approx((16, 0.89 * 4.9))


@pytest.mark.parametrize("speed", [5.1, 40, 500])
def test_a_faster_ship_dies_at_a_thin_wall(speed):
    game = lane(speed, "S#........G\n...........")
    game.step()
    assert (game.over, fact(game, "lives_survived")) == (True, 0)
    assert game.state.bodies[SHIP].x < 1


def test_each_frame_earns_how_much_nearer_the_ship_is_and_surviving_doubles_it():
    game = lane(speed=PIXELS, ticks=3)
    run(game, 3)
    assert (game.over, fact(game, "points")) == (True, pytest.approx(2 * (1 + 2 + 3)))


def test_a_life_that_ends_on_a_wall_keeps_its_points_once():
    game = lane(PIXELS, "S...#.....G\n...........")
    run(game, 4)
    assert (game.over, fact(game, "points")) == (True, pytest.approx(1 + 2 + 3))


def test_a_frame_further_away_than_the_start_earns_nothing():
    game = lane(picture="....S....G", ticks=5)
    run(game, 5)
    assert (game.over, fact(game, "points")) == (True, 0)


def test_a_frame_beside_the_target_earns_the_bonus():
    game = lane(ticks=1, bonus=7)
    put(game, SHIP, 9.5, 0.5)
    game.step()
    assert (fact(game, "points"), fact(game, "lives_reached")) == (pytest.approx(2 * (9 + 7)), 1)


def test_once_reached_the_target_moves_a_little_way_off():
    game = start(Xpilot(), open_map(21, 21))
    target = put(game, TARGET, 10.5, 10.5)
    put(game, SHIP, 9.5, 10.5)
    game.step()
    put(game, SHIP, 1.5, 1.5)
    run(game, 60)
    assert 2 < math.dist((target.x, target.y), (10.5, 10.5)) < 4


def test_the_ship_lives_twice_with_the_target_north_and_then_south():
    game = start(Xpilot(ticks=2), open_map(21, 21))
    ship, target = game.state.bodies
    for south in (-1, 1):
        assert not game.over
        assert math.dist((ship.x, ship.y), (10.5, 10.5)) < 2
        assert south * (target.y - ship.y) > 5
        run(game, 2)
    assert (game.over, fact(game, "lives")) == (True, 2)


def test_a_new_life_begins_with_no_memories():
    game = start(Xpilot(ticks=2), open_map(21, 21))
    game.order(SHIP, *THRUST)
    run(game, 2)
    assert not game.memory.any()


@pytest.mark.parametrize("seed", range(6))
def test_flying_straight_at_the_target_is_fatal_on_the_usual_map(seed):
    game = scenarios.load_scenario("xpilot").start(seed, puppets=["ship"])
    while not game.over:
        _, bearing, _ = goal(game.view(SHIP))
        game.order(SHIP, abs(bearing) <= 15, 0, bearing, 0)
        game.step()
    assert (fact(game, "lives"), fact(game, "lives_reached"), fact(game, "lives_survived")) == (2, 0, 0)
