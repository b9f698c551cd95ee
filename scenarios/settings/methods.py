"""The `[evolution]` table: a class of settings for each algorithm."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from evolution.algorithms import Generational, Queue, Tournament
from evolution.breeder import Breeder
from evolution.population import Population
from gridvision.errors import SettingError
from gridvision.settings import Settings, setting, worded

MAX_GENERATIONS = 10_000_000
MAX_POPULATION = 100_000

# A name, `deap.tools:NAME` or `file.py:attribute`; or a table of that as `name`, and its keyword arguments.
Operator = str | dict[str, Any]
OPERATORS = {
    "selection": ("tournament", "roulette", "random"),
    "crossover": ("two-point", "uniform", "sections", "none"),
    "mutation": ("usual",),
}


def _operator(key: str, default: str, about: str) -> Any:
    names = ", ".join(OPERATORS[key])
    return worded(default, about, f"{names}, deap.tools:NAME or file.py:attribute; or a table with that as its name")


def _selection(default: str) -> Any:
    return _operator("selection", default, "How parents are drawn. With random, nothing at all is selected for.")


def _crossover(default: str) -> Any:
    return _operator("crossover", default, "How two parents make a child. Sections are whole rules or runs of jumps.")


class Method(Settings):
    """What every algorithm has."""

    algorithm: ClassVar[str]
    waits_for_all: ClassVar[bool] = False  # whether it needs a whole generation's scores before it breeds again

    population: int = setting(50, "Members of each species.", 2, MAX_POPULATION)
    generations: int = setting(150, "Generations to breed after the random generation 0.", 0, MAX_GENERATIONS)
    episodes: int = setting(0, "Stop after the generation in which this many are played; 0 for no limit.", 0, 10**15)
    trials: int = setting(1, "Episodes that each individual plays on each map.", 1, 10_000)
    caution: float = setting(0.0, "Standard deviations of the trials to take off their mean.", 0, 10)
    selection: Operator = _selection("roulette")
    crossover: Operator = _crossover("uniform")
    mutation: Operator = _operator("mutation", "usual", "Usually bits flip, reals move and integers creep or jump.")
    mutation_rate: Annotated[float, Field(ge=0, le=1)] | Literal["auto"] = worded(
        "auto",
        "The usual mutation's chance for each gene. Auto is 0.02 for integers, 0.1 for reals and 0.01 for bits.",
        "a number from 0 to 1, or auto",
    )
    jump_rate: float = setting(0.005, "An integer gene's chance of taking a new random value.", 0, 1)
    bursts: bool = setting(False, "Mutate a generation hard when the mean falls below that of the last 40.")
    shaping: bool = setting(False, "Start the world's difficulty at 0, and raise it as the population learns.")
    shaping_bar: float = setting(400.0, "The mean fitness at which the difficulty rises.", -1e12, 1e12)
    shaping_step: float = setting(0.02, "The share of the full difficulty that is added each time.", 0.0001, 1)
    opponents: Literal["last-champion", "hall-of-fame", "nash"] = setting(
        "last-champion", "Whom each species plays in co-evolution."
    )
    hall_size: int = setting(24, "Champions that hall-of-fame and nash remember of each species.", 1, 1000)
    brood: int = setting(16, "Children that are bred, and sent to be scored, together.", 1, MAX_POPULATION)
    in_flight: int = setting(64, "Children of a species that may be out being scored at once.", 1, MAX_POPULATION)
    order: Literal["birth", "arrival"] = setting(
        "birth", "The order in which scores are taken. Arrival never waits for a slow worker, and does not repeat."
    )

    @property
    def peak(self) -> int:
        """The most members that there will be."""
        return self.population

    def new_population(self, breeder: Breeder) -> Population:
        raise NotImplementedError


class TournamentMethod(Method):
    """Vardy's steady state: a child replaces the loser of a tournament."""

    algorithm: ClassVar = "tournament"

    selection: Operator = _selection("tournament")
    crossover: Operator = _crossover("two-point")
    tournament_size: int = setting(3, "Entrants in each tournament, for parents and for removal.", 1, 1000)
    mutate_all: bool = setting(False, "Also mutate every member, and score it again, once a generation.")

    def new_population(self, breeder: Breeder) -> Population:
        entrants = 1 if self.selection == "random" else self.tournament_size
        return Tournament(breeder, self.population, self.bursts, entrants, self.mutate_all)


class QueueMethod(Method):
    """Parker and Parker's queue: a child joins the tail, and the oldest member leaves."""

    algorithm: ClassVar = "queue"

    warm_up: int = setting(2, "The queue first grows to this many times its size; 1 for no warm-up.", 1, 100)

    @property
    def peak(self) -> int:
        return self.warm_up * self.population

    def new_population(self, breeder: Breeder) -> Population:
        return Queue(breeder, self.population, self.bursts, self.warm_up)


class GenerationalMethod(Method):
    """The regular GA: each generation replaces the last."""

    algorithm: ClassVar = "generational"
    waits_for_all: ClassVar = True

    elites: int = setting(0, "How many of the best are kept unchanged.", 0, MAX_POPULATION)

    def model_post_init(self, _: object) -> None:
        if self.elites >= self.population:
            raise SettingError("elites", f"must be below the population of {self.population}, but is {self.elites}.")

    def new_population(self, breeder: Breeder) -> Population:
        return Generational(breeder, self.population, self.bursts, self.elites)


METHODS: dict[str, type[Method]] = {
    method.algorithm: method for method in (TournamentMethod, QueueMethod, GenerationalMethod)
}
