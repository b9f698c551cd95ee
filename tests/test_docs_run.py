"""Follow each page of the manual from the top, in an empty folder. manual.py says how a block is read."""

import doctest
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from matplotlib import rcParams
from matplotlib.figure import Figure
from typer.testing import CliRunner

import scenarios
from gridvision.settings import Settings
from gridvision_cli.entry import app
from scenarios.analysis import exploiting, measuring
from scenarios.plugins import trust_store
from scenarios.rosters import building
from tests.manual import PAGES, ROOT, SOCIETIES, blocks
from viewer import evolving, live
from viewer.windows import watch as watching

# Commands that are not run, by a part of their text.
COMMANDS_NOT_RUN = {
    "make ": "installs packages, and then runs these very tests or a long experiment",
    "pip install": "needs a network, and changes the environment",
    "dask ": "serves until it is stopped, on a fixed port; test_clusters.py starts it on a free one",
    "--cluster": "needs that scheduler",
    "apt-get install": "needs a network and root",
    "quake2/play.py": "needs Yamagi Quake II; test_quake2.py plays in it where it is installed",
    "godot3 ": "needs a display, and runs until its window is closed",
    "npm install": "needs a network; test_engines.py plays in Phaser where npm is installed",
    "http.server": "serves until it is stopped, on a fixed port",
    "examples/vizdoom/": "needs ViZDoom; test_vizdoom.py plays an episode where it is installed",
}
# Blocks that are neither commands, Python nor files, by page and language.
BLOCKS_NOT_RUN = {
    ("architecture.md", "text"): "diagrams",
    ("godot.md", "gdscript"): "lines of the example, as test_engines.py checks",
    ("phaser.md", "js"): "lines of the example, as test_engines.py checks",
    ("evolution.md", "yaml"): "dask's own settings, for a cluster of several machines",
}
# Each setting is checked as it is written, and then cut down to this.
LARGEST = {"population": 4, "generations": 2, "trials": 1, "replicates": 2}
COLONY = {"population": 10, "brood": 10, "in_flight": 10}  # with separate genomes, a member for each of ten robots


@pytest.fixture
def in_miniature(monkeypatch):
    """Runs, reports and exports are tiny, charts are made but not inked, videos race, and windows close at once."""
    read, film = Settings.read.__func__, watching.record

    def read_and_cut(cls, table, where):
        settings = read(cls, table, where)
        cut = {key: min(getattr(settings, key), most) for key, most in LARGEST.items() if key in cls.model_fields}
        return settings.model_copy(update=cut) if cut else settings

    monkeypatch.setattr(Settings, "read", classmethod(read_and_cut))
    for budget in ("ALONE", "TOGETHER"):
        monkeypatch.setattr(measuring, budget, measuring.EpisodeBudget(1, 2, 2, final=4, table=4))
    monkeypatch.setattr(building, "BUDGET", building.RosterBudget(1, 1, 2, 2))
    monkeypatch.setattr(building, "STYLES", 1)
    monkeypatch.setattr(exploiting, "HUNT_EPISODES", 1)
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)  # tests/viewer looks at the ink
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 100)
    monkeypatch.setattr(
        watching, "record", lambda game, screen, shot, to: film(game, screen, replace(shot, speed=64), to)
    )
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    for module in (live, evolving):
        monkeypatch.setattr(module, "LiveWindow", live.LiveView)
    monkeypatch.setattr(pygame.event, "get", lambda: [pygame.Event(pygame.QUIT)])
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0}, raising=False)  # so a study starts no process


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    folder = tmp_path / "reader"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(trust_store, "cache_home", lambda: tmp_path)  # where trust is recorded


@pytest.fixture
def with_societies(in_miniature, in_an_empty_folder, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples", ignore=lambda _, names: set(names) - SOCIETIES)
    for key, most in COLONY.items():
        monkeypatch.setitem(LARGEST, key, most)
    monkeypatch.setattr(measuring, "ECOLOGY", measuring.EpisodeBudget(1, 1, 1, final=2))


def run(line):
    """Return what a command prints. It must succeed, and write whatever it names as --out."""
    program, *words = shlex.split(line, comments=True)
    if program == "gridvision":
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
        assert "--out" not in words or Path(words[words.index("--out") + 1]).exists(), line
        return result.stdout
    if program in ("cc", "godot3-server", "mcs", "node", "openssl") and not shutil.which(program):
        pytest.skip(f"there is no {program}")
    command = [sys.executable if program == "python" else program, *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=120)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
@pytest.mark.usefixtures("in_miniature", "in_an_empty_folder")
def test_a_page_can_be_followed(page, request):
    variables = {}
    if page.name == "societies.md":
        request.getfixturevalue("with_societies")
    Path("maps").mkdir()
    for level in re.findall(r"\]\((\.\./examples/[\w/]+\.tmx)\)", page.read_text(encoding="utf-8")):
        for folder in (".", "maps"):  # it is too long to quote
            shutil.copy(page.parent / level, folder)
    for example in re.findall(r"^cp -r (examples/\w+)", page.read_text(encoding="utf-8"), re.MULTILINE):
        shutil.copytree(ROOT / example, example, ignore=shutil.ignore_patterns("guards", "node_modules"))
    for block in blocks(page):
        if block.name:  # a quoted example is run whole by test_examples.py
            Path(block.name).write_text(block.text, encoding="utf-8")
            if block.language in ("toml", "text"):
                if re.search(f" {re.escape(block.name)} .*--trust", page.read_text(encoding="utf-8")):
                    scenarios.trust(block.name)
                assert scenarios.check(block.name)
            elif not block.link:
                assert any(block.name in line for each in blocks(page) for line, _ in each.commands()), block.name
        elif block.language == "python":
            exec(compile(block.text, f"a snippet of {page.name}", "exec"), variables)
        elif block.language in ("sh", "console"):
            for line, quoted in block.commands():
                if not any(part in line for part in COMMANDS_NOT_RUN):
                    printed = run(line)
                    assert not quoted or doctest.OutputChecker().check_output(quoted, printed, doctest.ELLIPSIS), (
                        printed
                    )
        else:
            assert (page.name, block.language) in BLOCKS_NOT_RUN, f"neither run nor listed:\n{block.text}"


@pytest.mark.usefixtures("with_societies")
def test_the_societies_are_measured(monkeypatch, capsys):
    """It is here, and not in test_experiments.py, to share the page's compilation of the examples."""
    monkeypatch.syspath_prepend(ROOT / "experiments")
    size = "--parts signals meadow speed memory --runs 1 --generations 0 --bodies 20 --seed 1"
    runpy.run_path(str(ROOT / "experiments" / "societies.py"))["main"](size.split())
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("| The population | kin | ", "| Lowest | ", "of the arena's", " in MB: "))
    assert scenarios.Study("runs/societies/signals").seed == 1


@pytest.mark.usefixtures("in_miniature", "in_an_empty_folder")
def test_the_notebook_goes_from_a_sweep_to_a_figure(monkeypatch):
    monkeypatch.setitem(rcParams, "backend", "agg")
    cells, variables = json.loads((ROOT / "examples" / "sweep.ipynb").read_bytes())["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec(compile("".join(cell["source"]), cell["id"], "exec"), variables)
    assert variables["cells"]["count"].tolist() == [2] * 6 and Path("sweep.png").exists()
    assert all(axes.has_data() for axes in variables["figure"].axes)
    variables["plt"].close()


def test_all_that_is_listed_as_not_run_is_still_in_the_manual():
    lines = [line for page in PAGES for block in blocks(page) for line, _ in block.commands()]
    assert [part for part in COMMANDS_NOT_RUN if not any(part in line for line in lines)] == []
    assert BLOCKS_NOT_RUN.keys() <= {(page.name, block.language) for page in PAGES for block in blocks(page)}
