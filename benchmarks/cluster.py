"""A real dask cluster on this machine: the gain from a second worker, a slow worker's effect, and the overheads."""

import argparse
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median

import psutil
from distributed import Client
from machine import describe

import scenarios
from evolution.workers.dispatch import LONGEST_TASK
from scenarios.play.jobs import connect

LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WARM_UP = 1.5  # seconds of each run that are not counted

# Plain Python, and it never thrusts, so every episode costs the same whatever has evolved.
PILOT = """
from gridvision import Controller, Genome, retina

def act(params, memory, view, action):
    kinds, distances = retina(view)
    action.turn = sum(weight * distance for weight, distance in zip(params, distances))

controls = Controller(act, Genome("reals", 8))
"""


class Enough(Exception):
    pass


class Dask:
    """The `dask scheduler` command, and single-threaded `dask worker` commands."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        file = folder / "scheduler.json"
        self.scheduler = stack.enter_context(self._running("scheduler", "--port", "0", "--scheduler-file", str(file)))
        while not (file.exists() and file.read_bytes().rstrip().endswith(b"}")):
            time.sleep(0.1)
        self.address = json.loads(file.read_bytes())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    @contextmanager
    def worker(self) -> Iterator[str]:
        """Yield the address of a new worker, which leaves afterwards."""
        before = self.client.nthreads()
        with self._running("worker", self.address, "--nthreads", "1", "--no-nanny"):
            self.client.wait_for_workers(len(before) + 1)
            yield (self.client.nthreads().keys() - before.keys()).pop()
        while len(self.client.nthreads()) > len(before):
            time.sleep(0.1)

    @contextmanager
    def _running(self, *words: str) -> Iterator[psutil.Popen]:
        env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        process = psutil.Popen([sys.executable, "-m", "dask", *words, *LOCAL_ONLY], env=env, stderr=subprocess.DEVNULL)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def slow_down(times: float) -> None:
    """On a worker: make every job take so many times as long, by sleeping, which leaves the cores free."""
    from scenarios.play.jobs import Job

    usual = Job.run

    def run(job: Job) -> object:
        began = time.perf_counter()
        outcomes = usual(job)
        time.sleep((times - 1) * (time.perf_counter() - began))
        return outcomes

    Job.run = run


def per_child(scenario: str | Path, settings: dict, seconds: float, **where: object) -> tuple[float, float]:
    """Evolve for a while. Return the clock's seconds for each child, and this process's own."""
    marks = []

    def mark(progress: scenarios.Progress) -> None:
        marks.append((time.perf_counter(), time.process_time(), progress.generation.episodes))
        if marks[-1][0] > marks[0][0] + WARM_UP + seconds and marks[-2][0] > marks[0][0] + WARM_UP:
            raise Enough

    with tempfile.TemporaryDirectory() as folder:
        try:
            scenarios.evolve(scenario, folder, seed=1, generations=10**6, settings=settings, progress=mark, **where)
        except Enough:
            first = next(each for each in marks if each[0] > marks[0][0] + WARM_UP)
    clock, own, children = (end - start for start, end in zip(first, marks[-1], strict=True))
    return clock / children, own / children


def per_task(dask: Dask, count: int = 500) -> tuple[float, float]:
    """Return the processor's seconds that an empty task costs the client, and the scheduler."""
    clocks: list[Callable[[], float]] = [time.process_time, lambda: sum(dask.scheduler.cpu_times()[:2])]
    with closing(connect(dask.address)) as cluster:
        before = [clock() for clock in clocks]
        for future in [cluster.call(int) for _ in range(count)]:
            future.result()
        client, scheduler = ((clock() - began) / count for clock, began in zip(clocks, before, strict=True))
    return client, scheduler


def report_overheads(dask: Dask, seconds: float) -> None:
    """Episodes of one tick cost next to nothing, so what is left is overhead."""
    free = {"world.ticks": 1}
    local, _ = per_child("xpilot", free, seconds, workers=1)
    print(f"\nA child whose episode is free, on one local thread: {local * 1e3:.2f} ms")
    for in_flight in (48, 1024):
        clock, child = per_child("xpilot", free | {"evolution.in_flight": in_flight}, seconds, cluster=dask.address)
        print(
            f"On the cluster, {in_flight:,} in flight: {clock * 1e3:.2f} ms a child, and {child * 1e3:.2f} ms of the "
            f"client's processor. Break-even episode cost, for each local core: {max(clock - local, 0) * 1e3:.2f} ms"
        )
    task, scheduler = per_task(dask)
    print(f"A task costs the client {task * 1e3:.1f} ms, and the scheduler {scheduler * 1e3:.1f} ms")
    print("Worker threads that one run can feed, given enough in flight, if a child is one episode of:")
    for episode in (0.001, 0.01, 0.1, 1.0):
        tasks_a_second = 1 / max(LONGEST_TASK, episode)  # from each thread
        busiest = max(child / episode + task * tasks_a_second, scheduler * tasks_a_second)
        print(f"  {episode * 1e3:5,.0f} ms: {1 / busiest:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="the length of each measurement")
    parser.add_argument("--repeats", type=int, default=3, help="a ratio is the median of so many")
    options = parser.parse_args()
    logging.getLogger("gridvision").setLevel(logging.ERROR)
    print(describe())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "controls.py").write_text(PILOT, encoding="utf-8")
        costly = {
            "roles.ship.controller": f"{folder / 'controls.py'}:controls",
            "evolution.population": 32,
            "world.ticks": 40,
        }
        dask = Dask(folder, stack)

        def rate(order: str) -> float:
            settings = costly | {"evolution.order": order}
            return 1 / per_child("xpilot", settings, options.seconds, cluster=dask.address)[0]

        # A machine's speed drifts, so each rate is set against one worker's from just before or just after.
        two, with_slow = [], []
        stack.enter_context(dask.worker())
        for _ in range(options.repeats):
            one = rate("birth")
            with dask.worker() as second:
                two.append(rate("birth") / one)
                dask.client.run(slow_down, 10, workers=[second])
                both = rate("arrival")
            with_slow.append(both / rate("arrival"))
        print("Xpilot, 40 ticks a life, with a controller in plain Python. Against one worker:")
        for name, ratios in (("two workers", two), ("one and another ten times slower, by arrival", with_slow)):
            print(f"  {name}: {median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})", flush=True)
        with dask.worker():
            report_overheads(dask, options.seconds / 2)


if __name__ == "__main__":
    main()
