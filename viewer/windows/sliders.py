"""Which of a world's settings get a slider, and over what values."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gridvision import RoleWorld, World
from gridvision.settings import Settings
from scenarios.config.layers import dotted_items
from viewer.windows.widgets import SliderRange

REACH = 4  # times the original value, as far as a slider goes
WIDEST, FROM_ZERO = 360, 20  # for a setting that is 0: a range that is offered whole, and what stands for a wider one


class Slider(NamedTuple):
    key: str  # dotted, within the world's table
    about: str
    scale: SliderRange | None  # None for a switch


@lru_cache(maxsize=4)
def sliders_of(world: World) -> list[Slider]:
    """Those of the roles that have tables, then the world's own, and the length of a game last.

    A role has one for each key that its table gives, and for each that no setting of the whole world reaches.
    """
    sliders = list[Slider]()
    if isinstance(world, RoleWorld):
        for role, table in world.model_dump().get("roles", {}).items():
            if role in world.roles:
                shared = type(world).model_fields.keys() - table.keys()
                sliders += (
                    each for each in _sliders(_as_given(world, role), role) if each.key.split(".")[2] not in shared
                )
    return sorted([*sliders, *_sliders(world)], key=lambda each: each.key == "ticks")


@lru_cache(maxsize=4)
def values_of(world: World) -> dict[str, float]:
    roles = {role: _as_given(world, role).model_dump() for role in world.roles} if isinstance(world, RoleWorld) else {}
    return dict(dotted_items(world.model_dump() | {"roles": roles}))


def _as_given(world: RoleWorld, role: str) -> Settings:
    """A role's settings before its world has made anything of them, as the arena does of a handicap."""
    return RoleWorld.settings_of(world, role)


def _sliders(settings: Settings, role: str = "") -> Iterator[Slider]:
    for name, field in type(settings).model_fields.items():
        if role and field.annotation is bool:
            yield Slider(f"roles.{role}.{name}", field.description or "", None)
        elif field.annotation in (int, float):
            value = field.annotation(getattr(settings, name))
            bounds = {key: getattr(each, key) for each in field.metadata for key in ("ge", "le") if hasattr(each, key)}
            most = bounds.get("le", 10**9)
            reach = REACH * abs(value) or (most if most <= WIDEST else FROM_ZERO)
            low, high = max(bounds.get("ge", -reach * (value < 0)), -reach), min(most, reach)
            low = 1 if role and name == "count" else low  # a role cannot be left out of a game that is on
            if low < high:
                key = f"roles.{role}.{name}" if role else name
                yield Slider(key, field.description or "", SliderRange(low, high, value))
