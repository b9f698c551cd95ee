"""Vardy's action rules (sections 1.1 and 1.3). The paper gives no decoding of the genes, so that is ours.

Rules are tried from the strongest down, and the first candidate wins, so most need no processing. Images are
rows of 16-bit numbers, with a margin at each end for the mask, and are worked on in lanes.
"""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from gridvision.contract import Controller, Design, Genome, floats_in
from gridvision.kernels import Record, inline, kernel, record
from gridvision.lanes import (
    LANES,
    Lanes,
    bits,
    choose,
    convert,
    greater,
    highest,
    lesser,
    load,
    spread,
    store,
    whole_lanes,
)
from gridvision.mind import Bars, Panel, Strip
from gridvision.senses import bearing, coarse_retina, ray_toward, weapon_ready
from gridvision.settings import setting
from gridvision.sight.eye import CELLS_SHIFT, KIND_BITS, MAX_RAYS, Spec, View

MAX_RULES = 62
MAX_MASK = 24
MARGIN = MAX_MASK // 2
TAPS = 2 * MARGIN + 1
ROW = MAX_RAYS + 3 * LANES  # a translated image begins at LANES, which leaves room for a margin
BAND = 32  # a pixel as seen is a byte: kind × BAND + its distance in whole cells, graded
NEAR, VAST = 10, 20  # the grades of distances past all ranges but the last, and past that too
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
FURTHEST = 99
RANGES = np.array([0, 1, 2, 3, 5, 9, FURTHEST])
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
    # The same three, with each number repeated in every lane.
    grades=("u1", (6, LANES)),
    shades=("i1", (6, LANES)),
    even=("i2", (MARGIN + 1) * LANES),  # the sum of the two taps at each distance from the middle
    odd=("i2", (MARGIN + 1) * LANES),  # and their difference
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
    seen=("u1", (2, MAX_RAYS)),  # this thought's retina and the last one's, by turns
    translated=("i2", ROW),
    floor=("i2", MAX_RAYS),  # 0, but -LOFTY past the last pixel, so that the spare lanes never hold the peak
    processed=("i2", (2, MAX_RAYS)),  # by the mask, and by the mask reversed
)
STATE_SIZE = floats_in(STATE)

# After the state comes one of these for each rule. `strength` is the one with which it last competed.
DRIVE = record(activation="f8", strength="f8")


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    rules, drives = params.view(RULE), memory[STATE_SIZE:].view(DRIVE)
    state = memory[:STATE_SIZE].view(STATE)[0]
    _take_in(state, view)
    waiting = 0
    for index in range(len(rules)):
        rule, drive = rules[index], drives[index]
        drive.strength = drive.activation + rule.importance
        faded = drive.activation * (1 - rule.decay)
        drive.activation = faded if abs(drive.activation) > FADED else 0.0
        waiting |= int(_may_act(rule, state)) << index
    state.winner = NONE
    while waiting:
        index = _strongest(drives, waiting)
        waiting ^= 1 << index
        rule = rules[index]
        peak, image = _process(rule, state)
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
def _take_in(state: Record, view: View) -> None:
    """Store the retina. On the first thought the previous retina is the same, and the direction is ahead."""
    pixels, count = coarse_retina(view)
    state.thoughts += 1
    state.n_pixels, state.ready = count, weapon_ready(view)
    seen = state.seen[state.thoughts & 1]
    for at in range(0, count, LANES):
        kinds, cells = load(pixels, at) & KIND_BITS, load(pixels, at) >> CELLS_SHIFT
        store(seen, at, convert(kinds * BAND + choose(cells > FURTHEST, VAST, lesser(cells, NEAR)), np.uint8))
    if state.thoughts == 1:
        state.direction = ray_toward(view, 0.0)
        for pixel in range(whole_lanes(count)):
            state.seen[0, pixel], state.floor[pixel] = seen[pixel], 0 if pixel < count else -LOFTY


@inline
def _may_act(rule: Record, state: Record) -> bool:
    return rule.enabled & (state.ready | (rule.deed != Deed.SHOOT))


@inline
def _strongest(drives: np.ndarray, waiting: int) -> int:
    """The strongest of the rules whose bits are set; of equals, the first."""
    best, most = 0, -math.inf
    for index in range(len(drives)):
        strength = drives[index].strength
        stronger = (strength > most) & (waiting >> index & 1 == 1)
        best, most = index if stronger else best, strength if stronger else most
    return best


@inline
def _process(rule: Record, state: Record) -> tuple[int, int]:
    """Translate and convolve the retina. Return the highest value, and which processed image holds it."""
    now, before = state.seen[state.thoughts & 1], state.seen[~state.thoughts & 1]
    translated, count = state.translated, state.n_pixels
    blank, varied = 0 if rule.differential else rule.colours[0], 0
    if rule.differential:
        for at in range(0, count, LANES):
            values = _translate(rule, load(now, at)) - _translate(rule, load(before, at))
            store(translated, LANES + at, convert(values, np.int16))
            varied |= bits(values != 0)
    else:
        for at in range(0, count, LANES):
            values = _translate(rule, load(now, at))
            store(translated, LANES + at, convert(values, np.int16))
            varied |= bits(values != blank)
    if rule.mask_length == 0 or (not varied and (rule.ring or blank == 0)):
        return rule.mask_sum * int(blank), FLAT
    _add_margins(translated, count, rule.ring)
    return _convolve(rule, state)


process = kernel(_process)  # for a mind to call


@inline
def _translate(rule: Record, seen: Lanes) -> Lanes:
    """A pixel's colour: its kind's, if it is within that kind's range, else that of empty."""
    values = load(rule.shades[0], 0)
    for kind in range(1, 6):
        values = choose(seen - BAND * kind <= load(rule.grades[kind], 0), load(rule.shades[kind], 0), values)
    return values


@inline
def _add_margins(image: np.ndarray, count: int, ring: bool) -> None:
    """A ring goes on round. Beyond the ends of any other retina there is nothing."""
    if not ring:
        store(image, LANES + count, spread(np.int16(0)))
    elif count >= LANES:
        store(image, 0, load(image, count))
        store(image, LANES + count, load(image, LANES))
    else:
        for pixel in range(MARGIN):
            image[LANES + count + pixel] = image[LANES + pixel]
            image[LANES - 1 - pixel] = image[LANES - 1 - pixel + count]


@inline
def _convolve(rule: Record, state: Record) -> tuple[int, int]:
    """Sweep the mask along the translated image, and its mirror image too.

    The two share the mask's even part, and take its odd part with opposite signs, which halves the multiplying.
    """
    image, peaks_forward, peaks_backward = state.translated, spread(np.int16(-LOFTY)), spread(np.int16(-LOFTY))
    for at in range(0, state.n_pixels, LANES):
        even = load(state.floor, at) + load(image, LANES + at) * load(rule.even, 0)
        odd = spread(np.int16(0))
        for offset in range(1, rule.mask_length // 2 + 1):
            right, left = load(image, LANES + at + offset), load(image, LANES + at - offset)
            even = even + (right + left) * load(rule.even, LANES * offset)
            odd = odd + (right - left) * load(rule.odd, LANES * offset)
        forward, backward = (even + odd) >> 1, (even - odd) >> 1
        store(state.processed[0], at, forward)
        store(state.processed[1], at, backward)
        peaks_forward, peaks_backward = greater(peaks_forward, forward), greater(peaks_backward, backward)
    peak_forward, peak_backward = highest(peaks_forward), highest(peaks_backward)
    return max(peak_forward, peak_backward), int(peak_backward > peak_forward)


@inline
def _nearest_peak(image: np.ndarray, peak: int, state: Record, ring: bool) -> int:
    """The maximal pixel nearest to the last direction; of two as near, the one to the right."""
    count = state.n_pixels
    right = left = state.direction
    while (image[np.uint64(right)] != peak) & (image[np.uint64(left)] != peak):
        right = right + 1 if right + 1 < count else 0 if ring else right
        left = left - 1 if left > 0 else count - 1 if ring else left
    return right if image[np.uint64(right)] == peak else left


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
            _spread_over_lanes(rule)
            rule.threshold = (genes[Gene.THRESHOLD.value] + 1) * abs(genes[Gene.THRESHOLD.value] + 1)
            rule.decay = (genes[Gene.DECAY.value] + 3) / 10
            rule.weight = 2 * genes[Gene.WEIGHT.value]
            rule.target = (index + genes[Gene.DISPLACEMENT.value]) % len(rules)
            rule.deed = DEEDS[genes[Gene.ACTION.value] + 3]
            rule.enabled = genes[Gene.ENABLED.value] > -3
            rule.ring = ring


@inline
def _spread_over_lanes(rule: Record) -> None:
    for kind in range(6):
        store(rule.grades[kind], 0, spread(np.uint8(min(rule.ranges[kind], NEAR))))
        store(rule.shades[kind], 0, spread(np.int8(rule.colours[kind])))
    for offset in range(MARGIN + 1):
        right, left = rule.taps[MARGIN + offset], rule.taps[MARGIN - offset]
        store(rule.even, LANES * offset, spread(np.int16(right + left)))
        store(rule.odd, LANES * offset, spread(np.int16(right - left)))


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
        translated = state.translated[LANES : LANES + count]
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
