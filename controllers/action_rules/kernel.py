"""Vardy's action rules (sections 1.1 and 1.3). The paper gives no decoding of the genes, so that is ours.

Rules are tried from the strongest down, and the first candidate wins, so most need no processing.
"""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from controllers.action_rules.filters import (
    FILTER,
    FLAT,
    FURTHEST,
    IMAGES,
    MARGIN,
    encode_inputs,
    nearest_peak,
    prepare,
    process,
)
from gridvision import as_records, nonnegative
from gridvision.controller import floats_in
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import LANES
from gridvision.mind import Bars, Panel, Strip
from gridvision.physics.maths import direction
from gridvision.physics.state import N_KINDS
from gridvision.senses import bearing, ray_toward, weapon_ready
from gridvision.sight.eye import View
from gridvision.spec import Spec

MAX_RULES = 62
FADED = 1e-6  # an activation this small has decayed to zero
NONE = -1
_BARRED = np.array([-math.inf, 0.0])  # added to a rule's strength, as its bit is clear or set


class Gene(IntEnum):
    """Where each field begins among a rule's genes."""

    IMPORTANCE = 0
    RANGES = 1
    COLOURS = 6
    DIFFERENTIAL = 12
    MASK_LENGTH = 13
    MASK = 15
    THRESHOLD = 39
    DECAY = 40
    WEIGHT = 41
    DISPLACEMENT = 42
    ACTION = 43
    ENABLED = 44


GENES_PER_RULE = 45  # and after those, a range and a colour for each of a world's own kinds


class RuleAction(IntEnum):
    ACCELERATE = 0
    DECELERATE = 1
    NULL = 2
    SHOOT = 3


# What a gene from -3 to 3 stands for.
RANGES = np.array([0, 1, 2, 3, 5, 9, FURTHEST])
RULE_ACTIONS = np.array(
    [RuleAction.ACCELERATE] * 2 + [RuleAction.DECELERATE] * 2 + [RuleAction.NULL] + [RuleAction.SHOOT] * 2
)

RULE = record(
    importance="f8",
    decay="f8",
    weight="f8",
    target="i8",  # the rule that receives the weight
    threshold="i8",
    action="i8",
    bit=("i8", 2),  # its own, or 0 if it may not act: while the weapon is not ready, and while it is
    rivals="i8",  # the bits of the rules with which it competes
    enabled="?",
    apart="?",  # whether it is a shooting rule that competes only with its like
    **FILTER,
)

# The ray and the rule that last won; and the same among the rules that are apart.
STATE = record(direction="i8", winner="i8", aim="i8", shooter="i8", ready="?", **IMAGES)
STATE_SIZE = floats_in(STATE)

# After the state comes one of these for each rule. `strength` is the one with which it last competed.
DRIVE = record(activation="f8", strength="f8")


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    rules, drives = as_records(params, RULE), as_records(memory[STATE_SIZE:], DRIVE)
    state = as_records(memory, STATE)[0]
    state.ready = weapon_ready(view)
    waiting, ready = 0, int(state.ready)  # a bit for each rule that may yet act
    for index in range(len(rules)):
        rule, drive = rules[index], drives[index]
        drive.strength = drive.activation + rule.importance
        faded = drive.activation * (1 - rule.decay)
        drive.activation = faded if abs(drive.activation) > FADED else 0.0
        waiting |= rule.bit[ready]
    encode_inputs(state, view)
    if state.decisions == 1:
        state.direction = state.aim = ray_toward(view, 0.0)
    state.winner = state.shooter = NONE
    while waiting:
        index = nonnegative(_strongest(drives, waiting))
        waiting ^= 1 << index
        rule = rules[index]
        peak, image = process(rule, state)
        if peak > rule.threshold:
            drives[nonnegative(rule.target)].activation += rule.weight
            ray = state.aim if rule.apart else state.direction
            if image != FLAT:
                ray = nearest_peak(state.processed[nonnegative(image)], peak, ray, state.n_pixels, rule.ring)
            if rule.apart:
                state.shooter, state.aim = index, ray
            else:
                state.winner, state.direction = index, ray
            waiting &= ~rule.rivals
    if state.winner != NONE:
        chosen = rules[nonnegative(state.winner)].action
        action.turn, action.shoot = bearing(view, state.direction), 1.0 if chosen == RuleAction.SHOOT else 0.0
        action.forward = 1.0 if chosen == RuleAction.ACCELERATE else -1.0 if chosen == RuleAction.DECELERATE else 0.0
    if state.shooter != NONE:
        effort, (ahead, right) = action.forward, direction(action.turn - bearing(view, state.aim))
        action.forward, action.strafe = effort * ahead, effort * right
        action.turn, action.shoot = bearing(view, state.aim), 1.0


@inline
def _strongest(drives: np.ndarray, waiting: int) -> int:
    """The strongest of the rules whose bits are set; of equals, the first."""
    best, most = 0, -math.inf
    for index in range(len(drives)):
        strength = drives[index].strength + _BARRED[waiting >> index & 1]
        best, most = index if strength > most else best, max(most, strength)
    return best


@kernel
def decode(genomes: np.ndarray, ring: bool, n_kinds: int, shoot_apart: bool, params: np.ndarray) -> None:
    for row in range(len(genomes)):
        rules, apart = as_records(params[row], RULE), 0
        for index in range(len(rules)):
            rule, genes = rules[index], genomes[row][index * (genomes.shape[1] // len(rules)) :]
            rule.importance = genes[Gene.IMPORTANCE.value] + 3
            for kind in range(N_KINDS):
                rule.ranges[kind] = RANGES[genes[Gene.RANGES + kind - 1] + 3] if kind else 0
                rule.colours[kind] = genes[Gene.COLOURS + kind]
            for kind in range(N_KINDS, n_kinds):
                own = GENES_PER_RULE + 2 * (kind - N_KINDS)
                rule.ranges[kind], rule.colours[kind] = RANGES[genes[own] + 3], genes[own + 1]
            rule.differential = genes[Gene.DIFFERENTIAL.value] > 0
            rule.mask_length = (7 * (genes[Gene.MASK_LENGTH.value] + 3) + genes[Gene.MASK_LENGTH + 1] + 3) // 2
            for tap in range(rule.mask_length):
                rule.taps[MARGIN - rule.mask_length // 2 + tap] = genes[Gene.MASK + tap]
                rule.mask_sum += genes[Gene.MASK + tap]
            prepare(rule)
            rule.threshold = (genes[Gene.THRESHOLD.value] + 1) * abs(genes[Gene.THRESHOLD.value] + 1)
            rule.decay = (genes[Gene.DECAY.value] + 3) / 10
            rule.weight = 2 * genes[Gene.WEIGHT.value]
            rule.target = (index + genes[Gene.DISPLACEMENT.value]) % len(rules)
            rule.action = RULE_ACTIONS[genes[Gene.ACTION.value] + 3]
            rule.enabled = genes[Gene.ENABLED.value] > -3
            rule.ring, rule.apart = ring, shoot_apart and rule.action == RuleAction.SHOOT
            rule.bit[1] = int(rule.enabled) << index
            rule.bit[0] = 0 if rule.action == RuleAction.SHOOT else rule.bit[1]
            apart |= int(rule.apart) << index
        for index in range(len(rules)):
            rules[index].rivals = apart if rules[index].apart else ~apart


def genes_per_rule(spec: Spec) -> int:
    return GENES_PER_RULE + 2 * len(spec.kinds)


def places_of(kind: int) -> tuple[int, int]:
    """Where a kind's range and its colour are among a rule's genes."""
    own = GENES_PER_RULE + 2 * (kind - N_KINDS)
    return (Gene.RANGES + kind - 1, Gene.COLOURS + kind) if kind < N_KINDS else (own, own + 1)


_process = kernel(process)  # for a mind to call


def mind(params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    """The winning rule's images, and how every rule stood."""
    rules, drives = as_records(params, RULE), as_records(memory[STATE_SIZE:], DRIVE)
    state = as_records(memory, STATE)[0]
    shown, ray = (state.winner, state.direction) if state.shooter == NONE else (state.shooter, state.aim)
    count, winner = int(state.n_pixels), None if shown == NONE else int(shown)
    if count == 0:
        return ()
    able = [index for index, rule in enumerate(rules) if rule.bit[int(state.ready)]]
    candidates = [index for index in able if _process(rules[index], state)[0] > rules[index].threshold]
    translated = processed = np.zeros(count, np.int16)
    if winner is not None:
        peak, image = _process(rules[winner], state)
        translated = state.translated[LANES : LANES + count]
        processed = np.full(count, peak) if image == FLAT else state.processed[image][:count]
    labels = [
        f"{number} {RuleAction(rule.action).name.lower() if rule.enabled else 'off'}"
        for number, rule in enumerate(rules, 1)
    ]
    return (
        Strip("Translated image", translated),
        Strip("Processed image", processed, None if winner is None else int(ray)),
        Bars("Rule strength", labels, drives["strength"], winner, candidates),
    )
