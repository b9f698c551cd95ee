import math

import numpy as np
import pytest

from gridvision import Kind, bearing, goal, grey, look, noise, retina, velocity, weapon_ready
from gridvision.jit.simd import LANES
from gridvision.senses import looks, ray_toward
from gridvision.worlds import WORLDS, Room, Xpilot
from tests.staging import arena, open_map, put, random_map, run, start
from tests.twins import first_wall, turn_between, unit

every_world = pytest.mark.parametrize("world", [world() for world in WORLDS.values()], ids=WORLDS)


def slow_ray(game, heading):
    """The nearer of the first wall and the round body of the other player."""
    viewer, other = game.state.bodies
    dx, dy = unit(heading)
    hits = [(first_wall(game.level.map.walls, viewer.x, viewer.y, dx, dy)[0], Kind.OBSTACLE)]
    x, y = viewer.x - other.x, viewer.y - other.y
    roots = np.roots([1, 2 * (x * dx + y * dy), x * x + y * y - other.radius**2])
    hits += [(root.real, Kind.FOE) for root in roots if root.imag == 0 and root.real > 0]
    distance, kind = min(hits)
    return (kind, distance) if distance <= game.world.sight else (Kind.EMPTY, 2 * game.world.sight)


@pytest.mark.kernels
@pytest.mark.parametrize("world", [Room(sight=5), Xpilot(sight=5, rays=50)], ids=["room", "xpilot"])
def test_each_ray_reports_the_first_thing_along_its_bearing(world):
    rng, met = np.random.default_rng(0), set()
    for seed in range(8):
        game = start(world, random_map(rng, 9, 9, 0.1), seed=seed)
        viewer, other = game.state.bodies
        toward = math.degrees(math.atan2(other.y - viewer.y, other.x - viewer.x))
        put(game, 0, int(viewer.x) + 0.47, int(viewer.y) + 0.52, toward)  # off centre, so that no ray grazes a corner
        view = game.view(0)
        for ray, found in enumerate(zip(*retina(view), strict=True)):
            assert found == pytest.approx(slow_ray(game, viewer.heading + bearing(view, ray)))
            met.add(found[0])
    assert met == {Kind.EMPTY, Kind.OBSTACLE, Kind.FOE}


@pytest.mark.kernels
@every_world
@pytest.mark.parametrize("density", [0, 0.2])
def test_look_gives_the_ray_of_the_retina_that_is_nearest_to_a_bearing(world, density):
    rng = np.random.default_rng(1)
    game = start(world, random_map(rng, 8, 8, density))
    kinds, distances = (row.copy() for row in retina(game.view(0)))
    bearings = [bearing(game.view(0), ray) for ray in range(len(kinds))]
    for angle in rng.uniform(-400, 400, 60):
        nearest = np.argmin([abs(turn_between(angle, each)) for each in bearings])
        assert ray_toward(game.view(0), angle) == nearest
        assert look(game.view(0), angle) == (kinds[nearest], distances[nearest])


@every_world
@pytest.mark.parametrize("density", [0, 0.2])
@pytest.mark.parametrize("blind", [[], [0]])
def test_several_looks_at_once_give_what_each_gives_alone(world, density, blind):
    rng = np.random.default_rng(2)
    for seed in range(6):
        view = start(world, random_map(rng, 8, 8, density), seed=seed, blind=blind).view(0)
        angles, count = rng.uniform(-400, 400, LANES), rng.integers(1, LANES + 1)
        together = [*zip(*looks(view, angles, count), strict=True)][:count]
        assert together == [look(view, angle) for angle in angles[:count]]


@pytest.mark.parametrize("kind", ["arena", "xpilot"])
@pytest.mark.parametrize("heading", [0, 33, -120])
def test_a_ring_starts_straight_down_the_map_whatever_the_heading(kind, heading):
    game = start(WORLDS[kind](), open_map(6, 6))
    put(game, 0, 2.5, 2.5, heading)
    assert turn_between(heading + bearing(game.view(0), 0), 90) == pytest.approx(0)


def test_velocity_and_the_goal_are_given_in_the_bodys_own_axes():
    game = start(Xpilot(), open_map(9, 9))
    put(game, 0, 4.5, 1.5, heading=90).vx = 0.25
    put(game, 1, 1.5, 4.5)
    assert velocity(game.view(0)) == pytest.approx((0, -0.25))
    assert goal(game.view(0)) == pytest.approx((True, 45, math.hypot(3, 3)))


def test_a_world_without_a_goal_tells_of_none():
    assert goal(arena("a.V").view(0)) == (False, 0, 0)


@pytest.mark.kernels
@every_world
def test_a_blind_body_sees_an_empty_view_that_never_changes(world):
    game = start(world, open_map(5, 5), blind=[0])
    greys = set()
    game.order(0, 0, 0, 10, 0)
    for _ in range(10):
        run(game, 2)
        view = game.view(0)
        assert look(view, 0.0) == (Kind.EMPTY, 2 * world.sight)
        assert set(zip(*retina(view), strict=True)) == {(Kind.EMPTY, 2 * world.sight)}
        assert goal(view) == (False, 0, 0)
        greys |= {grey(view, x, y, 20, 20) for x, y in ((0, 0), (150, 110), (300, 220))}
    assert len(greys) == 1


def test_blinding_one_side_leaves_it_its_body_and_the_other_side_its_sight():
    game = arena("a....V", blind=[0])
    game.order(0, 1, 0, 0, 0)
    game.step()
    assert velocity(game.view(0)) == pytest.approx((0.1, 0))
    assert weapon_ready(game.view(0))
    assert Kind.FOE in retina(game.view(1))[0]


def test_drawing_on_noise_changes_nothing_in_the_world():
    quiet, noisy = (start(Room(), open_map(6, 6)) for _ in range(2))
    draws = set()
    for _ in range(100):
        draws.add(noise(noisy.view(0)))
        quiet.step()
        noisy.step()
    assert len(draws) == 100
    assert np.array_equal(quiet.state.bodies[["x", "y"]], noisy.state.bodies[["x", "y"]])
