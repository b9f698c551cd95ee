"""A world's declarations, checked and turned into the records that its functions work on."""

import inspect
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, Literal, NoReturn, get_args, get_origin

import numpy as np

from gridvision.engine.behaviour import TALLY_FLOATS
from gridvision.errors import PluginError, brief, suggest
from gridvision.jit.kernels import plain
from gridvision.jit.records import VECTOR_BYTES, field_names, record
from gridvision.physics.state import BODY, MAX_ACTIONS, MAX_KINDS, MAX_SENSES, MISSILE, MOVES, N_KINDS, STATUS, THING
from gridvision.plugin_errors import as_plugin_error, where_declared
from gridvision.roles import RoleWorld
from gridvision.settings import Settings
from gridvision.world import BEHAVIOUR_FACTS, MAX_ROLES, Facts, World, name_problem

MAX_COUNT = 10_000  # of one role or kind, of missiles for each body, and of one field's numbers
MAX_BODIES = 30_000

_CODES: dict[Any, str] = {float: "f8", int: "i8", bool: "?"}


class Schema:
    """Making one refuses a world that is not well declared, and names the line."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.addresses: dict[Any, int] = {}  # of the functions that have been compiled for these records
        self._check_names()
        self._check_functions()
        self._check_counts()
        self.setting_values = _numbers(world)
        if isinstance(world, RoleWorld):
            roles = [_numbers(world.settings_of(role)) for role in world.roles]
            rows = {name: np.array([each[name] for each in roles]) for name in roles[0]}
            self.setting_values |= {name: row.astype("i1") if row.dtype == bool else row for name, row in rows.items()}
        self.settings = _record(*((name, (each.dtype, each.shape)) for name, each in self.setting_values.items()))
        each_role, each_body = ("f8", (len(world.roles),)), ("f8", (len(world.body_roles()),))
        self.facts = _record(
            *((name, "f8") for name in world.facts),
            *((name, each_role) for name in world.role_facts),
            *((name, each_body) for name in world.declared("body_facts")),
        )
        self.state, self.body_state = self._state("state"), self._state("body_state")
        self.senses = _record(*((name, "f8") for name in world.declared("senses")))
        self.action = _record(*((name, "f8") for name in (*MOVES, *world.declared("actions"))))
        self.n_tallies = len(world.roles) * world.behaviour
        tallies = self.n_tallies * TALLY_FLOATS
        tallies += -tallies % (VECTOR_BYTES // 8)  # the facts begin on a whole vector, as each part of the heap does
        self.outcome_size = tallies + self.facts.itemsize // 8 + 2  # any tallies, the facts, the ticks and the steps
        first = {name: tallies + offset // 8 for name, (_, offset, *_) in (self.facts.fields or {}).items()}
        self.slots = {name: first[name] for name in world.facts}
        for name in world.role_facts:
            self.slots |= {f"{role}_{name}": first[name] + index for index, role in enumerate(world.roles)}
        for index, role in enumerate(world.roles[: self.n_tallies]):
            slots = {f"{role}_{name}": index * TALLY_FLOATS + at for at, name in enumerate(BEHAVIOUR_FACTS)}
            self.slots = self.slots | slots | self.slots  # a world's own fact keeps its name
        self.slots |= {"ticks": self.outcome_size - 2, "steps": self.outcome_size - 1}
        self.body_slots = {name: first[name] for name in world.declared("body_facts")}  # each is that of body 0
        self.body_spans = {
            f"{role}_{name}": slice(slot + world.bodies_of(role)[0], slot + world.bodies_of(role)[-1] + 1)
            for name, slot in self.body_slots.items()
            for role in world.roles
        }

    @property
    def fact_names(self) -> list[str]:
        return [*self.body_spans, *self.slots]

    def name_facts(self, outcomes: np.ndarray) -> Facts:
        """Give the columns of some outcomes their names."""
        return {name: outcomes[..., slot] for name, slot in self.slots.items()} | self.body_means(outcomes)

    def body_means(self, outcomes: np.ndarray) -> dict[str, np.ndarray]:
        """Each body fact's mean over each role's bodies. They are added in order, however the outcomes are laid out."""
        spans = self.body_spans.items()
        return {name: outcomes[..., span].cumsum(axis=-1)[..., -1] / (span.stop - span.start) for name, span in spans}

    @cached_property
    def fields(self) -> list[str]:
        """Every field that the world's functions can reach, as a message would name it."""
        records = {f"world.{name}": getattr(self, name) for name in ("facts", "state", "settings")}
        records |= {"world.body_state[number]": self.body_state, "body": BODY, "thing": THING, "missile": MISSILE}
        records |= {"action": self.action, "world.senses[number]": self.senses, "world.status": STATUS}
        return [f"{home}.{name}" for home, layout in records.items() for name in field_names(layout)]

    def _check_names(self) -> None:
        world = self._world
        limits = {"roles": MAX_ROLES, "npcs": MAX_ROLES, "kinds": MAX_KINDS - N_KINDS}
        limits |= {"senses": MAX_SENSES, "actions": MAX_ACTIONS - len(MOVES)}
        groups = {"roles": "roles", "npcs": "roles", "kinds": "kinds", "facts": "facts", "role_facts": "facts"}
        groups |= {"body_facts": "facts", "senses": "senses", "actions": "actions"}
        seen: set[tuple[str, str]] = set()
        for key, group in groups.items():
            names, family = world.declared(key), "roles" if group == "kinds" else group
            if not isinstance(names, tuple | list):
                self._refuse(
                    key, f'must be a tuple of names, such as ("one", "two") or ("one",), but is {brief(names)}.'
                )
            if len(names) > limits.get(key, len(names)):
                self._refuse(key, f"there are {len(names)}, and a world may have up to {limits[key]}.")
            for name in names:
                self._check_name(key, name, group)
                if (family, name) in seen:
                    self._refuse(key, f"the name {name} is taken. Choose another.")
                seen.add((family, name))
        if not world.roles:
            self._refuse("roles", 'there are none. Name at least one, as in roles = ("player",).')
        if not (isinstance(world.teams, Mapping) and all(isinstance(team, str) for team in world.teams.values())):
            self._refuse("teams", 'must give each role or npc the name of its team, as in {"dog": "farm"}.')
        self._check_keys("teams", world.teams, (*world.roles, *world.npcs))
        if world.difficulty is not None and not isinstance(getattr(world, world.difficulty, None), float):
            self._refuse("difficulty", f"must name a setting that is a float, but is {brief(world.difficulty)}.")

    def _check_name(self, key: str, name: object, group: str = "") -> None:
        if problem := name_problem(name, group):
            self._refuse(key, problem)

    def _check_keys(self, key: str, table: object, known: tuple[str, ...]) -> None:
        if not isinstance(table, Mapping):
            self._refuse(key, f"must give a dictionary, but gives {brief(table)}.")
        for name in table:
            if name not in known:
                self._refuse(key, f"{brief(name)} is not declared. {suggest(name, known)}")

    def _check_functions(self) -> None:
        owner = type(self._world)
        for name in ("reset", "advance"):
            function = getattr(owner, name, None)
            if not callable(function) or len(inspect.signature(plain(function)).parameters) != 1:
                problem = "is missing" if function is None else "must be a function of the world's state alone"
                self._refuse(name, f"{problem}. Write def {name}(world) above the class, and {name} = {name} in it.")
        for name, arguments in {"spec": "self, role", "fitness": "self, facts, role"}.items():
            if getattr(owner, name) is getattr(World, name):
                self._refuse(name, f"is missing. Give the world a method {name}({arguments}).")

    def _check_counts(self) -> None:
        world = self._world
        with as_plugin_error(world.counts):
            counts = world.counts()
        self._check_keys("counts", counts, (*world.roles, *world.npcs, *world.kinds))
        for name, count in counts.items():
            least = int(name in world.roles)
            if not (isinstance(count, int | np.integer) and least <= count <= MAX_COUNT):
                self._refuse("counts", f"{name} must be a whole number from {least} to {MAX_COUNT:,}, but is {count}.")
        if len(world.body_roles()) > MAX_BODIES:
            self._refuse("counts", f"there are more bodies than the limit of {MAX_BODIES:,}.")

    def _state(self, key: str) -> np.dtype:
        declared, fields = getattr(self._world, key), []
        if not isinstance(declared, Mapping):
            self._refuse(key, f'must be a dictionary, such as {{"hunger": float}}, but is {brief(declared)}.')
        for name, given in declared.items():
            self._check_name(key, name)
            kind, *shape = given if isinstance(given, tuple) and given else (given,)
            if kind not in tuple(_CODES) or not all(size in range(1, MAX_COUNT + 1) for size in shape):
                self._refuse(key, f"{name} must be float, int or bool, or one of them and a length, as in (int, 4).")
            code = "i1" if kind is bool and shape else _CODES[kind]  # numba cannot keep a row of booleans in a record
            fields.append((name, (code, tuple(shape))))
        return _record(*fields)

    def _refuse(self, key: str, problem: str) -> NoReturn:
        raise PluginError(f"{where_declared(type(self._world), key)}: {key}: {problem}")


def _numbers(settings: Settings) -> dict[str, np.ndarray]:
    """The settings that a game can read: numbers, switches, and each `Literal` as the place of its choice."""
    numbers = {}
    for name, field in type(settings).model_fields.items():
        if get_origin(field.annotation) is Literal:
            numbers[name] = np.array(get_args(field.annotation).index(getattr(settings, name)), "i8")
        elif field.annotation in _CODES:
            numbers[name] = np.array(getattr(settings, name), _CODES[field.annotation])
    return numbers


@cache
def _record(*fields: tuple[str, Any]) -> np.dtype:
    """The very same type each time, which numba recognises soonest."""
    return record(**dict(fields))
