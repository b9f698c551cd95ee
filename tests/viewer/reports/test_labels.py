import pytest
from hypothesis import given
from hypothesis import strategies as st

from viewer.reports.labels import LONGEST_NAME, fitted, short_names, width_of

LONG = "a_long_beginning_that_all_of_them_share"


def test_short_names_are_left_as_they_are():
    assert short_names(["a", "x" * LONGEST_NAME]) == ["a", "x" * LONGEST_NAME]


def test_long_names_keep_the_word_in_which_they_differ():
    words = ["north", "norse", "south"]
    labels = short_names([f"{LONG}_{word}_and_a_long_ending_too" for word in words])
    assert all(word in label and len(label) <= LONGEST_NAME for word, label in zip(words, labels, strict=True))


@given(st.lists(st.lists(st.sampled_from([LONG, "a", "b", "\n", " "]), max_size=4).map("".join), unique=True))
def test_different_names_never_get_the_same_label(names):
    assert len(set(short_names(names))) == len(names)


@pytest.mark.parametrize("text", ["W" * 40, LONG, "several short words, one after another"])
def test_wrapping_makes_text_fit_and_loses_no_letter(text):
    lines = fitted(text, 1.2)
    assert width_of(lines) <= 1.2 and "".join(lines.split()) == "".join(text.split())
