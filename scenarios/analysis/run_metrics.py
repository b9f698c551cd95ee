"""The figures by which runs are compared: final fitness, how fast they learnt, and their champions' facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scenarios.analysis.comparisons import FINAL, FITNESS, POPULATION, Measures, Samples
from scenarios.analysis.findings import Condition, LearningTarget, RunFindings
from scenarios.config.documents import Table

# No fact's name has a space in it.
WHILE_LEARNING, TO_TARGET = "fitness while learning", "episodes to target"
LATE = 10  # the last generations, over which a population's fitness is averaged


@dataclass(frozen=True, eq=False)
class Curve:
    """A run's sampled champions on fresh seeds, by the episodes that it had played. Straight lines join them."""

    episodes: np.ndarray
    fitness: np.ndarray

    @classmethod
    def of(cls, run: RunFindings, role: str) -> "Curve":
        played = {row["generation"]: row["episodes"] for row in run.log}
        return cls(np.array([played[each] for each in run.sample], float), run.over_time[role].mean(axis=1))

    def between(self, start: float, end: float) -> "Curve":
        episodes = np.union1d([start, end], self.episodes.clip(start, end))
        return Curve(episodes, np.interp(episodes, self.episodes, self.fitness))

    @property
    def mean(self) -> float:
        """The area under it, over its length."""
        return float(np.trapezoid(self.fitness, self.episodes) / np.ptp(self.episodes))

    def reaches(self, target: float) -> float:
        """When it first does. If it never does, its end."""
        (above,) = np.nonzero(self.fitness >= target)
        if not len(above):
            return float(self.episodes[-1])
        stretch = slice(max(above[0] - 1, 0), above[0] + 1)
        return float(np.interp(target, self.fitness[stretch], self.episodes[stretch]))


def learning_target_of(curves: Sequence[Curve]) -> LearningTarget | None:
    """Set from all the runs together, so that it favours no condition. None if they share no stretch of episodes."""
    start, end = max(curve.episodes[0] for curve in curves), min(curve.episodes[-1] for curve in curves)
    if start >= end:
        return None
    return LearningTarget(start, end, float(np.mean([curve.between(start, end).fitness[[0, -1]] for curve in curves])))


def population_fitness(log: Sequence[Table], role: str) -> float:
    """A role's mean fitness in training, over the last generations in which it lived."""
    means = [row["mean"] for row in log if row["role"] == role and np.isfinite(row["mean"])]
    return float(np.mean(means[-LATE:])) if means else np.nan


def measures_of(conditions: Sequence[Condition]) -> tuple[Measures, dict[str, LearningTarget]]:
    """Also return each role's target. A measure that is the same in every run is left out, unless it is fitness."""
    measures: dict[tuple[str, str], Samples] = {}
    learning_targets = {}
    for role in dict.fromkeys(role for condition in conditions for role in condition.roles):
        playing = [condition for condition in conditions if role in condition.roles]
        if learning := learning_target_of([Curve.of(run, role) for condition in playing for run in condition.runs]):
            learning_targets[role] = learning
        separate = any(each.has_separate_genomes(role) for each in playing)
        found = {each.name: [dict(_of_run(run, role, learning, separate)) for run in each.runs] for each in playing}
        for name in dict.fromkeys(name for runs in found.values() for name in runs[0]):
            samples = {each: np.array([run.get(name, np.nan) for run in runs]) for each, runs in found.items()}
            samples = {each: values for each, values in samples.items() if np.isfinite(values).all()}
            if name in FINAL or (samples and np.ptp(np.concatenate(list(samples.values())))):
                measures[role, name] = samples
    return measures, learning_targets


def _of_run(
    run: RunFindings, role: str, learning: LearningTarget | None, separate: bool
) -> Iterator[tuple[str, float]]:
    score, world = run.scores[role], run.run.scenario.world
    yield FITNESS, score.fitness
    if separate:
        yield POPULATION, population_fitness(run.log, role)
    if learning:
        curve = Curve.of(run, role).between(learning.start, learning.end)
        yield from ((WHILE_LEARNING, curve.mean), (TO_TARGET, curve.reaches(learning.target)))
    facts = run.run.scenario.match.facts_of(score.facts, role)
    for name in (*score.headlines, *world.own_facts, *world.facts, "ticks"):
        if name != FITNESS:
            yield name, float(facts[name].mean())
