"""A perceptron as named weights, a unit at a time, and in brief."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from controllers.network_units import claim, in_brief
from controllers.perceptron.kernel import BITS, input_names, output_names, weights_of
from gridvision.errors import SettingError, within
from gridvision.notation import Notation, Number, Part, Switch, Use, by_name
from gridvision.settings import Settings, setting, worded


class PerceptronUnit(Settings):
    """The fields of a perceptron's `[[unit]]`."""

    output: str = setting(..., "The output that it drives.")
    weights: dict[str, Number] = worded({}, "The weight of each input.", "a table of numbers")


class PerceptronNotation(Notation):
    key: ClassVar = "unit"

    @property
    def outputs(self) -> Sequence[str]:
        return output_names(self.spec)

    @property
    def inputs(self) -> Sequence[str]:
        return [name.removesuffix("°").replace(" ", "_") for name in input_names(self.spec)]

    def fields(self, genes: np.ndarray) -> list[Part]:
        rows = weights_of(genes).reshape(len(self.outputs), -1).round(3).tolist()
        return [
            {"output": output, "weights": dict(zip(self.inputs, row, strict=True))}
            for output, row in zip(self.outputs, rows, strict=True)
        ]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        weights, free = np.zeros((len(self.outputs), len(self.inputs))), list(self.outputs)
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                unit = PerceptronUnit.read(part, "")
                table = by_name("weights", unit.weights, dict.fromkeys(self.inputs, 0.0))
                for name, weight in table.items():
                    if abs(weight) > 1:
                        raise SettingError(f"weights.{name}", f"must be a number from -1 to 1, but is {weight:g}.")
                weights[claim(unit.output, self.outputs, free)] = list(table.values())
        return [int(bit) for bit in np.unpackbits(np.round((weights + 1) * 127.5).astype(np.uint8))]

    def guide(self) -> str:
        return (
            f"A unit for each output: {', '.join(self.outputs)}. Weights are from -1 to 1, and one left out is 0.\n"
            "Each is rounded to the nearest of the 256 values that its eight bits can hold."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        rows = weights_of(genes).reshape(len(self.outputs), -1)
        return [
            f"One layer, from {len(self.inputs)} inputs to {len(rows)} outputs. The strongest weights into each:",
            *(in_brief(output, input_names(self.spec), row) for output, row in zip(self.outputs, rows, strict=True)),
        ]

    def switches(self, genes: np.ndarray) -> dict[str, Switch]:
        """An input that is off has the weight nearest to 0 that eight bits can hold."""
        places, least = np.arange(len(genes)).reshape(len(self.outputs), -1, BITS), np.arange(BITS) == 0
        return {name: (places[:, index], least) for index, name in enumerate(input_names(self.spec))}
