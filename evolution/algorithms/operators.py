"""Selection, crossover and mutation. Ours exist only where DEAP's is missing or slow.

An operator serves a whole batch: `select(members, k)` returns parents, and `vary(ones, others, burst)` a child for each
row of the two parents' genes. `child_by_child` makes a `vary` of a crossover and a mutation in DEAP's form.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np

from evolution.algorithms.individual import EvolutionError, Individual, Members
from evolution.deterministic_math import laplace_of, uniform
from gridvision.controller import Genome
from gridvision.plugin_errors import as_plugin_error

USUAL_RATES = {"integers": 0.02, "reals": 0.1, "bits": 0.01}
USUAL_JUMP_RATE = 0.005
BURST_FACTOR = 5  # Parker and Bryant's bursts raise 10% a gene to 50%


OneChild = Callable[..., Sequence[np.ndarray]]  # a crossover or a mutation in DEAP's form
Vary = Callable[[np.ndarray, np.ndarray, bool], np.ndarray]


def random_genomes(genome: Genome, count: int, rng: np.random.Generator) -> np.ndarray:
    if genome.sample:
        with as_plugin_error(genome.sample):
            return genome.check([genome.sample(rng) for _ in range(count)] or np.zeros((0, genome.size)))
    if genome.kind == "reals":
        return uniform(rng, genome.low, genome.high, (count, genome.size))
    return rng.integers(int(genome.low), int(genome.high) + 1, (count, genome.size)).astype(genome.dtype)


def roulette(members: Members, k: int, *, rng: np.random.Generator) -> list[Individual]:
    """Draw in proportion to fitness. Ours: if every fitness is zero, all are equally likely."""
    weights = members.scores
    check_weights(weights)
    most = weights.max()
    wheel = (weights / most if most else weights + 1).cumsum()
    return [members[at] for at in wheel.searchsorted(rng.random(k) * wheel[-1], side="right").tolist()]


def check_weights(weights: np.ndarray) -> None:
    if (least := weights.min()) < 0:
        raise EvolutionError(
            f"roulette selection needs fitness of 0 or more, but got {least:g}. "
            "Add a constant to the fitness, or use the tournament algorithm."
        )


def cross_uniformly(one: np.ndarray, other: np.ndarray, *, rng: np.random.Generator) -> tuple[np.ndarray]:
    return (np.where(rng.random(len(one)) < 0.5, one, other),)


def cross_sections(
    one: np.ndarray, other: np.ndarray, *, sections: Callable[[np.ndarray], np.ndarray], rng: np.random.Generator
) -> tuple[np.ndarray]:
    """Take each of the first parent's sections whole, from one parent or the other."""
    numbers = sections(one)
    return (np.where((rng.random(numbers.max() + 1) < 0.5)[numbers], one, other),)


def mutate(
    genes: np.ndarray, *, genome: Genome, rate: float, jump_rate: float, rng: np.random.Generator, burst: bool = False
) -> tuple[np.ndarray]:
    """Change each gene with chance `rate`: a bit flips, a real moves by ±log(n)/10, an integer creeps by ±1.

    An integer also jumps to a new value with chance `jump_rate`. In a burst the chances are five times as
    high, and a real moves by ±log(n)²/10. Last comes the genome's own `vary`, if it has one.
    """
    factor = BURST_FACTOR if burst else 1
    draws = rng.random(len(genes)) / factor if burst else rng.random(len(genes))
    (chosen,) = (draws < rate).nonzero()
    if genome.kind == "bits":
        genes[chosen] ^= 1
    elif genome.kind == "reals":
        genes[chosen] += _moves(rng.random(len(chosen)), burst)
    else:
        low, high, downward = int(genome.low), int(genome.high), min(rate, 1 / factor) / 2
        for gene in chosen.tolist():
            genes[gene] = max(genes[gene] - 1, low) if draws[gene] < downward else min(genes[gene] + 1, high)
        (jumping,) = (rng.random(len(genes)) < jump_rate * factor).nonzero()
        if len(jumping):
            genes[jumping] = rng.integers(low, high + 1, len(jumping))
    if genome.vary:
        with as_plugin_error(genome.vary):
            genome.vary(genes, rng)
            genome.check(genes)
    return (genes,)


def usual_mutation(
    genome: Genome, rng: np.random.Generator, rate: float | None = None, jump_rate: float = USUAL_JUMP_RATE
) -> Callable[..., tuple[np.ndarray]]:
    rate = USUAL_RATES[genome.kind] if rate is None else rate
    return partial(mutate, genome=genome, rate=rate, jump_rate=jump_rate, rng=rng)


def child_by_child(mate: OneChild, change: OneChild, change_hard: OneChild) -> Vary:
    """The operators are given rows that they may alter, and the first child of each is kept."""

    def vary(ones: np.ndarray, others: np.ndarray, burst: bool) -> np.ndarray:
        children, mutation = np.empty_like(ones), change_hard if burst else change
        for row, (one, other) in enumerate(zip(ones, others, strict=True)):
            children[row] = mutation(mate(one, other)[0] if len(one) > 1 else one)[0]
        return children

    return vary


def cross_and_mutate_reals(
    ones: np.ndarray, others: np.ndarray, burst: bool, *, rate: float, rng: np.random.Generator
) -> np.ndarray:
    """The children that `cross_uniformly` and then `mutate` give, a row each, in two thirds of the time."""
    count, size = ones.shape
    draws, chosen, steps = np.empty((count, 2 * size)), np.empty((count, size), bool), []
    for row, chances, changed in zip(draws, draws[:, size:], chosen, strict=True):
        rng.random(out=row)
        np.less(chances / BURST_FACTOR if burst else chances, rate, changed)
        steps.append(rng.random(np.count_nonzero(changed)))
    # Each gene's bits are picked by arithmetic, since `np.where` would guess wrong at every other one.
    one, other = ones.view(np.int64), others.view(np.int64)
    children = (other + (one - other) * (draws[:, :size] < 0.5)).view(np.float64)
    children[chosen] += _moves(np.concatenate(steps), burst)
    return children


def _moves(draws: np.ndarray, burst: bool) -> np.ndarray:
    logs = laplace_of(draws)
    return (logs * np.abs(logs) if burst else logs) / 10.0


def on_a_copy(select: Callable[..., Any]) -> Callable[[list[Individual], int], list[Individual]]:
    """Fit any DEAP selection to a population. It may sort its list, and a queue's order is its members' age."""

    def fitted(members: list[Individual], k: int) -> list[Individual]:
        chosen = select(list(members), k)
        parents = list(chosen) if isinstance(chosen, Iterable) else []
        if not (parents and all(isinstance(parent, Individual) for parent in parents)):
            raise EvolutionError("selection must return a list of some of the members that it was given.")
        return list(islice(cycle(parents), k))  # it may give fewer than were asked for

    return fitted


def on_lists(operator: Callable[..., Any], genome: Genome) -> Callable[..., tuple[np.ndarray]]:
    """Fit any DEAP crossover or mutation to a genome. They go wrong on arrays, and know nothing of bounds."""

    def fitted(*parents: np.ndarray) -> tuple[np.ndarray]:
        child = np.array(operator(*(parent.tolist() for parent in parents))[0], np.float64)
        if child.shape != (genome.size,) or not np.isfinite(child).all():
            raise EvolutionError(f"an operator must return a tuple that starts with {genome.size} finite genes.")
        return (child if genome.kind == "reals" else np.rint(child).clip(genome.low, genome.high).astype(genome.dtype),)

    return fitted
