"""XPilot's format."""

from gridvision.errors import GridvisionError
from gridvision.maps.grid import Map, Mark, read_rows, size_in

_XPILOT = dict.fromkeys("xsawq#!", Mark.WALL) | dict.fromkeys("_0123456789", Mark.START)
_XPILOT_SIMPLIFIED = {
    "half blocks are taken as whole": "sawq",
    "wormholes are ignored": "@()",
    "cannons are ignored": "rdfc",
    "gravity is ignored": "+-><ijkm",
}


def parse_xpilot(lines: list[str], name: str) -> Map:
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
    width, height = size_in(options, "mapWidth", "mapHeight", name)
    rows = [row[:width].ljust(width) for row in (rows + [""] * height)[:height]]
    letters = set("".join(rows))
    simplified = [note for note, signs in _XPILOT_SIMPLIFIED.items() if letters & set(signs)]
    if options.get("edgewrap", "").lower() in ("yes", "true", "on"):
        simplified.append("the edges do not wrap")
    if options.get("gravity", "0").strip("+-0."):
        simplified.append("gravity is ignored")
    legend = dict.fromkeys(letters, Mark.OPEN) | _XPILOT
    return Map(name, read_rows(rows, width, legend, name, 1), "XPilot", tuple(dict.fromkeys(simplified)))
