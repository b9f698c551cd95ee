"""The ancestors of an ecology's living bodies, from its lineage."""

import logging
from dataclasses import dataclass

import numpy as np

from gridvision.engine.living import living_in
from gridvision.errors import GridvisionError
from scenarios.storage.runs import Run

LAST_BORN = 50  # who stand for a role that has died out
NO_PLACE = -1


@dataclass(frozen=True, eq=False)
class FamilyTree:
    """One role's living and all of their ancestors, the oldest first. Each array has a value for each of those."""

    ids: np.ndarray
    parents: np.ndarray  # as places in these arrays, or NO_PLACE for a founder
    born: np.ndarray  # ticks
    is_tip: np.ndarray  # whether it is alive or, if the role has died out, among the last that were born
    died_out: bool

    @property
    def founders(self) -> int:
        return int((self.parents == NO_PLACE).sum())

    def heights(self) -> np.ndarray:
        """Where to draw each, from 0 to the number of tips, so that no two branches cross."""
        tips, parents = self.is_tip.astype(int).tolist(), self.parents.tolist()
        for place in reversed(range(len(tips))):
            if parents[place] != NO_PLACE:
                tips[parents[place]] += tips[place]
        free, heights = {NO_PLACE: 0}, []  # for each, where the next of its branches begins
        for place, (parent, count) in enumerate(zip(parents, tips, strict=True)):
            heights.append(free[parent] + count / 2)
            free[place] = free[parent] + int(self.is_tip[place])
            free[parent] += count
        return np.array(heights)


def family_trees_of(run: Run) -> dict[str, FamilyTree]:
    """By role, if the run kept a lineage. That is large, and may well have been deleted, which costs nothing else."""
    if not run.scenario.evolution.lineage:
        return {}
    try:
        generation, saved = run.saved_world()
        return {
            role: _tree(
                run.lineage(role).records(generation + 1), [each.id for each in living_in(saved, role).values()]
            )
            for role in (run.roles if generation >= 0 else ())
        }
    except GridvisionError as error:
        logging.getLogger("gridvision").warning("%s The report leaves that run's family tree out.", error)
        return {}


def _tree(records: np.ndarray, living: list[int]) -> FamilyTree:
    """A lineage is in order of id, and a parent's is lower than its child's."""
    ids, parents = np.array(records["id"]), np.array(records["parent_1"])
    tips = np.array(living) if living else ids[-LAST_BORN:]
    wanted = set(tips.tolist())
    for child, parent in zip(ids[::-1].tolist(), parents[::-1].tolist(), strict=True):
        if child in wanted:
            wanted.add(parent)
    kept = np.isin(ids, list(wanted))
    ids, parents = ids[kept], parents[kept]
    places = np.where(np.isin(parents, ids), ids.searchsorted(parents), NO_PLACE)
    return FamilyTree(ids, places, records["facts"]["born"][kept], np.isin(ids, tips), not living)
