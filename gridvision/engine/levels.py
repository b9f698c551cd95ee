"""The levels of a match, and which of them a seed picks."""

from collections.abc import Iterator, Sequence

import numpy as np

from gridvision.engine.level import Level


class Levels(Sequence[Level]):
    """One for each of a world's maps. A seed picks the one whose number is its remainder."""

    def __init__(self, levels: Sequence[Level]) -> None:
        self._levels, self.schema = levels, levels[0].schema

    def __len__(self) -> int:
        return len(self._levels)

    def __getitem__(self, number: int) -> Level:  # type: ignore[override]
        return self._levels[number]

    @property
    def largest(self) -> tuple[int, int]:
        """The greatest height and the greatest width."""
        height, width = np.max([level.map.marks.shape for level in self], axis=0).tolist()
        return height, width

    def number(self, seed: int) -> int:
        return seed % len(self)

    def of(self, seed: int) -> Level:
        return self[self.number(seed)]

    def grouped(self, seeds: np.ndarray) -> Iterator[tuple[int, np.ndarray | slice]]:
        """The number of each level that some seeds pick, and an index of the seeds that pick it."""
        if len(self) == 1:
            return iter([(0, slice(None))])
        numbers = seeds % len(self)
        return ((number, numbers == number) for number in sorted(set(numbers.tolist())))

    def in_turn(self, seeds: np.ndarray) -> np.ndarray:
        """Nudge seeds so that, along their last axis, they pick each map in turn."""
        maps = np.uint64(len(self))
        return seeds if maps == 1 else seeds - seeds % maps + np.arange(seeds.shape[-1], dtype=np.uint64) % maps
