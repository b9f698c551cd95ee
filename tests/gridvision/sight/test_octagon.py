import math
from itertools import pairwise

import numpy as np
import pytest

from gridvision import Kind, retina
from gridvision.sight import tables
from gridvision.spec import MAX_RADIUS, MAX_RAYS, rim
from gridvision.worlds import Arena
from tests.staging import arena, fill_cells, map_of, random_map, start
from tests.twins import octagon_ray

DOWN, LEFT, UP, RIGHT = 0, 17, 34, 51


def staged(walls, bodies, missiles, sight):
    """An arena with bodies in some cells, the avatar last, and missiles of each side by turns in others."""
    game = start(Arena(n_animals=len(bodies) - 1, sight=sight), map_of(walls))
    fill_cells(game, bodies)
    game.state.status.n_missiles = len(missiles)
    for index, (x, y) in enumerate(missiles):
        missile = game.state.missiles[index]
        missile.x, missile.y, missile.team = x + 0.9, y + 0.1, index % 2
    return game


def random_scene(rng, side, density, n_bodies=7):
    walls = random_map(rng, side, side + 3, density).walls
    free = [(int(x), int(y)) for y, x in np.argwhere(~walls)]
    bodies, missiles = rng.choice(len(free), n_bodies, replace=False), rng.choice(len(free), 2 * n_bodies)
    return walls, [free[index] for index in bodies], [free[index] for index in missiles]


def seen(game, body):
    kinds, distances = retina(game.view(body))
    return kinds.tolist(), distances.tolist()


def slow_retina(walls, bodies, missiles, viewer, sight):
    sides = [0] * (len(bodies) - 1) + [1]
    kinds = [Kind.FRIEND if side == sides[viewer] else Kind.FOE for side in sides]
    kinds += [Kind.FRIEND_MISSILE if index % 2 == sides[viewer] else Kind.FOE_MISSILE for index in range(len(missiles))]
    things = {cell: kind for kind, cell in sorted(zip(kinds, bodies + missiles, strict=True), reverse=True)}
    rays = [octagon_ray(walls, things, *bodies[viewer], end) or (Kind.EMPTY, 2 * sight) for end in rim(sight)]
    return [kind for kind, _ in rays], pytest.approx([distance for _, distance in rays])


def test_the_usual_octagon_has_68_rays_clockwise_from_straight_down():
    cells = rim(12)
    assert len(cells) == 68
    assert [cells[ray] for ray in (DOWN, LEFT, UP, RIGHT)] == [(0, 12), (-12, 0), (0, -12), (12, 0)]


def test_every_rim_is_a_closed_ring_of_neighbours():
    for radius in range(2, MAX_RADIUS + 1):
        cells = rim(radius)
        assert len(set(cells)) == len(cells) <= MAX_RAYS
        assert all(math.dist(one, other) < 1.5 for one, other in pairwise([*cells, cells[0]]))


@pytest.mark.parametrize("table", ["tabled", "traced"])
@pytest.mark.parametrize(
    ("sight", "side", "density"),
    [
        pytest.param(2, 6, 0.2, marks=pytest.mark.kernels),
        (5, 9, 0.1),
        (5, 25, 0),
        (12, 14, 0.25),
        (12, 30, 0.03),
        (40, 45, 0.01),
    ],
)
def test_the_retina_equals_a_walk_along_each_ray(monkeypatch, table, sight, side, density):
    if table == "traced":
        monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 0)
    rng = np.random.default_rng(side)
    for _ in range(1 + 24 // sight):
        scene = random_scene(rng, side, density)
        game = staged(*scene, sight)
        assert bool(game.view(0).eye.table_width) == (table == "tabled")
        for viewer in (0, 3, 6):
            assert seen(game, viewer) == slow_retina(*scene, viewer, sight)


def test_an_octagon_of_any_size_shows_the_things_round_it():
    for sight in range(2, MAX_RADIUS + 1):
        scene = random_scene(np.random.default_rng(sight), 8 + sight // 2, 0)
        assert seen(staged(*scene, sight), 0) == slow_retina(*scene, 0, sight)


@pytest.mark.parametrize(
    ("n_bodies", "side"), [(16, 30), (17, 30), (200, 61), pytest.param(60, 30, marks=pytest.mark.kernels)]
)
def test_a_crowd_is_seen_as_by_a_walk_along_each_ray(n_bodies, side):
    scene = random_scene(np.random.default_rng(n_bodies), side, 0.02, n_bodies)
    game = staged(*scene, 12)
    north_to_south = np.argsort([y for _, y in scene[1]])
    for viewer in (*north_to_south[:: n_bodies // 5], north_to_south[-1], n_bodies - 1):
        assert seen(game, viewer) == slow_retina(*scene, viewer, 12)


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("across", [1, -1])
@pytest.mark.parametrize("down", [1, -1])
def test_sight_is_the_same_under_every_rotation_and_mirroring(swap, across, down):
    def turned(x, y):
        return (down * y, across * x) if swap else (across * x, down * y)

    rng = np.random.default_rng(5)
    for _ in range(3):
        walls, bodies, missiles = random_scene(rng, 20, 0.08)
        new_walls = walls[::down, ::across].T if swap else walls[::down, ::across]
        shift = -np.minimum(turned(walls.shape[1] - 1, walls.shape[0] - 1), 0)
        moved = [[tuple(shift + turned(*cell)) for cell in cells] for cells in (bodies, missiles)]
        before, after = staged(walls, bodies, missiles, 12), staged(new_walls, *moved, 12)
        cells = rim(12)
        order = [cells.index(turned(*cell)) for cell in cells]
        for viewer in range(len(bodies)):
            assert np.array_equal(np.array(seen(after, viewer))[:, order], seen(before, viewer))


@pytest.mark.kernels
def test_nothing_is_seen_between_walls_that_touch_at_a_corner():
    game = arena("""
        ....#
        .V.#.
        ..#aa
        .#aaa
        #.aaa
    """)
    assert set(seen(game, 8)[0]) == {Kind.OBSTACLE}


@pytest.mark.kernels
def test_kinds_are_relative_to_the_viewer():
    game = arena("a..a.V")
    (middle, distances), (avatar, _) = seen(game, 1), seen(game, 2)
    assert (middle[LEFT], distances[LEFT]) == (Kind.FRIEND, 3)
    assert (middle[RIGHT], distances[RIGHT]) == (Kind.FOE, 2)
    assert avatar[LEFT] == Kind.FOE


def test_near_things_look_wide_and_hide_far_ones():
    field = np.zeros((25, 25), bool)
    near, far = (seen(staged(field, [(12, 12), (12 + away, 12)], [], 12), 0)[0] for away in (2, 9))
    hidden = seen(staged(field, [(12, 12), (14, 12), (21, 12)], [], 12), 0)[0]
    assert near.count(Kind.FOE) > far.count(Kind.FOE) > hidden.count(Kind.FOE) == 0


@pytest.mark.kernels
def test_the_dead_are_not_seen():
    game = arena("a..V")
    game.state.bodies[0].health = 0
    assert Kind.FOE not in seen(game, 1)[0]
