"""Hold an algorithm to the contract, by short searches that are repeated, saved and restored."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from evolution import Algorithm, Generation
from evolution.algorithms.ecology import Ecology
from evolution.populations import keeper_of_state
from evolution.search import Search
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError, PluginError
from gridvision.plugin_errors import where
from scenarios.play.jobs import open_workers
from scenarios.runs.ecosystem import Ecosystem
from scenarios.runs.search_loop import play_batches
from scenarios.runs.search_setup import new_search
from scenarios.storage.archives import load_archive, save_archive
from scenarios.storage.loading import load_scenario

GENERATIONS = 4
CONTROLLERS = {"integers": "action-rules", "reals": "elman", "bits": "perceptron"}


def check_algorithm(candidate: Algorithm | type[Algorithm], name: str) -> str:
    """Describe an algorithm that keeps the contract. A breach is raised, with the line and the kind of genome."""
    if issubclass(candidate if isinstance(candidate, type) else type(candidate), Ecology):
        raise GridvisionError(f"{name}: an ecology has no ask and tell to check. Check its scenario.")
    lines = [f"{name}: an algorithm that keeps the contract"]
    for kind in sorted(candidate.genome_kinds, reverse=True):
        settings = {"world": {"kind": "xpilot", "ticks": 60}, "roles.ship.controller": CONTROLLERS[kind], "seed": 1}
        try:
            scenario = load_scenario({**settings, "evolution": candidate})
            last = _audit(scenario.evolution, partial(_search, scenario.match, partial(new_search, scenario)))
        except GridvisionError as error:
            cure = (
                " If the algorithm is not meant for that kind, list the kinds that it supports, as in genome_kinds "
                '= ("reals",).' * (kind != "reals")
            )
            raise PluginError(f"{error}\nThis was with a genome of {kind}.{cure}") from error
        lines.append(f"{kind}: {GENERATIONS} generations, {last.episodes:,} episodes")
    lines.append("Its runs are repeatable, its genomes are valid, and resuming from a checkpoint gives the same run.")
    return "\n".join(lines)


def _audit(algorithm: Algorithm, search: Callable[..., list[Generation]]) -> Generation:
    """Return the last generation of a short search."""
    plain = search(interrupted=False)
    if _figures(search(interrupted=False)) != _figures(plain):
        place = where(algorithm.ask, r"\brandom\.")
        raise PluginError(
            f"{place}: gave a different run from the same seed. "
            "Draw all random numbers from self.rng, and keep no state in globals."
        )
    if _figures(search(interrupted=True)) != _figures(plain):
        place = where(keeper_of_state(algorithm))
        raise PluginError(
            f"{place}: gave a different run after resuming from a checkpoint. "
            "`state` must return everything that changes, and `restore` must put it back."
        )
    return plain[-1]


def _search(match: Match, new: Callable[[], Search | Ecosystem], interrupted: bool) -> list[Generation]:
    search = new()
    generations: list[Generation] = []
    search.begin()
    with open_workers(1) as pool:
        while len(generations) < GENERATIONS:
            search = _saved_and_restored(search, new()) if interrupted else search
            generations.append(next(ended for ended in play_batches(match, search, pool) if ended))
    return generations


def _saved_and_restored(search: Search | Ecosystem, restored: Search | Ecosystem) -> Search | Ecosystem:
    with tempfile.TemporaryDirectory() as folder:
        save_archive(Path(folder, "state.npz"), search.state())
        restored.restore(load_archive(Path(folder, "state.npz")))
    return restored


def _figures(generations: list[Generation]) -> list[object]:
    return [(each.means, each.bests, np.concatenate(each.champions).tolist()) for each in generations]
