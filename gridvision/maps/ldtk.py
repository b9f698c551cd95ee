"""LDtk's projects, and the level that a name picks from one."""

from dataclasses import replace
from typing import Any

from gridvision.errors import GridvisionError, brief
from gridvision.maps.editor_files import NamedFiles
from gridvision.maps.flattening import flatten
from gridvision.maps.grid import Map, listed
from gridvision.maps.ldtk_layers import read_layers
from gridvision.maps.ldtk_records import LdtkLayer, LdtkLevel, Project


def read_ldtk(table: dict[str, Any], part: str, files: NamedFiles) -> Map:
    """`part` is LEVEL, LEVEL/LAYER or LAYER, and a level may be given as WORLD/LEVEL."""
    name = str(files.level)
    project = Project.read(_project_of(table, files) if "layerInstances" in table else table, name)
    levels = _levels(project, name)
    label, level, part = _choose(levels, part, name)
    if level.layers is None and level.file:
        if (own := files.read(level.file)) is None:
            raise GridvisionError(f"{name}: the level {brief(label)} is kept in {brief(level.file)}, which is missing.")
        level = LdtkLevel.read(own, name)
    records = [LdtkLayer.read(each, name) for each in level.layers or ()]
    if not any(each.type == "IntGrid" or each.tiles for each in records):
        raise GridvisionError(
            f"{name}: the level {brief(label)} has no IntGrid layer and no tiles, so it has no walls."
        )
    layers = read_layers(records, project.defs, name, with_art=bool(part))
    grid = flatten(layers, part, name, "LDtk", f"{name}#{label}/")
    others = f", of {listed(brief(each) for each, _ in levels)}" if len(levels) > 1 else ""
    return replace(grid, taken=(f"level: {brief(label)}{others}", *grid.taken))


def _project_of(level: dict[str, Any], files: NamedFiles) -> dict[str, Any]:
    """A level in a file of its own lies in a folder that is named after its project, which names its values."""
    project = files.read(f"../{files.level.resolve().parent.name}.ldtk") or {}
    return {"levels": [level], "defs": project.get("defs", {})}


def _levels(project: Project, name: str) -> list[tuple[str, LdtkLevel]]:
    """Each level, and what to call it."""
    several = len(project.worlds) > 1
    levels = [(level.identifier, level) for level in project.levels]
    for world in project.worlds:
        levels += [(f"{world.identifier}/" * several + level.identifier, level) for level in world.levels]
    if not levels:
        raise GridvisionError(f"{name}: has no levels.")
    return levels


def _choose(levels: list[tuple[str, LdtkLevel]], part: str, name: str) -> tuple[str, LdtkLevel, str]:
    """The level that `part` begins with, and the rest of it. Without one, the first."""
    first, *rest = part.split("/")
    for wanted, layer in ((part, ""), (first, "/".join(rest)), tuple(part.rpartition("/")[::2])):
        key = wanted.strip().casefold()
        found = [each for each in levels if key and key in (each[0].casefold(), each[1].identifier.casefold())]
        if len(found) > 1:
            raise GridvisionError(
                f"{name}: {brief(wanted)} could mean {listed(each for each, _ in found)}. Name one in full."
            )
        if found:
            return *found[0], layer
    if part and len(levels) > 1:
        raise GridvisionError(
            f"{name}: has no level {brief(first)}. Its levels are {listed(brief(each) for each, _ in levels)}. "
            f'Name one, as in "{name}#{levels[0][0][:60]}", and any layer after a /.'
        )
    return *levels[0], part
