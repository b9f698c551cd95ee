"""`@compiled` against its twin, the same function as plain Python: the same game, or a stop at the same line."""

import random
import re
import runpy
import shutil
from pathlib import Path

import numba
import numpy as np
import pytest

import gridvision as gv
import scenarios
from gridvision.engine.game import Game

HEAD = """import math
import numpy as np
import gridvision as gv

{decorator}
def act(params, memory, view, action):
    kinds, distances = gv.retina(view)
    ray, n, zero = int(memory[0]) % len(kinds), int(memory[0]), memory[1]
    memory[0] += 1
"""
FIRST_LINE = HEAD.count("\n") + 1


def play(folder, lines, decorator):
    """The actions and the memory of twelve ticks, and then the line at which they stopped, if they did."""
    file = folder / f"mine{len(decorator)}.py"
    file.write_text(HEAD.format(decorator=decorator) + "".join(f"    {line}\n" for line in lines), encoding="utf-8")
    controller, record = gv.Controller(runpy.run_path(str(file))["act"], memory=4), []
    try:
        game = Game(scenarios.load_scenario("room").start(0, puppets=["shooter"]).level, [controller])
        game.begin([np.array([0.5, -2.0, 3.0])], 1)
        for _ in range(12):
            game.step()
            record.append([*game.state.actions[0].tolist(), *game.memory[0]])
    except gv.GridvisionError as error:
        return record, int(re.search(r"mine\d+\.py, line (\d+)", str(error))[1])
    return record, None


def both_ways(folder, lines):
    return [play(folder, lines, decorator) for decorator in ("", "@gv.compiled")]


def test_these_give_the_same_game(tmp_path):
    expressions = [
        "kinds[ray] - 2",
        "kinds[ray] - kinds[ray - 1] - 200 * (kinds[ray] + 2)",
        "(kinds * 300 - 2).sum()",
        "(distances[ray] > 0) + (params[0] > 0) - gv.weapon_ready(view)",
        "-gv.look(view, 10.0)[0] + 2.0 ** -n + (-n) // 5 + -n % 5",
        "distances[-n] + distances[n - 3 :].size + distances[5:2].size",
        "1.0 if math.isnan(np.sqrt(params[1])) else math.exp(-math.inf)",
    ]
    plain, compiled = both_ways(tmp_path, [f"memory[2] = 0.5 * memory[2] + ({each})" for each in expressions])
    assert plain == compiled and plain[1] is None


@pytest.mark.parametrize(
    "lines",
    [
        ["action.turn = min(params[0] / zero, 1.0)"],
        ["action.turn = min(np.abs(params[0]) / zero, 1.0)"],
        ["action.turn = 7 % (3 - n)"],
        ["action.turn = max(0.0, math.sqrt(params[1]))"],
        ["action.turn = max(0.0, math.log(zero))"],
        ["action.turn = min(math.exp(1000 * n), 1.0)"],
        ["action.turn = int(math.inf * (n + 1)) > 0"],
        ["action.turn = min(zero ** params[1], 1.0)"],
        ["if n < 3:", "    angle = 5.0", "action.turn = angle"],
        ["for step in range(3 - n):", "    pass", "action.turn = step"],
    ],
    ids=" ".join,
)
def test_these_stop_at_the_same_line_and_tick(tmp_path, lines):
    plain, compiled = both_ways(tmp_path, lines)
    assert plain == compiled and plain[1] == FIRST_LINE + len(lines) - 1


@pytest.mark.parametrize(
    "expression", ["2 ** -n", "100 ** n % 7", "(n + 2**62) * 4 % 7", "(1 << 9 * n) % 7", "~(n > 2)"]
)
def test_what_compiled_code_cannot_reckon_as_python_does_is_refused_at_its_line(tmp_path, expression):
    plain, compiled = both_ways(tmp_path, ["action.forward = 1", f"action.turn = {expression}"])
    assert (plain[1], compiled[1]) == (None, FIRST_LINE + 1)
    assert compiled[0] == plain[0][: len(compiled[0])]


def expression(rng, depth):
    if depth == 0:
        index = rng.choice(["ray", "-ray", "ray - 7", "n % 3 - 1"])
        senses = [f"kinds[{index}]", f"distances[{index}]", f"gv.bearing(view, {index})", "gv.weapon_ready(view)"]
        return rng.choice([*senses, "gv.velocity(view)[0]", "n", "params[n % 3]", "memory[2]", "2", "-3", "0.7"])
    left, right = expression(rng, depth - 1), expression(rng, depth - 1)
    forms = [f"({left} {sign} {right})" for sign in ("+", "-", "*", "+", "-", "/", "//", "%", "<", ">=", "==")]
    forms += [f"min({left}, {right})", f"max({left}, {right})", f"({left} if {right} > 0 else n)", f"(-{left})"]
    forms += [f"{name}({left} * 1.5)" for name in ("abs", "int", "round", "math.floor", "math.sqrt", "gv.tanh")]
    return rng.choice([*forms, f"distances[int({left} * 1.0)]"])


@pytest.mark.parametrize("seed", range(16))
def test_a_random_controller_plays_alike(tmp_path, seed):
    rng = random.Random(seed)
    lines = [f"action.{name} = {expression(rng, 2)}" for name in ("forward", "turn")]
    lines += [f"if {expression(rng, 1)}:", f"    memory[2] = kept = gv.tanh(1.0 * {expression(rng, 2)})"]
    lines += ["action.shoot = kept" if seed % 4 == 0 else f"action.shoot = {expression(rng, 3)}"]
    plain, compiled = both_ways(tmp_path, lines)
    assert plain == compiled


@pytest.mark.parametrize("decorator", [gv.inline, gv.kernel])
@pytest.mark.parametrize("caller", [gv.compiled, numba.njit])
def test_an_unchecked_helper_may_return_the_array_that_it_was_given(decorator, caller):
    @decorator
    def tail(row):
        return row[1:], 0

    @caller
    def total(count):
        kept = tail(np.ones(count))[0]
        return np.full(count, 5.0).sum() + kept.sum()

    assert [total(64) for _ in range(100)] == [5 * 64 + 63] * 100


WORLD = """import gridvision as gv

{decorator}
def reset(world):
    gv.spawn_in(world, world.bodies[0], 0, 2)

{decorator}
def advance(world):
    body = world.bodies[0]
    body.health -= 0.25
    body.cooldown += 0.5
    world.facts.left = body.health + body.cooldown / 100
    {more}

class Mine(gv.World):
    roles, facts, state = ("one",), ("left",), {{"count": int, "counts": (int, 2)}}
    reset, advance = reset, advance
    ticks: int = 3

    def spec(self, role):
        return gv.Spec.of_ring(8, 4)

    def fitness(self, facts, role):
        return facts["left"]
"""


def fitness_in(folder, decorator, more):
    (folder / "mine.py").write_text(WORLD.format(decorator=decorator, more=more), encoding="utf-8")
    (folder / "mine.toml").write_text('[world]\nkind = "mine.py:Mine"', encoding="utf-8")
    return scenarios.score("scripted", scenario=folder / "mine.toml", episodes=1, workers=1).fitness


@pytest.mark.parametrize("decorator", ["", "@gv.compiled"])
def test_no_field_drops_a_fraction(tmp_path, decorator):
    assert fitness_in(tmp_path, decorator, "world.state.count += 2.0") == 1.265
    for field in ("count", "counts[1]"):
        with pytest.raises(gv.GridvisionError, match=r"mine.py, line 13: .*would lose this fraction"):
            fitness_in(tmp_path, decorator, f"world.state.{field} += body.health")


def test_a_file_that_lies_among_the_packages_is_guarded_like_any_other():
    folder = Path(scenarios.__file__).with_name("lodger")
    folder.mkdir()
    try:
        with pytest.raises(gv.GridvisionError, match=r"mine.py, line 13: a living body is in a wall, or off the map"):
            fitness_in(folder, "@gv.compiled", "body.x = 1e9")
    finally:
        shutil.rmtree(folder)
