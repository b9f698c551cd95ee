"""Parker and Parker's one-layer network (section V): 16 inputs, thrust and turn, eight bits a weight.

The paper names the inputs only by kind, so the list is ours. Ours too: in a world without a goal the target
is the nearest foe in sight, and where there is a weapon a third output shoots.
"""

from collections.abc import Sequence

import numpy as np

from controllers.scripted import nearest_thing
from gridvision.contract import Controller, Design, Genome, floats_in
from gridvision.kernels import Record, inline, kernel, record
from gridvision.maths import angle_of, direction, length, tanh
from gridvision.mind import Bars, Panel
from gridvision.scene import Kind
from gridvision.senses import goal, look, velocity
from gridvision.sight.eye import Spec, View

BITS = 8
INPUTS = (
    *(f"wall {45 * eighth}°" for eighth in range(8)),
    *("wall on course", "speed ahead", "speed right", "speed", "target sine", "target cosine", "target far", "bias"),
)
N_INPUTS = len(INPUTS)
OUTPUTS = ("thrust", "turn", "shoot")
FASTEST_TURN = 15.0

# The params are this, then 16 weights for each output. The memory is the inputs, then the outputs.
SCALE = record(sight="f8", speed="f8", has_goal="?")
SCALE_SIZE = floats_in(SCALE)


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    scale, weights = params[:SCALE_SIZE].view(SCALE)[0], params[SCALE_SIZE:]
    inputs, outputs = memory[:N_INPUTS], memory[N_INPUTS:]
    ahead, right = velocity(view)
    for eighth in range(8):
        inputs[eighth] = _wall(view, 45.0 * eighth, scale.sight)
    inputs[8] = _wall(view, angle_of(ahead, right), scale.sight)
    inputs[9], inputs[10], inputs[11] = (ahead / scale.speed, right / scale.speed, length(ahead, right) / scale.speed)
    found, angle, distance = goal(view) if scale.has_goal else nearest_thing(view, Kind.FOE.value)
    cosine, sine = direction(angle) if found else (0.0, 0.0)
    inputs[12], inputs[13], inputs[14], inputs[15] = sine, cosine, distance / (distance + scale.sight), 1.0
    for output in range(len(outputs)):
        total = 0.0
        for source in range(N_INPUTS):
            total += weights[output * N_INPUTS + source] * inputs[source]
        outputs[output] = total
    action.forward = 1.0 if outputs[0] >= 0 else 0.0
    action.turn = FASTEST_TURN * tanh(outputs[1])
    action.shoot = outputs[2] if len(outputs) > 2 else 0.0


@inline
def _wall(view: View, angle: float, sight: float) -> float:
    """How close a wall is along a bearing: 1 when touching, 0 when out of sight."""
    kind, distance = look(view, angle)
    return max(1 - distance / sight, 0.0) if kind == Kind.OBSTACLE else 0.0


def weights_of(bits: np.ndarray) -> np.ndarray:
    """Read each eight bits, the highest first, as a weight from -1 to 1."""
    return np.packbits(bits.astype(np.uint8), axis=-1) / 127.5 - 1


def _mind(params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    outputs = memory[N_INPUTS:]
    return Bars("Inputs", INPUTS, memory[:N_INPUTS]), Bars("Outputs", OUTPUTS[: len(outputs)], outputs)


class Perceptron(Design):
    """One layer of weights from walls, speed and the target's place to thrust and turn."""

    def build(self, spec: Spec) -> Controller:
        n_outputs = 3 if spec.armed else 2
        scale = np.zeros(1, SCALE)
        scale[0] = spec.radius, spec.speed, spec.goal, 0
        return Controller(
            act,
            Genome("bits", n_outputs * N_INPUTS * BITS),
            memory=N_INPUTS + n_outputs,
            decode=lambda bits: np.hstack([np.tile(scale.view(np.float64), (len(bits), 1)), weights_of(bits)]),
            mind=_mind,
            sections=lambda bits: np.arange(len(bits)) // BITS,
        )
