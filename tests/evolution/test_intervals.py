import numpy as np
import pytest
from scipy import stats

from evolution.intervals import contrast, difference, estimate, estimate_of_pairs


def test_an_estimate_is_students_interval():
    values = np.array([1.0, 4.0, 2.0, 8.0])
    found = estimate(values)
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert f"{estimate(values[:1]):.1f}" == "1.0"


def test_the_interval_over_pairs_is_the_jackknife_over_runs():
    table = np.random.default_rng(0).random((5, 5))

    def mean_without(*left_out):
        kept = [run for run in range(5) if run not in left_out]
        return np.mean([table[row, column] for row in kept for column in kept if row != column])

    expected = estimate(np.array([5 * mean_without() - 4 * mean_without(run) for run in range(5)]))
    found = estimate_of_pairs(table)
    assert (found.value, found.low, found.high) == pytest.approx((mean_without(), expected.low, expected.high))


@pytest.mark.parametrize("counts", [(2, 2), (3, 3), (4, 9)])
def test_a_difference_is_welchs_interval_and_test(counts):
    rng = np.random.default_rng(0)
    ours, theirs = rng.normal(1, 3, counts[0]), rng.normal(0, 1, counts[1])
    found, expected = difference(ours, theirs), stats.ttest_ind(ours, theirs, equal_var=False)
    assert (found.low, found.high, found.p) == pytest.approx((*expected.confidence_interval(), expected.pvalue))


def test_a_contrast_of_one_sample_is_its_mean():
    values = np.array([1.0, 4.0, 2.0, 8.0])
    assert contrast([values], [1]).high == pytest.approx(estimate(values).high)


def test_samples_that_do_not_vary_give_a_point_and_no_test():
    found = difference([0.1] * 3, [0.7] * 3)
    assert found.low == found.value == found.high
    assert np.isnan(found.p)
    assert np.isnan(difference([1], [2, 3]).low)
