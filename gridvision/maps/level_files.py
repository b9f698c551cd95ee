"""Reading a level that another program saved. A name may end in `#PART`, which picks a layer or a level."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, brief
from gridvision.files import NotTextError, decode, is_file, read_bytes
from gridvision.maps.editor_files import NamedFiles, parse_document
from gridvision.maps.grid import FORMATS, Map, listed
from gridvision.maps.image import is_image, read_image
from gridvision.maps.ldtk import read_ldtk
from gridvision.maps.spreadsheet import is_sheet, read_sheet
from gridvision.maps.tiled import read_tiled

_EDITORS_KEYS = re.compile(r'"(compressionlevel|tilewidth|tiledversion|__header__|jsonVersion|layerInstances)"\s*:')
_EXPORT = (
    "which gridvision cannot read. "
    "Use a script in that editor to write its tile map as CSV, with 1 for a wall and 0 for an open cell, "
    "or use the Tiled or LDtk file that it was imported from."
)
_OTHER_FORMATS = {  # by how they begin
    r"\[gd_(scene|resource)\b": f"is a Godot file, {_EXPORT}",
    r"%YAML.*\s+%TAG !u!": f"is a Unity file, {_EXPORT}",
    r'(?s)\{.*"(resourceType"\s*:\s*"GM|\$GMRoom")': f"is a GameMaker file, {_EXPORT}",
    r'(?s)\{.*"ogmoVersion"\s*:': f"is an Ogmo file, {_EXPORT}",
    r"(?s)return\s*\{.*tiledversion": "is Tiled's export for Lua. Save it from Tiled as .tmx or .tmj.",
    r"\(function\s*\(name,\s*data\)": "is Tiled's export for JavaScript. Save it from Tiled as .tmx or .tmj.",
    r"(?s)(?=(.*\n)?image:)(.*\n)?occupied_thresh:": "describes a map for ROS. Use the image that it refers to.",
}


def split_part(path: Path) -> tuple[Path, str] | None:
    """The file that a name begins with, if any, and what follows its #. A file's own name may hold one too."""
    name = str(path)
    for end in (len(name), *(found.start() for found in re.finditer("#", name[:4096]))):
        if is_file(name[:end]):
            return Path(name[:end]), name[end + 1 :].replace("\\", "/")
    return None


def is_editors(text: str) -> bool:
    """Whether some text is a level's, rather than an agent's or a scenario's."""
    return bool(_other_format(text) or (text.lstrip().startswith("{") and _EDITORS_KEYS.search(text)))


def read_level(file: Path, part: str = "") -> Map | None:
    """Return None for text that may be a map drawn in letters."""
    data, name = read_bytes(file), str(file)
    text = "" if is_image(data) else _text(data, name)
    if refusal := _other_format(text):
        raise GridvisionError(f"{name}: {refusal} {FORMATS}")
    if text.lstrip().startswith(("<", "{")):
        return _read_editors(parse_document(text, name), part, file)
    if part:
        raise GridvisionError(f"{name}: has no part {brief(part)}. Only Tiled's and LDtk's files take a name after #.")
    if is_image(data):
        return read_image(data, name)
    return read_sheet(text, name) if is_sheet(text) or file.suffix.lower() in (".csv", ".tsv") else None


def _text(data: bytes, name: str) -> str:
    try:
        return decode(data, name)
    except NotTextError:
        raise GridvisionError(f"{name}: is neither a text file nor a supported kind of image. {FORMATS}") from None


def _other_format(text: str) -> str | None:
    start = text[:4096].lstrip()
    return next((refusal for opening, refusal in _OTHER_FORMATS.items() if re.match(opening, start)), None)


def _read_editors(table: dict[str, Any], part: str, file: Path) -> Map:
    """A file that the level names may be missing, which is said whether or not the level can be read without it."""
    files = NamedFiles(file)
    try:
        grid = _read_table(table, part, files)
    except GridvisionError as error:
        if unsaid := [name for name in map(brief, files.missing) if name not in str(error)]:
            raise GridvisionError(f"{error} It names {listed(unsaid)}, which cannot be found.") from None
        raise
    notes = [f"read without {listed(map(brief, files.missing))}, which cannot be found"] if files.missing else []
    return replace(grid, simplified=(*grid.simplified, *notes))


def _read_table(table: dict[str, Any], part: str, files: NamedFiles) -> Map:
    name = str(files.level)
    if table.keys() & {"levels", "worlds", "layerInstances"}:
        return read_ldtk(table, part, files)
    if table.get("type") in ("tileset", "template"):
        raise GridvisionError(f"{name}: is a Tiled {table['type']}, and not a map. Name the .tmx or .tmj that uses it.")
    if table.get("type", "map") == "map" and table.keys() & {"tilewidth", "orientation"}:
        return read_tiled(table, part, files)
    raise GridvisionError(f"{name}: is neither a Tiled file nor an LDtk file. {FORMATS}")
