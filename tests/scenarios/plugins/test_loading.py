"""A user's own controller, fitness and operators, from the file to the champion."""

import bdb
import sys
from textwrap import dedent

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scenarios
from gridvision import GridvisionError
from scenarios.plugins import trust_store

SMALL = {"world.ticks": 8, "evolution.population": 4, "evolution.brood": 2, "evolution.in_flight": 2}

EVERY_SENSE = """
    import gridvision
    from gridvision import Controller, Genome, Kind

    def act(params, memory, view, action):
        kinds, distances = gridvision.retina(view)
        ray = distances.argmin()
        memory[0] += gridvision.noise(view)
        action.turn = params[0] * gridvision.bearing(view, ray) + params[1] * gridvision.goal(view)[1] + memory[0]
        action.forward = params[2] + gridvision.look(view, 0.0)[1] - gridvision.velocity(view)[0]
        action.strafe = gridvision.grey(view, 100, 100, 40, 40) - 0.5
        action.shoot = gridvision.weapon_ready(view) and kinds[ray] != Kind.EMPTY

    slow = Controller(act, Genome("reals", 3), memory=1)
    fast = Controller(gridvision.compiled(act), Genome("reals", 3), memory=1)

    class Sized(gridvision.Design):
        extra: int = gridvision.setting(0, "Spare genes.", 0, 9)

        def build(self, spec):
            return Controller(fast.act, Genome("reals", spec.n_rays + self.extra), memory=1)
"""


@pytest.fixture(autouse=True)
def _own_folder_and_trust(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(trust_store, "cache_home", lambda: tmp_path / "home")
    monkeypatch.setattr(trust_store, "_trusted", {})


@pytest.fixture
def write(tmp_path):
    def write(text, name="mine.py"):
        (tmp_path / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return tmp_path / name

    return write


def controller(*lines, compiled=False):
    """A file whose `act` has these lines, from line 5 on."""
    head = [
        "import gridvision",
        "",
        "@gridvision.compiled" if compiled else "",
        "def act(params, memory, view, action):",
    ]
    tail = 'mine = gridvision.Controller(act, gridvision.Genome("reals", 2), memory=1)'
    return "\n".join([*head, *(f"    {line}" for line in lines), tail])


def ship(reference="mine.py:mine", **more):
    return SMALL | {"roles.ship.controller": reference, "evolution.warm_up": 1} | more


def outcome(run):
    return (run.path / "log.csv").read_bytes(), run.champion().genes.tolist()


@pytest.mark.parametrize(("world", "role"), [("arena-solo", "animals"), ("room", "shooter"), ("xpilot", "ship")])
def test_plain_and_compiled_give_the_same_game(world, role, write):
    write(EVERY_SENSE)
    games = []
    for name in ("slow", "fast"):
        settings = {
            "world.ticks": 50,
            f"roles.{role}.controller": f"mine.py:{name}",
            f"roles.{role}.genes": [1, -1, 0.5],
        }
        games.append(scenarios.load_scenario(world, settings).start(seed=3))
    slow, fast = games
    while not fast.over:
        slow.step()
        fast.step()
        assert_array_equal(slow.state.bodies, fast.state.bodies)
    assert (slow.over, slow.compiled, fast.compiled) == (True, False, True)


@pytest.mark.parametrize("algorithm", ["tournament", "queue", "generational"])
def test_a_run_is_the_same_on_threads_and_across_a_resume(algorithm, write):
    write(EVERY_SENSE)
    settings = {**SMALL, "roles.ship.controller": "mine.py:fast", "evolution.algorithm": algorithm}
    straight = scenarios.evolve("xpilot", "a", seed=1, generations=3, settings=settings, workers=1)
    stopped = scenarios.evolve("xpilot", "b", seed=1, generations=1, settings=settings, workers=3)
    assert outcome(scenarios.resume(stopped, generations=3, workers=2)) == outcome(straight)


def test_plain_and_compiled_evolve_the_same_champion(write):
    write(EVERY_SENSE)
    slow, fast = (
        scenarios.evolve("xpilot", name, seed=1, generations=1, settings=ship(f"mine.py:{name}"), workers=2)
        for name in ("slow", "fast")
    )
    assert outcome(slow) == outcome(fast)


def test_a_design_has_settings_and_sizes_itself_to_the_world(write):
    write(EVERY_SENSE)
    scenario = scenarios.load_scenario("xpilot", ship("mine.py:Sized", **{"roles.ship.extra": 2, "world.rays": 8}))
    assert scenario.controllers["ship"].genome.size == 10
    with pytest.raises(GridvisionError, match=r"roles\.ship\.extra: must be a whole number from 0 to 9"):
        scenarios.load_scenario("xpilot", ship("mine.py:Sized", **{"roles.ship.extra": 10}))


def test_a_debugger_stops_in_a_plain_controller_and_steps_through_it(write):
    path = write(controller("push = params[0] + 1", "action.forward = push"))
    game, stops = scenarios.load_scenario("xpilot", ship(**{"roles.ship.genes": [2, 0]})).start(seed=1), []

    class Debugger(bdb.Bdb):
        def user_line(self, frame):
            if frame.f_code.co_filename == str(path):
                stops.append((frame.f_lineno, frame.f_locals.get("push")))
                self.set_next(frame)
            else:
                self.set_continue()

    debugger, tracer = Debugger(), sys.gettrace()
    debugger.set_break(str(path), 5)
    try:
        debugger.runcall(game.step)
    finally:
        debugger.clear_all_breaks()
        sys.settrace(tracer)
    assert stops == [(5, None), (6, 3)]


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("params[0] = 1.0", "params is read-only"),
        ("params *= 2.0", "params is read-only"),
        ("action.foward = 1.0", "an action has no field 'foward'"),
        ("return 1.0", "act must return nothing"),
        ("action.turn = params[2 if memory[0] == 4 else 0]", "IndexError: index 2 is out of bounds"),
        ("action.turn = memory[0] / (memory[0] - 4)", "ZeroDivisionError"),
        ("action.turn = 1e999 if memory[0] == 4 else 0.0", r"set action\.turn to inf on tick 3"),
        ("raise ValueError('no')", "ValueError: no"),
    ],
)
def test_a_mistake_is_pinned_to_its_line(line, message, compiled, write):
    write(controller("memory[0] += 1", line, compiled=compiled))
    with pytest.raises(GridvisionError, match=rf"mine\.py, line 6: {message}"):
        scenarios.evaluate(scenarios.load_scenario("xpilot", ship()), np.zeros(2), [1, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import gridvision\nmine = (\n", r"mine\.py, line 2: SyntaxError"),
        (
            "import gridvision\nmine = gridvision.Genome('real', 2)",
            r"mine\.py, line 2: a genome's kind must be integers",
        ),
        ("import sys\nsys.exit(1)", r"mine\.py, line 2: SystemExit"),
        ("mien = 1", "defines no 'mine'. Did you mean mien"),
        ("def mine(params, memory, view, action): pass", r"must be a gridvision\.Controller"),
    ],
)
def test_a_file_that_gives_no_controller_is_refused(text, message, write):
    write(text)
    with pytest.raises(GridvisionError, match=message):
        scenarios.load_scenario("xpilot", ship())


def test_a_helper_that_is_not_compiled_is_named(write):
    write(controller("action.turn = half(params[0])", compiled=True) + "\ndef half(x): return x / 2")
    with pytest.raises(GridvisionError, match=r"line 5: half is called from compiled code"):
        scenarios.evaluate(scenarios.load_scenario("xpilot", ship()), np.zeros(2), [1])


@pytest.mark.parametrize("fault", ["1 // 0", "float('nan')"])
def test_a_run_that_failed_resumes_with_the_fixed_file(fault, write):
    steer = "action.forward, action.turn = 1, 9 * params[0]"
    counted = f"act.calls = getattr(act, 'calls', 0) + 1\n    action.strafe = {fault} if act.calls > 150 else 0"
    write(controller(steer, counted))
    with pytest.raises(GridvisionError, match=r"(?s)mine\.py, line 7: .*gridvision resume"):
        scenarios.evolve("xpilot", "broken", seed=1, generations=3, settings=ship(), workers=1)
    assert 0 <= scenarios.Run("broken").generation < 3
    write(controller(steer))
    scenarios.trust("broken")
    fixed = scenarios.resume("broken")
    assert outcome(fixed) == outcome(scenarios.evolve("xpilot", "sound", seed=1, generations=3, settings=ship()))


def test_a_run_keeps_its_own_copy_which_runs_only_once_it_is_trusted(write, tmp_path, monkeypatch):
    path = write(EVERY_SENSE)
    run = scenarios.evolve("xpilot", "run", seed=1, generations=0, settings=ship("mine.py:fast"))
    path.unlink()
    fitness = scenarios.score("run/ship", episodes=3).fitness
    for name in ("run", "run/ship.json"):
        monkeypatch.setattr(trust_store, "cache_home", lambda name=name: tmp_path / "elsewhere" / name)
        monkeypatch.setattr(trust_store, "_trusted", {})
        for use in (scenarios.score, scenarios.check, lambda _: scenarios.resume(run)):
            with pytest.raises(GridvisionError, match="has not been run here before"):
                use(name)
        scenarios.trust(name)
        assert scenarios.score(name, episodes=3).fitness == fitness


def test_a_file_named_like_one_of_our_packages_hides_nothing(write):
    write(controller("action.forward = 1"), "controllers.py")
    scenarios.load_scenario("xpilot", ship("controllers.py:mine"))
    assert hasattr(sys.modules["controllers"], "DESIGNS")


def test_a_fitness_of_ones_own_is_given_facts_headlines_and_ours(write):
    write("def mine(facts):\n    return facts['fitness'] + facts['ticks'] + 100 * facts['survived']")
    ours, theirs = (
        scenarios.score("xpilot/ship", settings={"world.ticks": 5, **more}, episodes=3).fitnesses
        for more in ({}, {"roles.ship.fitness": "mine.py:mine"})
    )
    assert_array_equal(theirs, ours + 10 + 100)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("facts['kils']", "line 2: KeyError: 'kils' The facts are: points"),
        ("facts['points'].sum()", "line 1: must return an array"),
        ("facts['points'] * float('nan')", "line 1: returned a fitness of nan"),
    ],
)
def test_a_bad_fitness_is_refused(value, message, write):
    write(f"def mine(facts):\n    return {value}")
    with pytest.raises(GridvisionError, match=message):
        scenarios.evolve("xpilot", "run", generations=1, settings=SMALL | {"roles.ship.fitness": "mine.py:mine"})


@pytest.mark.parametrize(
    ("key", "operator"),
    [
        ("selection", {"name": "deap.tools:selTournament", "tournsize": 2}),
        ("selection", "deap.tools:selBest"),
        ("selection", "deap.tools:selNSGA2"),
        ("selection", "deap.tools:selStochasticUniversalSampling"),
        ("selection", "deap.tools:selLexicase"),
        ("crossover", "deap.tools.cxOnePoint"),
        ("crossover", {"name": "deap.tools:cxBlend", "alpha": 0.5}),
        ("mutation", {"name": "deap.tools:mutFlipBit", "indpb": 0.3}),
        ("mutation", {"name": "deap.tools:mutGaussian", "mu": 0, "sigma": 5, "indpb": 1}),
        ("mutation", {"name": "mine.py:reverse", "start": 3}),
    ],
)
def test_an_outside_operator_steers_a_run_that_repeats(key, operator, write):
    write("def reverse(genes, start):\n    return (genes[:start] + genes[start:][::-1],)")
    small = SMALL | {"world.ticks": 30, "evolution.warm_up": 1}
    usual, one, other = (
        outcome(scenarios.evolve("xpilot", seed=1, generations=3, settings=small | more, workers=1))
        for more in ({}, {f"evolution.{key}": operator}, {f"evolution.{key}": operator})
    )
    assert one == other != usual


@pytest.mark.parametrize(
    ("operator", "message"),
    [
        ("deap.tools:mutGausian", "Did you mean mutGaussian"),
        ("deap.tools:mutGaussian", "missing a required argument: 'mu'"),
        ("mine.py:broken", r"mine\.py, line 2: ZeroDivisionError"),
        ("mine.py:bare", r"mine\.py, line 3: .*must return a tuple"),
    ],
)
def test_a_bad_operator_is_refused(operator, message, write):
    write("def broken(genes):\n    return 1 / 0\ndef bare(genes):\n    return genes")
    with pytest.raises(GridvisionError, match=message):
        scenarios.evolve("xpilot", generations=4, settings=SMALL | {"evolution.mutation": operator})


def test_evaluate_gives_each_genome_its_score_on_each_seed():
    scenario = scenarios.load_scenario("xpilot", {"world.ticks": 40, "world.map": ["xpilot", "pillars"]})
    genomes = np.random.default_rng(0).integers(0, 2, (3, 256))
    scores = [scenarios.score(scenarios.Agent.of(scenario, "ship", genes), episodes=4) for genes in genomes]
    wanted, seeds = np.array([score.fitnesses for score in scores]), scores[0].seeds
    assert len(np.unique(wanted)) > 3
    assert_array_equal(scenarios.evaluate(scenario, genomes.tolist(), seeds.tolist(), workers=3), wanted)
    assert_array_equal(scenarios.evaluate(scenario, genomes, seeds[:3, np.newaxis])[:, 0], wanted.diagonal())


@pytest.mark.parametrize(
    ("name", "genes", "seeds", "message"),
    [
        ("arena", [0] * 180, [1], "has 2 evolving roles"),
        ("xpilot", [0] * 255, [1], "there are 255 genes"),
        ("xpilot", [0.5] * 256, [1], "gene 0 is 0.5"),
        ("xpilot", [0] * 256, [-1], "seeds: must be"),
        ("xpilot", [0] * 256, [1.5], "seeds: must be"),
        ("xpilot", [[0] * 256] * 2, [[1], [1, 2]], "seeds: must be"),
    ],
)
def test_evaluate_refuses_what_it_cannot_play(name, genes, seeds, message):
    with pytest.raises(GridvisionError, match=message):
        scenarios.evaluate(name, genes, seeds)
