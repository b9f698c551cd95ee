"""The CSV file of games that people have played."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from gridvision.atomic_writes import replacing
from gridvision.errors import GridvisionError, reason
from gridvision.files import read_text
from viewer.escaping import as_cell

FORMAT = 1
_DELIMITERS = ",;\t"  # a spreadsheet may have saved it with any of these
_CURE = "Name another file with --results."
_REQUIRED = {"format", "player", "fitness"}
_HEADER = re.compile("(?im)^" + "".join(f"(?=.*{name})" for name in _REQUIRED) + ".*")  # perhaps below a title
_DECIMAL_COMMA = re.compile(r"-?[\d.\s]*\d,\d+")


@dataclass(frozen=True)
class _Sheet:
    """The file as a spreadsheet may have saved it. What is added follows its ways."""

    header: list[str]
    rows: list[list[str]]
    delimiter: str = ","
    preamble: str = ""  # lines above the header, such as a title
    encoding: str = "utf-8"  # a spreadsheet that saved anything else needs a byte-order mark to know UTF-8

    @property
    def columns(self) -> list[str]:
        return [_column(heading) for heading in self.header]

    @cached_property
    def has_decimal_commas(self) -> bool:
        return self.delimiter != "," and any(_DECIMAL_COMMA.fullmatch(cell) for row in self.rows for cell in row)

    def cell(self, value: object) -> str:
        if isinstance(value, float) and self.has_decimal_commas:
            return str(value).replace(".", ",")
        return as_cell(value) if isinstance(value, str) else str(value)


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
    result = {as_cell(name): value for name, value in result.items()}
    with _lock(path):
        sheet = _read(path)
        row = {_column(name): sheet.cell(value) for name, value in {"format": FORMAT, **result}.items()}
        header = sheet.header + [name for name in ("format", *result) if _column(name) not in sheet.columns]
        rows = [header, *sheet.rows, [row.get(_column(name), "") for name in header]]
        with replacing(path) as draft, draft.open("w", encoding=sheet.encoding, newline="") as file:
            file.write(sheet.preamble)
            writer = csv.writer(file, delimiter=sheet.delimiter, lineterminator="\n")
            writer.writerows(each + [""] * (len(header) - len(each)) for each in rows)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))


def _column(heading: str) -> str:
    return heading.strip().lower().replace(" ", "_")


def _read(path: Path) -> _Sheet:
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return _Sheet([], [])
    found = _HEADER.search(text)
    start, header, rows, delimiter = found.start() if found else 0, [], [], ","
    with suppress(csv.Error):
        delimiter = csv.Sniffer().sniff(found[0] if found else "", _DELIMITERS).delimiter
        header, *rows = csv.reader(io.StringIO(text[start:]), delimiter=delimiter)
    if not set(map(_column, header)) >= _REQUIRED:
        raise GridvisionError(f"{path}: line 1 is not the header of a file of results from `play`. {_CURE}")
    encoding = "utf-8" if path.read_text("utf-8", "replace") == text else "utf-8-sig"
    sheet = _Sheet(header, [row for row in rows if "".join(row).strip()], delimiter, text[:start], encoding)
    _check_versions(sheet, path)
    return sheet


def _check_versions(sheet: _Sheet, path: Path) -> None:
    column = sheet.columns.index("format")
    for number, row in enumerate(sheet.rows, 2):
        version = re.match(r"\s*([0-9]{1,9})", "".join(row[column : column + 1]))
        if version and int(version[1]) > FORMAT:
            raise GridvisionError(f"{path}: row {number} was written by a newer gridvision. {_CURE}")
