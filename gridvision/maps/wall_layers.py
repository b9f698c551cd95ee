"""Which of a level's layers are its walls."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gridvision.errors import GridvisionError, brief
from gridvision.maps import meanings
from gridvision.maps.grid import listed
from gridvision.maps.layers import Kind, Layer

FLOOR_PREFIX = "floor:"
_MAY_BLOCK = {Kind.WALL, Kind.PLAIN}
_TERRAIN = _MAY_BLOCK | {Kind.FLOOR, Kind.OPEN}


class WallLayers(NamedTuple):
    whole: Sequence[Layer] = ()  # all that they hold is wall, unless it says otherwise
    marked: Sequence[Layer] = ()  # only what says that it blocks is wall
    floor: Sequence[Layer] = ()  # wherever they have no tile is wall
    why: str = ""  # of the whole layers

    def __str__(self) -> str:
        parts = [
            (self.whole, f"{_the(self.whole)}{self.why}"),
            (self.floor, f"everything outside the floor, which is {_the(self.floor)}"),
            (self.marked, f"what is marked as blocking in {_the(self.marked)}"),
        ]
        return "; and ".join(text for layers, text in parts if layers)


def choose_named(layers: Sequence[Layer], part: str, name: str) -> WallLayers:
    """The layers of a name, or of several that are joined by +. A group's name stands for all that is in it."""
    walls: list[Layer] = []
    floor: list[Layer] = []
    for given in [part] if _called(layers, part) else part.split("+"):
        wanted = given if _called(layers, given) else given.removeprefix(FLOOR_PREFIX)
        if not (found := _called(layers, wanted)):
            raise GridvisionError(f"{name}: has no layer {brief(wanted)}. Its layers are {listed(layers)}.")
        if len({layer.label for layer in found}) > 1 and all(_same(each.path[-1], wanted) for each in found):
            raise GridvisionError(f"{name}: {brief(wanted)} could mean any of {listed(found)}. Name one in full.")
        (walls if wanted == given else floor).extend(found)
    whole = [layer for layer in dict.fromkeys(walls) if not _tiles_decide(layer)]
    return WallLayers(whole, [layer for layer in dict.fromkeys(walls) if _tiles_decide(layer)], floor)


def choose(layers: Sequence[Layer], name: str, stem: str, starts_beside: Callable[[list[Layer]], bool]) -> WallLayers:
    """Go by what layers, tiles and objects say, or else by which layer is sparse.

    Messages show a layer's name after `stem`. `starts_beside` tells whether the player starts off some layers' tiles.
    """
    used = [layer for layer in layers if layer.count and layer.blocks is not False]
    marked = [layer for layer in used if not layer.blocks and layer.marks_walls and not _is_overhead(layer)]
    if named := _without_upper_storeys([layer for layer in used if layer.blocks]):
        if len({meanings.split_storey(layer.label)[1] for layer in named} - {""}) > 1:
            raise _unclear(layers, named, name, stem)
        whole = [layer for layer in named if not _tiles_decide(layer)]
        is_by_name = all(meanings.says_walls(*layer.path) for layer in whole)
        why = f", by {'their names' if len(whole) > 1 else 'its name'}" if is_by_name else ""
        return WallLayers(whole, [*filter(_tiles_decide, named), *marked], why=why)

    tiled = [layer for layer in used if layer.kinds & _TERRAIN and not meanings.zone_of_layer(layer.name)]
    sparse = [layer for layer in tiled if layer.is_sparse]
    is_floored = bool(sparse) and all(_is_floor(layer, tiled) for layer in sparse)
    if by_tiles := [layer for layer in marked if layer.tiles is not None]:
        if any(layer.lacks_tileset for layer in used):  # its tiles may block too
            raise _unclear(layers, by_tiles, name, stem)
        has_edge = is_floored and set(by_tiles) <= set(sparse) and not starts_beside(sparse)
        return WallLayers(marked=marked, floor=sparse if has_edge else ())
    if is_floored and starts_beside(sparse):  # as in a game that is seen from the side
        return WallLayers(sparse, marked, why=", since the player starts off it")
    if is_floored:
        return WallLayers(marked=marked, floor=sparse)
    if empty := [layer for layer in layers if layer.blocks]:
        return WallLayers(empty[:1], marked)
    solid = [layer for layer in sparse if layer.kinds & _MAY_BLOCK]
    if len(solid) == 1 and not _mentions_floor(solid[0]):
        return WallLayers(solid, marked, why=", the only one that is not full")
    if marked and all(map(_mentions_floor, solid)):
        return WallLayers(marked=marked)
    raise _unclear(layers, sparse, name, stem)


def _without_upper_storeys(layers: Sequence[Layer]) -> list[Layer]:
    """`Walls level 2` stands on top of `Walls`."""
    labels = {layer.label for layer in layers}
    storeys = ((layer, *meanings.split_storey(layer.label)) for layer in layers)
    return [layer for layer, below, number in storeys if not number or below not in labels]


def _tiles_decide(layer: Layer) -> bool:
    """Where some tiles say that they block, the rest do not, unless the layer is of nothing but walls."""
    return Kind.WALL in layer.kinds and not (layer.blocks and layer.is_sparse)


def _is_overhead(layer: Layer) -> bool:
    return bool(meanings.words_of(*layer.path) & meanings.OVERHEAD)


def _mentions_floor(layer: Layer) -> bool:
    return meanings.mentions_floor(layer.name)


def _is_floor(layer: Layer, tiled: Sequence[Layer]) -> bool:
    """A path across a full layer of ground is not all that can be walked on, and nor is a second layer of floor."""
    if not meanings.is_floor(layer.name):
        return not layer.kinds & _MAY_BLOCK and (Kind.FLOOR in layer.kinds or len(tiled) == 1)
    says_floor = meanings.words_of(layer.name) & meanings.FLOORS
    if Kind.WALL in layer.kinds and not (says_floor and layer.kinds & {Kind.PLAIN, Kind.FLOOR}):
        return False  # it is solid ground
    rivals = meanings.FLOORS if says_floor else meanings.FLOORS | meanings.GROUND
    return not any(meanings.words_of(each.name) & rivals and not each.is_sparse for each in tiled)


def _unclear(layers: Sequence[Layer], candidates: Sequence[Layer], name: str, stem: str) -> GridvisionError:
    if not candidates:
        return GridvisionError(
            f"{name}: no layer tells walls from floor. Its layers are {listed(layers)}. Put the walls alone on a "
            "layer named walls, or give their tiles a collision shape or the property collides."
        )
    walls = min(candidates, key=_mentions_floor).label[:60]
    floor = max(candidates, key=_mentions_floor).label[:60]
    return GridvisionError(
        f"{name}: it is not clear which layer is the walls. Its layers are {listed(layers)}. "
        f'Name one, as in "{stem}{walls}", or join several with +. '
        f'If a layer is the floor and everything else is wall, type "{stem}{FLOOR_PREFIX}{floor}".'
    )


def _called(layers: Sequence[Layer], wanted: str) -> list[Layer]:
    return (
        [layer for layer in layers if layer.label == wanted]
        or [layer for layer in layers if _same(layer.label, wanted) or _same(layer.path[-1], wanted)]
        or [layer for layer in layers if f"/{wanted.strip()}/".casefold() in f"/{layer.label}".casefold()]
    )


def _same(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


def _the(layers: Sequence[Layer]) -> str:
    return f"the layer{'s' * (len(layers) > 1)} {listed(layers)}"
