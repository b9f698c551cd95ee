"""A scenario: a world, who plays each role, and how they evolve. It is plain data that needs no other file."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

import numpy as np

from controllers import DESIGNS
from evolution import Algorithm
from evolution.algorithms.ecology import Ecology
from gridvision import Controller, Design, GridvisionError
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.engine.levels import Levels, LevelSource, generate_level
from gridvision.engine.match import Match, Seat
from gridvision.errors import PluginError, SettingError, within
from gridvision.maps import Map, parse_map
from gridvision.maps.generated import Generator
from gridvision.maps.own_generator import OwnGenerator, split_seed
from gridvision.plugin_errors import as_plugin_error
from gridvision.world import World
from scenarios.config.arguments import checked
from scenarios.config.documents import Table
from scenarios.plugins.loading import load_attribute, split_reference
from scenarios.plugins.sources import Source

FORMAT = 1

log = logging.getLogger("gridvision")


@dataclass(frozen=True, kw_only=True)
class Role:
    """Who plays one role. It evolves if its controller has a genome and no genes are given."""

    controller: str = "scripted"
    options: Table = field(default_factory=dict)  # the controller's own settings
    genes: tuple[float, ...] | None = None
    fitness: str | None = None  # `file.py:attribute`, in place of the world's own
    separate: bool = False  # whether, as it evolves, each of its bodies is played by another member

    def table(self) -> Table:
        given = {
            "fitness": self.fitness,
            "genomes": self.separate and "separate",
            "genes": self.genes and list(self.genes),
        }
        return {"controller": self.controller, **self.options} | {key: value for key, value in given.items() if value}


@dataclass(frozen=True, kw_only=True, eq=False)
class Scenario:
    """Make one with `load_scenario`. A user's controller or fitness is not run until it is needed."""

    name: str
    description: str
    seed: int | None
    world: World
    roles: Mapping[str, Role]
    evolution: Algorithm
    files: Mapping[str, Source]  # maps and Python files, under the names that the settings use
    references: Mapping[str, str] = field(default_factory=dict)  # a user's "world" and "evolution", as they are named
    is_preset: bool = False  # whether its name is that of the preset that it came from

    def table(self) -> Table:
        """Every setting, as a scenario file would hold it."""
        seed = {} if self.seed is None else {"seed": self.seed}
        algorithm = self.references.get("evolution", self.evolution.algorithm)
        return {
            "format": FORMAT,
            "name": self.name,
            "description": self.description,
            **seed,
            "world": {"kind": self.references.get("world", self.world.kind), **self.world.model_dump(mode="json")},
            "roles": {name: role.table() for name, role in self.roles.items()},
            "evolution": {"algorithm": algorithm, **self.evolution.model_dump(mode="json")},
        }

    def plugin(self, reference: str) -> Any:
        """Return what `file.py:attribute` names."""
        file, attribute = split_reference(reference) or (reference, "")
        return load_attribute(self.files[file], attribute)

    @cached_property
    def match(self) -> Match:
        """The world, its levels and its players, built and ready to play."""
        return Match(self.name, self.world, self.levels, {role: self._seat(role) for role in self.roles}, recipe=self)

    @cached_property
    def levels(self) -> Levels:
        return Levels(self.world, [*map(self._level_source, self.world.map_names)])

    def design(self, role: str) -> Design | Controller:
        """A role's kind of controller with its settings, or the user's ready-made controller."""
        name, options = self.roles[role].controller, self.roles[role].options
        found = DESIGNS.get(name) or self.plugin(name)
        if isinstance(found, type) and issubclass(found, Design):
            return found.read(options, f"roles.{role}")
        if not isinstance(found, Controller | Design):
            raise SettingError(f"roles.{role}.controller", f"{name} must be a gridvision.Controller or a Design.")
        if options:
            raise SettingError(f"roles.{role}.{next(iter(options))}", f"is not a setting: {name} has none.")
        return found

    @cached_property
    def controllers(self) -> Mapping[str, Controller]:
        """Each role's controller, built for its senses."""
        return {role: self._build(role) for role in self.roles}

    @cached_property
    def evolving(self) -> tuple[str, ...]:
        """The roles that evolve, which are those with a genome but no fixed genes."""
        return tuple(name for name, role in self.roles.items() if role.genes is None and self.controllers[name].genome)

    @property
    def is_ecology(self) -> bool:
        return isinstance(self.evolution, Ecology)

    def group_size(self, role: str) -> int:
        """How many members of its population play each of a role's episodes."""
        return len(self.world.bodies_of(role)) if self.roles[role].separate else 1

    @checked
    def start(self, seed: int, blind: Sequence[str] = (), puppets: Sequence[str] = ()) -> Game:
        """Return the episode with this seed, ready to be stepped. The seed also picks the map."""
        return self.match.start(seed, blind, puppets)

    def __getstate__(self) -> dict[str, Any]:
        """Only the settings travel to a cluster's workers, and a user's classes are made anew from their text."""
        state = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return state | {name: state[name].model_dump() for name in self.references}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        vars(self).update({name: self.plugin(each)(**state[name]) for name, each in self.references.items()})

    def _level_source(self, name: str) -> LevelSource:
        if name in self.files:
            return _level(_WorldKey(self.world.model_dump_json(), self.world), self.files[name])
        file, attribute = split_reference(name) or ("", "")
        generator = own_generator(self.files[file], attribute) if file else Generator.named(name)
        return generator if generator.seed is None else generate_level(self.world, generator, generator.seed)

    def _seat(self, role: str) -> Seat:
        own, controller, design = self.roles[role], self.controllers[role], self.design(role)
        genes = np.array(own.genes, controller.genome.dtype) if own.genes and controller.genome else None
        fitness = self.plugin(own.fitness) if own.fitness else None
        return Seat(controller, design if isinstance(design, Design) else None, genes, fitness)

    def _build(self, role: str) -> Controller:
        design = self.design(role)
        with as_plugin_error(f"roles.{role}"):
            controller = design if isinstance(design, Controller) else design.build(self.world.spec_of(role))
        if not isinstance(controller, Controller):
            raise PluginError(f"{self.roles[role].controller}: build must return a gridvision.Controller.")
        if (genes := self.roles[role].genes) is not None:
            with within(f"roles.{role}.genes"):
                if controller.genome is None:
                    raise GridvisionError("the controller is scripted, and takes no genes.")
                controller.genome.check(genes)
        return controller


def own_generator(source: Source, attribute: str) -> OwnGenerator:
    """The generator of levels that a user names in a file, as `function` or `function#17`."""
    function, seed = split_seed(attribute)
    return OwnGenerator(f"{PurePath(source.origin).name}:{function}", load_attribute(source, function), seed)


@dataclass(frozen=True)
class _WorldKey:
    """A world is hashed by its settings as text, since some of them may be lists."""

    settings: str
    world: World = field(hash=False)


@lru_cache(maxsize=16)
def _level(key: _WorldKey, source: Source) -> Level:
    return Level(key.world, _map(source))


@lru_cache(maxsize=16)
def _map(source: Source) -> Map:
    grid = parse_map(source.text, source.origin)
    if grid.simplified:
        log.info("%s: %s.", source.origin, "; ".join(grid.simplified))
    return grid
