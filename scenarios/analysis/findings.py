"""Everything that a report says, measured but not yet drawn. A lone run is treated as a study of one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from evolution.coevolution_progress import MasterTournament, Verdict
from evolution.intervals import Estimate, estimate
from scenarios.analysis import crossplay
from scenarios.analysis.ancestry import Ancestry
from scenarios.analysis.comparisons import CROSS_PLAY, Comparison, Measures
from scenarios.analysis.effects import Cell, Sweep
from scenarios.analysis.family_trees import FamilyTree
from scenarios.analysis.ladder import RatingsOverTime
from scenarios.behaviour.examination import Examination
from scenarios.config.documents import Table
from scenarios.config.scenario import Scenario
from scenarios.play.scoring import Score
from scenarios.storage.runs import Run

POOLED = 3  # the fewest runs that give an interval with the run as the unit


@dataclass(frozen=True, eq=False)
class RunFindings:
    run: Run
    number: int
    log: list[Table]
    scores: dict[str, Score]  # by role: the champion on fresh seeds
    examinations: dict[str, Examination]
    sample: np.ndarray  # of generations
    over_time: dict[str, np.ndarray]  # by role, (sample, episode): those generations' champions on fresh seeds
    tournament: MasterTournament | None  # if it is a duel
    ratings: RatingsOverTime | None = None  # of the sample's champions, if the ladder can play their game
    ancestries: dict[str, Ancestry] = field(default_factory=dict)  # by role, if it kept a lineage
    together: dict[str, Score] = field(default_factory=dict)  # by role: beside its teammates' champions, if it has any
    duels: dict[str, Score] = field(default_factory=dict)  # by role: against the other role's champion, in a duel
    learning: dict[str, Table] = field(default_factory=dict)  # by role: the champion against generation 0's
    family_trees: dict[str, FamilyTree] = field(default_factory=dict)  # by role, of an ecology that kept a lineage


@dataclass(frozen=True, eq=False)
class Condition:
    """One or more runs of the same settings."""

    name: str
    runs: Sequence[RunFindings]
    verdict: Verdict | None = None  # of all the runs if there are enough to pool, and otherwise of the first
    between: crossplay.BetweenRuns | None = None
    strangers: np.ndarray | None = None  # as `crossplay.against_strangers` gives it

    @property
    def scenario(self) -> Scenario:
        return self.runs[0].run.scenario

    @property
    def roles(self) -> tuple[str, ...]:
        return self.runs[0].run.roles

    @property
    def coevolves(self) -> bool:
        return len(self.roles) > 1

    @property
    def is_duel(self) -> bool:
        return crossplay.is_duel(self.runs[0].run)

    @property
    def pooled(self) -> bool:
        return len(self.runs) >= POOLED

    def has_separate_genomes(self, role: str) -> bool:
        """Whether its bodies differed in training, unlike the clones among which a champion is scored."""
        return self.scenario.is_ecology or self.scenario.group_size(role) > 1

    def fitnesses(self, role: str) -> np.ndarray:
        """Each run's champion's score."""
        return np.array([each.scores[role].fitness for each in self.runs])

    def fitness(self, role: str) -> Estimate:
        return mean_fitness([each.scores[role] for each in self.runs])

    def duels(self, role: str) -> list[Score]:
        return [each.duels[role] for each in self.runs if role in each.duels]

    def together(self, role: str) -> list[Score]:
        """Each run's champion's score beside its teammates' champions. Empty if no teammate evolves."""
        return [each.together[role] for each in self.runs if role in each.together]


@dataclass(frozen=True)
class Problem:
    condition: str
    number: int
    seed: int | None
    text: str


@dataclass(frozen=True)
class LearningTarget:
    """The terms on which runs' speeds of learning are compared."""

    start: float  # the stretch of episodes that every run played
    end: float
    target: float  # the fitness halfway from the runs' mean at that start to their mean at that end


@dataclass(frozen=True, eq=False)
class Findings:
    name: str
    description: str
    is_study: bool
    conditions: Sequence[Condition]  # those that have a run to show
    problems: Sequence[Problem]
    comparisons: Sequence[Comparison] = ()  # all that the report tests, corrected together
    cross_play: dict[tuple[str, str], Estimate] = field(default_factory=dict)  # the first condition's share
    measures: Measures = field(default_factory=dict)
    learning_targets: dict[str, LearningTarget] = field(default_factory=dict)  # by role
    factors: Mapping[str, Cell] = field(default_factory=dict)  # in a sweep, each condition's levels
    control: str | None = None

    @cached_property
    def sweep(self) -> Sweep:
        return sweep_of(self.conditions, self.factors)

    @property
    def pairs(self) -> list[Comparison]:
        """The comparisons of one condition's runs with another's."""
        return [each for each in self.comparisons if not each.factor and each.measure != CROSS_PLAY]

    @property
    def effects(self) -> list[Comparison]:
        return [each for each in self.comparisons if each.factor]

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys(role for condition in self.conditions for role in condition.roles))

    def with_role(self, role: str) -> list[Condition]:
        return [condition for condition in self.conditions if role in condition.roles]

    def runs(self) -> Iterator[tuple[Condition, RunFindings]]:
        return ((condition, run) for condition in self.conditions for run in condition.runs)


def mean_fitness(scores: Sequence[Score]) -> Estimate:
    """Some champions' mean score, with an interval over runs or, for a lone run, over its episodes."""
    return estimate(np.array([each.fitness for each in scores]) if len(scores) > 1 else scores[0].fitnesses)


def sweep_of(conditions: Sequence[Condition], factors: Mapping[str, Cell]) -> Sweep:
    """The cells that have a run to show. A study that is no sweep has none."""
    return Sweep({each.name: factors[each.name] for each in conditions if factors})


def other_share(share: Estimate) -> Estimate:
    """The other side's share."""
    return -share + 1
