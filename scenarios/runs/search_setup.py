"""Put a scenario's search together: a copy of its algorithm for each evolving role."""

from collections.abc import Callable
from typing import Any

from evolution import Algorithm
from evolution.algorithms.deap_operators import fit, is_deaps
from evolution.search import Search
from evolution.seeds import Stream, generator
from gridvision.plugin_errors import as_plugin_error
from scenarios.config.operators import outside_operators
from scenarios.config.scenario import Scenario
from scenarios.runs.ecosystem import Ecosystem


def new_search(scenario: Scenario) -> Search | Ecosystem:
    """Return the search for a scenario that has a seed. It has yet to `begin` or be restored."""
    if scenario.is_ecology:
        return Ecosystem(scenario)
    algorithms = [_algorithm(scenario, role, index) for index, role in enumerate(scenario.evolving)]
    return Search(algorithms, scenario.seed or 0, len(scenario.levels), [*map(scenario.group_size, scenario.evolving)])


def _algorithm(scenario: Scenario, role: str, index: int) -> Algorithm:
    controller, rng = scenario.controllers[role], generator(scenario.seed or 0, Stream.BREEDING, index)
    genome, sections = controller.genome, controller.sections
    assert genome
    algorithm = scenario.evolution.for_role(genome, rng, sections and _guarded(sections, sections))
    if outside := outside_operators(scenario):
        fitted = fit(outside, genome)
        own = {key: _guarded(fitted[key], operator.func) for key, operator in outside.items() if not is_deaps(operator)}
        algorithm.custom_operators = fitted | own
    return algorithm


def _guarded(function: Callable[..., Any], theirs: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*arguments: Any) -> Any:
        with as_plugin_error(theirs):
            return function(*arguments)

    return guarded
