"""The general network as a scenario names it."""

from controllers.network.kernel import act
from controllers.network.wiring import Wiring
from gridvision import PLACES, Controller, Design, Genome, Spec, floats_in, setting


class Network(Design):
    """A recurrent network for any world. It weighs what it sees, by what it senses and remembers."""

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
        )
