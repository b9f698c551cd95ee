"""The usual slips in TOML and JSON that people write by hand, and how each line should have been written."""

import re
from collections.abc import Callable

SHOWN = 100  # characters of a line

_PATH = r'"[^"]*\\[^"]*"'
_QUOTED = re.compile(r"""("[^"]*"|'[^']*'|#.*)""")

Cure = tuple[str, str, str | Callable[[re.Match[str]], str]]  # the advice, a pattern, and what replaces it


def _forward_slashes(path: re.Match[str]) -> str:
    return re.sub(r"\\+", "/", path[0])


BACKSLASH: Cure = ("In double quotes, a backslash begins an escape. Use forward slashes", _PATH, _forward_slashes)
_OUTSIDE_QUOTES: list[Cure] = [
    ("Use straight quotes", "[“”„‘’‚«»]", '"'),  # noqa: RUF001
    ("Write true and false in small letters", r"(?i)\b(true|false)\b", lambda word: word[0].lower()),
    ("Use a plain minus sign", "[−–—]", "-"),
    ("Put a digit before the point", r"(?<![\w.])\.(?=\d)", "0."),
    ("Put a digit after the point", r"(?<=\d)\.(?![\w.])", ".0"),
    ("Leave out zeros before a number", r"(?<![\w.])(?<!\d,)0+(?=\d)", ""),
]
_TOML: list[Cure] = [
    ("Write a number without commas", r"(?<==) *[1-9]\d{0,2}(,\d{3})+ *$", lambda number: number[0].replace(",", "")),
    ("Use a decimal point", r"(= *-?\d+),(\d+ *)$", r"\1.\2"),
    ("Begin a comment with #", r"^(\s*)(;|//)", r"\1#"),
    ("Put = between a key and its value", r"^(\s*[\w.-]+)\s*:(?!.*=)", r"\1 ="),
    ("Put text in quotes", r"^([^=]*= *)(?!true\b|false\b)([^\W\d][^\"'#]*?)( *#.*)?$", r"\1'\2'\3"),
]
_JSON: list[Cure] = [("Use double quotes", "'", '"')]


def advice(text: str, error: ValueError, is_json: bool) -> str:
    """Show the line at which a parser stopped and, if the slip is a usual one, how to write it."""
    if text.lstrip().startswith("```"):
        return " Take out the lines of backticks, which were copied with it."
    if re.match(r"(\s*+(//|#).*+)++\s*+\{", text):
        return " It looks like JSON, which has no comments. Take them out."
    place = re.search(r"line (\d+),? column (\d+)", str(error))
    lines = text.split("\n")
    if place:
        line, column = lines[min(int(place[1]), len(lines)) - 1], int(place[2])
    elif "end of document" in str(error):
        line, column = text.rstrip().rpartition("\n")[2], 0
    else:
        return ""
    if is_json and line[column - 1 : column] in ("}", "]") and text[: getattr(error, "pos", 0)].rstrip().endswith(","):
        return " Take out the comma after the last item."
    start = max(column - SHOWN // 2, 0) if len(line) > SHOWN else 0
    line = line[start : start + SHOWN].strip()
    attempts = [
        *((cure, _cured_outside_quotes(line, cure)) for cure in _OUTSIDE_QUOTES),
        *((cure, cured(line, cure)) for cure in [BACKSLASH, *(_JSON if is_json else _TOML)]),
    ]
    return next((f"\n    {line}\n{cure[0]}:\n    {new}" for cure, new in attempts if new != line), f"\n    {line}")


def cured(line: str, cure: Cure) -> str:
    return re.sub(cure[1], cure[2], line)


def _cured_outside_quotes(line: str, cure: Cure) -> str:
    return "".join(part if index % 2 else cured(part, cure) for index, part in enumerate(_QUOTED.split(line)))
