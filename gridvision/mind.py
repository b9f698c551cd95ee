"""The pictures in which a controller describes its inner state, so that a viewer need know none by name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


class _Unsaid(tuple[int, ...]):
    """No candidates were given, which is not to say that there were none."""


@dataclass(frozen=True)
class Strip:
    """A value for each ray, with one ray singled out if `marked` is given."""

    title: str
    values: np.ndarray
    marked: int | None = None


@dataclass(frozen=True)
class Bars:
    """Named values. Those in `candidates` could have been chosen, and `chosen` was."""

    title: str
    labels: Sequence[str]
    values: np.ndarray
    chosen: int | None = None
    candidates: Sequence[int] = _Unsaid()

    @property
    def competing(self) -> bool:
        """Whether the values are rivals, though none may have been able to win."""
        return self.chosen is not None or not isinstance(self.candidates, _Unsaid)


@dataclass(frozen=True)
class Blocks:
    """Rectangles read from the picture: x, y, width, height, and the mean found."""

    title: str
    blocks: Sequence[tuple[int, int, int, int, float]]


@dataclass(frozen=True)
class Arcs:
    """Arcs read from the retina: the bearing of the middle, the width in degrees, and the value found."""

    title: str
    arcs: Sequence[tuple[float, float, float]]


@dataclass(frozen=True)
class Steps:
    """The numbered steps, out of `total`, that a program took, in order, each in words."""

    title: str
    steps: Sequence[tuple[int, str]]
    total: int


@dataclass(frozen=True)
class Arrows:
    """Named vectors, each as (forward, right) of the body, and full size at 1. The `chosen` are drawn on the body."""

    title: str
    labels: Sequence[str]
    vectors: Sequence[tuple[float, float]]
    chosen: Sequence[int] = ()


Panel = Strip | Bars | Blocks | Arcs | Steps | Arrows
