"""What a run's lineage says: how diverse each generation was, and from whom its champion descends."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridvision.controller import Genome
from gridvision.errors import GridvisionError
from scenarios.storage.lineage import by_generation
from scenarios.storage.runs import Run


class Ancestor(NamedTuple):
    id: int
    generation: int
    fitness: float
    genes_changed: float  # since the ancestor before it, as a share


@dataclass(frozen=True, eq=False)
class Ancestry:
    """One role's. The first two have a value for each generation, of the individuals that were scored in it."""

    diversity: np.ndarray
    distinct: np.ndarray  # the number of different genomes, as a share
    descent: list[Ancestor]  # the oldest first. Empty if the champion was never scored as it is


def ancestries_of(run: Run, generations: int) -> dict[str, Ancestry]:
    """By role, if the run kept a lineage. It is large, and may well have been deleted, which costs nothing else."""
    try:
        return {role: _ancestry(run, role, generations) for role in run.roles if run.scenario.evolution.lineage}
    except GridvisionError as error:
        logging.getLogger("gridvision").warning("%s The report leaves that run's lineage out.", error)
        return {}


def _ancestry(run: Run, role: str, generations: int) -> Ancestry:
    records, genome = run.lineage(role).records(generations), run.scenario.controllers[role].genome
    assert genome
    figures, champion, wanted = [], None, run.champion(role).genes
    for born in by_generation(records):
        genes = born["genes"]
        figures.append((diversity(genes, genome), len({row.tobytes() for row in genes}) / len(genes)))
        if len(same := born["id"][(genes == wanted).all(axis=1)]):
            champion = same[-1]
    line = [] if champion is None else list(_forebears(records, champion))
    spread, distinct = np.transpose(figures)
    return Ancestry(spread, distinct, line[::-1])


def diversity(genes: np.ndarray, genome: Genome) -> float:
    """How far apart two individuals are in a gene, on average, as a share of the genes' starting range."""
    count = len(genes)
    gaps = np.diff(np.sort(genes, axis=0).astype(float), axis=0)
    below = np.arange(1, count)[:, np.newaxis]  # each gap parts so many individuals from the rest
    pairs = max(count * (count - 1) / 2, 1)
    return float((gaps * below * (count - below)).sum(axis=0).mean() / pairs / (genome.high - genome.low))


def _forebears(records: np.ndarray, youngest: int) -> Iterator[Ancestor]:
    """Go back by whichever parent shares more genes with its child."""
    order = np.argsort(records["id"])
    ids = records["id"][order]

    def known(*wanted: int) -> np.ndarray:
        found = records[order[ids.searchsorted(wanted).clip(max=len(ids) - 1)]]
        return found[found["id"] == wanted]

    child = known(youngest)[0]
    while len(parents := known(child["parent_1"], child["parent_2"])):
        changed = (parents["genes"] != child["genes"]).mean(axis=1)
        yield Ancestor(child["id"], child["generation"], child["fitness"], changed.min())
        if (nearest := parents[changed.argmin()])["id"] >= child["id"]:  # only in a damaged file
            return
        child = nearest
    yield Ancestor(child["id"], child["generation"], child["fitness"], np.nan)
