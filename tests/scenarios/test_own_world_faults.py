"""A fault in a user's world gets one message that names the cause and the line."""

import re

import pytest

import scenarios
from gridvision import GridvisionError
from tests.tiny_runs import outcome
from tests.worlds import PLAIN, TEXT, coins, line_of

NINE = ", ".join(f'"r{number}"' for number in range(9))
CLOCK = "world.state.clock += 1"

# What is replaced, by what, and what is said of that line.
IN_THE_GAME = {
    "fact": ("world.facts.coins[", "world.facts.coin[", r"no field 'coin' there. Did you mean world.facts.coins\?"),
    "nan": ("gv.push(world, body, 0.2, 0.3)", "body.vx = math.nan", "velocity.* is not a finite number"),
    "index": (CLOCK, "world.bodies[world.status.tick].vx = 0.0", "IndexError: index .*out of bounds"),
    "wall": (CLOCK, "world.bodies[0].x = 0.5", "in a wall, or off the map"),
    "endless fact": (CLOCK, "world.facts.coins[0] = math.inf", "a fact is not a finite number"),
    "zone": (CLOCK, "gv.random_cell(world, 7)", "no such zone"),
    "missile": (CLOCK, "gv.launch(world, world.bodies[0], 2.0, 2.0, 1.0, 5.0)", "too many missiles"),
    "kind": (CLOCK, "world.things[0].kind = 1", "none of the world's own"),
    "goal": (CLOCK, "world.status.goal = 3", "must be a body's number"),
    "return": (CLOCK, "return True", "must return nothing"),
    "fitness": ('facts[f"{role}_coins"]', 'facts["coins"]', "KeyError: 'coins' The facts are: red_coins"),
}
DECLARED = {
    "nine roles": ('("red", "blue_ones")', f"({NINE})", "roles: there are 9, and a world may have up to 8"),
    "no comma": ('("coin",)', '("coin")', "kinds: must be a tuple of names"),
    "taken": ('("coins",)', '("ticks",)', "the name ticks is taken"),
    "type": ('{"clock": int}', '{"clock": str}', "clock must be float, int or bool"),
    "count": ("def counts(self):", 'def counts(self): return {"coins": 1}\n    def old(self):', "Did you mean coin"),
    "eye": ("of_octagon(4,", "of_octagon(400,", "from 2 to 40, not 400"),
}


def faulty(text, fault):
    old, new, words = fault
    return text.replace(old, new), f"coins.py, line {line_of(text, old)}: .*{words}"


@pytest.mark.parametrize("fault", DECLARED)
def test_a_wrong_declaration_is_refused_on_loading(fault, tmp_path):
    text, words = faulty(PLAIN, DECLARED[fault])
    with pytest.raises(GridvisionError, match=words):
        scenarios.load_scenario(coins(tmp_path, text))


@pytest.mark.parametrize("fault", IN_THE_GAME)
def test_check_names_the_line_of_a_fault_in_plain_python(fault, tmp_path):
    text, words = faulty(PLAIN, IN_THE_GAME[fault])
    coins(tmp_path, text)
    with pytest.raises(GridvisionError, match=words):
        scenarios.check(tmp_path / "coins.py")


@pytest.mark.parametrize("fault", ["fact", "nan", "index"])
def test_a_compiled_world_fails_at_its_line_and_resumes_once_mended(fault, tmp_path):
    text, words = faulty(TEXT, IN_THE_GAME[fault])
    with pytest.raises(GridvisionError, match=re.compile(f"{words}.*gridvision resume", re.DOTALL)):
        scenarios.evolve(coins(tmp_path, text), tmp_path / "run", workers=1)
    settings = coins(tmp_path, TEXT)
    mended, unbroken = scenarios.resume(tmp_path / "run"), scenarios.evolve(settings, tmp_path / "unbroken")
    assert outcome(mended) == outcome(unbroken)


def test_chance_from_elsewhere_is_found(tmp_path):
    text = PLAIN.replace("import math", "import random").replace(CLOCK, "world.state.clock = random.randrange(10**9)")
    coins(tmp_path, text)
    with pytest.raises(GridvisionError, match=f"line {line_of(PLAIN, CLOCK)}: played another game from the same seed"):
        scenarios.check(tmp_path / "coins.py")
