"""Fitting DEAP's operators, and users' own in the same form, to a genome. Those that cannot fit are refused."""

import random
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

import numpy as np
from deap import tools

from evolution.algorithms.breeder import Breeder
from evolution.algorithms.individual import Individual, Members
from evolution.algorithms.operators import check_weights, on_a_copy, on_lists, random_genomes
from gridvision.controller import Genome
from gridvision.errors import GridvisionError, SettingError
from gridvision.settings import Settings, setting, worded

Operator = partial[Any]
Select = Callable[[list[Individual], int], list[Individual]]

TRIAL_GENES = 2000

_SEVERAL_OBJECTIVES = "is for several objectives, and a fitness here is one number. Use selTournament"
_STRATEGY = "needs a step size beside each gene, which these genomes lack. Use"
_PERMUTATIONS = "is for permutations, and these genes may repeat. Use cxTwoPoint or cxUniform"
UNSUPPORTED = {
    **dict.fromkeys(("selTournamentDCD", "selNSGA3", "selNSGA3WithMemory"), _SEVERAL_OBJECTIVES),
    **dict.fromkeys(("cxOrdered", "cxPartialyMatched", "cxUniformPartialyMatched"), _PERMUTATIONS),
    **dict.fromkeys(("cxESTwoPoint", "cxESTwoPoints"), f"{_STRATEGY} cxTwoPoint"),
    "cxESBlend": f"{_STRATEGY} cxBlend",
    "mutESLogNormal": f"{_STRATEGY} mutGaussian",
    "cxMessyOnePoint": "changes a genome's length, which the controller fixes. Use cxOnePoint",
}
_ONE_AT_A_TIME = (tools.selRandom, tools.selRoulette, tools.selTournament)  # so their parents come in no order
_PROPORTIONAL = (tools.selRoulette, tools.selStochasticUniversalSampling)
_BOUNDED = (tools.cxSimulatedBinaryBounded, tools.mutPolynomialBounded)

PerGene = int | float | list[int | float]
_PER_GENE = "a number, or a list with one for each gene"


class Arguments(Settings):
    """Those of DEAP's arguments that it takes on trust."""

    indpb: float = setting(0, "Each gene's chance.", 0, 1)
    tournsize: int = setting(1, "Entrants.", 1, 100_000)
    fitness_size: int = setting(1, "Entrants.", 1, 100_000)
    parsimony_size: float = setting(1, "Entrants, by length.", 1, 2)
    epsilon: float = setting(0, "How far from the best a member may be.", 0, 10**15)
    alpha: float = setting(0, "How far beyond its parents a child may be.", -0.5, 100)
    eta: float = setting(0, "How like its parents a child is.", 0, 10**6)
    nd: Literal["standard"] = worded("standard", "How to sort.", "standard, since log is for several objectives")
    mu: PerGene = worded(0, "The mean move.", _PER_GENE)
    sigma: PerGene = worded(0, "The moves' standard deviation.", _PER_GENE)
    low: PerGene = worded(0, "The lower bound.", _PER_GENE)
    up: PerGene = worded(0, "The upper bound.", _PER_GENE)


def check_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Check the arguments of one of DEAP's operators as far as no genome is needed."""
    known = Arguments(**{name: value for name, value in arguments.items() if name in Arguments.model_fields})
    return {**arguments, **known.model_dump(exclude_unset=True)}


def is_deaps(operator: Operator) -> bool:
    return getattr(tools, getattr(operator.func, "__name__", ""), None) is operator.func


def fit(operators: Mapping[str, Operator], genome: Genome) -> dict[str, Callable[..., Any]]:
    """Return what a `Breeder` takes for each. With a bounded one, `confine` keeps children within its bounds."""
    bounds = [_bounds(each, genome) for each in operators.values() if each.func in _BOUNDED]

    def confine(genes: np.ndarray) -> np.ndarray:
        for low, up in bounds:
            genes = genes.clip(low, up)
        return genes

    def confined(operator: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *parents: operator(*map(confine, parents))

    fitted: dict[str, Callable[..., Any]] = {"confine": confine} if bounds else {}
    for key, operator in operators.items():
        if key == "selection":
            select = _on_weights(operator) if operator.func in _PROPORTIONAL else operator
            fitted[key] = select if operator.func in _ONE_AT_A_TIME else _in_rounds(select)
        else:
            fitted[key] = confined(on_lists(operator, genome)) if bounds else on_lists(operator, genome)
    return fitted


def check_fit(key: str, operator: Operator, genome: Genome) -> None:
    """Refuse one of DEAP's operators that would fail on this genome in mid-run, or not do as DEAP describes."""
    given = operator.keywords
    if operator.func is tools.mutFlipBit and (genome.kind == "reals" or (genome.low, genome.high) != (0, 1)):
        instead = "mutGaussian" if genome.kind == "reals" else "mutUniformInt"
        raise GridvisionError(f"is for bits, and would turn these genes into 0 or 1. Use {instead}.")
    if operator.func is tools.cxSimulatedBinary and genome.kind != "reals" and genome.high - genome.low < 2:
        raise GridvisionError("keeps a child nearer its first parent, so rounding would undo it. Use cxUniform.")
    for name, value in given.items():
        if isinstance(value, list) and len(value) < genome.size:
            raise SettingError(name, f"must be {_PER_GENE}, but has only {len(value)}.")
    if "low" in given:
        _check_bounds(operator, genome)
    _try_out(key, partial(operator, indpb=1) if "indpb" in given else operator, genome)


def _check_bounds(operator: Operator, genome: Genome) -> None:
    low, up = (_per_gene(operator.keywords[name], genome) for name in ("low", "up"))
    draws = operator.func is tools.mutUniformInt
    if (low > up if draws else low >= up).any():
        raise SettingError("low", "must be below up.")
    if draws and (np.any(low % 1) or np.any(up % 1)):
        raise SettingError("low", "must be a whole number, and so must up.")
    if genome.kind != "reals":
        least, most = _bounds(operator, genome)
        if ((low < genome.low) | (up > genome.high) if draws else least >= most).any():
            raise SettingError("low", f"must be a whole number from {genome.low} to {genome.high}, like up.")


def _try_out(key: str, operator: Operator, genome: Genome) -> None:
    rng = np.random.default_rng(0)
    ours = {"selection": "random", "crossover": "none", "mutation": "usual"}
    breeder = Breeder(genome, rng, ours | fit({key: operator}, genome))
    genes = random_genomes(genome, 4, rng)
    try:
        breeder.children(Members(map(Individual, genes, (1, 2, 2, 3))), 2)
    except Exception as error:
        raise GridvisionError(f"DEAP cannot use these arguments here: {error}") from None
    if genome.kind != "reals" and operator.func in (tools.mutGaussian, tools.mutPolynomialBounded):
        genes = breeder.confine(random_genomes(genome, TRIAL_GENES // genome.size + 1, rng))
        if np.array_equal(breeder.mutants(genes), genes):
            raise GridvisionError("its mutations are so small that rounding would undo them all. Make them larger.")


def _per_gene(value: Any, genome: Genome) -> np.ndarray:
    return np.resize(np.asarray(value, np.float64), genome.size)


def _bounds(operator: Operator, genome: Genome) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that each gene may be, in the genome's own type."""
    low, up = (_per_gene(operator.keywords[name], genome) for name in ("low", "up"))
    if genome.kind != "reals":
        low, up = np.ceil(low).clip(genome.low, genome.high), np.floor(up).clip(genome.low, genome.high)
    return low.astype(genome.dtype), up.astype(genome.dtype)


def _on_weights(select: Select) -> Select:
    """Selection in proportion to fitness, on the terms of our own roulette."""

    def fitted(members: list[Individual], k: int) -> list[Individual]:
        weights = Members(members).scores
        check_weights(weights)
        return select(members, k) if weights.any() else tools.selRandom(members, k)

    return fitted


def _in_rounds(select: Select) -> Select:
    """Ask for at most half of the members at a time, and shuffle the parents.

    Asked for all, selBest and its like would select nothing. And they list like beside like, which would then mate.
    """
    checked = on_a_copy(select)

    def fitted(members: list[Individual], k: int) -> list[Individual]:
        half = max(min(len(members) // 2, k), 1)
        parents = [parent for _ in range(0, k, half) for parent in checked(members, half)]
        return random.sample(parents, k)

    return fitted
