import pytest
from matplotlib.figure import Figure

import scenarios
import viewer
from gridvision import GridvisionError
from scenarios.analysis.measuring import measure
from tests.tiny_runs import TINY
from viewer.reports import csv_tables
from viewer.reports.headlines import headlines

SWEEP = """
scenario = "xpilot"
replicates = 3
seed = 1
[sweep]
world.ticks = [5, 40]
evolution.jump_rate = [0.0, 0.2, 0.5]
"""
CONTROL = "evolution.jump_rate=0.0, world.ticks=5"
RELEASED = ["role", "first", "second", "difference", "low", "high", "cliffs_delta", "p", "holm_p"]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    (folder / "sweep.toml").write_text(SWEEP, encoding="utf-8")
    settings = {key: value for key, value in TINY.items() if key != "world.ticks"} | {"evolution.generations": 1}
    return scenarios.study(folder / "sweep.toml", folder / "out", settings=settings, workers=1)


def test_a_sweeps_report_names_the_factor_that_matters_and_draws_each(sweep, monkeypatch):
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)
    written = viewer.report(sweep)
    assert {line.partition(",")[0] for line in written.headlines if ": matters." in line} == {"world.ticks"}
    assert {"response.svg", "map-1.svg", "effects.csv"} <= {file.name for file in written.folder.iterdir()}
    for name in ("fitness", "scores", "over-time", "measures"):
        text = (written.folder / f"{name}.csv").read_text(encoding="utf-8")
        assert text.startswith("condition,world.ticks,evolution.jump_rate,")


def test_with_a_control_three_runs_are_said_to_be_too_few(sweep):
    findings = measure(sweep, control=CONTROL)
    tables = csv_tables.tables(findings)
    assert [row["second"] for row in tables["comparisons"]] == [CONTROL] * 5
    assert list(tables["comparisons"][0])[: len(RELEASED)] == RELEASED
    assert {"episodes to target", "fitness while learning", "ticks"} <= {
        row["measure"] for row in tables["other-comparisons"]
    }
    (said,) = (line for line in headlines(findings) if line.subject == "ship" and "generation 0" not in line.text)
    assert said.tag == "too few runs"
    assert "runs per condition would show" in said.text


def test_a_control_that_is_no_condition_is_refused(sweep):
    with pytest.raises(GridvisionError, match=r"--control: .* has no condition"):
        viewer.report(sweep, control="world.ticks=5")
