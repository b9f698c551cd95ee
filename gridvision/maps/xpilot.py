"""XPilot's format."""

from collections.abc import Iterator

from gridvision.errors import GridvisionError
from gridvision.maps.grid import Map, Mark, beyond_outer_wall, read_rows, size_in

_DEFAULTS = {"mapwidth": "100", "mapheight": "100", "gravity": "-0.14", "edgewrap": "no"}  # XPilot's own
_XPILOT = dict.fromkeys("xsawq#!", Mark.WALL) | dict.fromkeys("_0123456789", Mark.START)
_XPILOT_SIMPLIFIED = {
    "half blocks are treated as full blocks": "sawq",
    "wormholes are ignored": "@()",
    "cannons are ignored": "rdfc",
    "gravity is ignored": "+-><ijkm",
}
_OVERRIDE, _MULTILINE = "\\override:", "\\multiline:"


def parse_xpilot(lines: list[str], name: str) -> Map:
    options = _DEFAULTS | _options(lines)
    if "mapdata" not in options:
        raise GridvisionError(f"{name}: an XPilot map needs a line 'mapData: \\multiline: TAG' before its rows.")
    width, height = size_in(options, "mapWidth", "mapHeight", name)
    rows = [row[:width].ljust(width) for row in (options["mapdata"].split("\n") + [""] * height)[:height]]
    letters = set("".join(rows))
    simplified = [note for note, signs in _XPILOT_SIMPLIFIED.items() if letters & set(signs)]
    if options["edgewrap"].lower() in ("yes", "true", "on"):
        simplified.append("the edges do not wrap")
    if options["gravity"].strip("+-0."):
        simplified.append("gravity is ignored")
    marks = read_rows(rows, width, dict.fromkeys(letters, Mark.OPEN) | _XPILOT, name, 1)
    return Map(name, marks, "XPilot", tuple(dict.fromkeys(simplified)), margin=beyond_outer_wall(rows, marks))


def _options(lines: list[str]) -> dict[str, str]:
    """The last value given for each name, unless an earlier one overrides it."""
    usual: dict[str, str] = {}
    overriding: dict[str, str] = {}
    remaining = iter(lines)
    for line in remaining:
        key, _, value = line.partition("#")[0].partition(":")
        key, value = "".join(key.lower().split()), value.strip()
        if overrides := value.lower().startswith(_OVERRIDE):
            value = value[len(_OVERRIDE) :].strip()
        if value.lower().startswith(_MULTILINE):
            whole = line.split(":", 2 + overrides)[-1].strip()  # a # may begin a comment, or be part of the tag
            value = "\n".join(_until({whole, value[len(_MULTILINE) :].strip() or whole}, remaining))
        elif key == "mapdata":
            continue
        if overrides:
            overriding.setdefault(key, value)
        usual[key] = value
    return usual | overriding


def _until(tags: set[str], lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.rstrip() in tags:
            return
        yield line
