"""Real `dask scheduler` and `dask worker` processes, on 127.0.0.1."""

import json
import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import scenarios
from gridvision import GridvisionError
from scenarios.stopping import Stopped
from tests.tiny_runs import outcome

distributed = pytest.importorskip("distributed")

PROJECT = Path(scenarios.__file__).parents[1]
LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SMALL = {"evolution.population": 16, "evolution.generations": 6, "evolution.brood": 4, "evolution.in_flight": 12}

PILOT = """
from gridvision import Controller, Genome

def act(params, memory, view, action):
    action.forward = params[0]
    action.turn = 10 * params[1]

def crash(params, memory, view, action):
    raise ValueError("lost in space")

controls = Controller(act, Genome("reals", 2))
broken = Controller(crash, Genome("reals", 2))
"""


class Dask:
    """A scheduler and its workers. They run in a folder of their own, and are given none of the client's files."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = until(self._address)
        self.client = distributed.Client(self.address, set_as_default=False, timeout=2)

    def add_worker(self, package_folder=PROJECT):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", path=package_folder)

    def addresses(self, count):
        return until(lambda: len(present := self.client.nthreads()) == count and list(present))

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *words, path=""):
        env = os.environ | {"PYTHONPATH": str(path), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        command = [sys.executable, "-m", "dask", *words, *LOCAL_ONLY]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=env, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def _address(self):
        try:
            return json.loads((self.folder / "scheduler.json").read_bytes())["address"]
        except (OSError, ValueError):
            return None


def until(answer):
    deadline = time.monotonic() + 300
    while not (found := answer()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def results(run):
    return {name: (run.path / name).read_bytes() for name in ("log.csv", "result.json", "ship.json")}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return results(scenarios.evolve("xpilot", tmp_path_factory.mktemp("local"), seed=1, settings=SMALL))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """It has one worker, which the tests leave alive."""
    with closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        dask.add_worker()
        dask.addresses(1)
        yield dask


@pytest.fixture
def empty_cluster(tmp_path_factory):
    with closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        yield dask


@pytest.fixture
def on_notice():
    """Do something, once, when the user is told some words."""
    reactions = {}

    class Listener(logging.Handler):
        def emit(self, record):
            for words in [words for words in reactions if words in record.getMessage()]:
                reactions.pop(words)()

    logging.getLogger("gridvision").addHandler(listener := Listener())
    yield reactions.__setitem__
    logging.getLogger("gridvision").removeHandler(listener)
    assert not reactions, "the user was never told"


def own_scenario(folder, controller):
    (folder / "controls.py").write_text(PILOT, encoding="utf-8")
    (folder / "mine.txt").write_bytes((PROJECT / "scenarios/data/maps/xpilot-rocks.txt").read_bytes())
    text = f'extends = "xpilot"\nworld.map = "mine.txt"\nworld.ticks = 20\nroles.ship.controller = "{controller}"\n'
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    return scenarios.load_scenario(folder / "mine.toml", SMALL)


def test_a_run_on_a_cluster_equals_the_local_one(cluster, local, tmp_path):
    assert results(scenarios.evolve("xpilot", tmp_path, seed=1, settings=SMALL, cluster=cluster.address)) == local


@pytest.mark.parametrize("example", ["forage", "hill_climber"])
def test_an_example_runs_alike_on_threads_on_a_cluster_and_in_two_sittings(example, cluster, tmp_path):
    def evolve(name, generations=3, **how):
        small = {"evolution.population": 6, "world.ticks": 60}
        scenario = PROJECT / "examples" / f"{example}.toml"
        return scenarios.evolve(scenario, tmp_path / name, seed=1, generations=generations, settings=small, **how)

    alone = outcome(evolve("alone", workers=1))
    assert outcome(evolve("threads", workers=2)) == alone
    assert outcome(evolve("cluster", cluster=cluster.address)) == alone
    assert outcome(scenarios.resume(evolve("resumed", generations=1), generations=3)) == alone


def test_a_run_on_generated_levels_equals_the_local_one(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("scenarios.plugins.trust_store.cache_home", lambda: None)  # so that no trust is shared
    text = "def make(seed): return ['.' * 9] * 8 + [('#' * (seed % 9)).ljust(9, '.')]"
    (tmp_path / "levels.py").write_text(text, encoding="utf-8")
    settings = SMALL | {"world.map": ["generated:caves:20x20", f"{tmp_path}/levels.py:make"], "world.ticks": 40}
    here, there = (
        outcome(scenarios.evolve("xpilot", tmp_path / name, seed=1, generations=2, settings=settings, **how))
        for name, how in {"here": {"workers": 1}, "there": {"cluster": cluster.address}}.items()
    )
    assert here == there


def test_a_users_map_and_code_are_sent_to_the_workers(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("scenarios.plugins.trust_store.cache_home", lambda: None)  # so that no trust is shared
    scenario = own_scenario(tmp_path, "controls.py:controls")
    for name in ("controls.py", "mine.txt"):
        (tmp_path / name).unlink()
    there = scenarios.evolve(scenario, tmp_path / "there", seed=1, cluster=cluster.address)
    assert results(there) == results(scenarios.evolve(scenario, tmp_path / "here", seed=1))


def test_an_error_on_a_worker_points_at_the_users_line(cluster, tmp_path):
    with pytest.raises(GridvisionError, match=r"controls\.py, line 9: ValueError: lost in space"):
        scenarios.evolve(own_scenario(tmp_path, "controls.py:broken"), tmp_path / "run", cluster=cluster.address)


def test_order_of_arrival_plays_every_generation(cluster, tmp_path):
    settings = SMALL | {"evolution.order": "arrival"}
    run = scenarios.evolve("xpilot", tmp_path, settings=settings, cluster=cluster.address)
    assert [row["episodes"] for row in run.log()] == [16 * (number + 1) for number in range(7)]


def test_a_worker_of_another_version_is_named_and_never_used(cluster, local, tmp_path, caplog):
    (tmp_path / "gridvision.py").write_text('__version__ = "0.0.1"', encoding="utf-8")
    (good,) = cluster.addresses(1)
    odd = cluster.add_worker(tmp_path)
    (address,) = set(cluster.addresses(2)) - {good}

    def await_refusal(_):
        until(lambda: f"Refusing the worker at {address}: it has gridvision 0.0.1" in caplog.text)

    options = {"seed": 1, "settings": SMALL, "cluster": cluster.address, "progress": await_refusal}
    assert results(scenarios.evolve("xpilot", tmp_path / "run", **options)) == local
    assert "failed" not in caplog.text
    odd.kill()
    cluster.addresses(1)


def test_a_cluster_with_only_another_version_is_refused_before_any_work(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("gridvision.__version__", "9.9")
    with pytest.raises(GridvisionError, match=f"no worker has gridvision 9.9.*{cluster.addresses(1)[0]} has"):
        scenarios.evolve("xpilot", tmp_path / "run", cluster=cluster.address)
    assert not (tmp_path / "run").exists()


def test_killed_workers_and_a_killed_scheduler_change_nothing(cluster, empty_cluster, local, tmp_path, on_notice):
    workers = [empty_cluster.add_worker()]
    empty_cluster.addresses(1)

    def sabotage(progress):
        if progress.generation.number == 1:
            on_notice("Waiting for workers", lambda: workers.append(empty_cluster.add_worker()))
            workers[0].kill()
        if progress.generation.number == 4:
            empty_cluster.client.close()
            empty_cluster.scheduler.kill()

    with pytest.raises(GridvisionError, match=r"has gone\. The run is saved.*gridvision resume"):
        scenarios.evolve("xpilot", tmp_path, seed=1, settings=SMALL, cluster=empty_cluster.address, progress=sabotage)
    assert len(workers) == 2
    assert scenarios.Run(tmp_path).generation >= 4
    assert results(scenarios.resume(tmp_path, cluster=cluster.address)) == local


def test_a_study_waits_for_workers_and_carries_on_after_its_scheduler(cluster, empty_cluster, tmp_path):
    options = {"settings": SMALL, "replicates": 2}

    def interrupt(_):
        raise Stopped(tmp_path)

    def sabotage(_):
        empty_cluster.client.close()
        empty_cluster.scheduler.kill()

    def study(**more):
        return scenarios.study("queue-vs-generational", tmp_path / "there", **options, **more)

    with pytest.raises(Stopped):
        study(cluster=empty_cluster.address, progress=interrupt)
    with pytest.raises(GridvisionError, match=r"has gone\. The study is saved"):
        study(cluster=empty_cluster.address, progress=sabotage)
    assert not any("Failed" in each.problem for each in scenarios.Study(tmp_path / "there").replicates())
    there = study(cluster=cluster.address)
    here = scenarios.study("queue-vs-generational", tmp_path / "here", workers=1, **options)
    assert [results(each.run) for each in there.replicates()] == [results(each.run) for each in here.replicates()]


def test_an_address_without_a_scheduler_is_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.workers.cluster.CONNECT_TIMEOUT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(GridvisionError, match=r"no scheduler answers at 127\.0\.0\.1"):
            scenarios.evolve("xpilot", tmp_path / "run", cluster=f"127.0.0.1:{deaf.getsockname()[1]}")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:99999", "two words:1"])
def test_a_misshapen_address_is_refused(address, tmp_path):
    with pytest.raises(GridvisionError, match="must be a scheduler's address"):
        scenarios.evolve("xpilot", tmp_path / "run", cluster=address)


def test_without_dask_the_message_has_the_install_command(cluster, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "evolution.workers.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(GridvisionError, match=r'pip install "\.\[cluster\]"'):
        scenarios.evolve("xpilot", tmp_path / "run", cluster=cluster.address)
