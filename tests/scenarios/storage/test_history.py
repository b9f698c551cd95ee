import numpy as np
import pytest

from evolution import Generation
from scenarios.storage.history import History


def generations(first, stop, mean=0.0):
    return [Generation(number, (mean,), (1.0,), (np.array([number]),), 1.0, number) for number in range(first, stop)]


def test_generations_written_in_any_portions_are_read_back_across_blocks(tmp_path):
    for portion in ((0, 1), (1, 100), (100, 101), (101, 350)):
        History(tmp_path).extend(generations(*portion))
    assert list(History(tmp_path)) == generations(0, 350)


@pytest.mark.parametrize("length", [0, 1, 99, 100, 101, 250])
def test_a_history_that_was_cut_goes_on_from_there(tmp_path, length):
    history = History(tmp_path)
    history.extend(generations(0, 250))
    history.cut(length)
    assert len(history) == length
    history.extend(generations(length, 260, mean=7.0))
    assert list(history) == generations(0, length) + generations(length, 260, mean=7.0)


def test_a_reader_sees_what_a_running_evolution_adds(tmp_path):
    writer, reader = History(tmp_path), History(tmp_path)
    for number in range(3):
        writer.extend(generations(number, number + 1))
        assert reader[len(reader) - 1].number == number
