"""LDtk's projects and levels, after its reference "LDtk Json structure"."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import Map, check_size, listed
from gridvision.maps.layers import MAX_CELLS, Layer, flatten
from gridvision.maps.records import Beside, Length, Number, Place, Record, Several, Side
from gridvision.maps.shapes import Frame, Shape


class Entity(Record):
    identifier: str = Field(alias="__identifier")
    tags: Several[str] = Field([], alias="__tags")
    px: tuple[Number, Number]
    pivot: tuple[Number, Number] = Field((0, 0), alias="__pivot")
    width: Number = 0
    height: Number = 0


class OldCell(Record):
    place: Length = Field(alias="coordId")


class LdtkLayer(Record):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    width: Side = Field(alias="__cWid")
    height: Side = Field(alias="__cHei")
    cell: Side = Field(alias="__gridSize")
    x: Number = Field(0, alias="__pxTotalOffsetX")
    y: Number = Field(0, alias="__pxTotalOffsetY")
    values: list[Place] | None = Field(None, alias="intGridCsv", fail_fast=True)
    old_cells: list[OldCell] | None = Field(None, alias="intGrid", fail_fast=True)  # until 0.8: those that are set
    entities: Several[Entity] = Field([], alias="entityInstances")


class Level(Record):
    identifier: str = ""
    file: str | None = Field(None, alias="externalRelPath")
    layers: Several[Any] | None = Field(None, alias="layerInstances")


class World(Record):
    identifier: str = ""
    levels: Several[Level] = Field([])


class Project(Record):
    levels: Several[Level] = Field([])
    worlds: Several[World] = Field([])


def read_ldtk(table: dict[str, Any], part: str, name: str, beside: Beside) -> Map:
    """`part` is LEVEL, LEVEL/LAYER or LAYER, and a level may be given as WORLD/LEVEL."""
    levels = _levels(table, name)
    label, level, part = _choose(levels, part, name)
    if level.layers is None and level.file:
        if (own := beside(level.file)) is None:
            raise GridvisionError(f"{name}: the level {brief(label)} is kept in {brief(level.file)}, which is missing.")
        level = Level.read(own, name)
    records = [LdtkLayer.read(each, name) for each in level.layers or ()]
    grids = [each for each in records if each.type == "IntGrid"]
    if not grids:
        raise GridvisionError(f"{name}: the level {brief(label)} has no IntGrid layer, from which walls are read.")
    for each in grids:
        check_size(each.width, each.height, name)
    if sum(each.width * each.height for each in grids) > MAX_CELLS:
        raise GridvisionError(f"{name}: its layers are over the limit of {MAX_CELLS:,} cells.")
    layers = [Layer((each.identifier,), _frame(each), _tiles(each, name)) for each in grids]
    layers += [_entities(each, layers[0].frame) for each in records if each.entities]
    only = grids[0].identifier if len(grids) == 1 else ""
    grid = flatten(layers, part or only, name, "LDtk", f"{name}#{label}/")
    others = f", of {listed(brief(each) for each, _ in levels)}" if len(levels) > 1 else ""
    return replace(grid, taken=(f"level: {brief(label)}{others}", *grid.taken))


def _levels(table: dict[str, Any], name: str) -> list[tuple[str, Level]]:
    """Each level, and what to call it. A file of one level is like a project that has no other."""
    project = Project.read({"levels": [table]} if "layerInstances" in table else table, name)
    several = len(project.worlds) > 1
    levels = [(level.identifier, level) for level in project.levels]
    for world in project.worlds:
        levels += [(f"{world.identifier}/" * several + level.identifier, level) for level in world.levels]
    if not levels:
        raise GridvisionError(f"{name}: has no levels.")
    return levels


def _choose(levels: list[tuple[str, Level]], part: str, name: str) -> tuple[str, Level, str]:
    """The level that `part` begins with, and the rest of it. Without one, the first."""
    first, *rest = part.split("/")
    for wanted, layer in ((part, ""), (first, "/".join(rest)), tuple(part.rpartition("/")[::2])):
        key = wanted.strip().casefold()
        found = [each for each in levels if key and key in (each[0].casefold(), each[1].identifier.casefold())]
        if len(found) > 1:
            raise GridvisionError(
                f"{name}: {brief(wanted)} may be {listed(each for each, _ in found)}. Name one in full."
            )
        if found:
            return *found[0], layer
    if part and len(levels) > 1:
        raise GridvisionError(
            f"{name}: has no level {brief(first)}. Its levels are {listed(brief(each) for each, _ in levels)}. "
            f'Name one, as in "{name}#{levels[0][0][:60]}", and any layer after a /.'
        )
    return *levels[0], part


def _frame(layer: LdtkLayer) -> Frame:
    return Frame(layer.width, layer.height, (layer.x, layer.y), (layer.cell, layer.cell))


def _tiles(layer: LdtkLayer, name: str) -> np.ndarray:
    count = layer.width * layer.height
    if layer.values is None and layer.old_cells is not None:
        tiles = np.isin(np.arange(count), [cell.place for cell in layer.old_cells])
    elif len(tiles := np.array(layer.values or []) != 0) != count:
        raise GridvisionError(
            f"{name}: the layer {brief(layer.identifier)} is damaged or cut short, "
            f"with {len(tiles):,} values for its {layer.width} × {layer.height} cells."
        )
    return tiles.reshape(layer.height, layer.width)


def _entities(layer: LdtkLayer, frame: Frame) -> Layer:
    def shape(entity: Entity) -> Shape:
        at = entity.px[0] + layer.x, entity.px[1] + layer.y
        return Shape((entity.identifier, *entity.tags), at, (entity.width, entity.height), entity.pivot)

    return Layer((layer.identifier,), frame, shapes=[*map(shape, layer.entities)])
