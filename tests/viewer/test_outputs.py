"""Every command that writes: it loses nothing, mixes nothing, and names no folder of the user's."""

import base64
import csv
import errno
import io
import json
import os
import re
import shutil
import zipfile
from itertools import count
from pathlib import Path

import numpy as np
import pygame
import pytest
from matplotlib.figure import Figure
from PIL import Image
from typer.testing import CliRunner

import scenarios
import viewer
from gridvision import GridvisionError
from gridvision.files import without_folders
from gridvision_cli.entry import app
from scenarios.analysis import measuring
from scenarios.play.lineups import lineup
from scenarios.rosters import building
from tests.own_code import controller, write
from tests.tiny_runs import TINY, contents, tiny_run
from viewer.changes import SetSetting
from viewer.drawing import text
from viewer.figures import style
from viewer.replay import Replay
from viewer.what_if import WhatIf

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-2"
WALLS = np.pad(np.zeros((12, 12), np.uint8), 1, constant_values=1)
BRIEF = "--set world.ticks=4"
SMALL = "--size 160x120"
QUICK = "--generations 1 --workers 1 " + " ".join(f"--set {key}={value}" for key, value in TINY.items())
STUDY = 'scenario = "xpilot"\nreplicates = 1\nseed = 1\n[settings]\n"evolution.generations" = 0\n' + "".join(
    f'"{key}" = {value}\n' for key, value in TINY.items()
)
COURSE = 'map = "{}"\npath = [[0, 2, 5], [3, 5, 5]]'


@pytest.fixture(autouse=True)
def in_miniature(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")  # so that there is no display
    monkeypatch.setattr(building, "BUDGET", building.RosterBudget(1, 2, 2, 2))
    for budget in ("ALONE", "TOGETHER"):
        monkeypatch.setattr(measuring, budget, measuring.EpisodeBudget(1, 2, 2, final=2, table=2))
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)  # others look at the ink


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    tiny_run(folder / "duel", "arena", {"world.map": "room"}, generations=1)
    tiny_run(folder / "ship", settings={"evolution.lineage": True}, generations=1)
    return folder


@pytest.fixture
def home(runs, tmp_path):
    """A folder with runs, maps, a course and a study."""
    shutil.copytree(runs, tmp_path, dirs_exist_ok=True)
    Image.fromarray(255 - 255 * WALLS).save("level.png")
    np.savetxt("level.csv", WALLS, "%d", ",")
    write({"course.toml": COURSE.format("level.png"), "study.toml": STUDY})
    return tmp_path


def command(line, *words):
    result = CliRunner().invoke(app, [*line.split(), *map(str, words)], catch_exceptions=False)
    assert result.exit_code in (0, 1), result.output


def refused(line, message, folder):
    before = contents(folder)
    with pytest.raises(GridvisionError, match=message):
        command(line)
    assert contents(folder) == before


@pytest.mark.parametrize(
    "line",
    [
        "trail level.png --out level.png",
        "trail level.png --out duel/../level.png",
        "trail level.png --out linked.png",
        "trail linked.png --out level.png",
        "trail level.png --out here/level.png",
        "trail level.png --out twin.png",
        f"trail xpilot {BRIEF} --set world.map=level.csv --out level.csv",
        f"trail xpilot {BRIEF} --set roles.ship.controller=mine.py:mine --set roles.ship.genes=[0,0] --out level.csv",
        f"watch xpilot {BRIEF} {SMALL} --set world.map=level.png --out level.png",
        f"play xpilot {BRIEF} {SMALL} --set world.map=level.png --out level.png",
        "course --course course.toml --out level.png",
        "course ship --course course.toml --out ship/checkpoint.npz",
        "trail ship --out ship/log.csv",
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")
def test_no_command_writes_over_a_file_that_it_read(home, line):
    Path("linked.png").symlink_to("level.png")
    Path("here").symlink_to(".")
    Path("twin.png").hardlink_to("level.png")
    write({"mine.py": controller("pass", "import numpy; DATA = numpy.loadtxt('level.csv', delimiter=',')")})
    refused(line, "would be lost", home)


def test_nor_over_an_input_with_the_name_of_one_of_its_files(home):
    write({"a/run.json": '{"extends": "xpilot"}', "b/study.json": '{"scenario": "xpilot"}'})
    refused(f"evolve a/run.json {QUICK} --out a", "is not empty", home)
    refused("study b/study.json --out b", "study.json", home)
    command("explain xpilot/ship --no-trials --out mine.toml")
    write({"mine.toml": Path("mine.toml").read_text(encoding="utf-8") + "# my note"})
    refused("explain mine.toml --no-trials --out mine.toml", "already exists", home)
    shutil.copy("ship/ship.json", "vectors.txt")
    refused("export vectors.txt --to c --out .", "would be lost", home)
    command("roster duel --role avatar --against arena/animals --win-rates 0.5 --out cast")
    refused("roster duel --against cast/tier-1.json --win-rates 0.5 --out cast", "would be lost", home)
    Path("page.html").hardlink_to("ship/run.json")
    refused("report ship --out page.html", "would be lost", home)


def test_nor_over_the_map_of_a_scenario_that_was_loaded_before(home):
    scenario = scenarios.load_scenario("xpilot", {"world.map": "level.png", "world.ticks": 4})
    with pytest.raises(GridvisionError, match="would be lost"):
        viewer.trail(scenario, "level.png")
    assert Image.open("level.png").size == WALLS.shape


def test_a_single_file_that_was_not_read_is_replaced(home):
    command("check level.png")
    command("trail level.csv --out level.png")
    assert Image.open("level.png").size != WALLS.shape


FOLDERS = {  # a command, another that replaces its files, their folder, and one of them
    "export": ("export ship --to c --out out", "export xpilot/ship --to c --out out", "out", "SENSES.md"),
    "roster": ("roster duel --win-rates 0,1 --out out", "roster duel --win-rates 1 --out out", "out", "tier-1.json"),
    "report": ("report ship --out out.html", "report other --out out.html", "out-files", "scores.csv"),
}


@pytest.fixture
def filling(monkeypatch):
    def after(successes):
        calls = count(-successes)

        def fsync(_):
            if next(calls) >= 0:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)

    return after


@pytest.mark.parametrize("name", FOLDERS)
def test_in_a_folder_only_our_own_untouched_files_are_replaced_and_all_together(home, name, filling, monkeypatch):
    first, second, folder, one = FOLDERS[name]
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 2)
    tiny_run("other", generations=0)
    write({f"{folder}/{one}": "a stranger's", f"{folder}/notes.csv": "a stranger's"})
    refused(first, f"{one}: is in the way", home)
    (ours := Path(folder, one)).unlink()
    command(first)
    untouched = ours.read_bytes()
    ours.write_bytes(untouched + b" ")
    refused(second, f"{one}: is in the way", home)
    ours.write_bytes(untouched)
    filling(2)
    refused(second, "no space left", home)
    filling(10**6)
    command(second)
    Path(folder, "notes.csv").unlink()
    replaced = contents(Path(folder))
    shutil.rmtree(folder)
    command(second)
    assert replaced == contents(Path(folder))  # so nothing stale stayed


@pytest.mark.parametrize("line", [f"evolve xpilot {QUICK}", "study study.toml --workers 1"])
def test_a_run_or_a_study_keeps_out_of_a_strangers_folder(home, line):
    write({"out/maps/xpilot.txt": "a stranger's", "out/run.json": "{}"})
    refused(f"{line} --out out", "is not empty", home)


@pytest.mark.parametrize(
    "line",
    [
        "trail level.csv --out old.png",
        "trail ship --out old.csv",
        "course --course course.toml --out old.npz",
        f"watch xpilot {BRIEF} {SMALL} --out old.gif",
        f"play xpilot {BRIEF} {SMALL} --out old.png",
        "explain ship --no-trials --out new/agent.toml",
        f"evolve xpilot {QUICK} --out new",
        "study study.toml --workers 1 --out new",
        "resume ship --generations 2 --workers 1",
    ],
)
def test_a_full_disk_leaves_all_as_it_was(home, line, filling):
    write({f"old.{suffix}": "old" for suffix in ("png", "csv", "npz", "gif")})
    filling(line.startswith(("evolve", "resume")))
    refused(line, "no space left", home)


def test_changes_are_saved_whole_or_not_at_all(home, filling):
    game, before = WhatIf(Replay(lineup("ship"), 0)), set(home.rglob("*"))
    filling(2)
    with pytest.raises(GridvisionError, match=r"what-if-1.maps.xpilot.txt: cannot be written: no space"):
        game.save()
    assert set(home.rglob("*")) == before


def test_a_roster_that_kept_no_checksums_is_replaced_if_its_times_show_no_edit(home):
    shutil.copytree(FIXTURES / "roster", "out")
    times = {"style-1.json": 0, "tier-1.json": 60, "roster.csv": 1, "roster.html": 2}
    for name, time in times.items():
        os.utime(f"out/{name}", (time, time))
    refused("roster duel --win-rates 1 --out out", "tier-1.json: is in the way", home)
    os.utime("out/tier-1.json", (0, 0))
    command("roster duel --win-rates 1 --out out")
    assert not Path("out/style-1.json").exists()


def test_so_is_a_report_whose_own_page_is_otherwise_kept(home):
    write({"ship/report.html": "a stranger's"})
    refused("report ship", "report.html: is in the way", home)
    Path("ship/report.html").unlink()
    write({"ship/report-files/mine.svg": "a stranger's", "ship/report-files/mine.csv": "a stranger's"})
    command("report ship")
    Path("ship/report-files/.report-checksums.json").unlink()
    shutil.rmtree("ship/lineage")
    command("report ship")
    names = {path.name for path in Path("ship/report-files").iterdir()}
    assert {"mine.svg", "mine.csv"} <= names and not any(name.startswith("diversity") for name in names)


def everything_in(data):
    """A file's bytes, and those of all that is packed or encoded in it."""
    yield data
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from (archive.read(name).replace(b"\0", b"") for name in archive.namelist())
    yield from map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", data))


def test_no_file_names_the_folder_in_which_it_was_made(home, person, monkeypatch):
    folder = home / "O'Hara, telltale (2)" / "telltale"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    drawn = []
    for module in (style, text):  # all the text of pictures and video passes through these
        monkeypatch.setattr(module, "fonts_for", lambda words: drawn.append(words) or [])
    text._render.cache_clear()
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 2)
    level, rival = shutil.copy(home / "level.png", folder), shutil.copy(home / "duel/avatar.json", folder)
    mine, broken, fitness = (json.dumps(f"{folder / name}.py:mine") for name in ("mine", "broken", "fitness"))
    write({
        "mine.py": controller("action.turn = helper.TURN", "import helper"),
        "helper.py": "TURN = 1",
        "broken.py": controller("open(os.path.abspath('gone/data.txt'))", "import os"),
        "fitness.py": "import os\ndef mine(facts): raise ValueError(f'nothing in {os.getcwd()}.')",
        "course.toml": f"map = {json.dumps(level)}\npath = [[0, 2, 5], [3, 5, 5]]",
        "study.toml": f'{STUDY}[sweep]\n"world.map" = [{json.dumps(level)}]\n[conditions.fine]\n[conditions.damaged]\n'
        f'[conditions.broken]\n"roles.ship.controller" = {broken}\n'
        f'[conditions.unfit]\n"roles.ship.fitness" = {fitness}',
    })  # fmt: skip
    inputs, on_level = set(folder.rglob("*")), ("--set", f"world.map={level}")
    run, duel, study = folder / "run", folder / "duel", folder / "study"

    command(
        f"evolve xpilot {QUICK} --set evolution.lineage=true --out",
        run,
        *on_level,
        "--set",
        f"roles.ship.controller={mine}",
    )
    command("resume --generations 2 --workers 1", run)
    command(f"evolve arena {QUICK} --out", duel, "--from", home / "duel", *on_level)
    with pytest.raises(GridvisionError, match="telltale"):
        command(f"evolve xpilot {QUICK} --out", folder / "failed", "--set", f"roles.ship.controller={broken}")
    command("study --workers 1", folder / "study.toml", "--out", study)
    next(study.glob("damaged*/1/history/*.npz")).write_bytes(b"")
    for what in (study, folder / "failed", "../telltale/duel"):
        command("report", what)
    for number, against in enumerate([rival, duel / "avatar"]):
        command("roster --win-rates 1", duel, "--against", against, "--out", folder / f"cast-{number}")
    command("export --to js", folder / "cast-0", "--out", folder / "export")
    command("explain --no-trials", run, "--out", folder / "agent.toml")
    for what, name in [(level, "level.svg"), (run, "run.pdf"), (run / "ship", "run.csv"), (rival, "rival.svg")]:
        command("trail", what, "--out", folder / name)
    for name in ("course.npz", "course.svg"):
        command("course", rival, "--course", folder / "course.toml", "--out", folder / name)
    command(f"watch {BRIEF}", rival, "--beside", duel, "--out", folder / "game.mp4", *on_level)
    game = WhatIf(Replay(lineup(run), 0))
    game.make(SetSetting(key="ticks", value=9))
    game.save()

    @person.does
    def _():
        person.press(pygame.K_SPACE)
        yield 8

    assert viewer.play(duel, settings={"world.ticks": 2, "world.map": level}, size=(320, 240))

    written = set(folder.rglob("*")) - inputs
    assert Path("study/report-files/problems.csv").read_text(encoding="utf-8").count("\n") == 4
    assert "broken.py, line 4" in Path("failed/failure.txt").read_text(encoding="utf-8")
    assert [text for text in drawn if re.search("telltale|Hara", text)] == []
    for path in written:
        parts = [os.fsencode(path.relative_to(folder)), *everything_in(path.read_bytes() if path.is_file() else b"")]
        assert not any(b"telltale" in part or b"O'Hara" in part for part in parts), path


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("/home/Ann Lee/game/mine.py, line 4: 3/4 is 1 / 2", "mine.py, line 4: 3/4 is 1 / 2"),
        (r"No such file: 'C:\\Users\\Ann Lee\\data.txt'", "No such file: 'data.txt'"),
        ("~/secret/a.txt and ../secret/b.txt: differ", "a.txt and b.txt: differ"),
        ("roles.ship: arena/avatar is no ship", "roles.ship: arena/avatar is no ship"),
    ],
)
def test_a_message_from_another_machine_loses_its_folders_too(message, kept):
    assert without_folders(message) == kept


ODD_WORLD = '''
from gridvision import setting
from gridvision.worlds.xpilot import Xpilot

class Odd(Xpilot):
    """A world with <script>alert(1)</script> and ![a](http://127.0.0.1/a.png)."""

    zest: int = setting(1, "Holds <b>x</b> | y", 0, 9)

    def headlines(self, facts, role):
        return dict.fromkeys(["low", "run", "condition", "fact_low", "=1+1"], facts["ticks"] * 0 + 7.0)
'''


def test_a_worlds_own_names_stay_text_and_take_no_column_of_ours(home):
    write(
        {"odd.py": ODD_WORLD, "study.toml": STUDY + '"world.kind" = "odd.py:Odd"\n"roles.ship.controller" = "cyclic"'}
    )
    study = scenarios.study("study.toml", "study", workers=1)
    assert [study.scores()[name][0] for name in ("run", "fact_run", "fact_condition")] == [1, 7, 7]
    with (viewer.report(study).folder / "scores.csv").open(encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["run"], row["condition"]) == ("1", "xpilot")
    theirs = {name for name, value in row.items() if value == "7"}
    assert theirs == {"fact_fact_low", "fact_low", "fact_run", "fact_condition", "'=1+1"}
    page = scenarios.export(study.replicates()[0].run.champion(), "c", "out", steps=1)[1].read_text(encoding="utf-8")
    assert not re.search(r"<script|<b>|\]\(|\| y", page) and "alert(1)" in page
