"""A study's `[sweep]`: lists of values, crossed into conditions."""

import json
import math
import re
import zlib
from collections.abc import Iterable
from itertools import product
from pathlib import PureWindowsPath
from typing import Any

from gridvision.atomic_writes import as_bytes
from gridvision.errors import SettingError, brief
from scenarios.config.documents import Table
from scenarios.config.layers import dotted_items
from scenarios.storage.studies import MAX_CONDITIONS, FactorLevel


def cells_of(sweep: Table, groups: int) -> list[Table]:
    """Every combination of the values, by dotted key. Each is to be run in so many named conditions."""
    factors: Table = {}
    for key, values in dotted_items(sweep):
        if key in factors:
            raise SettingError(f"sweep.{key}", "is given twice.")
        if not (isinstance(values, list) and values):
            raise SettingError(f"sweep.{key}", f"must be a list of values, as in [4, 8, 12], but is {brief(values)}.")
        factors[key] = values
    sizes = [*([groups] if groups > 1 else []), *map(len, factors.values())]
    if (count := math.prod(sizes)) > MAX_CONDITIONS:
        total = f"{count:,}" if count < 10**18 else f"about 10^{math.log10(count):.0f}"
        raise SettingError(
            "sweep",
            f"makes {total} conditions ({' × '.join(map(str, sizes))}), over the limit of {MAX_CONDITIONS:,}. "
            "Sweep fewer settings, or fewer values.",
        )
    for key, values in factors.items():
        _refuse_repeats(key, values)
    return [dict(zip(factors, values, strict=True)) for values in product(*factors.values())]


def level_of(value: Any) -> FactorLevel:
    """A value as a table's column holds it. A list or a table becomes text."""
    return value if isinstance(value, str | int | float) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def without_paths(value: Any) -> Any:
    """Names and tables may be sent to others. So a file outside the study's folder goes by its name and a tag."""
    if isinstance(value, dict):
        return {key: without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return [without_paths(each) for each in value]
    if isinstance(value, str) and re.match(r"(~|\.\.|[A-Za-z]:)?[/\\]", value):
        return f"{PureWindowsPath(value).name} ({zlib.crc32(as_bytes(value)):08x})"
    return value


def name_of(cell: Table) -> str:
    """It decides the cell's seeds and folder, so it depends neither on the other values nor on the factors' order."""
    return ", ".join(f"{key}={as_written(level_of(cell[key]))}" for key in sorted(cell))


def as_written(level: FactorLevel) -> str:
    return str(level).lower() if isinstance(level, bool) else str(level)


def refuse_override(swept: Iterable[str], overrides: Table, who: str) -> None:
    """A setting that is both swept and fixed would leave a column that tells a lie."""
    for fixed, key in product(dict(dotted_items(overrides)), swept):
        if fixed == key or key.startswith(f"{fixed}."):
            raise SettingError(f"sweep.{key}", f"is also set by {who}. Leave it out of one of them.")


def _refuse_repeats(key: str, values: list[Any]) -> None:
    seen: set[FactorLevel] = set()
    for level in map(level_of, values):
        if seen & (forms := {level, as_written(level)}):
            raise SettingError(f"sweep.{key}", f"has {brief(level)} twice. For more runs, raise replicates.")
        seen |= forms
