"""Our own format: a map drawn in letters. A space may be floor, or only the margin round the drawing."""

from statistics import mode

from gridvision.maps.grid import Map, Mark, beyond_outer_wall, check_size, read_rows

_OURS = {"#": Mark.WALL, ".": Mark.OPEN, " ": Mark.OPEN, "S": Mark.START, "E": Mark.ENEMY, "G": Mark.GOAL}


def parse_text(lines: list[str], name: str) -> Map:
    """`lines` includes any blank ones at the end."""
    drawn = [number for number, line in enumerate(lines) if line.strip()]
    width = max(len(lines[number].rstrip(" ")) for number in drawn)
    first, last = _with_blank_rows(lines, drawn[0], -1, width), drawn[-1]
    rows = [line[:width] for line in lines[first : last + 1]]
    grid = _read(rows, width, name, first)
    full_width = mode(len(line) for line in lines if len(line) >= width)
    end = _with_blank_rows(lines, last, 1, full_width)
    if grid.margin is None:
        is_cropped = _has_spaces_for_floor([lines[number][:width] for number in range(drawn[0], last + 1)])
    else:  # only spaces that were padded both ways are surely meant
        is_cropped = full_width > width and end > last
    if not is_cropped:
        return grid
    first = _with_blank_rows(lines, drawn[0], -1, full_width)
    rows = [line[:full_width] for line in lines[first : end + 1]]
    return _read(rows, full_width, name, first)


def _read(rows: list[str], width: int, name: str, first: int) -> Map:
    check_size(width, len(rows), name)
    marks = read_rows(rows, width, _OURS, name, first + 1)
    return Map(name, marks, margin=beyond_outer_wall(rows, marks))


def _with_blank_rows(lines: list[str], number: int, step: int, width: int) -> int:
    """Go on from a line, over those that are whole rows of spaces."""
    while 0 <= number + step < len(lines) and len(line := lines[number + step]) >= width and not line.strip(" "):
        number += step
    return number


def _has_spaces_for_floor(rows: list[str]) -> bool:
    """Where all the floor is drawn in dots, spaces that trail after it are no cells."""
    indent = min(len(row) - len(row.lstrip(" ")) for row in rows)
    return any(" " in row[indent:] for row in rows) or not any("." in row for row in rows)
