"""Every individual that is scored, with its parents: what `evolution.lineage` keeps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.algorithms.protocol import Facts


class Individuals(NamedTuple):
    """Some of one role, a row each."""

    ids: np.ndarray
    parents: np.ndarray  # (n, 2) of ids, or NO_PARENT
    genes: np.ndarray
    fitness: np.ndarray
    facts: np.ndarray  # (n, len(fact_names)): means over the trials
    fact_names: Sequence[str]

    @classmethod
    def scored(
        cls, ids: np.ndarray, parents: np.ndarray, genes: np.ndarray, fitness: np.ndarray, facts: Facts
    ) -> "Individuals":
        """`facts` are those of all their episodes, individual after individual."""
        trials = np.array(list(facts.values()), float).reshape(len(facts), len(ids), -1 if facts else 1)
        return cls(ids, parents, genes.copy(), fitness.copy(), trials.mean(axis=2).T, list(facts))

    def facts_named(self, names: Sequence[str]) -> np.ndarray:
        """A user's code may be fixed in mid-run, and then give other facts. Any that is lacking is NaN."""
        if list(names) == list(self.fact_names):
            return self.facts
        own, lacking = dict(zip(self.fact_names, self.facts.T, strict=True)), np.full(len(self.ids), np.nan)
        return np.array([own.get(name, lacking) for name in names]).reshape(len(names), len(self.ids)).T


def together(parts: Sequence[Individuals]) -> Individuals:
    names = parts[0].fact_names
    arrays = zip(*((*part[:4], part.facts_named(names)) for part in parts), strict=True)
    return Individuals._make([*map(np.concatenate, arrays), names])
