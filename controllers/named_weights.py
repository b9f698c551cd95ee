"""The notation of a network whose every weight has a name: a `[[unit]]` for each unit, with a table of its sources."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from controllers.network_units import claim
from gridvision.errors import SettingError, within
from gridvision.notation import Notation, Number, Part, by_name
from gridvision.settings import Settings, setting, worded

LIMIT = 1e50
NUDGES = 3  # a gene that is worked out from its weight is within so many floats of one that gives that weight

Sources = dict[str, tuple[float, ...]]  # what each of a source's one or two genes is worth


class Unit(Settings):
    """The fields of a `[[unit]]`."""

    output: str = setting("", "The output that it is. A unit without one is hidden.")
    weights: dict[str, Number | tuple[Number, Number]] = worded({}, "The weight of each source.", "a table of weights")


class NamedWeights(Notation):
    """A weight is its innate value, plus its gene times what that gene is worth."""

    key: ClassVar = "unit"
    size_option: ClassVar = "hidden"

    @property
    def units(self) -> Mapping[str, Sources]:
        """In the order of the genes."""
        raise NotImplementedError

    @property
    def hidden(self) -> Sequence[str]:
        """The units that are not outputs."""
        raise NotImplementedError

    @property
    def innate(self) -> np.ndarray | float:
        return 0.0

    @property
    def worths(self) -> np.ndarray:
        return np.array([worth for sources in self.units.values() for worths in sources.values() for worth in worths])

    def weights(self, genes: np.ndarray) -> np.ndarray:
        return self.innate + genes * self.worths

    def genes_for(self, weights: np.ndarray) -> np.ndarray:
        """A game is chaotic, so a weight must come back to its last bit."""
        genes = below = above = (weights - self.innate) / self.worths
        for _ in range(NUDGES):
            below, above = np.nextafter(below, -np.inf), np.nextafter(above, np.inf)
            for nudged in (above, below):
                genes = np.where((self.weights(genes) != weights) & (self.weights(nudged) == weights), nudged, genes)
        return genes

    def size(self, parts: Sequence[Part]) -> int:
        return sum("output" not in part for part in parts)

    def fields(self, genes: np.ndarray) -> list[Part]:
        values, hidden, parts = iter(self.weights(genes).tolist()), self.hidden, []
        for unit, sources in self.units.items():
            weights = {name: [next(values) for _ in worths] for name, worths in sources.items()}
            plain = {name: pair if len(pair) == 2 else pair[0] for name, pair in weights.items()}
            parts.append(({} if unit in hidden else {"output": unit}) | {"weights": plain})
        return parts

    def genes(self, parts: Sequence[Part]) -> list[float]:
        units = self.units
        outputs = [name for name in units if name not in self.hidden]
        hidden, free = iter(self.hidden), list(outputs)
        rows = {name: _row({}, sources) for name, sources in units.items()}
        for index, part in enumerate(parts):
            with within(self.numbered(index)):
                unit = Unit.read(part, "")
                name = outputs[claim(unit.output, outputs, free)] if "output" in part else next(hidden)
                rows[name] = _row(unit.weights, units[name])
        return self.genes_for(np.concatenate(list(rows.values()))).tolist()


def _row(given: dict, sources: Sources) -> list[float]:
    row: list[float] = []
    for name, value in by_name("weights", given, dict.fromkeys(sources, 0.0)).items():
        numbers = [*value] if isinstance(value, tuple) else [value, 0.0][: len(sources[name])]
        if len(numbers) != len(sources[name]) or max(map(abs, numbers)) > LIMIT:
            wanted = "a number" if len(sources[name]) == 1 else "one number or two"
            raise SettingError(f"weights.{name}", f"must be {wanted}, within ±{LIMIT:g}.")
        row += numbers
    return row


def sections_of(units: Mapping[str, Sources]) -> np.ndarray:
    """The number of each gene's unit."""
    return np.repeat(np.arange(len(units)), [sum(map(len, sources.values())) for sources in units.values()])
