"""The first-person frame: 320 × 240 pixels, 90 degrees across, flat projection.

A column of it is four runs of flat colour, so three row numbers describe it. Columns are worked out a strip
at a time, when first asked for, and both a block's mean and the drawn frame are made from those numbers.
"""

import math
from enum import IntEnum

import numpy as np

from gridvision.kernels import Record, inline, kernel
from gridvision.scene import to_body, to_world
from gridvision.sight.eye import HEIGHT, WIDTH, View
from gridvision.terrain import NEVER, cast

FOCAL_LENGTH = 160.0
STRIP = 32
SHIFT = STRIP // 2  # puts one strip round the middle of the frame, where evolved programs look most


class Channel(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2
    GREY = 3


CEILING, WALL, SHADED_WALL, FOE, FLOOR = range(5)
_COLOURS = np.array([(112, 76, 44), (140, 140, 140), (124, 124, 124), (12, 16, 96), (255, 255, 255)])
PALETTE = np.column_stack([_COLOURS, (_COLOURS @ (299, 587, 114) + 500) // 1000]).astype(np.int32)


@kernel
def mean_of_block(view: View, channel: int, x: int, y: int, width: int, height: int) -> float:
    """The mean, from 0 to 1, of a rectangle clipped to the frame. 0 if nothing of it is left."""
    eye = view.eye
    left, right = max(x, 0), min(x + width, WIDTH)
    top, bottom = max(y, 0), min(y + height, HEIGHT)
    if left >= right or top >= bottom:
        return 0.0
    _work_out_columns(view, left, right)
    low, high = np.int32(top), np.int32(bottom)
    above_wall = above_foe = above_floor = shaded = np.int32(0)
    for column in range(np.uint64(left), np.uint64(right)):
        wall_top = min(max(eye.wall_top[column], low), high)
        foe_top = min(max(eye.foe_top[column], low), high)
        above_wall = np.int32(above_wall + wall_top)
        above_foe = np.int32(above_foe + foe_top)
        above_floor = np.int32(above_floor + min(max(eye.floor_top[column], low), high))
        shaded = np.int32(shaded + eye.shaded[column] * (foe_top - wall_top))
    columns = right - left
    total = (
        int(PALETTE[CEILING, channel]) * (int(above_wall) - top * columns)
        + int(PALETTE[WALL, channel]) * (int(above_foe) - int(above_wall) - int(shaded))
        + int(PALETTE[SHADED_WALL, channel]) * int(shaded)
        + int(PALETTE[FOE, channel]) * (int(above_floor) - int(above_foe))
        + int(PALETTE[FLOOR, channel]) * (bottom * columns - int(above_floor))
    )
    return total / (255 * columns * (bottom - top))


@kernel
def draw_channel(view: View, channel: int, pixels: np.ndarray) -> None:
    """Fill a (240, 320) array of bytes with one channel of the frame. Working in bytes draws more pixels at once."""
    eye, shades = view.eye, PALETTE[:, channel]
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
    for strip in range((left + SHIFT) // STRIP, (right - 1 + SHIFT) // STRIP + 1):
        if not view.eye.strips_done >> strip & 1:
            _work_out_strip(view, strip)


@kernel
def _work_out_strip(view: View, strip: int) -> None:
    eye = view.eye
    eye.strips_done |= 1 << strip
    viewer = view.bodies[eye.body]
    left, right = max(strip * STRIP - SHIFT, 0), min(strip * STRIP - SHIFT + STRIP, WIDTH)
    if viewer.blind or not eye.picture:  # a plain wall, from top to bottom
        for column in range(left, right):
            eye.wall_top[column], eye.foe_top[column], eye.floor_top[column] = 0, HEIGHT, HEIGHT
            eye.shaded[column] = 0
        return
    _find_walls(view, viewer, left, right)
    above, under = eye.wall_height - eye.eye_height, eye.eye_height
    for column in range(np.uint64(left), np.uint64(right)):
        eye.wall_top[column] = _row(-above * eye.nearness[column])
        eye.foe_top[column] = eye.floor_top[column] = _row(under * eye.nearness[column])
    for index in range(len(view.bodies)):
        if index != eye.body and view.bodies[index].health > 0:
            _stand_foe(eye, viewer, view.bodies[index], left, right)


@inline
def _find_walls(view: View, viewer: Record, left: int, right: int) -> None:
    """Fill in `nearness` and `shaded`, with as few rays as will do.

    If two rays meet one grid line less than a cell apart, no wall can stand between them, and the line is
    wall all the way from one to the other. So the columns between need no ray. In a plain rectangular
    room that holds however far apart they are.
    """
    start, stride = left, STRIP
    gap = NEVER if view.cells[int(viewer.y), int(viewer.x)].shut else 1.0
    face, spot = _column_ray(view, viewer, start)
    while True:
        end = min(start + stride, right - 1)
        end_face, end_spot = _column_ray(view, viewer, end)
        while end > start + 1 and (end_face != face or abs(end_spot - spot) >= gap):
            end = (start + end) // 2
            end_face, end_spot = _column_ray(view, viewer, end)
        if end == right - 1 and end_face == face:
            _lay_face(view.eye, viewer, face, start, right)
            return
        _lay_face(view.eye, viewer, face, start, end)
        start, stride, face, spot = end, end - start + 1, end_face, end_spot


@inline
def _column_ray(view: View, viewer: Record, column: int) -> tuple[int, float]:
    """The face that a column shows, and where along its grid line."""
    dx, dy = to_world(viewer, 1.0, _slope(column))
    depth, face = cast(view.cells, viewer.x, viewer.y, dx, dy, NEVER)
    return face, viewer.x + depth * dx if face & 1 else viewer.y + depth * dy


@inline
def _lay_face(eye: Record, viewer: Record, face: int, left: int, right: int) -> None:
    """Along a flat face, one over the depth is linear in the column."""
    if face & 1:
        scale, ahead, aside = 1 / ((face >> 1) - viewer.y), viewer.ahead_y, viewer.ahead_x
    else:
        scale, ahead, aside = 1 / ((face >> 1) - viewer.x), viewer.ahead_x, -viewer.ahead_y
    for column in range(np.uint64(left), np.uint64(right)):
        eye.nearness[column] = (ahead + aside * _SLOPES[column]) * scale
        eye.shaded[column] = face & 1


@inline
def _stand_foe(eye: Record, viewer: Record, foe: Record, left: int, right: int) -> None:
    """Draw a body as an upright card that faces the viewer, in the columns where no wall is nearer."""
    depth, aside = to_body(viewer, foe.x - viewer.x, foe.y - viewer.y)
    if depth < 0.01:
        return
    nearness = 1 / depth
    first = math.ceil(WIDTH / 2 - 0.5 + FOCAL_LENGTH * (aside - foe.radius) * nearness)
    last = math.ceil(WIDTH / 2 - 0.5 + FOCAL_LENGTH * (aside + foe.radius) * nearness)
    head, feet = _row((eye.eye_height - eye.body_height) * nearness), _row(eye.eye_height * nearness)
    for column in range(max(first, left), min(last, right)):
        if nearness > eye.nearness[column]:
            eye.wall_top[column] = min(eye.wall_top[column], head)
            eye.foe_top[column], eye.floor_top[column] = head, feet


@inline
def _slope(column: int) -> float:
    return (column + 0.5 - WIDTH / 2) * (1 / FOCAL_LENGTH)


_SLOPES = np.array([_slope(column) for column in range(WIDTH)])


@inline
def _row(drop: float) -> np.int32:
    """The first row whose middle lies below a line of sight that falls by `drop` for each unit ahead."""
    row = HEIGHT / 2 + 0.5 + FOCAL_LENGTH * drop
    row = row if row > 0.0 else 0.0
    return np.int32(row if row < HEIGHT else float(HEIGHT))
