"""What a run or a study has to say about itself, each thing once."""

import logging
import math
import platform
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import metadata
from types import FunctionType

import numba

from evolution import Generation
from gridvision import __version__
from gridvision.plugin_errors import is_user_file, where
from scenarios.config.scenario import Scenario
from scenarios.storage.runs import Run

BREEDERS = {"numpy": "NumPy", "deap": "DEAP"}  # the libraries whose draws decide the course of a run
FLAT_GENERATIONS = 5  # from the start, after which equal scores are worth a word
NOTHING_TO_SELECT = (
    "so there is nothing to select. Try a smaller map, longer games, a larger population, --from an agent, "
    "or a fitness that rewards a part of the task."
)
NO_BIRTHS = "An ecology evolves only through the calls that its world makes to gridvision.breed."
IS_PLAIN = (
    "is plain Python, so this run will be hundreds of times slower than it need be. "
    "Put @gridvision.compiled above it, and above any function of yours that it calls."
)

log = logging.getLogger("gridvision")


@cache
def software() -> Mapping[str, str]:
    versions = {name: metadata.version(name) for name in ("numpy", "numba", "deap", "scipy")}
    return {"gridvision": __version__, "python": platform.python_version(), **versions}


class Notices:
    def __init__(self) -> None:
        self._said: set[object] = set()
        self._lock = threading.Lock()

    def compare_software(self, run: Run, now: Mapping[str, str]) -> None:
        then = saved if isinstance(saved := run.manifest.get("software"), dict) else {}
        if changed := [name for name in BREEDERS if then.get(name, now[name]) != now[name]]:
            was, has = (" and ".join(f"{BREEDERS[name]} {each[name]}" for name in changed) for each in (then, now))
            who = "this machine" if now == software() else "a worker"
            text = (
                f"{run.path} was started with {was}, but {who} has {has}. The same seed may now give a different run."
            )
            self._say_once("software", text)

    def look_at_speed(self, scenario: Scenario) -> None:
        """Name any of a user's functions that would run on every tick as plain Python."""
        functions = [type(scenario.world).advance, *(each.act for each in scenario.controllers.values())]
        slow = [
            each for each in functions if isinstance(each, FunctionType) and is_user_file(each.__code__.co_filename)
        ]
        if slow and not numba.config.DISABLE_JIT:
            self._say_once("speed", f"{where(slow[0])}: {slow[0].__name__} {IS_PLAIN}")

    def look_at_scores(self, run: Run, opening: Sequence[Generation]) -> None:
        """`opening` is a run's first generations. Of a study's runs, one speaks for its whole condition."""
        if opening[0].census:
            self._look_at_births(run, opening)
            return
        flat = []
        for index, role in enumerate(run.roles):
            scores = [score for each in opening for score in (each.bests[index], each.means[index])]
            if math.isclose(min(scores), max(scores)):
                flat.append(f"every score of {role} is {scores[0]:g}")
        if flat:
            text = f"{run.path}: up to generation {opening[-1].number}, {' and '.join(flat)}, {NOTHING_TO_SELECT}"
            self._say_once(run.path.parent, text)

    def look_at_census(self, run: Run, ended: Generation) -> None:
        for role, census in zip(run.roles, ended.census, strict=False):
            if census.deaths and not census.alive:
                self._say_once((run.path, role), f"{run.path}: {role} died out in generation {ended.number}.")

    def _look_at_births(self, run: Run, opening: Sequence[Generation]) -> None:
        if not any(census.births for each in opening for census in each.census):
            text = f"{run.path}: up to generation {opening[-1].number}, nobody was born. {NO_BIRTHS}"
            self._say_once(run.path.parent, text)

    def _say_once(self, kind: object, text: str) -> None:
        with self._lock:
            if kind not in self._said:
                self._said.add(kind)
                log.warning("%s", text)
