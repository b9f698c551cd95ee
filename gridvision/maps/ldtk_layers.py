"""The layers of one of LDtk's levels, with the names that the project gives to values and tiles."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gridvision.errors import GridvisionError, brief
from gridvision.maps import meanings
from gridvision.maps.grid import check_cells, check_size
from gridvision.maps.layers import Kind, Layer, LevelObject, kind_of
from gridvision.maps.ldtk_records import Definitions, Entity, LayerDefinition, LdtkLayer
from gridvision.maps.properties import blocks, names_in
from gridvision.maps.shapes import CellGrid, Shape, affine

Names = dict[int, tuple[str, ...]]  # of each value, or of each tile

_MOST_VALUES = 100  # that are listed


def read_layers(records: Sequence[LdtkLayer], definitions: Definitions, name: str, with_art: bool) -> list[Layer]:
    """Beside an IntGrid, a layer of tiles is only art, unless its name or its tiles' tags say more."""
    grids, drawn = [each for each in records if each.type == "IntGrid"], [each for each in records if each.tiles]
    for each in (*grids, *drawn):
        check_size(each.width, each.height, name)
    check_cells(sum(each.width * each.height for each in (*grids, *drawn)), name)
    defined, tags = {each.uid: each for each in definitions.layers}, _tags(definitions)
    layers = [_int_grid(each, defined.get(each.definition, LayerDefinition()), name) for each in grids]
    if len(layers) == 1 and _is_for_walls(layers[0]):
        layers = [replace(layers[0], blocks=True)]
    for record in drawn:
        layer = _tiles(record, tags.get(record.tileset, {}))
        if with_art or not grids or layer.blocks or layer.kinds & {Kind.WALL, Kind.START, Kind.ENEMY, Kind.GOAL}:
            layers.append(layer)
    for record in (each for each in records if each.entities):
        objects = [_entity(entity, record) for entity in record.entities]
        layers.append(replace(_layer(record), frame=layers[0].frame, offset=(0, 0), objects=objects))
    return layers


def _layer(record: LdtkLayer, tiles: np.ndarray | None = None) -> Layer:
    frame = CellGrid(record.width, record.height, (0, 0), (record.cell, record.cell))
    return Layer((record.identifier,), frame, meanings.layer_says_walls(record.identifier), tiles, (record.x, record.y))


def _is_for_walls(layer: Layer) -> bool:
    """A level's only IntGrid is, unless its name or its values say that it is floor."""
    return not layer.count or (Kind.PLAIN in layer.kinds and not meanings.is_floor(layer.name))


def _int_grid(record: LdtkLayer, definition: LayerDefinition, name: str) -> Layer:
    values, names = _values(record, name), _value_names(definition)
    kinds = _value_kinds(names, record.identifier, is_full=bool(values.all()))
    used, places = np.unique(values, return_inverse=True)
    found = {value: kinds.get(value, Kind.PLAIN) if value else Kind.NONE for value in used.tolist()}
    if Kind.WALL in found.values():  # and so is any value that does not say
        found = {value: Kind.WALL if kind == Kind.PLAIN else kind for value, kind in found.items()}
    tiles = np.array(list(found.values()), np.uint8)[places].reshape(record.height, record.width)
    legend = [(brief(names.get(value, ("",))[0] or value), kind) for value, kind in found.items() if value]
    return replace(_layer(record, tiles), legend=legend[:_MOST_VALUES])


def _values(record: LdtkLayer, name: str) -> np.ndarray:
    count = record.width * record.height
    if record.values is None and record.old_cells is not None:
        values = np.zeros(count, int)
        for cell in (cell for cell in record.old_cells if cell.place < count):
            values[cell.place] = cell.index + 1
    elif len(values := np.array(record.values or [], int)) != count:
        raise GridvisionError(
            f"{name}: the layer {brief(record.identifier)} is damaged or cut short, "
            f"with {len(values):,} values for its {record.width} × {record.height} cells."
        )
    return values


def _value_names(definition: LayerDefinition) -> Names:
    """Each value's own name, and its group's."""
    groups = {group.uid: group.identifier for group in definition.groups}
    return {
        place if value.value is None else value.value: (value.identifier or "", groups.get(value.group) or "")
        for place, value in enumerate(definition.values, 1)
    }


def _value_kinds(names: Names, layer: str, is_full: bool) -> dict[int, Kind]:
    """Ground is walked over in a game that is seen from above, and solid in one that is seen from the side."""
    kinds = {value: kind_of(its, None, layer) for value, its in names.items()}
    has_wall, is_for_walls = Kind.WALL in kinds.values(), meanings.says_walls(layer)
    is_scenery = meanings.words_of(layer) & meanings.SCENERY
    for value, kind in kinds.items():
        is_ground = kind == Kind.PLAIN and meanings.words_of(*names[value]) & meanings.GROUND
        is_stood_on = kind == Kind.FLOOR and meanings.words_of(*names[value]) == {"floor"}
        if is_ground and (is_full or (has_wall and not is_for_walls)):
            kinds[value] = Kind.FLOOR
        elif (is_stood_on and is_for_walls and not (is_full or has_wall)) or (kind == Kind.WALL and is_scenery):
            kinds[value] = Kind.PLAIN
    return kinds


def _tags(definitions: Definitions) -> dict[int | None, Names]:
    """The enum tags of each tileset's tiles."""
    tags: dict[int | None, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for tileset in definitions.tilesets:
        for tag in tileset.tags:
            for number in tag.tiles:
                tags[tileset.uid][number].append(tag.name)
    return {uid: {number: tuple(names) for number, names in tiles.items()} for uid, tiles in tags.items()}


def _tiles(record: LdtkLayer, tags: Names) -> Layer:
    """Of several tiles in a cell, the one whose kind comes first counts."""
    used = {tile.number for tile in record.tiles}
    kinds = {number: kind_of(tags.get(number, ()), None, record.identifier) for number in used}
    tiles = np.zeros((record.height, record.width), np.uint8)
    for tile in sorted(record.tiles, key=lambda tile: -kinds[tile.number]):
        x, y = (pixel // record.cell for pixel in tile.px)
        if 0 <= x < record.width and 0 <= y < record.height:
            tiles[y, x] = kinds[tile.number]
    return _layer(record, tiles)


def _entity(entity: Entity, layer: LdtkLayer) -> LevelObject:
    size = entity.width, entity.height
    corner = np.add(entity.px, (layer.x, layer.y)) - np.multiply(entity.pivot, size)
    names = entity.identifier, *names_in(entity.fields), *entity.tags
    return LevelObject(names, Shape(size=size, placing=affine(corner)), blocks(entity.fields))
