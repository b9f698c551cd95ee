"""In a kernel, an index, a slice and a range mean what they mean in Python."""

from itertools import product

import numpy as np

from gridvision.jit.kernels import kernel, plain


def digits(row):
    return sum(int(value) * 10**place for place, value in enumerate(row))


@kernel
def sliced(row, start, stop, part):
    for whole, values in enumerate((row[start:stop], row[start:], row[:stop])):
        part[whole] = 0
        for index in range(len(values) - 1, -1, -1):
            part[whole] = 10 * part[whole] + values[index]


@kernel
def swapped(table, y, x):
    table[y, x], table[-1][x] = table[-1, x], table[y][x]
    return table[y, 0] + table.shape[1]


@kernel
def counted(start, stop, step):
    total = 0
    for value in range(start, stop, step):
        total = 7 * total + value
    return total


def test_a_slice_is_cut_to_its_row_and_counts_from_either_end():
    row, part = np.arange(1, 5), np.zeros(3, np.int64)
    for start, stop in product(range(-6, 7), repeat=2):
        sliced(row, start, stop, part)
        assert part.tolist() == [digits(row[start:stop]), digits(row[start:]), digits(row[:stop])]


def test_a_negative_index_counts_from_the_end_of_its_own_axis():
    for y, x in product(range(-3, 3), range(-4, 4)):
        ours, theirs = np.arange(12).reshape(3, 4), np.arange(12).reshape(3, 4)
        assert swapped(ours, y, x) == plain(swapped)(theirs, y, x)
        assert (ours == theirs).all()


def test_a_range_runs_either_way_and_may_be_empty():
    for ends in product(range(-3, 4), range(-3, 4), (-3, -1, 1, 2)):
        assert counted(*ends) == plain(counted)(*ends)
