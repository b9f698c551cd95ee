"""The arena's eye, which sees whole cells."""

import math
from typing import Annotated

from controllers.export.interface import OBSTACLE, RAYS, SIGHT, Senses
from controllers.export.kit.level import Level, Thing, is_barred, seen_as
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


def see_cells(level: Level, body: Thing, senses: Senses) -> None:
    """Each ray steps from cell to cell. A thing fills the cell that it is in, and the body's own cell is not seen."""
    column, row = math.floor(body.x), math.floor(body.y)
    for ray in range(RAYS):
        steps, x, y = max(abs(RIM_X[ray]), abs(RIM_Y[ray])), 0, 0
        for step in range(1, steps + 1):
            to_x, to_y = part_of(RIM_X[ray], step, steps), part_of(RIM_Y[ray], step, steps)
            if is_barred(level, column + x, row + y, column + to_x, row + to_y):
                show_cell(senses, ray, OBSTACLE, to_x, to_y)
                break
            x, y = to_x, to_y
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
