"""Compiled lanes against their twins, the same functions as plain NumPy."""

import numpy as np
import pytest

from gridvision import compiled
from gridvision.jit.intrinsics import floor, within
from gridvision.jit.simd import (
    LANES,
    bits,
    convert,
    highest,
    highest_bit,
    load,
    lookup,
    lowest_bit,
    maximum,
    minimum,
    splat,
    square_root,
    store,
    total,
    where,
)


def with_any_numbers(row, out):
    one, other = load(row, 1), load(row, LANES + 2)
    store(out[0], 0, one * other - 3 * one + splat(row[0]))
    store(out[1], 0, where((one < other) | (one == 7), 9, minimum(maximum(one, other), 50)))
    return bits(one <= other), bits((one > 20) & (other >= 20)), bits(one != other)


def with_whole_numbers(row, out):
    one, other = load(row, 1), load(row, LANES + 2)
    store(out[0], 0, (one >> 2 | other << 1) & 125)
    store(out[1], 0, convert(convert(one, np.int32) >> 1, np.int16))
    return highest(one), total(convert(other, np.int64)), lowest_bit(bits(one > 0)), highest_bit(bits(one < 100))


def with_reals(row, out):
    one, other = load(row, 1), load(row, LANES + 2) + 0.5
    store(out[0], 0, one / other + 1 / other)
    store(out[1], 0, square_root(maximum(one, 0.0) / 3))


def with_rounding(row, out):
    one = load(row, 1) / 7
    store(out[0], 0, floor(one) + abs(one))
    store(out[1], 0, convert(convert(one, np.int32), np.float64))
    return one[3], one[int(row[0]) & 15], within(int(row[1]), 60)


def with_a_table(row, out):
    store(out[0], 0, lookup(load(row, 1), load(row, LANES + 2) & 15))


def with_more_lanes(row, out):
    many = load(row, 1, 32)
    store(out.ravel(), 0, where(many > 5, 1, minimum(many, load(row, 2, 32)) + splat(row[0], 32)))
    return bits(many < 0), highest(many)


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (with_any_numbers, np.float64),
        (with_any_numbers, np.uint8),
        (with_whole_numbers, np.int16),
        (with_reals, np.float64),
        (with_rounding, np.float64),
        (with_a_table, np.uint8),
        (with_more_lanes, np.int16),
    ],
)
def test_compiled_lanes_give_what_numpy_gives(function, kind):
    fast, rng = compiled(function), np.random.default_rng(0)
    for _ in range(20):
        row = rng.integers(-120, 120, 2 * LANES + 2).astype(kind)
        ours, twins = np.zeros((2, 2, LANES), kind)
        assert fast(row, ours) == function(row, twins)
        assert np.array_equal(ours, twins)


@pytest.mark.parametrize("prepare", [compiled, lambda function: function], ids=["compiled", "plain"])
def test_lanes_past_either_end_of_a_row_are_refused_where_indices_are_checked(prepare):
    last = prepare(lambda row, at: highest(load(row, at)))
    row = np.arange(LANES + 2)
    assert last(row, 2) == LANES + 1
    for at in (-1, 3):
        with pytest.raises(IndexError):
            last(row, at)
