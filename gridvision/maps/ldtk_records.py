"""The records of LDtk's files, after its reference "LDtk Json structure"."""

from typing import Any

from pydantic import Field

from gridvision.maps.properties import Properties
from gridvision.maps.records import EditorRecord, Length, Number, Place, Several, Side


class Entity(EditorRecord):
    identifier: str = Field(alias="__identifier")
    tags: Several[str] = Field(default=[], alias="__tags")
    px: tuple[Number, Number]
    pivot: tuple[Number, Number] = Field((0, 0), alias="__pivot")
    width: Number = 0
    height: Number = 0
    fields: Properties = Field(default={}, alias="fieldInstances")


class OldCell(EditorRecord):
    place: Length = Field(alias="coordId")
    index: Length = Field(0, alias="v")  # one less than its value


class LdtkTile(EditorRecord):
    px: tuple[Place, Place]
    number: Place = Field(-1, alias="t")


class LdtkLayer(EditorRecord):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    width: Side = Field(alias="__cWid")
    height: Side = Field(alias="__cHei")
    cell: Side = Field(alias="__gridSize")
    x: Number = Field(0, alias="__pxTotalOffsetX")
    y: Number = Field(0, alias="__pxTotalOffsetY")
    values: list[Place] | None = Field(None, alias="intGridCsv", fail_fast=True)
    old_cells: list[OldCell] | None = Field(None, alias="intGrid", fail_fast=True)  # until 0.8: those that are set
    entities: Several[Entity] = Field(default=[], alias="entityInstances")
    tiles: list[LdtkTile] = Field(default=[], alias="gridTiles", fail_fast=True)
    definition: int | None = Field(None, alias="layerDefUid")
    tileset: int | None = Field(None, alias="__tilesetDefUid")


class LdtkLevel(EditorRecord):
    identifier: str = ""
    file: str | None = Field(None, alias="externalRelPath")
    layers: Several[Any] | None = Field(None, alias="layerInstances")


class LdtkWorld(EditorRecord):
    identifier: str = ""
    levels: Several[LdtkLevel] = Field(default=[])


class Value(EditorRecord):
    value: Place | None = None  # until 0.8, its place in the list said so
    identifier: str | None = None
    group: int = Field(0, alias="groupUid")


class ValueGroup(EditorRecord):
    uid: int
    identifier: str | None = None


class LayerDefinition(EditorRecord):
    uid: int | None = None
    values: Several[Value] = Field(default=[], alias="intGridValues")
    groups: Several[ValueGroup] = Field(default=[], alias="intGridValuesGroups")


class EnumTag(EditorRecord):
    name: str = Field(alias="enumValueId")
    tiles: list[int] = Field(default=[], alias="tileIds", fail_fast=True)


class TilesetDefinition(EditorRecord):
    uid: int
    tags: Several[EnumTag] = Field(default=[], alias="enumTags")


class Definitions(EditorRecord):
    layers: Several[LayerDefinition] = Field(default=[])
    tilesets: Several[TilesetDefinition] = Field(default=[])


class Project(EditorRecord):
    defs: Definitions = Field(default_factory=Definitions)
    levels: Several[LdtkLevel] = Field(default=[])
    worlds: Several[LdtkWorld] = Field(default=[])
