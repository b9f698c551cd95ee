"""When an agent uses each action that its world has added."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from scenarios.behaviour.habits import FEWEST
from scenarios.behaviour.observing import Decisions

TELLING = 0.3  # how much more often, as a share of decisions, an action must be used with its cue than without


def action_sentences(decisions: Decisions, noun_of: Callable[[int], str]) -> list[str]:
    """An action is in use while it is above 0. Its cue is the circumstance that goes best with that."""
    sentences = []
    for name, values in decisions.own_actions.items():
        used, name = values > 0, name.replace("_", " ")
        if used.all() or not used.any():
            sentences.append(f"{'Always' if used.any() else 'Never'} uses {name}.")
            continue
        cues = [
            (np.corrcoef(used, holds)[0, 1], words, used[holds].mean(), used[~holds].mean())
            for words, holds in _cues(decisions, noun_of)
            if FEWEST <= holds.sum() <= len(holds) - FEWEST
        ]
        _, words, within, without = max(cues, key=lambda cue: cue[0], default=(0, "", 0, 0))
        if within - without >= TELLING:
            sentences.append(
                f"Uses {name} when {words} ({within:.0%} of those decisions, and {without:.0%} of the rest)."
            )
        else:
            sentences.append(f"Uses {name} with no clear cue (in {used.sum():,} of {len(used):,} decisions).")
    return sentences


def _cues(decisions: Decisions, noun_of: Callable[[int], str]) -> Iterator[tuple[str, np.ndarray]]:
    """The plainest come first, and so win a tie."""
    for name, values in decisions.senses.items():
        for words, holds in (("above 0", values > 0), ("0", values == 0), ("below 0", values < 0)):
            yield f"{name.replace('_', ' ')} is {words}", holds
    for kind, seen in decisions.sightings.items():
        in_sight = seen.distance < math.inf
        yield f"{noun_of(kind)} is in sight", in_sight
        yield f"{noun_of(kind)} is not in sight", ~in_sight
        for reach in np.unique(np.ceil(seen.distance[in_sight])).tolist():
            within = f"within {reach:g} cell{'s' * (reach != 1)}"
            yield f"{noun_of(kind)} is {within}", seen.distance <= reach
            yield f"{noun_of(kind)} is not {within}", seen.distance > reach
