"""The general network as a scenario names it."""

from functools import partial
from typing import ClassVar

import numpy as np

from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint
from controllers.export.translation.definitions import Noted
from controllers.named_weights import sections_of
from controllers.network import exported
from controllers.network.activity import mind, spoken
from controllers.network.kernel import N_CONTEXT, SENSE_NUMBERS, act
from controllers.network.notation import NetworkNotation
from controllers.network.wiring import AT_A_FOE, Wiring
from gridvision import PLACES, Controller, Design, Genome, Spec, floats_in, setting


class Network(Design):
    """A general-purpose recurrent network, which sizes itself to any world's senses and actions."""

    notation: ClassVar = NetworkNotation

    hidden: int = setting(4, "How many recurrent units it has.", 0, 64)
    places: bool = setting(False, "Let it map what it has seen, and follow a route to areas that it has not searched.")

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

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        wiring, weights = self.wiring(spec), iter(params[self.wiring(spec).slots].tolist())
        rows = {unit: [next(weights) for _ in sources] for unit, sources in wiring.units.items()}
        shoots = "shoot" in spec.actions
        first_layer = [*wiring.first_layer[: self.hidden], *["shoot"] * shoots, *wiring.own_action_units.values()]
        layers = {"first_layer": first_layer, "second_layer": list(wiring.second_layer)}
        brain = {key: [Noted({"weights": rows[unit]}, spoken(unit)) for unit in units] for key, units in layers.items()}
        of_places = (sense_fields.HEADING, *sense_fields.PLACE) if self.places else ()
        return Blueprint(
            title="A recurrent network" + " with a memory of places" * self.places,
            logic=exported,
            given={
                "HAS_PLACES": self.places,
                "SHOOTS": shoots,
                "SENSE_COUNT": len(wiring.senses),
                "PAIR_COUNT": len(wiring.pairs),
                "PAIRS": [place for pair in wiring.pairs.values() for place in pair],
                "HIDDEN_COUNT": self.hidden,
                "ARROW_COUNT": len(wiring.arrows),
                "FIRST_RECENCY": N_CONTEXT + len(SENSE_NUMBERS) * len(wiring.senses),
                "FIRST_LAYER_SIZE": len(first_layer),
                "FIRST_OWN_ACTION": self.hidden + shoots,
            },
            brain=brain | dict(zip(("lead", "drift", "sway"), rows.get(AT_A_FOE, ()), strict=False)),
            senses=sense_fields.usual(spec) + sense_fields.MOVED + of_places,
            kinds=range(1, spec.n_kinds),
        )
