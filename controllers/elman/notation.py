"""An Elman network as named weights, a unit at a time, and in brief."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from controllers.elman.kernel import COLUMNS, OUTPUTS, n_inputs, own_kinds
from controllers.network_units import claim, in_brief
from gridvision.errors import SettingError, within
from gridvision.notation import Notation, Number, Part, Switch, Use, by_name
from gridvision.settings import Settings, setting, worded
from gridvision.sight.eye import WIDTH

LIMIT = 1e100


class ElmanUnit(Settings):
    """The fields that all of an Elman network's units have."""

    hidden: list[Number] = worded([], "The weight of each hidden unit.", "a list of numbers")
    bias: float = setting(0.0, "Added to its sum.", -LIMIT, LIMIT)


class HiddenUnit(ElmanUnit):
    upper: list[Number] = worded([], "The weights of the upper row of inputs, from the left.", "a list of numbers")
    lower: list[Number] = worded([], "Those of the lower row.", "a list of numbers")
    kinds: dict[str, list[Number]] = worded({}, "Those of the row for each of a world's own kinds.", "a table of lists")


class OutputUnit(ElmanUnit):
    output: str = setting(..., "The output that it drives.")


class ElmanNotation(Notation):
    key: ClassVar = "unit"
    size_option: ClassVar = "hidden"

    def size(self, parts: Sequence[Part]) -> int:
        return sum("output" not in part for part in parts)

    def fields(self, genes: np.ndarray) -> list[Part]:
        hidden, outputs = (layer.tolist() for layer in self._layers(genes))
        return [self._hidden_fields(row) for row in hidden] + [
            {"output": name, "hidden": row[:-1], "bias": row[-1]} for name, row in zip(OUTPUTS, outputs, strict=True)
        ]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        size, free = self.size(parts), list(OUTPUTS)
        hidden, outputs = [], np.zeros((len(free), size + 1))
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                if "output" in part:
                    last = OutputUnit.read(part, "")
                    outputs[claim(last.output, OUTPUTS, free)] = [*_weights("hidden", last.hidden, size), last.bias]
                else:
                    hidden.append(self._hidden_row(HiddenUnit.read(part, ""), size))
        return [*np.transpose(hidden).ravel().tolist(), *outputs.T.ravel().tolist()]

    def guide(self) -> str:
        rows = "the two rows of grey blocks" if self.spec.picture else "foes, and obstacles and foes' missiles"
        return (
            f"A hidden unit has 14 upper and 14 lower weights, from left to right, for {rows}.\n"
            f"A unit with an output ({', '.join(OUTPUTS)}) drives it.\n"
            "Both have a bias, and a weight for each hidden unit. A list left out is all 0."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        hidden, outputs = self._layers(genes)
        units = [f"unit {number}" for number in range(1, len(hidden) + 1)]
        sources = [*self._input_names(), *units, "bias"]
        return [
            f"{n_inputs(self.spec)} inputs, {len(units)} recurrent hidden units and {len(outputs)} outputs. "
            "The strongest weights into each unit:",
            *(in_brief(unit, sources, row) for unit, row in zip(units, hidden, strict=True)),
            *(in_brief(name, [*units, "bias"], row) for name, row in zip(OUTPUTS, outputs, strict=True)),
        ]

    def switches(self, genes: np.ndarray) -> dict[str, Switch]:
        """A hidden unit with no weights stays at 0."""
        hidden, _ = self._layers(np.arange(len(genes)))
        return {self.named(index): (places, 0.0) for index, places in enumerate(hidden)}

    def _hidden_fields(self, row: list[float]) -> Part:
        inputs = n_inputs(self.spec)
        upper, lower, *own = (row[at : at + COLUMNS] for at in range(0, inputs, COLUMNS))
        kinds = {"kinds": dict(zip(own_kinds(self.spec), own, strict=True))} if own else {}
        return {"upper": upper, "lower": lower, **kinds, "hidden": row[inputs:-1], "bias": row[-1]}

    def _hidden_row(self, unit: HiddenUnit, size: int) -> list[float]:
        kinds = by_name("kinds", unit.kinds, {kind: [] for kind in own_kinds(self.spec)})
        rows = {"upper": unit.upper, "lower": unit.lower} | {f"kinds.{kind}": row for kind, row in kinds.items()}
        inputs = [weight for name, row in rows.items() for weight in _weights(name, row, COLUMNS)]
        return [*inputs, *_weights("hidden", unit.hidden, size), unit.bias]

    def _layers(self, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden and the output layer's weights, a row for each unit."""
        size = self.design.hidden
        hidden, outputs = np.split(genes, [(n_inputs(self.spec) + size + 1) * size])
        return hidden.reshape(-1, size).T, outputs.reshape(size + 1, -1).T

    def _input_names(self) -> list[str]:
        middles = (self.design.edges[:-1] + self.design.edges[1:]) / 2
        if self.spec.picture:
            return [f"{row} block at x = {x:.0f}" for row in ("upper", "lower") for x in middles]
        return [
            f"{row} at {x * 360 / WIDTH - 180:+.0f}°" for row in ("foe", "danger", *self.spec.kinds) for x in middles
        ]


def _weights(name: str, given: list[float], length: int) -> list[float]:
    weights = given or [0.0] * length
    if len(weights) != length:
        raise SettingError(name, f"needs {length} numbers, but has {len(weights)}.")
    if max(map(abs, weights), default=0) > LIMIT:
        raise SettingError(name, f"must have numbers within ±{LIMIT:g}.")
    return weights
