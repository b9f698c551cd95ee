"""The memory of places, kept beside a body that explores, and held against the true map."""

import numpy as np
import pytest

from controllers.programmed.stand_ins import Explorer
from gridvision import PLACES, find_route, head_for
from gridvision.engine.game import EXTERNAL, Game
from gridvision.engine.level import Level
from gridvision.maps.generated import Generator
from gridvision.places import OPEN, PATH, SEARCHED, SIDE, SURVEY_EVERY, UNSEEN, WALL
from gridvision.worlds import WORLDS
from tests.staging import arena, drawn

SLIDING = {"n_animals": 1, "collisions": "slide", "damage": 0, "max_turn": 30}
EYES = {
    "octagon": ("arena", SLIDING),
    "narrow": ("arena", SLIDING | {"field_of_view": 90}),
    "noisy": ("arena", SLIDING | {"noise": 0.2}),
    "fan": ("room", {}),
}


def exploring(eye, grid, ticks):
    """Yield a memory after each of the first body's decisions, with that body."""
    kind, settings = EYES[eye]
    world = WORLDS[kind](ticks=ticks, **settings)
    player, others = Explorer().build(world.spec_of(world.roles[0])), len(world.roles) - 1
    game, places = Game(Level(world, grid), [player, *[EXTERNAL] * others]), np.zeros(1, PLACES)[0]
    game.begin([player.params()[0], *[np.zeros(0)] * others], 2)
    while not game.over:
        if game.state.bodies[0].thinks:
            find_route(places, game.view(0))
            yield places, game.state.bodies[0]
        game.step()


def known(places, *states):
    """The level's cells, as (x, y), that the memory holds in one of some states."""
    rows, columns = np.nonzero(np.isin(places.cells, states).reshape(SIDE, SIDE))
    return set(zip((places.columns[columns] - SIDE).tolist(), (places.rows[rows] - SIDE).tolist(), strict=True))


def cells_of(mask):
    return {(x, y) for y, x in np.argwhere(mask).tolist()}


def steps_from(start, ground, ends=frozenset(), side=10**9):
    """The length of the shortest way over some ground, to each of its cells and to any of the `ends` beside it."""
    steps, queue = {start: 0}, [start]
    for x, y in queue:
        for cell in ((x + 1) % side, y), ((x - 1) % side, y), (x, (y + 1) % side), (x, (y - 1) % side):
            if cell not in steps and (cell in ground or cell in ends):
                steps[cell] = steps[x, y] + 1
                queue += [cell] * (cell in ground)
    return steps


def is_wall_or_gap(cell, floor):
    """A ray also stops at an open cell that lies beyond two walls which touch at a corner."""
    x, y = cell
    return cell not in floor or any(not {(x + dx, y), (x, y + dy)} & floor for dx in (-1, 1) for dy in (-1, 1))


@pytest.mark.parametrize("kind", ["rooms", "caves"])
@pytest.mark.parametrize("eye", EYES)
def test_it_holds_only_what_is_true_and_was_in_sight(eye, kind):
    grid, before = Generator(kind, 28, 24)(3), set()
    floor = cells_of(~grid.walls)
    for places, body in exploring(eye, grid, 300):
        here, ground = (int(body.x), int(body.y)), known(places, OPEN, SEARCHED)
        assert ground <= floor
        assert all(is_wall_or_gap(cell, floor) for cell in known(places, WALL))
        steps = steps_from(here, floor) if ground - before else {}
        for x, y in ground - before:
            way = complex(x - here[0], y - here[1])
            assert steps[x, y] == abs(way.real) + abs(way.imag), "a line of sight makes no detour"
            if eye in ("narrow", "fan") and abs(way) > 3:
                assert abs(np.angle(way / complex(body.ahead_x, body.ahead_y), deg=True)) < 45 + 20
        before = ground
    assert len(before) > len(floor) / 3


@pytest.mark.parametrize("eye", EYES)
def test_a_route_is_a_shortest_way_over_known_ground(eye):
    lengths = []
    for places, body in exploring(eye, Generator("rooms", 28, 24)(5), 240):
        if places.waiting == SURVEY_EVERY - 1 and places.steps:
            cells = places.cells.reshape(SIDE, SIDE)
            ground, goal = cells_of(np.isin(cells, (OPEN, SEARCHED))), divmod(int(places.goal) - 1, SIDE)[::-1]
            steps = steps_from((int(body.x), int(body.y)), ground, {goal}, SIDE)
            path = [divmod(cell, SIDE)[::-1] for cell in places.path[: min(places.steps, PATH)].tolist()]
            assert steps[goal] == places.steps and cells[goal[::-1]] in (UNSEEN, OPEN)
            assert [steps[cell] for cell in path] == list(range(1, len(path) + 1))
            assert steps_from(path[-1], ground, {goal}, SIDE)[goal] == places.steps - len(path)
            lengths.append(int(places.steps))
    assert len(lengths) > 20 and max(lengths) > 10


def test_a_named_place_is_headed_for():
    game, places = arena("......... ....a.... ......... ######### V........"), np.zeros(1, PLACES)[0]
    head_for(places, game.view(0), -4.0, 0.0)
    assert find_route(places, game.view(0))[0] < -0.8 and places.steps == 3


def test_on_a_large_level_it_wraps_round_and_forgets_what_is_far_behind():
    rows = ["E" + "." * 198 + "S", "".join(".#"[x % 7 == 3] for x in range(200)), "." * 200]
    grid, furthest = drawn("\n".join(rows)), 0
    floor = cells_of(~grid.walls)
    for places, body in exploring("octagon", grid, 900):
        ground, furthest = known(places, OPEN, SEARCHED), max(furthest, body.x)
        assert ground <= floor and not known(places, WALL) & floor
        assert all(abs(x - body.x) < SIDE for x, _ in ground)
    assert furthest > 2 * SIDE
