"""The network of arrows as it is exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import BRISK, FIRST_OWN_KIND, FOE, FRIEND, OBSTACLE, OWN_KINDS, SIGHT, Action, Senses
from controllers.export.tracking import (
    Arrow,
    Percept,
    effort_for,
    limited,
    minus,
    perceive,
    plus,
    push_from,
    scaled,
    size,
    swerve,
    times,
    turn_to,
    unit,
)
from controllers.export.translation import given
from controllers.tracking import WALL_REACH
from gridvision.physics.maths import tanh

INPUT_COUNT = given(int)
HIDDEN_COUNT = given(int)
ARROW_COUNT = INPUT_COUNT + HIDDEN_COUNT if HIDDEN_COUNT else INPUT_COUNT
SCALAR_COUNT = given(int)


@dataclass(frozen=True)
class Neuron:
    weights: Annotated[list[Arrow], ARROW_COUNT]
    gate: Annotated[list[float], SCALAR_COUNT]
    leak: float


@dataclass(frozen=True)
class Brain:
    if HIDDEN_COUNT:
        hidden: Annotated[list[Neuron], HIDDEN_COUNT]
    push: Annotated[list[Arrow], ARROW_COUNT]
    aim: Annotated[list[Arrow], ARROW_COUNT + 1]
    trigger: Annotated[list[float], SCALAR_COUNT]
    trust: float  # the share of a surprise that goes into a foe's place
    agility: float  # and into its velocity


class Memory:
    percept: Percept
    if HIDDEN_COUNT:
        hidden: Annotated[list[Arrow], HIDDEN_COUNT]
    # The network's inputs, its hidden units, and last its push.
    arrows: Annotated[list[Arrow], ARROW_COUNT + 1]
    scalars: Annotated[list[float], SCALAR_COUNT]


def encode_inputs(memory: Memory, senses: Senses) -> None:
    percept = memory.percept
    foe, missile, ahead = percept.foe, percept.missile, percept.ahead
    arrows, scalars = memory.arrows, memory.scalars
    arrows[0] = unit(foe.place)
    arrows[1] = limited(scaled(foe.place, 1 / SIGHT), 2.0)
    arrows[2] = limited(scaled(foe.velocity, 1 / BRISK), 1.0)
    arrows[3] = unit(missile.place)
    arrows[4] = unit(missile.velocity)
    arrows[5] = swerve(missile, percept.velocity)
    arrows[6] = push_from(senses, OBSTACLE, WALL_REACH, ahead)
    arrows[7] = push_from(senses, FOE, SIGHT, ahead)
    arrows[8] = push_from(senses, FRIEND, SIGHT, ahead)
    arrows[9] = scaled(percept.velocity, 1 / BRISK)
    arrows[10] = ahead if foe.seen == 0 else Arrow(0.0, 0.0)
    if OWN_KINDS:
        for own in range(OWN_KINDS):
            arrows[11 + own] = scaled(push_from(senses, FIRST_OWN_KIND + own, 1.2 * SIGHT, ahead), -1.0)
    scalars[0] = 1.0
    scalars[1] = 1.0 if senses.weapon_ready else 0.0
    scalars[2] = 1.0 if foe.seen > 0 and foe.lost == 0 else 0.0
    scalars[3] = size(arrows[1])
    scalars[4] = 1.0 if missile.seen > 0 else 0.0


def weigh(weights: list[Arrow], arrows: list[Arrow], count: int) -> Arrow:
    total = Arrow(0.0, 0.0)
    for source in range(count):
        total = plus(total, times(weights[source], arrows[source]))
    return total


def weigh_scalars(weights: list[float], scalars: list[float]) -> float:
    total = 0.0
    for source in range(SCALAR_COUNT):
        total += weights[source] * scalars[source]
    return total


def recur(brain: Brain, memory: Memory) -> None:
    """Each hidden unit moves toward its gated sum. All of them read the values of the last decision."""
    for index in range(HIDDEN_COUNT):
        neuron = brain.hidden[index]
        gate = 0.5 + 0.5 * tanh(weigh_scalars(neuron.gate, memory.scalars))
        wanted = scaled(limited(weigh(neuron.weights, memory.arrows, ARROW_COUNT), 1.0), gate)
        memory.hidden[index] = plus(memory.hidden[index], scaled(minus(wanted, memory.hidden[index]), neuron.leak))
    for index in range(HIDDEN_COUNT):
        memory.arrows[INPUT_COUNT + index] = memory.hidden[index]


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    perceive(memory.percept, senses, brain.trust, brain.agility)
    encode_inputs(memory, senses)
    if HIDDEN_COUNT:
        recur(brain, memory)
    push = limited(weigh(brain.push, memory.arrows, ARROW_COUNT), 1.0)
    memory.arrows[ARROW_COUNT] = push
    turn = turn_to(memory.percept, weigh(brain.aim, memory.arrows, ARROW_COUNT + 1))
    effort = effort_for(memory.percept, push)
    return Action(effort.x, effort.y, turn, weigh_scalars(brain.trigger, memory.scalars))
