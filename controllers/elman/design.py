"""The Elman network as a scenario names it."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import ClassVar, Literal

import numpy as np

from controllers.elman import exported
from controllers.elman.kernel import (
    BAND_TOP,
    BLOCK_HEIGHT,
    BOTH_ROWS,
    COLUMNS,
    FASTEST_TURN,
    GRADUATED,
    OUTPUTS,
    SHAPE,
    SHAPE_SIZE,
    act_on_picture,
    act_on_retina,
    n_inputs,
)
from controllers.elman.notation import ElmanNotation
from controllers.export import sense_fields
from controllers.export.blueprints import Block, Blueprint
from gridvision import Controller, Design, Genome, Kind, Spec, as_records, setting
from gridvision.controller import as_floats
from gridvision.jit.simd import LANES, whole_vectors
from gridvision.mind import Bars, Blocks, Panel
from gridvision.sight.eye import WIDTH
from gridvision.sight.picture import Channel


class Elman(Design):
    """A network with one recurrent hidden layer, which sees a fixed band of 28 blocks."""

    notation: ClassVar = ElmanNotation

    hidden: int = setting(10, "How many hidden units.", 1, 500)
    retina: Literal["graduated", "uniform"] = setting(
        "graduated", "Whether the blocks are narrowest in the middle, or all equally wide."
    )

    @property
    def edges(self) -> np.ndarray:
        """The 15 columns of the picture at which blocks begin and end."""
        if self.retina == "uniform":
            return (np.arange(COLUMNS + 1) * WIDTH + COLUMNS // 2) // COLUMNS
        return np.cumsum([0, *GRADUATED[::-1], *GRADUATED])

    def build(self, spec: Spec) -> Controller:
        sector = np.minimum(np.searchsorted(self.edges, np.arange(WIDTH + 1), side="right") - 1, COLUMNS - 1)
        white = np.ones(BOTH_ROWS)
        white[: 2 * COLUMNS] = np.tile(255 * BLOCK_HEIGHT * np.diff(self.edges), 2)
        turn = min(spec.max_turn, FASTEST_TURN)
        shape = as_floats(SHAPE, n_inputs(spec), self.hidden, turn, self.edges, white, sector)
        return Controller(
            act_on_picture if spec.picture else act_on_retina,
            Genome("reals", (n_inputs(spec) + self.hidden + 1) * self.hidden + (self.hidden + 1) * len(OUTPUTS)),
            memory=n_inputs(spec) + self.hidden + len(OUTPUTS) + whole_vectors(self.hidden),
            decode=lambda genes: np.hstack([np.tile(shape, (len(genes), 1)), genes, np.zeros((len(genes), LANES))]),
            mind=partial(self._mind, spec),
        )

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        def neurons(weights: np.ndarray, count: int) -> list[dict[str, object]]:
            return [{"bias": each[-1], "weights": each[:-1]} for each in weights.reshape(-1, count).T.tolist()]

        hidden, outputs = np.split(params[SHAPE_SIZE:-LANES], [(n_inputs(spec) + self.hidden + 1) * self.hidden])
        blocks = [
            Block(Channel.GREY, left, BAND_TOP + row * BLOCK_HEIGHT, right - left, BLOCK_HEIGHT)
            for row in range(2 if spec.picture else 0)
            for left, right in pairwise(self.edges.tolist())
        ]
        return Blueprint(
            title="An Elman network",
            logic=exported,
            given={
                "INPUT_COUNT": n_inputs(spec),
                "HIDDEN_COUNT": self.hidden,
                "SECTORS": COLUMNS,
                "FULL_TURN": as_records(params, SHAPE)[0].turn,
                "EDGES": self.edges[:-1].tolist(),
                "BLOCKS": [block.in_table() for block in blocks],
            },
            brain=dict(zip(OUTPUTS, neurons(outputs, len(OUTPUTS)), strict=True), hidden=neurons(hidden, self.hidden)),
            senses=() if spec.picture else sense_fields.of_retina(spec.ring),
            kinds=(Kind.OBSTACLE, Kind.FOE, Kind.FOE_MISSILE, *range(len(Kind), spec.n_kinds)),
            blocks=blocks,
            blocks_read=lambda memory: enumerate(memory[: n_inputs(spec)].tolist()),
        )

    def _mind(self, spec: Spec, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
        inputs, hidden, outputs, _ = np.split(memory, np.cumsum([n_inputs(spec), self.hidden, len(OUTPUTS)]))
        spans = [(int(left), int(right)) for left, right in pairwise(self.edges)]
        seen: list[Panel]
        if spec.picture:
            places = [(x, BAND_TOP + row * BLOCK_HEIGHT, to - x, BLOCK_HEIGHT) for row in (0, 1) for x, to in spans]
            seen = [Blocks("Inputs", [(*place, float(value)) for place, value in zip(places, inputs, strict=True)])]
        else:
            labels = [f"{(left + right) * 180 / WIDTH - 180:+.0f}°" for left, right in spans]
            rows = zip(("foes", "dangers", *spec.kinds), inputs.reshape(-1, COLUMNS), strict=True)
            seen = [Bars(f"Inputs: {name}", labels, row) for name, row in rows]
        numbers = [str(unit + 1) for unit in range(self.hidden)]
        return (*seen, Bars("Hidden units", numbers, hidden), Bars("Outputs", OUTPUTS, outputs))
