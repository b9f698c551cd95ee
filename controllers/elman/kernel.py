"""The cyclic paper's rival: a recurrent network on 14 × 2 grey blocks. Its sizes are our reconstruction.

Ours: where there is no picture, the 14 columns are sectors of the ring, with straight ahead in the middle.
The upper row is the closeness of the nearest foe in each, the lower of the nearest obstacle or foe's missile.
Each of a world's own kinds has a further row.
"""

import numpy as np

from gridvision import as_records, nonnegative
from gridvision.controller import floats_in
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import LANES, load, maximum, minimum, store
from gridvision.physics.maths import TANH_LIMIT, tanh_within
from gridvision.physics.state import N_KINDS, Kind
from gridvision.senses import bearing, retina, sight_radius
from gridvision.sight.eye import WIDTH, View
from gridvision.sight.picture import Channel, totals_of_band
from gridvision.spec import Spec

COLUMNS = 14
BOTH_ROWS = 2 * LANES  # the lanes that hold two rows of them
OUTPUTS = ("forward", "strafe", "turn", "shoot")
BAND_TOP, BLOCK_HEIGHT = 100, 20
GRADUATED = (4, 5, 9, 15, 25, 39, 63)  # widths, from the middle outward
FASTEST_TURN = 30.0  # where a world allows more, so wide an output could not aim

# The params are this, then the hidden layer's weights and the output layer's, a row for each source and the
# bias last, and then LANES to spare. The memory is the inputs, the hidden units, the outputs, and room for a layer.
SHAPE = record(
    inputs="i8",
    hidden="i8",
    turn="f8",
    edges=("i8", COLUMNS + 1),
    white=("f8", BOTH_ROWS),  # what each block's pixels would add up to if they were white; then ones
    sector=("u1", WIDTH + 1),
)
SHAPE_SIZE = floats_in(SHAPE)


def own_kinds(spec: Spec) -> tuple[str, ...]:
    """Those that have a row of inputs. A picture shows none."""
    return () if spec.picture else spec.kinds


def n_inputs(spec: Spec) -> int:
    return COLUMNS * (2 + len(own_kinds(spec)))


@kernel
def act_on_picture(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    shape = as_records(params, SHAPE)[0]
    for row in range(2):
        top = BAND_TOP + row * BLOCK_HEIGHT
        totals_of_band(view, Channel.GREY.value, shape.edges, top, BLOCK_HEIGHT, memory[row * COLUMNS :])
    store(memory, 0, load(memory, 0, BOTH_ROWS) / load(shape.white, 0, BOTH_ROWS))
    _think(params, memory, action)


@kernel
def act_on_retina(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    shape = as_records(params, SHAPE)[0]
    kinds, distances = retina(view)
    for slot in range(shape.inputs):
        memory[slot] = 0.0
    for ray in range(len(kinds)):
        if Kind.OBSTACLE <= kinds[ray] <= Kind.FOE_MISSILE or kinds[ray] >= N_KINDS:
            slot = int(shape.sector[int((bearing(view, ray) + 180) * (WIDTH / 360))])
            slot += COLUMNS * (0 if kinds[ray] == Kind.FOE else max(int(kinds[ray]) - N_KINDS + 2, 1))
            memory[slot] = max(memory[slot], 1 - distances[ray] / (2 * sight_radius(view)))
    _think(params, memory, action)


@inline
def _think(params: np.ndarray, memory: np.ndarray, action: Record) -> None:
    shape = as_records(params, SHAPE)[0]
    inputs, known = nonnegative(shape.inputs), nonnegative(shape.inputs + shape.hidden)
    hidden, outputs, results = memory[inputs:known], memory[known : known + 4], memory[known + 4 :]
    _layer(memory[:known], params[SHAPE_SIZE:], results, hidden)
    _layer(hidden, params[SHAPE_SIZE + (known + 1) * shape.hidden :], results, outputs)
    action.forward, action.strafe, action.shoot = outputs[0], outputs[1], outputs[3]
    action.turn = shape.turn * outputs[2]


@inline
def _layer(sources: np.ndarray, weights: np.ndarray, results: np.ndarray, units: np.ndarray) -> None:
    """Spare lanes read on into the next row of weights, and what they make is not used."""
    count = len(units)
    for at in range(0, count, LANES):
        total = load(weights, len(sources) * count + at)  # the biases
        for source in range(len(sources)):
            total = total + sources[source] * load(weights, source * count + at)
        total = minimum(maximum(total, -TANH_LIMIT), TANH_LIMIT)
        store(results, at, tanh_within(total))  # type: ignore[arg-type]  # it works on lanes as well
    for unit in range(count):
        units[unit] = results[unit]
