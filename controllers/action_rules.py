"""Vardy's action rules (sections 1.1 and 1.3). The paper gives no decoding of the genes, so that is ours.

Rules are tried from the strongest down, and the first candidate wins, so most need no processing. Images are
rows of 16-bit numbers, with a margin at each end for the mask, so that the compiler can vectorise the loops.
"""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np

from gridvision.contract import Controller, Design, Genome, floats_in
from gridvision.kernels import Record, inline, kernel, record
from gridvision.mind import Bars, Panel, Strip
from gridvision.senses import bearing, ray_toward, retina, weapon_ready
from gridvision.settings import setting
from gridvision.sight.eye import MAX_RAYS, Spec, View

MAX_RULES = 62
MAX_MASK = 24
MARGIN = MAX_MASK // 2
TAPS = 2 * MARGIN + 1
LANES = 16  # rows are worked on in whole vectors of this many pixels
ROW = MAX_RAYS + 2 * LANES
BAND = 256  # a pixel as seen is kind × BAND + its distance, rounded up, and at most 100
OUTSIDE = -1  # a pixel beyond the end of a retina that is no ring
FADED = 1e-6  # an activation this small has decayed to zero
LOFTY = 10_000  # above any processed value
NONE = -1
FLAT = 2  # in place of a processed image whose pixels are all alike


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


GENES_PER_RULE = 45


class Deed(IntEnum):
    ACCELERATE = 0
    DECELERATE = 1
    NULL = 2
    SHOOT = 3


# What a gene from -3 to 3 stands for.
RANGES = np.array([0, 1, 2, 3, 5, 9, 99])
DEEDS = np.array([Deed.ACCELERATE] * 2 + [Deed.DECELERATE] * 2 + [Deed.NULL] + [Deed.SHOOT] * 2)

RULE = record(
    importance="f8",
    decay="f8",
    weight="f8",
    target="i8",  # the rule that receives the weight
    threshold="i8",
    deed="i8",
    mask_length="i8",
    mask_sum="i8",
    ranges=("i2", 6),  # by Kind
    colours=("i2", 6),
    taps=("i2", TAPS),  # the mask, its middle at MARGIN
    differential="?",
    enabled="?",
    ring="?",
)

STATE = record(
    thoughts="i8",
    n_pixels="i8",
    direction="i8",
    winner="i8",
    ready="?",
    seen=("i2", (2, ROW)),  # this thought's retina and the last one's, by turns
    translated=("i2", ROW),
    floor=("i2", ROW),  # 0, but -LOFTY past the last pixel, so that the spare lanes never hold the peak
    processed=("i2", (2, ROW)),  # by the mask, and by the mask reversed
)
STATE_SIZE = floats_in(STATE)

# After the state comes one of these for each rule. `strength` is the one with which it last competed.
DRIVE = record(activation="f8", strength="f8")


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    rules, drives = params.view(RULE), memory[STATE_SIZE:].view(DRIVE)
    state = memory[:STATE_SIZE].view(STATE)[0]
    _take_in(state, view, rules[0].ring)
    waiting = 0
    for index in range(len(rules)):
        rule, drive = rules[index], drives[index]
        drive.strength = drive.activation + rule.importance
        drive.activation = drive.activation * (1 - rule.decay) if abs(drive.activation) > FADED else 0.0
        waiting |= int(_may_act(rule, state)) << index
    state.winner = NONE
    while waiting:
        index = _strongest(drives, waiting)
        waiting ^= 1 << index
        rule = rules[index]
        peak, image = process(rule, state)
        if peak > rule.threshold:
            state.winner = index
            drives[rule.target].activation += rule.weight
            if image != FLAT:
                state.direction = _nearest_peak(state.processed[image], peak, state, rule.ring)
            action.turn = bearing(view, state.direction)
            action.forward = 1.0 if rule.deed == Deed.ACCELERATE else -1.0 if rule.deed == Deed.DECELERATE else 0.0
            action.shoot = 1.0 if rule.deed == Deed.SHOOT else 0.0
            return


@inline
def _take_in(state: Record, view: View, ring: bool) -> None:
    """Store the retina. On the first thought the previous retina is the same, and the direction is ahead."""
    kinds, distances = retina(view)
    count = len(kinds)
    state.thoughts += 1
    state.n_pixels, state.ready = count, weapon_ready(view)
    seen = state.seen[state.thoughts & 1]
    for ray in range(count):
        distance = distances[ray] if distances[ray] < 100 else 100.0
        seen[MARGIN + ray] = BAND * np.int32(kinds[ray]) + np.int32(np.ceil(distance))
    for pixel in range(MARGIN + count, _whole_vectors(count + 2 * MARGIN)):
        seen[pixel] = seen[np.uint64(pixel - count)] if ring else OUTSIDE
    for pixel in range(MARGIN - 1, -1, -1):
        seen[pixel] = seen[np.uint64(pixel + count)] if ring else OUTSIDE
    if state.thoughts == 1:
        state.direction = ray_toward(view, 0.0)
        for pixel in range(ROW):
            state.seen[0, pixel], state.floor[pixel] = seen[pixel], 0 if pixel < count else -LOFTY


@inline
def _may_act(rule: Record, state: Record) -> bool:
    return rule.enabled & (state.ready | (rule.deed != Deed.SHOOT))


@inline
def _strongest(drives: np.ndarray, waiting: int) -> int:
    """The strongest of the rules whose bits are set; of equals, the first."""
    best, most = 0, -math.inf
    for index in range(len(drives)):
        strength = drives[index].strength if waiting >> index & 1 else -math.inf
        best = index if strength > most else best
        most = strength if strength > most else most
    return best


@kernel
def process(rule: Record, state: Record) -> tuple[int, int]:
    """Translate and convolve the retina. Return the highest value, and which processed image holds it."""
    now, before = state.seen[state.thoughts & 1], state.seen[~state.thoughts & 1]
    translated, width = state.translated, _whole_vectors(state.n_pixels + 2 * MARGIN)
    any_bits, all_bits = np.int16(0), np.int16(-1)
    if rule.differential:
        for pixel in range(width):
            translated[pixel] = value = np.int16(_translate(rule, now[pixel]) - _translate(rule, before[pixel]))
            any_bits, all_bits = np.int16(any_bits | value), np.int16(all_bits & value)
    else:
        for pixel in range(width):
            translated[pixel] = value = _translate(rule, now[pixel])
            any_bits, all_bits = np.int16(any_bits | value), np.int16(all_bits & value)
    if rule.mask_length == 0 or any_bits == all_bits:
        return rule.mask_sum * int(all_bits), FLAT
    if rule.mask_length <= 9:
        return _convolve_short(rule, state)
    if rule.mask_length <= 17:
        return _convolve_medium(rule, state)
    return _convolve_long(rule, state)


@inline
def _whole_vectors(count: int) -> int:
    return (count + LANES - 1) // LANES * LANES


@inline
def _translate(rule: Record, seen: np.int16) -> np.int16:
    """A pixel's colour: its kind's, if it is within that kind's range, else that of empty."""
    value = np.int16(rule.colours[0] * (seen != OUTSIDE))
    for kind in range(1, 6):
        colour, in_range = rule.colours[kind], np.uint16(seen - BAND * kind) <= np.uint16(rule.ranges[kind])
        value = colour if in_range else value
    return value


def _convolution(reach: int) -> Callable[[Record, Record], tuple[int, int]]:
    """Return the kernel for masks of up to 2 × `reach` + 1 taps. A fixed reach lets the compiler unroll it."""

    @inline
    def convolve(rule: Record, state: Record) -> tuple[int, int]:
        """Sweep the mask along the translated image, and its mirror image too."""
        translated, forward, backward = state.translated, state.processed[0], state.processed[1]
        peak_forward = peak_backward = np.int16(-LOFTY)
        for pixel in range(_whole_vectors(state.n_pixels)):
            one = other = state.floor[pixel]
            for tap in range(MARGIN - reach, MARGIN + reach + 1):
                one = np.int16(one + rule.taps[tap] * translated[pixel + tap])
                other = np.int16(other + rule.taps[TAPS - 1 - tap] * translated[pixel + tap])
            forward[pixel], backward[pixel] = one, other
            peak_forward, peak_backward = max(peak_forward, one), max(peak_backward, other)
        return (int(peak_forward), 0) if peak_forward >= peak_backward else (int(peak_backward), 1)

    return convolve


_convolve_short, _convolve_medium, _convolve_long = _convolution(4), _convolution(8), _convolution(MARGIN)


@inline
def _nearest_peak(image: np.ndarray, peak: int, state: Record, ring: bool) -> int:
    """The maximal pixel nearest to the last direction; of two as near, the one to the right."""
    count = state.n_pixels
    right = left = state.direction
    while image[right] != peak and image[left] != peak:
        right = right + 1 if right + 1 < count else 0 if ring else right
        left = left - 1 if left > 0 else count - 1 if ring else left
    return right if image[right] == peak else left


@kernel
def _decode(genomes: np.ndarray, ring: bool, params: np.ndarray) -> None:
    for row in range(len(genomes)):
        rules = params[row].view(RULE)
        for index in range(len(rules)):
            rule, genes = rules[index], genomes[row][index * GENES_PER_RULE :]
            rule.importance = genes[Gene.IMPORTANCE.value] + 3
            for kind in range(6):
                rule.ranges[kind] = RANGES[genes[Gene.RANGES + kind - 1] + 3] if kind else 0
                rule.colours[kind] = genes[Gene.COLOURS + kind]
            rule.differential = genes[Gene.DIFFERENTIAL.value] > 0
            rule.mask_length = (7 * (genes[Gene.MASK_LENGTH.value] + 3) + genes[Gene.MASK_LENGTH + 1] + 3) // 2
            for tap in range(rule.mask_length):
                rule.taps[MARGIN - rule.mask_length // 2 + tap] = genes[Gene.MASK + tap]
                rule.mask_sum += genes[Gene.MASK + tap]
            rule.threshold = (genes[Gene.THRESHOLD.value] + 1) * abs(genes[Gene.THRESHOLD.value] + 1)
            rule.decay = (genes[Gene.DECAY.value] + 3) / 10
            rule.weight = 2 * genes[Gene.WEIGHT.value]
            rule.target = (index + genes[Gene.DISPLACEMENT.value]) % len(rules)
            rule.deed = DEEDS[genes[Gene.ACTION.value] + 3]
            rule.enabled = genes[Gene.ENABLED.value] > -3
            rule.ring = ring


def mind(params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    """The winning rule's images, and how every rule stood."""
    rules, drives = params.view(RULE), memory[STATE_SIZE:].view(DRIVE)
    state = memory[:STATE_SIZE].view(STATE)[0]
    count, winner = int(state.n_pixels), None if state.winner == NONE else int(state.winner)
    if count == 0:
        return ()
    able = [index for index, rule in enumerate(rules) if _may_act(rule, state)]
    candidates = [index for index in able if process(rules[index], state)[0] > rules[index].threshold]
    translated = processed = np.zeros(count, np.int16)
    if winner is not None:
        peak, image = process(rules[winner], state)
        translated = state.translated[MARGIN : MARGIN + count]
        processed = np.full(count, peak) if image == FLAT else state.processed[image][:count]
    labels = [
        f"{number} {Deed(rule.deed).name.lower() if rule.enabled else 'off'}" for number, rule in enumerate(rules, 1)
    ]
    return (
        Strip("Translated image", translated),
        Strip("Processed image", processed, None if winner is None else int(state.direction)),
        Bars("Rule strength", labels, drives["strength"], winner, candidates),
    )


class ActionRules(Design):
    """Rules that each filter the retina for something, and compete to act toward it."""

    rules: int = setting(4, "How many rules, of 45 genes each.", 1, MAX_RULES)

    def build(self, spec: Spec) -> Controller:
        def decode(genes: np.ndarray) -> np.ndarray:
            params = np.zeros((len(genes), self.rules * floats_in(RULE)))
            _decode(np.require(genes, np.int32, ["C", "A", "W"]), spec.ring, params)
            return params

        return Controller(
            act,
            Genome("integers", self.rules * GENES_PER_RULE, -3, 3),
            memory=STATE_SIZE + self.rules * floats_in(DRIVE),
            decode=decode,
            mind=mind,
            sections=lambda genes: np.arange(len(genes)) // GENES_PER_RULE,
        )
