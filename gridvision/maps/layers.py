"""From an editor's layers to a map: which of them are the walls, and which objects mark the zones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, filterfalse

import numpy as np

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import MAX_SIDE, Map, Mark, listed
from gridvision.maps.markers import Marker, mark_zones
from gridvision.maps.naming import is_walls, mentions_walls, zone_of_layer, zone_of_object
from gridvision.maps.shapes import Frame, Shape

MAX_CELLS = 32 * MAX_SIDE**2  # in all of a level's layers, and again under all of its objects


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer of tiles, or else of objects."""

    path: tuple[str, ...]  # the names of its groups, and its own
    frame: Frame
    tiles: np.ndarray | None = None  # whether each cell has one
    shapes: Sequence[Shape] = ()

    @cached_property
    def label(self) -> str:
        return "/".join(self.path)

    @cached_property
    def count(self) -> int:
        return len(self.shapes) if self.tiles is None else int(np.count_nonzero(self.tiles))

    def __str__(self) -> str:
        if self.tiles is None:
            return f"{brief(self.label)} ({_several(self.count, 'object')})"
        return f"{brief(self.label)} ({'full' if self.count == self.tiles.size else _several(self.count, 'tile')})"


def flatten(layers: Sequence[Layer], part: str, name: str, format: str, stem: str) -> Map:
    """Make one map of some layers. `part` may name the walls, and messages show a layer's name after `stem`."""
    if not layers:
        raise GridvisionError(f"{name}: has no layer of tiles or of objects, so it has no walls to read.")
    chosen, why = (_named(layers, part, name), "") if part else _guessed(layers, name, stem)
    frame = next((layer for layer in chosen if layer.tiles is not None), chosen[0]).frame
    solid = [shape for layer in chosen for shape in layer.shapes]
    markers = list(_markers(filterfalse(set(chosen).__contains__, layers)))
    _check_cost([*solid, *(each.place for each in markers if isinstance(each.place, Shape))], frame, name)
    marks = np.zeros((frame.height, frame.width), np.uint8)
    for layer in chosen:
        if layer.tiles is not None and layer.tiles.shape != marks.shape:
            raise GridvisionError(f"{name}: {listed(chosen)} have grids of different sizes. Name one of them.")
        marks[False if layer.tiles is None else layer.tiles] = Mark.WALL
    for shape in solid:
        marks.flat[shape.cells(frame)] = Mark.WALL
    taken, changes = mark_zones(marks, markers, frame)
    walls = f"walls: the layer{'s' * (len(chosen) > 1)} {listed(chosen)}{why}"
    return Map(name, marks, format, tuple(changes), (walls, *taken))


def _named(layers: Sequence[Layer], part: str, name: str) -> list[Layer]:
    """The layers of a name, or of several that are joined by +. A group's name stands for all that is in it."""
    chosen: list[Layer] = []
    for wanted in [part] if _called(layers, part) else part.split("+"):
        if not (found := _called(layers, wanted)):
            raise GridvisionError(f"{name}: has no layer {brief(wanted)}. Its layers are {listed(layers)}.")
        if len({layer.label for layer in found}) > 1 and all(_same(each.path[-1], wanted) for each in found):
            raise GridvisionError(f"{name}: {brief(wanted)} may be any of {listed(found)}. Name one in full.")
        chosen += found
    return list(dict.fromkeys(chosen))


def _called(layers: Sequence[Layer], wanted: str) -> list[Layer]:
    return (
        [layer for layer in layers if layer.label == wanted]
        or [layer for layer in layers if _same(layer.label, wanted) or _same(layer.path[-1], wanted)]
        or [layer for layer in layers if f"/{wanted.strip()}/".casefold() in f"/{layer.label}".casefold()]
    )


def _same(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


def _guessed(layers: Sequence[Layer], name: str, stem: str) -> tuple[list[Layer], str]:
    """The first rule that fits any layer decides, and must fit only one."""
    tiled = [layer for layer in layers if layer.tiles is not None and layer.count]
    drawn = [layer for layer in layers if layer.shapes]
    partial = [each for each in tiled if not (np.all(each.tiles) or zone_of_layer(each.path[-1]))]
    grouped = [layer for layer in (*tiled, *drawn) if any(map(is_walls, layer.path[:-1]))]
    by_name = [
        [layer for layer in tiled if is_walls(layer.path[-1])],
        [layer for layer in drawn if is_walls(layer.path[-1])],
        grouped,
        [layer for layer in (*tiled, *drawn) if mentions_walls(layer.path[-1])],
        [layer for layer in layers if is_walls(layer.path[-1])][:1],  # an empty one
    ]
    found = next(filter(None, by_name), partial)
    if len(found) == 1 or (found and found is grouped):
        return found, ", the only one that is not full" if found is partial else ", by its name"
    if not found:
        raise GridvisionError(
            f"{name}: no layer tells walls from floor. Its layers are {listed(layers)}. "
            "Put the walls alone on a layer named walls."
        )
    raise GridvisionError(
        f"{name}: it is not clear which layer is the walls. Its layers are {listed(layers)}. "
        f'Name one, as in "{stem}{found[0].label[:60]}", or join several with +.'
    )


def _markers(layers: Iterable[Layer]) -> Iterator[Marker]:
    """A line is a route, and marks no zone."""
    for layer in layers:
        if layer.tiles is not None and layer.count and (mark := zone_of_layer(layer.path[-1])):
            yield Marker(mark, f"the layer {brief(layer.label)}", layer.tiles)
        for shape in layer.shapes:
            if not shape.is_line and (mark := zone_of_object(shape.names, layer.path[-1])):
                own = next(filter(None, shape.names), "")
                yield Marker(mark, brief(own) if own else f"an object in {brief(layer.label)}", shape)


def _check_cost(shapes: Sequence[Shape], frame: Frame, name: str) -> None:
    if any(total > MAX_CELLS for total in accumulate(shape.cost(frame) for shape in shapes)):
        raise GridvisionError(f"{name}: its objects are too many or too large to lay on a grid. Draw them as tiles.")


def _several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
