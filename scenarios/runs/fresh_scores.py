"""The champions' fitness on fresh episodes as a run goes. Training scores are partly luck, and these are not.

They follow from the history alone, so they cannot change a run, and a resumed run shows the same ones.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evolution import Generation
from evolution.seeds import Stream
from gridvision.engine.match import Match
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Workers
from scenarios.play.lineups import with_scripted
from scenarios.play.scoring import fresh_seeds, score_genomes

EPISODES = 24  # for each role, at the most
COST = 0.02  # as a share of the episodes that the run plays
GROWTH = 1.05  # of a long run from one score to the next, since a cluster must wait for each


class FreshScores:
    """Every champion that is scored plays the same episodes, with a scripted player in any other evolving role."""

    def __init__(self, scenario: Scenario, pool: Workers, history: Iterable[Generation]) -> None:
        self._scenario, self._pool = scenario, pool
        self._matches: list[Match] = []
        self._count = self._due = 0  # episodes: of a score, and of the run when the next is due
        self._scores: tuple[float, ...] = ()
        for generation in history:
            self._note(generation)

    def after(self, generation: Generation) -> tuple[tuple[float, ...], int]:
        """Given each generation in turn, return each role's latest score, and the generation whose it is."""
        self._note(generation)
        if not self._scores:
            self._matches = self._matches or [*map(self._match_for, self._scenario.evolving)]
            self._scores = tuple(map(self._score, self._matches, self._scored.champions))
        return self._scores, self._scored.number

    def _note(self, generation: Generation) -> None:
        roles, played = len(generation.champions), generation.episodes
        if generation.number == 0:
            self._count = min(max(played // (2 * roles), 1), EPISODES)
        if played >= self._due:
            self._scored, self._scores = generation, ()
            self._due = round(max(played + self._count * roles / COST, played * GROWTH))

    def _match_for(self, role: str) -> Match:
        scenario = self._scenario
        if scenario.levels.generated.any():
            scenario = replace(scenario)  # which keeps its levels, while those of training come and go
        return with_scripted(scenario, [other for other in self._scenario.evolving if other != role]).match

    def _score(self, match: Match, genes: np.ndarray) -> float:
        seeds = fresh_seeds(match, self._scenario.seed or 0, self._count, Stream.PROGRESS)
        return float(score_genomes(match, match.evolving[0], genes[np.newaxis], seeds, self._pool).mean())
