"""A network of arrows as named weights, a unit at a time, and in words."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from controllers.network_units import STRONGEST, claim
from controllers.steering.kernel import SCALARS, VECTORS_AT
from controllers.steering.wiring import Wiring
from gridvision.errors import SettingError, within
from gridvision.notation import Notation, Number, Part, Use, by_name
from gridvision.settings import Settings, setting, worded

LIMIT = 1e50


class Unit(Settings):
    """The fields of a `[[unit]]`."""

    output: str = setting("", "The output that it is. A unit without one is hidden.")
    weights: dict[str, Number | tuple[Number, Number]] = worded({}, "The weight of each source.", "a table of weights")


class SteeringNotation(Notation):
    key: ClassVar = "unit"
    size_option: ClassVar = "hidden"

    @property
    def wiring(self) -> Wiring:
        return self.design.wiring(self.spec)

    def size(self, parts: Sequence[Part]) -> int:
        return sum("output" not in part for part in parts)

    def fields(self, genes: np.ndarray) -> list[Part]:
        values, parts = iter((genes * self.wiring.scales).tolist()), []
        for unit, sources in self.wiring.units.items():
            weights = {name: [next(values) for _ in scales] for name, scales in sources.items()}
            plain = {name: pair if len(pair) == 2 else pair[0] for name, pair in weights.items()}
            parts.append(({} if unit.startswith("hidden") else {"output": unit}) | {"weights": plain})
        return parts

    def genes(self, parts: Sequence[Part]) -> list[float]:
        units = self.wiring.units
        outputs = [name for name in units if not name.startswith("hidden")]
        hidden, free = iter(units), list(outputs)
        rows = {name: _row({}, sources) for name, sources in units.items()}
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                unit = Unit.read(part, "")
                name = outputs[claim(unit.output, outputs, free)] if "output" in part else next(hidden)
                rows[name] = _row(unit.weights, units[name])
        weights, scales = np.concatenate(list(rows.values())), self.wiring.scales
        genes = weights / scales
        for way in (np.inf, -np.inf):  # a game is chaotic, so a weight must come back to its last bit
            nudged = np.nextafter(genes, way)
            genes = np.where((genes * scales != weights) & (nudged * scales == weights), nudged, genes)
        return genes.tolist()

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


def _row(given: dict, sources: dict[str, tuple[float, ...]]) -> list[float]:
    row: list[float] = []
    for name, value in by_name("weights", given, dict.fromkeys(sources, 0.0)).items():
        numbers = [*value] if isinstance(value, tuple) else [value, 0.0][: len(sources[name])]
        if len(numbers) != len(sources[name]) or max(map(abs, numbers)) > LIMIT:
            wanted = "a number" if len(sources[name]) == 1 else "one number or two"
            raise SettingError(f"weights.{name}", f"must be {wanted}, within ±{LIMIT:g}.")
        row += numbers
    return row


def _in_words(source: str, weight: complex) -> str:
    name, angle = source.replace("_", " "), np.degrees(np.angle(weight))
    if source in SCALARS or not weight.imag:
        return f"{weight.real:+.2f} × {name}"
    if abs(angle) > 90:
        weight, angle = -abs(weight), angle - np.copysign(180, angle)
    turned = f"turned {abs(angle):.0f}° {'right' if angle > 0 else 'left'}"
    return f"{np.copysign(abs(weight), weight.real):+.2f} × {name}, {turned}"
