import json

import pytest

import scenarios
from scenarios.runs.notices import software
from tests.tiny_runs import TINY, tiny_run

BLANK = {"roles.shooter.controller": "action-rules", "world.ticks": 1}


def study(folder, preset="xpilot", settings=None, **options):
    (folder / "study.toml").write_text(f'scenario = "{preset}"\nseed = 1\nreplicates = 2', encoding="utf-8")
    settings = TINY | {"evolution.generations": 1} | (settings or {})
    return scenarios.study(folder / "study.toml", folder / "study", workers=1, settings=settings, **options)


def begun_with(run, **versions):
    (run.path / "run.json").write_text(json.dumps(run.manifest | {"software": {**software(), **versions}}), "utf-8")


def test_resume_says_once_that_the_libraries_have_changed(tmp_path, caplog):
    run = scenarios.resume(tiny_run(tmp_path), generations=4)
    assert "was started" not in caplog.text
    begun_with(run, numpy="1.26.0", deap="1.3.0", scipy="1.0")
    scenarios.resume(run, generations=5)
    assert caplog.text.count("was started") == 1 and "with NumPy 1.26.0 and DEAP 1.3.0, but this machine" in caplog.text


def test_a_study_says_once_that_a_worker_has_other_libraries(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("scenarios.studies.jobs.software", lambda: {**software(), "deap": "9.9"})
    study(tmp_path)
    assert caplog.text.count("but a worker has DEAP 9.9") == 1


def test_a_study_that_is_carried_on_says_so_too(tmp_path, caplog):
    for each in study(tmp_path).replicates():
        begun_with(each.run, numpy="1.26.0")
    study(tmp_path, replicates=3)
    assert caplog.text.count("was started with NumPy 1.26.0") == 1


@pytest.mark.parametrize("generations", [1, 7])
def test_a_run_whose_scores_are_all_alike_says_so_once(tmp_path, caplog, generations):
    tiny_run(tmp_path, "room", BLANK, generations=generations)
    assert caplog.text.count("every score of shooter is 0, so there is nothing to select. Try") == 1


def test_a_study_says_it_once_for_a_condition_and_a_sound_run_never(tmp_path, caplog):
    tiny_run(tmp_path / "sound", generations=6)
    assert "nothing to select" not in caplog.text
    study(tmp_path, "room", BLANK)
    assert caplog.text.count("nothing to select") == 1
