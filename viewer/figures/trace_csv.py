"""A game's trace as a CSV file, with every digit. A scenario's variants follow one another."""

import csv
from pathlib import Path

import numpy as np

from gridvision.errors import GridvisionError
from scenarios.config.layers import Overrides
from scenarios.play.tracing import trace_match
from scenarios.play.variants import variant_layers, variants
from scenarios.storage.columns import joined, with_facts
from scenarios.storage.finding import Watchable, find_map
from scenarios.storage.outputs import output_file
from viewer.escaping import as_cell


def write_trace(what: Watchable, out: Path, seed: int, settings: Overrides | None) -> None:
    if isinstance(what, str | Path) and find_map(what):
        raise GridvisionError(
            f"{what}: a map has no game to trace. To trace a game on it, name a preset and set world.map."
        )
    traces = [(as_cell(caption), trace_match(scenario.match, [seed])) for caption, scenario in variants(what, settings)]
    table = joined([each for _, each in traces])
    if any(variant_layers(what)):
        captions = np.concatenate([[caption] * len(each["tick"]) for caption, each in traces])
        table = with_facts({"variant": captions}, table)
    with output_file(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_cell, table))
        writer.writerows(zip(*(column.tolist() for column in table.values()), strict=True))
