"""The champions' fresh scores as a run goes, and the verdict at its end."""

import json

import numpy as np
import pytest
from scipy import stats

import scenarios
from evolution.seeds import Stream
from gridvision import GridvisionError
from scenarios.play.scoring import fresh_seeds
from scenarios.runs import fresh_scores, verdicts
from tests.tiny_runs import outcome, tiny_run


def fresh(seen):
    return [(each.fresh_generation, each.fresh) for each in seen]


@pytest.mark.parametrize("preset", ["xpilot", "arena"])
def test_fresh_scores_change_nothing_and_survive_a_resume(preset, tmp_path, monkeypatch):
    monkeypatch.setattr(fresh_scores, "COST", 0.2)
    whole, halves = [], []
    run = tiny_run(tmp_path / "heard", preset, generations=8, progress=whole.append)
    assert outcome(run) == outcome(tiny_run(tmp_path / "unheard", preset, generations=8))
    half = tiny_run(tmp_path / "half", preset, generations=4, progress=halves.append)
    scenarios.resume(half, generations=8, workers=1, progress=halves.append)
    assert fresh(halves) == fresh(whole) and 1 < len(set(fresh(whole))) < 9


def test_a_fresh_score_is_the_champions_and_costs_a_small_share(tmp_path):
    seen = []
    run = tiny_run(tmp_path, generations=200, progress=seen.append)
    count, last = seen[0].generation.episodes // 2, seen[-1]
    assert count * len(set(fresh(seen))) <= 0.03 * run.result["episodes"] and last.fresh_generation > 150
    seeds = fresh_seeds(run.scenario.match, 3, count, Stream.PROGRESS)
    genes = run.champion(generation=last.fresh_generation).genes
    assert last.fresh == (scenarios.evaluate(run.scenario, [genes], seeds, workers=1).mean(),)


def test_the_verdict_pairs_the_champion_with_that_of_generation_0(tmp_path):
    run = tiny_run(tmp_path, settings={"evolution.population": 20, "world.ticks": 100}, generations=15)
    verdict = run.result["verdicts"]["ship"]
    seeds = fresh_seeds(run.scenario.match, 3, verdict["episodes"], Stream.VERDICT)
    final, first = scenarios.evaluate(run.scenario, [run.champion(generation=at).genes for at in (None, 0)], seeds)
    assert verdict["interval"] == pytest.approx(stats.ttest_rel(final, first).confidence_interval(0.99))
    assert verdict["gain"] != 0 and verdict["better"] == (verdict["interval"][0] > 0)


@pytest.mark.parametrize(("lead", "least", "most"), [(0, 0, 4), (1.5, 180, 200)])
def test_luck_is_seldom_taken_for_learning(lead, least, most, tmp_path, monkeypatch):
    run, rng = tiny_run(tmp_path, generations=1), np.random.default_rng(1)
    monkeypatch.setattr(verdicts, "score_genomes", lambda *_: rng.normal([[lead], [0]], size=(2, 20)))
    found = [verdicts.verdict_on(run, "ship", run.history[1].champions[0], 1, 20, None) for _ in range(200)]
    assert least <= sum(each["better"] for each in found) <= most
    words = [verdicts.verdicts_in_words({"ship": each}) for each in found]
    assert [each.startswith("It learnt") for each in words] == [each["better"] for each in found]


def test_a_damaged_verdict_is_refused(tmp_path):
    run = tiny_run(tmp_path, generations=0)
    (tmp_path / "result.json").write_text(json.dumps(run.result | {"verdicts": {"ship": {}}}), encoding="utf-8")
    with pytest.raises(GridvisionError, match="is not a run's result"):
        _ = run.result
