"""Levels that are made from a seed: rooms, caves, pillars and mazes.

They use only whole numbers and a generator of our own, so a seed gives the same level on every machine.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gridvision.errors import GridvisionError, brief, suggest
from gridvision.maps.grid import Map, Mark

PREFIX = "generated:"
USUAL_SIDE, MIN_SIDE, MAX_SIDE = 40, 16, 256
MAX_SEED = 2**32 - 1
START_CELLS = 12  # S has this many cells, and E at least as many
APART = 14  # cells in a straight line between S and E, on a level that is large enough


class Dice:
    """SplitMix64."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def bits(self) -> int:
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + self.bits() % (high - low + 1)


def _rooms(dice: Dice, width: int, height: int) -> np.ndarray:
    """Split in two until no side is over a limit, with a door or two in each new wall."""
    walls, limit = np.zeros((height, width), bool), dice.between(11, 16)
    waiting = [walls[1:-1, 1:-1]]
    doors = []
    while waiting:
        room = waiting.pop()
        room = room.T if room.shape[0] > room.shape[1] else room
        if room.shape[1] > limit:
            at = dice.between(4, room.shape[1] - 5)
            room[:, at] = True
            waiting += [room[:, :at], room[:, at + 1 :]]
            for _ in range(1 + (len(room) > limit)):
                wide = dice.between(1, 2)
                top = dice.between(0, len(room) - wide)
                doors.append(room[top : top + wide, at - 1 : at + 2])
    for door in doors:  # last, and a cell deep on each side, in case a later wall ends against it
        door[:] = False
    return walls


def _caves(dice: Dice, width: int, height: int) -> np.ndarray:
    """45% wall, smoothed four times."""
    draws = b"".join(dice.bits().to_bytes(8, "little") for _ in range(width * height // 8 + 1))
    walls = np.frombuffer(draws, np.uint8)[: width * height].reshape(height, width) < 115
    for _ in range(4):
        framed = np.pad(walls, 1, constant_values=True).astype(np.uint8)
        walls = np.sum([framed[y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0) >= 5
    return walls


def _pillars(dice: Dice, width: int, height: int) -> np.ndarray:
    """25 to 60 blocks for every 1,600 cells, of 1 to 3 cells a side."""
    walls = np.zeros((height, width), bool)
    for _ in range(dice.between(25, 60) * width * height // USUAL_SIDE**2):
        across, down = dice.between(1, 3), dice.between(1, 3)
        x, y = dice.between(1, width - 1 - across), dice.between(1, height - 1 - down)
        walls[y : y + down, x : x + across] = True
    return walls


def _maze(dice: Dice, width: int, height: int) -> np.ndarray:
    """Depth first, with corridors two cells wide."""
    walls, columns, rows = np.ones((height, width), bool), (width - 1) // 3, (height - 1) // 3
    path = [(dice.between(0, columns - 1), dice.between(0, rows - 1))]
    visited = set(path)
    while path:
        x, y = path[-1]
        around = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        onward = [each for each in around if each not in visited and 0 <= each[0] < columns and 0 <= each[1] < rows]
        if not onward:
            path.pop()
            continue
        to_x, to_y = onward[dice.between(0, len(onward) - 1)]
        walls[3 * min(y, to_y) + 1 : 3 * max(y, to_y) + 3, 3 * min(x, to_x) + 1 : 3 * max(x, to_x) + 3] = False
        visited.add((to_x, to_y))
        path.append((to_x, to_y))
    return walls


KINDS: dict[str, Callable[[Dice, int, int], np.ndarray]] = {
    "rooms": _rooms,
    "caves": _caves,
    "pillars": _pillars,
    "maze": _maze,
}


@dataclass(frozen=True)
class Generator:
    """A kind of level and its size. Call it with a seed. One that has a `seed` of its own always gives that level."""

    kind: str
    width: int = USUAL_SIDE
    height: int = USUAL_SIDE
    seed: int | None = None

    @classmethod
    def named(cls, name: str) -> "Generator":
        """Read a name such as generated:rooms, generated:caves:64x48 or generated:maze#17."""
        parts = re.fullmatch(
            r"generated:(\w*)(?::(\d{1,9})[x×](\d{1,9}))?(?:#(\d{1,20}))?", name.lower().replace(" ", "")
        )
        if not parts:
            raise GridvisionError(
                f"{brief(name)} must be like generated:rooms, generated:rooms:64x48 or generated:rooms#17."
            )
        kind, (width, height) = parts[1], (int(side or USUAL_SIDE) for side in parts.group(2, 3))
        if kind not in KINDS:
            raise GridvisionError(f"{brief(kind)} is not a kind of generated level. {suggest(kind, KINDS)}")
        if not MIN_SIDE <= min(width, height) <= max(width, height) <= MAX_SIDE:
            raise GridvisionError(f"{name}: each side of a generated level is from {MIN_SIDE} to {MAX_SIDE} cells.")
        if int(parts[4] or 0) > MAX_SEED:
            raise GridvisionError(f"{name}: a level's seed is from 0 to {MAX_SEED:,}.")
        return cls(kind, width, height, None if parts[4] is None else int(parts[4]))

    def __str__(self) -> str:
        size = "" if self.width == self.height == USUAL_SIDE else f":{self.width}x{self.height}"
        return f"{PREFIX}{self.kind}{size}" + ("" if self.seed is None else f"#{self.seed}")

    def label(self, seed: int) -> str:
        """The name of one level."""
        return str(replace(self, seed=seed) if self.seed is None else self)

    def __call__(self, seed: int) -> Map:
        seed = seed if self.seed is None else self.seed
        dice, name = Dice(seed), self.label(seed)
        while True:  # caves may fall apart
            walls = np.pad(KINDS[self.kind](dice, self.width, self.height)[1:-1, 1:-1], 1, constant_values=True)
            marks = with_zones(walls, dice)
            if marks is not None and (marks != Mark.WALL).sum() >= marks.size // 4:
                return Map(name, marks, seed=seed)


def is_generated(name: str) -> bool:
    return name.strip().lower().startswith(PREFIX)


def with_zones(walls: np.ndarray, dice: Dice) -> np.ndarray | None:
    """Put S round a random open cell, and wall up what cannot be reached from it. None if there is no room for E.

    E is all that lies at least 60% of the longest way from S, and is not near it in a straight line.
    """
    rows, columns = np.nonzero(~walls)
    if not len(rows):
        return None
    first = dice.between(0, len(rows) - 1)
    steps = _steps_from(walls, columns[first], rows[first])
    marks = np.where(steps < 0, Mark.WALL, Mark.OPEN).astype(np.uint8)
    nearest = np.argsort(np.where(steps < 0, steps.size, steps), axis=None, kind="stable")[:START_CELLS]
    y, x = np.arange(len(walls))[:, np.newaxis], np.arange(walls.shape[1])
    start_y, start_x = np.divmod(nearest.reshape(-1, 1, 1), len(x))
    gaps = ((x - start_x) ** 2 + (y - start_y) ** 2).min(axis=0)
    far = (5 * steps >= 3 * steps.max()) & (gaps > min(APART, 7 * min(walls.shape) // 20) ** 2)
    marks[far], marks.flat[nearest] = Mark.ENEMY, Mark.START
    return marks if far.sum() >= START_CELLS else None


def _steps_from(walls: np.ndarray, x: int, y: int) -> np.ndarray:
    """The length of the shortest way to each cell, side to side; or -1."""
    framed = np.pad(walls, 1, constant_values=True)
    width, steps = framed.shape[1], np.where(framed, -2, -1).ravel().tolist()
    queue = [int((y + 1) * width + x + 1)]
    steps[queue[0]] = 0
    for cell in queue:
        for beside in (cell + 1, cell + width, cell - 1, cell - width):
            if steps[beside] == -1:
                steps[beside] = steps[cell] + 1
                queue.append(beside)
    return np.maximum(np.reshape(steps, framed.shape)[1:-1, 1:-1], -1)
