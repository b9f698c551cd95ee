"""Which candidates are picked: the one nearest to a win rate, and good ones that are unlike each other."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from scenarios.rosters.candidates import Candidates

CLOSE = 0.025  # to the wanted win rate, at which the search for a tier ends
REACH = 0.08  # from it, beyond which the rate is out of reach
HOPELESS = 0.01  # the chance of being that close, below which a candidate is not worth more episodes
SEARCH_BUDGET = 20  # the episodes that a tier's search may play, as a multiple of those that settle one candidate
MAX_EXTRA = 4  # the same, for one candidate that has contact in few of its games
GOOD = 0.5  # the win rate that a style should have
UNLIKE = 0.15  # of the grid's side: the least distance between two styles


def nearest_to(candidates: Candidates, rate: float, settled: int) -> int:
    """Keep doubling the episodes of whichever is likeliest to be close, until one is still so after `settled`.

    If none turns out to be, settle the one that is expected to be nearest. Only games with contact count.
    """
    budget = candidates.episodes.sum() + SEARCH_BUDGET * settled
    while True:
        episodes, counted, active = candidates.episodes, candidates.contacts, candidates.active()
        needed = np.minimum(-(-settled * episodes // np.maximum(counted, 1)), MAX_EXTRA * settled)
        means = (candidates.points + 1) / (counted + 2)  # with a win and a loss added, so that none seems certain
        gaps, errors = np.where(active, np.abs(means - rate), np.inf), np.sqrt(means * (1 - means) / (counted + 2))
        if (close := (episodes >= needed) & (gaps <= CLOSE)).any():
            return int(np.where(close, gaps, np.inf).argmin())
        chances = (ndtr((CLOSE - gaps) / errors) - ndtr((-CLOSE - gaps) / errors)) * (episodes < needed)
        searching = episodes.sum() < budget and chances.max() >= HOPELESS
        row = int(chances.argmax() if searching else (gaps * gaps + errors * errors).argmin())
        if episodes[row] >= needed[row]:
            return row
        candidates.play([row], min(2 * episodes[row], needed[row]))


def out_of_reach(rate: float, searched: float, fresh: float) -> bool:
    """Whether the search found none close, and its nearest is far off, there or on fresh episodes.

    The nearest of many is partly lucky, so it may seem within reach until it plays again.
    """
    return bool(abs(searched - rate) > CLOSE and max(abs(searched - rate), abs(fresh - rate)) > REACH)


def unlike(
    candidates: Candidates, elites: int, measures: Sequence[str], sides: np.ndarray, count: int, settled: int
) -> list[int]:
    """Up to `count` good ones of the first `elites` candidates, far apart on a grid whose sides are so long.

    Those that look best after a few episodes are partly lucky, so the choice is made again until all have `settled`.
    """
    while True:
        rows = np.flatnonzero(_good(candidates, elites, count))
        rows = rows[np.argsort(-candidates.mean("fitness")[rows], kind="stable")]
        places = np.column_stack([candidates.mean(name)[rows] for name in measures]) / sides
        chosen = rows[_far_apart(places, count)]
        if (least := candidates.episodes[chosen].min()) >= settled:
            return chosen.tolist()
        candidates.play(chosen, min(2 * least, settled))


def _good(candidates: Candidates, elites: int, count: int) -> np.ndarray:
    """Those that win half of their games with contact; or where there are few such, the fittest quarter."""
    eligible = candidates.active()[:elites]
    eligible = eligible if eligible.any() else ~eligible
    if candidates.game.world.foes_of(candidates.role):
        winners = eligible & (candidates.win_rates()[:elites] >= GOOD)
        if winners.sum() >= count:
            return winners
    fitness = candidates.mean("fitness")[:elites]
    return eligible & (fitness >= np.quantile(fitness[eligible], 0.75))


def _far_apart(places: np.ndarray, count: int) -> list[int]:
    """Farthest-point sampling, from the first."""
    chosen, gaps = [0], np.full(len(places), np.inf)
    while len(chosen) < count:
        gaps = np.minimum(gaps, np.sqrt(((places - places[chosen[-1]]) ** 2).sum(axis=1)))
        if gaps.max() < UNLIKE:
            break
        chosen.append(int(gaps.argmax()))
    return chosen
