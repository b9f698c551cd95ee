"""A match: a world, its levels, and who sits in each role. All that plays games takes one."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np

from gridvision.controller import Controller, Design
from gridvision.engine.fitness import fitness_by, headlines_by
from gridvision.engine.game import EXTERNAL, Game
from gridvision.engine.levels import KEPT, Levels
from gridvision.errors import GridvisionError
from gridvision.notation import Notation
from gridvision.plugin_errors import as_plugin_error
from gridvision.spec import Spec
from gridvision.world import BEHAVIOUR_FACTS, Facts, World


@dataclass(frozen=True)
class Seat:
    """Who plays a role."""

    controller: Controller
    design: Design | None = None  # from which the controller was built
    genes: np.ndarray | None = None
    fitness: Callable[[Facts], Any] | None = None  # in place of the world's own

    @property
    def is_open(self) -> bool:
        """Whether it has yet to be given genes."""
        return self.genes is None and self.controller.genome is not None


@dataclass(frozen=True, eq=False)
class Match:
    """A seed decides an episode, and the level on which it is played."""

    name: str
    world: World
    levels: Levels
    seats: Mapping[str, Seat]  # in the order of the world's roles
    recipe: Any = field(default=None, repr=False)  # whose `match` this is, and which can be pickled

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code cannot be copied, so a copy is built afresh."""
        return attrgetter("match"), (self.recipe,)

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(self.seats)

    @cached_property
    def evolving(self) -> tuple[str, ...]:
        """The roles whose seats are open."""
        return tuple(role for role, seat in self.seats.items() if seat.is_open)

    def spec(self, role: str) -> Spec:
        return self.world.spec_of(role)

    def notation(self, role: str) -> Notation | None:
        """How a role's genes are written as named fields, if its design says."""
        design = self.seats[role].design
        return design.notation(design, self.spec(role), role) if design and design.notation else None

    def params(self, role: str, genes: np.ndarray | None = None) -> np.ndarray:
        """Decode some genomes for a role, or else the role's own."""
        seat = self.seats[role]
        if genes is None and seat.is_open:
            raise GridvisionError(f"{self.name}: nobody plays {role} yet. Evolve it, or give it an agent.")
        with as_plugin_error(seat.controller.decode):
            return seat.controller.params(seat.genes if genes is None else genes)

    # Playing.

    def players(self, puppets: Sequence[str] = ()) -> tuple[list[Controller], list[np.ndarray]]:
        """Each role's controller and its params. The roles in `puppets` are played from outside, by `Game.order`."""
        controllers = [EXTERNAL if role in puppets else seat.controller for role, seat in self.seats.items()]
        return controllers, [np.zeros(0) if role in puppets else self.params(role)[0] for role in self.seats]

    def start(
        self, seed: int, blind: Sequence[str] = (), puppets: Sequence[str] = (), again: Game | None = None
    ) -> Game:
        """Return the episode with this seed, ready to be stepped. It uses an earlier game `again`, if that fits."""
        (controllers, params), level = self.players(puppets), self.levels.of(seed)
        game = again if again and again.level is level else Game(level, controllers, [*map(self.roles.index, blind)])
        game.begin(params, seed)
        return game

    def play(
        self,
        seeds: np.ndarray,
        genes: Mapping[str, np.ndarray],
        picks: Mapping[str, np.ndarray],
        difficulty: float = 1.0,
        blind: tuple[str, ...] = (),
        contact: bool = False,
    ) -> np.ndarray:
        """Return an outcome for each seed. A role in `genes` is played by the row that it `picks` for each episode.

        Its picks may also be a table, with a column for each of its bodies.
        """
        params = [self.params(role, genes.get(role)) for role in self.seats]
        by_body = any(each.ndim > 1 for each in picks.values())
        columns = [self.world.bodies_of(role) if by_body else [index] for index, role in enumerate(self.seats)]
        rows = np.zeros((len(seeds), sum(map(len, columns))), np.int64)
        for own, role in zip(columns, self.seats, strict=True):
            if role in picks:
                rows[:, own[0] : own[-1] + 1] = picks[role].reshape(len(seeds), -1)
        outcomes = np.empty((len(seeds), self.levels.schema.outcome_size + contact))
        for number, here in self.levels.grouped(seeds):
            game = self._spare_game(number, blind)
            if self.world.difficulty:
                game.set(self.world.difficulty, difficulty * getattr(self.world, self.world.difficulty))
            outcomes[here] = game.play(params, rows[here], seeds[here], contact)
        return outcomes

    def _spare_game(self, level: int, blind: tuple[str, ...]) -> Game:
        """A game that only this thread uses."""
        games, key = vars(self._per_thread), f"{level} {blind}"
        if key not in games:
            if len(games) >= max(len(self.levels), KEPT):
                del games[next(iter(games))]
            controllers = [seat.controller for seat in self.seats.values()]
            games[key] = Game(self.levels[level], controllers, [*map(self.roles.index, blind)])
        return games[key]

    @cached_property
    def _per_thread(self) -> threading.local:
        return threading.local()

    # Judging.

    def facts(self, outcomes: np.ndarray) -> Facts:
        return self.levels.schema.name_facts(outcomes)

    def facts_of_bodies(self, outcomes: np.ndarray, role: str, episodes: np.ndarray, bodies: np.ndarray) -> Facts:
        """The facts of some episodes, each as one of a role's bodies had it: with its own body facts for the mean."""
        schema, first = self.levels.schema, self.world.bodies_of(role)[0]
        own = {f"{role}_{name}": outcomes[episodes, slot + first + bodies] for name, slot in schema.body_slots.items()}
        return {name: values[episodes] for name, values in self.facts(outcomes).items()} | own

    def contact(self, outcomes: np.ndarray, role: str) -> np.ndarray:
        """Whether any of a role's team had a foe in sight, in each of some episodes that were played for `contact`."""
        foes = self.world.foes_of(role)
        team = sum(1 << index for index, each in enumerate(self.seats) if each not in foes)
        return outcomes[:, -1].astype(int) & team > 0

    def fitness(self, facts: Facts, role: str, finite: bool = True) -> np.ndarray:
        """A role's fitness in each episode. Its own function is also given the headlines and the world's fitness."""
        world, own, judge = self.world, self.seats[role].fitness, partial(fitness_by, finite=finite)
        usual = judge(world.fitness, facts, role) if world.is_inspected else world.fitness(facts, role)
        return usual if own is None else judge(own, {**self.facts_of(facts, role), "fitness": usual})

    def headlines(self, facts: Facts, role: str) -> Facts:
        """The facts by which people judge a role, with those about its behaviour if they are counted."""
        world = self.world
        usual = headlines_by(world.headlines, facts, role) if world.is_inspected else world.headlines(facts, role)
        if not world.behaviour:
            return usual
        return {**usual, **{name: facts[f"{role}_{name}"] for name in BEHAVIOUR_FACTS if name not in usual}}

    def facts_of(self, facts: Facts, role: str) -> Facts:
        """Every fact, with a role's headlines, and with its own facts also under their bare names, such as `shots`."""
        own = {name: facts[f"{role}_{name}"] for name in self.world.own_facts}
        return {**facts, **own, **self.headlines(facts, role)}

    def wins(self, facts: Facts, role: str, rival: str) -> np.ndarray:
        """1, 0.5 or 0 for each episode: the world's `win_rate` if it has one, or else by who was fitter."""
        if (declared := self.headlines(facts, role).get("win_rate")) is not None:
            return declared
        return (1 + np.sign(self.fitness(facts, role) - self.fitness(facts, rival))) / 2
