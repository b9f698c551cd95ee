"""Fit the kit to a role: which of its modules it takes, and the figures of the role's eye, body and weapon."""

from collections.abc import Sequence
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
FAIR_PLAY = "reaction", "asleep", "hearing"
HANDICAP = "REACTION", "SPREAD", "RELOAD"  # the constants in which the members of a roster may differ


def motion_module(spec: Spec) -> ModuleType:
    return cell_motion if spec.octagon else continuous_motion


def kit_constants(world: World, role: str) -> dict[str, Any]:
    spec = world.spec_of(role)
    motion = spec.motion or _guess_motion(world, role)
    given = _of_eye(spec) | {key.upper(): value for key, value in asdict(motion).items()}
    moves = {"MOVES_AHEAD": "forward", "STRAFES": "strafe", "TURNS": "turn", "FIRES": "shoot"}
    given |= {key: action in spec.actions or not spec.is_narrowed for key, action in moves.items()}
    return {
        "TICKS_PER_SECOND": world.ticks_per_second,
        "WALKS": motion.gait == "walk",
        "THRUSTS": motion.gait == "thrust",
        "RELOAD": given.pop("REFRACTORY"),
        "FULL_ENERGY": motion.ammunition or UNLIMITED,
        "BITE_DAMAGE": motion.touch_damage,
        "MUZZLE_AHEAD": motion.muzzle[0],
        "MUZZLE_RIGHT": motion.muzzle[1],
        **given,
    }


def shared_kit(kits: Sequence[dict[str, Any]], has_rays: bool) -> dict[str, Any]:
    """One kit for members that differ only in their handicaps. A body that has no mind gets the least of those."""
    handicaps = [{key.lower(): kit[key] for key in HANDICAP} for kit in kits]
    least = min(kits, key=lambda kit: [kit[key] for key in HANDICAP])
    return least | {
        "TIERED": any(each != handicaps[0] for each in handicaps),
        "MEMBER_COUNT": len(kits),
        "HANDICAPS": handicaps,
        # It takes rays to tell whether a foe is in sight.
        "REACTS": has_rays and any(kit["REACTION"] for kit in kits),
        "ASLEEP": has_rays and least["ASLEEP"],
    }


def _of_eye(spec: Spec) -> dict[str, Any]:
    eye_height, wall_height, body_height = spec.heights
    ends = rim(int(spec.radius)) if spec.octagon else ()
    return {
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
    numbers: dict[str, Any] = {key: own.get(key) for key in Motion.__dataclass_fields__ if key not in FAIR_PLAY}
    usable = {key: value for key, value in numbers.items() if isinstance(value, int | float) and 0 <= value < UNLIMITED}
    return Motion(**usable | {"slides": own.get("collisions") == "slide"})  # type: ignore[arg-type]
