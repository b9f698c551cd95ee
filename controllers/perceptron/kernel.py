"""Parker and Parker's one-layer network (section V): 16 inputs, thrust and turn, eight bits a weight.

The paper names the inputs only by kind, so the list is ours. Ours too: in a world without a goal the target
is the nearest foe in sight, and where there is a weapon a third output shoots. Each of a world's own kinds
adds three inputs, for the nearest thing of that kind.
"""

from collections.abc import Sequence

import numpy as np

from gridvision import as_records, nonnegative
from gridvision.controller import floats_in
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import COUNTING, Vector, load, maximum, splat, store, where
from gridvision.mind import Bars, Panel
from gridvision.physics.maths import angle_of, direction, length, tanh
from gridvision.physics.state import N_KINDS, Kind
from gridvision.senses import goal, looks, nearest, velocity
from gridvision.sight.eye import View
from gridvision.spec import Spec

BITS = 8
INPUTS = (
    *(f"wall {45 * eighth}°" for eighth in range(8)),
    *("wall on course", "speed ahead", "speed right", "speed", "target sine", "target cosine", "target far", "bias"),
)
N_INPUTS = len(INPUTS)
OUTPUTS = ("thrust", "turn", "shoot")
FASTEST_TURN = 15.0
_EIGHTHS = 45.0 * COUNTING

# The params are this, then each output's weights. The memory is the inputs, then the outputs.
SCALE = record(sight="f8", speed="f8", inputs="i8", has_goal="?")
SCALE_SIZE = floats_in(SCALE)


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    scale, weights = as_records(params, SCALE)[0], params[SCALE_SIZE:]
    inputs, outputs = memory[: nonnegative(scale.inputs)], memory[nonnegative(scale.inputs) :]
    ahead, right = velocity(view)
    course = angle_of(ahead, right)
    found, angle, distance = goal(view) if scale.has_goal else nearest(view, Kind.FOE.value)
    cosine, sine = direction(angle) if found else (0.0, 0.0)
    store(inputs, 0, _feel_walls(view, course, scale.sight))  # its spare lanes are the inputs that follow
    inputs[9], inputs[10], inputs[11] = (ahead / scale.speed, right / scale.speed, length(ahead, right) / scale.speed)
    inputs[12], inputs[13], inputs[14], inputs[15] = sine, cosine, distance / (distance + scale.sight), 1.0
    for slot in range(N_INPUTS, len(inputs), 3):
        found, angle, distance = nearest(view, N_KINDS + (slot - N_INPUTS) // 3)
        inputs[slot + 1], inputs[slot] = direction(angle) if found else (0.0, 0.0)
        inputs[slot + 2] = scale.sight / (distance + scale.sight) if found else 0.0
    for output in range(len(outputs)):
        total, row = 0.0, weights[nonnegative(output * len(inputs)) :]
        for source in range(len(inputs)):
            total += row[source] * inputs[source]
        outputs[output] = total
    action.forward = 1.0 if outputs[0] >= 0 else 0.0
    action.turn = FASTEST_TURN * tanh(outputs[1])
    action.shoot = outputs[2] if len(outputs) > 2 else 0.0


@inline
def _feel_walls(view: View, course: float, sight: float) -> Vector:
    """How close a wall is at each eighth of a turn, and then on the course: 1 when touching, 0 when out of sight."""
    kinds, distances = looks(view, where(load(COUNTING, 0) == 8, course, load(_EIGHTHS, 0)), 9)
    return where(kinds == Kind.OBSTACLE.value, maximum(1 - distances / sight, 0.0), splat(0.0))


def weights_of(bits: np.ndarray) -> np.ndarray:
    """Read each eight bits, the highest first, as a weight from -1 to 1."""
    return np.packbits(bits.astype(np.uint8), axis=-1) / 127.5 - 1


def input_names(spec: Spec) -> tuple[str, ...]:
    return (*INPUTS, *(f"{kind} {what}" for kind in spec.kinds for what in ("sine", "cosine", "near")))


def output_names(spec: Spec) -> tuple[str, ...]:
    return OUTPUTS[: 3 if spec.armed else 2]


def mind(spec: Spec, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    names = input_names(spec)
    return Bars("Inputs", names, memory[: len(names)]), Bars("Outputs", output_names(spec), memory[len(names) :])
