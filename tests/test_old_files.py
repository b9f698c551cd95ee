"""Files that an earlier release wrote still open, score and resume. Add fixtures, but never write them again."""

import json
import shutil
from pathlib import Path

import pytest

import scenarios

FORMAT_1 = Path(__file__).with_name("fixtures") / "format-1"
SCORES = json.loads((FORMAT_1 / "scores.json").read_bytes())
RUNS = ["arena-tournament", "room-queue", "xpilot-generational", "study/hall/1"]


@pytest.mark.parametrize("agent", SCORES)
def test_an_agent_scores_as_it_did(agent):
    assert scenarios.score(FORMAT_1 / agent, episodes=20, workers=1).summary()["fitness"] == pytest.approx(
        SCORES[agent]
    )


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_with_every_generations_champions(name):
    run = scenarios.Run(FORMAT_1 / name)
    assert run.generation == run.result["generation"] == 2
    assert len(run.log()) == 3 * len(run.roles)
    assert all(run.champion(role, 0).genes.shape == run.champion(role).genes.shape for role in run.roles)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes_as_it_would_have(name, tmp_path):
    played = []
    copy = shutil.copytree(FORMAT_1 / name, tmp_path / "run")
    scenarios.resume(copy, generations=4, workers=1, progress=lambda at: played.append(at.generation.number))
    assert played == [3, 4]
    assert (copy / "log.csv").read_bytes() == (FORMAT_1 / "longer" / f"{Path(name).parts[0]}.csv").read_bytes()


def test_a_study_takes_another_replicate(tmp_path):
    copy = shutil.copytree(FORMAT_1 / "study", tmp_path / "study")
    old, new = scenarios.study(FORMAT_1 / "study.toml", copy, replicates=2, workers=1).replicates()
    assert old.run.result == scenarios.Run(FORMAT_1 / "study" / "hall" / "1").result
    assert new.run.generation == 2
