"""What every notation does. A genome is written as a list of parts, each a table of named fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Strict

from gridvision.errors import SettingError, brief, suggest
from gridvision.settings import canonical
from gridvision.spec import Spec

Part = dict[str, Any]
Switch = tuple[np.ndarray, np.ndarray | float]  # the places of some genes, and the values that put a part out of action
Number = Annotated[float, Strict()]  # in a list, where `true` would otherwise pass for 1


@dataclass(frozen=True)
class Use:
    """How often each part of a genome was used, in so many decisions."""

    calls: np.ndarray
    decisions: int


@dataclass(frozen=True)
class Notation:
    """Converts a design's genes to named fields and back, for an agent that plays `role` with this `spec`."""

    design: Any
    spec: Spec
    role: str

    key: ClassVar[str]  # under which a file lists the parts
    size_option: ClassVar[str | None] = None  # the design's setting that the number of parts decides
    first: ClassVar[int] = 1  # the number of the first part

    def fields(self, genes: np.ndarray) -> list[Part]:
        """Return the genes as a list of parts with named fields. Converted back, they must play the same games."""
        raise NotImplementedError

    def genes(self, parts: Sequence[Part]) -> list[float]:
        """Turn parts into genes, or raise a `SettingError` that names the part and the field."""
        raise NotImplementedError

    def size(self, parts: Sequence[Part]) -> int:
        """The value of `size_option` for these parts."""
        return len(parts)

    def guide(self) -> str:
        """Return a comment that explains the fields, for the top of an editable agent file."""
        return ""

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        """The genome in words. By default, a line for each part."""
        parts = [", ".join(f"{name} = {value}" for name, value in part.items()) for part in self.fields(genes)]
        return [f"{self.key} {number}: {part}" for number, part in enumerate(parts, self.first)]

    def used(self, memory: np.ndarray) -> np.ndarray | None:
        """Which parts each row of memory used in its last decision. None if all parts always take part."""
        return None

    def counted(self, memory: np.ndarray) -> np.ndarray | None:
        """What is counted in each row of memory, for the `use` that `lines` is given. By default, the parts used."""
        return self.used(memory)

    def deciding(self, genes: np.ndarray, memory: np.ndarray) -> Mapping[str, np.ndarray]:
        """For each part by name, whether it decided the last action of each row of memory."""
        used = self.used(memory)
        return {} if used is None else {self.named(index): column for index, column in enumerate(used.T)}

    def switches(self, genes: np.ndarray) -> Mapping[str, Switch]:
        """The parts that a person may switch off in a window, by name."""
        variants = self.design.knock_outs(self.spec, genes).items()
        return {name: (np.flatnonzero(without != genes), without[without != genes]) for name, without in variants}

    def named(self, index: int) -> str:
        return f"{self.key} {index + self.first}"

    def captions(self, genes: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """For parts that compete to act: a line about each, and the weights through which it looks."""
        return []

    def numbered(self, index: int) -> str:
        """The dotted key of a part, as messages and `--set` spell it."""
        return f"{self.key}.{index + self.first}"


def by_name(key: str, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Complete a table of named values, in the order of `defaults`."""
    table = dict(defaults)
    for name, value in given.items():
        if (known := canonical(name).replace("-", "_")) not in defaults:
            raise SettingError(key, f"has no {brief(name)}. {suggest(name, defaults)}")
        table[known] = value
    return table
