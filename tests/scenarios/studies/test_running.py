import json
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

import scenarios
from evolution.seeds import Stream, episode_seeds
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.analysis.comparisons import min_permutation_p
from scenarios.runs.folders import locked
from scenarios.stopping import Stopped
from scenarios.storage.studies import folder_name, is_study, replicate_seed
from scenarios.studies.file import load_study
from scenarios.studies.runner import FEWEST_RUNS

HEAD = """
scenario = "xpilot"
replicates = 2
seed = 3
[settings]
world.ticks = 60
evolution = { population = 8, generations = 3, brood = 3, in_flight = 6 }
"""
QUEUE = "[conditions.queue]\n"
OTHER = '[conditions."Plain / GA"]\nscenario = "xpilot-generational"\n"evolution.elites" = 1\n'
BROKEN = '[conditions.broken]\nroles.ship.fitness = "mine.py:fitness"\n'


def write(folder, text):
    (folder / "trial.toml").write_text(text, encoding="utf-8")
    return folder / "trial.toml"


def run_study(folder, text, **options):
    return scenarios.study(write(folder, text), folder / "out", **{"workers": 1} | options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*") if path.suffix in (".csv", ".json")}


def tables(study):
    return {(each.condition, each.number): contents(each.run.path) for each in study.replicates()}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("unbroken"), HEAD + QUEUE + OTHER)


@pytest.fixture
def copied(unbroken, tmp_path):
    return scenarios.Study(shutil.copytree(unbroken.path, tmp_path / "out"))


@pytest.mark.parametrize(("conditions", "told"), [(QUEUE + OTHER, True), (QUEUE, False)])
def test_a_study_says_if_its_runs_are_too_few_to_compare(conditions, told, copied, tmp_path, caplog):
    with caplog.at_level("INFO", "gridvision"):
        run_study(tmp_path, HEAD + conditions)
    assert ("fewer than 4 runs per condition" in caplog.text) == told
    assert min_permutation_p([(FEWEST_RUNS,) * 2]) < 0.05 <= min_permutation_p([(FEWEST_RUNS - 1,) * 2])


def test_every_condition_gets_its_replicates(unbroken):
    assert is_study(unbroken.path)
    assert (unbroken.name, unbroken.conditions) == ("trial", ("queue", "Plain / GA"))
    found = [(each.number, each.run.scenario.evolution.algorithm, each.problem) for each in unbroken.replicates()]
    assert found == [(1, "queue", None), (2, "queue", None), (1, "generational", None), (2, "generational", None)]


@pytest.mark.parametrize(
    "text",
    [
        HEAD + QUEUE,
        HEAD + OTHER,
        HEAD.replace("xpilot", "arena") + "[conditions.nash]\nevolution = { opponents = 'nash', trials = 2 }",
    ],
    ids=["queue", "generational", "co-evolution"],
)
def test_a_replicate_cut_into_the_shortest_stints_equals_evolve(text, tmp_path, monkeypatch):
    monkeypatch.setattr("scenarios.studies.runner.SAVE_EVERY", 0)
    monkeypatch.setattr("scenarios.studies.runner.SAVES_A_SECOND", 1e9)
    (replicate,) = run_study(tmp_path, text, replicates=1).replicates()
    alone = scenarios.evolve(replicate.run.scenario, tmp_path / "alone", seed=replicate.seed)
    assert contents(replicate.path) == contents(alone.path)


def test_adding_and_reordering_changes_no_old_run(unbroken, copied, tmp_path):
    written = {each.path: (each.path / "log.csv").stat().st_mtime_ns for each in copied.replicates()}
    larger = run_study(tmp_path, HEAD + "[conditions.new]\n" + OTHER + QUEUE, replicates=3)
    assert len(tables(larger)) == 9
    assert tables(unbroken).items() <= tables(larger).items()
    assert all((path / "log.csv").stat().st_mtime_ns == then for path, then in written.items())


def test_no_two_replicates_share_episode_seeds():
    seeds = [replicate_seed(seed, name, number) for seed in (1, 11) for name in ("a", "A", "1 a") for number in (1, 11)]
    episodes = [each for seed in seeds for each in episode_seeds(seed, (Stream.TRAINING, 0), 0, 500, 4).flat]
    assert len(set(episodes)) == len(episodes)


def test_the_seed_of_a_replicate_is_the_same_in_every_release():
    assert replicate_seed(1, "queue", 1) == 8773872683484290


def test_folder_names_are_safe_and_distinct():
    names = ["a", "A", "a ", "nul", "NUL", "..", "a/b", "a-b", "a\\b", "-a", "é", "è", "a\n", "x" * 300, "x" * 301]
    names.append(folder_name("A"))
    folders = [folder_name(name) for name in names]
    assert len(set(folders)) == len(names)
    assert all(re.fullmatch(r"[a-z0-9_+][a-z0-9_+-]{0,59}", folder) and folder != "nul" for folder in folders)


def test_a_study_without_a_seed_keeps_the_one_it_drew(tmp_path):
    text = HEAD.replace("seed = 3", "")
    first = run_study(tmp_path, text, replicates=1)
    assert first.conditions == ("xpilot",)
    assert run_study(tmp_path, text, replicates=1).seed == first.seed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + QUEUE + OTHER.replace("= 1", "= 2"), "'Plain / GA' has changed.*evolution.elites was 1 and is 2"),
        (HEAD.replace("generations = 3", "generations = 4") + QUEUE, "'queue' has changed.*evolution.generations"),
        (HEAD.replace("seed = 3", "seed = 4") + QUEUE, "seed: is 4, but the study in .* has 3"),
    ],
)
def test_a_change_is_refused_by_name(text, message, unbroken, copied, tmp_path):
    with pytest.raises(GridvisionError, match=message):
        run_study(tmp_path, text)
    assert tables(scenarios.Study(copied.path)) == tables(unbroken)


def test_an_edited_map_is_a_change(tmp_path):
    level = Path(
        shutil.copy(Path(scenarios.__file__).with_name("data") / "maps" / "xpilot.txt", tmp_path / "level.txt")
    )
    text = HEAD + QUEUE + 'world.map = "level.txt"'
    run_study(tmp_path, text, replicates=1)
    shutil.copy(Path(scenarios.__file__).with_name("data") / "maps" / "xpilot-rocks.txt", level)
    with pytest.raises(GridvisionError, match=r"'queue' has changed.*level\.txt was edited"):
        run_study(tmp_path, text, replicates=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + QUEUE + "[conditions.last]\nevolution.mutaton_rate = 0.2", "condition 'last': evolution.mutaton_rate"),
        (HEAD + QUEUE + "seed = 5", "condition 'queue': seed: belongs at the top"),
        (HEAD + QUEUE + 'scenario = "xpliot"', "condition 'queue': .*Did you mean xpilot"),
        (HEAD + QUEUE + 'roles.ship.controller = "scripted"', "condition 'queue': nothing evolves"),
        (HEAD + QUEUE + 'evolution.order = "arrival"', "cannot help in a study"),
        (HEAD + "[conditions.rate-0.1]\nevolution.mutation_rate = 0.1", r'\[conditions\."rate-0\.1"\]'),
        (HEAD + '[conditions." "]', "blank name"),
        (HEAD + "[conditions]\nqueue = 1", "conditions.queue: must be a table"),
        (HEAD + "[world]\nticks = 5", r"world: .*under \[settings\]"),
        (HEAD.replace("replicates", "replicate"), "Did you mean replicates"),
        (HEAD.replace("replicates = 2", "replicates = 0"), "replicates: must be a whole number from 1"),
        ("format = 2" + HEAD, "is in format 2"),
        ("", "scenario: is missing"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(text, message, tmp_path):
    with pytest.raises(GridvisionError, match=rf"trial\.toml: .*{message}"):
        run_study(tmp_path, text)
    assert not (tmp_path / "out").exists()


def test_overrides_win_over_conditions_and_conditions_over_settings(tmp_path):
    file = write(tmp_path, HEAD + QUEUE + "world.ticks = 70\nevolution.population = 9")
    queue = load_study(file, {"evolution.population": 10}).conditions["queue"]
    assert (queue.evolution.generations, queue.world.ticks, queue.evolution.population) == (3, 70, 10)


def test_a_folder_in_other_use_is_refused(copied, tmp_path):
    with pytest.raises(GridvisionError, match="is not empty"):
        scenarios.study(write(tmp_path, HEAD), tmp_path)
    with locked(copied.path), pytest.raises(GridvisionError, match="another process"):
        run_study(tmp_path, HEAD + QUEUE)


def test_a_failed_run_is_recorded_and_finishes_once_fixed(tmp_path):
    (tmp_path / "mine.py").write_text("def fitness(facts):\n    return 1 / 0\n", encoding="utf-8")
    seen = []
    broken, queue = run_study(tmp_path, HEAD + BROKEN + QUEUE, replicates=1, progress=seen.append).replicates()
    assert broken.run is None and re.match(r"Failed: .*mine\.py, line 2: ZeroDivisionError", broken.problem)
    assert queue.run and seen[-1] == scenarios.StudyProgress(finished=1, failed=1, total=2, done=1)
    (tmp_path / "mine.py").write_text("def fitness(facts):\n    return facts['ticks']\n", encoding="utf-8")
    assert all(each.run for each in run_study(tmp_path, HEAD + BROKEN + QUEUE, replicates=1).replicates())


def test_missing_unfinished_and_damaged_runs_are_listed(copied):
    first, second, third, _ = copied.replicates()
    shutil.rmtree(first.path)
    (second.path / "result.json").unlink()
    (third.path / "run.json").write_text("{", encoding="utf-8")
    missing, unfinished, damaged, fine = (each.problem for each in copied.replicates())
    assert missing.startswith("Missing") and "not valid JSON" in damaged and fine is None
    assert unfinished == "Unfinished: it has reached generation 3."


@pytest.mark.parametrize("damage", [{"format": 2}, {"conditions": 7}, {"replicates": None}])
def test_a_damaged_outline_is_refused(damage, copied):
    file = copied.path / "study.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | damage), encoding="utf-8")
    with pytest.raises(GridvisionError, match=r"study\.json: "):
        scenarios.Study(copied.path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_study_and_it_carries_on(number, unbroken, tmp_path):
    with pytest.raises(Stopped):
        run_study(tmp_path, HEAD + QUEUE + OTHER, progress=lambda _: signal.raise_signal(number))
    assert tables(run_study(tmp_path, HEAD + QUEUE + OTHER)) == tables(unbroken)


def test_a_killed_study_leaves_no_process_and_ends_as_an_unbroken_one(unbroken, tmp_path):
    psutil = pytest.importorskip("psutil")
    words = ["study", write(tmp_path, HEAD + QUEUE + OTHER), "--out", tmp_path / "out", "--workers", "2"]
    home = Path(scenarios.__file__).parents[1]
    process = psutil.Popen([sys.executable, "-m", "gridvision_cli", *words], cwd=home, stdout=subprocess.DEVNULL)
    while process.poll() is None and not list(tmp_path.glob("out/*/*/history/0*.npz")):
        time.sleep(0.01)
    children = process.children()
    process.kill()
    process.wait()
    assert len(children) == 2
    deadline = time.monotonic() + 60
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)
    assert tables(run_study(tmp_path, HEAD + QUEUE + OTHER)) == tables(unbroken)


def test_the_command_ends_with_a_table_and_the_report_command(copied, tmp_path):
    (tmp_path / "mine.py").write_text("def fitness(facts):\n    return 1 / 0\n", encoding="utf-8")
    file = write(tmp_path, HEAD + OTHER + BROKEN.replace("broken", '"[red]"'))
    result = CliRunner().invoke(app, ["study", str(file), "--out", str(copied.path), "--workers", "1"])
    assert result.exit_code == 1
    assert re.search(r"Plain / GA +2 of 2 +ship .*\n +\[red\] +0 of 2\n.*ZeroDivisionError", result.stdout)
    assert "gridvision report" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize("name", scenarios.shipped_studies())
def test_a_shipped_study_loads_and_is_listed(name):
    assert load_study(name).description in CliRunner().invoke(app, ["list"]).stdout


def test_the_papers_comparison_gives_equal_evaluations(tmp_path):
    assert {each.evolution.population for each in load_study("queue-vs-generational").conditions.values()} == {256}
    small = {"evolution.population": 8, "evolution.generations": 5, "world.ticks": 20}
    study = scenarios.study("queue-vs-generational", tmp_path, workers=1, settings=small, replicates=1)
    queue, generational = (each.run.result["episodes"] for each in study.replicates())
    assert queue == generational
