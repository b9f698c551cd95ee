"""What an algorithm must supply. Opponents, trials, shaping, saving and workers are the search's."""

from collections.abc import Callable, Mapping, Set
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from evolution.algorithms import operators
from gridvision.controller import Genome
from gridvision.settings import Settings, setting

MAX_GENERATIONS = 10_000_000
MAX_POPULATION = 100_000

Facts = Mapping[str, np.ndarray]  # each fact's mean over the trials, for each of some individuals
State = dict[str, Any]  # numbers, text, arrays, and lists and dictionaries of those


class AlgorithmSettings(Settings):
    """The keys of `[evolution]` that every algorithm has."""

    population: int = setting(50, "The number of genomes in each role's population.", 2, MAX_POPULATION)
    generations: int = setting(150, "Generations to breed after the random generation 0.", 0, MAX_GENERATIONS)
    episodes: int = setting(0, "Stop after the generation that reaches this many episodes; 0 for no limit.", 0, 10**15)
    trials: int = setting(1, "Episodes that each individual plays on each map.", 1, 10_000)
    caution: float = setting(0.0, "Favour consistency: fitness is the trials' mean minus this many deviations.", 0, 10)
    shaping: bool = setting(False, "Start the world's difficulty at 0, and raise it as the population learns.")
    shaping_bar: float = setting(400.0, "The mean fitness at which the difficulty rises.", -1e12, 1e12)
    shaping_step: float = setting(0.02, "The share of the full difficulty that is added each time.", 0.0001, 1)
    opponents: Literal["last-champion", "hall-of-fame", "recent", "nash"] = setting(
        "last-champion", "How each role's opponents are chosen in co-evolution."
    )
    rivalry: float = setting(
        0.0, "In co-evolution, the share of the other roles' mean fitness that is subtracted from a role's own.", 0, 1
    )
    hall_size: int = setting(24, "How many past champions of each role hall-of-fame, recent and nash keep.", 1, 1000)
    playoff: Literal["late", "whole-run"] = setting(
        "late", "Which generations supply the entrants and the opponents of the final play-off."
    )
    brood: int = setting(
        16, "The batch size: how many children are bred and sent for scoring together.", 1, MAX_POPULATION
    )
    in_flight: int = setting(
        64, "How many of a role's children may be waiting for their scores at once.", 1, MAX_POPULATION
    )
    lineage: bool = setting(False, "Save every individual, with its parents, genes, fitness and facts.")
    order: Literal["birth", "arrival"] = setting(
        "birth", "The order in which scores are used. Arrival never waits for a slow worker, but is not reproducible."
    )


class Algorithm(AlgorithmSettings):
    """The base class of a search algorithm: its settings, and `ask` and `tell`, which together make a generation.

    Each evolving role gets a copy, with its own `genome` and `rng`. Anything else that you store on `self` is saved
    with the run.
    """

    algorithm: ClassVar[str]  # its name: by default that of its class
    genome_kinds: ClassVar[tuple[str, ...]] = ("integers", "reals", "bits")  # on which it works
    common_seeds: ClassVar[bool] = False  # whether all of a generation play the same episodes
    waits_for_all: ClassVar[bool] = True  # whether it needs a whole generation's scores before it breeds again
    unused: ClassVar[Set[str]] = frozenset()  # the common settings that do not apply to it

    if TYPE_CHECKING:  # set on each copy
        genome: Genome
        rng: np.random.Generator
        sections: Callable[[np.ndarray], np.ndarray] | None  # as the controller gives them
        told_ids: np.ndarray  # set before each `tell`: the id of each genome

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        cls.algorithm = vars(cls).get("algorithm", cls.__name__.lower())

    def initialise(self, founders: np.ndarray) -> None:
        """Start a new run. `founders` has a row for each genome to start from, the best first. It may be empty."""

    def ask(self) -> np.ndarray:
        """Return the genomes to try, a row each."""
        raise NotImplementedError

    def tell(self, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        """Receive the fitness and the facts of the genomes from `ask`. Higher fitness is better."""
        raise NotImplementedError

    def state(self) -> State:
        """Return everything that changes during a run, except `rng`."""
        given = {*type(self).model_fields, "genome", "rng", "sections", "may_overlap", "told_ids"}
        return {name: value for name, value in vars(self).items() if name not in given}

    def restore(self, state: State) -> None:
        """Load a saved state. On resuming, this is called instead of `initialise`."""
        vars(self).update(state)

    def members(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The genes and fitness to log for a generation. By default, those of the last `tell`."""
        return None

    def champion(self) -> np.ndarray | None:
        """The genome that represents a generation. By default, its fittest member."""
        return None

    def parent_ids(self) -> np.ndarray | None:
        """For a lineage: one or two of `told_ids` for each genome of the last `ask`, or -1. By default, none."""
        return None

    @property
    def peak(self) -> int:
        """The most members that there will be."""
        return self.population

    @property
    def needs(self) -> Mapping[str, tuple[str, ...]]:
        """The facts that `tell` reads, keyed by the setting that names them. Behaviour facts are then switched on."""
        return {}

    # What follows is for an algorithm to use.

    def random_genomes(self, count: int) -> np.ndarray:
        """Return new genomes, one a row, as the controller starts them."""
        return operators.random_genomes(self.genome, count, self.rng)

    def mutants(self, genes: np.ndarray, rate: float | None = None) -> np.ndarray:
        """Return a copy of each row of genes, with the usual mutation for this kind of genome."""
        change = operators.usual_mutation(self.genome, self.rng, rate)
        return np.array([change(row.copy())[0] for row in np.atleast_2d(genes)])

    def for_role(self, genome: Genome, rng: np.random.Generator, sections: Any = None) -> Self:
        """Return the copy that evolves one role. It has yet to be initialised or restored."""
        copy = type(self)(**self.model_dump())
        vars(copy).update(genome=genome, rng=rng, sections=sections, may_overlap=False)
        return copy

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__pydantic_fields__:
            raise AttributeError(f"{name} is a setting, and cannot change. Keep what changes under another name")
        object.__setattr__(self, name, value)


class StreamingAlgorithm(Algorithm):
    """An algorithm that breeds new genomes while others are being scored, and decides when a generation is complete.

    `ask` is called repeatedly. It returns a batch of genomes, or no rows if it must wait for more results. `tell` is
    called once for each batch.
    """

    waits_for_all: ClassVar[bool] = False
    keeps_members: ClassVar[bool] = False  # whether a member may stay for ever, on the strength of an old score

    if TYPE_CHECKING:
        may_overlap: bool  # set before each `ask`: whether the next generation's game is sure to be the same

    def generation_is_complete(self) -> bool:
        """Whether enough results have arrived to end the generation and log it."""
        raise NotImplementedError

    def next_generation(self, stale: bool) -> None:
        """Start the next generation. `stale` is true if the game has changed since the members were scored."""

    def members(self) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError
