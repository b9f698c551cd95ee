import math

import pytest

from evolution.intervals import Estimate, number_format


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Estimate(0.5381, 0.498, 0.56), "0.538 (95%: 0.498 to 0.560)"),
        (Estimate(-0.004321), "-0.00432"),
        (Estimate(1.02, 1.011, 1.029), "1.020 (95%: 1.011 to 1.029)"),
        (Estimate(2512.34, 2400, 2624.68), "2512.3 (95%: 2400.0 to 2624.7)"),
        (Estimate(-0.01, -3, 2.98), "0.0 (95%: -3.0 to 3.0)"),
        (Estimate(7, 7, 7), "7.0 (95%: 7.0 to 7.0)"),
        (-1e-17, "0.0"),
        (math.nan, "nan"),
    ],
)
def test_a_figure_has_the_digits_that_its_size_needs(figure, text):
    assert format(figure, number_format(figure)) == text
