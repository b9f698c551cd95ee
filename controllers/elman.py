"""The cyclic paper's rival: a recurrent network on 14 × 2 grey blocks. Its sizes are our reconstruction.

Ours: where there is no picture, the 14 columns are sectors of the ring, with straight ahead in the middle.
The upper row is the closeness of the nearest foe in each, the lower of the nearest obstacle or foe's missile.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from gridvision.contract import Controller, Design, Genome, floats_in
from gridvision.kernels import Record, inline, kernel, record
from gridvision.maths import tanh
from gridvision.mind import Bars, Blocks, Panel
from gridvision.scene import Kind
from gridvision.senses import bearing, grey, retina
from gridvision.settings import setting
from gridvision.sight.eye import WIDTH, Spec, View

COLUMNS = 14
INPUTS = 2 * COLUMNS
OUTPUTS = ("forward", "strafe", "turn", "shoot")
BAND_TOP, BLOCK_HEIGHT = 100, 20
GRADUATED = (4, 5, 9, 15, 25, 39, 63)  # widths, from the middle outward
FASTEST_TURN = 30.0  # where a world allows more, so wide an output could not aim

# The params are this, then the hidden layer's weights and the output layer's, a row for each source and the
# bias last. The memory is the inputs, the hidden units, the outputs, and room for one layer's sums.
SHAPE = record(hidden="i8", turn="f8", edges=("i8", COLUMNS + 1), sector=("u1", WIDTH + 1))
SHAPE_SIZE = floats_in(SHAPE)


@kernel
def act_on_picture(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    edges = params[:SHAPE_SIZE].view(SHAPE)[0].edges
    for row in range(2):
        for column in range(COLUMNS):
            left, right = edges[column], edges[column + 1]
            memory[row * COLUMNS + column] = grey(view, left, BAND_TOP + row * BLOCK_HEIGHT, right - left, BLOCK_HEIGHT)
    _think(params, memory, action)


@kernel
def act_on_retina(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    sector = params[:SHAPE_SIZE].view(SHAPE)[0].sector
    kinds, distances = retina(view)
    for slot in range(INPUTS):
        memory[slot] = 0.0
    for ray in range(len(kinds)):
        if Kind.OBSTACLE <= kinds[ray] <= Kind.FOE_MISSILE:
            slot = int(sector[int((bearing(view, ray) + 180) * (WIDTH / 360))])
            slot += 0 if kinds[ray] == Kind.FOE else COLUMNS
            memory[slot] = max(memory[slot], 1 - distances[ray] / (2 * view.eye.radius))
    _think(params, memory, action)


@inline
def _think(params: np.ndarray, memory: np.ndarray, action: Record) -> None:
    shape = params[:SHAPE_SIZE].view(SHAPE)[0]
    known = INPUTS + shape.hidden
    hidden, outputs, sums = memory[INPUTS:known], memory[known : known + 4], memory[known + 4 :]
    _layer(memory[:known], params[SHAPE_SIZE:], sums, hidden)
    _layer(hidden, params[SHAPE_SIZE + (known + 1) * shape.hidden :], sums, outputs)
    action.forward, action.strafe, action.shoot = outputs[0], outputs[1], outputs[3]
    action.turn = shape.turn * outputs[2]


@inline
def _layer(sources: np.ndarray, weights: np.ndarray, sums: np.ndarray, units: np.ndarray) -> None:
    count = len(units)
    biases = weights[len(sources) * count :]
    for unit in range(count):
        sums[unit] = biases[unit]
    for source in range(len(sources)):
        value, row = sources[source], weights[source * count :]
        if value != 0:
            for unit in range(count):
                sums[unit] += value * row[unit]
    for unit in range(count):
        units[unit] = tanh(sums[unit])


class Elman(Design):
    """A network with one recurrent hidden layer, which sees a fixed band of 28 blocks."""

    hidden: int = setting(10, "How many hidden units.", 1, 500)
    retina: Literal["graduated", "uniform"] = setting("graduated", "Blocks finest in the middle, or all equal.")

    @property
    def edges(self) -> np.ndarray:
        """The 15 columns of the picture at which blocks begin and end."""
        if self.retina == "uniform":
            return (np.arange(COLUMNS + 1) * WIDTH + COLUMNS // 2) // COLUMNS
        return np.cumsum([0, *GRADUATED[::-1], *GRADUATED])

    def build(self, spec: Spec) -> Controller:
        sector = np.minimum(np.searchsorted(self.edges, np.arange(WIDTH + 1), side="right") - 1, COLUMNS - 1)
        shape = np.array([(self.hidden, min(spec.max_turn, FASTEST_TURN), self.edges, sector, 0)], SHAPE)
        return Controller(
            act_on_picture if spec.picture else act_on_retina,
            Genome("reals", (INPUTS + self.hidden + 1) * self.hidden + (self.hidden + 1) * len(OUTPUTS)),
            memory=INPUTS + 2 * (self.hidden + len(OUTPUTS)),
            decode=lambda genes: np.hstack([np.tile(shape.view(np.float64), (len(genes), 1)), genes]),
            mind=partial(self._mind, spec.picture),
        )

    def _mind(self, picture: bool, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
        inputs, hidden, outputs, _ = np.split(memory, np.cumsum([INPUTS, self.hidden, len(OUTPUTS)]))
        spans = [(int(left), int(right)) for left, right in pairwise(self.edges)]
        seen: list[Panel]
        if picture:
            places = [(x, BAND_TOP + row * BLOCK_HEIGHT, to - x, BLOCK_HEIGHT) for row in (0, 1) for x, to in spans]
            seen = [Blocks("Inputs", [(*place, float(value)) for place, value in zip(places, inputs, strict=True)])]
        else:
            labels = [f"{(left + right) * 180 / WIDTH - 180:+.0f}°" for left, right in spans]
            seen = [Bars("Inputs: foes", labels, inputs[:COLUMNS]), Bars("Inputs: dangers", labels, inputs[COLUMNS:])]
        numbers = [str(unit + 1) for unit in range(self.hidden)]
        return (*seen, Bars("Hidden units", numbers, hidden), Bars("Outputs", OUTPUTS, outputs))
