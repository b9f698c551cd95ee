"""Checkpoints of earlier releases, as the present one would write them. No other code knows of an earlier one."""

import numpy as np

from evolution import Algorithm
from evolution.algorithms.ecology import Ecology
from evolution.algorithms.genetic import GeneticAlgorithm
from evolution.algorithms.individual import NO_PARENT, no_parents
from evolution.algorithms.map_elites import MapElites
from scenarios.config.documents import Table

OPTIONAL = (".fitness", ".genomes")


def migrate_fingerprint(saved: Table, now: Table) -> Table:
    """A key that is missing came with a later release, unless it is one that is left out if unset."""
    return saved | {key: value for key, value in now.items() if key not in saved and not key.endswith(OPTIONAL)}


def migrate_search(search: Table, algorithm: Algorithm) -> Table:
    """Before there were lineages, no individual had an id or parents."""
    if isinstance(algorithm, Ecology):
        return search
    search = _from_format_1(search) if "species" in search else search
    populations = [_with_ids(each, algorithm) for each in search["populations"]]
    return {"born": 0, "scored": [[]] * len(populations)} | search | {"populations": populations}


def _with_ids(population: Table, algorithm: Algorithm) -> Table:
    own = population["algorithm"]
    if isinstance(algorithm, GeneticAlgorithm | MapElites) and "genes" in own and "ids" not in own:
        own = own | {"ids": np.full(len(own["genes"]), NO_PARENT)}
    if isinstance(algorithm, GeneticAlgorithm) and "waiting" in own:
        own = {"waiting_parents": no_parents(len(own["waiting"]))} | own
    if asked := population.get("asked"):
        unknown = {"pairs": no_parents(len(asked["genes"])), "ids": np.full(len(asked["fitness"]), NO_PARENT)}
        population = population | {"asked": unknown | asked}
    return population | {"algorithm": own}


def _from_format_1(search: Table) -> Table:
    """It knew only genetic algorithms and two roles, and listed rivals under the role that met them."""
    species = search.pop("species")
    return search | {
        "populations": [{"rng": each.pop("rng"), "algorithm": each} for each in species],
        "number": species[0]["generation"],
        "rivals": search["rivals"][::-1],
        "pending": [_brood(**brood) for brood in search["pending"]],
    }


def _brood(species: int, purpose: str, rivals: object, **rest: object) -> Table:
    others = [] if rivals is None else [rivals, None] if species else [None, rivals]
    return {"role": species, "bout": purpose == "bout", "rivals": others, **rest}
