"""How an action rule processes the retina (Vardy, section 1.1): ranges, colours, a difference, and a mask.

All of it is done in lanes, on whole numbers as narrow as will do. A rule's record includes the fields of `FILTER`,
and a body's state those of `IMAGES`.
"""

import numpy as np

from gridvision.jit import simd
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.jit.simd import COUNTING, LANES, Vector, convert, load, lookup, splat, store, where
from gridvision.physics.state import MAX_KINDS
from gridvision.senses import coarse_retina
from gridvision.sight.eye import BEYOND, FAR, KIND_MASK, SQUARE_SHIFT, View
from gridvision.spec import MAX_RAYS

WIDE = 2 * LANES  # pixels that are convolved at once
MAX_MASK = 24
MARGIN = MAX_MASK // 2
FURTHEST = FAR  # the last of the ranges
MOST = 255  # stands for its square, and for that of any distance above the other ranges
LOFTY = 10_000  # above any processed value
FLAT = 2  # in place of a processed image whose pixels are all alike

FILTER = {
    "mask_length": "i8",
    "mask_sum": "i8",
    "ranges": ("u1", MAX_KINDS),  # by kind, of which there are as many as lanes
    "squares": ("u1", MAX_KINDS),  # of those, up to MOST
    "colours": ("i1", MAX_KINDS),
    "taps": ("i2", 2 * MARGIN + 1),  # the mask, its middle at MARGIN
    "even": ("i2", MARGIN + 1),  # the sum of the two taps at each distance from the middle
    "odd": ("i2", MARGIN + 1),  # and their difference
    "differential": "?",
    "ring": "?",
}

IMAGES = {
    "decisions": "i8",
    "n_pixels": "i8",
    "kinds": ("u1", (2, MAX_RAYS)),  # this decision's retina and the last one's, by turns
    "squares": ("u1", (2, MAX_RAYS)),  # of its distances, up to MOST
    "translated": ("i2", MAX_RAYS + 2 * LANES),  # it begins at LANES, which leaves room for a margin at each end
    "floor": ("i2", MAX_RAYS),  # 0, but -LOFTY past the last pixel, so that the spare lanes never hold the peak
    "processed": ("i2", (2, MAX_RAYS)),  # by the mask, and by the mask reversed
}


@inline
def prepare(rule: Record) -> None:
    """Work out the fields that follow from a rule's ranges and taps."""
    for kind in range(MAX_KINDS):
        rule.squares[kind] = min(int(rule.ranges[kind]) * int(rule.ranges[kind]), MOST)
    for offset in range(MARGIN + 1):
        right, left = rule.taps[MARGIN + offset], rule.taps[MARGIN - offset]
        rule.even[offset], rule.odd[offset] = right + left, right - left


@inline
def encode_inputs(state: Record, view: View) -> None:
    """Store the retina, but for what is beyond every range. On the first decision the previous retina is the same."""
    pixels, count = coarse_retina(view)
    state.decisions, state.n_pixels = state.decisions + 1, count
    now = state.decisions & 1
    for at in range(0, count, LANES):
        some = load(pixels, at)
        squares = some >> SQUARE_SHIFT
        store(state.kinds[now], at, convert(where(squares == BEYOND, 0, some), np.uint8) & KIND_MASK)
        store(state.squares[now], at, convert(simd.minimum(squares, MOST), np.uint8))
    if state.decisions == 1:
        for ray in range(MAX_RAYS):
            state.kinds[0, ray], state.squares[0, ray] = state.kinds[1, ray], state.squares[1, ray]
            state.floor[ray] = 0 if ray < count else -LOFTY


@inline
def process(rule: Record, state: Record) -> tuple[int, int]:
    """Translate and convolve the retina. Return the highest value, and which processed image holds it."""
    now, count, translated = state.decisions & 1, state.n_pixels, state.translated
    ranges, colours, differential = load(rule.squares, 0), load(rule.colours, 0), rule.differential
    empty, blank, varied = splat(rule.colours[0]), 0 if differential else rule.colours[0], 0
    for at in range(0, count, LANES):
        values = _translate(ranges, colours, empty, state, now, at)
        if differential:
            values = values - _translate(ranges, colours, empty, state, 1 - now, at)
        store(translated, LANES + at, convert(values, np.int16))
        varied |= simd.bits(values != blank)
    if rule.mask_length == 0 or (not varied and (rule.ring or blank == 0)):
        return rule.mask_sum * int(blank), FLAT
    _add_margins(translated, count, rule.ring)
    return _convolve(rule, state)


@inline
def _translate(ranges: Vector, colours: Vector, empty: Vector, state: Record, retina: int, at: int) -> Vector:
    """A pixel's colour: its kind's, if it is within that kind's range, else that of empty."""
    kinds = load(state.kinds[retina], at)
    return where(load(state.squares[retina], at) <= lookup(ranges, kinds), lookup(colours, kinds), empty)


@inline
def _add_margins(image: np.ndarray, count: int, ring: bool) -> None:
    """A ring goes on round. Beyond the ends of any other retina there is nothing."""
    if not ring:
        store(image, LANES + count, splat(np.int16(0)))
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
    image, reach = state.translated, rule.mask_length >> 1
    peaks_forward = peaks_backward = splat(np.int16(-LOFTY), WIDE)
    for at in range(0, state.n_pixels, WIDE):
        even = load(state.floor, at, WIDE) + load(image, LANES + at, WIDE) * rule.even[0]
        odd = splat(np.int16(0), WIDE)
        for offset in range(1, reach + 1):
            right, left = load(image, LANES + at + offset, WIDE), load(image, LANES + at - offset, WIDE)
            even, odd = even + (right + left) * rule.even[offset], odd + (right - left) * rule.odd[offset]
        forward, backward = (even + odd) >> 1, (even - odd) >> 1
        store(state.processed[0], at, forward)
        store(state.processed[1], at, backward)
        peaks_forward, peaks_backward = simd.maximum(peaks_forward, forward), simd.maximum(peaks_backward, backward)
    peak_forward, peak_backward = simd.highest(peaks_forward), simd.highest(peaks_backward)
    return max(peak_forward, peak_backward), int(peak_backward > peak_forward)


@inline
def nearest_peak(image: np.ndarray, peak: int, start: int, count: int, ring: bool) -> int:
    """The maximal pixel nearest to the last direction; of two as near, the one to the right.

    A pixel's rank is twice its distance, and one more on the left. A retina that is no ring is too far round.
    """
    first, round_trip = splat(np.int16(LOFTY), WIDE), count if ring else 2 * MAX_RAYS
    for at in range(0, count, WIDE):
        right = load(COUNTING, 0, WIDE) + (at - start)
        right = where(right < 0, right + round_trip, right)
        ranks = simd.minimum(2 * right, 2 * round_trip + 1 - 2 * right)
        first = where(load(image, at, WIDE) == peak, simd.minimum(first, ranks), first)
    rank = -simd.highest(0 - first)
    ray = start - (rank >> 1) if rank & 1 else start + (rank >> 1)
    return ray + count if ray < 0 else ray - count if ray >= count else ray
