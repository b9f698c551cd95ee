import numpy as np
import pytest
from scipy import ndimage

from gridvision import GridvisionError
from gridvision.engine.level import Level
from gridvision.engine.levels import KEPT, LEVEL_SEEDS, Levels
from gridvision.maps import Mark
from gridvision.maps.generated import KINDS, Generator
from gridvision.worlds import Arena
from tests.staging import open_map

DIGESTS = {
    "generated:rooms#0": "aff7f135012df68d",
    "generated:caves#17": "a97bebd2ef44f064",
    "generated:pillars:64x48#3": "61ecf2ed71759f73",
    "generated:maze#4294967295": "6a46e3bca22a60e1",
    "generated:caves:256x256#1": "6a074167285b07cc",
}


def assert_sound(generator, seed):
    grid = generator(seed)
    assert grid.marks.shape == (generator.height, generator.width) and not (~grid.walls)[[0, -1]].any(), grid.name
    assert ndimage.label(~grid.walls)[1] == 1, grid.name
    starts, enemies = (np.argwhere(grid.marks == mark) @ [1, 1j] for mark in (Mark.START, Mark.ENEMY))
    assert min(len(starts), len(enemies)) >= 12, grid.name
    assert abs(starts[:, np.newaxis] - enemies).min() > min(14, min(grid.marks.shape) // 3), grid.name
    assert Generator.named(grid.name)(seed + 1).digest == grid.digest, grid.name
    return grid.digest


@pytest.mark.parametrize("kind", KINDS)
def test_every_level_is_connected_has_its_zones_apart_and_repeats(kind):
    rng = np.random.default_rng(len(kind))
    sizes = [(16, 16), (16, 256), (256, 16), *[(40, 40)] * 100, *rng.integers(16, 49, (897, 2)).tolist()]
    seeds = [0, LEVEL_SEEDS - 1, *rng.integers(LEVEL_SEEDS, size=998).tolist()]
    digests = {assert_sound(Generator(kind, *size), seed) for size, seed in zip(sizes, seeds, strict=True)}
    assert len(digests) == 1000


@pytest.mark.parametrize("name", DIGESTS)
def test_a_seed_gives_the_same_level_on_every_machine(name):
    assert Generator.named(name)(0).digest == DIGESTS[name]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("generated:room", "Did you mean rooms?"),
        ("generated:rooms:8x40", "from 16 to 256"),
        ("generated:rooms:40", "must be like"),
        ("generated:rooms#-1", "must be like"),
        ("generated:rooms#4294967296", "seed is from 0 to 4,294,967,295"),
    ],
)
def test_a_bad_name_is_refused(name, words):
    with pytest.raises(GridvisionError, match=words):
        Generator.named(name)


@pytest.fixture
def levels():
    world = Arena()
    return Levels(world, [Generator("pillars", 16, 16), Level(world, open_map(9, 9)), Generator("rooms", 16, 16)])


def test_training_and_scoring_never_share_a_generated_level(levels):
    draws = np.random.default_rng(0).integers(2**63, size=3000, dtype=np.uint64)
    draws[:6] = [0, 0, 0, *[2**63 - 1] * 3]
    training, scoring = levels.for_training(draws, draws), levels.for_scoring(draws)
    for seeds in (training, scoring):
        assert seeds.max() < 2**63 and (seeds % 3 == np.arange(3000) % 3).all()
    trained, scored = ({*map(levels.number, seeds.tolist())} - {1} for seeds in (training, scoring))
    assert max(scored) < min(trained) and min(len(trained), len(scored)) > 1990


def test_only_the_latest_levels_are_kept(levels):
    first = levels[3]
    assert levels[3] is first and first.map.name == "generated:pillars:16x16#1"
    for seed in range(KEPT):
        levels[3 * (seed + 2)]
    assert levels[3] is not first and levels[3].map.digest == first.map.digest
