"""A fault in a user's world gets one message that names the cause and the line."""

import re

import pytest

import gridvision as gv
import scenarios
from gridvision import GridvisionError
from gridvision.engine.game import EXTERNAL, Game
from gridvision.jit.kernels import plain_throughout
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
    "missile": (CLOCK, "gv.launch(world, world.bodies[0], 2.0, 2.0, 1.0, 5.0)", "no room for missiles.*armed=True"),
    "kind": (CLOCK, "world.things[0].kind = 1", "one of the world's own kinds, which"),
    "goal": (CLOCK, "world.status.goal = 3", "must be a body's number"),
    "return": (CLOCK, "return True", "must return nothing"),
    "of the world": (CLOCK, "world.state.clock = world.tick", r"Did you mean world.status.tick\?"),
    "part of the world": (CLOCK, "world.bodys[0].vx = 0.0", r"Did you mean world.bodies\?"),
    "thing for body": (CLOCK, "gv.spawn_in(world, world.things[0], 0, 1)", "spawn_in takes a body, but"),
    "body for thing": (CLOCK, "gv.place_in(world, world.bodies[0], 0)", "place_in takes a thing, but"),
    "max": ('facts[f"{role}_coins"]', 'max(facts["red_coins"], 1)', "use np.where, np.maximum"),
    "fitness": ('facts[f"{role}_coins"]', 'facts["coins"]', "KeyError: 'coins' The facts are: red_coins"),
}
DECLARED = {
    "nine roles": ('("red", "blue_ones")', f"({NINE})", "roles: there are 9, and a world may have up to 8"),
    "no comma": ('("coin",)', '("coin")', "kinds: must be a tuple of names"),
    "taken": ('("coins",)', '("ticks",)', "the name ticks is taken"),
    "type": ('{"clock": int}', '{"clock": str}', "clock must be float, int or bool"),
    "count": ("def counts(self):", 'def counts(self): return {"coins": 1}\n    def old(self):', "Did you mean coin"),
    "bare map": ('map: gv.MapNames = gv.map_setting("room")', 'map = "room"', "map is a setting.*map_setting"),
    "bare ticks": ("ticks: int = 12", "ticks = 12", "Write ticks: int ="),
    "bare setting": ("greedy: bool = True", 'greedy = gv.setting(True, "So.")', "greedy is not known. If it is a set"),
    "misspelt": ("role_facts =", "roles_facts =", r"Did you mean role_facts\?"),
    "no method": ("def counts(self):", "counts = {}\n    def old(self):", "counts must be a method"),
    "teams": ("kinds =", 'teams = {"reds": ["red"]}; kinds =', "teams: must give each role or npc the name"),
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
def test_a_compiled_world_fails_at_its_line_and_resumes_once_fixed(fault, tmp_path):
    text, words = faulty(TEXT, IN_THE_GAME[fault])
    with pytest.raises(GridvisionError, match=re.compile(f"{words}.*gridvision resume", re.DOTALL)):
        scenarios.evolve(coins(tmp_path, text), tmp_path / "run", workers=1)
    settings = coins(tmp_path, TEXT)
    fixed, unbroken = scenarios.resume(tmp_path / "run"), scenarios.evolve(settings, tmp_path / "unbroken")
    assert outcome(fixed) == outcome(unbroken)


def test_chance_from_elsewhere_is_found(tmp_path):
    text = PLAIN.replace("import math", "import random").replace(CLOCK, "world.state.clock = random.randrange(10**9)")
    coins(tmp_path, text)
    with pytest.raises(
        GridvisionError, match=f"line {line_of(PLAIN, CLOCK)}: played a different game from the same seed"
    ):
        scenarios.check(tmp_path / "coins.py")


def test_a_zone_that_is_too_small_is_refused_at_its_line(tmp_path):
    (tmp_path / "pen.txt").write_text("SS....\n......\n", encoding="utf-8")
    spawning = "body, gv.Zone.ANYWHERE"
    coins(tmp_path, PLAIN.replace(spawning, "body, gv.Zone.START").replace('"room"', '"pen.txt"'))
    with pytest.raises(GridvisionError, match=f"line {line_of(PLAIN, spawning)}: the zone has no free cell"):
        scenarios.check(tmp_path / "coins.py")


def test_in_zone_knows_the_cells_of_a_zone(tmp_path):
    (tmp_path / "pen.txt").write_text("SS....\n..E...\n", encoding="utf-8")
    world = scenarios.load_scenario(coins(tmp_path), {"world.map": tmp_path / "pen.txt"}).levels[0]
    state, in_zone = Game(world, [EXTERNAL] * 2).state, plain_throughout(gv.in_zone)
    points = [(0, 0), (1.99, 0.99), (2, 0.5), (0.5, 1), (-0.5, 0.5), (2.5, 1.5)]
    assert [in_zone(state, x, y, gv.Zone.START) for x, y in points] == [True, True, False, False, False, False]
    assert [in_zone(state, x, y, gv.Zone.ENEMY) for x, y in points] == [False] * 5 + [True]


SELDOM_MEANT = {
    "unspawned": (
        "world.bodies:\n        gv.spawn_in",
        "world.bodies[:1]:\n        gv.spawn_in",
        "blue_ones was never in",
    ),
    "unplaced": ("world.things:\n        gv.place_in", "world.things[:0]:\n        gv.place_in", "coin was never seen"),
    "heading": (CLOCK, "world.bodies[0].heading += 90", "Set all three with face"),
    "method": ("def counts", "def count", r"calls no method count. Did you mean counts\?"),
}


@pytest.mark.parametrize("slip", SELDOM_MEANT)
def test_check_gives_a_note_on_what_is_seldom_meant(slip, tmp_path):
    old, new, words = SELDOM_MEANT[slip]
    for text, noted in ((PLAIN, False), (PLAIN.replace(old, new), True)):
        coins(tmp_path, text)
        assert bool(re.search(f"Note: .*{words}", scenarios.check(tmp_path / "coins.py"))) == noted
