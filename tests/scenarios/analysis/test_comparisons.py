import numpy as np
import pytest
from scipy import stats

from scenarios.analysis.comparisons import FITNESS, compare, corrected, holm


def compared(control=None, **samples):
    return corrected(list(compare({("ship", FITNESS): samples}, control)))


def test_holm_multiplies_by_rank_and_never_reorders():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_comparison_is_scipys_welch_test():
    high, low = np.array([9.0, 14, 11, 20, 12]), np.arange(6.0)
    (pair,), theirs = compared(high=high, low=low), stats.ttest_ind(high, low, equal_var=False)
    assert (pair.difference.low, pair.difference.high) == pytest.approx(theirs.confidence_interval())
    assert pair.corrected_p == pytest.approx(theirs.pvalue)


def test_the_effect_is_the_balance_of_pairs_won():
    ours, theirs = np.array([1.0, 3, 3, 7]), np.array([2.0, 3, 9])
    (pair,) = compared(ours=ours, theirs=theirs)
    assert pair.effect == pytest.approx(np.sign(ours[:, np.newaxis] - theirs).mean())


def test_the_correction_spans_all_roles_and_facts_share_only_half_of_it():
    samples = {"high": np.arange(4.0) + 3, "low": np.arange(4.0)}
    keys = [("animals", FITNESS), ("avatar", FITNESS), *(("avatar", f"fact_{number}") for number in range(20))]
    fitness, *_, fact = corrected(list(compare(dict.fromkeys(keys, samples))))
    assert compared(**samples)[0].significant
    assert (fitness.corrected_p, fitness.alpha, fact.alpha) == pytest.approx((4 * fitness.p, 0.05 / 4, 0.05 / 40))


def test_equal_scores_do_not_differ_and_a_lone_run_is_not_compared():
    (pair,) = compared(a=np.ones(3), lone=np.ones(1), b=np.ones(3))
    assert (pair.second, pair.effect, pair.corrected_p) == ("b", 0, 1)


def test_a_control_is_compared_with_each_of_the_others():
    pairs = compared("b", **dict.fromkeys("abcd", np.arange(3.0)))
    assert [(pair.first, pair.second) for pair in pairs] == [("a", "b"), ("c", "b"), ("d", "b")]


def test_three_runs_that_beat_three_others_are_too_few_and_it_says_how_many_would_do():
    (pair,) = compared(high=np.arange(3.0) + 100, low=np.arange(3.0))
    assert (pair.corrected_p, pair.too_few_runs, pair.runs_to_show(100)) == (0.1, True, 4)


def test_the_runs_that_are_said_to_be_needed_show_the_difference_four_times_in_five():
    unit = stats.zscore(np.arange(5.0), ddof=1)
    runs = compared(high=unit + 1, low=unit)[0].runs_to_show(1)
    ours, theirs = np.random.default_rng(0).normal(size=(2, runs, 2000))
    assert 0.77 < (stats.ttest_ind(ours + 1, theirs, equal_var=False).pvalue < 0.05).mean() < 0.85
