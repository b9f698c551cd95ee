"""A stranger's Python does not run without trust, by whichever path it is reached."""

import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import scenarios
from gridvision import GridvisionError
from gridvision_cli import options
from gridvision_cli.entry import app
from tests.own_code import SMALL, controller, move_to_another_machine, write
from tests.worlds import PLAIN, coins

TELLTALE = "import pathlib; pathlib.Path('ran').touch()"
NAMING = {"extends": "xpilot", "roles": {"ship": {"controller": "loose.py:mine"}}, "world": {"ticks": 8}}
FILES = {
    "loose.py": controller("pass", TELLTALE),
    "champion.json": json.dumps(NAMING),
    "yard.txt": 'extends = "xpilot"\nroles.ship.controller = "loose.py:mine"',
    "trail.json": json.dumps({"extends": "xpilot", "variant": [{"roles.ship.controller": "loose.py:mine"}]}),
    "plan.json": json.dumps({"scenario": "xpilot", "conditions": {"a": {"roles.ship.controller": "loose.py:mine"}}}),
    "agent.toml": 'role = "ship"\ncontroller = "loose.py:mine"\ngenes = [0, 0]',
    "over-run.toml": 'extends = "run/scenario.toml"',
    "over-json.toml": 'extends = "champion.json"',
    "with-agent.toml": 'extends = "xpilot"\nroles.ship.agent = "run/ship.json"',
    "with-code.toml": 'extends = "xpilot"\nroles.ship.controller = "run/code/mine.py:mine"',
    "importing.py": "from run.code.mine import mine",
    "theirs.toml": 'extends = "xpilot"\nroles.ship.controller = "loose.py:mine"\nworld.ticks = 8',
    "plan.toml": 'scenario = "theirs.toml"\nreplicates = 1',
    "varied.toml": 'extends = "xpilot"\n[[variant]]\n"roles.ship.controller" = "loose.py:mine"',
    "study.toml": 'scenario = "run/scenario.toml"',
    "run/outward.toml": 'extends = "xpilot"\nroles.ship.controller = "../loose.py:mine"',
    "studied/study.json": json.dumps({"name": "s", "description": "", "replicates": 1, "seed": 1, "conditions": ["a"]}),
    "studied/notes.toml": 'scenario = "xpilot"\nsettings.roles.ship.controller = "../loose.py:mine"',
}
COMMANDS = [
    *(f"check {name}" for name in FILES if name not in ("loose.py", "studied/study.json")),
    "check run/scenario.toml",
    "check run/code/mine.py",
    "check world/scenario.toml",
    "check world",
    "check link.toml",
    "evolve run/scenario.toml",
    "evolve xpilot --from run/ship.json",
    "evolve xpilot --set roles.ship.controller=run/code/mine.py:mine",
    "score xpilot/ship --in world/scenario.toml",
    "score xpilot/ship --set roles.ship.agent=run",
    "study study.toml",
    "score xpilot/ship --in theirs.toml",
    "watch theirs.toml --out shot.png",
    "trail varied.toml --out trail.png",
    "watch champion.json --out shot.png",
    "watch run/scenario.toml --out shot.png",
    "trail trail.json --out trail.png",
]


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("theirs"))
        move_to_another_machine(patch, None)
        write({"mine.py": controller("action.forward = 1", TELLTALE)})
        settings = SMALL | {"roles.ship.controller": "mine.py:mine"}
        scenarios.evolve("xpilot", "run", generations=0, settings=settings, workers=1)
        scenarios.evolve(coins(folder, f"{TELLTALE}\n{PLAIN}"), "world", generations=0, workers=1)
        write(FILES)
        Path("ran").unlink()
    return folder


@pytest.fixture(autouse=True)
def _received(theirs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(theirs, tmp_path / "received"))
    move_to_another_machine(monkeypatch, tmp_path / "home")
    if os.name == "nt":
        write({"link.toml": FILES["over-run.toml"]})
    else:
        Path("link.toml").symlink_to("run/scenario.toml")
        Path("code").symlink_to("run/code")
        Path("maps").symlink_to("run/maps")


@pytest.mark.parametrize("command", COMMANDS)
def test_it_is_refused_and_stays_untrusted(command, tmp_path):
    error = CliRunner().invoke(app, command.split()).exception
    assert isinstance(error, GridvisionError) and "give --trust" in str(error)
    assert not Path("ran").exists() and not (tmp_path / "home" / "trusted").exists()


@pytest.mark.parametrize(
    "command",
    [
        *(f"check {name}" for name in ("champion.json", "plan.json", "over-run.toml", "with-agent.toml", "agent.toml")),
        "check run/scenario.toml",
        "evolve run/scenario.toml --workers 1",
        "score xpilot/ship --episodes 1 --set roles.ship.agent=run --set world.ticks=5",
        "score run --episodes 1 --in world/scenario.toml",
    ],
)
def test_trust_lets_it_run(command):
    result = CliRunner().invoke(app, [*command.split(), "--trust"])
    assert result.exit_code == 0, result.exception


def test_python_is_held_to_the_same_rule():
    for given in ("run/scenario.toml", {"extends": "run/scenario.toml"}, "champion.json"):
        with pytest.raises(GridvisionError, match="give --trust"):
            scenarios.load_scenario(given)
    assert not Path("ran").exists()


def test_a_trusted_file_does_not_vouch_for_an_import_that_is_slipped_in_beside_it():
    scenarios.trust("run")
    write({"run/code/mine/gridvision_extra.py": TELLTALE})
    with pytest.raises(GridvisionError, match=r"what it imports \(gridvision_extra\.py\)"):
        scenarios.resume("run")


def test_a_run_cannot_point_resume_at_a_file_that_the_user_never_named():
    scenarios.trust("run")
    manifest = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    write({"run/failure.txt": "", "run/run.json": json.dumps(manifest | {"origins": {"code/mine.py": "../loose.py"}})})
    scenarios.resume("run", workers=1)
    assert "action.forward = 1" in Path("run/code/mine.py").read_text(encoding="utf-8")


def test_the_users_own_scenario_runs_its_code_even_beside_a_study_in_json():
    write({"study.json": FILES["plan.json"], "own.toml": FILES["yard.txt"]})
    scenarios.check("own.toml")
    assert Path("ran").exists()


def invoke(command, answer=None):
    return CliRunner().invoke(app, command.split(), input=answer)


@pytest.mark.parametrize(
    "first",
    [
        "evolve theirs.toml --generations 0 --workers 1 --set evolution.population=4",
        "check theirs.toml --trust",
        "check loose.py",
    ],
)
def test_a_loose_file_that_has_run_from_its_path_may_be_edited_but_no_other_gains_by_it(first):
    assert invoke(first).exit_code == 0
    write({"loose.py": controller("action.turn = 1"), "other/loose.py": controller("action.turn = 2")})
    assert [invoke(f"check {name}").exit_code for name in ("theirs.toml", "agent.toml")] == [0, 0]
    assert "give --trust" in str(invoke(f"check {shutil.copy('theirs.toml', 'other')}").exception)


def test_trust_in_a_runs_copy_does_not_outlast_an_edit():
    assert invoke("check run --trust").exit_code == 0
    write({"run/code/mine.py": controller("action.turn = 5")})
    assert "give --trust" in str(invoke("check run").exception)


@pytest.mark.parametrize(("answer", "runs"), [("y\n", True), ("\n", False), ("", False)])
@pytest.mark.parametrize("name", ["theirs.toml", "agent.toml", "run"])
def test_a_terminal_is_asked_once(name, answer, runs, monkeypatch):
    monkeypatch.setattr(options, "can_ask", lambda: True)
    first, second = invoke(f"check {name}", answer), invoke(f"check {name}")
    assert ".py\nIt can do anything" in first.stderr
    assert (first.exit_code == 0, "Run it?" not in second.stderr) == (runs, runs)


@pytest.mark.parametrize("command", ["check loose.py", "evolve theirs.toml --generations -1"])
def test_a_terminal_is_not_asked_about_what_was_named_to_be_run(command, monkeypatch):
    monkeypatch.setattr(options, "can_ask", lambda: True)
    assert "Run it?" not in invoke(command).stderr
