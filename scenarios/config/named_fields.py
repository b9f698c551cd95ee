"""Named fields in a role's table, in place of genes: whole lists of parts, and changes to single fields."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from gridvision.errors import GridvisionError, SettingError, brief
from gridvision.notation import Notation, Part
from gridvision.plugin_errors import plugin_error, where
from scenarios.config.documents import Table

Changes = Mapping[tuple[str, ...], Any]  # by path, such as ("rule", "2", "ranges", "obstacle")


def is_parts(value: object) -> bool:
    """Whether a value is a list of tables, as named fields are."""
    return isinstance(value, list) and bool(value) and all(isinstance(part, dict) for part in value)


def read_fields(
    notation: Notation, parts: Any, genes: list[float] | None, changes: Changes, given: Table
) -> tuple[Table, list[float]]:
    """Return the options and genes that `parts`, or else `genes`, stand for once the changes are made.

    `given` holds the options that were set, as opposed to left at their defaults.
    """
    key, design = notation.key, notation.design
    if parts is not None and genes is not None:
        raise SettingError(key, "cannot be given as well as genes. Remove one or the other.")
    if parts is None:
        parts = _parts_of(notation, genes)
    if not is_parts(parts):
        raise SettingError(
            key, f"must be a list of tables, each with a header in double brackets, but is {brief(parts)}."
        )
    parts = deepcopy(parts)
    for path, value in changes.items():
        _change(notation, parts, path, value)
    if option := notation.size_option:
        size = notation.size(parts)
        if given.get(option, size) != size:
            raise SettingError(option, f"is {given[option]}, but {size} are written out. Leave it unset.")
        try:
            design = design.read(design.model_dump() | {option: size}, "")
        except SettingError as error:
            raise SettingError(key, f"the number written out sets {option}, which {error.problem}") from None
    try:
        genes = np.asarray(replace(notation, design=design).genes(parts)).tolist()
    except GridvisionError:
        raise
    except Exception as error:
        raise plugin_error(error, where(notation.genes)) from error
    return design.model_dump(mode="json"), genes


def _parts_of(notation: Notation, genes: list[float] | None) -> list[Part]:
    genome = notation.design.build(notation.spec).genome
    if genes is None:
        raise SettingError(notation.key, "cannot be changed: this role has no genes yet. Give it an agent first.")
    try:
        return notation.fields(genome.check(genes))
    except GridvisionError as error:
        raise SettingError("genes", str(error)) from None


def _change(notation: Notation, parts: list[Part], path: tuple[str, ...], value: object) -> None:
    numbers = {str(number): part for number, part in enumerate(parts, notation.first)}
    _, number, *names = path
    if number not in numbers or not names:
        span = f"{notation.first} to {notation.first + len(parts) - 1}"
        raise SettingError(".".join(path), f"must name a field of one {notation.key}, and they are numbered {span}.")
    table = numbers[number]
    for name in names[:-1]:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise SettingError(".".join(path), f"cannot be set, because {name} is not a table. Set all of {name}.")
    table[names[-1]] = value


def fields_as_toml(notation: Notation, parts: list[Part]) -> str:
    """Write parts with a field on each line, under the notation's guide."""
    lines = [f"# {line}" for line in notation.guide().splitlines()]
    for number, part in enumerate(parts, notation.first):
        lines += [
            "",
            f"[[{notation.key}]]  # {number}",
            *(f"{name} = {_inline(value)}" for name, value in part.items()),
        ]
    return "\n".join(lines) + "\n"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_inline(each)}" for name, each in value.items()) + " }"
    return json.dumps(value, default=lambda array: array.tolist())
