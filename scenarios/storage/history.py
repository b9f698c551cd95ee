"""Every generation's figures and champions, in blocks, so that a long run needs no more memory than a short."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from evolution import Generation
from evolution.search import Census
from gridvision.errors import GridvisionError
from scenarios.storage.archives import load_archive, save_archive

BLOCK = 100  # generations a file


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cached: tuple[int, list[Generation]] = (-1, [])

    def __len__(self) -> int:
        """How many generations are on disk now. A run that is still evolving adds to them."""
        numbers = [int(path.stem) for path in self.folder.glob("*.npz") if path.stem.isascii() and path.stem.isdigit()]
        return max(numbers) + len(self._read(max(numbers))) if numbers else 0

    def __getitem__(self, number: int) -> Generation:
        first = number - number % BLOCK
        if self._cached[0] != first or number - first >= len(self._cached[1]):
            self._cached = first, self._read(first)
        if number - first >= len(self._cached[1]):
            raise GridvisionError(f"{self._path(first)}: ends before generation {number}.")
        return self._cached[1][number - first]

    def __iter__(self) -> Iterator[Generation]:
        return (self[number] for number in range(len(self)))

    def extend(self, generations: Sequence[Generation]) -> None:
        """Write consecutive generations, over any that had the same numbers."""
        while generations:
            offset = generations[0].number % BLOCK
            first, now = generations[0].number - offset, generations[: BLOCK - offset]
            self._write(first, [*(self[number] for number in range(first, first + offset)), *now])
            generations = generations[len(now) :]

    def cut(self, length: int) -> None:
        """Forget all but the first generations."""
        for path in sorted(self.folder.glob("*.npz"), reverse=True):
            if path.stem.isdigit() and int(path.stem) >= length:
                path.unlink()
        if length % BLOCK:
            self.extend([self[length - 1]])

    def _path(self, first: int) -> Path:
        return self.folder / f"{first:08d}.npz"

    def _write(self, first: int, block: list[Generation]) -> None:
        columns = {name: np.array([getattr(each, name) for each in block]) for name in _COLUMNS}
        champions = [np.array(genes) for genes in zip(*(each.champions for each in block), strict=True)]
        census = {"census": np.array([each.census for each in block])} if block[0].census else {}
        save_archive(self._path(first), columns | {"champions": champions} | census)
        self._cached = first, block

    def _read(self, first: int) -> list[Generation]:
        data = load_archive(self._path(first))
        try:
            rows = zip(*(data[name].tolist() for name in _COLUMNS), zip(*data["champions"], strict=True), strict=True)
            counted = data["census"].tolist() if "census" in data else [()] * len(data["means"])
            census = [tuple(map(Census._make, roles)) for roles in counted]
            return [
                Generation(
                    number, tuple(means), tuple(bests), champions, difficulty, episodes, (), census[number - first]
                )
                for number, (means, bests, difficulty, episodes, champions) in enumerate(rows, first)
            ]
        except (LookupError, TypeError, ValueError, AttributeError):
            raise GridvisionError(f"{self._path(first)}: is not a block of a run's history.") from None


_COLUMNS = ("means", "bests", "difficulty", "episodes")
