"""A tiny version of each long experiment and benchmark, to keep them working."""

import runpy
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import scenarios
from scenarios.rosters import building
from tests.exports import needs

ROOT = Path(__file__).parents[1]


@pytest.fixture
def script(monkeypatch):
    def load(name):
        monkeypatch.syspath_prepend((ROOT / name).parent)
        return runpy.run_path(str(ROOT / name))["main"]

    return load


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    size = "--runs 2 --generations 1 --population 4 --episodes 4 --workers 1"
    return ["--out", str(tmp_path_factory.mktemp("runs")), *size.split()]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("blindfold", "| `room-rules` shooter | "),
        ("league", "| dodge | "),
        ("squad", "| 212 | snipers | "),
        ("own_world", "play the same games"),
        ("strong_agents", "| `controller-algorithm` | "),
    ],
)
def test_experiment_prints_its_table(name, row, script, tiny, capsys):
    script(f"experiments/{name}.py")(tiny)
    assert row in capsys.readouterr().out


@pytest.mark.parametrize(
    ("paper", "row", "figures"),
    [("arena", "| avatar | ", 5), ("room", "| `unshaped` | ", 4), ("xpilot", "| The champion's fitness | ", 1)],
)
def test_paper_is_given_tables_and_figures(paper, row, figures, script, tiny, capsys, monkeypatch):
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)  # tests/viewer looks at the ink
    script(f"experiments/{paper}_paper.py")(tiny)
    assert row in capsys.readouterr().out
    assert len(list(Path(tiny[1], "figures").glob(f"{paper}-*.png"))) == figures


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="there is no Xvfb or no xdotool")
def test_windows_are_worked_on_a_display(script, tmp_path, capsys):
    script("experiments/windows.py")(["--out", str(tmp_path), "--games", "xpilot", "--sizes", "800x600", "--short"])
    script("experiments/live_windows.py")(["--out", str(tmp_path), "--games", "--openings", "watch xpilot"])
    assert "watch xpilot: a picture after" in capsys.readouterr().out
    assert {"800-xpilot-refused-sealed-off.png", "1280-first-watch-xpilot.png"} <= {
        each.name for each in tmp_path.iterdir()
    }


def test_any_game_is_measured(script, tiny, capsys):
    script("experiments/any_game.py")([*tiny, "--runs", "1", "--games", "courier", "--tuned", "dogfight"])
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("| courier | ", "`arena-steering`", "| orange | ", "of 2 runs of pure"))


def test_guards_are_measured(script, tiny, capsys):
    script("experiments/guards.py")([*tiny, "--runs", "1", "--episodes", "1", "--parts", "held-out", "limits", "large"])
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("| Wins when blind, % | 0 | 0 |", "| Sleepers that hear | ", " KB |"))


def test_roster_is_measured(script, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)
    monkeypatch.setattr(building, "BUDGET", building.RosterBudget(1, 1, 2, 2))
    script("experiments/roster.py")(["--out", str(tmp_path), "--episodes", "1", "--also-on", "room", "--workers", "1"])
    assert " of 20 | " in capsys.readouterr().out


def test_every_bundled_champion_is_made_again(script, tiny, tmp_path):
    script("experiments/champions.py")(tiny, tmp_path)
    assert {f"{path.parent.name}/{path.stem}" for path in tmp_path.glob("*/*")} == set(scenarios.bundled_agents())


def test_the_judge_is_measured(script, tmp_path, capsys):
    for name in ("room-32-32-4.map", "maze-32-32-2.map"):
        (tmp_path / name).write_text("height 20\nwidth 20\nmap\n" + f"{'.' * 20}\n" * 20, encoding="utf-8")
    size = "--games 1 --generations 1 --population 4 --workers 1"
    script("experiments/judge.py")(["--maps", str(tmp_path), *size.split()])
    tables = capsys.readouterr().out
    assert "| `room-32-32-4.map` | 100.0% | " in tables and tables.count("| `maze-32-32-2.map` | ") == 3
    assert tables.count(" MB |") == 2


def test_rivals_study_runs(tmp_path):
    small = {"evolution.population": 4, "evolution.episodes": 100, "world.ticks": 10}
    study = scenarios.study("league-rivals", tmp_path, settings=small, replicates=1, workers=1)
    assert [replicate.problem for replicate in study.replicates()] == [None] * 5


def test_speed_benchmark_times_every_world(script, capsys):
    script("benchmarks/speed.py")(["--seconds", "0.01", "--rounds", "1"])
    assert "xpilot, idle" in capsys.readouterr().out


def test_calibration_prints_its_tables(script, capsys):
    script("experiments/calibration.py")(["--simulations", "1"])
    assert "| A sweep of 3 × 3 | " in capsys.readouterr().out


@needs("node")
@needs("mcs")
def test_a_freshly_evolved_agent_passes_its_selftests(script, capsys):
    script("experiments/exports.py")(["--steps", "50", "--only", "perceptron in xpilot", "--to", "js", "csharp"])
    assert capsys.readouterr().out.count("ok: 50 steps") == 2


def test_vector_benchmark_prints_a_ratio(script, capsys):
    script("benchmarks/vector.py")(["xpilot", "--games", "2", "--steps", "200", "--rounds", "1"])
    assert " times (" in capsys.readouterr().out
