import pytest

from scenarios import load_scenario
from scenarios.runs.fingerprints import changes_between, changes_since, fingerprint


@pytest.fixture
def with_fitness(tmp_path):
    def load(fact):
        (tmp_path / "mine.py").write_text(f"mine = lambda facts: facts['{fact}']", encoding="utf-8")
        return load_scenario("xpilot", {"roles.ship.fitness": f"{tmp_path / 'mine.py'}:mine"})

    return load


def test_a_fitness_that_was_added_is_a_change(with_fitness):
    saved = fingerprint(load_scenario("xpilot"))
    assert changes_since(saved, with_fitness("ticks")) == ["roles.ship.fitness was unset and is 'code/mine.py:mine'"]


def test_a_setting_that_came_with_a_later_release_is_no_change():
    scenario = load_scenario("xpilot")
    saved = fingerprint(scenario)
    del saved["evolution.caution"]
    assert changes_since(saved, scenario) == []


def test_a_run_may_be_made_longer_but_a_condition_may_not():
    short, long = (load_scenario("xpilot", {"evolution.generations": count}) for count in (3, 4))
    assert changes_since(fingerprint(short), long) == []
    assert changes_between(short, long, code_may_change=False) == ["evolution.generations was 3 and is 4"]


def test_edited_code_is_a_change_unless_it_may_be_fixed(with_fitness, tmp_path):
    then, now = with_fitness("ticks"), with_fitness("steps")
    assert changes_between(then, now, code_may_change=False) == [f"{tmp_path / 'mine.py'} was edited"]
    assert changes_between(then, now, code_may_change=True) == []
