"""Operators from outside: DEAP's and users' own, as the `[evolution]` table names them."""

import inspect
from functools import partial
from typing import Any

from deap import tools

from gridvision.errors import SettingError, suggest
from scenarios.settings.scenario import Scenario

# Each operator's name in a DEAP toolbox, and how many arguments it is called with.
SLOTS = {"selection": ("select", 2), "crossover": ("mate", 2), "mutation": ("mutate", 1)}


def outside_operator(scenario: Scenario, key: str) -> partial[Any]:
    """Return one of DEAP's operators or the user's own, with its arguments from the settings."""
    value = getattr(scenario.evolution, key)
    arguments = dict(value) if isinstance(value, dict) else {"name": value}
    name = arguments.pop("name")
    if name.startswith("deap.tools:"):
        prefix = {"selection": "sel", "crossover": "cx", "mutation": "mut"}[key]
        known = {each: found for each, found in vars(tools).items() if each.startswith(prefix) and callable(found)}
        function = known.get(attribute := name.partition(":")[2])
        if function is None:
            raise SettingError(f"evolution.{key}", f"DEAP has no {key} {attribute!r}. {suggest(attribute, known)}")
    else:
        function = scenario.plugin(name)
    try:
        inspect.signature(function).bind(*range(SLOTS[key][1]), **arguments)
    except (TypeError, ValueError) as error:
        raise SettingError(
            f"evolution.{key}", f'{name}: {error}. Give its arguments as {key} = {{ name = "{name}", ... }}.'
        ) from None
    return partial(function, **arguments)
