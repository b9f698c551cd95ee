"""The CSV file of games that people have played."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from gridvision.errors import GridvisionError
from gridvision.files import read_text, reason, replacing
from viewer.escaping import as_cell

FORMAT = 1
_DELIMITERS = ",;\t"  # a spreadsheet may have saved it with any of these
_CURE = "Name another file with --results."


def check_results(path: Path) -> None:
    """Refuse a file that could not take another row, before somebody plays for nothing."""
    _read(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _lock(path):
            pass
    except OSError as error:
        raise GridvisionError(f"{path}: cannot be written: {reason(error)}. {_CURE}") from None


def append_result(path: Path, result: Mapping[str, object]) -> None:
    """Add a row, and any columns that are new. A whole class may share one file."""
    with _lock(path):
        rows, delimiter = _read(path)
        cells = {name: as_cell(value) if isinstance(value, str) else value for name, value in result.items()}
        row = {"format": FORMAT} | cells
        header = rows[0] + [name for name in row if name not in rows[0]]
        rows = [header, *rows[1:], [str(row.get(name, "")) for name in header]]
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
            writer.writerows(each + [""] * (len(header) - len(each)) for each in rows)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))


def _read(path: Path) -> tuple[list[list[str]], str]:
    """Return the rows, of which the first is the header, and the delimiter."""
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return [[]], ","
    for delimiter in _DELIMITERS:
        try:
            rows = [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if any(row)]
        except csv.Error:
            continue
        if rows and {"format", "player", "fitness"} <= set(rows[0]):
            column = rows[0].index("format")
            for number, row in enumerate(rows[1:], 2):
                if (version := "".join(row[column : column + 1])).isdecimal() and float(version) > FORMAT:
                    raise GridvisionError(f"{path}: row {number} was written by a newer gridvision. {_CURE}")
            return rows, delimiter
    raise GridvisionError(f"{path}: line 1 is not the header of a file of results from `play`. {_CURE}")
