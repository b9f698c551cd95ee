"""Marking a level's zones. It was drawn for a game with doors and stairs, so a marker may be out of our reach."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from gridvision.maps.grid import LETTERS, Mark, listed
from gridvision.maps.shapes import Frame, Shape

_OVERLAID = (Mark.ENEMY, Mark.GOAL, Mark.START)  # where they overlap, the last wins


class Marker(NamedTuple):
    mark: Mark
    label: str  # for messages
    place: Shape | np.ndarray  # an object, or a layer's tiles

    def cells(self, frame: Frame) -> np.ndarray:
        if isinstance(self.place, Shape):
            return self.place.cells(frame)
        return np.flatnonzero(self.place if self.place.shape == (frame.height, frame.width) else [])


def mark_zones(marks: np.ndarray, markers: Sequence[Marker], frame: Frame) -> tuple[list[str], list[str]]:
    """Write the zones among the walls. Say what marked each, and what had to be changed."""
    walls = marks == Mark.WALL
    nearest_open = cache(partial(_nearest_open, walls))
    taken, moved, lost = {mark: Counter[str]() for mark in sorted(_OVERLAID)}, Counter[str](), Counter[str]()
    for marker in sorted(markers, key=lambda marker: _OVERLAID.index(marker.mark)) if not walls.all() else ():
        cells = marker.cells(frame)
        if len(cells) and walls.flat[cells].all():
            cells = nearest_open()[cells]
            moved[marker.label] += 1
        marks.flat[cells[~walls.flat[cells]]] = marker.mark
        (taken[marker.mark] if len(cells) else lost)[marker.label] += 1
    changes = {"moved out of a wall, to the nearest open cells": moved, "left out, as off the map": lost}
    return (
        [f"{LETTERS[mark]}: {_tally(labels)}" for mark, labels in taken.items() if labels],
        [f"{change}: {_tally(labels)}" for change, labels in changes.items() if labels] + _drop_sealed_zones(marks),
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


def _tally(labels: Counter[str]) -> str:
    return listed(label if count == 1 else f"{label} × {count:,}" for label, count in labels.items())
