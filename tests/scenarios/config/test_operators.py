"""Each of DEAP's operators, on each kind of genome, does as DEAP describes or is refused on loading."""

from functools import partial

import numpy as np
import pytest
from deap import tools

from evolution.algorithms.deap_operators import UNSUPPORTED
from evolution.algorithms.individual import EvolutionError, Individual, Members
from evolution.algorithms.operators import random_genomes
from gridvision import GridvisionError
from scenarios import load_scenario
from scenarios.runs.search_setup import _algorithm
from tests.tiny_runs import tiny_run

SHIPS = {
    "bits": {},
    "integers": {"roles.ship": {"controller": "action-rules", "rules": 1}},
    "reals": {"roles.ship": {"controller": "elman", "hidden": 1}},
}
KEYS = {"sel": "selection", "cx": "crossover", "mut": "mutation"}
DEAPS = {name: key for name in vars(tools) for start, key in KEYS.items() if name.startswith(start) and name != key}
ARGUMENTS = {
    "selTournament": {"tournsize": 3.0},
    "selDoubleTournament": {"fitness_size": 3, "parsimony_size": 1.4, "fitness_first": True},
    "selEpsilonLexicase": {"epsilon": 4},
    "cxUniform": {"indpb": 0.5},
    "cxBlend": {"alpha": 0.5},
    "cxSimulatedBinary": {"eta": 0},
    "cxSimulatedBinaryBounded": {"eta": 2, "low": -1, "up": 1},
    "mutGaussian": {"mu": 0, "sigma": 1, "indpb": 0.5},
    "mutPolynomialBounded": {"eta": 1, "low": -1, "up": 1, "indpb": 0.5},
    "mutShuffleIndexes": {"indpb": 0.5},
    "mutFlipBit": {"indpb": 0.5},
    "mutUniformInt": {"low": 0, "up": 1, "indpb": 0.5},
}


def named(name, **arguments):
    return {f"evolution.{DEAPS[name]}": {"name": f"deap.tools:{name}", **ARGUMENTS.get(name, {}), **arguments}}


def breeder(settings, kind="reals"):
    return _algorithm(load_scenario("xpilot", SHIPS[kind] | settings), "ship", 0).breeder


def family(breeder, scores):
    return Members(map(Individual, random_genomes(breeder.genome, len(scores), breeder.rng), scores))


def parents(breeder, scores, count):
    """The places of the two parents of each child."""
    members = family(breeder, scores)
    with breeder._seeded_random():
        return np.reshape([members.index(each) for each in breeder.toolbox.select(members, 2 * count)], (count, 2))


def fitting(key):
    return [name for name in DEAPS if DEAPS[name] == key and name not in UNSUPPORTED]


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_an_operator_that_no_genome_suits_is_refused_with_the_reason(name):
    with pytest.raises(GridvisionError, match=rf"evolution\.{DEAPS[name]}: deap\.tools:{name} (is for|needs|changes)"):
        load_scenario("xpilot", named(name))


def test_so_is_one_that_is_given_as_an_object():
    with pytest.raises(GridvisionError, match="several objectives"):
        load_scenario("xpilot", {"evolution.selection": tools.selNSGA3WithMemory(np.ones((2, 1)))})


def best(members, k):
    return sorted(members, key=lambda member: member.fitness, reverse=True)[:k]


@pytest.mark.parametrize("name", [*fitting("selection"), best])
def test_a_selection_selects_though_it_is_asked_for_more_parents_than_there_are_members(name):
    chosen = parents(breeder(named(name) if name in DEAPS else {"evolution.selection": name}), range(20), 100)
    low, high = {"selRandom": (8, 11), "selWorst": (0, 5)}.get(name, (12, 19))
    assert low <= chosen.mean() <= high
    assert "Lexicase" in str(name) or np.mean(chosen[:, 0] == chosen[:, 1]) < 0.2


@pytest.mark.parametrize("name", fitting("selection"))
@pytest.mark.parametrize("size", [1, 2, 3, 20])
def test_a_selection_copes_with_few_members_and_with_no_fitness(name, size):
    assert len(np.unique(parents(breeder(named(name)), [0] * size, 30))) >= size // 2


def test_universal_sampling_is_in_proportion_to_fitness_and_its_parents_are_shuffled():
    chosen = parents(breeder(named("selStochasticUniversalSampling")), [1, 3] * 25, 500)
    assert np.mean(chosen % 2) == pytest.approx(0.75, abs=0.02)
    assert np.mean(chosen[:, 0] == chosen[:, 1]) < 0.05


@pytest.mark.parametrize("name", ["selRoulette", "selStochasticUniversalSampling"])
def test_selection_in_proportion_refuses_negative_fitness(name):
    with pytest.raises(EvolutionError, match="needs fitness of 0 or more, but got -2"):
        parents(breeder(named(name)), [5, -2], 1)


@pytest.mark.filterwarnings("ignore:tools.cxTwoPoints has been renamed")
@pytest.mark.parametrize("kind", SHIPS)
@pytest.mark.parametrize("name", fitting("crossover") + fitting("mutation"))
def test_a_child_is_the_one_that_deap_makes(name, kind):
    if (name == "mutFlipBit" and kind != "bits") or (name, kind) == ("cxSimulatedBinary", "bits"):
        with pytest.raises(GridvisionError, match=f"{name}, on the .* {kind}.* of ship: (is for bits|keeps a child)"):
            breeder(named(name), kind)
        return
    settings = {"evolution": {"crossover": "none", "mutation_rate": 0, "jump_rate": 0}, **named(name)}
    if DEAPS[name] == "crossover":
        del settings["evolution"]["crossover"]
    ours, theirs = breeder(settings, kind), breeder(settings, kind)
    genome, operator = ours.genome, partial(getattr(tools, name), **ARGUMENTS.get(name, {}))
    genes = random_genomes(genome, 2, np.random.default_rng(1))
    genes = genes.clip(-1, 1) if name.endswith("Bounded") else genes
    with ours._seeded_random():
        (child,) = ours.toolbox.vary(genes[:1].copy(), genes[1:].copy(), False)
    with theirs._seeded_random():
        expected = operator(*genes.tolist()[: 1 + name.startswith("cx")])[0]
    assert np.array_equal(child, expected if kind == "reals" else np.rint(expected).clip(genome.low, genome.high))
    assert not np.array_equal(child, genes[0])


@pytest.mark.parametrize(
    "settings",
    [
        named("cxSimulatedBinaryBounded", eta=2.5, low=-0.5, up=0.25),
        named("cxBlend") | named("mutPolynomialBounded", eta=2.5, low=-0.5, up=0.25),
    ],
)
@pytest.mark.parametrize("burst", [False, True])
def test_children_are_kept_within_an_operators_bounds(settings, burst):
    bounded = breeder(settings)
    children = bounded.children(family(bounded, range(1, 9)), 8, burst)
    assert (children.min(), children.max()) == (-0.5, 0.25)


def test_a_run_with_bounded_operators_ends(tmp_path):
    settings = SHIPS["reals"] | named("cxBlend") | named("mutPolynomialBounded", eta=2.5)
    assert tiny_run(tmp_path, settings=settings).result["generation"] == 3


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        (named("selTournament", tournsize=0), "bits", "tournsize: must be a whole number from 1"),
        (named("selTournament", fit_attr="score_"), "bits", "DEAP cannot use these arguments here: .*score_"),
        (named("selNSGA2", nd="log"), "bits", "nd: must be standard"),
        (named("cxUniform", indpb=10), "bits", "indpb: must be a number from 0 to 1"),
        (named("cxSimulatedBinaryBounded", low=1), "reals", "low: must be below up"),
        (named("mutGaussian", sigma=[1, 2]), "reals", "sigma: must be a number, or a list .* only 2"),
        (named("mutGaussian", sigma=0.01), "integers", "rounding would undo them all"),
        (named("mutUniformInt", up=255), "bits", "a whole number from 0 to 1"),
        (named("mutUniformInt", low=0.5, indpb=1e-9), "reals", "must be a whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arguments_that_would_fail_in_mid_run_or_do_nothing_are_refused_on_loading(settings, kind, message):
    with pytest.raises(GridvisionError, match=message):
        load_scenario("xpilot", SHIPS[kind] | settings)
