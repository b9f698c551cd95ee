"""Reading a level that another program saved. A name may end in `#PART`, which picks a layer or a level."""

import json
import re
from functools import partial
from os.path import isfile
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, brief
from gridvision.files import NotTextError, decode, read_bytes, read_text
from gridvision.maps.grid import FORMATS, Map
from gridvision.maps.image import is_image, read_image
from gridvision.maps.ldtk import read_ldtk
from gridvision.maps.sheet import is_sheet, read_sheet
from gridvision.maps.tiled import read_tiled
from gridvision.maps.tmx import parse_tmx

_EDITORS_KEYS = re.compile(r'"(compressionlevel|tilewidth|tiledversion|__header__|jsonVersion|layerInstances)"\s*:')


def split_part(path: Path) -> tuple[Path, str] | None:
    """The file that a name begins with, if any, and what follows its #. A file's own name may hold one too."""
    name = str(path)
    for end in (len(name), *(found.start() for found in re.finditer("#", name[:4096]))):
        if isfile(name[:end]):  # noqa: PTH113 (Path's own raises on a name that is too long)
            return Path(name[:end]), name[end + 1 :].replace("\\", "/")
    return None


def is_editors_json(text: str) -> bool:
    """Whether some JSON is a level's, rather than an agent's or a scenario's."""
    return text.lstrip().startswith("{") and bool(_EDITORS_KEYS.search(text))


def read_level(file: Path, part: str = "") -> Map | None:
    """Return None for text that may be a map drawn in letters."""
    data, name = read_bytes(file), str(file)
    text = "" if is_image(data) else _text(data, name)
    if text.lstrip().startswith(("<", "{")):
        return _read_editors(_parse(text, name), part, file)
    if part:
        raise GridvisionError(f"{name}: has no part {brief(part)}. Only Tiled's and LDtk's files take a name after #.")
    if is_image(data):
        return read_image(data, name)
    return read_sheet(text, name) if is_sheet(text) or file.suffix.lower() in (".csv", ".tsv") else None


def _text(data: bytes, name: str) -> str:
    try:
        return decode(data, name)
    except NotTextError:
        raise GridvisionError(f"{name}: is not a text file, nor an image of a kind that is read. {FORMATS}") from None


def _read_editors(table: dict[str, Any], part: str, file: Path) -> Map:
    name, beside = str(file), partial(_read_beside, file)
    if table.keys() & {"levels", "worlds", "layerInstances"}:
        return read_ldtk(table, part, name, beside)
    if table.get("type") in ("tileset", "template"):
        raise GridvisionError(f"{name}: is a Tiled {table['type']}, and not a map. Name the .tmx or .tmj that uses it.")
    if table.get("type", "map") == "map" and table.keys() & {"tilewidth", "orientation"}:
        return read_tiled(table, part, name, beside)
    raise GridvisionError(f"{name}: is neither Tiled's nor LDtk's. {FORMATS}")


def _read_beside(file: Path, relative: str) -> dict[str, Any] | None:
    path = file.parent / relative.replace("\\", "/")
    return _parse(read_text(path), str(path)) if isfile(path) else None  # noqa: PTH113


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        table = parse_tmx(text, name) if text.lstrip().startswith("<") else json.loads(text)
    except RecursionError:
        raise GridvisionError(f"{name}: is nested too deeply to be a level.") from None
    except ValueError as error:
        raise GridvisionError(f"{name}: is cut short, or is not valid JSON: {error}.") from None
    return table if isinstance(table, dict) else {}
