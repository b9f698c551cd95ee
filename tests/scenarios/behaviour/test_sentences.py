import re

import pytest

from scenarios import Agent, load_scenario
from scenarios.behaviour.observing import finish
from scenarios.behaviour.sentences import describe
from tests.known_agents import BACK_OFF, CIRCLE, FLEE, HUNT, IDLE, KNOWN, ROAM, rules, steering

BEHAVIOURS = {HUNT, FLEE, CIRCLE, ROAM, IDLE}


def described(preset, role, table, ticks):
    agent = Agent(load_scenario(preset, {f"roles.{role}": table, "world.ticks": ticks}), role)
    return finish(describe(agent))


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_behaviour_is_named_and_no_other(name):
    table, words, start = KNOWN[name]
    description = described("arena", "avatar", table, 80)
    named = set(re.findall(r"\w+", description.summary)) & BEHAVIOURS
    assert words <= named <= words | {ROAM}  # it may also wander while it has no foe to heed
    assert any(sentence.words.startswith(start) for sentence in description.sentences)
    assert 0.95 < sum(sentence.share for sentence in description.sentences) < 1.000001
    if name in ("rules that chase", "rules that wander", "rules that never act"):  # whose first rule never acts
        assert "rule 1" not in str([str(sentence) for sentence in description.sentences])


def test_following_its_own_shot_by_chance_is_not_called_heading_for_it():
    hunter = described("arena", "avatar", {"controller": "hunter"}, 200)
    assert hunter.summary == "It hunts, and otherwise wanders."


def test_one_that_seldom_has_cause_to_flee_is_not_called_idle():
    timid = described("arena", "animals", rules({**BACK_OFF, "ranges": {"foe": 9}}), 45)
    assert timid.summary == "It flees, and otherwise stands still." and timid.sentences[1].share < 0.015


def test_a_ship_that_coasts_is_seen_to_head_for_its_target():
    homing = steering({"toward_foe": 1, "own_motion": -1}, {"push": 1})
    assert "heads for the target" in described("xpilot", "ship", homing, 60).summary


WALKERS = """
from gridvision import Controller, look

def walker(turn, forward=lambda tick: 1):
    def act(params, memory, view, action):
        memory[0] += 1
        action.forward, action.turn = forward(memory[0]), turn(view)
    return Controller(act, memory=1)

follower = walker(lambda view: 10 if look(view, 0.0)[1] < 5 else 1)
looper = walker(lambda view: 10)
rammer = walker(lambda view: 0)
pacer = walker(lambda view: 0, lambda tick: 1 if tick % 30 < 15 else -1)
"""


@pytest.mark.parametrize(
    ("name", "deed"),
    [
        ("follower", "follows walls"),  # though it only ever turns one way
        ("looper", "goes round in circles"),
        ("rammer", "gets stuck at walls"),
        ("pacer", "goes back and forth"),
    ],
)
def test_a_way_of_walking_is_named_by_its_path(name, deed, tmp_path):
    (tmp_path / "walkers.py").write_text(WALKERS, encoding="utf-8")
    walker = described("room", "shooter", {"controller": f"{tmp_path / 'walkers.py'}:{name}"}, 200)
    assert walker.summary == f"It {deed}."
