"""Tables as columns by name, which `dict()` and `pandas.DataFrame()` both accept."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

Columns = dict[str, np.ndarray]  # each of one dimension, and all of one length


def column_of(cells: Collection[Any]) -> np.ndarray:
    """A column that holds each cell as it is, such as a whole array. `np.stack` makes a matrix of those."""
    return np.fromiter(cells, object, len(cells))


def with_facts(own: Mapping[str, Any], facts: Mapping[str, Any], later: Collection[str] = ()) -> dict[str, Any]:
    """A world may name a fact as it likes. One whose name a column has, or has `later`, gets `fact_` before it."""
    table = dict(own)
    for name, values in facts.items():
        column = name
        while column in table or column in later or (column != name and column in facts):
            column = f"fact_{column}"
        table[column] = values
    return table


def joined(tables: Sequence[Columns]) -> Columns:
    """Some tables, end to end. Where one lacks a column, that has NaN."""

    def column(table: Columns, name: str) -> np.ndarray:
        return table[name] if name in table else np.full(len(next(iter(table.values()))), np.nan)

    names = dict.fromkeys(name for table in tables for name in table)
    return {name: np.concatenate([column(table, name) for table in tables]) for name in names}


def from_rows(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """A column that mixes text and numbers keeps each as it is."""
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [row.get(name, np.nan) for row in rows]
        columns[name] = column_of(cells) if any(isinstance(cell, str) for cell in cells) else np.array(cells)
    return columns
