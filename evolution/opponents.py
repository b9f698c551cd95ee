"""Whom each co-evolving role plays. Every member of a generation meets the same rivals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Bout = tuple[int, np.ndarray, np.ndarray]  # a role, one genome of it, and the rivals that it is to play


class LastChampion:
    """Vardy's way (section 2): each other role's best of the previous generation. The base of the others."""

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self.past: list[np.ndarray] = []  # for each role, the champions that are remembered, the latest last

    def admit(self, champions: Sequence[np.ndarray], generation: int, rng: np.random.Generator) -> list[Bout]:
        """Take in a generation's champions. Return the bouts that `learn` must hear of before `choose`."""
        self.past = [champion[np.newaxis] for champion in champions]
        return []

    def learn(self, role: int, scores: np.ndarray) -> None:
        """Hear how a bout went: both roles' fitness against each rival."""

    def choose(self, role: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return `count` genomes of a role, for the others to play."""
        return self.past[role][np.full(count, -1)]

    def state(self) -> dict[str, Any]:
        return dict(vars(self))

    def restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def _append(self, champions: Sequence[np.ndarray]) -> None:
        before = self.past or [champion[np.newaxis][:0] for champion in champions]
        self.past = [np.vstack([past, champion]) for past, champion in zip(before, champions, strict=True)]


class HallOfFame(LastChampion):
    """The last champion in the first trial, and champions of any earlier generation in the others.

    The hall is a uniform sample of at most `size` generations, so a long run needs no more memory.
    """

    def admit(self, champions: Sequence[np.ndarray], generation: int, rng: np.random.Generator) -> list[Bout]:
        self._append(champions)
        if len(self.past[0]) > self.size + 1:  # the last but one may stay, in the place of another
            leaving = min(int(rng.integers(generation)), self.size)
            self.past = [np.delete(past, leaving, axis=0) for past in self.past]
        return []

    def choose(self, role: int, count: int, rng: np.random.Generator) -> np.ndarray:
        picks = rng.integers(len(self.past[role]), size=count)
        picks[0] = -1 if count > 1 or rng.random() < 0.5 else picks[0]
        return self.past[role][picks]


class Recent(LastChampion):
    """Past champions, the later ones likelier: half are of the last eighth of the run so far.

    Of the champions that it remembers, the one whose neighbours are closest for its age makes way.
    """

    def __init__(self, size: int = 24) -> None:
        super().__init__(size)
        self.numbers: list[int] = []  # the generation of each champion that is remembered

    def admit(self, champions: Sequence[np.ndarray], generation: int, rng: np.random.Generator) -> list[Bout]:
        self._append(champions)
        self.numbers = [*self.numbers, generation]
        if len(self.numbers) > self.size + 1:
            ages = generation + 1 - np.array(self.numbers)
            leaving = 1 + int(((ages[:-2] - ages[2:]) / ages[1:-1]).argmin())
            self.past = [np.delete(past, leaving, axis=0) for past in self.past]
            del self.numbers[leaving]
        return []

    def choose(self, role: int, count: int, rng: np.random.Generator) -> np.ndarray:
        shares = (rng.random() + np.arange(count)) / count  # evenly spaced, so that a few trials span the past
        wanted = self.numbers[-1] * (1 - shares * shares * shares)
        return self.past[role][np.abs(np.subtract.outer(wanted, self.numbers)).argmin(axis=1)]


class Nash(LastChampion):
    """Past champions, in the mixture that is hardest to beat.

    It is for two roles. Each new champion plays all the rivals that are remembered. The table of fitness differences
    is solved as a zero-sum game. When a role has more than `size` champions, the oldest of its least used is forgotten.
    """

    GAMES = 4  # for each entry of the table

    def __init__(self, size: int = 16) -> None:
        super().__init__(size)
        self.table = np.zeros((0, 0))  # how far role 0's champion, by row, is ahead of role 1's
        self.mixtures: list[np.ndarray] = []

    def admit(self, champions: Sequence[np.ndarray], generation: int, rng: np.random.Generator) -> list[Bout]:
        if len(self.table) >= self.size:
            for role, mixture in enumerate(self._solved()):
                self.past[role] = np.delete(self.past[role], mixture.argmin(), axis=0)
                self.table = np.delete(self.table, mixture.argmin(), axis=role)
        self._append(champions)
        self.table = np.pad(self.table, (0, 1))
        return [(role, champions[role], np.repeat(self.past[1 - role], self.GAMES, axis=0)) for role in (0, 1)]

    def learn(self, role: int, scores: np.ndarray) -> None:
        lead = (scores[:, 0] - scores[:, 1]).reshape(-1, self.GAMES).mean(axis=1)
        (self.table if role == 0 else self.table.T)[-1] = lead
        self.mixtures = []

    def choose(self, role: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """Evenly spaced draws, so that a few trials stand for the whole mixture."""
        wheel = np.cumsum(self._solved()[role])
        return self.past[role][np.searchsorted(wheel, (rng.random() + np.arange(count)) / count * wheel[-1])]

    def _solved(self) -> list[np.ndarray]:
        self.mixtures = self.mixtures or [maximin(self.table), maximin(-self.table.T)]
        return self.mixtures


def maximin(payoffs: np.ndarray) -> np.ndarray:
    """Return the mixture of rows whose worst expected payoff, over the columns, is highest."""
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    scaled = 1 + (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1.0)
    weights = linprog(np.ones(rows), A_ub=-scaled.T, b_ub=-np.ones(columns)).x
    # Rounded, so that the solver's last digits decide nothing.
    return np.round(np.maximum(weights, 0) / weights.sum(), 6)


OPPONENTS: dict[str, type[LastChampion]] = {
    "last-champion": LastChampion,
    "hall-of-fame": HallOfFame,
    "recent": Recent,
    "nash": Nash,
}
