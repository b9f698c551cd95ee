"""Slow, obvious geometry, for the clever kernels to be held against."""

import math

import numpy as np

from gridvision import Kind


def is_wall(walls, x, y):
    height, width = walls.shape
    return not (0 <= x < width and 0 <= y < height) or bool(walls[y, x])


def wall_cells(walls):
    """The x and y of every wall, those just outside the map included."""
    ys, xs = np.nonzero(np.pad(walls, 1, constant_values=True))
    return xs - 1, ys - 1


def first_wall(walls, x, y, dx, dy):
    """Try a ray against every wall. Return how many (dx, dy) away the nearest is, and if its face runs across."""
    xs, ys = wall_cells(walls)
    with np.errstate(divide="ignore"):
        (enter_x, leave_x), (enter_y, leave_y) = (
            np.sort([(low - start) / speed, (low + 1 - start) / speed], axis=0)
            for low, start, speed in ((xs, x, dx), (ys, y, dy))
        )
    enter, leave = np.maximum(enter_x, enter_y), np.minimum(leave_x, leave_y)
    nearest = np.where((enter <= leave) & (leave > 0), enter, np.inf).argmin()
    return enter[nearest], enter_y[nearest] > enter_x[nearest]


def touches_wall(walls, x, y, radius):
    """Whether a square body overlaps any wall."""
    xs, ys = wall_cells(walls)
    return bool(((abs(xs + 0.5 - x) < 0.5 + radius) & (abs(ys + 0.5 - y) < 0.5 + radius)).any())


def octagon_ray(walls, things, x, y, end):
    """Walk from a cell toward a rim cell. Return the first kind met and its distance, or None.

    `things` gives the kind in each cell that holds a body or a missile.
    """
    steps = max(map(abs, end))
    last_x, last_y = x, y
    for step in range(1, steps + 1):
        dx, dy = (int(math.copysign((2 * abs(part) * step + steps) // (2 * steps), part)) for part in end)
        squeezed = is_wall(walls, x + dx, last_y) and is_wall(walls, last_x, y + dy)
        if squeezed or is_wall(walls, x + dx, y + dy):
            return Kind.OBSTACLE, math.hypot(dx, dy)
        if (x + dx, y + dy) in things:
            return things[x + dx, y + dy], math.hypot(dx, dy)
        last_x, last_y = x + dx, y + dy
    return None


def unit(degrees):
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def turn_between(start, end):
    """The shortest turn, in degrees, from one direction to another."""
    return (end - start + 180) % 360 - 180
