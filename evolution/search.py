"""One species evolving, or two against each other: ask for broods, play them, and tell the scores.

A search evaluates, prints and writes nothing. Told in the order in which they were asked for, its broods
give one result for one seed, however many workers played them.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evolution.opponents import LastChampion
from evolution.population import Population
from evolution.seeds import Stream, episode_seeds, generator


@dataclass(frozen=True, eq=False)
class Brood:
    """Some genomes of one species, each to play every trial."""

    species: int
    purpose: Literal["birth", "scoring", "bout"]
    genes: np.ndarray  # (n, size)
    rivals: np.ndarray | None  # (trials, size): the other species' genome in each trial
    seeds: np.ndarray  # (n, trials)
    difficulty: float


@dataclass(frozen=True)
class Generation:
    """How each species stood when a generation ended."""

    number: int
    means: tuple[float, ...]
    bests: tuple[float, ...]
    champions: tuple[np.ndarray, ...]
    difficulty: float
    episodes: int  # played since the search began


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How individuals are tried."""

    trials: int = 1
    caution: float = 0.0  # standard deviations taken off the mean of the trials
    brood: int = 16
    in_flight: int = 32  # of each species
    shaping_bar: float | None = None  # the mean fitness at which the difficulty rises; None for always 1
    shaping_step: float = 0.02


class Search:
    _SAVED = ("rivals", "ranked", "numbered", "episodes", "level")

    def __init__(
        self, species: Sequence[Population], plan: Plan, seed: int, opponents: LastChampion | None = None
    ) -> None:
        self.species = species
        self.plan = plan
        self.seed = seed
        self.opponents = (opponents or LastChampion()) if len(species) == 2 else None
        self.rng = generator(seed, Stream.OPPONENTS)
        self.pending: list[Brood] = []  # asked for and not yet told, the oldest first
        self.rivals: list[np.ndarray] = []  # of each species
        self.ranked: list[np.ndarray] = []  # each species' genes when a generation last ended, the best first
        self.numbered = [0] * len(species)  # how many individuals have been given seeds
        self.episodes = 0
        self.level = 0  # steps of shaping

    def begin(self, founders: Sequence[np.ndarray | None] = ()) -> None:
        """Start from random genes, or from some given ones. Generation 0 plays random or given rivals."""
        founders = founders or [None] * len(self.species)
        for population, genes in zip(self.species, founders, strict=True):
            population.found(genes)
        if self.opponents:
            for other, genes in zip(self.species[::-1], founders[::-1], strict=True):
                pool = other.breeder.strangers(self.plan.trials) if genes is None else genes
                self.rivals.append(pool[np.arange(self.plan.trials) % len(pool)])

    @property
    def generation(self) -> int:
        """The number of the generation in progress, which is how many are complete."""
        return self.species[0].generation + self._between_generations

    @property
    def difficulty(self) -> float:
        return 1.0 if self.plan.shaping_bar is None else min(round(self.level * self.plan.shaping_step, 9), 1.0)

    def ask(self) -> list[Brood]:
        """Breed all that can be sent out now, and return every brood that awaits its scores, oldest first."""
        return list(self.broods())

    def broods(self) -> Iterator[Brood]:
        """The same, one at a time, so that each can be on its way before the next is bred."""
        yield from list(self.pending)
        asking = not self._between_generations
        while asking:  # the species take turns, so that one's breeding overlaps the other's games
            asking = False
            for index in range(len(self.species)):
                if self._ask(index):
                    asking = True
                    yield self.pending[-1]

    def tell(self, brood: Brood, scores: np.ndarray) -> Generation | None:
        """Take each species' fitness in each episode: (n, trials, species). Return a generation that this ends."""
        if brood.purpose == "bout":
            assert self.opponents
            self.opponents.learn(brood.species, scores[0])
        else:
            fitness = self._fitness(scores[:, :, brood.species])
            self.species[brood.species].tell(brood.genes, brood.purpose == "birth", fitness)
        self.pending.remove(brood)
        self.episodes += brood.seeds.size
        if not all(population.generation_is_complete for population in self.species):
            return None
        ended = None if brood.purpose == "bout" else self._end_generation()
        if not self._between_generations:
            self._start_generation(harder=ended is not None and ended.difficulty < self.difficulty)
        return ended

    def state(self) -> dict[str, Any]:
        """A copy of all that changes, as numbers, text, lists, dictionaries and arrays."""
        state = {name: getattr(self, name) for name in self._SAVED} | {
            "species": [population.state() for population in self.species],
            "opponents": self.opponents and self.opponents.state(),
            "pending": [vars(brood) for brood in self.pending],
            "rng": self.rng.bit_generator.state,
        }
        return deepcopy(state)

    def restore(self, state: dict[str, Any]) -> None:
        state = deepcopy(state)
        for name in self._SAVED:
            setattr(self, name, state[name])
        for population, saved in zip(self.species, state["species"], strict=True):
            population.restore(saved)
        if self.opponents:
            self.opponents.restore(state["opponents"])
        self.pending = [Brood(**brood) for brood in state["pending"]]
        self.rng.bit_generator.state = state["rng"]

    @property
    def _between_generations(self) -> bool:
        return any(brood.purpose == "bout" for brood in self.pending)

    def _ask(self, index: int) -> bool:
        population, most = self.species[index], min(self.plan.brood, self.plan.in_flight)
        out = sum(len(brood.genes) for brood in self.pending if brood.species == index)
        if out + most > self.plan.in_flight and not len(population.waiting):
            return False
        may_go_stale = self.opponents is not None or (population.keeps_members and self.difficulty < 1)
        asked = population.ask(most, overlap=not may_go_stale)
        if asked:
            genes, newborn = asked
            self._send(index, "birth" if newborn else "scoring", genes, self.rivals[index] if self.rivals else None)
        return asked is not None

    def _send(self, index: int, purpose: Any, genes: np.ndarray, rivals: np.ndarray | None) -> None:
        trials = self.plan.trials if rivals is None else len(rivals)
        seeds = episode_seeds(self.seed, (Stream.TRAINING, index), self.numbered[index], len(genes), trials)
        self.numbered[index] += len(genes)
        self.pending.append(Brood(index, purpose, genes, rivals, seeds, self.difficulty))

    def _fitness(self, scores: np.ndarray) -> np.ndarray:
        """The mean less some of the spread (Vardy, section 2), but never below the worst trial."""
        if not self.plan.caution:
            return scores.mean(axis=1)
        return np.maximum(scores.mean(axis=1) - self.plan.caution * scores.std(axis=1), scores.min(axis=1))

    def _end_generation(self) -> Generation:
        scores = [population.scores for population in self.species]
        self.ranked = [population.ranked() for population in self.species]
        ended = Generation(
            number=self.species[0].generation,
            means=tuple(float(each.mean()) for each in scores),
            bests=tuple(float(each.max()) for each in scores),
            champions=tuple(genes[0].copy() for genes in self.ranked),
            difficulty=self.difficulty,
            episodes=self.episodes,
        )
        if self.plan.shaping_bar is not None and ended.means[0] >= self.plan.shaping_bar:
            self.level += 1
        if self.opponents:
            for index, genes, rivals in self.opponents.admit(ended.champions, ended.number, self.rng):
                self._send(index, "bout", genes[np.newaxis], rivals)
        return ended

    def _start_generation(self, harder: bool) -> None:
        for index, population in enumerate(self.species):
            stale = harder and population.keeps_members
            if self.opponents:
                rivals = self.opponents.choose(1 - index, self.plan.trials, self.rng)
                stale |= not np.array_equal(rivals, self.rivals[index])
                self.rivals[index] = rivals
            population.next_generation(stale)
