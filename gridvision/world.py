"""What a world must supply. Everything else is written once, for all of them."""

import keyword
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar

import numba
import numpy as np
from numba.extending import typeof_impl
from pydantic import Field

from gridvision.errors import PluginError, brief
from gridvision.jit.cache import log
from gridvision.jit.records import RESERVED
from gridvision.maps import Map, Mark
from gridvision.physics.state import MOVES, Kind, WorldState
from gridvision.physics.zones import Region
from gridvision.plugin_errors import as_plugin_error, where
from gridvision.settings import Settings, canonical, setting, worded
from gridvision.spec import FELT, Spec

MAX_TICKS = 1_000_000
MAX_MAPS = 100
MAX_ROLES = 8
MISSILES_EACH = 16  # that there is room for, unless a world says otherwise
# Of each role.
BEHAVIOUR_FACTS = ("distance", "foe_range", "foe_in_sight", "blind_shots", "cells_visited", "first_contact", "turning")

_TAKEN = {
    "roles": {"run", "result", "none"},  # a role's champion is ROLE.json, beside run.json and result.json
    "kinds": {kind.name.lower() for kind in Kind},
    "senses": {*FELT, "kinds", "distances", "bearings"},
    "actions": {*MOVES},
    "facts": {"ticks", "steps", "fitness", "role", "episodes", "interval", "seed"},
}

Facts = Mapping[str, np.ndarray]  # each fact's value in each of some episodes
MapNames = str | Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_MAPS)]


def map_setting(default: str) -> MapNames:
    """Declare a world's `map` with a default of its own: a bundled map's name, or a file beside the world's."""
    return worded(
        default,
        "A map file, a bundled map or a generator. With a list, each individual plays on every map.",
        f"text, or a list of up to {MAX_MAPS} texts",
    )


def name_problem(name: object, group: str = "") -> str | None:
    """Why a field, or one of the roles, kinds or facts, cannot have this name; or None if it can."""
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name)):
        return f"{brief(name)} must be lowercase letters, digits and underscores, with a letter first."
    if keyword.iskeyword(name) or name in RESERVED or name in _TAKEN.get(group, ()):
        return f"the name {name} is taken. Choose another."
    return None


class World(Settings):
    """The base class of a game. A subclass has settings, declarations, and two functions that take a `WorldState`.

    `reset` starts an episode from a state of zeros. `advance` plays one tick, using the bodies' actions. The episode
    ends when `advance` sets `status.over`, or when time is up.
    """

    roles: ClassVar[tuple[str, ...]] = ()  # each is played by a controller
    left_out: ClassVar[tuple[str, ...]] = ()  # roles that it knows, but that have no bodies under these settings
    npcs: ClassVar[tuple[str, ...]] = ()  # bodies that the world moves itself
    teams: ClassVar[Mapping[str, str]] = {}  # each role's or npc's team, if that is not one of its own
    kinds: ClassVar[tuple[str, ...]] = ()  # of things, which rays tell apart
    senses: ClassVar[tuple[str, ...]]  # numbers that it tells a body, beside what the body sees
    actions: ClassVar[tuple[str, ...]]  # what a body can do, beside moving and shooting
    facts: ClassVar[tuple[str, ...]] = ()  # numbers that an episode returns
    role_facts: ClassVar[tuple[str, ...]] = ()  # those of which each role has its own, returned as ROLE_FACT
    body_facts: ClassVar[tuple[str, ...]]  # those of which each body has its own. ROLE_FACT is their mean in a role
    state: ClassVar[Mapping[str, Any]] = {}  # each field's type: float, int or bool, or that and a length
    body_state: ClassVar[Mapping[str, Any]] = {}  # the same, for each body
    reset: ClassVar[Callable[[WorldState], None]]
    advance: ClassVar[Callable[[WorldState], None]]

    kind: ClassVar[str]  # its name: by default that of its class
    version: ClassVar[int] = 1  # of the rules: raise it whenever a seed would give another game
    ticks_per_second: ClassVar[int] = 20  # at which it is natural to watch
    difficulty: ClassVar[str | None] = None  # the setting, from 0 to 1, that shaping raises
    respawns: ClassVar[bool] = False  # whether a role's body may be out of the game for a while, and come back
    inspected: ClassVar[bool]  # False, for its state and its fitness to go unchecked. A subclass does not inherit it

    map: MapNames = map_setting("arena")
    ticks: int = setting(400, "The maximum length of a game, in ticks.", 1, MAX_TICKS)
    behaviour: bool = setting(False, "Record facts about each role's behaviour, which makes games a little slower.")

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        cls.kind = vars(cls).get("kind", cls.__name__.lower())

    def spec(self, role: str) -> Spec:
        """A role's eye and limits, and optionally its senses, actions and motion."""
        raise NotImplementedError

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """How well a role did in each episode."""
        raise NotImplementedError

    def headlines(self, facts: Facts, role: str) -> Facts:
        """The facts that scores and reports show for a role. One named `win_rate` says who won: 1, 0.5 or 0."""
        return {name: facts[f"{role}_{name}"] for name in self.own_facts} | {name: facts[name] for name in self.facts}

    def counts(self) -> Mapping[str, int]:
        """How many there are of each role, NPC and kind. The default for each is 1."""
        return {}

    def zones(self, grid: Map) -> list[np.ndarray]:
        """The cells of each zone in which to spawn. It may refuse a map on which the game cannot be played."""
        region = Region(grid, len(self.body_roles()))
        marked = [region.marked(mark) for mark in (Mark.START, Mark.ENEMY, Mark.GOAL)]
        return [region.all, *(region.all if cells is None else cells for cells in marked)]

    def max_missiles(self) -> int:
        """The most missiles that can be in flight at once."""
        return MISSILES_EACH * len(self.body_roles()) * any(self.spec(role).armed for role in self.roles)

    def max_ticks(self) -> int:
        """The tick at which time is up."""
        return self.ticks

    def reload(self, role: str) -> int:
        """The fewest decisions between one shot and the next, for `gridvision course`."""
        return 1

    def is_hunt(self) -> bool:
        """Whether the sides must search a level for each other. Runs then train on fresh starts, and not the map's."""
        return False

    # What follows is worked out from the above.

    @property
    def map_names(self) -> tuple[str, ...]:
        return (self.map,) if isinstance(self.map, str) else self.map

    def role_named(self, name: object) -> str | None:
        """The role that a user means, however they spell it."""
        return next((role for role in self.roles if canonical(role) == canonical(str(name))), None)

    def spec_of(self, role: str) -> Spec:
        """A role's spec as controllers get it, with the world's kinds, senses and actions."""
        with as_plugin_error(self.spec):
            spec = self.spec(role)
        if not isinstance(spec, Spec):
            raise PluginError(f"{where(self.spec)}: spec must return a gridvision.Spec, such as Spec.of_ring(32, 10).")
        with as_plugin_error(where(self.spec, r"\b(senses|actions) *=")):
            return spec.within(*(tuple(self.declared(key)) for key in ("kinds", "senses", "actions")))

    def declared(self, key: str) -> Any:
        """One of its lists of names, or none if a setting or a method of its own is called that.

        `senses`, `actions` and `body_facts` have no default here, since pydantic would warn of a setting that hid it.
        """
        found = getattr(type(self), key, ())
        return () if key in type(self).model_fields or callable(found) or hasattr(found, "__get__") else found

    @property
    def own_facts(self) -> tuple[str, ...]:
        """The facts that are returned for each role, as ROLE_FACT."""
        return (*self.role_facts, *self.declared("body_facts"))

    @property
    def is_inspected(self) -> bool:
        return vars(type(self)).get("inspected") is not False

    def bodies_of(self, role: str) -> list[int]:
        """The numbers of the bodies that a role plays."""
        return [body for body, each in enumerate(self.body_roles()) if each == self.roles.index(role)]

    def foes_of(self, role: str) -> list[str]:
        """The roles that are in other teams."""
        teams = dict(zip(self.roles, self.role_teams(), strict=False))
        return [other for other in self.roles if teams[other] != teams[role]]

    def body_roles(self) -> list[int]:
        """Each body's role, as a place in the roles followed by the npcs."""
        counts = self.counts()
        return [role for role, name in enumerate((*self.roles, *self.npcs)) for _ in range(counts.get(name, 1))]

    def role_teams(self) -> list[int]:
        """The team of each role and then of each npc, as the place of the first that is in it."""
        names = [self.teams.get(name, name) for name in (*self.roles, *self.npcs)]
        return [names.index(name) for name in names]

    def warn_of_version(self, version: int, name: str) -> None:
        """Warn if something was made under other rules, so that its games may not replay. 0 is not known."""
        if version not in (0, self.version):
            log.warning(
                "%s was made under version %d of the world's rules, but the current version is %d.",
                name,
                version,
                self.version,
            )


@typeof_impl.register(type(World))
def _as_a_module(value: type, _: object) -> Any:
    """Let compiled code call the functions of the world that it extends, as in `Arena.advance(world)`."""
    return numba.types.Module(value) if issubclass(value, World) else None
