"""An algorithm of your own: keep one genome, try mutants of it, and move to the best."""

import numpy as np

import evolution
from gridvision import setting


class HillClimber(evolution.Algorithm):
    """The parent is tried again beside its mutants, on the same episodes, so that old luck does not keep it."""

    common_seeds = True

    rate: float = setting(0.03, "Each gene's chance of changing.", 0, 1)

    def initialise(self, founders):
        self.parent = founders[0] if len(founders) else None  # whatever is kept on self is saved with the run

    def ask(self):
        if self.parent is None:
            return self.random_genomes(self.population)
        copies = np.tile(self.parent, (self.population - 1, 1))
        return np.vstack([self.mutants(copies, self.rate), self.parent])

    def tell(self, genes, fitness, facts):
        self.parent = genes[fitness.argmax()]  # of equals the first, which is a mutant: it drifts over flat ground
