import gzip
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

import scenarios
from gridvision import Controller, Genome, GridvisionError
from gridvision_cli.entry import app
from scenarios import check
from scenarios.plugins import trust_store

HEAD = "import random\nimport numpy as np\nimport gridvision\nkept = np.zeros(1)\n"  # act is defined on line 5


@pytest.fixture(autouse=True)
def _own_folder_and_short_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(trust_store, "cache_home", lambda: tmp_path / "home")
    monkeypatch.setattr("scenarios.checks.controllers.TICKS", 6)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def controller(body, more="", wrap=""):
    made = f'mine = gridvision.Controller({wrap}(act), gridvision.Genome("reals", 2), memory=1, {more})'
    return write("mine.py", f"{HEAD}def act(params, memory, view, action):\n    {body}\n{made}")


def test_a_map_is_measured_and_drawn():
    assert check(write("yard.map", "#######\n#S..#.#\n#..G#.#\n#######\n")).splitlines() == [
        "yard.map: a map in gridvision format",
        "size: 7 × 4",
        "open cells: 8",
        "sealed regions: 1 (2 cells, where nobody starts)",
        "marked cells: 1 S, 1 G",
        "suits: room, xpilot, dungeon",
        "does not suit arena: 7 bodies need a cell each, but only 6 open cells can be reached from each other.",
        "",
        "#######",
        "#S..#~#",
        "#..G#~#",
        "#######",
        "~ is sealed off.",
    ]


def test_a_large_map_is_shrunk_to_fit_and_keeps_its_marks():
    rows = ["#" * 200, "." * 199 + "S", *["." * 200] * 8]
    preview = check(write("wide.txt", "\n".join(rows))).split("\n\n")[1].splitlines()
    assert preview == ["+" * 66 + "S", *["." * 67] * 3, "A character is 3 × 3 cells; + is partly wall."]


def test_a_map_that_suits_no_world_is_refused():
    with pytest.raises(GridvisionError, match=r"shut\.txt: its zones .* are sealed off"):
        check(write("shut.txt", "S..#..E"))


def test_a_file_is_known_by_its_content():
    Path("a.gz").write_bytes(gzip.compress(b"mapwidth: 9\nmapheight: 1\nmapData: \\multiline: END\n=_x\nEND"))
    assert "a map in XPilot format" in check("a.gz")
    assert "a scenario" in check(write("b", '# mine\nextends = "room"'))


def test_a_scenario_is_shown_resolved_as_toml():
    table = tomllib.loads(check(write("mine.toml", 'extends = "room"\n[world]\nticks = 7')))
    assert table == scenarios.load_scenario("room", {"world.ticks": 7, "name": "mine", "description": ""}).table()


def test_a_scenarios_genes_are_shown_side_by_side():
    shown = check(write("mine.toml", 'extends = "arena"\n[roles.avatar]\nagent = "arena/avatar"'))
    assert tomllib.loads(shown)["roles"]["avatar"]["genes"] == scenarios.load_agent("arena/avatar").genes.tolist()
    assert len(shown.splitlines()) < 100


def test_an_agent_a_run_and_a_study_are_described():
    small = {"world.ticks": 5, "evolution.population": 2}
    scenarios.evolve("xpilot", "run", generations=0, settings=small)
    assert "ship: perceptron, with 256 bits" in check("run/ship.json")
    assert "from generation 0" in check("run/ship@0")
    assert "a run, finished at generation 0" in check("run")
    study = 'scenario = "room"\nreplicates = 3\n[conditions.few]\nevolution.population = 9\n[conditions.many]'
    assert "a study of 6 runs" in check(write("study.toml", study))
    assert "few: room, queue, population 9" in check("study.toml")


def test_a_studys_folder_is_described():
    small = "world.ticks = 5\nevolution.population = 2\nevolution.generations = 0"
    scenarios.study(write("tiny.toml", f'scenario = "xpilot"\nreplicates = 1\n[settings]\n{small}'), "tiny", workers=1)
    assert check("tiny") == "tiny: a study with 1 of its 1 runs finished"


def test_a_course_is_described():
    course = 'map = "pillars"\npath = [[0, 1, 1], [9, 8, 1]]\n[[thing]]\nkind = "avatar"\nat = [5, 5]'
    assert "a course of 10 frames, past 1 things" in check(write("walk.toml", course))


@pytest.mark.parametrize("name", ["arena", "arena/avatar", "pillars", *scenarios.shipped_studies()])
def test_what_ships_is_checked_by_name(name):
    assert name in check(name).splitlines()[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", 'extends = "room"\n[world]\ntiks = 7', "a.toml: world.tiks: .*Did you mean ticks"),
        ("a.toml", 'scenario = "room"\nreplicates = 0', "a.toml: replicates"),
        ("a.json", '{"role": "ship", "controller": "perceptron", "genes": [1]}', "there are 1 genes"),
        ("a.toml", 'map = "pillars"\npath = [[0, 0, 0]]', "a.toml: path"),
        ("a.txt", "", "the map is empty"),
        ("a.py", "x = 1", "defines no controller"),
    ],
)
def test_a_faulty_file_is_refused(name, text, message):
    with pytest.raises(GridvisionError, match=message):
        check(write(name, text))


@pytest.mark.parametrize("name", ["gone.map", "gone.py", "gone.py:mine", "gone"])
def test_a_missing_file_is_named(name):
    with pytest.raises(GridvisionError, match="gone"):
        check(name)


def test_a_sound_controller_passes_in_every_world():
    body = "memory[0] += gridvision.noise(view); action.turn = params[0] * memory[0]"
    lines = check(controller(body, wrap="gridvision.compiled")).splitlines()
    assert lines[1:4] == [
        f"{world}: 2 reals; memory of 1; compiled, and the same in plain Python"
        for world in ("arena", "room", "xpilot")
    ]


def test_a_users_test_can_check_the_controller_itself():
    assert "it never acted" in check(Controller(lambda params, memory, view, action: None, Genome("bits", 1)))


def test_a_whole_file_is_checked_or_one_of_its_controllers():
    write("two.py", Path(controller("action.turn = 1")).read_text(encoding="utf-8") + "\nalso = mine")
    assert check("two.py").count("keeps the contract") == 2
    assert check("two.py:also").count("keeps the contract") == 1
    with pytest.raises(GridvisionError, match="act is not a controller"):
        check("two.py:act")


@pytest.mark.parametrize(
    ("body", "more", "message"),
    [
        ("action.turn = random.random()", "", "line 5: played a different game from the same genes and seed"),
        ("kept[0] += 1; action.turn = kept[0]", "", "line 5: played a different game"),
        ("kept[0] = kept[0] * memory[0] + 1; memory[0] = 1; action.turn = kept[0]", "", "line 5: chose differently"),
        ("view.bodies[0].health = 99", "", "line 6: looks inside its view"),
        ("params[0] = 0", "", "line 6: params is read-only"),
        ("action.turn = np.nan", "", r"line 6: set action\.turn to nan"),
        ("gridvision.retina(view)[0][66]", "", "(?s)line 6: IndexError.*in the room world"),
        ("pass", "decode=lambda genes: genes - genes.mean(axis=0)", "line 7: decode must make each row"),
        ("pass", "mind=lambda params, memory: memory[1]", "line 7: IndexError"),
    ],
)
def test_a_breach_of_the_contract_is_found(body, more, message):
    with pytest.raises(GridvisionError, match=message):
        check(controller(body, more))


def test_a_controller_that_changes_when_compiled_is_found():
    with pytest.raises(GridvisionError, match="chose differently compiled and in plain Python"):
        check(controller("action.turn = np.int8(100) + np.int8(100)", wrap="gridvision.compiled"))


def test_the_command_prints_what_was_found():
    result = CliRunner().invoke(app, ["check", write("yard.txt", "S.\n.E"), "--trust"])
    assert (result.exit_code, result.stdout) == (0, check("yard.txt") + "\n")


@pytest.mark.parametrize(
    ("body", "wrap", "line"),
    [
        ("action.turn = view.bodies[-1].x", "", 6),
        ("action.turn = view.bodies[-1].x", "gridvision.compiled", 6),
        ("action.turn = view[2][-1].x if memory[0] > 1e9 else 0", "", 6),
        ("if memory[0]: peek(1, view)\ndef peek(_, world):\n    same = world\n    return same.things", "", 9),
        ("Spy().peek(view)\nclass Spy:\n    def peek(self, it):\n        return it.status.goal", "", 9),
        ("action.turn = getattr(view, 'bodies')[-1].x", "", 6),
        ("_, _, bodies, *_ = view", "", 6),
    ],
)
def test_a_look_inside_the_view_is_named_by_its_line(body, wrap, line):
    with pytest.raises(GridvisionError, match=rf"mine\.py, line {line}: looks inside its view"):
        check(controller(body, wrap=wrap))


def test_a_scenarios_controller_may_not_look_inside_its_view_either():
    controller("action.turn = view.bodies[-1].x")
    with pytest.raises(GridvisionError, match="line 6: looks inside its view"):
        check(write("mine.toml", 'extends = "room"\nroles.shooter.controller = "mine.py:mine"'))


def test_the_senses_read_a_view_that_a_controller_cannot():
    body = "action.turn = gridvision.look(view, 0.0)[1] + gridvision.retina(view)[1][0] + gridvision.goal(view)[1]"
    assert "keeps the contract" in check(controller(f"{body} + gridvision.grey(view, 0, 0, 9, 9)"))
