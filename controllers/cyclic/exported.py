"""A cyclic program as it is exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import FAR, HAS_PICTURE, HAS_RAYS, RAYS, Action, Block, Senses, bearing
from controllers.export.translation import given
from gridvision.physics.maths import wrap

# What an instruction is.
JUMP, WEAK, STRONG = range(3)
INSTRUCTION_COUNT = given(int)


@dataclass(frozen=True)
class Arc:
    """Where to look for one kind of thing, in degrees to the right of ahead."""

    kind: int
    centre: float
    width: float


@dataclass(frozen=True)
class Instruction:
    """A jump goes to `target` if what it reads is at least `threshold`; or, for a negative one, at most its size.

    The others store their action, and a strong one also ends the decision.
    """

    op: int
    action: Action
    if HAS_RAYS:
        arc: Arc
    if HAS_PICTURE:
        block: Block  # cut to the frame, where a square overhangs it
    if HAS_RAYS or HAS_PICTURE:
        threshold: float
        target: int


@dataclass(frozen=True)
class Brain:
    program: Annotated[list[Instruction], INSTRUCTION_COUNT]


class Memory:
    resume: int  # the instruction at which the next decision begins
    has_stored: bool
    stored: Action  # the last action met, which is repeated until another is
    met: Annotated[list[bool], INSTRUCTION_COUNT]  # in this decision


def read_arc(senses: Senses, arc: Arc) -> tuple[float, float]:
    """Return how close the nearest thing of the arc's kind is, from 0 for none to 1, and its bearing.

    Of rays that are equally short, the one nearest the arc's middle is taken.
    """
    nearest, least_off, found = FAR, 0.0, 0.0
    for ray in range(RAYS):
        if senses.kinds[ray] == arc.kind and senses.distances[ray] <= nearest:
            angle = bearing(senses, ray)
            off = abs(wrap(angle - arc.centre))
            if off <= arc.width / 2 and (senses.distances[ray] < nearest or off < least_off):
                nearest, least_off, found = senses.distances[ray], off, angle
    return 1 - nearest / FAR, found


def holds(threshold: float, value: float) -> bool:
    return value >= threshold if threshold >= 0 else value <= -threshold


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    """Run to a strong action, or to an instruction already met in this decision."""
    for index in range(INSTRUCTION_COUNT):
        memory.met[index] = False
    at = memory.resume
    if HAS_RAYS:
        gaze = 0.0  # the bearing of the last thing found, from which the turn is measured
    while not memory.met[at]:
        memory.met[at] = True
        instruction = brain.program[at]
        if instruction.op != JUMP:
            memory.stored, memory.has_stored = instruction.action, True
            if instruction.op == STRONG:
                break
        elif HAS_RAYS:
            value, found = read_arc(senses, instruction.arc)
            if instruction.threshold > 0 and value > 0:
                gaze = found
            if holds(instruction.threshold, value):
                at = instruction.target
                continue
        elif HAS_PICTURE and holds(instruction.threshold, senses.picture(instruction.block)):
            at = instruction.target
            continue
        at = (at + 1) % INSTRUCTION_COUNT
    memory.resume = (at + 1) % INSTRUCTION_COUNT
    stored = memory.stored
    if HAS_RAYS and memory.has_stored and gaze != 0:
        return Action(stored.forward, stored.strafe, wrap(gaze + stored.turn), stored.shoot)
    return stored
