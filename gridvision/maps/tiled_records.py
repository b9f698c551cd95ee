"""The records of Tiled's files, after its references "TMX Map Format" and "JSON Map Format"."""

from typing import Any

from pydantic import Field, model_validator

from gridvision.maps.properties import Properties, names_in
from gridvision.maps.records import EditorRecord, Length, Number, Several, Side
from gridvision.maps.tiled_data import TileData


class Point(EditorRecord):
    x: Number = 0
    y: Number = 0


class Described(EditorRecord):
    type: str = ""
    class_: str = Field(default="", alias="class")  # what Tiled 1.9 calls the type
    properties: Properties = Field(default={})

    @property
    def classes(self) -> tuple[str, ...]:
        return self.type, self.class_, *names_in(self.properties)


class TiledObject(Point, Described):
    name: str = ""
    template: str = ""
    gid: int = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: Several[Point] = Field(default=[])
    polyline: Several[Point] = Field(default=[])
    text: Any = None


class TiledLayer(Point, Described, TileData):
    type: str = "tilelayer"
    name: str = ""
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    objects: Several[dict[str, Any]] = Field(default=[])
    layers: Several["TiledLayer"] = Field(default=[])


class Tile(Described):
    id: Length = 0
    width: Length = 0  # of its part of an image
    height: Length = 0
    imagewidth: Length = 0
    imageheight: Length = 0
    objectgroup: TiledLayer | None = None


class Tileset(Described):
    tilewidth: Length = 0
    tileheight: Length = 0
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tileoffset: Point = Field(default_factory=Point)
    tiles: list[Tile] = Field(default=[], fail_fast=True)

    @model_validator(mode="before")
    @classmethod
    def _list_old_tiles(cls, table: Any) -> Any:
        """Before Tiled 1.2, JSON kept the tiles in a table by their numbers, and their properties in another."""
        if not isinstance(table, dict):
            return table
        tiles, properties = table.get("tiles") or {}, table.get("tileproperties") or {}
        if not all(isinstance(each, dict) for each in (tiles, properties)):
            return table
        listed = [
            {"id": key, "properties": properties.get(key)} | (tile if isinstance(tile, dict) else {})
            for key, tile in (dict.fromkeys(properties) | tiles).items()
        ]
        return table | {"tiles": listed}


class TilesetUse(EditorRecord):
    firstgid: Length = 1
    source: str = ""


class Template(EditorRecord):
    object: dict[str, Any]
    tileset: dict[str, Any] | None = None


class TiledMap(EditorRecord):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Length
    height: Length
    tilewidth: Side
    tileheight: Side
    layers: Several[TiledLayer]
    tilesets: Several[dict[str, Any]] = Field(default=[])
