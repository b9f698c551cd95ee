"""A scenario: a world, who plays each role, and how they evolve. It is plain data that needs no other file."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from controllers import DESIGNS
from gridvision import Controller, Design, GridvisionError
from gridvision.blame import blame, where
from gridvision.errors import PluginError, SettingError
from gridvision.game import PUPPET, Game
from gridvision.maps import Map, parse_map
from gridvision.stage import Stage
from gridvision.world import Facts, World
from scenarios.settings import plugins
from scenarios.settings.documents import Table
from scenarios.settings.methods import Method
from scenarios.settings.plugins import Source

FORMAT = 1

log = logging.getLogger("gridvision")


@dataclass(frozen=True, kw_only=True)
class Role:
    """Who plays one side. It evolves if its controller has a genome and no genes are given."""

    controller: str = "scripted"
    options: Table = field(default_factory=dict)  # the controller's own settings
    genes: tuple[float, ...] | None = None
    fitness: str | None = None  # `file.py:attribute`, in place of the world's own

    def table(self) -> Table:
        given = {"fitness": self.fitness, "genes": self.genes and list(self.genes)}
        return {"controller": self.controller, **self.options} | {key: value for key, value in given.items() if value}


@dataclass(frozen=True, kw_only=True, eq=False)
class Scenario:
    """Make one with `load_scenario`. Users' Python is not run until a controller or a fitness is needed."""

    name: str
    description: str
    seed: int | None
    world: World
    roles: Mapping[str, Role]
    evolution: Method
    files: Mapping[str, Source]  # maps and Python files, under the names that the settings use

    def table(self) -> Table:
        """Every setting, as a scenario file would hold it."""
        seed = {} if self.seed is None else {"seed": self.seed}
        return {
            "format": FORMAT,
            "name": self.name,
            "description": self.description,
            **seed,
            "world": {"kind": self.world.kind, **self.world.model_dump(mode="json")},
            "roles": {name: role.table() for name, role in self.roles.items()},
            "evolution": {"algorithm": self.evolution.algorithm, **self.evolution.model_dump(mode="json")},
        }

    def plugin(self, reference: str) -> Any:
        """Return what `file.py:attribute` names."""
        file, attribute = plugins.split_reference(reference) or (reference, "")
        return plugins.load(self.files[file], attribute)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(_stage(self.world, self.files[name]) for name in self.world.map_names)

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
        return {role: self._build(role) for role in self.roles}

    @cached_property
    def evolving(self) -> tuple[str, ...]:
        """The roles whose genes are open."""
        return tuple(name for name, role in self.roles.items() if role.genes is None and self.controllers[name].genome)

    def bodies_of(self, role: str) -> list[int]:
        """The numbers of the bodies that a role plays."""
        side = self.world.roles.index(role)
        return [body for body, each in enumerate(self.world.sides()) if each == side]

    def params(self, role: str, genes: np.ndarray | None = None) -> np.ndarray:
        """Decode some genomes for a role, or else the role's own."""
        controller, own = self.controllers[role], self.roles[role].genes
        if genes is None and controller.genome:
            if own is None:
                raise GridvisionError(f"{self.name}: nobody plays {role} yet. Evolve it, or give it an agent.")
            genes = np.array(own, controller.genome.dtype)
        try:
            return controller.params(genes)
        except Exception as error:
            raise blame(error, where(controller.decode)) from error

    def new_game(self, stage: int = 0, blind: Sequence[str] = (), puppets: Sequence[str] = ()) -> Game:
        """Return a game on one of the maps. The roles in `puppets` are played from outside, by `Game.order`."""
        controllers = [PUPPET if role in puppets else self.controllers[role] for role in self.roles]
        return Game(self.stages[stage], controllers, [self.world.roles.index(role) for role in blind])

    def start(self, seed: int, blind: Sequence[str] = (), puppets: Sequence[str] = ()) -> Game:
        """Return the episode with this seed, ready to be stepped. The seed also picks the map."""
        game = self.new_game(seed % len(self.stages), blind, puppets)
        game.begin([np.zeros(0) if role in puppets else self.params(role)[0] for role in self.roles], seed)
        return game

    def spare_game(self, stage: int, blind: tuple[str, ...]) -> Game:
        """Return a game that only this thread uses."""
        games = vars(self._per_thread)
        key = f"{stage} {blind}"
        if key not in games:
            games[key] = self.new_game(stage, blind)
        return games[key]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """A role's fitness in each episode. A user's function is also given the headlines and our fitness."""
        usual, reference = self.world.fitness(facts, role), self.roles[role].fitness
        if reference is None:
            return usual
        function: Callable[[Facts], Any] = self.plugin(reference)
        given = {**facts, **self.world.headlines(facts, role), "fitness": usual}
        try:
            with np.errstate(all="ignore"):
                values = np.array(function({name: fact.copy() for name, fact in given.items()}), np.float64)
        except Exception as error:
            known = f" The facts are: {', '.join(given)}." if isinstance(error, KeyError) else ""
            raise PluginError(f"{blame(error, where(function))}{known}") from error
        if values.shape != usual.shape:
            raise PluginError(f"{where(function)}: must return an array with a fitness for each episode.")
        if not (sane := np.abs(values) < 1e100).all():
            raise PluginError(f"{where(function)}: returned a fitness of {values[~sane][0]}. It must be finite.")
        return values

    def __getstate__(self) -> dict[str, Any]:
        """Only the settings travel to a cluster's workers."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _per_thread(self) -> threading.local:
        return threading.local()

    def _build(self, role: str) -> Controller:
        design = self.design(role)
        try:
            controller = design if isinstance(design, Controller) else design.build(self.world.spec())
        except Exception as error:
            raise blame(error, f"roles.{role}") from error
        if not isinstance(controller, Controller):
            raise PluginError(f"{self.roles[role].controller}: build must return a gridvision.Controller.")
        if (genes := self.roles[role].genes) is not None:
            try:
                if controller.genome is None:
                    raise GridvisionError("the controller is scripted, and takes no genes.")
                controller.genome.check(genes)
            except GridvisionError as error:
                raise SettingError(f"roles.{role}.genes", str(error)) from None
        return controller


@lru_cache(maxsize=16)
def _stage(world: World, source: Source) -> Stage:
    return Stage(world, _map(source))


@lru_cache(maxsize=16)
def _map(source: Source) -> Map:
    grid = parse_map(source.text, source.origin)
    if grid.simplified:
        log.info("%s: %s.", source.origin, "; ".join(grid.simplified))
    return grid
