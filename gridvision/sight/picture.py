"""The first-person frame: 320 × 240 pixels, 90 degrees across, flat projection.

A column of it is four runs of flat colour, so three row numbers describe it. Columns are worked out a strip
of sixteen at a time, when first asked for, and both a block's mean and the drawn frame are made from them.
"""

import math
from enum import IntEnum

import numpy as np

from gridvision.jit.intrinsics import nonnegative
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import (
    COUNTING,
    LANES,
    Vector,
    convert,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    total,
    where,
)
from gridvision.physics.state import to_body
from gridvision.sight.depth import find_box, find_walls
from gridvision.sight.eye import HEIGHT, WIDTH, View

FOCAL_LENGTH = 160.0
_FIFTH = WIDTH // 5  # a band is summed so many columns at a time
_SLOPES = (np.arange(WIDTH) + 0.5 - WIDTH / 2) * (1 / FOCAL_LENGTH)  # of each column's line of sight


class Channel(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2
    GREY = 3


CEILING, WALL, SHADED_WALL, FOE, FLOOR = range(5)
_COLOURS = np.array([(112, 76, 44), (140, 140, 140), (124, 124, 124), (12, 16, 96), (255, 255, 255)])
PALETTE = np.column_stack([_COLOURS, (_COLOURS @ (299, 587, 114) + 500) // 1000]).astype(np.uint16)
_SHADES = PALETTE.T.copy()  # by channel


@kernel
def mean_of_block(view: View, channel: int, x: int, y: int, width: int, height: int) -> float:
    """The mean, from 0 to 1, of a rectangle clipped to the frame. 0 if nothing of it is left."""
    left, right = max(x, 0), min(x + width, WIDTH)
    top, bottom = max(y, 0), min(y + height, HEIGHT)
    if left >= right or top >= bottom:
        return 0.0
    _work_out_columns(view, left, right)
    eye, sums = view.eye, splat(np.uint32(0))
    for at in range(left, right, LANES):
        tops = load(eye.wall_top, at), load(eye.foe_top, at), load(eye.floor_top, at)
        sums = sums + _first(_sum_down(tops, load(eye.shaded, at), channel, top, bottom), right - at)
    return total(sums) / (255 * (right - left) * (bottom - top))


@inline
def totals_of_band(view: View, channel: int, edges: np.ndarray, top: int, height: int, totals: np.ndarray) -> None:
    """Add up the pixels, each from 0 to 255, of blocks side by side. Their edges rise from 0 to the frame's width."""
    _work_out_columns(view, 0, WIDTH)
    eye = view.eye
    for at in range(0, WIDTH, _FIFTH):
        tops = load(eye.wall_top, at, _FIFTH), load(eye.foe_top, at, _FIFTH), load(eye.floor_top, at, _FIFTH)
        store(eye.sums, at, _sum_down(tops, load(eye.shaded, at, _FIFTH), channel, top, top + height))
    for block in range(len(edges) - 1):
        at, right, sums = edges[block], edges[block + 1], splat(np.uint32(0))
        while right - at > LANES:
            at, sums = at + LANES, sums + convert(load(eye.sums, at), np.uint32)
        totals[block] = total(sums + _first(load(eye.sums, at), right - at))


@inline
def _sum_down(tops: tuple[Vector, Vector, Vector], shaded: Vector, channel: int, top: int, bottom: int) -> Vector:
    """The sum of some rows, in each of some columns."""
    shades = _SHADES[nonnegative(channel)]
    wall_top = minimum(maximum(tops[0], top), bottom)
    foe_top = minimum(maximum(tops[1], top), bottom)
    floor_top = minimum(maximum(tops[2], top), bottom)
    wall = shades[WALL] - (shaded & shades[WALL] - shades[SHADED_WALL])
    return (
        shades[CEILING] * (wall_top - np.uint16(top))
        + wall * (foe_top - wall_top)
        + shades[FOE] * (floor_top - foe_top)
        + shades[FLOOR] * (np.uint16(bottom) - floor_top)
    )


@inline
def _first(columns: Vector, count: int) -> Vector:
    return convert(where(load(COUNTING, 0) < count, columns, splat(np.uint16(0))), np.uint32)


@kernel
def draw_channel(view: View, channel: int, pixels: np.ndarray) -> None:
    """Fill a (240, 320) array of bytes with one channel of the frame. Working in bytes draws more pixels at once."""
    eye, shades = view.eye, _SHADES[nonnegative(channel)]
    _work_out_columns(view, 0, WIDTH)
    wall_top, foe_top, floor_top, wall = eye.drawn[0], eye.drawn[1], eye.drawn[2], eye.drawn[3]
    for x in range(WIDTH):
        wall_top[x], foe_top[x], floor_top[x] = eye.wall_top[x], eye.foe_top[x], eye.floor_top[x]
        wall[x] = shades[SHADED_WALL if eye.shaded[x] else WALL]
    ceiling, foe, floor = np.uint8(shades[CEILING]), np.uint8(shades[FOE]), np.uint8(shades[FLOOR])
    for y in range(HEIGHT):
        row, at = pixels[y], np.uint8(y)
        for x in range(WIDTH):
            value = wall[x]
            value = ceiling if at < wall_top[x] else value
            value = foe if at >= foe_top[x] else value
            row[x] = floor if at >= floor_top[x] else value


@inline
def _work_out_columns(view: View, left: int, right: int) -> None:
    strips = _strips_of(left, right) & ~view.eye.strips_done
    if strips:
        _work_out_strips(view.eye, view.bodies, view.cells, strips)


@inline
def _strips_of(left: int, right: int) -> int:
    """A bit for each strip that has any of these columns."""
    return (2 << nonnegative(right - 1) // LANES) - (1 << nonnegative(left) // LANES)


@kernel
def _work_out_strips(eye: Record, bodies: np.ndarray, cells: np.ndarray, strips: int) -> None:
    """`strips` has a bit for each. Their walls are found, then raised, and then the foes are stood before them."""
    viewer, waiting = bodies[eye.body], strips
    if not eye.strips_done:
        find_box(eye, cells, viewer)
    eye.strips_done |= strips
    sees = eye.picture and not viewer.blind
    while waiting and sees:
        at, waiting = LANES * lowest_bit(waiting), waiting & waiting - 1
        nearness, across = find_walls(eye, cells, viewer, _SLOPES[at:])
        store(eye.nearness, at, nearness)
        store(eye.shaded, at, where(across, 2**16 - 1, splat(np.uint16(0))))
    waiting, head, foot = strips, eye.eye_height - eye.wall_height, eye.eye_height
    while waiting:
        at, waiting = LANES * lowest_bit(waiting), waiting & waiting - 1
        if sees:
            nearness = load(eye.nearness, at)
            _raise_walls(eye, at, _rows(head * nearness), _rows(foot * nearness))
        else:  # a plain wall, from top to bottom
            _raise_walls(eye, at, splat(np.uint16(0)), splat(np.uint16(HEIGHT)))
            store(eye.shaded, at, splat(np.uint16(0)))
    for index in range(len(bodies) if sees else 0):
        if index != eye.body and bodies[index].health > 0:
            _stand_foe(eye, viewer, bodies[index], strips)


@inline
def _raise_walls(eye: Record, at: int, top: Vector, bottom: Vector) -> None:
    store(eye.wall_top, at, top)
    store(eye.foe_top, at, bottom)
    store(eye.floor_top, at, bottom)


@inline
def _stand_foe(eye: Record, viewer: Record, foe: Record, strips: int) -> None:
    """Draw a body as upright cards that face the viewer, in these strips' columns where no wall is nearer."""
    depth, aside = to_body(viewer, foe.x - viewer.x, foe.y - viewer.y)
    if depth < 0.01:
        return
    nearness = 1 / depth
    for card in range(eye.n_cards):
        half_width, height = foe.radius * eye.outline[card, 0], eye.body_height * eye.outline[card, 1]
        left = max(math.ceil(WIDTH / 2 - 0.5 + FOCAL_LENGTH * (aside - half_width) * nearness), 0)
        right = min(math.ceil(WIDTH / 2 - 0.5 + FOCAL_LENGTH * (aside + half_width) * nearness), WIDTH)
        waiting = strips & _strips_of(left, right) if left < right else 0
        while waiting:
            at, waiting = LANES * lowest_bit(waiting), waiting & waiting - 1
            columns, wall_top = load(COUNTING, 0) + at, load(eye.wall_top, at)
            shown = (columns >= left) & (columns < right) & (load(eye.nearness, at) < nearness)
            head, feet = _rows(splat((eye.eye_height - height) * nearness)), _rows(splat(eye.eye_height * nearness))
            store(eye.wall_top, at, where(shown, minimum(wall_top, head), wall_top))
            store(eye.foe_top, at, where(shown, head, load(eye.foe_top, at)))
            store(eye.floor_top, at, where(shown, feet, load(eye.floor_top, at)))


@inline
def _rows(drop: Vector) -> Vector:
    """The first row whose middle lies below a line of sight that falls by `drop` for each unit ahead."""
    return convert(minimum(maximum(HEIGHT / 2 + 0.5 + FOCAL_LENGTH * drop, 0.0), HEIGHT), np.uint16)
