"""Maps, in our text format, Moving AI's and XPilot's. The format is told from the content."""

import hashlib
import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gridvision.errors import GridvisionError, brief

MAX_SIDE = 2048


class Mark(IntEnum):
    """What a map says about a cell. All but walls are open."""

    OPEN = 0
    WALL = 1
    START = 2  # of the avatar, the shooter or the ship
    ENEMY = 3  # where the animals or the room's enemy start
    GOAL = 4


@dataclass(frozen=True, eq=False)
class Map:
    """A grid of marks, indexed [y, x] from the top left. Whatever lies outside it is wall."""

    name: str
    marks: np.ndarray
    format: str = "gridvision"
    simplified: tuple[str, ...] = ()  # features of the file that no world has

    @property
    def walls(self) -> np.ndarray:
        return self.marks == Mark.WALL

    @property
    def digest(self) -> str:
        """The same for the same cells, however the file was saved."""
        return hashlib.sha256(f"{self.marks.shape}".encode() + self.marks.tobytes()).hexdigest()[:16]


_OURS = {"#": Mark.WALL, ".": Mark.OPEN, " ": Mark.OPEN, "S": Mark.START, "E": Mark.ENEMY, "G": Mark.GOAL}
_MOVING_AI = dict.fromkeys(".GSgs", Mark.OPEN) | dict.fromkeys("@OTWotw", Mark.WALL)
_XPILOT = dict.fromkeys("xsawq#!", Mark.WALL) | dict.fromkeys("_0123456789", Mark.START)
_XPILOT_SIMPLIFIED = {
    "half blocks are taken as whole": "sawq",
    "wormholes are ignored": "@()",
    "cannons are ignored": "rdfc",
    "gravity is ignored": "+-><ijkm",
}


def parse_map(text: str, name: str = "map") -> Map:
    """Read a map from its text. `name` stands for the file in messages."""
    lines = text.split("\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise GridvisionError(f"{name}, line 1, column 1: the map is empty. Draw it with # for a wall.")
    if re.search(r"(?im)^[ \t]*map[ \t]*(data|width|height)[ \t]*:", text):
        return _parse_xpilot(lines, name)
    if re.match(r"(?i)\s*(type|height|width)\s", text):
        return _parse_moving_ai(lines, name)
    return _parse_ours(lines, name)


def _parse_ours(lines: list[str], name: str) -> Map:
    first = next(number for number, line in enumerate(lines) if line)
    rows = lines[first:]
    width = max(len(row.rstrip(" ")) for row in rows)  # spaces that trail past every row are no cells
    _check_size(width, len(rows), name)
    return Map(name, _read_rows([row[:width] for row in rows], width, _OURS, name, first + 1))


def _parse_moving_ai(lines: list[str], name: str) -> Map:
    header: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        key, _, value = " ".join(line.lower().split()).partition(" ")
        if key == "map":
            break
        if key not in ("type", "height", "width", ""):
            raise GridvisionError(f"{name}, line {number}, column 1: expected type, height, width or map.")
        header[key] = value
    else:
        raise GridvisionError(f"{name}, line {len(lines)}: the header never ends with the line 'map'.")
    if (layout := header.get("type", "octile")) != "octile":
        raise GridvisionError(f"{name}: Moving AI maps of type {brief(layout)} are not read, only 'octile'.")
    width, height = _size(header, "width", "height", name)
    rows = [row.rstrip() for row in lines[number:]]
    if len(rows) != height:
        line_number = number + min(len(rows), height) + 1
        raise GridvisionError(
            f"{name}, line {line_number}, column 1: the header promises {height} rows, but {len(rows)} follow."
        )
    return Map(name, _read_rows(rows, width, _MOVING_AI, name, number + 1), "Moving AI")


def _parse_xpilot(lines: list[str], name: str) -> Map:
    options: dict[str, str] = {}
    rows: list[str] | None = None
    remaining = iter(lines)
    for line in remaining:
        key, _, value = line.partition("#")[0].partition(":")
        key, value = "".join(key.lower().split()), value.strip()
        options[key] = value
        if value.lower().startswith("\\multiline:"):
            whole = line.split(":", 2)[2].strip()  # a # after the colon may be a comment, or part of the tag
            tags, block = {whole, value.partition(":")[2].strip() or whole}, []
            for row in remaining:
                if row.rstrip() in tags:
                    break
                block.append(row)
            if key == "mapdata":
                rows = block
    if rows is None:
        raise GridvisionError(f"{name}: an XPilot map needs a line 'mapData: \\multiline: TAG' before its rows.")
    width, height = _size(options, "mapWidth", "mapHeight", name)
    rows = [row[:width].ljust(width) for row in (rows + [""] * height)[:height]]
    letters = set("".join(rows))
    simplified = [note for note, signs in _XPILOT_SIMPLIFIED.items() if letters & set(signs)]
    if options.get("edgewrap", "").lower() in ("yes", "true", "on"):
        simplified.append("the edges do not wrap")
    if options.get("gravity", "0").strip("+-0."):
        simplified.append("gravity is ignored")
    legend = dict.fromkeys(letters, Mark.OPEN) | _XPILOT
    return Map(name, _read_rows(rows, width, legend, name, 1), "XPilot", tuple(dict.fromkeys(simplified)))


def _size(header: dict[str, str], width_key: str, height_key: str, name: str) -> tuple[int, int]:
    sides = []
    for key in (width_key, height_key):
        value = header.get(key.lower(), "")
        if not re.fullmatch(r"[0-9]{1,18}", value) or int(value) == 0:
            raise GridvisionError(f"{name}: {key} must be a whole number above 0, but is {brief(value)}.")
        sides.append(int(value))
    _check_size(sides[0], sides[1], name)
    return sides[0], sides[1]


def _check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise GridvisionError(f"{name}: is {width} × {height} cells, over the limit of {MAX_SIDE} × {MAX_SIDE}.")


def _read_rows(rows: list[str], width: int, legend: dict[str, Mark], name: str, first_line: int) -> np.ndarray:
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
                f"this row has {len(row)} cells, but the map is {width} wide. Make every row as long."
            )
    marks = "".join(rows).translate({ord(letter): int(mark) for letter, mark in legend.items()})
    return np.frombuffer(marks.encode("ascii"), np.uint8).reshape(len(rows), width)
