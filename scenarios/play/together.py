"""Several matches on the same seeds. A generated level costs more than a game, so they take its turn together."""

from collections.abc import Sequence

import numpy as np

from gridvision.engine.levels import KEPT
from gridvision.engine.match import Match
from scenarios.play.jobs import Job, Workers


def play_together(matches: Sequence[Match], seeds: np.ndarray, pool: Workers) -> list[np.ndarray]:
    """Return each match's outcomes, with contact. All must have the same maps."""
    by_level = [np.arange(len(seeds))[here] for _, here in matches[0].levels.grouped(seeds)]
    outcomes = [np.empty((len(seeds), match.levels.schema.outcome_size + 1)) for match in matches]
    for first in range(0, len(by_level), KEPT // 2):  # few enough that each is still kept when the last match comes
        part = np.concatenate(by_level[first : first + KEPT // 2])
        futures = [pool.submit(Job(match, seeds[part], notes_contact=True)) for match in matches]
        for rows, future in zip(outcomes, futures, strict=True):
            rows[part] = pool.wait(future).result()
    return outcomes
