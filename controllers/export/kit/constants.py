"""Fit the kit to a role: which of its modules it takes, and the figures of the role's eye, body and weapon."""

from dataclasses import asdict
from types import ModuleType
from typing import Any

from controllers.export.kit import cell_motion, continuous_motion
from gridvision.roles import RoleWorld
from gridvision.sight.picture import PALETTE
from gridvision.spec import Motion, Spec, rim
from gridvision.world import World

UNLIMITED = 1e9  # shots
SURFACES = "ceiling", "wall", "shaded_wall", "foe", "ground"  # the rows of the palette


def motion_module(spec: Spec) -> ModuleType:
    return cell_motion if spec.octagon else continuous_motion


def kit_constants(world: World, role: str) -> dict[str, Any]:
    spec = world.spec_of(role)
    motion = spec.motion or _guess_motion(world, role)
    given = _of_eye(spec) | {key.upper(): value for key, value in asdict(motion).items()}
    return given | {
        "TICKS_PER_SECOND": world.ticks_per_second,
        "ARMED": spec.armed,
        "WALKS": motion.gait == "walk",
        "THRUSTS": motion.gait == "thrust",
        "RELOAD": motion.refractory,
        "FULL_ENERGY": motion.ammunition or UNLIMITED,
        "BITE_DAMAGE": motion.touch_damage,
        "MUZZLE_AHEAD": motion.muzzle[0],
        "MUZZLE_RIGHT": motion.muzzle[1],
    }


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


def _guess_motion(world: World, role: str) -> Motion:
    """A world that declares none is taken to mean by a setting what the arena does, and to be like it in the rest."""
    own = dict(world) | (dict(world.settings_of(role)) if isinstance(world, RoleWorld) else {})
    numbers: dict[str, Any] = {key: own.get(key) for key in Motion.__dataclass_fields__}
    usable = {key: value for key, value in numbers.items() if isinstance(value, int | float) and 0 <= value < UNLIMITED}
    return Motion(**usable | {"slides": own.get("collisions") == "slide"})  # type: ignore[arg-type]
