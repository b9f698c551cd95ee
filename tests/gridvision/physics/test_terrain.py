import math
from types import SimpleNamespace

import numpy as np
import pytest

from gridvision import slide
from gridvision.physics.state import BODY
from gridvision.physics.terrain import NEVER, bars_step, cast, survey
from tests.staging import drawn, random_map
from tests.twins import first_wall, touches_wall, unit

pytestmark = pytest.mark.kernels

CORNERS = drawn("""
    ...#
    ..#.
    .#..
    #...
""").walls


def random_point(rng, walls, radius=0.0):
    while True:
        x, y = rng.random(2) * walls.shape[::-1]
        if not touches_wall(walls, x, y, radius):
            return float(x), float(y)


def box_at(x, y, radius=0.25):
    body = np.zeros(1, BODY)[0]
    body.x, body.y, body.radius = x, y, radius
    return body


@pytest.mark.parametrize("density", [0, 0.1, 0.4])
def test_a_ray_stops_at_the_nearest_of_all_the_walls(density):
    rng = np.random.default_rng(1)
    walls = random_map(rng, 17, 11, density).walls
    cells = survey(walls)
    for _ in range(150):
        ray = *random_point(rng, walls), *unit(rng.uniform(0, 360))
        distance, face = cast(cells, *ray, NEVER)
        expected, across = first_wall(walls, *ray)
        assert (distance, face & 1) == (pytest.approx(expected), across)


@pytest.mark.parametrize(("dx", "dy", "distance"), [(1, 0, 1.5), (-1, -0.0, 0.5), (0, 1, 0.5), (-0.0, -1, 1.5)])
def test_a_ray_along_an_axis_ends_at_a_wall_or_the_edge(dx, dy, distance):
    assert cast(survey(drawn("...\n..#\n#..").walls), 0.5, 1.5, dx, dy, NEVER)[0] == distance


@pytest.mark.parametrize(("start", "way"), [(0.5, 1.0), (3.5, -1.0)])
def test_a_ray_through_the_very_corner_between_two_walls_is_stopped(start, way):
    assert cast(survey(CORNERS), start, start, way, way, NEVER)[0] == 1.5


def test_a_ray_out_of_reach_says_so():
    assert cast(survey(np.zeros((1, 30), bool)), 0.5, 0.5, 1.0, 0.0, 5.0)[0] > 5


def test_each_cell_knows_how_much_open_ground_lies_round_it():
    walls = random_map(np.random.default_rng(4), 19, 14, 0.03).walls
    cells, (wall_ys, wall_xs) = survey(walls), np.nonzero(walls)
    for (y, x), cell in np.ndenumerate(cells):
        assert cell.clearance == np.maximum(abs(wall_xs - x), abs(wall_ys - y)).min()
        assert (cell.open_right, cell.open_down) == ([*walls[y, x:], 1].index(1), [*walls[y:, x], 1].index(1))


def test_a_step_is_barred_by_a_wall_or_by_two_that_touch_at_a_corner():
    walls = random_map(np.random.default_rng(5), 9, 8, 0.3).walls[1:, 1:]  # so that open cells lie on its edge
    cells, framed = survey(walls), np.pad(walls, 2, constant_values=True)
    for y, x, dy, dx in np.ndindex(*np.add(walls.shape, 2), 3, 3):
        squeezed = framed[y + 1, x + dx] and framed[y + dy, x + 1]
        assert bars_step(cells, x - 1, y - 1, x + dx - 2, y + dy - 2) == (framed[y + dy, x + dx] or squeezed)


def creep(walls, x, y, radius, dx, dy):
    """Move in hundredths of a cell until the next would touch a wall."""
    steps = math.ceil(100 * max(abs(dx), abs(dy)))
    for _ in range(steps):
        if touches_wall(walls, x + dx / steps, y + dy / steps, radius):
            return x, y, True
        x, y = x + dx / steps, y + dy / steps
    return x, y, False


def test_a_box_slides_along_an_axis_as_far_as_it_could_creep():
    rng = np.random.default_rng(2)
    walls = random_map(rng, 12, 9).walls
    cells = survey(walls)
    for _ in range(60):
        x, y = random_point(rng, walls, 0.25)
        move = rng.permutation([rng.uniform(-3, 3), 0])
        body = box_at(x, y)
        stopped = any(slide(SimpleNamespace(cells=cells), body, *move))
        assert (body.x, body.y, stopped) == pytest.approx(creep(walls, x, y, 0.25, *move), abs=0.011)


def test_a_box_that_meets_a_wall_at_a_slant_slides_along_it():
    body = box_at(1.5, 0.5)
    assert slide(SimpleNamespace(cells=survey(drawn("..#\n..#\n..#").walls)), body, 1.0, 1.5) == (True, False)
    assert (body.x, body.y) == pytest.approx((1.75, 2.0))


@pytest.mark.parametrize("speed", [0.1, 1, 50])
def test_no_speed_takes_a_box_into_a_wall_or_between_two_that_touch(speed):
    rng = np.random.default_rng(3)
    cells, body = survey(CORNERS), box_at(0.5, 0.5, radius=0.1)
    for _ in range(300):
        slide(SimpleNamespace(cells=cells), body, *rng.uniform(-speed, speed, 2))
        assert not touches_wall(CORNERS, body.x, body.y, body.radius)
        assert int(body.x) + int(body.y) < 3
