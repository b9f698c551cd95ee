"""The general network as a scenario names it."""

from functools import partial
from typing import ClassVar

import numpy as np

from controllers.named_weights import sections_of
from controllers.network.activity import mind
from controllers.network.kernel import act
from controllers.network.notation import NetworkNotation
from controllers.network.wiring import Wiring
from gridvision import PLACES, Controller, Design, Genome, Spec, floats_in, setting


class Network(Design):
    """A recurrent network for any world. It weighs what it sees, by what it senses and remembers."""

    notation: ClassVar = NetworkNotation

    hidden: int = setting(4, "How many recurrent units it has.", 0, 64)
    places: bool = setting(False, "Give it a memory of places, and a route to ground that it has not searched.")

    def wiring(self, spec: Spec) -> Wiring:
        return Wiring(spec, self.hidden, self.places)

    def build(self, spec: Spec) -> Controller:
        wiring = self.wiring(spec)
        return Controller(
            act,
            Genome("reals", len(wiring.links)),
            memory=wiring.working_memory + floats_in(PLACES) * self.places,
            decode=wiring.params,
            mind=partial(mind, wiring),
            sections=lambda genes: sections_of(wiring.units),
        )

    def knock_outs(self, spec: Spec, genes: np.ndarray) -> dict[str, np.ndarray]:
        """Each part in turn has all its weights set to 0, the innate ones too."""
        notation = NetworkNotation(self, spec, "")
        heeded, silent = notation.weights(genes) != 0, notation.genes_for(np.zeros(len(genes)))
        parts = notation.wiring.parts.items()
        return {name: np.where(links, silent, genes) for name, links in parts if heeded[links].any()}
