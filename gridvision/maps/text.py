"""Our own format: a map drawn in letters."""

from gridvision.maps.grid import Map, Mark, check_size, read_rows

_OURS = {"#": Mark.WALL, ".": Mark.OPEN, " ": Mark.OPEN, "S": Mark.START, "E": Mark.ENEMY, "G": Mark.GOAL}


def parse_text(lines: list[str], name: str) -> Map:
    first = next(number for number, line in enumerate(lines) if line)
    rows = lines[first:]
    width = max(len(row.rstrip(" ")) for row in rows)  # spaces that trail past every row are no cells
    check_size(width, len(rows), name)
    return Map(name, read_rows([row[:width] for row in rows], width, _OURS, name, first + 1))
