"""The fields of the exported `Senses`, and how each is read in our own worlds, for the test vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from gridvision.senses import goal, retina, velocity, weapon_ready
from gridvision.sight.eye import View
from gridvision.spec import Spec


@dataclass(frozen=True)
class SenseField:
    """With `per_ray` it has a value for each ray."""

    name: str
    type: Literal["int", "float", "bool"]
    read: Callable[[View], Any]
    per_ray: bool = False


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
ALL = KINDS, DISTANCES, HEADING, *VELOCITY, WEAPON_READY, *GOAL  # in the order of the fields


def of_retina(ring: bool) -> tuple[SenseField, ...]:
    """A ring is fixed to the map, so it takes the heading to tell a ray's bearing."""
    return (KINDS, DISTANCES, HEADING) if ring else (KINDS, DISTANCES)


def all_of(spec: Spec) -> tuple[SenseField, ...]:
    """Every sense that a role has, but the picture."""
    return (*of_retina(spec.ring), *VELOCITY, WEAPON_READY, *GOAL * spec.goal)
