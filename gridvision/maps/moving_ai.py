"""The format of Moving AI's pathfinding benchmarks."""

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import Map, Mark, read_rows, size_in

_MOVING_AI = dict.fromkeys(".GSgs", Mark.OPEN) | dict.fromkeys("@OTWotw", Mark.WALL)


def parse_moving_ai(lines: list[str], name: str) -> Map:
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
        raise GridvisionError(f"{name}: Moving AI maps of type {brief(layout)} are not supported, only 'octile'.")
    width, height = size_in(header, "width", "height", name)
    rows = [row.rstrip() for row in lines[number:]]
    if len(rows) != height:
        line_number = number + min(len(rows), height) + 1
        raise GridvisionError(
            f"{name}, line {line_number}, column 1: the header promises {height} rows, but {len(rows)} follow."
        )
    return Map(name, read_rows(rows, width, _MOVING_AI, name, number + 1), "Moving AI")
