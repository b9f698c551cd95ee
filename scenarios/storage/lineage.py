"""One role's individuals: a NumPy file of records, which grows in place and is read without being loaded.

Its header counts the records, and changes only once they are on disk. So a kill at any moment leaves a whole file.
A second file holds each generation's CRC-32, so that the first stays one that `numpy.load` reads.
"""

import os
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.lib.recfunctions import unstructured_to_structured

from evolution.lineage import Individuals
from gridvision.atomic_writes import replacing
from gridvision.controller import Genome
from gridvision.errors import GridvisionError, reason
from scenarios.storage.columns import Columns, column_of, with_facts

FIELDS = ("id", "parent_1", "parent_2", "generation", "fitness", "facts", "genes")
LONGEST_HEADER = 2**22  # bytes. It names every fact


class Lineage:
    def __init__(self, path: Path) -> None:
        self.path, self._checksums_path = path, path.with_suffix(".crc32")

    def records(self, generations: int) -> np.ndarray:
        """Those of the first so many generations, in the order in which they were scored."""
        records, recorded = self._first(generations), self._checksums()[:generations]
        if self._check(records, 0, generations)[: len(recorded)] != recorded:
            raise GridvisionError(f"{self.path}: is damaged.")
        return records

    def extend(self, generations: Sequence[tuple[int, Individuals]], genome: Genome) -> None:
        """Write consecutive generations, each with its number, over any from the first of them on."""
        first, sample = generations[0]
        if not first:
            with replacing(self.path) as draft, draft.open("wb") as file:
                _write_header(file, _layout(sample.fact_names, genome), 0)
        layout, count, checksums = self._outline(first)
        with self.path.open("r+b") as file:
            _write_header(file, layout, count)
            file.truncate(file.seek(count * layout.itemsize, os.SEEK_CUR))
            for number, individuals in generations:
                file.write(data := _as_records(number, individuals, layout).data)
                checksums.append(zlib.crc32(data))
                count += len(individuals.ids)
            _flush(file)
            with replacing(self._checksums_path) as draft:
                draft.write_bytes(np.array(checksums, "<u4").tobytes())
            _write_header(file, layout, count)
            _flush(file)

    def _outline(self, generations: int) -> tuple[np.dtype, int, list[int]]:
        """Nothing stays mapped, since Windows would then not let the file change its length."""
        records, known = self._first(generations), self._checksums()[:generations]
        return records.dtype, len(records), known + self._check(records, len(known), generations)

    def _first(self, generations: int) -> np.ndarray:
        records, checksums, needed = self._mapped(), self._checksums(), generations
        while 0 < needed <= len(checksums) and not checksums[needed - 1]:  # in an ecology, nobody may have been born
            needed -= 1
        if needed and not (len(records) and records["generation"][-1] >= needed - 1):
            raise GridvisionError(f"{self.path}: is damaged, or ends before generation {generations - 1}.")
        return records[: bisect_left(records["generation"], generations)]

    def _check(self, records: np.ndarray, first: int, stop: int) -> list[int]:
        """Work out some generations' checksums, and refuse records that no run writes, such as zeros."""
        starts = [bisect_left(records["generation"], number) for number in range(first, stop)]
        checksums = []
        for number, (start, end) in enumerate(pairwise([*starts, len(records)]), first):
            born = records[start:end]
            if (born["generation"] != number).any() or (born["id"] == born["parent_1"]).any():
                raise GridvisionError(f"{self.path}: is damaged.")
            checksums.append(zlib.crc32(born.data))
        return checksums

    def _checksums(self) -> list[int]:
        """There are none for the generations that were saved before lineages had them."""
        try:
            data = self._checksums_path.read_bytes() if self._checksums_path.exists() else b""
        except OSError as error:
            raise GridvisionError(f"{self._checksums_path}: cannot be read: {reason(error)}.") from None
        return np.frombuffer(data, "<u4", len(data) // 4).tolist()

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
    if not len(records):
        return records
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
