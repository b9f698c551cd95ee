"""CSV with a number for each cell, as a spreadsheet, Tiled or LDtk saves it."""

import csv
import math
import re
from itertools import chain

import numpy as np

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import LETTERS, MAX_SIDE, Map, Mark, check_size

_WORDS = {"": Mark.OPEN, "X": Mark.WALL, "FALSE": Mark.OPEN, "TRUE": Mark.WALL}
_WORDS |= {letter: mark for mark, letter in LETTERS.items()}

Row = tuple[int, list[str]]  # its line, and its cells


def is_sheet(text: str) -> bool:
    """Whether it opens with a line of numbers."""
    first = text.lstrip("\n ")[:200].partition("\n")[0]
    return bool(re.fullmatch(r'sep=.|[-+.,;\t "\deE]+', first) and re.search(r"[,;]|\d\s+[-\d]|^sep", first))


def read_sheet(text: str, name: str) -> Map:
    rows = _without_margins(_rows(text, name))
    width = len(rows[0][1])
    check_size(width, len(rows), name)
    values = {cell: _value(cell) for cell in set(chain.from_iterable(cells for _, cells in rows))}
    for line, cells in rows:
        for column in (column for column, cell in enumerate(cells) if values[cell] is None):
            raise GridvisionError(
                f"{name}, line {line}, column {column + 1}: {brief(cells[column])} is not a cell. A CSV map has no "
                "title or headings: only numbers, with 0, -1 or nothing for an open cell, and S, E or G for a zone."
            )
    for line, cells in rows:
        if len(cells) != width:
            raise GridvisionError(
                f"{name}, line {line}: this row has {len(cells)} cells, but the first has {width}. "
                "Make every row the same length, or check whether the file was cut short."
            )
    if width > 4 and rows[0][1] in ([*map(str, range(first, first + width))] for first in (0, 1)):
        raise GridvisionError(f"{name}, line {rows[0][0]}: this row numbers the columns. Save it without headings.")
    numbers = {cell: _number(cell) for cell in values}
    if set(numbers.values()) == {-1, 0, 100}:
        raise GridvisionError(
            f"{name}: holds only -1, 0 and 100. If it comes from ROS, where 0 is open, replace -1 with 100. "
            "If it comes from Tiled, where -1 is open, replace 0 with 100."
        )
    if counts_from_zero := -1 in numbers.values():  # as Tiled does, which writes -1 for no tile
        values |= {cell: Mark.WALL for cell, number in numbers.items() if number == 0}
    marks = np.array([[values[cell] for cell in cells] for _, cells in rows], np.uint8)
    if (marks == Mark.WALL).all():
        raise GridvisionError(f"{name}: no cell is empty, 0 or -1, so all of it is wall.")
    return Map(name, marks, "CSV", taken=(f"walls: the cells that are not empty or {-1 if counts_from_zero else 0}",))


def _rows(text: str, name: str) -> list[Row]:
    """Split at semicolons or tabs if there are any, since a comma may then be a decimal point."""
    if text.count("\n") > 4 * MAX_SIDE:
        raise GridvisionError(f"{name}: has more rows than the limit of {MAX_SIDE}.")
    separator = next((each for each in ";\t,|" if each in text.strip()), " ")
    lines = [line.strip() if separator == " " else line for line in re.sub(r"\Asep=.", "", text).split("\n")]
    check_size(1 if separator == " " else max(line.count(separator) for line in lines), 1, name)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise GridvisionError(f"{name}, line {reader.line_num}: is not valid CSV: {error}.") from None
    if not any(any(cells) for _, cells in rows):
        raise GridvisionError(f"{name}: the map is empty. Put 1 in a cell for a wall.")
    return [(line, cells) for line, cells in rows if len(cells) > 1 or any(cells)]


def _without_margins(rows: list[Row]) -> list[Row]:
    """Empty cells round a table that has none within it are no part of the map, as after a comma that ends a row."""
    used = [(line, cells) for line, cells in rows if any(cells)]
    left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in used)
    right = max(len(cells) - next(at for at, cell in enumerate(reversed(cells)) if cell) for _, cells in used)
    inner = [(line, cells[left:right]) for line, cells in used]
    is_margin = all(all(cells) for _, cells in inner) and any(_value(c) == Mark.OPEN for _, row in inner for c in row)
    return inner if is_margin else rows


def _value(cell: str) -> Mark | None:
    if cell.upper() in _WORDS:
        return _WORDS[cell.upper()]
    if (number := _number(cell)) is None:
        return None
    return Mark.OPEN if number in (0, -1) or math.isnan(number) else Mark.WALL


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
