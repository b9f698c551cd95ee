"""What a world offers a role: its eye and other senses, its actions, and its motion. All else reads them here."""

import math
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any, Literal, Self

from gridvision.errors import GridvisionError, suggest
from gridvision.physics.maths import angle_of
from gridvision.physics.state import MOVES, Kind

MAX_RAYS = 256
MAX_CARDS = 4  # in an outline
MAX_RADIUS = 40  # of an octagon: the largest with no more than MAX_RAYS
HEARD = ("heard_forward", "heard_right")  # the senses of a role that has ears

_USUAL: dict[str, Any] = {"picture": False, "armed": False, "goal": False, "max_turn": 30.0, "speed": 0.5}

# The numbers that every body feels, each with its range. Infinity stands for the size of the map.
FELT = {
    "speed_forward": (-math.inf, math.inf),
    "speed_right": (-math.inf, math.inf),
    "weapon_ready": (0, 1),
    "goal_bearing": (-180, 180),
    "goal_distance": (0, math.inf),
}


@dataclass(frozen=True, kw_only=True)
class Motion:
    """How a body moves and fights, in cells and ticks. The defaults are those of the arena.

    It is a description for `explain`, for the keyboard controls of `play` and for the game code in an export. It moves
    nothing itself, so the world's `advance` must match it.
    """

    gait: Literal["push", "walk", "thrust"] = "push"  # against viscosity; as in Quake II; or only ahead, as in Xpilot
    radius: float = 0.5
    force: float = 0.1  # the speed that a push or a thrust adds in a tick
    viscosity: float = 0.2  # the share of its speed that it then loses in a tick
    slides: bool = False  # whether a body that fills a cell slides along what stops it, or rebounds
    friction: float = 0.0  # the share of its speed that a walker loses in a tick,
    stop_speed: float = 0.0  # or of this speed, if it is slower
    acceleration: float = 0.0  # the most that a walker gains in a tick, as a share of the speed that it wants
    safe_speed: float = 0.0  # a thrusting body that meets a wall any faster is destroyed,
    rebound: float = 0.0  # and a slower one keeps this share of its speed
    health: float = 2
    damage: float = 1  # of a missile
    touch_damage: float = 0  # of a bite
    refractory: int = 12  # ticks between shots, and between bites
    spread: float = 0.0  # degrees by which a shot may stray to either side
    missile_speed: float = 1.0
    missile_range: float = 60.0
    muzzle: tuple[float, float] = (0.0, 0.0)  # where a missile starts: ahead of the body, and to its right
    ammunition: float = 0  # the energy with which it starts; 0 for no limit
    shot_energy: float = 1
    recharge: float = 0  # energy regained in a tick without a shot
    # With either of the next two, the engine sets each body's `sees_foe` as it decides.
    reaction: int = 0  # ticks for which a foe must have been in sight before the weapon works; 0 for no such limit
    asleep: bool = False  # whether it does nothing until it first sees or hears a foe, or is hit
    hearing: float = 0  # cells within which it hears a foe's shot, through walls


class _AllThatThereAre(tuple[str, ...]):
    """The senses or the actions of a spec that was not told which it has."""


@dataclass(frozen=True, kw_only=True)
class Spec:
    """A role's eye, senses, actions and limits. Make one with `of_octagon`, `of_ring` or `of_fan`."""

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
    interval: int = 1  # ticks from one of its decisions to the next
    outline: tuple[tuple[float, float], ...] = ((1.0, 1.0),)  # a body's cards in the picture, as shares of its size
    senses: tuple[str, ...] = _AllThatThereAre()  # those of the world's own that it has
    actions: tuple[str, ...] = _AllThatThereAre()  # all that it can do: some of the four, and of the world's own
    motion: Motion | None = field(default=None, compare=False)  # None if the world does not say

    def __post_init__(self) -> None:
        if isinstance(self.actions, _AllThatThereAre):
            usual = [name for name in MOVES if {"shoot": self.armed, "turn": self.max_turn}.get(name, True)]
            object.__setattr__(self, "actions", _AllThatThereAre([*usual, *self.own_actions]))
        for names in (self.senses, self.actions):
            if not (isinstance(names, tuple) and len({*names}) == len(names)):
                raise GridvisionError(
                    'a Spec\'s senses and actions are tuples of distinct names, such as ("forward",).'
                )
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
        """A ring with one ray to each cell on the rim of an octagon, as in Vardy's paper. This is the fastest eye."""
        if radius not in range(2, MAX_RADIUS + 1):
            raise GridvisionError(f"an octagon's radius is a whole number from 2 to {MAX_RADIUS}, not {radius}.")
        return cls(angles=_rim_angles(int(radius)), ring=True, radius=radius, octagon=True, **_USUAL | others)

    def within(self, kinds: tuple[str, ...], senses: tuple[str, ...], actions: tuple[str, ...]) -> Self:
        """The same in a world that has these of its own. It has all of them, unless it was given fewer."""
        names = {}
        for key, own, known in (("senses", senses, senses), ("actions", actions, (*MOVES, *actions))):
            given = getattr(self, key)
            names[key] = _AllThatThereAre(own) if isinstance(given, _AllThatThereAre) else given
            if unknown := next((name for name in names[key] if name not in known), None):
                raise GridvisionError(f"{unknown} is not among the world's {key}. {suggest(unknown, known)}")
        return replace(self, kinds=kinds, **names)  # type: ignore[arg-type]

    @property
    def is_narrowed(self) -> bool:
        """Whether it was told which actions it has. The engine then ignores the others."""
        return not isinstance(self.actions, _AllThatThereAre)

    @property
    def own_actions(self) -> tuple[str, ...]:
        """Those of its actions that the world has added."""
        return tuple(name for name in self.actions if name not in MOVES)

    @property
    def heard(self) -> tuple[str, ...]:
        """The two of its senses that point to a shot, if it has ears."""
        return HEARD if self.motion and self.motion.hearing and {*HEARD} <= {*self.senses} else ()

    @property
    def felt(self) -> dict[str, tuple[float, float]]:
        """Each of its senses that is one number, with its range: those of every body, and then the world's own."""
        return FELT | dict.fromkeys(self.senses, (-math.inf, math.inf))

    @property
    def sidesteps(self) -> bool:
        return "strafe" in self.actions

    @property
    def reverses(self) -> bool:
        return not (self.motion and self.motion.gait == "thrust")

    @property
    def coasts(self) -> bool:
        """Whether nothing slows it."""
        return bool(self.motion and self.motion.viscosity == 0 and self.motion.gait != "walk")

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
