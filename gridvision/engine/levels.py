"""The levels of a match, and which of them a seed picks.

A world has one or more maps, each fixed or generated. An episode's seed, divided by their number, leaves as its
remainder the map, and the low 32 bits of the quotient are the seed of a generated level. Runs train only on levels
whose seed has the highest of those bits set, and scores use only the others.

In a hunt, a fixed map has levels for training too: its own walls, with a fresh S and E for each seed.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from gridvision.engine.level import Level
from gridvision.engine.training_starts import with_fresh_starts
from gridvision.errors import GridvisionError
from gridvision.maps import Map
from gridvision.maps.generated import Generator
from gridvision.maps.own_generator import OwnGenerator
from gridvision.world import World

LEVEL_SEEDS, FIRST_FOR_TRAINING = 2**32, 2**31
KEPT = 64  # generated levels, which is enough for a generation's pool

LevelSource = Level | Generator | OwnGenerator


class Levels:
    """Indexed by a level's number. Its length is that of the maps, and it iterates over a sample of each."""

    def __init__(self, world: World, sources: Sequence[LevelSource]) -> None:
        self._world, self._sources = world, sources
        self.generated = np.array([not isinstance(each, Level) for each in sources])
        is_drawn = [isinstance(each, Level) and each.map.seed is None for each in sources]
        self._varied = np.array(is_drawn) & world.is_hunt()
        self._is_one_level = len(sources) == 1 and not (self.generated[0] or self._varied[0])
        self._generate = lru_cache(KEPT)(self._new_level)
        self._samples: list[Level] = []
        self._samples = [self[number] for number in range(len(sources))]
        self.schema = self._samples[0].schema

    def __len__(self) -> int:
        return len(self._sources)

    def __iter__(self) -> Iterator[Level]:
        return iter(self._samples)

    def __getitem__(self, number: int) -> Level:
        source = self._sources[number % len(self)]
        return source if isinstance(source, Level) and not self._is_varied(number) else self._generate(number)

    @property
    def largest(self) -> tuple[int, int]:
        """The greatest height and the greatest width."""
        height, width = np.max([level.map.marks.shape for level in self], axis=0).tolist()
        return height, width

    def number(self, seed: int) -> int:
        is_fresh = self.generated[seed % len(self)] or self._is_varied(seed)
        return seed % (len(self) * (LEVEL_SEEDS if is_fresh else 1))

    def of(self, seed: int) -> Level:
        return self[self.number(seed)]

    def grouped(self, seeds: np.ndarray) -> Iterator[tuple[int, np.ndarray | slice]]:
        """The number of each level that some seeds pick, and an index of the seeds that pick it."""
        if self._is_one_level:
            return iter([(0, slice(None))])
        places: dict[int, list[int]] = {}
        for place, seed in enumerate(seeds.tolist()):
            places.setdefault(self.number(seed), []).append(place)
        return ((number, np.array(places[number])) for number in sorted(places))

    def in_turn(self, seeds: np.ndarray) -> np.ndarray:
        """Nudge seeds so that, along their last axis, they pick each map in turn."""
        maps = np.uint64(len(self))
        return seeds if maps == 1 else seeds - seeds % maps + np.arange(seeds.shape[-1], dtype=np.uint64) % maps

    def for_training(self, seeds: np.ndarray, pool: np.ndarray) -> np.ndarray:
        """The same, and each of the last axis also picks the generated level that its draw in `pool` stands for."""
        if self._is_one_level:
            return seeds
        return self._with_levels(seeds, pool % np.uint64(FIRST_FOR_TRAINING) + np.uint64(FIRST_FOR_TRAINING))

    def for_scoring(self, seeds: np.ndarray) -> np.ndarray:
        """The same, and each picks a generated level on which no run trains."""
        return self._with_levels(seeds, seeds // np.uint64(len(self)) % np.uint64(FIRST_FOR_TRAINING))

    def _is_varied(self, seed: int) -> bool:
        """Whether a seed, or a level's number, picks a fixed map with fresh starts."""
        level_seed, index = divmod(seed, len(self))
        return bool(self._varied[index]) and level_seed % LEVEL_SEEDS >= FIRST_FOR_TRAINING

    def _with_levels(self, seeds: np.ndarray, level_seeds: np.ndarray) -> np.ndarray:
        seeds, maps = self.in_turn(seeds), np.uint64(len(self))
        fresh = self.generated | self._varied
        if not fresh.any():
            return seeds
        rest = seeds % np.uint64(2**62)  # so that the result stays below 2**63
        moved = rest - rest % (maps * np.uint64(LEVEL_SEEDS)) + level_seeds * maps + seeds % maps
        return np.where(fresh[seeds % maps], moved, seeds)

    def _new_level(self, number: int) -> Level:
        seed, index = divmod(number, len(self))
        source = self._sources[index]
        if isinstance(source, Level):
            return with_fresh_starts(source, seed)
        return generate_level(self._world, source, seed, self._samples[index] if self._samples else None)


@lru_cache(KEPT)
def _recent_map(generator: Generator, seed: int) -> Map:
    """Matches that are compared play the same levels, one after another."""
    return generator(seed)


def generate_level(world: World, generator: Generator | OwnGenerator, seed: int, like: Level | None = None) -> Level:
    """If the world refuses the level, the message names its seed."""
    grid = _recent_map(generator, seed) if isinstance(generator, Generator) else generator(seed)
    if like and grid.marks.shape != like.map.marks.shape:
        (height, width), (usual_height, usual_width) = grid.marks.shape, like.map.marks.shape
        raise GridvisionError(
            f"{generator.label(seed)}: is {width} × {height} cells, but the level with seed 0 is {usual_width} × "
            f"{usual_height}. A generator's levels must all be the same size. Pad the smaller ones with walls."
        )
    try:
        return Level(world, grid, like)
    except GridvisionError as error:
        if grid.name in str(error):
            raise GridvisionError(str(error).replace(grid.name, generator.label(seed), 1)) from None
        if like:  # so the world is sound on another level
            raise GridvisionError(f"{error}\nThe level was {grid.name}.") from error
        raise
