import io
import os
import threading
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pytest

from evolution.workers.evaluators import Threads


@dataclass
class Squares:
    numbers: np.ndarray
    before: object = lambda numbers: None

    def __len__(self):
        return len(self.numbers)

    def part(self, start, stop):
        return replace(self, numbers=self.numbers[start:stop])

    def run(self):
        self.before(self.numbers)
        return self.numbers**2


@pytest.mark.parametrize("workers", [1, 2, 7])
def test_results_come_back_whole_and_in_order_however_many_work(workers):
    with closing(Threads(workers)) as threads:
        futures = {count: threads.submit(Squares(np.arange(count))) for count in (1, 3, 100)}
        for count, future in futures.items():
            assert future.result().tolist() == [number**2 for number in range(count)]


def test_one_job_is_shared_among_the_workers():
    meeting = threading.Barrier(3, timeout=30)
    with closing(Threads(3)) as threads:
        assert threads.submit(Squares(np.arange(3), lambda _: meeting.wait())).result().tolist() == [0, 1, 4]


def test_parts_shrink_as_the_work_runs_out(monkeypatch):
    monkeypatch.setattr("evolution.workers.evaluators.SHORTEST_PART", 0)
    sizes = {}
    with closing(Threads(2)) as threads:
        threads.submit(Squares(np.arange(1000), lambda numbers: sizes.update({numbers[0]: len(numbers)}))).result()
    assert sum(sizes.values()) == 1000
    assert max(sizes.values()) > 10 * sizes[999]


def test_the_first_episode_that_fails_gives_the_error():
    def fail(numbers):
        if numbers.max() >= 2:
            raise ValueError(numbers[numbers >= 2][0])

    with closing(Threads(4)) as threads, pytest.raises(ValueError, match=r"^2$"):
        threads.submit(Squares(np.arange(8), fail)).result()


def test_closing_drops_the_work_that_is_left():
    threads = Threads(1)
    with pytest.raises(CancelledError):
        threads.submit(Squares(np.arange(100), lambda _: threads.close())).result()


def test_a_containers_quota_decides_the_number_of_workers(monkeypatch):
    quota, exists, real_open = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))
    monkeypatch.setattr(
        "builtins.open",
        lambda path, *a, **k: io.StringIO("200000 100000") if path == quota else real_open(path, *a, **k),
    )
    assert Threads().workers == 2


def test_closing_frees_a_thread_from_an_endless_loop(monkeypatch):
    monkeypatch.setattr("evolution.workers.evaluators.GRACE_PERIOD", 0)
    started, given_up = threading.Event(), []

    class Endless(list):
        def part(self, start, stop):
            return self

        def run(self):
            started.set()
            while not given_up:
                pass

    threads = Threads(1)
    future = threads.submit(Endless([0]))
    started.wait()
    threads.close()
    try:
        assert isinstance(future.exception(timeout=60), SystemExit)
    finally:
        given_up.append(True)
