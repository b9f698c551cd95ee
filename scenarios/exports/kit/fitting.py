"""Fit the kit to a role: which of its modules it takes, and the figures of the role's eye, body and weapon."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any

from gridvision.engine.level import BODY_RADIUS
from gridvision.roles import RoleWorld
from gridvision.sight.picture import PALETTE
from gridvision.sight.spec import Spec, rim
from gridvision.world import World
from gridvision.worlds import Arena, Room, Xpilot, room, xpilot
from gridvision.worlds.arena.world import ArenaRole
from scenarios.exports.kit import cells, continuous

UNLIMITED = 1e9  # shots
SURFACES = "ceiling", "wall", "shaded_wall", "foe", "ground"  # the rows of the palette


@dataclass(frozen=True)
class Fitting:
    motion: ModuleType
    given: dict[str, Any]
    is_exact: bool  # whether the motion is the world's own, and no guess


def fit(world: World, role: str) -> Fitting:
    spec = world.spec_of(role)
    given = _of_eye(spec) | _of_traits(_traits(world, role), spec) | {"TICKS_PER_SECOND": world.ticks_per_second}
    given["SLIDES"] = getattr(world, "collisions", None) == "slide"
    if isinstance(world, Room):
        given |= _of_room(world)
    if isinstance(world, Xpilot):
        given |= _OF_XPILOT
    is_exact = type(world).advance in (Arena.advance, Room.advance, Xpilot.advance)
    return Fitting(cells if spec.octagon else continuous, given, is_exact)


def _of_eye(spec: Spec) -> dict[str, Any]:
    eye_height, wall_height, body_height = spec.heights
    ends = rim(int(spec.radius)) if spec.octagon else ()
    return {
        "FIELD_OF_VIEW": spec.field_of_view,
        "NOISE": spec.noise,
        "MISSILE_RADIUS": spec.missile_radius,
        "RIM_X": [x for x, _ in ends],
        "RIM_Y": [y for _, y in ends],
        "EYE_HEIGHT": eye_height,
        "WALL_HEIGHT": wall_height,
        "CARD_COUNT": len(spec.outline),
        "OUTLINE": [{"width": width, "height": body_height * height} for width, height in spec.outline],
        "PALETTE": [dict(zip(SURFACES, channel, strict=True)) for channel in PALETTE.T.tolist()],
    }


def _traits(world: World, role: str) -> dict[str, Any]:
    """A user's world is taken to mean by a setting what the arena does, and to be like the arena in the rest."""
    own = dict(world) | (dict(world.settings_of(role)) if isinstance(world, RoleWorld) else {})
    usual = {key: value for key, value in ArenaRole() if isinstance(value, int | float)}
    return usual | {
        key: own[key] for key in usual if isinstance(own.get(key), int | float) and 0 <= own[key] < UNLIMITED
    }


def _of_traits(traits: dict[str, Any], spec: Spec) -> dict[str, Any]:
    same = ("force", "viscosity", "health", "damage", "spread", "missile_speed", "missile_range")
    return {key.upper(): traits[key] for key in same} | {
        "RADIUS": BODY_RADIUS,
        "ARMED": spec.armed,
        "RELOAD": traits["refractory"],
        "FULL_ENERGY": traits["ammunition"] or UNLIMITED,
        "SHOT_ENERGY": 1,
        "BITE_DAMAGE": traits["touch_damage"],
        **dict.fromkeys(("RECHARGE", "WALKS", "THRUSTS", "MUZZLE_AHEAD", "MUZZLE_RIGHT"), 0),
    }


def _of_room(world: Room) -> dict[str, Any]:
    same = "RADIUS FRICTION STOP_SPEED ACCELERATION FULL_ENERGY SHOT_ENERGY MUZZLE_AHEAD MUZZLE_RIGHT"
    return {name: getattr(room, name) for name in same.split()} | {
        "WALKS": True,
        "HEALTH": 1,
        "RECHARGE": world.recharge,
        "RELOAD": world.shot_gap,
        "MISSILE_SPEED": room.BOLT_SPEED,
        "MISSILE_RANGE": room.BOLT_RANGE,
    }


_OF_XPILOT = {
    "THRUSTS": True,
    "HEALTH": 1,
    "RADIUS": xpilot.RADIUS,
    "FORCE": xpilot.THRUST,
    "SAFE_SPEED": xpilot.SAFE_SPEED,
    "REBOUND": xpilot.REBOUND,
}
