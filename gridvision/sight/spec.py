"""What a world offers a body: its eye and its limits."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

from gridvision.errors import GridvisionError
from gridvision.physics.maths import angle_of
from gridvision.physics.state import Kind

MAX_RAYS = 256
MAX_CARDS = 4  # in an outline
MAX_RADIUS = 40  # of an octagon: the largest with no more than MAX_RAYS

_USUAL: dict[str, Any] = {"picture": False, "armed": False, "goal": False, "max_turn": 30.0, "speed": 0.5}


@dataclass(frozen=True, kw_only=True)
class Spec:
    """All that a controller may know in order to size itself. A world makes one with an `of_` method."""

    angles: tuple[float, ...]  # of the rays, clockwise: on the map for a ring, else from the heading
    ring: bool  # whether the rays go all the way round
    radius: float  # how far they reach, in cells
    picture: bool  # whether there is a 320 × 240 first-person frame
    armed: bool
    goal: bool
    max_turn: float  # degrees an action
    speed: float  # a brisk speed, in cells a tick
    kinds: tuple[str, ...] = ()  # the world's own, numbered on from `len(Kind)`
    octagon: bool = False  # whether it sees whole cells, and not discs
    missile_radius: float = 0.25  # how large a missile looks among discs; 0 for unseen
    heights: tuple[float, float, float] = (0.75, 2.0, 0.875)  # in the picture: of the eye, a wall and a body
    field_of_view: float = 360.0  # degrees round the heading, outside which a ray shows nothing
    noise: float = 0.0  # the chance that a ray shows nothing
    bites: bool = False  # whether it hurts a foe that it touches
    interval: int = 1  # ticks from one of its thoughts to the next
    outline: tuple[tuple[float, float], ...] = ((1.0, 1.0),)  # a body's cards in the picture, as shares of its size

    def __post_init__(self) -> None:
        if not 2 <= len(self.angles) <= MAX_RAYS:
            raise GridvisionError(f"an eye has from 2 to {MAX_RAYS} rays, not {len(self.angles)}.")
        if not (0 < self.radius < math.inf and 0 < self.speed < math.inf and 0 <= self.max_turn <= 180):
            raise GridvisionError("a Spec needs a radius and a speed above 0, and a max_turn from 0 to 180.")
        if not (0 < self.field_of_view <= 360 and 0 <= self.noise <= 1):
            raise GridvisionError("a Spec needs a field_of_view above 0 and up to 360, and a noise from 0 to 1.")
        if not _is_outline(self.outline):
            raise GridvisionError(
                f"an outline is 1 to {MAX_CARDS} pairs of a width and a height, as shares above 0 and up to 1, each "
                "narrower and taller than the last, such as ((1, 0.8), (0.3, 1))."
            )

    @classmethod
    def of_ring(cls, rays: int, radius: float, **others: Any) -> Self:
        """Rays evenly spread all the way round, fixed to the map, the first pointing down it."""
        angles = tuple(90 + 360 * ray / rays for ray in range(rays))
        return cls(angles=angles, ring=True, radius=radius, **_USUAL | others)

    @classmethod
    def of_fan(cls, rays: int, degrees: float, radius: float, **others: Any) -> Self:
        """Rays evenly spread over a field of view that turns with the body."""
        if not 0 < degrees <= 360:
            raise GridvisionError(f"a field of view is above 0 and up to 360 degrees, not {degrees}.")
        angles = tuple(degrees * (ray + 0.5) / rays - degrees / 2 for ray in range(rays))
        return cls(angles=angles, ring=False, radius=radius, **_USUAL | others)

    @classmethod
    def of_octagon(cls, radius: int, **others: Any) -> Self:
        """Vardy's ring, with a ray to each cell on the rim of an octagon. It is by far the fastest eye."""
        if radius not in range(2, MAX_RADIUS + 1):
            raise GridvisionError(f"an octagon's radius is a whole number from 2 to {MAX_RADIUS}, not {radius}.")
        return cls(angles=_rim_angles(int(radius)), ring=True, radius=radius, octagon=True, **_USUAL | others)

    @property
    def n_rays(self) -> int:
        """How many rays the retina has."""
        return len(self.angles)

    @property
    def n_kinds(self) -> int:
        """How many kinds a ray can show, with the empty one and the world's own."""
        return len(Kind) + len(self.kinds)

    @property
    def kind_names(self) -> tuple[str, ...]:
        """The name of every kind, by its number."""
        return (*(kind.name.lower() for kind in Kind), *self.kinds)


def _is_outline(cards: Any) -> bool:
    return (
        isinstance(cards, tuple)
        and 1 <= len(cards) <= MAX_CARDS
        and all(isinstance(card, tuple) and len(card) == 2 and 0 < min(card) <= max(card) <= 1 for card in cards)
        and all(after[0] < before[0] and after[1] > before[1] for before, after in pairwise(cards))
    )


@cache
def rim(radius: int) -> tuple[tuple[int, int], ...]:
    """Return the cells on an octagon's rim, clockwise from straight down the map."""
    span, half = range(-radius, radius + 1), half_side(radius)
    cells = [(x, y) for x in span for y in span if max(abs(x), abs(y), abs(x) + abs(y) - half) == radius]
    return tuple(sorted(cells, key=lambda cell: angle_of(cell[1], -cell[0]) % 360))


@cache
def _rim_angles(radius: int) -> tuple[float, ...]:
    return tuple(angle_of(x, y) for x, y in rim(radius))


def half_side(radius: int) -> int:
    return round(radius * (math.sqrt(2) - 1))
