"""A map, and what its formats share."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gridvision.errors import GridvisionError, brief

MAX_SIDE = 2048
MAX_CELLS = 32 * MAX_SIDE**2  # in all of a level's layers, and again under all of its objects
MOST_LISTED = 12
FORMATS = (
    "The supported map formats are Tiled (.tmx, .tmj), LDtk (.ldtk), images (PNG, PGM, BMP, GIF), CSV, "
    "Moving AI (.map), XPilot (.xp), and text with # for a wall and . for an open cell."
)


class Mark(IntEnum):
    """What a map says about a cell. All but walls are open."""

    OPEN = 0
    WALL = 1
    START = 2  # of the avatar, the shooter or the ship
    ENEMY = 3  # where the animals or the room's enemy start
    GOAL = 4


LETTERS = dict(zip(Mark, ".#SEG", strict=True))


@dataclass(frozen=True, eq=False)
class Map:
    """A grid of marks, indexed [y, x] from the top left. Whatever lies outside it is wall."""

    name: str
    marks: np.ndarray
    format: str = "gridvision"
    simplified: tuple[str, ...] = ()  # features of the file that no world has
    taken: tuple[str, ...] = ()  # what in a level file was taken for walls and zones
    margin: np.ndarray | None = None  # whether each cell is a blank beyond the outer wall, where nobody starts
    seed: int | None = None  # from which it was generated, if it was

    @property
    def walls(self) -> np.ndarray:
        return self.marks == Mark.WALL

    @property
    def digest(self) -> str:
        """The same for the same cells, however the file was saved."""
        return hashlib.sha256(f"{self.marks.shape}".encode() + self.marks.tobytes()).hexdigest()[:16]

    @property
    def text(self) -> str:
        """The map in our own format."""
        letters = np.frombuffer("".join(LETTERS.values()).encode(), np.uint8)[self.marks]
        return "".join(f"{row.tobytes().decode()}\n" for row in letters)


def listed(items: Iterable[object]) -> str:
    """Some layers, levels or objects, for a message."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - MOST_LISTED:,} more" if len(texts) > MOST_LISTED else ""
    return ", ".join(texts[:MOST_LISTED]) + more


def tally(labels: Iterable[str]) -> str:
    """Some names for a message, each once, with its count."""
    return listed(label if count == 1 else f"{label} × {count:,}" for label, count in Counter(labels).items())


def size_in(header: dict[str, str], width_key: str, height_key: str, name: str) -> tuple[int, int]:
    sides = []
    for key in (width_key, height_key):
        value = header.get(key.lower(), "")
        if not re.fullmatch(r"[0-9]{1,18}", value) or int(value) == 0:
            raise GridvisionError(f"{name}: {key} must be a whole number above 0, but is {brief(value)}.")
        sides.append(int(value))
    check_size(sides[0], sides[1], name)
    return sides[0], sides[1]


def check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise GridvisionError(f"{name}: is {width} × {height} cells, over the limit of {MAX_SIDE} × {MAX_SIDE}.")


def check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise GridvisionError(f"{name}: its layers unpack to {count:,} cells, over the limit of {MAX_CELLS:,}.")


def read_rows(rows: list[str], width: int, legend: dict[str, Mark], name: str, first_line: int) -> np.ndarray:
    for number, row in enumerate(rows, first_line):
        if unknown := set(row) - legend.keys():
            column = min(map(row.index, unknown))
            what = "a tab" if row[column] == "\t" else repr(row[column])
            raise GridvisionError(
                f"{name}, line {number}, column {column + 1}: {what} is not a cell. "
                f"Use one of {', '.join(repr(letter) for letter in legend if not letter.islower())}."
            )
    for number, row in enumerate(rows, first_line):
        if len(row) != width:
            raise GridvisionError(
                f"{name}, line {number}, column {min(len(row), width) + 1}: "
                f"this row has {len(row)} cells, but the map is {width} wide. Make every row the same length."
            )
    marks = "".join(rows).translate({ord(letter): int(mark) for letter, mark in legend.items()})
    return np.frombuffer(marks.encode("ascii"), np.uint8).reshape(len(rows), width)


def beyond_outer_wall(rows: list[str], marks: np.ndarray) -> np.ndarray | None:
    """The spaces round a drawing that one wall closes in. None if there is no such wall."""
    from scipy import ndimage

    spaces = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8).reshape(marks.shape) == ord(" ")
    walls = marks == Mark.WALL

    regions, _ = ndimage.label(np.pad(~walls, 1, constant_values=True))
    outside = (regions == regions[0, 0])[1:-1, 1:-1]
    encloses = (~outside & ~walls).any() and ndimage.label(~outside, np.ones((3, 3)))[1] == 1
    return outside if encloses and spaces[outside].all() else None
