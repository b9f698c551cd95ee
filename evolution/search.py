"""One role evolving, or several against each other: ask for batches, play them, and tell the scores.

A search evaluates, prints and writes nothing. Told in the order in which they were asked for, its batches
give one result for one seed, however many workers played them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.algorithms.individual import EvolutionError, no_parents
from evolution.algorithms.operators import random_genomes
from evolution.algorithms.protocol import Algorithm, Facts, State
from evolution.lineage import Individuals, together
from evolution.opponents import OPPONENTS
from evolution.populations import population_of
from evolution.seeds import Stream, episode_seeds, generator
from gridvision.errors import PluginError
from gridvision.plugin_errors import where

Rivals = Sequence[np.ndarray | None]  # for each other evolving role, its genome in each trial


@dataclass(frozen=True, eq=False)
class OffspringBatch:
    """Some genomes of one role, each to play every trial."""

    role: int  # its place among those that evolve
    bout: bool  # whether it is a champion, played only so that opponents can be chosen
    genes: np.ndarray  # (n, size)
    rivals: Rivals
    seeds: np.ndarray  # (n, trials), or with groups a row for each of those
    difficulty: float
    first_id: int = 0  # the others follow
    parents: np.ndarray | None = None  # (n, 2), if a lineage is kept
    generation: int = 0  # in which it was asked for
    groups: np.ndarray | None = None  # (groups, trials, bodies), if genomes are separate: rows of the genes and mates
    mates: np.ndarray | None = None  # the genes of other members, which fill the groups up and are not scored

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """In groups, the episode and the body in which each genome plays each trial, genome after genome."""
        assert self.groups is not None
        _, trials, size = self.groups.shape
        places = self.groups.transpose(0, 2, 1).reshape(-1, trials).argsort(axis=0)[: len(self.genes)]
        return (places // size * trials + np.arange(trials)).ravel(), (places % size).ravel()


class Census(NamedTuple):
    """One role's numbers in a generation of an ecology."""

    alive: int  # at its end
    births: int
    deaths: int


@dataclass(frozen=True)
class Generation:
    """Each role's mean fitness, best fitness and champion at the end of a generation."""

    number: int
    means: tuple[float, ...]
    bests: tuple[float, ...]
    champions: tuple[np.ndarray, ...]
    difficulty: float
    episodes: int  # played since the search began
    individuals: tuple[Individuals, ...] = field(default=(), repr=False)  # all that were scored, if a lineage is kept
    census: tuple[Census, ...] = ()  # in an ecology


class Search:
    """`algorithms` has a copy for each evolving role. An individual plays its trials on each of so many `maps`.

    `group_sizes` says for each role how many of its members play each episode together. By default, one.
    """

    _SAVED = ("rivals", "ranked", "numbered", "episodes", "level", "number", "born")

    def __init__(
        self, algorithms: Sequence[Algorithm], seed: int, maps: int = 1, group_sizes: Sequence[int] = ()
    ) -> None:
        self.group_sizes = group_sizes or [1] * len(algorithms)
        self.populations = [population_of(algorithm) for algorithm in algorithms]
        self.settings = settings = algorithms[0]
        self.seed, self.trials = seed, settings.trials * maps
        self.opponents = OPPONENTS[settings.opponents](settings.hall_size) if len(algorithms) > 1 else None
        self.rng = generator(seed, Stream.OPPONENTS)
        self.pending: list[OffspringBatch] = []  # asked for and not yet told, the oldest first
        self.rivals: list[np.ndarray] = []  # each role's genomes that the others meet in this generation
        self.ranked: list[np.ndarray] = []  # each role's genes when a generation last ended, the best first
        self.numbered = [0] * len(algorithms)  # how many individuals have been given seeds
        self.born = 0  # how many have been given ids, in all roles
        self.scored: list[list[Individuals]] = [[] for _ in algorithms]  # in this generation, if a lineage is kept
        self.episodes = 0
        self.level = 0  # steps of shaping
        self.number = 0  # of the generation that was last started

    def begin(self, founders: Sequence[np.ndarray | None] = ()) -> None:
        """Start from random genes, or from some given ones. Generation 0 plays random or given rivals."""
        for population, genes in zip(self.populations, founders or [None] * len(self.populations), strict=True):
            population.initialise(genes)
            if self.opponents:
                pool = population.algorithm.random_genomes(self.trials) if genes is None else genes
                self.rivals.append(pool[np.arange(self.trials) % len(pool)])

    @property
    def generation(self) -> int:
        """The number of the generation in progress, which is how many are complete."""
        return self.number + self._between_generations

    @property
    def difficulty(self) -> float:
        return min(round(self.level * self.settings.shaping_step, 9), 1.0) if self.settings.shaping else 1.0

    def ask(self) -> list[OffspringBatch]:
        """Breed all that can be sent out now, and return every batch that awaits its scores, oldest first."""
        return list(self.batches())

    def batches(self) -> Iterator[OffspringBatch]:
        """The same, one at a time, so that each can be on its way before the next is bred."""
        yield from list(self.pending)
        asking = not self._between_generations
        while asking:  # the roles take turns, so that one's breeding overlaps another's games
            asking = False
            for role in range(len(self.populations)):
                if self._ask(role):
                    asking = True
                    yield self.pending[-1]
        if not self.pending:
            raise PluginError(
                f"{where(self.settings.ask)}: ask gave nothing to try, and the generation is not complete."
            )

    def tell(self, batch: OffspringBatch, scores: np.ndarray, facts: Callable[[], Facts] = dict) -> Generation | None:
        """Take each role's fitness in each episode: (n, trials, roles). Return a generation that this ends.

        `facts` gives those of the same episodes, in one row. It is called only if they are kept or looked at.
        """
        if not np.isfinite(scores).all():
            raise EvolutionError(f"fitness must be a finite number, but is {scores[~np.isfinite(scores)][0]}.")
        if batch.bout:
            assert self.opponents
            self.opponents.learn(batch.role, scores[0])
        else:
            fitness = self._fitness(self.relative_fitness(scores, batch.role))
            ids = np.arange(batch.first_id, batch.first_id + len(fitness))
            if self.settings.lineage:
                parents = no_parents(len(ids)) if batch.parents is None else batch.parents
                self.scored[batch.role].append(Individuals.scored(ids, parents, batch.genes, fitness, facts()))
            self.populations[batch.role].tell(ids, batch.genes, fitness, _MeanFacts(facts, len(fitness)))
        self.pending.remove(batch)
        self.episodes += batch.seeds.size
        if not all(population.generation_is_complete() for population in self.populations):
            return None
        ended = None if batch.bout else self._end_generation()
        if not self._between_generations:
            self._start_generation(harder=ended is not None and ended.difficulty < self.difficulty)
        return ended

    def relative_fitness(self, scores: np.ndarray, role: int) -> np.ndarray:
        """From all roles' fitness, along the last axis, that by which one of them is judged."""
        if not (self.settings.rivalry and self.opponents):
            return scores[..., role]
        return scores[..., role] - self.settings.rivalry * np.delete(scores, role, axis=-1).mean(axis=-1)

    def state(self) -> State:
        """A copy of all that changes, as numbers, text, lists, dictionaries and arrays."""
        state = {name: getattr(self, name) for name in self._SAVED} | {
            "populations": [population.state() for population in self.populations],
            "opponents": self.opponents and self.opponents.state(),
            "pending": [{key: each for key, each in vars(batch).items() if each is not None} for batch in self.pending],
            "rng": self.rng.bit_generator.state,
            "scored": [[together(parts)._asdict()] if parts else [] for parts in self.scored],
        }
        return deepcopy(state)

    def restore(self, state: State) -> None:
        state = deepcopy(state)
        for name in self._SAVED:
            setattr(self, name, state[name])
        for population, saved in zip(self.populations, state["populations"], strict=True):
            population.restore(saved)
        if self.opponents:
            self.opponents.restore(state["opponents"])
        self.pending = [OffspringBatch(**batch) for batch in state["pending"]]
        self.scored = [[Individuals(**part) for part in parts if self.settings.lineage] for parts in state["scored"]]
        self.rng.bit_generator.state = state["rng"]

    @property
    def _between_generations(self) -> bool:
        return any(batch.bout for batch in self.pending)

    def _ask(self, role: int) -> bool:
        population = self.populations[role]
        may_go_stale = self.opponents is not None or (population.keeps_members and self.difficulty < 1)
        genes = population.ask(may_overlap=not may_go_stale)
        if len(genes):
            rivals = [None if other == role else each for other, each in enumerate(self.rivals)]
            parents = population.parents(len(genes)) if self.settings.lineage else None
            self._send(role, False, genes, rivals, self.trials, parents)
            self.born += len(genes)
        return len(genes) > 0

    def _send(
        self, role: int, bout: bool, genes: np.ndarray, rivals: Rivals, trials: int, parents: np.ndarray | None = None
    ) -> None:
        groups, mates = (None, None) if bout or self.group_sizes[role] == 1 else self._draw_groups(role, len(genes))
        count = len(genes if groups is None else groups)
        if self.settings.common_seeds and not bout:
            seeds = episode_seeds(self.seed, (Stream.COMMON, role), self.number, 1, trials).repeat(count, axis=0)
        else:
            seeds = episode_seeds(self.seed, (Stream.TRAINING, role), self.numbered[role], count, trials)
        self.numbered[role] += len(genes)
        self.pending.append(
            OffspringBatch(
                role, bout, genes, rivals, seeds, self.difficulty, self.born, parents, self.number, groups, mates
            )
        )

    def _draw_groups(self, role: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Deal a batch into groups, afresh for each trial. Members of the last generation take any bodies left over."""
        size, rng = self.group_sizes[role], generator(self.seed, Stream.GROUPS, role, self.numbered[role])
        spare, genome = -count % size, self.populations[role].algorithm.genome
        members = self.ranked[role] if self.ranked else random_genomes(genome, spare, rng)
        mates = members[np.resize(rng.permutation(len(members)), spare)]
        orders = np.array([rng.permutation(count + spare) for _ in range(self.trials)])
        return orders.reshape(self.trials, -1, size).transpose(1, 0, 2).copy(), mates

    def _fitness(self, scores: np.ndarray) -> np.ndarray:
        """The mean less some of the spread (Vardy, section 2), but never below the worst trial."""
        if scores.shape[1] == 1:
            return scores[:, 0].astype(np.float64)
        if not self.settings.caution:
            return scores.mean(axis=1)
        return np.maximum(scores.mean(axis=1) - self.settings.caution * scores.std(axis=1), scores.min(axis=1))

    def _end_generation(self) -> Generation:
        standings = [population.standing() for population in self.populations]
        self.ranked = [ranked for ranked, _ in standings]
        ended = Generation(
            number=self.number,
            means=tuple(float(scores.mean()) for _, scores in standings),
            bests=tuple(float(scores.max()) for _, scores in standings),
            champions=tuple(genes[0].copy() for genes in self.ranked),
            difficulty=self.difficulty,
            episodes=self.episodes,
            individuals=tuple(map(together, self.scored)) if self.settings.lineage else (),
        )
        self.scored = [[] for _ in self.scored]
        if self.settings.shaping and ended.means[0] >= self.settings.shaping_bar:
            self.level += 1
        if self.opponents:
            for role, genes, rivals in self.opponents.admit(ended.champions, ended.number, self.rng):
                self._send(role, True, genes[np.newaxis], [rivals, None] if role else [None, rivals], len(rivals))
        return ended

    def _start_generation(self, harder: bool) -> None:
        self.number += 1
        changed = set()
        for role in reversed(range(len(self.rivals))):
            assert self.opponents
            before, self.rivals[role] = self.rivals[role], self.opponents.choose(role, self.trials, self.rng)
            if not np.array_equal(before, self.rivals[role]):
                changed.add(role)
        for role, population in enumerate(self.populations):
            population.next_generation(stale=bool(changed - {role}) or (harder and population.keeps_members))


class _MeanFacts(Mapping[str, np.ndarray]):
    """Each individual's facts, averaged over its trials. They are worked out when first read."""

    def __init__(self, facts: Callable[[], Facts], count: int) -> None:
        self._facts, self._count = facts, count

    @cached_property
    def _means(self) -> Facts:
        return {name: values.reshape(self._count, -1).mean(axis=1) for name, values in self._facts().items()}

    def __getitem__(self, name: str) -> np.ndarray:
        return self._means[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._means)

    def __len__(self) -> int:
        return len(self._means)
