"""The two networks as named weights, a unit at a time, and in brief."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from controllers import elman, perceptron
from controllers.notation.base import Notation, Number, Part, Use, by_name, within
from gridvision.errors import SettingError, brief, suggest
from gridvision.settings import Settings, canonical, setting, worded
from gridvision.sight.eye import WIDTH

STRONGEST = 4  # weights named for each unit, in brief
LIMIT = 1e100
INPUT_KEYS = [name.removesuffix("°").replace(" ", "_") for name in perceptron.INPUTS]


class PerceptronUnit(Settings):
    """The fields of a perceptron's `[[unit]]`."""

    output: str = setting(..., "The output that it drives.")
    weights: dict[str, Number] = worded({}, "The weight of each input.", "a table of numbers")


class ElmanUnit(Settings):
    """The fields that all of an Elman network's units have."""

    hidden: list[Number] = worded([], "The weight of each hidden unit.", "a list of numbers")
    bias: float = setting(0.0, "Added to its sum.", -LIMIT, LIMIT)


class HiddenUnit(ElmanUnit):
    upper: list[Number] = worded([], "The weights of the upper row of inputs, from the left.", "a list of numbers")
    lower: list[Number] = worded([], "Those of the lower row.", "a list of numbers")


class OutputUnit(ElmanUnit):
    output: str = setting(..., "The output that it drives.")


class PerceptronNotation(Notation[perceptron.Perceptron]):
    key: ClassVar = "unit"

    @property
    def outputs(self) -> Sequence[str]:
        return perceptron.OUTPUTS[: 3 if self.spec.armed else 2]

    def fields(self, genes: np.ndarray) -> list[Part]:
        rows = perceptron.weights_of(genes).reshape(len(self.outputs), -1).round(3).tolist()
        return [
            {"output": output, "weights": dict(zip(INPUT_KEYS, row, strict=True))}
            for output, row in zip(self.outputs, rows, strict=True)
        ]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        weights, free = np.zeros((len(self.outputs), len(INPUT_KEYS))), list(self.outputs)
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                unit = PerceptronUnit.read(part, "")
                table = by_name("weights", unit.weights, dict.fromkeys(INPUT_KEYS, 0.0))
                for name, weight in table.items():
                    if abs(weight) > 1:
                        raise SettingError(f"weights.{name}", f"must be a number from -1 to 1, but is {weight:g}.")
                weights[_claim(unit.output, self.outputs, free)] = list(table.values())
        return [int(bit) for bit in np.unpackbits(np.round((weights + 1) * 127.5).astype(np.uint8))]

    def guide(self) -> str:
        return (
            f"A unit for each output: {', '.join(self.outputs)}. Weights are from -1 to 1, and one left out is 0.\n"
            "Each is rounded to the nearest of the 256 values that its eight bits can hold."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        rows = perceptron.weights_of(genes).reshape(len(self.outputs), -1)
        return [
            f"One layer, from {len(INPUT_KEYS)} inputs to {len(rows)} outputs. The strongest weights into each:",
            *(_in_brief(output, perceptron.INPUTS, row) for output, row in zip(self.outputs, rows, strict=True)),
        ]


class ElmanNotation(Notation[elman.Elman]):
    key: ClassVar = "unit"
    size_option: ClassVar = "hidden"

    def size(self, parts: Sequence[Part]) -> int:
        return sum("output" not in part for part in parts)

    def fields(self, genes: np.ndarray) -> list[Part]:
        hidden, outputs = (layer.tolist() for layer in self._layers(genes))
        half, inputs = elman.COLUMNS, elman.INPUTS
        return [
            {"upper": row[:half], "lower": row[half:inputs], "hidden": row[inputs:-1], "bias": row[-1]}
            for row in hidden
        ] + [
            {"output": name, "hidden": row[:-1], "bias": row[-1]}
            for name, row in zip(elman.OUTPUTS, outputs, strict=True)
        ]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        size, free = self.size(parts), list(elman.OUTPUTS)
        hidden, outputs = [], np.zeros((len(free), size + 1))
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                if "output" in part:
                    last = OutputUnit.read(part, "")
                    outputs[_claim(last.output, elman.OUTPUTS, free)] = _row(last, {"hidden": size})
                else:
                    lengths = {"upper": elman.COLUMNS, "lower": elman.COLUMNS, "hidden": size}
                    hidden.append(_row(HiddenUnit.read(part, ""), lengths))
        return [*np.transpose(hidden).ravel().tolist(), *outputs.T.ravel().tolist()]

    def guide(self) -> str:
        rows = "the two rows of grey blocks" if self.spec.picture else "foes, and obstacles and foes' missiles"
        return (
            f"A hidden unit has 14 upper and 14 lower weights, from left to right, for {rows}.\n"
            f"A unit with an output ({', '.join(elman.OUTPUTS)}) drives it.\n"
            "Both have a bias, and a weight for each hidden unit. A list left out is all 0."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        hidden, outputs = self._layers(genes)
        units = [f"unit {number}" for number in range(1, len(hidden) + 1)]
        sources = [*self._input_names(), *units, "bias"]
        return [
            f"{elman.INPUTS} inputs, {len(units)} recurrent hidden units and {len(outputs)} outputs. "
            "The strongest weights into each unit:",
            *(_in_brief(unit, sources, row) for unit, row in zip(units, hidden, strict=True)),
            *(_in_brief(name, [*units, "bias"], row) for name, row in zip(elman.OUTPUTS, outputs, strict=True)),
        ]

    def _layers(self, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden and the output layer's weights, a row for each unit."""
        size = self.design.hidden
        hidden, outputs = np.split(genes, [(elman.INPUTS + size + 1) * size])
        return hidden.reshape(-1, size).T, outputs.reshape(size + 1, -1).T

    def _input_names(self) -> list[str]:
        middles = (self.design.edges[:-1] + self.design.edges[1:]) / 2
        if self.spec.picture:
            return [f"{row} block at x = {x:.0f}" for row in ("upper", "lower") for x in middles]
        return [f"{row} at {x * 360 / WIDTH - 180:+.0f}°" for row in ("foe", "danger") for x in middles]


def _claim(output: str, outputs: Sequence[str], free: list[str]) -> int:
    """Take an output from those that have no unit yet, and return its number."""
    name = canonical(output)
    if name not in outputs:
        raise SettingError("output", f"{brief(output)} is not known. {suggest(output, outputs)}")
    if name not in free:
        raise SettingError("output", f"{name} already has a unit. Keep one of them.")
    free.remove(name)
    return outputs.index(name)


def _row(unit: ElmanUnit, lengths: Mapping[str, int]) -> list[float]:
    row: list[float] = []
    for name, length in lengths.items():
        weights = getattr(unit, name) or [0.0] * length
        if len(weights) != length:
            raise SettingError(name, f"needs {length} numbers, but has {len(weights)}.")
        if max(map(abs, weights), default=0) > LIMIT:
            raise SettingError(name, f"must have numbers within ±{LIMIT:g}.")
        row += weights
    return [*row, unit.bias]


def _in_brief(unit: str, sources: Sequence[str], weights: np.ndarray) -> str:
    strongest = np.argsort(-np.abs(weights), kind="stable")[:STRONGEST]
    return f"  {unit:<8}" + ", ".join(f"{weights[source]:+.2f} {sources[source]}" for source in strongest)
