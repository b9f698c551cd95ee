"""A separable natural evolution strategy (Schaul, Glasmachers and Schmidhuber, 2011), with mirrored samples.

It keeps a mean genome and a step for each gene. Only the ranks of fitness count. Games are noisy, so the mean
jitters, and the champion is its moving average. Every sum is taken in a fixed order, with `deterministic_math`, so a
run is the same on every processor.
"""

from typing import ClassVar

import numpy as np

from evolution import deterministic_math
from evolution.algorithms.protocol import Algorithm, Facts
from gridvision.settings import setting


class EvolutionStrategy(Algorithm):
    """An evolution strategy: one mean genome moves toward the fitter of its random variations."""

    algorithm: ClassVar = "es"
    genome_kinds: ClassVar = ("reals",)
    common_seeds: ClassVar = True

    step: float = setting(
        0.3, "Each gene's first standard deviation, as a share of half its starting range.", 1e-6, 100
    )
    learning_rate: float = setting(1.0, "How far the mean moves in a generation, in steps.", 0, 100)
    step_rate: float = setting(0.03, "How fast each gene's step adapts.", 0, 10)
    weight_decay: float = setting(
        0.007, "The share by which the mean shrinks, so that unused genes stay small.", 0, 0.5
    )
    averaging: float = setting(
        0.9, "The champion is a moving average of the mean. This is the old value's weight.", 0, 0.999
    )

    def initialise(self, founders: np.ndarray) -> None:
        low, high, size = self.genome.low, self.genome.high, self.genome.size
        self.mean = founders[0].copy() if len(founders) else np.full(size, (low + high) / 2)
        self.steps = np.full(size, self.step * (high - low) / 2)
        self.smoothed = self.mean

    def ask(self) -> np.ndarray:
        half = deterministic_math.normal(self.rng, (-(-self.population // 2), self.genome.size))
        self.noise = np.stack([half, -half], axis=1).reshape(-1, self.genome.size)[: self.population]
        return self.mean + self.steps * self.noise

    def tell(self, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        weights = utilities(fitness)[:, np.newaxis]
        uphill = (weights * self.noise).sum(axis=0)
        self.mean = (1 - self.weight_decay) * self.mean + self.learning_rate * self.steps * uphill
        growth = self.step_rate / 2 * (weights * (self.noise * self.noise - 1)).sum(axis=0)
        self.steps = self.steps * deterministic_math.exp(growth)
        self.smoothed = self.averaging * self.smoothed + (1 - self.averaging) * self.mean

    def champion(self) -> np.ndarray:
        return self.smoothed


def utilities(fitness: np.ndarray) -> np.ndarray:
    """Weights that rise evenly with rank, and sum to 0; their sizes sum to about 2. Equals share their ranks."""
    ordered = np.sort(fitness)
    ranks = (ordered.searchsorted(fitness, "left") + ordered.searchsorted(fitness, "right")) / (2 * len(fitness))
    return (ranks - 0.5) * (8 / len(fitness))
