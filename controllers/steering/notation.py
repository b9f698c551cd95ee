"""A network of arrows as named weights, a unit at a time, and in words."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from controllers.named_weights import NamedWeights, Sources
from controllers.network_units import STRONGEST
from controllers.steering.kernel import SCALARS, VECTORS_AT
from controllers.steering.wiring import Wiring
from gridvision.notation import Use


class SteeringNotation(NamedWeights):
    @cached_property
    def wiring(self) -> Wiring:
        return self.design.wiring(self.spec)

    @property
    def units(self) -> Mapping[str, Sources]:
        return self.wiring.units

    @property
    def hidden(self) -> Sequence[str]:
        return self.wiring.arrows[len(self.wiring.inputs) :]

    def guide(self) -> str:
        return (
            "The outputs are push, aim, shoot and tracking. A unit without an output is a hidden arrow.\n"
            "An arrow's weight is [along, to the right]: [0, 1] turns it a quarter. A lone number only scales it.\n"
            "A weight that is left out is 0."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        lines = ["Each arrow is a sum of others, scaled and turned. The strongest weights into each unit:"]
        for unit, part in zip(self.wiring.units, self.fields(genes), strict=True):
            weights = {name: complex(*np.atleast_1d(value)) for name, value in part["weights"].items()}
            strongest = sorted(weights, key=lambda name: -abs(weights[name]))[: STRONGEST + 1]
            lines += [f"  {unit}:", *(f"    {_in_words(name, weights[name])}" for name in strongest)]
        return lines

    def deciding(self, genes: np.ndarray, memory: np.ndarray) -> dict[str, np.ndarray]:
        """The arrow that gives the most to the push."""
        arrows, units = self.wiring.arrows, dict(zip(self.wiring.units, self.fields(genes), strict=True))
        weights = np.array([complex(*np.atleast_1d(units["push"]["weights"].get(name, 0))) for name in arrows])
        vectors = memory[:, VECTORS_AT:].copy().view(np.complex128)
        gifts = (weights * vectors[:, : len(arrows)] * vectors[:, [len(arrows)]].conj()).real
        greatest = (gifts == gifts.max(axis=1, keepdims=True)) & (gifts > 0)
        return {name.replace("_", " "): column for name, column in zip(arrows, greatest.T, strict=True)}


def _in_words(source: str, weight: complex) -> str:
    name, angle = source.replace("_", " "), np.degrees(np.angle(weight))
    if source in SCALARS or not weight.imag:
        return f"{weight.real:+.2f} × {name}"
    if abs(angle) > 90:
        weight, angle = -abs(weight), angle - np.copysign(180, angle)
    turned = f"turned {abs(angle):.0f}° {'right' if angle > 0 else 'left'}"
    return f"{np.copysign(abs(weight), weight.real):+.2f} × {name}, {turned}"
