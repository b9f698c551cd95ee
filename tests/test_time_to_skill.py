"""The benchmark against PPO: that its learner plays our very games, and that its figures follow from its runs."""

import importlib
import json

import numpy as np
import pytest

import scenarios
from tests.manual import ROOT


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def test_a_learner_that_copies_the_untrained_network_gets_its_very_score(module):
    tasks, scenario = module("time_to_skill_task"), scenarios.load_scenario("dungeon", {"world.ticks": 200})
    score = scenarios.score(module("time_to_skill").untrained(scenario), episodes=8, workers=1)
    task = tasks.Task(scenario, sectors=8, residual=False)
    envs = task.environment(8, episodes_per_level=99)
    results = task.play(lambda seen: seen[:, tasks.FORWARD : tasks.ARROWS], envs, score.seeds)
    assert np.array_equal(results["fitness"], score.fitnesses) and score.facts["guards_hits"].any()
    assert np.array_equal(results["win_rate"], score.headlines["win_rate"])

    seen = np.zeros((1, task.senses.size))
    seen[0, [tasks.FOE + 1, tasks.TURN]] = 1  # to the right: it turns as far as it can, and its push makes up for that
    assert np.allclose(task.actions(seen, np.array([[1.0, 0, 0, 1]])), [[0.75**0.5, -0.5, 30 / 32, 1]])
    task.residual, seen[0, [task.senses.push, tasks.SHOOT]] = True, 1
    assert np.allclose(task.actions(seen, np.zeros((1, 4))), [[0.75**0.5, -0.5, 30 / 32, 1]])


def test_the_figures_follow_from_the_runs_and_a_finished_run_is_kept(module, tmp_path, capsys):
    runs = {"evolve": [(0, 0.4), (1.5, 0.8), (2.5, 0.6), (6, 0.75)], "ppo": [(0, 0), (5, 0.65), (60, 0.7)]}
    for side, points in runs.items():
        snapshots = [{"seconds": seconds, "fitness": 0, "wins": wins} for seconds, wins in points]
        run = json.dumps({"finished": True, "snapshots": snapshots})
        (tmp_path / f"dungeon-{side}-1.json").write_text(run, encoding="utf-8")
    where = ["--out", str(tmp_path), "--picture", str(tmp_path / "plot.png")]
    module("time_to_skill").main(["evolve", "ppo", "plot", "--games", "dungeon", "--seeds", "1", *where])
    printed = capsys.readouterr().out
    assert "| 5 | 60.0% (60.0% to 60.0%) | 65.0% (65.0% to 65.0%) | PPO |" in printed
    assert "reaches PPO's end in 6.0 s, 10.0% of its time" in printed and (tmp_path / "plot.png").exists()


def test_our_side_runs_from_the_untrained_network_to_its_champion(module, tmp_path, monkeypatch):
    benchmark = module("time_to_skill")
    tiny = scenarios.load_scenario("dungeon", {"world.ticks": 20, "evolution.population": 4})
    monkeypatch.setitem(benchmark.GAMES, "dungeon", tiny)
    size = ["--games", "dungeon", "--seeds", "1", "--generations", "1", "--episodes", "4"]
    benchmark.main(["evolve", *size, "--out", str(tmp_path)])
    run = json.loads((tmp_path / "dungeon-evolve-1.json").read_text(encoding="utf-8"))
    assert run["finished"] and run["snapshots"][0]["seconds"] == 0 < run["snapshots"][-1]["seconds"]
