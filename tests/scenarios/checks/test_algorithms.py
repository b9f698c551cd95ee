"""A user's algorithm gets all that the search has, and its faults are named by their lines."""

from pathlib import Path

import pytest

import scenarios
from gridvision import GridvisionError
from tests.tiny_runs import outcome, tiny_run
from tests.worlds import line_of

CLIMBER = Path(__file__).parents[3] / "examples" / "hill_climber.py"
TEXT = CLIMBER.read_text(encoding="utf-8")
OWN = {"evolution.algorithm": f"{CLIMBER}:HillClimber"}
RANDOM, KEEP = "return self.random_genomes(self.population)", "self.parent = genes[fitness.argmax()]"

# What is replaced, by what, the line that is named, and what is said.
FAULTS = {
    "exception": (KEEP, "self.parent = genes[999]", KEEP, "IndexError"),
    "setting": (KEEP, "self.rate = 0.5", KEEP, "rate is a setting"),
    "size": (RANDOM, "return np.zeros((4, 3))", "def ask", "ask must return genomes: there are 3 genes"),
    "chance": (RANDOM, "return np.random.rand(4, self.genome.size)", RANDOM, "a different run from the same seed"),
    "object": (KEEP, "self.seen = set()", "def tell", "seen holds a set, which cannot be saved"),
}


def test_the_example_keeps_the_contract():
    assert "an algorithm that keeps the contract\nreals: 4 generations" in scenarios.check(CLIMBER)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_by_its_line(fault, tmp_path):
    old, new, line, words = FAULTS[fault]
    (tmp_path / "mine.py").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(GridvisionError, match=f"mine.py, line {line_of(TEXT, line)}: .*{words}"):
        scenarios.check(tmp_path / "mine.py")


def test_state_that_is_left_out_of_a_checkpoint_is_found(tmp_path):
    forgetful = "\n    def state(self):\n        return {'parent': None}\n"
    (tmp_path / "mine.py").write_text(TEXT + forgetful, encoding="utf-8")
    with pytest.raises(GridvisionError, match="a different run after resuming from a checkpoint"):
        scenarios.check(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("preset", "settings"), [("arena", {"evolution.opponents": "nash"}), ("room", {"evolution.shaping_bar": 0})]
)
def test_it_gets_opponents_and_shaping_and_resumes_as_it_would_have(preset, settings, tmp_path):
    unbroken = tiny_run(tmp_path / "unbroken", preset, OWN | settings)
    tiny_run(tmp_path / "resumed", preset, OWN | settings, generations=1, workers=2)
    assert outcome(scenarios.resume(tmp_path / "resumed", generations=3)) == outcome(unbroken)
    assert unbroken.log()[-1].get("enemy_speed", 0.06) == 0.06


def test_it_starts_from_another_runs_best(tmp_path):
    first = tiny_run(tmp_path / "first")
    second = tiny_run(tmp_path / "second", settings=OWN | {"evolution.rate": 0}, start_from=first, generations=0)
    assert second.champion(generation=0).genes.tolist() == first.champion(generation=3).genes.tolist()
