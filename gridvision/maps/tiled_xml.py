"""Tiled's XML, turned into the tables of its JSON."""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gridvision.errors import GridvisionError

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


def parse_tmx(text: str, name: str) -> dict[str, Any]:
    """Read a map, a tileset or a template. The table's `type` says which."""
    if "<!ENTITY" in text:  # they may unpack to any size
        raise GridvisionError(f"{name}: declares XML entities, which are not supported. Save it again from Tiled.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise GridvisionError(f"{name}: is cut short, or is not valid XML: {error}.") from None
    if _tag(root) == "tileset":
        return _tileset(root) | {"type": "tileset"}
    tilesets = [_tileset(each) for each in root.iterfind("{*}tileset")]
    if (item := root.find("{*}object")) is not None:
        return {"type": _tag(root), "object": _object(item), "tileset": tilesets[0] if tilesets else None}
    return {**root.attrib, "type": _tag(root), "layers": _layers(root), "tilesets": tilesets}


def _table(element: Element) -> dict[str, Any]:
    return {**element.attrib, "properties": _properties(element)}


def _properties(element: Element) -> dict[str, Any]:
    """A value may be the members of a class, or several lines of text."""
    return {
        each.get("name", ""): each.get("value", _properties(each) or each.text or "")
        for each in element.iterfind("{*}properties/{*}property")
    }


def _tileset(element: Element) -> dict[str, Any]:
    table = _table(element) | {"tiles": [_tile(each) for each in element.iterfind("{*}tile")]}
    if (offset := element.find("{*}tileoffset")) is not None:
        table["tileoffset"] = offset.attrib
    return table


def _tile(element: Element) -> dict[str, Any]:
    table = _table(element)
    if (image := element.find("{*}image")) is not None:
        table |= {f"image{key}": value for key, value in image.items()}
    if (shapes := element.find("{*}objectgroup")) is not None:
        table["objectgroup"] = _layer(shapes)
    return table


def _layers(parent: Element) -> list[dict[str, Any]]:
    return [_layer(child) for child in parent if _tag(child) in _LAYERS]


def _layer(element: Element) -> dict[str, Any]:
    objects = [_object(each) for each in element.iterfind("{*}object")]
    layer = {**_table(element), "type": _LAYERS[_tag(element)], "layers": _layers(element), "objects": objects}
    if (data := element.find("{*}data")) is None:
        return layer
    encoding = data.get("encoding")
    chunks = [{**chunk.attrib, "data": _tiles(chunk, encoding)} for chunk in data.iterfind("{*}chunk")]
    return layer | data.attrib | {"chunks": chunks, "data": _tiles(data, encoding)}


def _tiles(element: Element, encoding: str | None) -> str:
    """Without an encoding, each tile is an element."""
    return (element.text or "") if encoding else ",".join(tile.get("gid", "0") for tile in element.iterfind("{*}tile"))


def _object(element: Element) -> dict[str, Any]:
    table = _table(element)
    for child in element:
        if _tag(child) in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in child.get("points", "").split())
            table[_tag(child)] = [{"x": x, "y": y} for x, _, y in pairs]
        elif _tag(child) != "properties":
            table[_tag(child)] = True
    return table


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
