"""One role's algorithm as the search drives it: a batch at a time, and held to its contract."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evolution.algorithms.individual import NO_PARENT, no_parents, parent_pairs
from evolution.algorithms.protocol import Algorithm, Facts, State, StreamingAlgorithm
from gridvision.errors import GridvisionError, PluginError
from gridvision.plugin_errors import as_plugin_error, where


def population_of(algorithm: Algorithm) -> "Population":
    return Streaming(algorithm) if isinstance(algorithm, StreamingAlgorithm) else WholeGenerations(algorithm)


def keeper_of_state(algorithm: Algorithm) -> Callable[..., Any]:
    """The method to point at when a checkpoint goes wrong."""
    return algorithm.tell if type(algorithm).state is Algorithm.state else algorithm.state


class Population:
    """What is the same for both kinds of algorithm."""

    keeps_members = False

    def __init__(self, algorithm: Any) -> None:
        self.algorithm = algorithm

    def initialise(self, founders: np.ndarray | None) -> None:
        genome = self.algorithm.genome
        self._call(
            self.algorithm.initialise, np.zeros((0, genome.size), genome.dtype) if founders is None else founders
        )

    def ask(self, may_overlap: bool) -> np.ndarray:
        """Return a batch, or no rows until more has been told."""
        raise NotImplementedError

    def parents(self, count: int) -> np.ndarray:
        """The ids of two parents for each of the batch that was last asked for, which has so many."""
        given = self._call(self.algorithm.parent_ids)
        if given is None:
            return no_parents(count)
        with as_plugin_error(self.algorithm.parent_ids):
            ids = np.column_stack([given])
            if ids.shape not in ((count, 1), (count, 2)) or ids.dtype.kind != "i" or ids.min() < NO_PARENT:
                raise GridvisionError("parent_ids must return one or two ids, or -1, for each genome of the last ask.")
        return parent_pairs(*ids.T)

    def tell(self, ids: np.ndarray, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        raise NotImplementedError

    def generation_is_complete(self) -> bool:
        raise NotImplementedError

    def next_generation(self, stale: bool) -> None:
        raise NotImplementedError

    def standing(self) -> tuple[np.ndarray, np.ndarray]:
        """The members' genes with the champion first and then the fittest, and their scores in any order."""
        genes, scores = self._members()
        ranked, champion = genes[np.argsort(-scores, kind="stable")], self._call(self.algorithm.champion)
        if champion is not None:
            ranked = np.concatenate([self._genomes(self.algorithm.champion, champion), ranked])
        return ranked, scores

    def state(self) -> State:
        own = self._call(self.algorithm.state)
        with as_plugin_error(keeper_of_state(self.algorithm)):
            own = _as_data(own, "its state")
        return {"algorithm": own, "rng": self.algorithm.rng.bit_generator.state}

    def restore(self, state: State) -> None:
        self._call(self.algorithm.restore, state["algorithm"])
        self.algorithm.rng.bit_generator.state = state["rng"]

    def _members(self) -> tuple[np.ndarray, np.ndarray]:
        return self._own_members(self._call(self.algorithm.members))

    def _own_members(self, members: Any) -> tuple[np.ndarray, np.ndarray]:
        with as_plugin_error(self.algorithm.members):
            genes, scores = np.atleast_2d(self.algorithm.genome.check(members[0])), np.array(members[1], np.float64)
            if scores.shape != (len(genes),) or not (len(genes) and np.isfinite(scores).all()):
                raise GridvisionError("members must return one or more genomes, and a finite fitness for each.")
        return genes, scores

    def _genomes(self, method: Callable[..., Any], genes: Any) -> np.ndarray:
        genome = self.algorithm.genome
        try:
            return np.atleast_2d(genome.check(genes)).copy()
        except GridvisionError as error:
            raise PluginError(f"{where(method, 'return')}: {method.__name__} must return genomes: {error}") from None

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        with as_plugin_error(method):
            return method(*arguments)


class Streaming(Population):
    def __init__(self, algorithm: StreamingAlgorithm) -> None:
        super().__init__(algorithm)
        self.keeps_members = algorithm.keeps_members

    def ask(self, may_overlap: bool) -> np.ndarray:
        self.algorithm.may_overlap = may_overlap
        genes = self._call(self.algorithm.ask)
        return np.zeros(0) if genes is None or not np.size(genes) else self._genomes(self.algorithm.ask, genes)

    def tell(self, ids: np.ndarray, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        self.algorithm.told_ids = ids.copy()
        self._call(self.algorithm.tell, genes, fitness, facts)

    def generation_is_complete(self) -> bool:
        return self._call(self.algorithm.generation_is_complete)

    def next_generation(self, stale: bool) -> None:
        self._call(self.algorithm.next_generation, stale)


class WholeGenerations(Population):
    """Cuts what is asked for into batches, and tells all of their scores together. They must come in order."""

    genes: np.ndarray  # all that was asked for
    pairs: np.ndarray  # their parents, if a lineage is kept
    sent: int  # how many of those
    ids: np.ndarray  # of those that have been scored
    fitness: np.ndarray
    facts: dict[str, np.ndarray]

    def __init__(self, algorithm: Algorithm) -> None:
        super().__init__(algorithm)
        self.next_generation(False)

    def ask(self, may_overlap: bool) -> np.ndarray:
        if not len(self.genes):
            self.genes = self._genomes(self.algorithm.ask, self._call(self.algorithm.ask))
            if not len(self.genes):
                raise PluginError(f"{where(self.algorithm.ask, 'return')}: ask must return one or more genomes.")
            self.pairs = super().parents(len(self.genes)) if self.algorithm.lineage else no_parents(len(self.genes))
        batch = self.genes[self.sent : self.sent + self.algorithm.brood]
        self.sent += len(batch)
        return batch

    def parents(self, count: int) -> np.ndarray:
        return self.pairs[self.sent - count : self.sent]

    def tell(self, ids: np.ndarray, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        self.ids, self.fitness = np.concatenate([self.ids, ids]), np.concatenate([self.fitness, fitness])
        self.facts = {name: np.concatenate([self.facts.get(name, ()), values]) for name, values in facts.items()}
        if self.generation_is_complete():
            self.algorithm.told_ids = self.ids.copy()
            self._call(self.algorithm.tell, self.genes.copy(), self.fitness.copy(), self.facts)

    def generation_is_complete(self) -> bool:
        return 0 < len(self.genes) == len(self.fitness)

    def next_generation(self, stale: bool) -> None:
        self.genes, self.sent, self.fitness, self.facts = np.zeros(0), 0, np.zeros(0), {}
        self.pairs, self.ids = no_parents(0), np.zeros(0, np.int64)

    def state(self) -> State:
        return super().state() | {
            "asked": {name: getattr(self, name) for name in ("genes", "pairs", "sent", "ids", "fitness", "facts")}
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        vars(self).update(state["asked"])

    def _members(self) -> tuple[np.ndarray, np.ndarray]:
        members = self._call(self.algorithm.members)
        return (self.genes, self.fitness) if members is None else self._own_members(members)


def _as_data(value: Any, name: str) -> Any:
    """What a checkpoint would give back. Anything else is refused, since no file of ours holds a pickle."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _as_data(each, key) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(each, name) for each in value]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
        return value if isinstance(value, np.ndarray) or value.dtype.kind == "c" else value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise GridvisionError(
        f"{name} holds a {type(value).__name__}, which cannot be saved. Keep numbers, text, arrays, lists and "
        "dictionaries with text for keys; or else write state and restore to turn it into those and back."
    )
