"""The network of arrows as a scenario names it."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from controllers import tracking
from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint
from controllers.export.translation.definitions import Noted
from controllers.named_weights import sections_of
from controllers.steering import exported
from controllers.steering.kernel import HEAD_SIZE, PERCEPT_SIZE, SCALARS, SHAPE, VECTORS_AT, act, gains
from controllers.steering.notation import SteeringNotation
from controllers.steering.wiring import Wiring
from gridvision import Arrows, Bars, Controller, Design, Genome, Kind, Spec, as_records, setting, tanh
from gridvision.controller import as_floats
from gridvision.mind import Panel


class Steering(Design):
    """Steering behaviours: weighted sums of vectors decide where to move and where to aim."""

    notation: ClassVar = SteeringNotation

    hidden: int = setting(0, "How many hidden units it has. Each is a gated vector with a memory.", 0, 32)
    turning: float = setting(
        1.0, "The effect of a gene that rotates a vector, relative to one that scales it.", 0.001, 1
    )

    def wiring(self, spec: Spec) -> Wiring:
        return Wiring(spec, self.hidden, self.turning)

    def build(self, spec: Spec) -> Controller:
        wiring = self.wiring(spec)
        head = np.concatenate([tracking.build_of(spec), as_floats(SHAPE, len(wiring.inputs), self.hidden)])
        return Controller(
            act,
            Genome("reals", len(wiring.scales)),
            memory=VECTORS_AT + 2 * (len(wiring.arrows) + 2 + self.hidden),
            decode=lambda genes: np.hstack([np.tile(head, (len(genes), 1)), wiring.weights(genes)]),
            mind=partial(_mind, wiring),
            sections=lambda genes: sections_of(wiring.units),
        )

    def knock_outs(self, spec: Spec, genes: np.ndarray) -> dict[str, np.ndarray]:
        """Each arrow in turn is given no weight anywhere."""
        wiring = self.wiring(spec)
        sources = np.array([name for unit in wiring.units.values() for name, scales in unit.items() for _ in scales])
        heeded = [name for name in wiring.arrows if genes[sources == name].any()]
        return {name.replace("_", " "): genes * (sources != name) for name in heeded}

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        wiring, weights = self.wiring(spec), iter(params[HEAD_SIZE:].tolist())

        def arrows(names: Sequence[str]) -> list[Noted]:
            return [Noted({"x": next(weights), "y": next(weights)}, name.replace("_", " ")) for name in names]

        def scalars() -> list[Noted]:
            return [Noted(next(weights), name.replace("_", " ")) for name in SCALARS]

        hidden = [
            {"weights": arrows(wiring.arrows), "gate": scalars(), "leak": 0.5 + 0.5 * tanh(next(weights))}
            for _ in range(self.hidden)
        ]
        outputs = {"push": arrows(wiring.arrows), "aim": arrows([*wiring.arrows, "push"]), "trigger": scalars()}
        trust, agility = gains(*weights)
        return Blueprint(
            title="A network of arrows",
            logic=exported,
            given={
                "INPUT_COUNT": len(wiring.inputs),
                "HIDDEN_COUNT": self.hidden,
                "SCALAR_COUNT": len(SCALARS),
            },
            brain={"hidden": hidden, **outputs, "trust": trust, "agility": agility},
            senses=sense_fields.usual(spec),
            kinds=[kind for kind in range(1, spec.n_kinds) if kind != Kind.FRIEND_MISSILE],
        )


def _mind(wiring: Wiring, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    ahead = as_records(memory, tracking.PERCEPT)[0].ahead
    turned = memory[VECTORS_AT:].view(np.complex128)[: len(wiring.arrows) + 2] * ahead.conjugate()
    turned[-1] = tracking.unit(turned[-1])  # only the aim's direction counts
    vectors, count = [(float(each.real), float(each.imag)) for each in turned], len(wiring.inputs)
    labels = [name.replace("_", " ") for name in (*wiring.arrows, "push", "aim")]
    scalars = [name.replace("_", " ") for name in (*SCALARS[1:], "shoot")]
    return (
        Arrows("What it sees", labels[:count], vectors[:count]),
        Arrows("What it does", labels[count:], vectors[count:], chosen=(wiring.hidden + 1, wiring.hidden)),
        Bars("Trigger", scalars, memory[PERCEPT_SIZE + 1 : VECTORS_AT]),
    )
