"""From an editor's layers to one map."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from gridvision.errors import GridvisionError, brief
from gridvision.maps import meanings
from gridvision.maps.grid import LETTERS, Map, Mark, check_cells, check_size, listed, tally
from gridvision.maps.layers import Kind, Layer, LevelObject
from gridvision.maps.shapes import CellGrid, WorkLimit
from gridvision.maps.tiled_data import Patch, bounds
from gridvision.maps.wall_layers import WallLayers, choose, choose_named
from gridvision.maps.zones import Marker, mark_zones

_ZONES = {Kind.START, Kind.ENEMY, Kind.GOAL}


def flatten(layers: Sequence[Layer], part: str, name: str, format: str, stem: str) -> Map:
    """`part` may name the walls, and messages show a layer's name after `stem`."""
    if not layers:
        raise GridvisionError(f"{name}: has no layer of tiles or of objects, so it has no walls to read.")
    starts_beside = partial(_starts_beside, layers, name)
    choice = choose_named(layers, part, name) if part else choose(layers, name, stem, starts_beside)
    chosen = dict.fromkeys([*choice.whole, *choice.floor, *choice.marked])
    frame, budget = _frame(list(chosen), layers, name), WorkLimit(name)
    whole = set(choice.whole)
    walls, unused = _tile_walls(choice, frame), list[str]()
    for layer in layers:
        for item in layer.objects:
            if layer in chosen and item.is_wall(layer, among_walls=layer in whole):
                walls.flat[_covered(item, frame, budget)] = True
            elif not item.zone(layer):
                unused.append(_label(item, layer))
    if walls.all():
        raise GridvisionError(
            f"{name}: every cell is a wall, if the walls are {choice}. Its layers are {listed(layers)}. "
            "Put the walls alone on a layer, or give the name floor to the tiles or values that are open."
        )
    markers = list(_markers(layers, frame, budget))
    marks = (walls if markers else walls | _void(layers, walls, frame)).astype(np.uint8)
    zones, changes = mark_zones(marks, markers)
    unused += [
        f"the layer {layer}" for layer in layers if layer.is_sparse and layer not in chosen and not _zones(layer)
    ]
    legends = [_legend(layer, layer in whole) for layer in chosen if layer.legend]
    left_out = [f"left out, and treated as open floor: {tally(unused)}"] if unused else []
    return Map(name, marks, format, tuple(changes), (f"walls: {choice}", *legends, *zones, *left_out))


def _frame(chosen: Sequence[Layer], layers: Sequence[Layer], name: str) -> CellGrid:
    """The finest grid of some layers, widened to hold any of their tiles that an offset moves off the level."""
    grids = [(layer, layer.tiles) for layer in chosen if layer.tiles is not None]
    base = min((layer for layer, _ in grids), key=lambda layer: layer.frame.cell, default=chosen[0])
    origin, cell = np.add(base.frame.corner, base.offset), np.array(base.frame.cell)
    corners = [np.array(base.frame.corner), base.frame.corner + cell * base.frame[:2]]
    for layer, tiles in grids:
        if layer.count and any(layer.offset):
            left, top, width, height = bounds([Patch(0, 0, tiles)])
            box = np.array([(left, top), (left + width, top + height)])
            corners += list(box * layer.frame.cell + layer.frame.corner + layer.offset)
    cells = np.floor((np.array(corners) - origin) / cell + 0.5)
    width, height = map(int, np.ptp(cells, axis=0))
    check_size(width, height, name)
    check_cells(width * height * sum(layer.tiles is not None for layer in layers), name)
    return CellGrid(width, height, tuple(origin + cells.min(axis=0) * cell), base.frame.cell)


def _tile_walls(choice: WallLayers, frame: CellGrid) -> np.ndarray:
    walls = ~_where(choice.floor, frame, set(Kind) - {Kind.NONE, Kind.WALL}) & bool(choice.floor)
    return walls | _where(choice.whole, frame, {Kind.WALL, Kind.PLAIN}) | _where(choice.marked, frame, {Kind.WALL})


def _covered(wall: LevelObject, frame: CellGrid, budget: WorkLimit) -> np.ndarray:
    if wall.missing:
        raise GridvisionError(
            f"{budget.name}: a wall takes its shape from the template {brief(wall.missing)}, which is missing. "
            "Put it back, or export the level with its templates detached."
        )
    return np.concatenate([budget.cells(shape, frame) for shape in wall.colliders or (wall.shape,)])


def _where(layers: Iterable[Layer], frame: CellGrid, kinds: set[Kind]) -> np.ndarray:
    """Whether each cell has a tile of one of some kinds, in any of some layers."""
    found, is_wanted = np.zeros((frame.height, frame.width), bool), np.array([kind in kinds for kind in Kind])
    for layer in layers:
        if layer.kinds & kinds:
            found |= is_wanted[layer.on(frame)]
    return found


def _void(layers: Sequence[Layer], walls: np.ndarray, frame: CellGrid) -> np.ndarray:
    """The regions that have no floor, if the largest is one: with no zone marked, games would be played there."""
    from scipy import ndimage

    floors = (layer for layer in layers if meanings.words_of(layer.name) & meanings.FLOORS)
    is_floor = _where(floors, frame, {Kind.PLAIN, Kind.OPEN}) | _where(layers, frame, {Kind.FLOOR})
    regions, _ = ndimage.label(~walls)
    floored = np.unique(regions[is_floor & ~walls])
    is_played = len(floored) and np.bincount(regions[~walls]).argmax() not in floored
    return ~np.isin(regions, floored) & bool(is_played)


def _zones(layer: Layer) -> dict[Kind, Mark]:
    """The zone that each kind of its tiles marks."""
    zones = {kind: Mark(kind) for kind in sorted(layer.kinds & _ZONES)}
    if Kind.PLAIN in layer.kinds and (mark := meanings.zone_of_layer(layer.name)):
        zones[Kind.PLAIN] = mark
    return zones


def _markers(layers: Iterable[Layer], frame: CellGrid, budget: WorkLimit) -> Iterator[Marker]:
    for layer in layers:
        for kind, mark in _zones(layer).items():
            yield Marker(mark, f"the layer {brief(layer.label)}", np.flatnonzero(layer.on(frame) == kind))
        for item in layer.objects:
            if zone := item.zone(layer):
                yield Marker(zone, _label(item, layer), budget.cells(item.shape, frame))


def _starts_beside(layers: Sequence[Layer], name: str, ground: list[Layer]) -> bool:
    """Whether the player has a start, and no part of it is on the tiles of the ground."""
    frame = _frame(ground, layers, name)
    is_ground = _where(ground, frame, set(Kind) - {Kind.NONE})
    starts = [each.cells for each in _markers(layers, frame, WorkLimit(name)) if each.mark == Mark.START]
    return any(map(len, starts)) and not any(is_ground.flat[cells].any() for cells in starts)


def _legend(layer: Layer, is_whole: bool) -> str:
    meanings = {Kind.WALL: "wall", Kind.PLAIN: "wall" if is_whole else "open"}
    meanings |= {kind: LETTERS[mark] for kind, mark in _zones(layer).items()}
    values = (f"{name} is {meanings.get(kind, 'open')}" for name, kind in layer.legend)
    return f"values of {brief(layer.label)}: {', '.join(values)}"


def _label(item: LevelObject, layer: Layer) -> str:
    own = next(filter(None, item.names), "")
    return brief(own) if own else f"an object in {brief(layer.label)}"
