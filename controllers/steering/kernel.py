"""Reynolds' steering behaviours, made evolvable: a network in which every unit is a vector.

A weight is a complex number, which scales a vector and turns it. So the network does the same in every direction,
and suits any number of rays. Circling a foe is a quarter turn of "toward the foe".
"""

import numpy as np

from controllers.tracking import (
    BUILD,
    FOE,
    MISSILE,
    PERCEPT,
    Pixels,
    limited,
    perceive,
    push_from,
    scaled,
    size,
    steer,
    swerve,
    unit,
)
from gridvision import Kind, Record, View, as_records, inline, kernel, nonnegative, tanh, weapon_ready
from gridvision.controller import floats_in
from gridvision.jit.records import record
from gridvision.physics.state import N_KINDS

# `onward` is its heading while it follows no foe. Each of a world's own kinds adds a pull toward all in sight.
INPUTS = (
    *("toward_foe", "foe_place", "foe_motion"),
    *("toward_missile", "missile_motion", "swerve"),
    *("from_walls", "from_foes", "from_friends", "own_motion", "onward"),
)
SCALARS = ("bias", "weapon_ready", "foe_in_sight", "foe_distance", "missile_in_sight")
N_INPUTS, N_SCALARS = len(INPUTS), len(SCALARS)

# The params are a BUILD, this, and the weights: each hidden unit's sources, gate and leak; the sources of the
# push and of the aim; the trigger; and the two gains with which a foe is tracked.
SHAPE = record(inputs="i8", hidden="i8")
BUILD_SIZE, HEAD_SIZE = floats_in(BUILD), floats_in(BUILD, SHAPE)

# The memory is a PERCEPT, the scalars and the trigger, and then vectors: the inputs, the hidden units, the push, the
# aim, and room for the hidden units' next values.
PERCEPT_SIZE = floats_in(PERCEPT)
VECTORS_AT = PERCEPT_SIZE + N_SCALARS + 1
VECTOR = np.dtype(np.complex128)


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    build, shape = as_records(params, BUILD)[0], as_records(params[BUILD_SIZE:], SHAPE)[0]
    percept, scalars = as_records(memory, PERCEPT)[0], memory[PERCEPT_SIZE:VECTORS_AT]
    vectors, weights = as_records(memory[VECTORS_AT:], VECTOR), params[HEAD_SIZE:]
    inputs, hidden = nonnegative(shape.inputs), nonnegative(shape.hidden)
    sources = inputs + hidden
    trust, agility = gains(weights[-2], weights[-1])
    seen = perceive(percept, build, view, trust, agility)
    _encode_inputs(percept, build, view, seen, vectors[:inputs], scalars)
    for index in range(hidden):
        gate = 0.5 + 0.5 * tanh(_weigh_scalars(weights[2 * sources :], scalars))
        wanted = scaled(limited(_weigh(weights, vectors[:sources]), 1.0), gate)
        held, leak = vectors[inputs + index], 0.5 + 0.5 * tanh(weights[2 * sources + N_SCALARS])
        vectors[sources + 2 + index] = held + scaled(wanted - held, leak)
        weights = weights[2 * sources + N_SCALARS + 1 :]
    for index in range(hidden):
        vectors[inputs + index] = vectors[sources + 2 + index]
    vectors[sources] = push = limited(_weigh(weights, vectors[:sources]), 1.0)
    vectors[sources + 1] = aim = _weigh(weights[2 * sources :], vectors[: sources + 1])
    scalars[N_SCALARS] = action.shoot = _weigh_scalars(weights[4 * sources + 2 :], scalars)
    steer(percept, build, aim, push, action)


@inline
def gains(trust: float, agility: float) -> tuple[float, float]:
    """From any two weights, gains with which tracking is stable."""
    return 0.6 + 0.35 * tanh(trust), 0.2 + 0.18 * tanh(agility)


@inline
def _encode_inputs(
    percept: Record, build: Record, view: View, seen: Pixels, inputs: np.ndarray, scalars: np.ndarray
) -> None:
    foe, missile = percept.tracks[FOE], percept.tracks[MISSILE]
    inputs[0], inputs[1] = unit(foe.place), limited(scaled(foe.place, 1 / build.sight), 2.0)
    inputs[2] = limited(scaled(foe.velocity, 1 / build.speed), 1.0)
    inputs[3], inputs[4], inputs[5] = unit(missile.place), unit(missile.velocity), swerve(percept)
    inputs[6], inputs[7] = percept.walls, push_from(view, seen, Kind.FOE.value, build.sight, percept.spin)
    inputs[8] = push_from(view, seen, Kind.FRIEND.value, build.sight, percept.spin)
    inputs[9], inputs[10] = scaled(percept.velocity, 1 / build.speed), scaled(percept.ahead, foe.seen == 0)
    for slot in range(N_INPUTS, len(inputs)):
        inputs[slot] = scaled(push_from(view, seen, N_KINDS + slot - N_INPUTS, 1.2 * build.sight, percept.spin), -1.0)
    scalars[0], scalars[1], scalars[2] = 1.0, weapon_ready(view), foe.seen > 0 and foe.lost == 0
    scalars[3], scalars[4] = size(inputs[1]), missile.seen > 0


@inline
def _weigh(weights: np.ndarray, vectors: np.ndarray) -> complex:
    total = complex(0.0, 0.0)
    for source in range(len(vectors)):
        total += complex(weights[2 * source], weights[2 * source + 1]) * vectors[source]
    return total


@inline
def _weigh_scalars(weights: np.ndarray, scalars: np.ndarray) -> float:
    total = 0.0
    for source in range(N_SCALARS):
        total += weights[source] * scalars[source]
    return total
