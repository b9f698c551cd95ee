"""The engine, and everything that you need to write a world or a controller."""

from typing import TYPE_CHECKING, Any

from gridvision.controller import Controller, Design, Genome, floats_in
from gridvision.errors import GridvisionError, SettingError
from gridvision.jit.intrinsics import as_records, nonnegative
from gridvision.jit.kernels import compiled, inline, kernel
from gridvision.jit.records import Record, record
from gridvision.maps import Map, Mark
from gridvision.mind import Arcs, Arrows, Bars, Blocks, PlaceMap, Steps, Strip
from gridvision.notation import Notation
from gridvision.physics.maths import angle_of, clamp, direction, length, tanh, wrap
from gridvision.physics.motion import (
    distance_to_wall,
    enter_cell,
    is_blocked,
    is_wall,
    move,
    occupant,
    push,
    rebound,
    slide,
    touching,
    turn,
)
from gridvision.physics.rng import integer, normal, uniform
from gridvision.physics.spawning import breed, in_zone, random_cell, spawn, spawn_in
from gridvision.physics.state import NOBODY, Kind, WorldState, face, to_body, to_world
from gridvision.physics.things import place_in, thing_at
from gridvision.physics.weapons import fly, launch, remove_missile, shoot
from gridvision.physics.zones import Region, Zone
from gridvision.places import PLACES, find_route, head_for
from gridvision.roles import RoleSettings, RoleWorld
from gridvision.senses import (
    bearing,
    colour,
    episode_noise,
    goal,
    grey,
    look,
    moved,
    nearest,
    noise,
    own_sense,
    retina,
    set_action,
    velocity,
    weapon_ready,
)
from gridvision.settings import Settings, setting
from gridvision.sight.eye import View
from gridvision.spec import Motion, Spec
from gridvision.version import __version__
from gridvision.world import MAX_TICKS, Facts, MapNames, World, map_setting

if TYPE_CHECKING:
    from gridvision.worlds.arena import Arena

__all__ = [
    "MAX_TICKS",
    "NOBODY",
    "PLACES",
    "Arcs",
    "Arena",
    "Arrows",
    "Bars",
    "Blocks",
    "Controller",
    "Design",
    "Facts",
    "Genome",
    "GridvisionError",
    "Kind",
    "Map",
    "MapNames",
    "Mark",
    "Motion",
    "Notation",
    "PlaceMap",
    "Record",
    "Region",
    "RoleSettings",
    "RoleWorld",
    "SettingError",
    "Settings",
    "Spec",
    "Steps",
    "Strip",
    "View",
    "World",
    "WorldState",
    "Zone",
    "__version__",
    "angle_of",
    "as_records",
    "bearing",
    "breed",
    "clamp",
    "colour",
    "compiled",
    "direction",
    "distance_to_wall",
    "enter_cell",
    "episode_noise",
    "face",
    "find_route",
    "floats_in",
    "fly",
    "goal",
    "grey",
    "head_for",
    "in_zone",
    "inline",
    "integer",
    "is_blocked",
    "is_wall",
    "kernel",
    "launch",
    "length",
    "look",
    "map_setting",
    "move",
    "moved",
    "nearest",
    "noise",
    "nonnegative",
    "normal",
    "occupant",
    "own_sense",
    "place_in",
    "push",
    "random_cell",
    "rebound",
    "record",
    "remove_missile",
    "retina",
    "set_action",
    "setting",
    "shoot",
    "slide",
    "spawn",
    "spawn_in",
    "tanh",
    "thing_at",
    "to_body",
    "to_world",
    "touching",
    "turn",
    "uniform",
    "velocity",
    "weapon_ready",
    "wrap",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The arena is written with the names above, so it comes after them."""
        if name != "Arena":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gridvision.worlds.arena import Arena

        return Arena
