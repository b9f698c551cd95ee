"""Maps, with a file for each format. The format is told from the content."""

import re

from gridvision.errors import GridvisionError
from gridvision.maps.grid import FORMATS, LETTERS, MAX_SIDE, Map, Mark
from gridvision.maps.moving_ai import parse_moving_ai
from gridvision.maps.text import parse_text
from gridvision.maps.xpilot import parse_xpilot

__all__ = ["MAX_SIDE", "Map", "Mark", "parse_map"]


def parse_map(text: str, name: str = "map") -> Map:
    """Read a map from its text. `name` stands for the file in messages."""
    lines = text.split("\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise GridvisionError(f"{name}, line 1, column 1: the map is empty. Draw it with # for a wall and . for floor.")
    if re.search(r"(?im)^[ \t]*map[ \t]*(data|width|height)[ \t]*:", text):
        return parse_xpilot(lines, name)
    if re.match(r"(?i)\s*(type|height|width)\s", text):
        return parse_moving_ai(lines, name)
    try:
        return parse_text(text.split("\n"), name)
    except GridvisionError as error:
        if 2 * sum(map(text.count, LETTERS.values())) > len("".join(text.split())):
            raise
        raise GridvisionError(f"{error} {FORMATS}") from None  # it may be no map at all
