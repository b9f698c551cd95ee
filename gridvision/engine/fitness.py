"""Calling a user's function of an episode's facts, and holding it to its contract."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gridvision.errors import PluginError
from gridvision.plugin_errors import plugin_error, where
from gridvision.world import BEHAVIOUR_FACTS, Facts

MAX_FITNESS = 1e100


def fitness_by(function: Callable[..., Any], facts: Facts, *arguments: str, finite: bool = True) -> np.ndarray:
    with _reading(function, facts) as copy:
        values = _for_each_episode(function, function(copy, *arguments), facts, "fitness")
    if finite and len(unusable := values[~(np.abs(values) <= MAX_FITNESS)]):
        limit = f"The limit is {MAX_FITNESS:g} either side of 0, so that no statistic overflows. Scale it down."
        rule = limit if np.isfinite(unusable[0]) else "It must be finite."
        raise PluginError(f"{where(function)}: returned a fitness of {unusable[0]}. {rule}")
    return values


def headlines_by(function: Callable[..., Any], facts: Facts, role: str) -> Facts:
    with _reading(function, facts) as copy:
        return {name: _for_each_episode(function, values, facts, name) for name, values in function(copy, role).items()}


def _for_each_episode(function: Callable[..., Any], values: Any, facts: Facts, what: str) -> np.ndarray:
    values = np.array(values, np.float64)
    if values.shape != np.shape(facts["ticks"]):
        raise PluginError(f"{where(function)}: must return an array with a {what} for each episode.")
    return values


@contextmanager
def _reading(function: Callable[..., Any], facts: Facts) -> Iterator[Facts]:
    """Yield a copy of some facts for a user's function, and name its line if it fails."""
    try:
        with np.errstate(all="ignore"):
            yield {name: np.copy(fact) for name, fact in facts.items()}
    except Exception as error:
        known = f" The facts are: {', '.join(facts)}." if isinstance(error, KeyError) else ""
        if known and str(error).strip("'").endswith(BEHAVIOUR_FACTS):
            known = " Facts about behaviour are counted only if world.behaviour = true."
        raise PluginError(f"{plugin_error(error, where(function))}{known}") from error
