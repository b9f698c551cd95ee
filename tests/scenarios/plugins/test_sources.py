"""A user's code may be several files. A run carries them all, and looks for a fix where they came from."""

import importlib
import pickle
import shutil
import sys
from pathlib import Path

import pytest

import scenarios
from gridvision import GridvisionError
from scenarios.play.pickling import _pack, _unpack
from tests.own_code import SMALL, controller, move_to_another_machine, write
from tests.worlds import PLAIN, coins

GAIN = "def gain():\n    return 7"
LAYOUTS = {
    "a module": {"mine.py": controller("action.turn = helpers.gain()", "import helpers"), "helpers.py": GAIN},
    "late, and in turn": {
        "mine.py": controller("from first import gain; action.turn = gain()"),
        "first.py": "from second import *",
        "second.py": GAIN,
    },
    "a package": {
        "mine.py": controller("action.turn = pack.gain()", "import pack"),
        "pack/__init__.py": "import importlib\ngain = importlib.import_module('.deep.rules', __name__).gain",
        "pack/deep/__init__.py": "",
        "pack/deep/rules.py": "from ..base import gain",
        "pack/base.py": GAIN,
    },
    "a bare folder": {"mine.py": controller("action.turn = it.gain()", "import lib.it as it"), "lib/it.py": GAIN},
    "in a package": {
        "pack/mine.py": controller("action.turn = one.gain()", "from . import one"),
        "pack/__init__.py": "",
        "pack/one.py": "from pack.two import gain",
        "pack/two.py": GAIN,
    },
    "a circle": {
        "mine.py": controller("action.turn = back.gain()", "import back; SEVEN = 7"),
        "back.py": "import mine\ndef gain():\n    return mine.SEVEN",
    },
    "named like ours": {
        "mine.py": controller("action.turn = gain() + random.gauss(0, 0)", "import random; from viewer import gain"),
        "viewer.py": GAIN,
        "random.py": "raise SystemExit",
    },
}


@pytest.fixture(autouse=True)
def _own_folder_and_trust(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    move_to_another_machine(monkeypatch, tmp_path / "home")


def evolve(out, file="mine.py"):
    settings = SMALL | {"roles.ship.controller": f"{file}:mine"}
    return scenarios.evolve("xpilot", out, seed=1, generations=1, settings=settings, workers=1)


def turn_of(scenario):
    game = scenario.start(seed=1)
    game.step(advance=False)
    return game.state.actions[0].turn


def forget_modules(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("_gridvision_user_")]:
        monkeypatch.delitem(sys.modules, name)


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_a_run_and_its_champion_need_none_of_the_files_that_they_were_made_of(files, tmp_path, monkeypatch):
    write({f"project/{name}": text for name, text in files.items()} | {"project/unused.py": ""})
    run = evolve("run", f"project/{next(iter(files))}")
    shutil.rmtree("project")
    forget_modules(monkeypatch)
    scenarios.load_agent(shutil.copy("run/ship.json", ".")).save("ship.toml")
    assert scenarios.resume(run, generations=2, workers=1).generation == 2
    move_to_another_machine(monkeypatch, tmp_path / "elsewhere")
    scenarios.trust("run")
    assert turn_of(scenarios.load_agent("ship.toml").scenario) == 7
    assert not list(run.path.rglob("unused.py")) and not {"helpers", "pack", "lib"} & set(sys.modules)


def test_a_worker_gets_the_imports_and_the_trust(monkeypatch):
    write(LAYOUTS["a package"])
    packed = pickle.dumps(_pack(evolve("run").champion().scenario.match))
    shutil.rmtree("pack")
    forget_modules(monkeypatch)
    move_to_another_machine(monkeypatch, None)
    assert turn_of(_unpack(pickle.loads(packed)).recipe) == 7


def test_two_projects_each_keep_their_own_helpers():
    for project, gain in (("A", GAIN), ("B", GAIN.replace("7", "8"))):
        write({f"{project}/mine.py": LAYOUTS["a module"]["mine.py"], f"{project}/helpers.py": gain})
    both = {"roles.animals.controller": "A/mine.py:mine", "roles.avatar.controller": "B/mine.py:mine"}
    scenario = scenarios.load_scenario("arena", both)
    assert [each.act.__globals__["helpers"].gain() for each in scenario.controllers.values()] == [7, 8]


def test_a_world_may_be_several_files_and_check_finds_it(tmp_path):
    settings = coins(tmp_path, "from rules import Coins")
    write({"rules.py": PLAIN})
    run = scenarios.evolve(settings, "run", workers=1)
    assert "a world that keeps the contract" in scenarios.check("coins.py")
    Path("rules.py").unlink()
    assert scenarios.resume(run, generations=3, workers=1).generation == 3


def test_an_object_from_a_module_or_a_notebook_brings_its_imports(tmp_path, monkeypatch):
    write({"gains/__init__.py": "", "gains/seven.py": GAIN})
    write({"whole.py": controller("action.turn = gains.seven.gain()", "import gains.seven")})
    write({"script.py": Path("whole.py").read_text(encoding="utf-8")})
    monkeypatch.syspath_prepend(tmp_path)
    script = {"__name__": "__main__", "__file__": str(tmp_path / "script.py")}
    exec(compile(Path("script.py").read_text(encoding="utf-8"), script["__file__"], "exec"), script)
    for out, mine in (("module", importlib.import_module("whole").mine), ("script", script["mine"])):
        scenarios.evolve("xpilot", out, generations=0, settings=SMALL | {"roles.ship.controller": mine}, workers=1)
    shutil.rmtree("gains")
    forget_modules(monkeypatch)
    for name in ("whole", "gains", "gains.seven"):
        del sys.modules[name]
    assert [turn_of(scenarios.load_agent(out).scenario) for out in ("module", "script")] == [7, 7]


@pytest.mark.parametrize(
    ("helpers", "message"),
    [
        ("def gain():\n    return 1 // 0", r"helpers\.py, line 2: ZeroDivisionError"),
        ("\ndef gain(:", r"helpers\.py, line 2: SyntaxError"),
        ("\nfrom helpers import nothing", r"helpers\.py, line 2: ImportError: .* 'helpers'"),
    ],
)
def test_a_fault_in_an_import_is_named_by_its_own_line(helpers, message):
    write(LAYOUTS["a module"] | {"helpers.py": helpers})
    with pytest.raises(GridvisionError, match=message):
        evolve("run")


def test_a_fault_in_a_compiled_import_is_named_by_its_own_line():
    helpers = "import gridvision\n@gridvision.compiled\ndef gain(params):\n    return params[9]"
    mine = controller("action.turn = helpers.gain(params)", "import helpers\n@gridvision.compiled")
    write({"mine.py": mine, "helpers.py": helpers})
    with pytest.raises(GridvisionError, match=r"helpers\.py, line 4: IndexError"):
        evolve("run")


def test_a_fix_may_lie_in_an_import_or_change_what_is_imported():
    write(LAYOUTS["a module"] | {"helpers.py": "import old\ngain = lambda: 1 // 0", "old.py": ""})
    with pytest.raises(GridvisionError, match="Fix the code"):
        evolve("run")
    write({"helpers.py": "from new import gain", "new.py": GAIN})
    assert turn_of(scenarios.resume("run", workers=1).champion().scenario) == 7
    assert sorted(path.name for path in Path("run/code/mine").iterdir()) == ["helpers.py", "new.py"]


def test_a_study_refuses_a_condition_whose_import_was_edited():
    small = "\n".join(f"{key} = {value}" for key, value in (SMALL | {"evolution.generations": 0}).items())
    study = f'scenario = "xpilot"\nreplicates = 1\n[settings]\n{small}\nroles.ship.controller = "mine.py:mine"'
    write(LAYOUTS["a module"] | {"study.toml": study})
    scenarios.study("study.toml", "out", workers=1)
    write({"helpers.py": GAIN + "0"})
    with pytest.raises(GridvisionError, match="or what it imports, was edited"):
        scenarios.study("study.toml", "out", workers=1)


def test_a_run_takes_a_fix_only_from_where_its_own_file_came():
    for project in "AB":
        write({f"{project}/c.py": controller("action.turn = 1 // 0")})
        with pytest.raises(GridvisionError, match=rf"{project}.c\.py, line 4"):
            evolve(f"{project}/run", f"{project}/c.py")
    write({"B/c.py": controller("action.turn = 2")})
    with pytest.raises(GridvisionError, match=r"A.c\.py, line 4"):
        scenarios.resume("A/run")
    write({"A/c.py": controller("action.turn = 1")})
    moved = shutil.move("A/run", "B/moved")
    assert [turn_of(scenarios.resume(run).champion().scenario) for run in (moved, "B/run")] == [1, 2]


def test_a_run_whose_original_is_gone_says_where_to_fix_it(caplog):
    write({"mine.py": controller("action.turn = 2 // 0")})
    with pytest.raises(GridvisionError):
        evolve("run")
    Path("mine.py").unlink()
    with caplog.at_level("INFO"), pytest.raises(GridvisionError, match=r"code.mine\.py, line 4"):
        scenarios.resume("run")
    assert "edit that copy and give --trust" in caplog.text
    write({"run/code/mine.py": controller("action.turn = 3")})
    scenarios.trust("run")
    assert turn_of(scenarios.resume("run").champion().scenario) == 3


def test_a_helper_with_numbas_cache_follows_every_edit_and_leaves_no_file(monkeypatch):
    helpers = "import numba\nfrom gains import GAIN\n@numba.njit(cache=True)\ndef gain():\n    return GAIN"
    helpers += "\n@numba.guvectorize(['void(f8[:], f8[:])'], '(n)->(n)', cache=True)\ndef copy(x, y):\n    y[0] = x[0]"
    for gain in (7, 8):
        mine = controller("action.turn = helpers.gain()", f"import helpers  # edit {gain}")
        write({"mine.py": mine, "helpers.py": helpers, "gains.py": f"GAIN = {gain}"})
        assert turn_of(evolve(f"run-{gain}").champion().scenario) == gain
        forget_modules(monkeypatch)
    assert turn_of(scenarios.load_agent("run-7/ship.json").scenario) == 7
    assert not list(Path().rglob("*.nbi"))
