"""The arena's eye, which sees whole cells."""

import math
from typing import Annotated

from controllers.export.interface import OBSTACLE, RAYS, SIGHT, Senses
from controllers.export.kit.level import Level, Thing, is_wall, seen_as
from controllers.export.translation import given
from gridvision.physics.maths import length

# Each ray ends in a cell on the rim of an octagon: so many columns from the body's cell,
RIM_X: Annotated[list[int], RAYS] = given(list)
# and so many rows.
RIM_Y: Annotated[list[int], RAYS] = given(list)


def part_of(end: int, step: int, steps: int) -> int:
    """Return step / steps of `end`, with halves rounded away from zero."""
    cells = (2 * abs(end) * step + steps) // (2 * steps)
    return cells if end >= 0 else -cells


def show_cell(senses: Senses, ray: int, kind: int, columns: int, rows: int) -> None:
    """The nearest thing on a ray wins, and of two in one cell the lower kind."""
    exact = length(columns, rows)
    spread = exact * 536870913
    distance = spread - (spread - exact)  # rounded to 24 bits, as gridvision keeps it
    if distance < senses.distances[ray] or (distance == senses.distances[ray] and kind < senses.kinds[ray]):
        senses.kinds[ray], senses.distances[ray] = kind, distance


def see_wall(level: Level, column: int, row: int, senses: Senses, ray: int) -> None:
    """Follow a ray to the first wall, or to two that touch at a corner.

    Its cells are those of `part_of`, found as Bresenham does, because a call is slow in an interpreted language.
    """
    across, down = 2 * abs(RIM_X[ray]), 2 * abs(RIM_Y[ray])
    way_x, way_y = 1 if RIM_X[ray] >= 0 else -1, 1 if RIM_Y[ray] >= 0 else -1
    whole = max(across, down)
    x, y, owed_x, owed_y = column, row, whole // 2, whole // 2
    for _ in range(whole // 2):
        from_x, from_y = x, y
        owed_x += across
        owed_y += down
        if owed_x >= whole:
            owed_x -= whole
            x += way_x
        if owed_y >= whole:
            owed_y -= whole
            y += way_y
        is_diagonal = x != from_x and y != from_y
        if is_wall(level, x, y) or (is_diagonal and is_wall(level, x, from_y) and is_wall(level, from_x, y)):
            show_cell(senses, ray, OBSTACLE, x - column, y - row)
            break


def see_cells(level: Level, body: Thing, senses: Senses) -> None:
    """Each ray steps from cell to cell. A thing fills the cell that it is in, and the body's own cell is not seen."""
    column, row = math.floor(body.x), math.floor(body.y)
    for ray in range(RAYS):
        see_wall(level, column, row, senses, ray)
    for thing in level.things:
        x, y = math.floor(thing.x) - column, math.floor(thing.y) - row
        step = max(abs(x), abs(y))
        if thing.gone or step == 0 or step > SIGHT:
            continue
        for ray in range(RAYS):
            if 2 * abs(x * RIM_Y[ray] - y * RIM_X[ray]) > SIGHT:  # the ray passes wide
                continue
            steps = max(abs(RIM_X[ray]), abs(RIM_Y[ray]))
            if step <= steps and part_of(RIM_X[ray], step, steps) == x and part_of(RIM_Y[ray], step, steps) == y:
                show_cell(senses, ray, seen_as(thing, body), x, y)
