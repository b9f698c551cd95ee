"""The senses as another game hands them over: each is a field of the exported `Senses`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from gridvision.senses import goal, retina, velocity, weapon_ready
from gridvision.sight.eye import View


@dataclass(frozen=True)
class Supply:
    """One field, and how to `read` it in our own worlds. With `per_ray` it has a value for each ray."""

    name: str
    type: Literal["int", "float", "bool"]
    meaning: str
    read: Callable[[View], Any]
    per_ray: bool = False


KINDS = Supply("kinds", "int", "what each ray hits first", lambda view: retina(view)[0], per_ray=True)
DISTANCES = Supply("distances", "float", "how far each ray goes, in cells", lambda view: retina(view)[1], per_ray=True)
HEADING = Supply(
    "heading",
    "float",
    "where it faces, in degrees clockwise from east",
    lambda view: view.bodies[view.eye.body].heading,
)
WEAPON_READY = Supply("weapon_ready", "bool", "whether a shot would leave now", weapon_ready)
VELOCITY = (
    Supply("speed_ahead", "float", "its own speed forward, in cells a tick", lambda view: velocity(view)[0]),
    Supply("speed_right", "float", "its own speed to its right, in cells a tick", lambda view: velocity(view)[1]),
)
GOAL = (
    Supply("has_goal", "bool", "whether there is a goal; walls do not hide it", lambda view: goal(view)[0]),
    Supply("goal_bearing", "float", "degrees to the right of ahead; 0 if there is none", lambda view: goal(view)[1]),
    Supply("goal_distance", "float", "cells in a straight line; 0 if there is none", lambda view: goal(view)[2]),
)


def of_retina(ring: bool) -> tuple[Supply, ...]:
    """A ring is fixed to the map, so it takes the heading to tell a ray's bearing."""
    return (KINDS, DISTANCES, HEADING) if ring else (KINDS, DISTANCES)
