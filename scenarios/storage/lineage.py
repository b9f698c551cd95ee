"""One role's individuals: a NumPy file of records, which grows in place and is read without being loaded.

Its header counts the records, and changes only once they are on disk. So a kill at any moment leaves a whole file.
"""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.lib.recfunctions import unstructured_to_structured

from evolution.lineage import Individuals
from gridvision.controller import Genome
from gridvision.errors import GridvisionError
from gridvision.files import reason, replacing
from scenarios.storage.columns import Columns, column_of, with_facts

FIELDS = ("id", "parent_1", "parent_2", "generation", "fitness", "facts", "genes")
LONGEST_HEADER = 2**22  # bytes. It names every fact


class Lineage:
    def __init__(self, path: Path) -> None:
        self.path = path

    def records(self, generations: int) -> np.ndarray:
        """Those of the first so many generations, in the order in which they were scored."""
        records = self._mapped()
        if generations and not (len(records) and records["generation"][-1] >= generations - 1):
            raise GridvisionError(f"{self.path}: ends before generation {generations - 1}.")
        return records[: bisect_left(records["generation"], generations)]

    def extend(self, generations: Sequence[tuple[int, Individuals]], genome: Genome) -> None:
        """Write consecutive generations, each with its number, over any from the first of them on."""
        first, sample = generations[0]
        if not first:
            with replacing(self.path) as draft, draft.open("wb") as file:
                _write_header(file, _layout(sample.fact_names, genome), 0)
        layout, count = self._size_of(first)
        with self.path.open("r+b") as file:
            _write_header(file, layout, count)
            file.truncate(file.seek(count * layout.itemsize, os.SEEK_CUR))
            for number, individuals in generations:
                file.write(_as_records(number, individuals, layout).data)
                count += len(individuals.ids)
            _flush(file)
            _write_header(file, layout, count)
            _flush(file)

    def _size_of(self, generations: int) -> tuple[np.dtype, int]:
        """Nothing stays mapped, since Windows would then not let the file change its length."""
        records = self.records(generations)
        return records.dtype, len(records)

    def _mapped(self) -> np.ndarray:
        try:
            records = npy.open_memmap(self.path, "r", max_header_size=LONGEST_HEADER)
        except OSError as error:
            raise GridvisionError(f"{self.path}: cannot be read: {reason(error)}.") from None
        except Exception:  # a header is parsed as Python, and may fail in any way
            raise GridvisionError(f"{self.path}: is damaged.") from None
        if records.ndim != 1 or records.dtype.names != FIELDS:
            raise GridvisionError(f"{self.path}: is not a run's lineage.")
        return np.asarray(records)


def by_generation(records: np.ndarray) -> Iterator[np.ndarray]:
    start = 0
    while start < len(records):
        stop = bisect_left(records["generation"], records["generation"][start] + 1, start)
        yield records[start:stop]
        start = stop


def as_columns(records: np.ndarray, role: str, genes: bool = True) -> Columns:
    """Copies, which outlast the file."""
    columns = {name: records[name].copy() for name in ("id", "parent_1", "parent_2")}
    columns |= {"role": np.full(len(records), role, object)}
    columns |= {name: records[name].copy() for name in ("generation", "fitness")}
    if genes:  # widened, so that sums and differences do not wrap
        columns["genes"] = column_of(records["genes"].astype(np.promote_types(records["genes"].dtype, np.int32)))
    facts = records["facts"]
    return with_facts(columns, {name: facts[name].copy() for name in facts.dtype.names or ()})


def _layout(fact_names: Sequence[str], genome: Genome) -> np.dtype:
    """Whole numbers take as few bytes as will hold them."""
    gene = genome.dtype if genome.kind == "reals" else np.min_scalar_type(-1 - int(max(-genome.low, genome.high)))
    facts, genes = [(name, "<f8") for name in fact_names], (gene, (genome.size,))
    return np.dtype(list(zip(FIELDS, ("<i8", "<i8", "<i8", "<i8", "<f8", facts, genes), strict=True)))


def _as_records(generation: int, individuals: Individuals, layout: np.dtype) -> np.ndarray:
    records = np.empty(len(individuals.ids), layout)
    records["id"], records["generation"], records["fitness"] = individuals.ids, generation, individuals.fitness
    records["parent_1"], records["parent_2"] = individuals.parents.T
    records["facts"] = unstructured_to_structured(individuals.facts_named(layout["facts"].names or ()), layout["facts"])
    records["genes"] = individuals.genes
    return records


def _write_header(file: IO[bytes], layout: np.dtype, count: int) -> None:
    """NumPy pads it so that its length does not depend on the count."""
    file.seek(0)
    npy.write_array_header_2_0(file, {"descr": npy.dtype_to_descr(layout), "fortran_order": False, "shape": (count,)})


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
