"""Hold an algorithm to the contract, by short searches that are repeated, saved and restored."""

import tempfile
from pathlib import Path

import numpy as np

from evolution import Algorithm, Generation
from evolution.populations import keeper_of_state
from evolution.search import Search
from gridvision.errors import GridvisionError, PluginError
from gridvision.plugin_errors import where
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import open_workers
from scenarios.runs.assembly import new_search
from scenarios.runs.searching import play_batches
from scenarios.storage.archives import load_archive, save_archive
from scenarios.storage.loading import load_scenario

GENERATIONS = 4
CONTROLLERS = {"integers": "action-rules", "reals": "elman", "bits": "perceptron"}


def check_algorithm(candidate: Algorithm | type[Algorithm], name: str) -> str:
    """Describe an algorithm that keeps the contract. A breach is raised, with the line and the kind of genome."""
    lines = [f"{name}: an algorithm that keeps the contract"]
    for kind in sorted(candidate.genome_kinds, reverse=True):
        settings = {"world": {"kind": "xpilot", "ticks": 60}, "roles.ship.controller": CONTROLLERS[kind], "seed": 1}
        try:
            scenario = load_scenario({**settings, "evolution": candidate})
            last = audit_algorithm(scenario)
        except GridvisionError as error:
            cure = ' If it is not meant for those, say so, as in genome_kinds = ("reals",).' * (kind != "reals")
            raise PluginError(f"{error}\nThis was with a genome of {kind}.{cure}") from error
        lines.append(f"{kind}: {GENERATIONS} generations, {last.episodes:,} episodes")
    return "\n".join(
        [*lines, "Its runs repeat, its genomes are sound, and it carries on from a checkpoint as it would have."]
    )


def audit_algorithm(scenario: Scenario) -> Generation:
    """Return the last generation of a short search."""
    algorithm = scenario.evolution
    plain = _search(scenario, interrupted=False)
    if _figures(_search(scenario, interrupted=False)) != _figures(plain):
        place = where(algorithm.ask, r"\brandom\.")
        raise PluginError(
            f"{place}: gave another run from the same seed. Take all chance from self.rng, and keep no globals."
        )
    if _figures(_search(scenario, interrupted=True)) != _figures(plain):
        place = where(keeper_of_state(algorithm))
        raise PluginError(
            f"{place}: went another way after a checkpoint. state must hold all that changes, and restore take it back."
        )
    return plain[-1]


def _search(scenario: Scenario, interrupted: bool) -> list[Generation]:
    search = new_search(scenario)
    generations: list[Generation] = []
    search.begin()
    with open_workers(1) as pool:
        while len(generations) < GENERATIONS:
            search = _saved_and_restored(scenario, search) if interrupted else search
            generations.append(next(ended for ended in play_batches(scenario, search, pool) if ended))
    return generations


def _saved_and_restored(scenario: Scenario, search: Search) -> Search:
    with tempfile.TemporaryDirectory() as folder:
        save_archive(Path(folder, "state.npz"), search.state())
        restored = new_search(scenario)
        restored.restore(load_archive(Path(folder, "state.npz")))
    return restored


def _figures(generations: list[Generation]) -> list[object]:
    return [(each.means, each.bests, np.concatenate(each.champions).tolist()) for each in generations]
