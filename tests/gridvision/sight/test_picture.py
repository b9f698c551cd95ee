import numpy as np
import pytest

from gridvision import GridvisionError, Kind, Spec, colour, grey, retina
from gridvision.sight.picture import CEILING, FLOOR, FOE, PALETTE, SHADED_WALL, WALL
from gridvision.worlds import Room
from tests.staging import drawn, open_map, put, random_map, start
from tests.twins import first_wall, unit

SHOOTER, ENEMY = 0, 1
EYE, BODY, HALF_WIDTH, ROOM = 46 / 64, 56 / 64, 16 / 64, 128 / 64  # in cells


def slow_frame(game, cards=((HALF_WIDTH, BODY),)):
    """A ray for each column, and for each pixel the height at which its line of sight meets things."""
    viewer, enemy = game.state.bodies
    ahead, right = np.array(unit(viewer.heading)), np.array(unit(viewer.heading + 90))
    offset = np.array([enemy.x - viewer.x, enemy.y - viewer.y])
    enemy_depth, enemy_aside = offset @ ahead, offset @ right
    rise = (120 - (np.arange(240) + 0.5)) / 160
    surfaces = np.empty((240, 320), int)
    for column in range(320):
        slope = (column + 0.5 - 160) / 160
        depth, across = first_wall(game.level.map.walls, viewer.x, viewer.y, *(ahead + slope * right))
        height = EYE + rise * depth
        surfaces[:, column] = np.where(height > ROOM, CEILING, np.where(height < 0, FLOOR, WALL + across))
        for half_width, top in cards:
            if enemy.health and 0 < enemy_depth < depth and abs(slope * enemy_depth - enemy_aside) < half_width:
                height = EYE + rise * enemy_depth
                surfaces[(height > 0) & (height < top), column] = FOE
    return PALETTE[surfaces]


def random_room(seed, side, density, **settings):
    """Two times in three, the shooter is turned roughly toward the enemy."""
    rng = np.random.default_rng(seed)
    game = start(Room(**settings), random_map(rng, side, side, density), seed=seed)
    viewer, enemy = game.state.bodies
    if seed % 3:
        toward = np.degrees(np.arctan2(enemy.y - viewer.y, enemy.x - viewer.x))
        put(game, SHOOTER, viewer.x, viewer.y, toward + rng.uniform(-50, 50))
    return game


def enemy_pixels(game):
    return (game.picture(SHOOTER) == PALETTE[FOE, :3]).all(axis=-1)


@pytest.mark.parametrize(
    ("side", "density"), [(3, 0), (10, 0), (6, 0.2), (10, 0.15), (20, 0.4), (40, 0.02), (150, 0.003), (400, 0.0005)]
)
def test_the_frame_equals_one_drawn_with_a_ray_for_each_column(side, density):
    for seed in range(6):
        game = random_room(seed, side, density)
        expected = slow_frame(game)
        assert np.array_equal(game.picture(SHOOTER), expected[..., :3])
        assert np.array_equal(game.picture(SHOOTER, colour=False), expected[..., 3])


def test_a_figure_equals_a_trunk_and_a_head_drawn_the_slow_way():
    games = [random_room(seed, 5, 0.1, figure=True) for seed in (1, 2, 4, 5, 7, 8)]
    assert sum(enemy_pixels(game).any() for game in games) >= 3
    for game in games:
        assert np.array_equal(game.picture(SHOOTER), slow_frame(game, [(9 / 64, 46 / 64), (4 / 64, BODY)])[..., :3])


@pytest.mark.parametrize("outline", [(), (1, 1), ((0, 1),), ((1, 2),), ((0.5, 0.5), (1, 1)), ((1, 1), (0.5, 0.5))])
def test_an_outline_that_cannot_be_drawn_is_refused(outline):
    with pytest.raises(GridvisionError, match="narrower and taller"):
        Spec.of_fan(8, 90, 5, outline=outline)


@pytest.mark.parametrize("heading", range(0, 360, 45))
@pytest.mark.parametrize("more", ["", "\n######." * 3], ids=["a few pillars", "a sweep"])
def test_a_viewer_on_grid_lines_who_looks_along_them_sees_the_same_as_the_slow_frame(heading, more):
    game = start(Room(), drawn("..#....\n......#\n.......\n#......\n.......\n...#.#." + more))
    put(game, SHOOTER, 3.0, 3.0, heading + 0.01)
    game.state.bodies[ENEMY].health = 0
    assert np.array_equal(game.picture(SHOOTER, colour=False), slow_frame(game)[..., 3])


@pytest.mark.parametrize("seed", range(9))
def test_a_lazy_block_equals_the_same_block_of_the_drawn_frame(seed):
    rng, game = np.random.default_rng(seed), random_room(seed, 7, 0.1)
    frame = np.dstack([game.picture(SHOOTER), game.picture(SHOOTER, colour=False)])
    for _ in range(10):
        game.picture(ENEMY, colour=False)  # leaves another's columns in the eye
        view = game.view(SHOOTER)
        for _ in range(4):
            channel, x, y, width, height = rng.integers((0, -20, -20, 21, 21), (4, 320, 240, 90, 90)).tolist()
            block = frame[max(y, 0) : y + height, max(x, 0) : x + width, channel]
            assert colour(view, channel, x, y, width, height) == pytest.approx(block.mean() / 255, abs=1e-12)


@pytest.mark.kernels
def test_blocks_in_the_corners_and_the_middle_equal_those_of_the_slow_frame():
    game = random_room(1, 7, 0.1)
    frame = slow_frame(game)[..., 3] / 255
    for x, y in ((0, 0), (300, 0), (140, 100), (0, 220), (300, 220)):
        assert grey(game.view(SHOOTER), x, y, 40, 40) == pytest.approx(frame[y : y + 40, x : x + 40].mean())


@pytest.mark.parametrize("block", [(320, 0, 5, 5), (-5, 0, 5, 5), (0, 240, 5, 5), (9, 9, 0, 5), (9, 9, 5, -5)])
def test_a_block_with_nothing_inside_the_frame_is_black(block):
    assert grey(random_room(0, 5, 0).view(SHOOTER), *block) == 0


def test_an_enemy_160_units_ahead_is_a_pixel_a_unit():
    game = start(Room(), open_map(9, 9))
    put(game, SHOOTER, 2.0, 4.5)
    put(game, ENEMY, 4.5, 4.5)
    rows, columns = np.nonzero(enemy_pixels(game))
    assert (columns.min(), columns.max() + 1) == (160 - 16, 160 + 16)
    assert (rows.min(), rows.max() + 1) == (120 - (56 - 46), 120 + 46)


def test_the_enemy_is_darker_than_all_else_and_the_floor_lighter():
    greys = PALETTE[[FOE, CEILING, SHADED_WALL, WALL, FLOOR], 3].tolist()
    assert greys == sorted(set(greys))


@pytest.mark.parametrize(("row", "visible"), [(".....", True), ("..#..", False)])
def test_a_wall_hides_the_enemy(row, visible):
    game = start(Room(), drawn(f".....\n{row}\n....."))
    put(game, SHOOTER, 0.5, 1.5)
    put(game, ENEMY, 4.5, 1.5)
    assert enemy_pixels(game).any() == visible
    assert (Kind.FOE in retina(game.view(SHOOTER))[0]) == visible


def test_an_enemy_half_behind_a_corner_is_half_seen():
    widths = []
    for row in (".....", "..#.."):
        game = start(Room(), drawn(f".....\n{row}\n....."))
        put(game, SHOOTER, 0.5, 1.0)
        put(game, ENEMY, 4.5, 1.0)
        widths.append(enemy_pixels(game).any(axis=0).sum())
    assert widths == [20, 10]


def test_a_dead_enemy_is_not_drawn():
    game = start(Room(), open_map(5, 3))
    put(game, SHOOTER, 0.5, 1.5)
    put(game, ENEMY, 3.5, 1.5).health = 0
    assert not enemy_pixels(game).any()
