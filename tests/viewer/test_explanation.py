import pytest

import viewer
from gridvision import GridvisionError
from scenarios import Agent, load_agent, load_scenario

OWN = '''
from gridvision import Controller, Genome

def act(params, memory, view, action):
    """Spins on the spot."""
    action.turn = params[0]

own = Controller(act, Genome("reals", 2))
'''


@pytest.fixture
def wanderer():
    return Agent(load_scenario("wander", {"world.ticks": 20}), "animals")


def test_rules_are_given_in_the_papers_notation_with_their_spectra(wanderer):
    text = viewer.explain(wanderer, trials=False)
    assert "1. Forwards: I = 3, RT = [5, 0, 99, 99, 99], DP = false, CT = [3, 0, 0, 0, 0, 0], C = 0, W = 0" in text
    assert "Spectrum: low-pass, with a gain of 24" in text
    assert "Acted in 100.0% of decisions" in text
    assert "Skill" not in text


def test_the_trials_follow_unless_they_are_skipped(wanderer):
    assert "Skill" in viewer.explain(wanderer).removeprefix(viewer.explain(wanderer, trials=False))


def test_a_users_controller_is_given_by_its_docstring_and_genes(tmp_path):
    (tmp_path / "own.py").write_text(OWN, encoding="utf-8")
    agent = Agent.of(load_scenario("room", {"roles.shooter.controller": f"{tmp_path}/own.py:own"}), "shooter", [4, 0.5])
    text = viewer.explain(agent, tmp_path / "mine.toml", trials=False)
    assert text.endswith("Spins on the spot.\nIts genes have no names. They are 2 reals:\n  4 0.5")
    assert load_agent(tmp_path / "mine.toml").genes.tolist() == [4, 0.5]


def test_a_scripted_player_is_said_to_have_no_genes():
    assert "has no genes" in viewer.explain(Agent(load_scenario("pursuit"), "avatar"), trials=False)


def test_an_edited_file_is_never_overwritten(wanderer, tmp_path):
    path = tmp_path / "mine.toml"
    for _ in range(2):
        viewer.explain(wanderer, path, trials=False)
    edited = path.read_text(encoding="utf-8").replace("importance = 3", "importance = 5")
    path.write_text(edited, encoding="utf-8")
    with pytest.raises(GridvisionError, match="may hold your edits"):
        viewer.explain(wanderer, path, trials=False)
    assert "I = 5" in viewer.explain(path, trials=False)
