"""Marking a level's zones. It was drawn for a game with doors and stairs, so a marker may be out of our reach."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from gridvision.maps.grid import LETTERS, Mark, tally

_OVERLAID = (Mark.ENEMY, Mark.GOAL, Mark.START)  # where they overlap, the last wins


class Marker(NamedTuple):
    mark: Mark
    label: str  # for messages
    cells: np.ndarray  # their places in reading order


def mark_zones(marks: np.ndarray, markers: Sequence[Marker]) -> tuple[list[str], list[str]]:
    """Write the zones among the walls. Say what marked each, and what had to be changed."""
    walls = marks == Mark.WALL
    nearest_open = cache(partial(_nearest_open, walls))
    taken: dict[Mark, list[str]] = {mark: [] for mark in sorted(_OVERLAID)}
    moved, lost = list[str](), list[str]()
    for mark, label, cells in sorted(markers, key=lambda marker: _OVERLAID.index(marker.mark)):
        is_walled = len(cells) and walls.flat[cells].all()
        marks.flat[nearest_open()[cells] if is_walled else cells[~walls.flat[cells]]] = mark
        (taken[mark] if len(cells) else lost).append(label)
        if is_walled:
            moved.append(label)
    changes = {"moved out of a wall, to the nearest open cells": moved, "left out, as off the map": lost}
    return (
        [f"{LETTERS[mark]}: {tally(labels)}" for mark, labels in taken.items() if labels],
        [f"{change}: {tally(labels)}" for change, labels in changes.items() if labels] + _drop_sealed_zones(marks),
    )


def _nearest_open(walls: np.ndarray) -> np.ndarray:
    """For each cell in reading order, the place of the nearest that is open."""
    from scipy import ndimage

    nearest = ndimage.distance_transform_edt(walls, return_distances=False, return_indices=True)
    return np.ravel_multi_index(nearest, walls.shape).ravel()


def _drop_sealed_zones(marks: np.ndarray) -> list[str]:
    """Keep the zones that can be reached from the first."""
    from scipy import ndimage

    present, dropped = [mark for mark in sorted(_OVERLAID) if mark in marks], []
    if len(present) > 1:
        regions, _ = ndimage.label(marks != Mark.WALL)
        shared = regions[marks == present[0]]
        for mark in present[1:]:
            if len(both := np.intersect1d(shared, regions[marks == mark])):
                shared = both
            else:
                marks[marks == mark] = Mark.OPEN
                dropped.append(f"{LETTERS[mark]} is left out, as it is sealed off from {LETTERS[present[0]]}")
    return dropped
