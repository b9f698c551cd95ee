import errno
import gc
import os
import shlex
import shutil
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

from evolution import Generation
from evolution.algorithms.individual import Individual
from gridvision import GridvisionError
from scenarios import Run, resume
from scenarios.runs import evolving, recorder
from scenarios.runs.folders import locked, new_folder
from scenarios.storage import history
from scenarios.storage.runs import is_run
from tests.tiny_runs import contents, outcome, tiny_run


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True, scope="module")
def frequent_saves_in_small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evolving, "SAVE_EVERY", -1)
        patch.setattr(history, "BLOCK", 2)
        patch.setattr(os, "fsync", lambda _: None)
        yield


def evolve(out, **options):
    return tiny_run(out, settings={"evolution.brood": 4}, **options)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return evolve(tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def run(unbroken, tmp_path):
    return Run(shutil.copytree(unbroken.path, tmp_path / "run"))


def failing(function, successes, error):
    calls = count()

    def wrapper(*arguments):
        if next(calls) >= successes:
            raise error
        return function(*arguments)

    return wrapper


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def test_a_run_killed_before_any_one_of_its_writes_ends_as_an_unbroken_one(unbroken, tmp_path):
    for writes in count():
        folder = tmp_path / str(writes)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "replace", failing(Path.replace, writes, Killed()))
            patch.setattr(Path, "unlink", lambda *_, **__: None)  # the dead do not tidy up
            patch.setattr(shutil, "rmtree", lambda *_, **__: None)
            try:
                evolve(folder)
                break
            except Killed:
                pass
        assert outcome(resume(folder, workers=1) if is_run(folder) else evolve(folder)) == outcome(unbroken)
        assert not list(folder.rglob(".draft-*"))
    assert writes > 20


def test_a_full_disk_names_the_cure_and_the_earlier_checkpoint_is_used(unbroken, tmp_path, caplog):
    full = OSError(errno.ENOSPC, "No space left on device")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(GridvisionError) as refusal:
        evolve(tmp_path, progress=lambda at: at.done == 0.75 and patch.setattr(os, "fsync", failing(int, 1, full)))
    assert "checkpoint.npz: cannot be written: no space left on device" in str(refusal.value)
    assert f"gridvision resume {tmp_path}" in str(refusal.value)
    assert outcome(resume(tmp_path)) == outcome(unbroken)
    assert "Using the earlier checkpoint" in caplog.text


def test_a_checkpoint_cut_in_half_gives_way_to_the_earlier_one(run, unbroken, caplog):
    cut_in_half(run.path / "checkpoint.npz")
    played = []
    assert outcome(resume(run, progress=lambda at: played.append(at.generation.number))) == outcome(unbroken)
    assert played == [3]
    assert "checkpoint.npz: is damaged. Using the earlier checkpoint." in caplog.text


@pytest.mark.parametrize("pattern", ["checkpoint*.npz", "history/*0.npz"])
def test_worse_damage_is_refused_with_a_cure_that_works(run, unbroken, pattern):
    for path in run.path.glob(pattern):
        cut_in_half(path)
    before = contents(run.path)
    with pytest.raises(GridvisionError, match=r"is damaged\. Delete the checkpoints"):
        resume(run)
    assert contents(run.path) == before
    for path in run.path.glob("checkpoint*.npz"):
        path.unlink()
    assert outcome(resume(run)) == outcome(unbroken)


def test_a_log_that_a_spreadsheet_has_mangled_is_written_anew(run, unbroken):
    (run.path / "log.csv").write_text("generation;role\r\n0;ship", encoding="utf-16")
    assert outcome(resume(run)) == outcome(unbroken)


def test_a_log_that_is_locked_for_a_while_stops_nothing_and_catches_up(tmp_path, monkeypatch):
    replace, rows = Path.replace, []

    def unless_locked(draft, path):
        if path.name == "log.csv" and len(rows) == 2:
            raise PermissionError(errno.EACCES, "In use by another process")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", unless_locked)
    evolve(tmp_path, progress=lambda _: rows.append((tmp_path / "log.csv").read_bytes().count(b"ship")))
    assert rows == [0, 1, 1, 3]


def test_a_runs_text_files_may_be_saved_by_any_editor(run, unbroken):
    for name in ("scenario.toml", "run.json", "maps/xpilot.txt"):
        text = (run.path / name).read_text(encoding="utf-8")
        (run.path / name).write_text(text, encoding="utf-16", newline="\r\n")
    assert outcome(resume(run, generations=3)) == outcome(unbroken)


@pytest.mark.parametrize(
    ("name", "old", "new", "change"),
    [
        ("scenario.toml", "ticks = 40", "ticks = 41", "world.ticks was 40 and is 41"),
        ("maps/xpilot.txt", "#####.", "......", r"xpilot\.txt was edited"),
    ],
)
def test_a_run_whose_settings_were_changed_is_not_resumed(run, name, old, new, change):
    (run.path / name).write_bytes((run.path / name).read_bytes().replace(old.encode(), new.encode()))
    before = contents(run.path)
    with pytest.raises(GridvisionError, match=f"changed since the run was saved: .*{change}.* --from"):
        resume(run)
    assert contents(run.path) == before


def test_a_folder_that_holds_a_run_is_never_overwritten(run):
    before = contents(run.path)
    with pytest.raises(GridvisionError, match="already holds a run"):
        evolve(run.path, seed=9)
    assert contents(run.path) == before


@pytest.mark.parametrize(("out", "message"), [(".", "is not empty"), ("scenario.toml", "cannot be written")])
def test_a_users_own_files_are_never_overwritten(tmp_path, out, message):
    (tmp_path / "scenario.toml").write_bytes(b"mine")
    with pytest.raises(GridvisionError, match=message):
        evolve(tmp_path / out)
    assert contents(tmp_path) == {tmp_path / "scenario.toml": b"mine"}


def test_a_run_that_is_being_worked_on_is_refused(run):
    before = contents(run.path)
    with locked(run.path), pytest.raises(GridvisionError, match="another process is working on it"):
        resume(run, generations=9)
    assert contents(run.path) == before


def test_runs_that_start_at_the_same_moment_get_different_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [new_folder("../a b") for _ in range(2)] == [Path("runs/a-b-1"), Path("runs/a-b-2")]


def test_where_no_folder_can_be_made_the_message_says_to_choose_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs").touch()
    with pytest.raises(GridvisionError, match=r"cannot be written.*--out"):
        new_folder("arena")


def test_a_checkpoint_does_not_grow_with_the_run(run):
    before = (run.path / "checkpoint.npz").stat().st_size
    resume(run, generations=30)
    assert (run.path / "checkpoint.npz").stat().st_size < before + 100


def test_a_copy_whose_checkpoint_is_ahead_of_its_history_resumes_from_the_earlier_one(run, unbroken, caplog):
    run.history.cut(3)
    assert outcome(resume(run)) == outcome(unbroken)
    assert "ends before generation 3. Using the earlier checkpoint." in caplog.text


def test_a_log_that_is_locked_to_the_end_still_lets_the_champions_be_crowned(unbroken, tmp_path, caplog):
    replace = Path.replace

    def unless_locked(draft, path):
        if path.name == "log.csv":
            raise PermissionError(errno.EACCES, "In use by another process")
        return replace(draft, path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", unless_locked)
        patch.setattr(recorder, "BUSY_FILE_TIMEOUT", 0)
        assert evolve(tmp_path).result == unbroken.result
    assert f"To bring it up to date: gridvision resume {tmp_path}" in caplog.text
    assert outcome(resume(tmp_path)) == outcome(unbroken)


def test_a_file_system_without_locks_is_used_with_a_warning(unbroken, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(FileLock, "acquire", failing(None, 0, NotImplementedError()))
    assert outcome(evolve(tmp_path)) == outcome(unbroken)
    assert "has no locks" in caplog.text


def test_a_result_that_was_spoilt_is_named_with_a_cure_that_works(run, unbroken):
    (run.path / "result.json").write_bytes(b'{"generation": 3, "episodes": 16, "scores": {"ship": {}}}')
    with pytest.raises(GridvisionError, match=r"result\.json: is not a run's result.* gridvision resume"):
        _ = run.result
    assert outcome(resume(run)) == outcome(unbroken)


def test_a_run_ten_times_as_long_holds_no_more_in_memory(tmp_path):
    held = {}

    def note(at):
        if at.generation.number in (5, 50):
            gc.collect()
            held[at.generation.number] = sum(type(each) in (Generation, Individual) for each in gc.get_objects())

    evolve(tmp_path, generations=50, progress=note)
    assert held[50] <= held[5] + history.BLOCK


def test_a_finished_run_stays_whole_until_the_first_save_that_goes_past_its_end(unbroken, tmp_path):
    full, longer = OSError(errno.ENOSPC, "No space left on device"), outcome(evolve(tmp_path / "long", generations=7))
    for writes in count():
        run = Run(shutil.copytree(unbroken.path, tmp_path / f"my run {writes}"))
        before = contents(run.path)
        with pytest.MonkeyPatch.context() as patch, pytest.raises(GridvisionError) as refusal:
            patch.setattr(evolving, "SAVE_EVERY", 1e9)
            patch.setattr(os, "fsync", failing(int, writes, full))
            resume(run, generations=7, workers=1)
        assert shlex.split(str(refusal.value))[-5:] == ["gridvision", "resume", str(run.path), "--generations", "7"]
        if contents(run.path) != before:
            break
    assert writes >= 4 and Run(run.path).generation == 7
    assert outcome(resume(run, generations=7)) == longer


def test_a_finished_run_that_is_resumed_on_a_full_disk_is_not_changed(run, monkeypatch):
    before = contents(run.path)
    monkeypatch.setattr(os, "fsync", failing(int, 0, OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(GridvisionError, match="no space left"):
        resume(run)
    assert contents(run.path) == before


def test_a_run_killed_at_any_write_while_it_is_made_longer_ends_as_an_unbroken_one(unbroken, tmp_path):
    longer = outcome(evolve(tmp_path / "long", generations=4))
    for writes in range(7):
        run = Run(shutil.copytree(unbroken.path, tmp_path / str(writes)))
        with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Path, "replace", failing(Path.replace, writes, Killed()))
            resume(run, generations=4, workers=1)
        assert outcome(resume(run, generations=4, workers=1)) == longer


def raising_at(number, error):
    def listener(progress):
        if progress.generation.number == number:
            raise error

    return listener


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt, SystemExit])
def test_a_listener_that_raises_loses_no_generation(unbroken, tmp_path, monkeypatch, error):
    monkeypatch.setattr(evolving, "SAVE_EVERY", 1e9)
    with pytest.raises(error):
        evolve(tmp_path, progress=raising_at(2, error))
    assert (Run(tmp_path).generation, Run(tmp_path).result) == (2, None)
    played = []
    assert outcome(resume(tmp_path, progress=played.append)) == outcome(unbroken) and len(played) == 1


def test_a_listener_that_raises_stop_iteration_finishes_the_run_there(unbroken, tmp_path):
    enough = raising_at(3, StopIteration)
    assert outcome(evolve(tmp_path / "new", generations=99, progress=enough)) == outcome(unbroken)
    shorter = evolve(tmp_path / "old", generations=1)
    assert outcome(resume(shorter, generations=99, progress=enough)) == outcome(unbroken)


def test_an_operator_that_raises_leaves_the_generations_before_it(tmp_path, monkeypatch):
    monkeypatch.setattr(evolving, "SAVE_EVERY", 1e9)
    text = "calls = iter(range(10))\ndef mutate(genes):\n    return (genes,) if next(calls) < 9 else 1 // 0"
    (tmp_path / "mine.py").write_text(text, encoding="utf-8")
    settings = {"evolution.algorithm": "generational", "evolution.mutation": f"{tmp_path / 'mine.py'}:mutate"}
    with pytest.raises(GridvisionError, match="ZeroDivisionError"):
        tiny_run(tmp_path / "run", settings=settings, generations=9)
    assert Run(tmp_path / "run").generation >= 1
