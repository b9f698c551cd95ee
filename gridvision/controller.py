"""The one contract between worlds and whatever plays in them.

    def act(params, memory, view, action) -> None

`params` is a float64 array decoded once from the genes, to be read only. `memory` is a float64 array of the
body's own, zero at the start of each life, and all that lasts between calls. `view` goes to the functions of
`gridvision.senses`. `action` arrives as zeros, and has a field for each of `spec.actions`. Efforts are from -1 to 1,
`turn` is in degrees, and `shoot` fires if it is positive. Right is positive. The world clamps each to its own limits.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.jit.records import Record
from gridvision.mind import Panel
from gridvision.notation import Notation
from gridvision.settings import Settings
from gridvision.sight.eye import View
from gridvision.spec import Spec

MAX_GENES = 1_000_000
MAX_MEMORY = 1_000_000

Act = Callable[[np.ndarray, np.ndarray, View, Record], None]


@dataclass(frozen=True)
class Genome:
    """The type and number of a controller's genes.

    Integers stay between `low` and `high`. Reals start in that range, but mutation may take them outside it. The
    optional `sample` function returns a random genome, and `vary` changes a mutant further, in place. Both receive the
    run's random generator.
    """

    kind: Literal["integers", "reals", "bits"]
    size: int
    low: float = -1
    high: float = 1
    sample: Callable[[np.random.Generator], np.ndarray] | None = None
    vary: Callable[[np.ndarray, np.random.Generator], None] | None = None

    def __post_init__(self) -> None:
        if self.kind not in ("integers", "reals", "bits"):
            raise GridvisionError(f"a genome's kind must be integers, reals or bits, not {self.kind!r}.")
        if not isinstance(self.size, int | np.integer) or not 1 <= self.size <= MAX_GENES:
            raise GridvisionError(f"a genome has from 1 to {MAX_GENES:,} genes, not {self.size!r}.")
        object.__setattr__(self, "size", int(self.size))
        if self.kind == "bits":
            object.__setattr__(self, "low", 0)
            object.__setattr__(self, "high", 1)
        numbers = all(isinstance(bound, Real) for bound in (self.low, self.high))
        if not (numbers and -(2**31) < self.low < self.high < 2**31 - 1):
            raise GridvisionError(f"a genome needs low < high, within ±2**31, not {self.low!r} and {self.high!r}.")

    def __str__(self) -> str:
        span = f" from {self.low} to {self.high}" if self.kind == "integers" else ""
        return f"{self.size} {self.kind}{span}"

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(np.float64 if self.kind == "reals" else np.int32)

    def check(self, genes: object) -> np.ndarray:
        """Return one genome, or a row of each of several, in this genome's type; or refuse them."""
        if isinstance(genes, np.ndarray) and self._fits(genes):
            return np.ascontiguousarray(genes)
        try:
            values = np.asarray(genes, np.float64)
        except (TypeError, ValueError, OverflowError):
            raise GridvisionError(f"the genes must be a list of {self}.") from None
        if values.ndim not in (1, 2) or values.shape[-1] != self.size:
            count = values.shape[-1] if values.ndim else 1
            raise GridvisionError(f"there are {count} genes, but the controller takes {self}.")
        if self.kind == "reals":
            good, wanted = np.abs(values) <= 1e100, "finite numbers within ±1e100"
        else:
            good = (values >= self.low) & (values <= self.high) & (values == np.floor(values))
            wanted = f"whole numbers from {self.low} to {self.high}"
        if not good.all():
            index = tuple(np.argwhere(~good)[0])
            raise GridvisionError(f"gene {index[-1]} is {values[index]:g}, but the genes must be {wanted}.")
        return np.ascontiguousarray(values, self.dtype)

    def _fits(self, genes: np.ndarray) -> bool:
        """A quick test, for rows of genes that are as an algorithm usually gives them."""
        low, high = (-1e100, 1e100) if self.kind == "reals" else (self.low, self.high)
        is_shaped = genes.dtype == self.dtype and genes.shape[1:] == (self.size,) and len(genes) > 0
        return bool(is_shaped and low <= genes.min() and genes.max() <= high)


def _as_they_are(genes: np.ndarray) -> np.ndarray:
    return genes.astype(np.float64)


@dataclass(frozen=True)
class Controller:
    """A controller: an `act` function and what it needs. Without a genome, it is a programmed player.

    `memory` is how many floats each body keeps between decisions. `decode` turns an (n, size) array of genes into n
    rows of params. `mind` returns the panels with which the viewer shows the last call of `act`, and must change
    nothing. `sections` gives each gene the number of the section that it belongs to, for crossover.
    """

    act: Act
    genome: Genome | None = None
    memory: int = 0
    decode: Callable[[np.ndarray], np.ndarray] = _as_they_are
    mind: Callable[[np.ndarray, np.ndarray], Sequence[Panel]] | None = None
    sections: Callable[[np.ndarray], np.ndarray] | None = None

    def __post_init__(self) -> None:
        if not callable(self.act):
            raise GridvisionError("a controller's first argument is its act function.")
        if not isinstance(self.genome, Genome | None):
            raise GridvisionError('a controller\'s genome is a Genome, such as Genome("reals", 8).')
        if not isinstance(self.memory, int | np.integer) or not 0 <= self.memory <= MAX_MEMORY:
            raise GridvisionError(f"a controller's memory is from 0 to {MAX_MEMORY:,} floats.")
        object.__setattr__(self, "memory", int(self.memory))

    def params(self, genes: np.ndarray | None = None) -> np.ndarray:
        """Return a row of params for each row of genes. A scripted player has one row, from no genes."""
        rows = np.zeros((1, 0)) if genes is None else np.atleast_2d(genes)
        params = np.require(self.decode(rows), np.float64, ["C", "A", "W"])
        if params.ndim != 2 or len(params) != len(rows):
            raise GridvisionError(f"decode must give a row for each of {len(rows)} genomes, not {params.shape}.")
        return params


class Design(Settings):
    """A kind of controller that has settings of its own, or that sizes itself to a world."""

    notation: ClassVar[type[Notation] | None] = None  # how its genes are written as named fields

    def build(self, spec: Spec) -> Controller:
        """Return the controller for a body that has these senses."""
        raise NotImplementedError

    def knock_outs(self, spec: Spec, genes: np.ndarray) -> Mapping[str, np.ndarray]:
        """Return the name of each working part, and the genes with that part switched off."""
        return {}

    def export(self, spec: Spec, params: np.ndarray) -> Any:
        """Return the body of `act` as source text, by language; or None if it cannot be exported.

        The built-in designs return a `Blueprint` for templates of their own.
        """
        return None


def as_floats(layout: np.dtype, *values: object) -> np.ndarray:
    """Return one record as floats, to begin a row of params. The gaps between its fields are zero."""
    floats = np.zeros(floats_in(layout))
    floats.view(layout)[0] = (*values, 0)
    return floats


def floats_in(*layouts: np.dtype) -> int:
    """Return how many floats of params or memory hold these records, end to end."""
    return sum(layout.itemsize for layout in layouts) // 8
