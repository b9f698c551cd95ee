"""An editor's XML or JSON as a table, and the other files that a level names."""

import json
from os.path import realpath
from pathlib import Path
from posixpath import normpath
from typing import Any

from gridvision.errors import GridvisionError
from gridvision.files import MAX_BYTES, is_file, read_text
from gridvision.maps.tiled_xml import parse_tmx

MAX_NAMED = 4 * MAX_BYTES  # of text, in all the files that one level names


def parse_document(text: str, name: str) -> dict[str, Any]:
    try:
        table = parse_tmx(text, name) if text.lstrip().startswith("<") else json.loads(text)
    except RecursionError:
        raise GridvisionError(f"{name}: is nested too deeply to be a level.") from None
    except ValueError as error:
        raise GridvisionError(f"{name}: is cut short, or is not valid JSON: {error}.") from None
    return table if isinstance(table, dict) else {}


class NamedFiles:
    """The tilesets, templates and levels that a file names. Each is read once."""

    def __init__(self, level: Path) -> None:
        self.level = level
        self.missing: dict[str, None] = {}  # their names, in order
        self._tables: dict[str, dict[str, Any]] = {}
        self._size = 0

    def path(self, relative: str) -> Path:
        return self.level.parent / relative.replace("\\", "/")

    def read(self, relative: str) -> dict[str, Any] | None:
        """Return None if the file is not there."""
        if not is_file(path := self.path(relative)):
            self.missing[normpath(relative.replace("\\", "/"))] = None
            return None
        if (key := realpath(path)) not in self._tables:
            text = read_text(path)
            self._size += len(text)
            if self._size > MAX_NAMED:
                raise GridvisionError(
                    f"{self.level}: the files that it names are over the limit of {MAX_NAMED >> 20} MB."
                )
            self._tables[key] = parse_document(text, str(path))
        return self._tables[key]
