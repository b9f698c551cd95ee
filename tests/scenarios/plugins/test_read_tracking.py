"""A run never goes on with other data, or another helper, than it began with."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import scenarios
from gridvision import GridvisionError
from scenarios.play.pickling import _pack, _unpack
from tests.own_code import SMALL, controller, move_to_another_machine, write

ON_PATH = "import sys; sys.path.insert(0, 'lib')\n"
BESIDE = "import pathlib; GAIN = int(pathlib.Path(__file__).with_name('gain.txt').read_text())"
CAUGHT = "try:\n    GAIN = int(open('gain.txt').read())\nexcept Exception:\n    GAIN = 1"
OPTIONAL = "import os; GAIN = int(open('gain.txt').read()) if os.path.exists('gain.txt') else 1"
WAYS = {  # the line of act, the head of its file, and the file that holds the 7
    "as it loads": ("GAIN", BESIDE, "gain.txt"),
    "with NumPy": ("GAIN", "import numpy; GAIN = float(numpy.loadtxt('gain.txt'))", "gain.txt"),
    "as it plays": ("int(open('gain.txt').read())", "", "gain.txt"),
    "catching all": ("GAIN", CAUGHT, "gain.txt"),
    "in a carried helper": ("GAIN", "from reader import GAIN", "gain.txt"),
    "a helper": ("GAIN", f"{ON_PATH}from far import GAIN", "lib/far.py"),
    "a helper's helper": ("GAIN", f"{ON_PATH}from via import GAIN", "lib/far.py"),
    "a helper, late": ("__import__('far').GAIN", ON_PATH, "lib/far.py"),
    "by importlib": ("GAIN", f"{ON_PATH}import importlib; GAIN = importlib.import_module('far').GAIN", "lib/far.py"),
}
FILES = {"gain.txt": "7", "reader.py": BESIDE, "lib/far.py": "GAIN = 7", "lib/via.py": "from far import GAIN"}
SETTINGS = SMALL | {"roles.ship.controller": "mine.py:mine"}

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    (tmp_path / "telltale").mkdir()
    monkeypatch.chdir(tmp_path / "telltale")
    monkeypatch.setattr(sys, "path", list(sys.path))
    move_to_another_machine(monkeypatch, tmp_path / "home")
    write(FILES)
    yield
    start_anew()


def start_anew():
    """Forget what a new process would not know."""
    for name in [name for name in sys.modules if name.startswith("_gridvision_user_") or name in ("far", "via")]:
        del sys.modules[name]
    sys.path_importer_cache.clear()


def evolve(out="run"):
    return scenarios.evolve("xpilot", out, seed=1, generations=0, settings=SETTINGS, workers=1)


def turn_of(name):
    game = scenarios.load_agent(name).scenario.start(seed=1)
    game.step(advance=False)
    return game.state.actions[0].turn


def assert_refused(file):
    for use in (
        lambda: scenarios.resume("run", generations=1, workers=1),
        lambda: scenarios.resume("run", generations=1, workers=1),  # the refusal is no failure to be fixed
        lambda: scenarios.score("run", episodes=1),
        lambda: scenarios.score("run@0", episodes=1),
        lambda: scenarios.score("alone.toml", episodes=1),
    ):
        with pytest.raises(GridvisionError, match=f"reads .*{Path(file).name}, which has changed since"):
            use()


@pytest.mark.parametrize(("value", "head", "file"), WAYS.values(), ids=WAYS)
def test_a_changed_file_is_refused_until_it_is_put_back(value, head, file):
    write({"mine.py": controller(f"action.turn = {value}", head)})
    evolve().champion().save("alone.toml")
    assert not [path for path in Path().rglob("*.[jt][so]*") if "telltale" in path.read_text(encoding="utf-8")]
    start_anew()
    write({file: FILES[file].replace("7", "10")})
    assert_refused(file)
    write(FILES)
    start_anew()
    assert turn_of(scenarios.resume("run", generations=1, workers=1)) == turn_of("alone.toml") == 7


@pytest.mark.parametrize("at_first", [True, False])
def test_a_file_that_goes_or_comes_is_refused(at_first):
    write({"mine.py": controller("action.turn = GAIN", OPTIONAL)})
    if not at_first:
        shutil.move("gain.txt", "away.txt")
    evolve().champion().save("alone.toml")
    start_anew()
    shutil.move(*["gain.txt", "away.txt"][:: 1 if at_first else -1])
    assert_refused("gain.txt")


def test_a_helper_that_python_already_has_is_noted_too():
    write({"mine.py": controller("action.turn = GAIN", WAYS["a helper's helper"][1])})
    sys.path.insert(0, "lib")
    __import__("via")
    evolve().champion().save("alone.toml")
    start_anew()
    assert turn_of("run") == 7
    start_anew()
    write({"lib/far.py": "GAIN = 10"})
    assert_refused("far.py")


def test_in_one_process_a_new_run_reads_afresh_and_an_old_one_is_not_mixed_with_it():
    write({"mine.py": controller("action.turn = GAIN", BESIDE)})
    evolve("old")
    write({"gain.txt": "8"})
    assert turn_of(evolve("new")) == 8
    with pytest.raises(GridvisionError, match=r"reads .*gain\.txt"):
        scenarios.score("new", scenario="arena", against="old", episodes=1)


@pytest.mark.parametrize("head", [BESIDE, "from reader import GAIN"])
def test_a_run_still_finds_its_data_once_the_users_file_has_moved_on(head):
    write({"mine.py": controller("action.turn = GAIN", head)})
    evolve()
    start_anew()
    write({"mine.py": ""})
    assert turn_of(scenarios.resume("run", generations=1, workers=1)) == 7


def test_files_that_the_code_writes_are_its_own():
    head = (
        "import os, numpy, tempfile\n"
        "TABLE = numpy.load('table.npy') if os.path.exists('table.npy') else numpy.save('table.npy', [1])\n"
        "with tempfile.NamedTemporaryFile() as scratch: open(scratch.name).close()"
    )
    write({"mine.py": controller("open('log.txt', 'a').write('.'); action.turn = 7", head)})
    evolve()
    start_anew()
    assert scenarios.resume("run", generations=1, workers=1).generation == 1


def test_a_run_that_failed_on_its_data_takes_the_fix():
    write({"mine.py": controller("action.turn = 7 // GAIN", BESIDE), "gain.txt": "0"})
    with pytest.raises(GridvisionError, match="ZeroDivisionError"):
        evolve()
    write({"gain.txt": "1"})
    assert turn_of(scenarios.resume("run", workers=1)) == 7


def test_a_worker_is_held_to_what_the_client_read():
    write({"mine.py": controller("action.turn = GAIN", BESIDE)})
    packed = _pack(scenarios.load_scenario("xpilot", SETTINGS).match)
    start_anew()
    write({"gain.txt": "8"})
    with pytest.raises(GridvisionError, match=r"reads .*gain\.txt"):
        _unpack(packed).params("ship", np.zeros(2))


@pytest.mark.parametrize("way", ["as it loads", "as it plays"])
def test_a_study_does_not_mix_runs_on_different_data(way):
    value, head, _ = WAYS[way]
    write({"mine.py": controller(f"action.turn = {value}", head), "study.toml": 'scenario = "xpilot"'})
    options = {"settings": SETTINGS | {"evolution.generations": 0}, "workers": 1}
    scenarios.study("study.toml", "out", replicates=1, **options)
    start_anew()
    write({"gain.txt": "8"})
    try:
        problem = scenarios.study("study.toml", "out", replicates=2, **options).replicates()[1].problem
    except GridvisionError as error:
        problem = str(error)
    assert "gain.txt, which has changed since" in problem
