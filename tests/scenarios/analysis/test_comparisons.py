import numpy as np
import pytest

from scenarios.analysis.comparisons import compare, holm


def test_holm_multiplies_by_rank_and_never_reorders():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_five_runs_that_all_beat_five_others_differ():
    (pair,) = compare({"ship": {"high": np.arange(5.0) + 10, "low": np.arange(5.0)}})
    assert (pair.difference.value, pair.effect) == (10, 1)
    assert 7 < pair.difference.low < 10 < pair.difference.high < 13
    assert pair.corrected_p == pytest.approx(2 / 252)


def test_the_effect_is_the_balance_of_pairs_won():
    ours, theirs = np.array([1.0, 3, 3, 7]), np.array([2.0, 3, 9])
    (pair,) = compare({"ship": {"ours": ours, "theirs": theirs}})
    assert pair.effect == pytest.approx(np.sign(ours[:, np.newaxis] - theirs).mean())


def test_the_correction_spans_all_roles():
    conditions = {"high": np.arange(4.0) + 10, "low": np.arange(4.0)}
    assert compare({"animals": conditions})[0].significant
    assert not compare({"animals": conditions, "avatar": conditions})[0].significant


def test_equal_scores_do_not_differ_and_a_lone_run_is_not_compared():
    (pair,) = compare({"ship": {"a": np.ones(3), "lone": np.ones(1), "b": np.ones(3)}})
    assert (pair.second, pair.effect, pair.corrected_p) == ("b", 0, 1)
