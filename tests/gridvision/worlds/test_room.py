import math

import numpy as np
import pytest

import scenarios
from gridvision import weapon_ready
from gridvision.worlds import Room
from tests.staging import drawn, fact, open_map, put, random_map, run, start
from tests.twins import touches_wall, unit

SHOOTER, ENEMY = 0, 1
UNITS = 64  # Quake's, in a cell
PER_SECOND = 40 * UNITS
SHOOT = (0, 0, 0, 1)


def facing(grid, shooter, enemy, **settings):
    """The shooter faces east, and the enemy stands still."""
    game = start(Room(**{"enemy_speed": 0} | settings), grid)
    put(game, SHOOTER, *shooter)
    put(game, ENEMY, *enemy)
    return game


def shoot_once(game, frames=30):
    game.order(SHOOTER, *SHOOT)
    game.step()
    game.order(SHOOTER, 0, 0, 0, 0)
    run(game, frames - 1)


def quake_step(velocity, heading, forward, strafe, dt=1 / 40):
    """Friction and then acceleration, in units a second."""
    if speed := np.linalg.norm(velocity):
        velocity = velocity * max(speed - 6 * dt * max(speed, 100), 0) / speed
    wished = 300 * (forward * np.array(unit(heading)) + strafe * np.array(unit(heading + 90)))
    if not wished.any():
        return velocity
    way, wish = wished / np.linalg.norm(wished), min(np.linalg.norm(wished), 300)
    return velocity + way * np.clip(wish - velocity @ way, 0, 10 * dt * wish)


@pytest.mark.kernels
def test_walking_follows_quakes_law():
    rng, game = np.random.default_rng(0), facing(open_map(60, 60), (30, 30), (1, 1))
    body, heading, velocity, place = game.state.bodies[SHOOTER], 0, np.zeros(2), np.array([30.0, 30.0])
    for forward, strafe, turn in [*rng.uniform((-1, -1, -15), (1, 1, 15), (8, 3)), (0, 0, 0)]:
        game.order(SHOOTER, forward, strafe, turn, 0)
        for _ in range(20):
            game.step()
            heading += np.clip(turn, -10, 10)
            velocity = quake_step(velocity, heading, forward, strafe)
            place += velocity / PER_SECOND
            assert (body.x, body.y) == pytest.approx(place)
    assert (body.vx, body.vy) == (0, 0)


@pytest.mark.kernels
@pytest.mark.parametrize("order", [(1, 0), (9, -9)])
def test_top_speed_is_300_units_a_second(order):
    game = facing(open_map(20, 20), (10, 10), (1, 1))
    game.order(SHOOTER, *order, 0, 0)
    run(game, 30)
    body = game.state.bodies[SHOOTER]
    assert math.hypot(body.vx, body.vy) * PER_SECOND == pytest.approx(300)


@pytest.mark.kernels
def test_the_shooter_cannot_walk_through_the_enemy():
    game = facing(open_map(6, 1), (0.5, 0.5), (3.5, 0.5))
    game.order(SHOOTER, 1, 0, 0, 0)
    run(game, 60)
    assert 2.8 < game.state.bodies[SHOOTER].x <= 3.5 - 32 / UNITS


@pytest.mark.kernels
def test_nobody_enters_a_wall_or_leaves_a_map_that_has_none_round_it():
    rng = np.random.default_rng(1)
    game = start(Room(), random_map(rng, 5, 5, 0.2))
    for _ in range(25):
        game.order(SHOOTER, *rng.uniform(-2, 2, 3), 1)
        for _ in range(20):
            game.step()
            assert not any(touches_wall(game.level.map.walls, body.x, body.y, 16 / UNITS) for body in game.state.bodies)


@pytest.mark.kernels
def test_a_bolt_leaves_from_24_ahead_and_8_right_at_1000_a_second():
    game = facing(open_map(9, 3), (1, 1), (1, 2.5))
    shoot_once(game, frames=4)
    bolt = game.state.missiles[0]
    assert ((bolt.x - 1) * UNITS, (bolt.y - 1) * UNITS) == pytest.approx((24 + 4 * 25, 8))


@pytest.mark.kernels
@pytest.mark.parametrize(("right", "kills"), [(-9, 0), (-7, 1), (23, 1), (25, 0)])
@pytest.mark.parametrize("ahead", [0.51, 5.3])
def test_a_bolt_kills_an_enemy_32_units_wide(ahead, right, kills):
    game = facing(open_map(9, 3), (1, 1.5), (1 + ahead, 1.5 + right / UNITS))
    shoot_once(game)
    assert fact(game, "kills") == kills


@pytest.mark.kernels
@pytest.mark.parametrize("x", [0.5, 1.74], ids=["from afar", "with the muzzle in it"])
def test_no_bolt_passes_through_a_wall(x):
    game = facing(drawn("..#..\n....."), (x, 0.4), (3.26, 0.5))
    shoot_once(game)
    assert (fact(game, "shots"), fact(game, "kills"), game.state.status.n_missiles) == (1, 0, 0)


@pytest.mark.kernels
def test_five_shots_go_in_a_burst_and_then_energy_must_come_back():
    game = facing(open_map(4, 4), (2, 1), (1, 3))
    game.order(SHOOTER, *SHOOT)
    run(game, 30)
    assert (fact(game, "shots"), weapon_ready(game.view(SHOOTER))) == (5, False)
    game.order(SHOOTER, 0, 0, 0, 0)
    run(game, 400)
    assert game.state.bodies[SHOOTER].energy == 25


@pytest.mark.kernels
def test_a_dead_enemy_is_back_somewhere_else_after_the_delay():
    game = facing(open_map(9, 9), (1, 1), (1.6, 1), respawn_delay=20)
    enemy = game.state.bodies[ENEMY]
    shoot_once(game, frames=20)
    assert enemy.health == 0
    game.step()
    assert enemy.health == 1
    assert (enemy.x, enemy.y) != (1.6, 1)


def test_the_enemy_wanders_further_the_higher_its_speed():
    def walked(speed):
        game, places = facing(open_map(99, 99), (1, 1), (50, 50), enemy_speed=speed), []
        for _ in range(30):
            run(game, 10)
            places.append(game.state.bodies[["x", "y"]][ENEMY].item())
        return sum(map(math.dist, places, places[1:]))

    assert 0 == walked(0) < walked(0.5) < walked(1) < 300 * 300 / PER_SECOND


def enemy_track(lag, frames=120):
    """Before each frame: the kills, and the enemy's health, x and y. The shooter spins and fires in a small room."""
    game, track = start(Room(lag=lag, respawn_delay=9, recharge=5, shot_gap=1), open_map(3, 3), seed=1), []
    game.order(SHOOTER, 1, 0, 10, 1)
    for _ in range(frames):
        track.append((fact(game, "kills"), *game.state.bodies[["health", "x", "y"]][ENEMY].item()))
        game.step()
    return np.array(track)


@pytest.mark.kernels
@pytest.mark.parametrize("lag", [1, 2, 5, 14])
def test_lag_changes_where_the_enemy_is_seen_and_not_the_game(lag):
    truth, seen, gap = enemy_track(0), enemy_track(lag), max(lag - 1, 1)
    assert np.array_equal(seen[:, 0], truth[:, 0]) and truth[-1, 0] >= 2
    for frame, shown in enumerate(seen):
        reported = frame - frame % gap - 1
        earlier, latest = truth[max(reported - (lag - 1), 0)], truth[max(reported, 0)]
        start = earlier if np.array_equal(earlier[:2], latest[:2]) else latest
        assert shown[1] == latest[1]
        assert not shown[1] or shown[2:] == pytest.approx((start + frame % gap / gap * (latest - start))[2:])


@pytest.mark.kernels
def test_with_rounding_a_walker_gains_speed_as_it_does_in_the_engine():
    game, speeds = facing(open_map(9, 3), (1, 1), (1, 2.5), rounding=True), []
    game.order(SHOOTER, 1, 0, 0, 0)
    for _ in range(6):
        game.step()
        speeds.append(game.state.bodies[SHOOTER].vx * PER_SECOND)
    assert speeds == pytest.approx([75, 135, 189.75, 236.25, 275.75, 300], abs=0.13)
    assert game.state.bodies[SHOOTER].x * UNITS == 64 + 30.125


def test_a_game_lasts_24_seconds():
    game = start(Room(), open_map(4, 4))
    run(game, 959)
    assert not game.over
    game.step()
    assert (game.over, fact(game, "steps")) == (True, 960)


def test_fitness_is_the_square_of_five_times_the_kills():
    assert Room().fitness({"kills": np.array([0, 1, 4])}, "shooter").tolist() == [0, 25, 400]


@pytest.mark.parametrize("preset", ["room", "room-quake"])
def test_random_programs_score_about_50_against_a_still_enemy(preset):
    rng, room = np.random.default_rng(0), scenarios.load_scenario(preset, {"world.enemy_speed": 0})
    fitness = scenarios.evaluate(room, rng.uniform(-1, 1, (1000, 455)), np.arange(1000)[:, np.newaxis], workers=1)
    assert 35 < fitness.mean() < 75


@pytest.mark.parametrize("preset", ["room", "room-quake"])
def test_a_perfect_marksman_makes_about_12_kills(preset):
    """It knows where the enemy stands, turns there as fast as it may, and spends one bolt on each."""
    room, kills = scenarios.load_scenario(preset, {"world.enemy_speed": 0}), []
    for seed in range(4):
        game = room.start(seed, puppets=["shooter"])
        shooter, enemy = game.state.bodies
        while not game.over:
            dx, dy = enemy.x - shooter.x, enemy.y - shooter.y
            aim = math.degrees(math.atan2(dy, dx) - math.asin(8 / UNITS / math.hypot(dx, dy)))
            turn = (aim - shooter.heading + 180) % 360 - 180
            game.order(SHOOTER, 0, 0, turn, enemy.health and abs(turn) <= 10 and not game.state.status.n_missiles)
            game.step()
        kills.append(fact(game, "kills"))
    assert 10 <= np.mean(kills) <= 14
