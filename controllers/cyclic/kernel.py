"""Parker and Bryant's cyclic controller (section IV): a ring of jumps, which look, and actions.

Where there is a picture, a jump reads a square of it, as in the paper. Ours: elsewhere it looks for one kind
of thing in an arc of the retina, and a test for presence that finds something also turns the gaze to it.
Without that gaze, programs mostly evolve to spray shots blindly.
"""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np

from controllers.tracking import HANDFUL
from gridvision import as_records, nonnegative
from gridvision.controller import floats_in
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import bits, load, lowest_bit
from gridvision.mind import Arcs, Blocks, Panel, Steps
from gridvision.physics.maths import tanh, wrap
from gridvision.senses import bearing, coarse_retina, colour, distance_along, sight_radius
from gridvision.sight.eye import KIND_MASK, View
from gridvision.sight.picture import Channel
from gridvision.spec import Spec

JUMP_ABOVE, STRONG_BELOW = -0.8, -0.9  # of an instruction's first gene
TURN = 10.0


class Op(IntEnum):
    JUMP = 0
    WEAK = 1
    STRONG = 2


INSTRUCTION = record(
    op="i4",
    target="i4",  # a jump goes there if its test holds
    threshold="f8",
    x="i4",  # the square that it reads
    y="i4",
    size="i4",
    channel="i4",
    centre="f8",  # or the arc
    width="f8",
    kind="i8",
    forward="f8",  # an action
    strafe="f8",
    turn="f8",
    shoot="f8",
)

STATE = record(frame="i8", next="i8", stored="i8")  # `stored` is the stored action's number, from 1; or 0
STATE_SIZE = floats_in(STATE)

# After the state comes one of these for each instruction: how often it ran, and when it last did.
VISIT = record(calls="i8", frame="i8", order="i8", value="f8")

Reader = Callable[[View, Record], tuple[float, float]]  # gives a jump's value, and the bearing of what it found


@kernel
def act_on_picture(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    _run(params, memory, view, action, _read_square)


@kernel
def act_on_retina(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    _run(params, memory, view, action, _read_arc)


@inline
def _run(params: np.ndarray, memory: np.ndarray, view: View, action: Record, read: Reader) -> None:
    """Run to a strong action, or to an instruction already met in this frame."""
    program, visits = as_records(params, INSTRUCTION), as_records(memory[STATE_SIZE:], VISIT)
    state = as_records(memory, STATE)[0]
    state.frame += 1
    at, gaze, order = nonnegative(state.next), 0.0, 0
    while visits[at].frame != state.frame:
        instruction, visit = program[at], visits[at]
        visit.calls += 1
        visit.frame, visit.order = state.frame, order
        order += 1
        if instruction.op == Op.JUMP:
            visit.value, found = read(view, instruction)
            gaze = found if instruction.threshold > 0 and visit.value > 0 else gaze
            if holds(instruction.threshold, visit.value):
                at = nonnegative(instruction.target)
                continue
        else:
            state.stored = at + 1
            if instruction.op == Op.STRONG:
                break
        at = at + 1 if at + 1 < len(program) else 0
    state.next = at + 1 if at + 1 < len(program) else 0
    if state.stored:
        stored = program[nonnegative(state.stored - 1)]
        action.forward, action.strafe, action.shoot = stored.forward, stored.strafe, stored.shoot
        action.turn = wrap(gaze + stored.turn) if gaze else stored.turn  # which alone needs no wrap


@inline
def holds(threshold: float, value: float) -> bool:
    return value >= threshold if threshold >= 0 else value <= -threshold


@inline
def _read_square(view: View, jump: Record) -> tuple[float, float]:
    return colour(view, jump.channel, jump.x, jump.y, jump.size, jump.size), 0.0


@inline
def _read_arc(view: View, jump: Record) -> tuple[float, float]:
    """How close the nearest thing of the jump's kind is in its arc, from 0 for none, and its bearing.

    A thing covers several rays; of those equally near, the one nearest the arc's middle is taken.
    """
    (pixels, count), far = coarse_retina(view), 2 * sight_radius(view)
    nearest, least_off, found = far, 0.0, 0.0
    for at in range(0, count, HANDFUL):
        rays = bits(load(pixels, at, HANDFUL) & KIND_MASK == jump.kind)
        while rays:
            ray, rays = at + lowest_bit(rays), rays & rays - 1
            distance = distance_along(view, ray)
            if distance <= nearest:
                angle = bearing(view, ray)
                off = abs(wrap(angle - jump.centre))
                if off <= jump.width / 2 and (distance < nearest or off < least_off):
                    nearest, least_off, found = distance, off, angle
    return 1 - nearest / far, found


@kernel
def decode(genomes: np.ndarray, width: int, n_kinds: int, params: np.ndarray) -> None:
    for row in range(len(genomes)):
        program = as_records(params[row], INSTRUCTION)
        count = len(program)
        for at in range(count):
            instruction, genes = program[at], genomes[row][at * width :]
            a, b, c = tanh(genes[1]), tanh(genes[2]), tanh(genes[3])
            if genes[0] > JUMP_ABOVE:
                instruction.op = Op.JUMP.value
                instruction.target = (at + int((genes[0] + 0.8) / 1.8 * count % count)) % count
                instruction.threshold = genes[4]
                instruction.size = side = int(2 + 20 * (1 + a))
                instruction.x = math.floor(160 + 155 * _eleventh(b) - side / 2)
                instruction.y = math.floor(120 + 120 * _eleventh(c) - side / 2)
                instruction.channel = _pick(genes[5], 4) if width == 6 else Channel.GREY.value
                instruction.width, instruction.centre = 180 * (1 + a), 180 * (b * b * b)
                instruction.kind = 1 + _pick(genes[3], n_kinds - 1)
            else:
                instruction.op = Op.STRONG.value if genes[0] < STRONG_BELOW else Op.WEAK.value
                instruction.forward, instruction.strafe, instruction.turn = a, b, TURN * c
                instruction.shoot = 1.0 if genes[4] > 0 else 0.0


@inline
def _eleventh(x: float) -> float:
    cube = x * x * x
    return cube * cube * cube * x * x


@inline
def _pick(gene: float, choices: int) -> int:
    """Split -1 to 1 evenly among some choices."""
    return int(min(max((gene + 1) / 2 * choices, 0.0), choices - 1.0))


def in_words(instruction: Record, spec: Spec) -> str:
    """One instruction, as a line of a listing."""
    if instruction.op != Op.JUMP:
        moves = f"forward {instruction.forward:+.2f} strafe {instruction.strafe:+.2f} turn {instruction.turn:+.1f}°"
        return f"{Op(instruction.op).name.lower()}: {moves}{' shoot' if instruction.shoot else ''}"
    if spec.picture:
        side, channel = instruction.size, Channel(instruction.channel).name.lower()
        subject = f"{channel} of {side}×{side} at ({instruction.x}, {instruction.y})"
    else:
        kind = spec.kind_names[instruction.kind].replace("_", " ")
        subject = f"{kind} in {instruction.centre:+.0f}°±{instruction.width / 2:.0f}°"
    test = f"{'≥' if instruction.threshold >= 0 else '≤'} {abs(instruction.threshold):.2f}"
    return f"if {subject} {test} go to {instruction.target}"


def mind(spec: Spec, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    """What was read in the last frame, and the instructions that ran."""
    program, visits = as_records(params, INSTRUCTION), as_records(memory[STATE_SIZE:], VISIT)
    state = as_records(memory, STATE)[0]
    ran = np.flatnonzero((visits["frame"] == state.frame) & (visits["calls"] > 0))
    ran = ran[np.argsort(visits["order"][ran])]
    reads = [(program[at], float(visits[at].value)) for at in ran if program[at].op == Op.JUMP]
    steps = Steps("Instructions run", [(int(at), in_words(program[at], spec)) for at in ran], len(program))
    if spec.picture:
        blocks = [(int(jump.x), int(jump.y), int(jump.size), int(jump.size), value) for jump, value in reads]
        return Blocks("Blocks read", blocks), steps
    return Arcs("Arcs read", [(float(jump.centre), float(jump.width), value) for jump, value in reads]), steps
