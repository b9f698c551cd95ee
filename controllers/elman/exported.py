"""The Elman network as it is exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    FAR,
    FIRST_OWN_KIND,
    FOE,
    FOE_MISSILE,
    HAS_PICTURE,
    KIND_COUNT,
    OBSTACLE,
    OWN_KINDS,
    RAYS,
    Action,
    Block,
    Senses,
    bearing,
)
from controllers.export.translation import given
from gridvision.physics.maths import tanh

INPUT_COUNT = given(int)
HIDDEN_COUNT = given(int)
SOURCE_COUNT = INPUT_COUNT + HIDDEN_COUNT
SECTORS = given(int)
FULL_TURN = given(float)  # degrees

# The inputs are the means of these.
BLOCKS: Annotated[list[Block], INPUT_COUNT] = given(list)
# Where each sector begins, in 320ths of a turn from behind.
EDGES: Annotated[list[int], SECTORS] = given(list)


@dataclass(frozen=True)
class Neuron:
    """It gives the tanh of its bias plus its weighted sources."""

    bias: float
    weights: Annotated[list[float], SOURCE_COUNT]


@dataclass(frozen=True)
class Brain:
    hidden: Annotated[list[Neuron], HIDDEN_COUNT]  # from each input, and then from each of these as it last was
    forward: Neuron  # these four are from each hidden unit
    strafe: Neuron
    turn: Neuron
    shoot: Neuron


class Memory:
    sources: Annotated[list[float], SOURCE_COUNT]
    hidden: Annotated[list[float], HIDDEN_COUNT]


def read_rays(senses: Senses, inputs: list[float]) -> None:
    """The inputs are the closeness of a foe in each sector, and then of an obstacle or a foe's missile in each.

    Any kind that the world adds has a further row.
    """
    for slot in range(INPUT_COUNT):
        inputs[slot] = 0.0
    for ray in range(RAYS):
        kind = senses.kinds[ray]
        row = 0 if kind == FOE else 1
        if OWN_KINDS and FIRST_OWN_KIND <= kind < KIND_COUNT:
            row = 2 + kind - FIRST_OWN_KIND
        elif kind < OBSTACLE or kind > FOE_MISSILE:
            continue
        place = (bearing(senses, ray) + 180) * (320 / 360)
        sector = SECTORS - 1
        while sector > 0 and place < EDGES[sector]:
            sector -= 1
        slot = row * SECTORS + sector
        inputs[slot] = max(inputs[slot], 1 - senses.distances[ray] / FAR)


def fire(neuron: Neuron, sources: list[float], count: int) -> float:
    total = neuron.bias
    for source in range(count):
        total += sources[source] * neuron.weights[source]
    return tanh(total)


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    if HAS_PICTURE:
        for slot in range(INPUT_COUNT):
            memory.sources[slot] = senses.picture(BLOCKS[slot])
    else:
        read_rays(senses, memory.sources)
    for unit in range(HIDDEN_COUNT):
        memory.sources[INPUT_COUNT + unit] = memory.hidden[unit]
    for unit in range(HIDDEN_COUNT):
        memory.hidden[unit] = fire(brain.hidden[unit], memory.sources, SOURCE_COUNT)
    forward = fire(brain.forward, memory.hidden, HIDDEN_COUNT)
    strafe = fire(brain.strafe, memory.hidden, HIDDEN_COUNT)
    turn = FULL_TURN * fire(brain.turn, memory.hidden, HIDDEN_COUNT)
    return Action(forward, strafe, turn, fire(brain.shoot, memory.hidden, HIDDEN_COUNT))
