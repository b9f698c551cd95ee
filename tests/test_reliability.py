"""A tiny version of each experiment in docs/formats.md, to keep them working."""

import os
from importlib import import_module
from pathlib import Path

import pytest

from evolution.algorithms import ALGORITHMS
from scenarios import load_scenario
from scenarios.config.feasibility import check_evolvable

ROOT = Path(__file__).parents[1]


@pytest.fixture
def experiment(monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)

    def run(name, arguments):
        import_module(name).main(arguments.split())
        return capsys.readouterr().out

    return run


def test_a_killed_run_ends_as_an_unbroken_one(experiment):
    table = experiment("kills", "--algorithms queue --kills 1 --cases 1 --generations 40 --seed 5")
    assert "| 1 kills |" in table and "1 of 1 runs the same" in table


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.usefixtures("experiment")
def test_every_algorithm_has_runs_to_kill(algorithm):
    cases = import_module("kills").cases_of(algorithm)
    assert cases
    for name, settings in cases:
        check_evolvable(load_scenario(name, settings | {"evolution.algorithm": algorithm}), name)


def test_scaling_times_a_step_in_a_crowd_and_on_large_maps(experiment):
    tables = experiment("scaling", "--parts animals maps --seconds 0")
    assert "| 60 | ten times the area |" in tables and "| xpilot | `xpilot-rocks` |" in tables


def test_scaling_counts_more_work_in_a_longer_run(experiment, tmp_path):
    cost_of_run = import_module("scaling").cost_of_run
    short, long = (cost_of_run("arena", generations, 2, tmp_path / str(generations)) for generations in (1, 10))
    assert long[0] > short[0] > 0 and long[2] > 2**20
