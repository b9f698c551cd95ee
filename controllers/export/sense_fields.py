"""The fields of the exported `Senses`, and how each is read in our own worlds, for the test vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from gridvision.senses import goal, moved, noise, own_sense, retina, velocity, weapon_ready
from gridvision.sight.eye import View
from gridvision.spec import Spec

STRIDE = 0x9E3779B97F4A7C15  # by which each draw advances the state of SplitMix64


@dataclass(frozen=True)
class SenseField:
    """With `per_ray` it has a value for each ray."""

    name: str
    type: Literal["int", "float", "bool"]
    read: Callable[[View], Any]
    per_ray: bool = False


def _noise_drawn(view: View, back: int) -> float:
    """The random number that a body drew so many draws ago."""
    body = view.bodies[view.eye.body]
    state = body.rng_state
    body.rng_state = (int(state) - back * STRIDE) % 2**64
    number = noise(view)
    body.rng_state = state
    return number


KINDS = SenseField("kinds", "int", lambda view: retina(view)[0], per_ray=True)
DISTANCES = SenseField("distances", "float", lambda view: retina(view)[1], per_ray=True)
HEADING = SenseField("heading", "float", lambda view: view.bodies[view.eye.body].heading)
VELOCITY = (
    SenseField("speed_ahead", "float", lambda view: velocity(view)[0]),
    SenseField("speed_right", "float", lambda view: velocity(view)[1]),
)
WEAPON_READY = SenseField("weapon_ready", "bool", weapon_ready)
GOAL = (
    SenseField("has_goal", "bool", lambda view: goal(view)[0]),
    SenseField("goal_bearing", "float", lambda view: goal(view)[1]),
    SenseField("goal_distance", "float", lambda view: goal(view)[2]),
)
PLACE = (
    SenseField("body_x", "float", lambda view: view.bodies[view.eye.body].x),
    SenseField("body_y", "float", lambda view: view.bodies[view.eye.body].y),
)
MOVED = (
    SenseField("moved_ahead", "float", lambda view: moved(view)[0]),
    SenseField("moved_right", "float", lambda view: moved(view)[1]),
)
# A stand-in draws three numbers at its first decision, and one at each of the others.
RANDOM = (
    SenseField("random_now", "float", partial(_noise_drawn, back=1)),
    SenseField("random_at_birth", "float", partial(_noise_drawn, back=3)),
)
# In the order of the fields.
BUILT_IN = KINDS, DISTANCES, HEADING, *VELOCITY, WEAPON_READY, *GOAL, *PLACE, *MOVED, *RANDOM


def own(names: Sequence[str]) -> list[SenseField]:
    """Those of `spec.senses`, under these names. They follow the others."""
    return [SenseField(name, "float", partial(own_sense, place=place)) for place, name in enumerate(names)]


def of_retina(ring: bool) -> tuple[SenseField, ...]:
    """A ring is fixed to the map, so it takes the heading to tell a ray's bearing."""
    return (KINDS, DISTANCES, HEADING) if ring else (KINDS, DISTANCES)


def usual(spec: Spec) -> tuple[SenseField, ...]:
    """Its rays, its speed, its weapon and any goal."""
    return (*of_retina(spec.ring), *VELOCITY, WEAPON_READY, *GOAL * spec.goal)
