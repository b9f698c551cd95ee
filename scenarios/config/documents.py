"""TOML and JSON as tables of plain values, or one message that says what is wrong with the file."""

import json
import re
import tomllib
from collections.abc import Iterable
from datetime import date, time
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, brief
from gridvision.files import read_text
from scenarios.config.syntax_hints import SHOWN, line_at_fault, quoted

Table = dict[str, Any]

MAX_NESTING = 16
MAX_DIGITS = 1000

_ALWAYS_TEXT = ("name", "description")
_FILE_KEY = re.compile(r"(world\.)?map|(roles\.[\w-]+\.)?agent|extends|scenario")
_CODE = re.compile(r"(?s).{1,300}\.py:\w+")
_ESCAPED = re.compile("[\b\t\n\f\r]")
_ENDLESS_KEY = re.compile(r"^[ \t\[]*+(?:[\w-]++\.){2000}", re.MULTILINE)  # tomllib takes its length squared
_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_TOO_LARGE = 10**MAX_DIGITS


def read_table(path: Path) -> Table:
    return parse_table(read_text(path), str(path))


def read_versioned(path: Path, newest: int) -> Table:
    """Read a file that is in a format up to `newest`."""
    table = read_table(path)
    check_format(table, newest, str(path))
    return table


def parse_table(text: str, name: str) -> Table:
    """Read JSON if the text opens with a brace, else TOML."""
    is_json = text.lstrip().startswith("{")
    too_deep = GridvisionError(f"{name}: is nested deeper than the limit of {MAX_NESTING} levels.")
    if not is_json and _ENDLESS_KEY.search(text):
        raise too_deep
    try:
        table = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        hint = " It holds no-break spaces, as text from a web page may. Type plain ones." if "\xa0" in text else ""
        hint += line_at_fault(text, error)
        raise GridvisionError(f"{name}: is not valid {'JSON' if is_json else 'TOML'}: {error}.{hint}") from None
    level: list[tuple[str, Any]] = [("", table)]
    for _ in range(MAX_NESTING):
        level = [(key, item) for each in level for key, item in _items(*each) if _is_container(item, key, name, text)]
    if level:
        raise too_deep
    return table


def _items(key: str, container: Table | list[Any]) -> Iterable[tuple[str, Any]]:
    """What is inside, each under the nearest key. A table's keys are text, and so are items too."""
    if isinstance(container, list):
        return zip(repeat(key), container)
    return chain(zip(container, container, strict=True), container.items())


def _is_container(item: object, key: str, name: str, text: str) -> bool:
    """Refuse on the way the values that a parser takes, but that were not meant or could not be saved again."""
    if isinstance(item, str) and _names_a_file(key, item) and _ESCAPED.search(item):
        _refuse_escape(item, name, text)
    if isinstance(item, str) and (odd := _NO_TEXT.search(item)):
        problem = f"holds {odd[0]!r}, which is not a valid character. Remove it"
    elif isinstance(item, int) and abs(item) >= _TOO_LARGE:
        problem = f"is a number over the limit of {MAX_DIGITS:,} digits"
    elif isinstance(item, date | time):
        problem = "is a date or a time. If it is meant as text, put it in quotes"
    else:
        return isinstance(item, dict | list)
    raise GridvisionError(f"{name}: {brief(key)} {problem}.")


def _names_a_file(key: str, value: str) -> bool:
    return bool(_FILE_KEY.fullmatch(key) or _CODE.fullmatch(value))


def _refuse_escape(path: str, name: str, text: str) -> None:
    """Windows' maps\\test.txt parses, but with a tab in it."""
    written = json.dumps(path, ensure_ascii=False)
    for number, line in enumerate(text.split("\n"), 1):
        if written in line:
            line = line.strip() if len(line) <= SHOWN else written
            raise GridvisionError(f"{name}, line {number}:{quoted(line)}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Table:
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {brief(key)} is given twice")
        table[key] = value
    return table


def parse_value(text: str, key: str = "") -> Any:
    """Read the right side of KEY=VALUE: TOML if it is that, else plain text, which needs no quotes."""
    if key in _ALWAYS_TEXT and not text.startswith(("'", '"')):
        return text
    try:
        return parse_table(f"value = {text}", "--set")["value"]
    except GridvisionError:
        if text in ("True", "False"):
            return text == "True"
        if text.startswith("[") and text.endswith("]"):
            return [item.strip() for item in text[1:-1].split(",")]
        return text


def check_format(table: Table, newest: int, name: str) -> None:
    """Refuse a file that a later release wrote."""
    version = table.get("format", 1)
    if type(version) not in (int, float):
        raise GridvisionError(f"{name}: format: must be a number, such as {newest}, but is {brief(version)}.")
    if version not in range(1, newest + 1):
        raise GridvisionError(
            f"{name}: is in format {brief(version)}, and this release reads up to format {newest}. "
            "If a newer gridvision wrote it, upgrade."
        )


def to_json(table: Table) -> str:
    """One key a line, so that a long list of genes stays out of the way."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in table.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
