import shutil

import numpy as np
import pytest

import scenarios
from gridvision_cli.commands.scoring import score_in_words
from scenarios.analysis.measuring import measure
from scenarios.analysis.run_metrics import population_fitness
from tests.manual import ROOT
from viewer.reports import csv_tables
from viewer.reports.headlines import headlines
from viewer.reports.methods import methods
from viewer.reports.sections import sections

SCENARIO = """
world.kind = "societies.py:Parade"
roles.judges.controller = "idle"
roles.marchers.controller = "societies.py:shower"
evolution = { algorithm = "generational", selection = "tournament", population = 6, trials = 1, generations = 11 }
"""
STUDY = """
scenario = "parade.toml"
replicates = 2
seed = 1
[conditions.kin]
[conditions.strangers]
roles.marchers.genomes = "separate"
"""


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parade")
    shutil.copy(ROOT / "tests" / "societies.py", folder)
    (folder / "parade.toml").write_text(SCENARIO, encoding="utf-8")
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    return measure(scenarios.study(folder / "study.toml", folder / "out", workers=1), workers=1)


@pytest.fixture(scope="module")
def tables(findings):
    return {getattr(block, "title", ""): block for blocks in sections(findings).values() for block in blocks}


def test_populations_are_compared_over_their_last_ten_generations(findings, tables):
    kin, strangers = (np.mean([row["mean"] for run in one.runs for row in run.log[2:]]) for one in findings.conditions)
    (row,) = (row for row in csv_tables.tables(findings)["other-comparisons"] if row["measure"] == "population fitness")
    assert row["first"] == "kin" and row["difference"] == pytest.approx(kin - strangers)
    assert [float(row[3].value) for row in tables["Final populations"].rows] == pytest.approx(
        [kin, strangers], abs=0.05
    )
    assert len(tables["Populations compared"].rows) == len(tables["Conditions compared"].rows) == 1
    assert "First minus Second" in tables["Populations compared"].caption
    assert [each.tag for each in headlines(findings) if each.subject == "marchers, populations"] == ["too few runs"]


def test_a_role_that_died_out_is_measured_while_it_lived():
    log = [{"role": "mice", "mean": mean} for mean in (1.0, 3.0, np.nan)]
    assert population_fitness(log, "mice") == 2 and np.isnan(population_fitness(log[2:], "mice"))


def test_the_report_says_whom_a_champion_is_scored_with(findings, tables):
    for text in (tables["Final champions"].caption, methods(findings)):
        assert "its own clones" in text and "scripted" not in text


def test_the_methods_describe_every_condition(findings):
    assert "strangers differed from kin in having roles.marchers.genomes = separate." in methods(findings)


def test_a_small_score_is_printed_with_three_digits():
    summary = {"role": "robots", "episodes": 9, "fitness": 0.5381, "interval": [0.52, 0.556], "luck": -0.001}
    assert score_in_words(summary) == "robots: fitness 0.538 (95%: 0.520 to 0.556), luck 0.00, over 9 episodes"
