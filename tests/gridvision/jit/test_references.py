from typing import NamedTuple

import numpy as np

from gridvision.jit.kernels import kernel
from gridvision.jit.records import Record, record
from gridvision.jit.references import passed_by_reference, unpack, with_first

COUNTER = record(total="f8")


@passed_by_reference
class Sums(NamedTuple):
    counter: Record
    terms: np.ndarray


@kernel
def add_up(sums):
    for index in range(len(sums.terms)):
        sums.counter.total += sums.terms[index]


@kernel
def add_up_in_each(arrays):
    sums = unpack(Sums, arrays)
    add_up(sums)
    for index in range(len(arrays[0])):
        sums = with_first(sums, arrays[0][index])
        add_up(sums)


def test_a_kernel_given_one_from_python_writes_through_it():
    counters = np.zeros(1, COUNTER)
    add_up(unpack(Sums, (counters, np.array([1.0, 2.0]))))
    assert counters["total"].tolist() == [3]


def test_a_kernel_unpacks_one_and_changes_its_first_field_as_plain_python_does():
    compiled, plain = np.zeros((2, 3), COUNTER)
    add_up_in_each((compiled, np.array([1.0, 2.0])))
    getattr(add_up_in_each, "py_func", add_up_in_each)((plain, np.array([1.0, 2.0])))
    assert compiled["total"].tolist() == plain["total"].tolist() == [6, 3, 3]
