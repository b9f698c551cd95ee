import csv
import json
import re
import shutil

import pytest
from typer.testing import CliRunner

import scenarios
import viewer
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.analysis import measuring
from tests.chromium import faults_of, phone
from tests.tiny_runs import BEND, tiny_run
from viewer.figures.style import figure_bytes, new_figure, save_figure
from viewer.reports import csv_tables
from viewer.reports.headlines import headlines
from viewer.reports.methods import methods
from viewer.reports.sections import sections

HOSTILE = "=<b>$x^$</b>"
STUDY = f"""
scenario = "arena"
replicates = 4
seed = 1
[settings]
world.ticks = 20
evolution.population = 4
evolution.trials = 1
evolution.generations = 8
evolution.lineage = true
[conditions.'{HOSTILE}']
[conditions.cyclic]
roles.animals.controller = "cyclic"
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three whole runs of one condition and a damaged fourth; one run of the other, and three missing."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    study = scenarios.study(folder / "study.toml", folder / "out", workers=1)
    replicates = study.replicates()
    next((replicates[3].path / "history").iterdir()).write_bytes(b"cut short")
    for replicate in replicates[5:]:
        shutil.rmtree(replicate.path)
    return study


@pytest.fixture(scope="module")
def written(study):
    return viewer.report(study.path)


@pytest.fixture(scope="module")
def ship(tmp_path_factory):
    settings = {"evolution.population": 4}
    return scenarios.evolve("xpilot", tmp_path_factory.mktemp("ship") / "run", seed=1, generations=1, settings=settings)


def rows_of(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))


def test_the_page_needs_no_other_file_and_every_chart_is_also_a_file(written):
    page = written.page.read_text(encoding="utf-8")
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]{1,30})', page))
    charts = {"scores", "fitness", "over-time", "ratings", "other-runs", "ciao", "master-tournament", "skills"}
    charts |= {"diversity", "descent"}
    assert set(re.findall(r'<figure class="card" id="([^"]+)', page)) == charts
    ids = re.findall(r' id="([^"]+)', page)
    assert len(ids) == len(set(ids)) and set(re.findall(r'(?:href="|url\()#([\w-]+)', page)) <= set(ids)
    for kind in ("svg", "png"):
        assert {file.stem for file in written.folder.glob(f"*.{kind}")} == charts


def test_every_kind_of_chart_of_a_study_can_be_read_on_a_phone(written):
    with phone() as page:
        page.goto(written.page.as_uri())
        assert faults_of(page) == []
        assert page.locator("svg:visible").count() == page.locator("figure").count() == 10


def test_failed_runs_are_listed_and_in_no_figure(written):
    problems = [row["problem"].partition(":")[0] for row in rows_of(written.folder / "problems.csv")]
    assert problems == ["Damaged", "Missing", "Missing", "Missing"]
    assert "4 of 8 runs failed" in written.headlines[0]
    assert "is damaged" in written.page.read_text(encoding="utf-8")
    assert [row["run"] for row in rows_of(written.folder / "scores.csv") if row["role"] == "avatar"] == list("1231")


def test_pooled_runs_are_judged_against_each_other_and_a_lone_run_against_itself(written):
    pooled, lone = (line for line in written.headlines if re.search(": (improving|level|cycling)", line))
    assert "other runs'" in pooled
    assert "other runs'" not in lone


def test_conditions_with_different_controllers_play_each_other(written):
    (row,) = rows_of(written.folder / "cross-play.csv")
    assert row["second"] == "cyclic"
    assert 0 <= float(row["share"]) <= 1


def test_names_stay_text(written):
    page = written.page.read_text(encoding="utf-8")
    assert HOSTILE not in page
    assert "=&lt;b&gt;$x^$&lt;/b&gt;" in page
    assert rows_of(written.folder / "fitness.csv")[0]["condition"] == f"'{HOSTILE}"


def test_a_negative_number_is_not_mistaken_for_a_formula():
    assert csv_tables.to_csv([{"name": "-x", "value": -1.5}, {"name": "a,\rb"}]) == 'name,value\n\'-x,-1.5\n"a, b",\n'


def test_a_moved_run_gives_the_same_bytes_on_any_number_of_workers(ship, tmp_path):
    first = viewer.report(ship, tmp_path / "a.html", workers=1)
    result = CliRunner().invoke(app, ["report", str(shutil.copytree(ship.path, tmp_path / "moved")), "--workers", "2"])
    assert first.headlines[0] in result.stdout
    assert first.page.read_bytes() == (tmp_path / "moved" / "report.html").read_bytes()
    for file in first.folder.iterdir():
        assert file.read_bytes() == (tmp_path / "moved" / "report-files" / file.name).read_bytes()


def test_the_score_is_the_one_that_the_run_ended_with(ship):
    (row,) = csv_tables.tables(measuring.measure(ship))["scores"]
    assert row["fitness"] == ship.result["scores"]["ship"]["fitness"]


def test_the_methods_give_the_settings_and_the_versions_that_the_run_recorded(ship, tmp_path):
    folder = shutil.copytree(ship.path, tmp_path / "run")
    (folder / "run.json").write_text(json.dumps(ship.manifest | {"software": {"numpy": "9.9"}}), encoding="utf-8")
    text = methods(measuring.measure(folder))
    for part in ("NumPy 9.9", "xpilot", "population of 4", "with seed 1, bred 1 generation ", "mutation_rate = "):
        assert part in text


def test_an_unfinished_run_is_measured_and_says_so(ship, tmp_path):
    folder = shutil.copytree(ship.path, tmp_path / "run")
    (folder / "result.json").unlink()
    warning, learning, score = headlines(measuring.measure(folder))
    assert "better than the champion of generation 0" in learning.text
    assert "Unfinished" in warning.text
    assert score.tag == "score"


@pytest.mark.parametrize(("better", "tag"), [(True, "learnt"), (False, "no clear learning")])
def test_the_summary_opens_with_whether_the_run_learnt(ship, tmp_path, better, tag):
    folder = shutil.copytree(ship.path, tmp_path / "run")
    verdict = {"better": better, "gain": 2.0, "interval": [1.0 if better else -1.0, 3.0], "episodes": 20}
    (folder / "result.json").write_text(json.dumps(ship.result | {"verdicts": {"ship": verdict}}), encoding="utf-8")
    first = headlines(measuring.measure(folder))[0]
    assert first.tag == tag and "+2.00" in first.text and ("is not clearly" in first.text) != better


def test_a_run_that_recorded_no_verdict_gets_the_one_that_it_would_have(ship, tmp_path):
    folder = shutil.copytree(ship.path, tmp_path / "run")
    result = {key: value for key, value in ship.result.items() if key != "verdicts"}
    (folder / "result.json").write_text(json.dumps(result), encoding="utf-8")
    assert measuring.measure(folder).conditions[0].runs[0].learning == ship.result["verdicts"]


def test_a_run_without_a_lineage_is_told_how_to_get_one(ship):
    (note,) = sections(measuring.measure(ship))["Lineage"]
    assert "gridvision evolve" in note.prose and note.code == "--set evolution.lineage=true"


def test_a_run_with_no_generation_still_gets_a_page(ship, tmp_path):
    folder = shutil.copytree(ship.path, tmp_path / "run", ignore=shutil.ignore_patterns("result.json", "history"))
    assert "No generation is complete" in viewer.report(folder).page.read_text(encoding="utf-8")


def test_a_folder_that_is_neither_is_refused(tmp_path):
    with pytest.raises(GridvisionError, match="neither a run nor a study"):
        viewer.report(tmp_path)


@pytest.mark.parametrize(("out", "message"), [("log.csv", "End the name"), ("log.csv/x.html", "cannot be written")])
def test_a_bad_place_for_the_page_is_refused_before_any_game(ship, out, message):
    with pytest.raises(GridvisionError, match=message):
        viewer.report(ship, ship.path / out, progress=lambda *_: pytest.fail("games were played"))


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_chart_repeats_exactly_and_takes_text_literally(kind, tmp_path):
    def chart():
        figure = new_figure(2, 1, rows=0)
        figure.text(0, 0, "$\\frac{$ 日本")
        return figure

    save_figure(chart(), tmp_path / f"chart.{kind}")
    assert (tmp_path / f"chart.{kind}").read_bytes() == figure_bytes(chart(), kind)


def test_a_report_says_when_the_champions_never_meet(tmp_path):
    (tmp_path / "bend.txt").write_text(BEND, encoding="utf-8")
    settings = {"world.map": str(tmp_path / "bend.txt"), "world.ticks": 10}
    findings = measuring.measure(tiny_run(tmp_path / "run", "arena", settings), workers=1)
    assert "for animals are: wins 0%, draws 100%, losses 0%, contact 0%." in headlines(findings)[0].text
