"""Objects from a notebook's cells stand for their names, and a run keeps their text."""

import linecache
import sys
from functools import partial
from types import ModuleType

import pytest
from deap import tools

import scenarios
from controllers import DESIGNS
from gridvision import GridvisionError
from tests.own_code import write
from tests.tiny_runs import TINY
from tests.worlds import PLAIN, SMALL, line_of

ALGORITHM = """
import numpy as np
from evolution import Algorithm

STEPS = np.array([0.5, 0.25])

class Guess(Algorithm):
    def initialise(self, founders):
        self.best = np.zeros(self.genome.size)

    def ask(self):
        return self.best + STEPS[0] * self.rng.normal(size=(self.population, self.genome.size))

    def tell(self, genes, fitness, facts):
        self.best = genes[np.argmax(fitness + facts["ticks"] * 0)]
"""
CONTROLLER = """
import gridvision
from gridvision import Controller, Genome

secret = open  # not needed, and so not kept

def act(params, memory, view, action):
    action.forward, action.turn = params[0], GAIN * params[1]

GAIN = 10
mine = Controller(act, Genome("reals", 2))
"""


@pytest.fixture
def notebook(monkeypatch):
    """Return a function that runs a cell as IPython does, and gives back the notebook's names."""
    main = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run(text):
        name = f"<cell {len(linecache.cache)}>"
        monkeypatch.setitem(linecache.cache, name, (len(text), None, text.splitlines(True), name))
        exec(compile(text, name, "exec"), vars(main))
        return main

    return run


def test_a_world_a_controller_an_algorithm_and_a_fitness_from_cells_evolve_and_resume(notebook, tmp_path):
    for cell in (PLAIN, ALGORITHM, CONTROLLER, "BONUS = 100\nbonus = lambda facts: facts['fitness'] + BONUS"):
        main = notebook(cell)
    red = {"controller": main.mine, "fitness": main.bonus}
    given = {"world": main.Coins(ticks=5), "evolution": main.Guess, "roles.red": red, **SMALL}
    scenarios.evolve(given, tmp_path / "run", generations=1)
    vars(main).clear()
    run = scenarios.resume(tmp_path / "run", generations=2)
    kept = "".join(path.read_text(encoding="utf-8") for path in (run.path / "code").iterdir())
    assert run.generation == 2 and run.log()[0]["mean"] >= 100
    assert "GAIN = 10" in kept and "secret" not in kept


def test_a_fault_is_named_by_its_cell_and_the_fixed_cell_is_taken(notebook, tmp_path):
    main = notebook(PLAIN.replace("world.state.clock", "world.state.clok"))
    with pytest.raises(GridvisionError, match=rf"<cell \d+>, line {line_of(PLAIN, 'state.clock')}: there is no field"):
        scenarios.evolve(
            {"world": main.Coins, "roles.red": DESIGNS["cyclic"](instructions=3), **SMALL}, tmp_path / "run"
        )
    notebook(PLAIN)
    assert scenarios.resume(tmp_path / "run").generation == 2


def test_built_in_objects_and_deaps_are_given_their_names():
    given = {"roles.ship": DESIGNS["elman"](hidden=3), "evolution.selection": partial(tools.selTournament, tournsize=2)}
    scenario = scenarios.load_scenario("xpilot", given | {"evolution.crossover": tools.cxOnePoint})
    assert (scenario.roles["ship"].controller, scenario.roles["ship"].options["hidden"]) == ("elman", 3)
    assert scenario.evolution.selection == {"name": "deap.tools:selTournament", "tournsize": 2}
    assert (scenario.evolution.crossover, list(scenario.files)) == ("deap.tools:cxOnePoint", ["maps/xpilot.txt"])


def test_a_function_made_within_another_keeps_what_it_encloses(tmp_path):
    weight = 3

    def fitness(facts):
        return weight * facts["lives"]

    run = scenarios.evolve("xpilot", tmp_path, generations=0, settings=TINY | {"roles.ship.fitness": fitness})
    assert run.log()[0]["mean"] == 6


def test_what_has_no_text_is_refused_with_the_cure(notebook):
    typed = {}
    exec("def fitness(facts): return facts['points']", typed)
    main = notebook("import threading\nLOCK = threading.Lock()\ndef fitness(facts): return LOCK")
    for fitness, words in ((typed["fitness"], "has no source code for fitness"), (main.fitness, "uses LOCK, a lock")):
        with pytest.raises(GridvisionError, match=f"roles.ship.fitness: .*{words}.* Put it in a .py file"):
            scenarios.load_scenario("xpilot", {"roles.ship.fitness": fitness})


MODULE = """
import logging, threading
import gridvision, numpy, near, far

GAIN, TABLE, LOCK, UNUSED = 1, numpy.ones(2), threading.Lock(), []
LOG = logging.getLogger(__name__)

class Limits:
    most = 1

class Tuning:
    def __init__(self):
        self.gain = 1

def helper(x=1):
    return x

def make(gain):
    def act(params, memory, view, action):
        action.turn = gain
    return gridvision.Controller(act, gridvision.Genome("reals", 2))

def act(params, memory, view, action):
    action.turn = GAIN * TABLE[0] * Limits.most * helper() * near.gain() * far.gain()

def tuned_act(params, memory, view, action):
    with LOCK:
        LOG.debug("turning")
        action.turn = TUNING.gain * GAIN

TUNING, closed = Tuning(), make(1)
controller, tuned = (gridvision.Controller(each, gridvision.Genome("reals", 2)) for each in (act, tuned_act))
"""
HELPER = "GAIN = 1\ndef gain():\n    return GAIN"


@pytest.fixture
def script(notebook, tmp_path, monkeypatch):
    """Return a function that runs some lines after `import mine`, and gives the turn of a new process's champion."""
    monkeypatch.chdir(tmp_path)
    write({"mine.py": MODULE, "near.py": HELPER, "lib/far.py": HELPER})
    for folder in (tmp_path, tmp_path / "lib"):
        monkeypatch.syspath_prepend(folder)

    def forget():
        for name in [name for name in sys.modules if name.startswith("_gridvision_user_")] + ["mine", "near", "far"]:
            sys.modules.pop(name, None)

    def run(lines):
        main = notebook(f"import mine\n{lines}")
        given = main.given if hasattr(main, "given") else main.mine.controller
        scenarios.evolve("xpilot", "run", generations=0, settings=TINY | {"roles.ship.controller": given}, workers=1)
        forget()
        game = scenarios.load_agent("run").scenario.start(seed=1)
        game.step(advance=False)
        return game.state.actions[0].turn

    yield run
    forget()


@pytest.mark.parametrize(
    "lines",
    [
        "mine.GAIN = 3",
        "mine.GAIN = 3; given = mine.controller",
        "mine.TABLE[0] = 3",
        "given = mine.make(3)",
        "given = mine.closed; given.act.__closure__[0].cell_contents = 3",
    ],
)
def test_a_value_that_was_changed_after_the_import_is_kept(script, lines):
    assert script(lines) == 3


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("mine.Limits.most = 3", "Limits.most"),
        ("mine.helper = lambda: 3", "helper"),
        ("mine.helper.__defaults__ = (3,)", "helper"),
        ("mine.near.GAIN = 3", "near.GAIN"),
        ("mine.far.GAIN = 3", "far.GAIN"),
        ("mine.far.gain = lambda: 3", "far.gain"),
        ("mine.TUNING.gain = 3; given = mine.tuned", "TUNING"),
        ("open('near.py', 'w').write('GAIN = 1\\ndef gain(): return 3')", "near.gain"),
        (
            "mine.GAIN = 3; given = mine.gridvision.Controller(lambda *_: mine.GAIN)",
            "mine.GAIN",
        ),
    ],
)
def test_a_change_that_no_text_holds_is_refused_by_name(script, lines, name):
    with pytest.raises(GridvisionError, match=f"it uses {name}, which differs from what its source code defines"):
        script(lines)


def test_a_change_to_what_the_object_does_not_use_is_no_obstacle(script):
    assert script("mine.UNUSED.append(1); mine.Limits.most = 3; from mine import tuned as given") == 1
