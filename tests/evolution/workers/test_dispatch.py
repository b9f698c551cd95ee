"""The dispatcher, with workers and a clock that are only simulated."""

import pickle
from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.workers.dispatch import SHORTEST_TASK, Dispatcher, Submission
from evolution.workers.evaluators import MAX_CRASHES, ClusterError, WorkerCrashError, outcome_of

LATENCY = 0.01


@dataclass
class Squares:
    numbers: range

    def __len__(self):
        return len(self.numbers)

    def part(self, start, stop):
        return Squares(self.numbers[start:stop])

    def run(self):
        if 1313 in self.numbers:
            raise ValueError("unlucky")
        return np.array(self.numbers) ** 2


class Simulation:
    """Each worker has one thread, and a fixed cost for an episode."""

    def __init__(self, **costs):
        self.dispatcher, self.now, self.out, self.sent = Dispatcher(), 0.0, {}, []
        self.costs, self.free_at = {}, Counter()
        for name, cost in costs.items():
            self.join(name, cost)

    def join(self, name, cost):
        self.costs[name] = cost
        self.dispatcher.join(name, 1)

    def kill(self, name):
        self.dispatcher.leave(self.dispatcher.workers[name])

    def submit(self, numbers):
        self.dispatcher.add(submission := Submission(Future(), Squares(numbers)))
        return submission.future

    def send(self):
        for task in self.dispatcher.due(self.now):
            name = task.worker.address
            self.free_at[name] = max(self.free_at[name], self.now + LATENCY) + task.episodes * self.costs[name]
            self.out[task] = self.free_at[name] + LATENCY
            self.sent.append(task)

    def step(self):
        self.send()
        self.now = min([self.now + 0.1, *self.out.values()])
        for task in [task for task, back in self.out.items() if back <= self.now]:
            del self.out[task]
            outcomes = [outcome_of(pickle.dumps(part.function)) for part in task.parts]
            self.dispatcher.finish(task, outcomes, task.episodes * self.costs[task.worker.address])

    def settle(self, *futures):
        while not all(future.done() for future in futures):
            assert self.now < 1000
            self.step()

    def seconds_for(self, batches, in_flight=3, submission="birth"):
        """Keep some batches of 16 out, as a run does."""
        pending = []
        for _ in range(batches):
            pending += [self.submit(range(16)) for _ in range(in_flight - len(pending))]
            awaited = pending if submission == "arrival" else pending[:1]
            while not (done := [future for future in awaited if future.done()]):
                self.step()
            pending.remove(done[0])
        return self.now


@given(
    sizes=st.lists(st.integers(1, 60), min_size=1, max_size=6),
    costs=st.lists(st.sampled_from([0.0001, 0.01, 0.3]), min_size=1, max_size=4),
    deaths=st.lists(st.integers(0, 6), max_size=MAX_CRASHES - 1),
)
def test_each_episode_is_counted_once_whoever_dies(sizes, costs, deaths):
    cluster = Simulation(**{f"first{index}": cost for index, cost in enumerate(costs)})
    futures = [cluster.submit(range(size)) for size in sizes]
    for index, steps in enumerate(deaths):
        for _ in range(steps):
            cluster.step()
        cluster.kill(next(iter(cluster.dispatcher.workers)))
        cluster.join(f"later{index}", 0.01)
    cluster.settle(*futures)
    assert [future.result().tolist() for future in futures] == [[n * n for n in range(size)] for size in sizes]


def test_work_that_kills_every_worker_fails_at_last():
    cluster = Simulation()
    future = cluster.submit(range(1))
    for index in range(MAX_CRASHES):
        assert not future.done()
        cluster.join(str(index), 0.01)
        cluster.send()
        cluster.kill(str(index))
    assert isinstance(future.exception(0), WorkerCrashError)


def test_an_error_fails_only_its_own_job():
    cluster = Simulation(one=0.0001)
    cluster.settle(cluster.submit(range(1000)))
    good, bad = cluster.submit(range(3)), cluster.submit(range(1312, 1315))
    cluster.settle(good, bad)
    assert len(cluster.sent[-1].parts) == 2
    assert good.result().tolist() == [0, 1, 4]
    assert str(bad.exception()) == "unlucky"


def test_a_frozen_workers_task_is_repeated_by_another():
    cluster = Simulation(frozen=1e9, well=0.01)
    cluster.settle(cluster.submit(range(50)))
    assert cluster.now < 2


def test_a_call_is_never_queued_behind_another():
    cluster = Simulation(one=0.01)
    for _ in range(2):
        cluster.dispatcher.add(Submission(Future(), call=int))
    assert len(list(cluster.dispatcher.due(0))) == 1


def test_abandoning_fails_what_is_out_and_what_is_queued():
    cluster = Simulation(one=0.01)
    futures = [cluster.submit(range(1)) for _ in range(5)]
    cluster.send()
    cluster.dispatcher.abandon(error := ClusterError())
    assert all(future.exception(0) is error for future in futures)


def test_cheap_batches_share_a_task():
    cluster = Simulation(one=0.0005)
    cluster.seconds_for(300, in_flight=40)
    assert np.median([task.episodes * 0.0005 for task in cluster.sent]) >= SHORTEST_TASK * 0.9


def test_more_workers_than_children_all_get_work():
    cluster = Simulation(**{f"worker{index}": 0.2 for index in range(8)})
    cluster.settle(cluster.submit(range(100, 108)))
    assert len({task.worker for task in cluster.sent}) == 8


@pytest.mark.parametrize("cost", [0.005, 0.05, 0.5])
def test_two_workers_nearly_halve_the_time(cost):
    assert Simulation(one=cost).seconds_for(60) / Simulation(one=cost, two=cost).seconds_for(60) > 1.8


@pytest.mark.parametrize("cost", [0.005, 0.05, 0.5])
def test_a_slow_worker_only_helps_in_order_of_arrival(cost):
    alone, helped = Simulation(fast=cost), Simulation(slow=10 * cost, fast=cost)
    assert helped.seconds_for(60, submission="arrival") < alone.seconds_for(60, submission="arrival")
