import pytest

from gridvision import GridvisionError
from scenarios import check
from scenarios.play.variants import variants


def scenario_file(tmp_path, text):
    (tmp_path / "mine.toml").write_text(f'extends = "wander"\n{text}', encoding="utf-8")
    return tmp_path / "mine.toml"


def test_each_variant_lies_over_the_file_and_the_overrides(tmp_path):
    file = scenario_file(tmp_path, '[[variant]]\ncaption = "Short"\nworld.ticks = 7\n[[variant]]')
    found = variants(file, {"world.ticks": 9, "world.force": 0.2})
    assert [(caption, each.world.ticks, each.world.force) for caption, each in found] == [
        ("Short", 7, 0.2),
        ("Variant 2", 9, 0.2),
    ]


def test_variants_are_not_inherited(tmp_path):
    assert [caption for caption, _ in variants(scenario_file(tmp_path, ""))] == ["mine"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[variant]]\nworld.tiks = 7", "mine.toml, variant 1: world.tiks: .* Did you mean ticks"),
        ("[[variant]]\ncaption = 3", "caption: must be text"),
        ("[variant]\nworld.ticks = 7", "must be 1 to 12 tables"),
    ],
)
@pytest.mark.parametrize("read", [variants, check])
def test_a_bad_variant_is_refused(tmp_path, read, text, message):
    with pytest.raises(GridvisionError, match=message):
        read(scenario_file(tmp_path, text))


def test_check_lists_the_variants(tmp_path):
    file = scenario_file(tmp_path, '[[variant]]\ncaption = "Short"\nworld.ticks = 7\n[[variant]]')
    assert "# variant 1: Short\n# variant 2: Variant 2\n" in check(file)
