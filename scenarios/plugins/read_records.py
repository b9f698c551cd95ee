"""The `reads` of a run's manifest or an agent's file: for each of its Python files, what that has read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scenarios.plugins.loading import ledger_of, up_to_date
from scenarios.plugins.sources import Read, Source

ReadRecord = dict[str, list[list[str]]]


def reads_of(source: Source) -> frozenset[Read] | None:
    """All that a text has read, here and before. None if that is not known."""
    if (ledger := ledger_of(source)) is None:
        return source.reads
    if ledger.refusal:
        raise ledger.refusal
    return frozenset(ledger.earlier | ledger.reads)


def record_of(files: Mapping[str, Source]) -> ReadRecord:
    known = {name: reads_of(source) for name, source in files.items()}
    return {name: sorted(map(list, reads)) for name, reads in known.items() if reads is not None}


def held_to(record: Any, name: str, source: Source) -> Source:
    """Return a stored text that may read only what the record says. Earlier releases kept none."""
    source = replace(source, reads=_entry(record, name))
    return source if source.reads else up_to_date(source)


def adopt_record(record: Any, files: Mapping[str, Source]) -> None:
    """Hold texts that are already running to what they read in another process, or refuse them."""
    for name, source in files.items():
        if (reads := _entry(record, name)) is not None and (ledger := ledger_of(source)):
            ledger.adopt(reads)


def _entry(record: Any, name: str) -> frozenset[Read] | None:
    rows = record.get(name) if isinstance(record, dict) else None
    if isinstance(rows, list) and all(isinstance(row, list) and list(map(type, row)) == [str] * 3 for row in rows):
        return frozenset(Read(*row) for row in rows)
    return None
