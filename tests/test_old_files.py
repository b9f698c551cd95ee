"""Files that a release wrote still open, score and resume. Add fixtures, but never write them again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import scenarios
from gridvision_cli.entry import app

FIXTURES = Path(__file__).with_name("fixtures")
FORMAT_1, FORMAT_2 = FIXTURES / "format-1", FIXTURES / "format-2"
SCORES = {
    f"{path.parent.name}/{agent}": score
    for path in sorted(FIXTURES.glob("*/scores.json"))
    for agent, score in json.loads(path.read_bytes()).items()
}
RUNS = sorted(path.parent.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("result.json"))


@pytest.fixture(scope="module", autouse=True)
def trusted():
    for name in RUNS:
        scenarios.trust(FIXTURES / name)


@pytest.mark.parametrize("agent", SCORES)
def test_an_agent_scores_as_it_did(agent):
    assert scenarios.score(FIXTURES / agent, episodes=20, workers=1).fitness == pytest.approx(SCORES[agent])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_with_every_generations_champions(name):
    run = scenarios.Run(FIXTURES / name)
    assert run.generation == run.result["generation"] == 2
    assert len(run.log()) == 3 * len(run.roles)
    assert all(run.champion(role, 0).genes.shape == run.champion(role).genes.shape for role in run.roles)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes_as_it_would_have(name, tmp_path):
    played, (version, own_name, *_) = [], name.split("/")
    copy = shutil.copytree(FIXTURES / name, tmp_path / "run")
    scenarios.resume(copy, generations=4, workers=1, progress=lambda at: played.append(at.generation.number))
    assert played == [3, 4]
    assert (copy / "log.csv").read_bytes() == (FIXTURES / version / "longer" / f"{own_name}.csv").read_bytes()


def test_a_champion_plays_though_the_operator_that_bred_it_is_refused(tmp_path):
    agent = json.loads((FORMAT_1 / "xpilot-generational" / "ship.json").read_bytes())
    agent["scenario"]["evolution"]["crossover"] = "deap.tools:cxOrdered"
    (tmp_path / "ship.json").write_text(json.dumps(agent), encoding="utf-8")
    found = scenarios.score(tmp_path / "ship.json", episodes=20, workers=1).fitness
    assert found == pytest.approx(SCORES["format-1/xpilot-generational/ship"])


def test_a_study_takes_another_replicate(tmp_path):
    copy = shutil.copytree(FORMAT_1 / "study", tmp_path / "study")
    old, new = scenarios.study(FORMAT_1 / "study.toml", copy, replicates=2, workers=1).replicates()
    assert old.run.result == scenarios.Run(FORMAT_1 / "study" / "hall" / "1").result
    assert new.run.generation == 2


def test_a_lineage_opens_and_grows_as_it_would_have(tmp_path):
    copy = shutil.copytree(FORMAT_2 / "xpilot-lineage", tmp_path / "run")
    longer = np.load(FORMAT_2 / "longer" / "xpilot-lineage.npy")
    assert scenarios.Run(copy).individuals()["fitness"].tolist() == longer["fitness"][:12].tolist()
    scenarios.resume(copy, generations=4, workers=1)
    assert np.load(copy / "lineage" / "ship.npy").tobytes() == longer.tobytes()


def test_a_lineage_that_was_stopped_in_mid_generation_keeps_the_facts_that_it_had(tmp_path):
    copy = shutil.copytree(FORMAT_2 / "arena-behaviour", tmp_path / "run")
    scenarios.resume(copy, workers=1)
    ours, longer = np.load(copy / "lineage" / "animals.npy"), np.load(FORMAT_2 / "longer" / "arena-behaviour.npy")
    assert "blind_shots" in ours["facts"].dtype.names and ours.tobytes() == longer.tobytes()
    assert (copy / "log.csv").read_bytes() == (FORMAT_2 / "longer" / "arena-behaviour.csv").read_bytes()


def test_a_roster_is_exported_whole(tmp_path):
    scenarios.export(FORMAT_2 / "roster", to="python", out=tmp_path)
    exported = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("*.py")).lower()
    assert "tier_1" in exported and "style_1" in exported


def test_saved_changes_play_the_same_game(tmp_path):
    folder = FORMAT_2 / "what-if"
    words = ["watch", f"{folder}/original/scenario.toml", "--changes", f"{folder}/changes.json", "--tick", "60"]
    printed = CliRunner().invoke(app, [*words, "--out", str(tmp_path / "end.png"), "--size", "160x120"]).stdout
    assert "of seed 3" in printed and "fitness 25" in printed
