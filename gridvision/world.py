"""What a world must supply. Everything else is written once, for all of them."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from gridvision.kernels import Record, log, record
from gridvision.maps import Map
from gridvision.scene import Scene
from gridvision.settings import Settings, worded
from gridvision.sight.eye import Spec, new_eye

MAX_TICKS = 1_000_000
MAX_MAPS = 100

Facts = Mapping[str, np.ndarray]  # each fact's value in each of some episodes
MapNames = str | Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_MAPS)]


def map_setting(default: str) -> MapNames:
    return worded(
        default,
        "A map's file or a bundled map's name. With a list, each individual is tried on every map.",
        f"text, or a list of up to {MAX_MAPS} texts",
    )


class Law(NamedTuple):
    """A world's two kernels. `reset` begins an episode; `advance` plays one tick from the bodies' actions.

    Both set `thinks` on the bodies whose controllers are to be asked next, and keep `status.facts`.
    `advance` sets `status.over` when the episode has ended.
    """

    reset: Callable[[Scene], None]
    advance: Callable[[Scene], None]


class World(Settings):
    """A world's settings, and with them its rules."""

    kind: ClassVar[str]
    version: ClassVar[int]  # of the rules: raised whenever a seed would give another game
    roles: ClassVar[tuple[str, ...]]  # of sides 0 and, if a controller plays it, 1
    facts: ClassVar[type[IntEnum]]  # the slots of `status.facts`
    law: ClassVar[Law]
    ticks_per_second: ClassVar[int]  # at which it is natural to watch
    difficulty: ClassVar[str | None] = None  # the setting, from 0 to 1, that shaping raises

    map: MapNames

    @property
    def map_names(self) -> tuple[str, ...]:
        return (self.map,) if isinstance(self.map, str) else self.map

    def spec(self) -> Spec:
        raise NotImplementedError

    def eye(self) -> Record:
        return new_eye(self.spec())

    def sides(self) -> list[int]:
        """The side of each body."""
        raise NotImplementedError

    def full_health(self) -> list[int]:
        """The health with which each body starts."""
        return [1] * len(self.sides())

    def reload(self, role: str) -> int:
        """How many thoughts after a shot the weapon is next ready, at the soonest."""
        return 1

    def max_missiles(self) -> int:
        return 0

    def zones(self, grid: Map) -> list[np.ndarray]:
        """The start zones that `reset` draws from. Refuses a map on which the game cannot be played."""
        raise NotImplementedError

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """How well a role did in each episode."""
        raise NotImplementedError

    def headlines(self, facts: Facts, role: str) -> Facts:
        """The facts by which people judge a role."""
        raise NotImplementedError

    def mind_version(self, version: int, name: str) -> None:
        """Warn if something was made under other rules, so that its games may not replay. 0 is not known."""
        if version not in (0, self.version):
            log.warning("%s was made under version %d of the rules, and these are %d.", name, version, self.version)

    @classmethod
    @cache
    def layout(cls) -> np.dtype:
        """The record in which kernels find the numeric settings."""
        codes = {int: "i8", float: "f8"}
        fields = cls.model_fields.items()
        return record(**{name: codes[field.annotation] for name, field in fields if field.annotation in codes})

    def packed(self) -> np.ndarray:
        """The numeric settings, as `Scene.rules` holds them."""
        layout = self.layout()
        values = tuple(getattr(self, name, 0) for name in layout.names or ())
        return np.array([values], layout).view(np.float64)
