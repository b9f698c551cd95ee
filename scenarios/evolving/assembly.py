"""Put a scenario's evolution together: its operators, its populations and its search."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from deap import tools

from evolution import operators
from evolution.breeder import Breeder
from evolution.opponents import OPPONENTS
from evolution.search import Plan, Search
from evolution.seeds import Stream, generator
from gridvision import Controller
from gridvision.blame import blame, where
from scenarios.settings.methods import OPERATORS
from scenarios.settings.operators import SLOTS, outside_operator
from scenarios.settings.scenario import Scenario


def new_search(scenario: Scenario) -> Search:
    """Return the search for a scenario that has a seed. It has yet to `begin` or be restored."""
    method, seed = scenario.evolution, scenario.seed or 0
    species = [
        method.new_population(_breeder(scenario, scenario.controllers[role], generator(seed, Stream.BREEDING, index)))
        for index, role in enumerate(scenario.evolving)
    ]
    plan = Plan(
        trials=method.trials * len(scenario.stages),
        caution=method.caution,
        brood=method.brood,
        in_flight=method.in_flight,
        shaping_bar=method.shaping_bar if method.shaping else None,
        shaping_step=method.shaping_step,
    )
    return Search(species, plan, seed, OPPONENTS[method.opponents](method.hall_size))


def _breeder(scenario: Scenario, controller: Controller, rng: np.random.Generator) -> Breeder:
    method, genome = scenario.evolution, controller.genome
    assert genome
    breeder = Breeder(genome, rng, None if method.mutation_rate == "auto" else method.mutation_rate, method.jump_rate)
    sections = _blamed(controller.sections) if controller.sections else lambda genes: np.arange(len(genes))
    built_in = {
        "tournament": partial(tools.selTournament, tournsize=getattr(method, "tournament_size", 3)),
        "roulette": partial(operators.roulette, rng=rng),
        "random": tools.selRandom,
        "two-point": tools.cxTwoPoint,
        "uniform": partial(operators.cross_uniformly, rng=rng),
        "sections": partial(operators.cross_sections, sections=sections, rng=rng),
        "none": lambda one, other: (one,),
        "usual": breeder.toolbox.mutate,
    }
    for key, (slot, _) in SLOTS.items():
        if (name := getattr(method, key)) in OPERATORS[key]:
            operator = built_in[name]
        else:
            outside = outside_operator(scenario, key)
            operator = _blamed(outside if key == "selection" else operators.on_lists(outside, genome), outside.func)
        breeder.toolbox.register(slot, operator)
    if (genome.kind, method.crossover, method.mutation) == ("reals", "uniform", "usual"):
        breeder.all_at_once = partial(operators.cross_and_mutate_reals, rate=breeder.rate, rng=rng)
    if method.selection == "roulette":
        breeder.by_scores = partial(operators.spin, rng=rng)
    return breeder


def _blamed(function: Callable[..., Any], theirs: Callable[..., Any] | None = None) -> Callable[..., Any]:
    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise blame(error, where(theirs or function)) from error

    return guarded
