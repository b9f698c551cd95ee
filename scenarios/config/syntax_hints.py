"""What to add to a parser's complaint about TOML or JSON: the line at which it stopped."""

import re

SHOWN = 100  # characters of a line

_WINDOWS_PATH = re.compile(r'"[^"]*\\[^"]*"')


def line_at_fault(text: str, error: ValueError) -> str:
    if place := re.search(r"line (\d+),? column (\d+)", str(error)):
        line, column = text.split("\n")[: int(place[1])][-1], int(place[2])
    elif "end of document" in str(error):
        line, column = text.rstrip().rpartition("\n")[2], 0
    else:
        return ""
    start = max(column - SHOWN // 2, 0) if len(line) > SHOWN else 0
    return quoted(line[start : start + SHOWN].strip())


def quoted(line: str) -> str:
    """The line, set apart. If it has a path with backslashes, also how to write that."""
    fixed = _WINDOWS_PATH.sub(lambda path: re.sub(r"\\+", "/", path[0]), line)
    advice = f"\nIn double quotes, a backslash begins an escape. Use forward slashes:\n    {fixed}"
    return f"\n    {line}" + advice * (fixed != line)
