"""Operators from outside: DEAP's and users' own, as the `[evolution]` table names them."""

import inspect
from functools import partial
from typing import Any

from deap import tools

from evolution.algorithms.breeder import OPERATORS
from evolution.algorithms.deap_operators import UNSUPPORTED, check_arguments, check_fit, is_deaps
from evolution.algorithms.genetic import GeneticAlgorithm
from gridvision.errors import GridvisionError, SettingError, suggest, within
from scenarios.config.scenario import Scenario

N_ARGUMENTS = {"selection": 2, "crossover": 2, "mutation": 1}  # with which each is called


def outside_operators(scenario: Scenario) -> dict[str, partial[Any]]:
    """Return each operator that is not one of ours, by its key."""
    algorithm = scenario.evolution
    keys = OPERATORS if isinstance(algorithm, GeneticAlgorithm) else {}
    return {key: _outside_operator(scenario, key) for key in keys if getattr(algorithm, key) not in OPERATORS[key]}


def check_operators(scenario: Scenario) -> None:
    """Refuse an operator of DEAP's that does not suit the genes of a role that evolves."""
    genomes = {role: genome for role in scenario.evolving if (genome := scenario.controllers[role].genome)}
    if not genomes:  # so a champion still plays, whatever bred it
        return
    for key, operator in outside_operators(scenario).items():
        for role, genome in genomes.items() if is_deaps(operator) else ():
            try:
                check_fit(key, operator, genome)
            except GridvisionError as error:
                name = f"deap.tools:{operator.func.__name__}"
                raise SettingError(f"evolution.{key}", f"{name}, on the {genome} of {role}: {error}") from None


def _outside_operator(scenario: Scenario, key: str) -> partial[Any]:
    """Return one of DEAP's operators or the user's own, with its arguments from the settings."""
    value = getattr(scenario.evolution, key)
    arguments = dict(value) if isinstance(value, dict) else {"name": value}
    name = arguments.pop("name")
    if name.startswith("deap.tools:"):
        prefix = {"selection": "sel", "crossover": "cx", "mutation": "mut"}[key]
        known = {each: found for each, found in vars(tools).items() if each.startswith(prefix) and callable(found)}
        function = known.get(attribute := name.partition(":")[2])
        if function is None:
            fitting = [each for each in known if each not in UNSUPPORTED]
            raise SettingError(f"evolution.{key}", f"DEAP has no {key} {attribute!r}. {suggest(attribute, fitting)}")
        if attribute in UNSUPPORTED:
            raise SettingError(f"evolution.{key}", f"{name} {UNSUPPORTED[attribute]}.")
        function = tools.cxTwoPoint if attribute == "cxTwoPoints" else function  # its old name only adds a warning
        with within(f"evolution.{key}"):
            arguments = check_arguments(arguments)
    else:
        function = scenario.plugin(name)
    try:
        inspect.signature(function).bind(*range(N_ARGUMENTS[key]), **arguments)
    except (TypeError, ValueError) as error:
        raise SettingError(
            f"evolution.{key}", f'{name}: {error}. Give its arguments as {key} = {{ name = "{name}", ... }}.'
        ) from None
    return partial(function, **arguments)
