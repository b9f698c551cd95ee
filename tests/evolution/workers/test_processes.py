import os
import sys
from contextlib import closing
from functools import partial

import pytest

from evolution.workers.evaluators import WorkerCrashError
from evolution.workers.processes import Processes


@pytest.fixture(scope="module")
def processes():
    with closing(Processes(1)) as evaluator:
        yield evaluator


def test_calls_share_one_other_process(processes):
    first, second = (processes.call(os.getpid).result() for _ in range(2))
    assert first == second != os.getpid()


def test_printing_does_not_spoil_the_answer(processes):
    assert processes.call(partial(os.write, 1, b"hello\n")).result() == 6


def test_no_file_in_the_current_folder_is_run(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each not in ("", ".")])
    with closing(Processes(1)) as processes:
        assert processes.call(partial(int, "12")).result() == 12


def test_an_error_comes_back(processes):
    with pytest.raises(ValueError, match="twelve"):
        processes.call(partial(int, "twelve")).result()


def test_a_call_is_made_again_if_its_process_dies(processes, tmp_path):
    flag = tmp_path / "flag"
    die_once = partial(eval, "7 if flag.exists() else flag.touch() or leave(1)", {"flag": flag, "leave": os._exit})
    assert processes.call(die_once).result() == 7


def test_a_call_that_always_kills_is_given_up(processes, monkeypatch):
    monkeypatch.setattr("evolution.workers.processes.MAX_CRASHES", 1)
    with pytest.raises(WorkerCrashError):
        processes.call(partial(os._exit, 1)).result()
