"""The search for the handicap at which an agent wins at a given rate.

Games are noisy, and the rate falls in steps, because a handicap adds whole ticks. So the curve is not taken to be
smooth: it is a line plus a random walk, fitted to all the games so far as a Gaussian process. A handicap is then
trusted only as far as games were played at it or near it, and every tier learns from the others' games.
"""

from collections.abc import Sequence

import numpy as np

HANDICAPS = np.arange(201) / 200  # those that may be chosen
FIRST = (0.0, 0.25, 0.5, 0.75, 1.0)  # that are tried before any is chosen
ROUGHNESS = (0.05, 0.2, 0.8, 3.2)  # the walk's variance from end to end. The one that suits the games is used


class RateCurve:
    """What is known of the win rate at each handicap."""

    def __init__(self) -> None:
        self._points, self._games = np.zeros(len(HANDICAPS)), np.zeros(len(HANDICAPS))
        self._tried = np.zeros(len(HANDICAPS), bool)

    def add(self, handicap: float, results: np.ndarray) -> None:
        """Take in some games, each from 0 for a loss to 1 for a win."""
        place = HANDICAPS.searchsorted(handicap)
        self._points[place] += results.sum()
        self._games[place] += len(results)
        self._tried[place] = True

    def rate_at(self, handicap: float) -> float:
        return float(self._fit()[0][HANDICAPS.searchsorted(handicap)])

    def handicaps_for(self, rates: Sequence[float], exploring: bool = False) -> list[float]:
        """For each rate, the handicap with the least expected error, or else the end beyond which the rate lies.

        While `exploring`, one that is little known counts as no worse for that. On a rough curve the search would
        otherwise never leave the first that came fairly near.
        """
        means, variances = self._fit()
        risks = 0 if exploring else variances
        return [
            0.0 if rate >= means[0] else 1.0 if rate <= means[-1] else _least((means - rate) ** 2 + risks)
            for rate in rates
        ]

    def _fit(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of the rate at every handicap."""
        tried, games = self._tried, self._games[self._tried] + 1
        rates = (self._points[tried] + 0.5) / games  # with a draw added, so that none seems certain
        noise = np.diag(rates * (1 - rates) / games)
        line, walk = 1 + np.outer(HANDICAPS, HANDICAPS), np.minimum.outer(HANDICAPS, HANDICAPS)

        def surprise(prior: np.ndarray) -> float:
            covariance = prior[np.ix_(tried, tried)] + noise
            return float(rates @ np.linalg.solve(covariance, rates) + np.linalg.slogdet(covariance)[1])

        prior = min((line + roughness * walk for roughness in ROUGHNESS), key=surprise)
        weights = np.linalg.solve(prior[np.ix_(tried, tried)] + noise, prior[tried])
        return rates @ weights, prior.diagonal() - (weights * prior[tried]).sum(axis=0)


def _least(errors: np.ndarray) -> float:
    return float(HANDICAPS[errors.round(12).argmin()])  # rounded, so that a tie falls alike on every processor
