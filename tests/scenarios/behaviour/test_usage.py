import pytest

from gridvision import GridvisionError
from scenarios import Agent, load_scenario
from scenarios.behaviour.usage import count_use, instruction_use

PROGRAM = [
    {"op": "weak"},
    {"op": "strong"},
    {"op": "strong"},
    {"op": "jump", "at_least": 0, "target": 0},
    {"op": "weak"},
]


def test_calls_and_the_weak_share_are_counted():
    program = [part | {"x": 9, "y": 9, "size": 9} if part["op"] == "jump" else part for part in PROGRAM]
    scenario = load_scenario("room", {"world.ticks": 10, "roles.shooter.instruction": program})
    use = instruction_use(Agent(scenario, "shooter"), episodes=2)
    assert use.calls.tolist() == [10, 10, 10, 8, 0]
    assert (use.used, use.weak_share) == (4, pytest.approx(1 / 3))


def test_each_decision_counts_for_the_rule_that_won_it():
    use = count_use(Agent(load_scenario("pursuit", {"world.ticks": 20}), "animals"), episodes=3)
    assert (use.calls.tolist(), use.decisions) == ([27, 3, 0], 30)


def test_only_a_cyclic_program_has_instructions():
    with pytest.raises(GridvisionError, match="has no instructions"):
        instruction_use(Agent(load_scenario("wander"), "animals"))
