"""What takes a search's place in an ecology: one game, played and measured a generation at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from evolution import Generation
from evolution.algorithms.ecology import Ecology
from evolution.algorithms.individual import parent_pairs
from evolution.algorithms.operators import random_genomes
from evolution.algorithms.protocol import State
from evolution.lineage import Individuals
from evolution.search import Census
from evolution.seeds import Stream, episode_seeds, generator
from gridvision.engine.living import Life, LivingGame, founded
from gridvision.world import Facts
from scenarios.config.scenario import Scenario


def living_game(scenario: Scenario) -> LivingGame:
    """The game of an ecology that has a seed. It has yet to `go_on_from` anything."""
    assert isinstance(scenario.evolution, Ecology)
    return LivingGame(scenario.match, game_seed(scenario), scenario.evolution.children)


def game_seed(scenario: Scenario) -> int:
    return int(scenario.levels.for_scoring(episode_seeds(scenario.seed or 0, (Stream.TRAINING,), 0, 1, 1))[0, 0])


class Ecosystem:
    """It is begun, saved and restored as a `Search` is. Its state is always that of the end of a generation."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.settings, self.seed = scenario, scenario.evolution, scenario.seed or 0
        self.generation = 0  # the one in progress
        self.ranked: list[np.ndarray] = []  # each role's genes when it was last alive, the champion first
        self._saved: State = {}

    @cached_property
    def game(self) -> LivingGame:
        return living_game(self.scenario)

    def begin(self, founders: Sequence[np.ndarray | None] = ()) -> None:
        """Give every body random genes, or some given ones in turn."""
        scenario, genes = self.scenario, {}
        for index, role in enumerate(scenario.evolving):
            genome, count = scenario.controllers[role].genome, len(scenario.world.bodies_of(role))
            assert genome
            if founders and (given := founders[index]) is not None:
                genes[role] = given[np.arange(count) % len(given)]
            else:
                genes[role] = random_genomes(genome, count, generator(self.seed, Stream.BREEDING, index))
        self._saved = founded(scenario.match, genes)

    def state(self) -> State:
        return {"generation": self.generation, "ranked": self.ranked, "game": self._saved}

    def restore(self, state: State) -> None:
        self.generation, self.ranked, self._saved = state["generation"], state["ranked"], state["game"]

    def play_generation(self, check: Callable[[], None]) -> Generation:
        """`check` is called on each tick. If that or the game raises, the state stays as it was."""
        game = self.game
        game.go_on_from(self._saved)
        roles = self.scenario.evolving
        before, placed = [len(_living(game, role)) for role in roles], len(game.newcomers)
        while not game.over:
            check()
            game.step()
        standings = [self._standing(game, index, count, placed) for index, count in enumerate(before)]
        means, bests, ranked, census = zip(*standings, strict=True)
        ended = Generation(
            number=self.generation,
            means=means,
            bests=bests,
            champions=tuple(genes[0].copy() for genes in ranked),
            difficulty=1.0,
            episodes=self.generation + 1,
            individuals=tuple(self._newcomers(game, role) for role in roles if self.settings.lineage),
            census=census,
        )
        self.generation, self.ranked, self._saved = self.generation + 1, list(ranked), game.saved()
        return ended

    def _standing(
        self, game: LivingGame, index: int, before: int, placed: int
    ) -> tuple[float, float, np.ndarray, Census]:
        """A role's mean, its best, its genes and its numbers. A young body's fitness is luck, so it ranks last."""
        role = self.scenario.evolving[index]
        living, births = _living(game, role), len(_of_role(game, game.newcomers[placed:], role))
        census = Census(len(living), births, max(before + births - len(living), 0))
        mean = self.scenario.match.fitness(game.facts, role)[0] if before + births + len(living) else np.nan
        if not living:
            last = self.ranked[index] if self.ranked else self._saved["lives"][role]["genes"]
            return float(mean), np.nan, last, census
        fitness, born = self._measure(game, living, role)[0], np.array([life.born for life in living])
        order = np.lexsort((-fitness, born > np.median(born)))
        return float(mean), float(fitness[order[0]]), np.array([living[at].genes for at in order]), census

    def _newcomers(self, game: LivingGame, role: str) -> Individuals:
        lives, genome = _of_role(game, game.newcomers, role), self.scenario.controllers[role].genome
        assert genome
        fitness, own = self._measure(game, lives, role)
        facts = {**own, "born": [life.born for life in lives], "body": [life.body for life in lives]} | dict(own)
        return Individuals(
            np.array([life.id for life in lives], np.int64),
            parent_pairs([life.parent for life in lives]),
            np.array([life.genes for life in lives], genome.dtype).reshape(len(lives), genome.size),
            fitness,
            np.array([*facts.values()], float).T,
            list(facts),
        )

    def _measure(self, game: LivingGame, lives: list[Life], role: str) -> tuple[np.ndarray, Facts]:
        """The fitness and the body facts of some individuals. One that has counted nothing yet may have no fitness."""
        match = self.scenario.match
        own = dict(zip(match.levels.schema.body_slots, game.counts_of(lives).T, strict=True))
        facts = {name: values.repeat(len(lives)) for name, values in game.facts.items()}
        facts |= {f"{role}_{name}": values for name, values in own.items()}
        return (match.fitness(facts, role, finite=False) if lives else np.zeros(0)), own


def _living(game: LivingGame, role: str) -> list[Life]:
    health = game.state.bodies["health"]
    return [game.lives[body] for body in game.world.bodies_of(role) if health[body] > 0]


def _of_role(game: LivingGame, lives: list[Life], role: str) -> list[Life]:
    bodies = set(game.world.bodies_of(role))
    return [life for life in lives if life.body in bodies]
