import json
import logging
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import gridvision_cli
from gridvision import GridvisionError
from gridvision.jit.cache import cache_home
from scenarios import Run, bundled_agents, presets, resume
from tests.tiny_runs import TINY_FLAGS, outcome, tiny_run

EVOLVE = ["evolve", "xpilot", "--seed", "3", *TINY_FLAGS]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(gridvision_cli.__file__).parents[1])}


@pytest.fixture
def gridvision(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder, and gives its status, output and notices."""
    logger = logging.getLogger("gridvision")
    level = logger.level
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "_exit", sys.exit)

    def run(*words):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "argv", ["gridvision", *words])
            patch.setattr(logger, "handlers", [])
            gridvision_cli.main()
        return ending.value.code or 0, *capsys.readouterr()

    yield run
    logger.setLevel(level)


def test_list_names_every_preset_controller_and_bundled_agent(gridvision):
    status, output, _ = gridvision("list")
    assert status == 0
    assert set(output.split()) >= {*presets(), *bundled_agents(), "action-rules", "cyclic", "elman", "perceptron"}


def test_evolve_prints_the_scores_and_how_to_watch_and_keeps_progress_apart(gridvision):
    status, output, notices = gridvision(*EVOLVE, "--generations", "2", "--out", "my run")
    assert status == 0
    assert f"ship: fitness {Run('my run').result['scores']['ship']['fitness']:.1f}" in output
    *_, command, verdict = output.splitlines()
    assert shlex.split(command)[-3:] == ["gridvision", "watch", "my run"] and "generation 0's" in verdict
    assert "100%" in notices and "100%" not in output
    assert "\x1b" not in output + notices


def test_resume_makes_a_run_as_long_as_asked(gridvision):
    gridvision(*EVOLVE, "--generations", "1", "--out", "run")
    assert gridvision("resume", "run", "--generations", "3", "--workers", "2")[0] == 0
    assert outcome(Run("run")) == outcome(tiny_run("straight"))


def test_from_starts_with_another_runs_population(gridvision):
    old = tiny_run("old")
    gridvision(*EVOLVE, "--generations", "3", "--out", "new", "--from", "old")
    assert outcome(Run("new")) == outcome(tiny_run("same", start_from=old)) != outcome(old)


@pytest.mark.parametrize(
    ("agent", "headline"), [("arena/avatar", "win_rate"), ("room/shooter", "kills"), ("xpilot/ship", "reached")]
)
def test_score_as_json_prints_one_object_and_nothing_else(gridvision, agent, headline):
    status, output, _ = gridvision("score", agent, "--json", "--episodes", "5", "--set", "world.ticks=100")
    summary = json.loads(output)
    assert (status, summary["episodes"]) == (0, 5)
    assert summary["interval"][0] <= summary["fitness"] <= summary["interval"][1]
    assert summary["steps"] > 0 and summary[headline] >= 0
    assert 0 <= summary["contact"] <= 1 and ("draws" in summary) == (headline == "win_rate")


def test_each_flag_of_score_changes_what_is_played(gridvision):
    flags = [[], ["--blind"], ["--seed", "1"], ["--against", "arena/animals"], ["--in", "room"]]
    results = {gridvision("score", "arena/avatar", "--json", "--episodes", "3", *each)[:2] for each in flags}
    assert [status for status, _ in results] == [0] * len(flags)


@pytest.mark.parametrize("flags", [[], ["--blind"]])
def test_a_score_says_whether_it_was_blind(gridvision, flags):
    assert ("played blind" in gridvision("score", "arena/avatar", "--episodes", "2", *flags)[1]) == bool(flags)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evolve arema", "arema is neither a file nor a preset. Did you mean arena?"),
        ("evolve arena --set world.tick=9", "--set: world.tick: is not a setting here. Did you mean ticks?"),
        ("evolve arena --set world.ticks", "--set world.ticks: must be KEY=VALUE"),
        ("evolve arena --set world.map=[red]x", "there is no file [red]x."),
        ("evolve arena --generations -1", "generations: must be a whole number from 0"),
        ("evolve arena --workers 0", "workers: must be a whole number from 1"),
        ("evolve arena --from nowhere", "nowhere: is not a run."),
        ("resume nowhere", "nowhere: is not a run."),
        ("score nobody.json", "nobody.json: is not an agent file, a run or a bundled agent."),
        ("score arena", "arena: has several champions."),
    ],
)
def test_a_mistake_exits_with_2_and_one_message_and_leaves_nothing_behind(gridvision, words, message):
    status, output, notices = gridvision(*words.split())
    assert (status, output, notices.count("\n")) == (2, "", 1)
    assert notices.startswith("error: ") and message in notices
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["score", "evolve", "resume", "rate"])
def test_a_missing_argument_is_named(gridvision, command):
    status, _, notices = gridvision(command)
    assert status == 2 and "Missing argument" in notices


def test_help_does_not_even_load_the_compiler():
    command = [sys.executable, "-X", "importtime", "-m", "gridvision_cli", "evolve", "--help"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert "--generations" in done.stdout
    assert "numba" not in done.stderr


@contextmanager
def endless_evolution(folder):
    """Yield a real process once it has saved some generations. It spends most of its time saving."""
    program = "import gridvision_cli, scenarios.runs.evolving as loop; loop.SAVE_EVERY = 0; gridvision_cli.main()"
    command = [sys.executable, "-c", program, *EVOLVE, "--generations", "1000000", "--out", folder]
    log = folder / "log.csv"
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not (log.exists() and log.read_bytes().count(b"ship") > 3):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def assert_ends_as_if_unbroken(folder):
    length = Run(folder).generation + 2
    straight = tiny_run(folder.with_name("straight"), generations=length)
    assert outcome(resume(folder, generations=length)) == outcome(straight)


def test_a_process_keeps_others_out_of_its_run_and_killing_it_loses_nothing(tmp_path):
    with endless_evolution(tmp_path / "run") as process:
        with pytest.raises(GridvisionError, match="another process is working on it"):
            resume(tmp_path / "run")
        process.kill()
    assert_ends_as_if_unbroken(tmp_path / "run")


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process at once on SIGTERM")
def test_sigterm_saves_the_run_and_prints_the_command_that_resumes_it(tmp_path):
    with endless_evolution(tmp_path / "my run") as process:
        process.terminate()
        _, notices = process.communicate()
    assert process.returncode == 128 + signal.SIGTERM
    assert shlex.split(notices.splitlines()[-1])[-3:] == ["gridvision", "resume", str(tmp_path / "my run")]
    assert_ends_as_if_unbroken(tmp_path / "my run")


def test_ctrl_c_saves_the_run_and_exits_with_130(gridvision, monkeypatch):
    monkeypatch.setattr("gridvision_cli.commands.evolving._caption", lambda _: signal.raise_signal(signal.SIGINT) or "")
    status, output, notices = gridvision(*EVOLVE, "--out", "run")
    assert (status, output, Run("run").generation) == (130, "", 0)
    assert notices.endswith("gridvision resume run\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes any bytes as a file's name")
def test_a_run_needs_no_locale_no_environment_and_nobody_to_read_its_output(tmp_path):
    name = os.fsdecode(b"caf\xe9 \xe2\x82\xac.toml")
    (tmp_path / name).write_text('extends = "xpilot"\ndescription = "é × €"', encoding="utf-8")
    bare = {"PYTHONPATH": ENVIRONMENT["PYTHONPATH"], "GRIDVISION_CACHE": str(cache_home()), "LC_ALL": "C"}
    command = [sys.executable, "-X", "utf8=0", "-m", "gridvision_cli", "evolve", name, *EVOLVE[2:], "--generations=3"]
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as broken:
        subprocess.run([*command, "--out", "é"], env=bare, cwd=tmp_path, stdout=broken, stderr=broken, check=True)
    run = Run(tmp_path / "é")
    assert run.scenario.description == "é × €"
    assert run.result == tiny_run(tmp_path / "usual").result


def test_a_users_file_that_hides_one_of_our_packages_is_named(tmp_path):
    (tmp_path / "controllers.py").touch()
    command = [sys.executable, "-m", "gridvision_cli", "list"]
    done = subprocess.run(command, env=ENVIRONMENT, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 2
    assert b"controllers.py hides gridvision's own package" in done.stderr
