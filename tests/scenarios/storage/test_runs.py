import shutil

import numpy as np
import pytest

from gridvision import GridvisionError
from scenarios import Run, load_agent, resume
from tests.tiny_runs import tiny_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return tiny_run(tmp_path_factory.mktemp("run"), "arena")


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run.path, tmp_path / "copy")


def test_a_champion_is_named_by_its_run_role_and_generation(run):
    assert np.array_equal(load_agent(f"{run.path}/avatar@1").genes, run.history[1].champions[1])
    assert np.array_equal(load_agent(run.path / "avatar").genes, load_agent(run.path / "avatar.json").genes)


def test_an_unfinished_runs_champion_is_its_latest(run, copy):
    (copy / "result.json").unlink()
    assert np.array_equal(Run(copy).champion("animals").genes, run.history[3].champions[0])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "has several champions. Name one"),
        ("/animal", "did not evolve 'animal'. Did you mean animals"),
        ("/avatar@4", "has generations 0 to 3, not 4"),
    ],
)
def test_a_champion_that_is_not_there_is_refused(run, name, message):
    with pytest.raises(GridvisionError, match=message):
        load_agent(f"{run.path}{name}")


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(GridvisionError, match="is not a run"):
        Run(tmp_path)


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format": 2', '"format": 3', "is in format 3"), ('"avatar"', '"ship"', "roles: must list"), ("}", "", "is not")],
)
def test_a_manifest_that_cannot_be_understood_is_refused(copy, old, new, message):
    edit(copy / "run.json", old, new)
    with pytest.raises(GridvisionError, match=f"run.json: {message}"):
        Run(copy).log()


def test_a_run_from_other_rules_says_so_and_does_not_go_on(copy, caplog):
    edit(copy / "run.json", '"world_version": ', '"world_version": 9')
    Run(copy).champion("avatar", 0)
    assert "was made under version 9" in caplog.text
    with pytest.raises(GridvisionError, match=r"started under version 91 of the world's rules.*--from"):
        resume(copy, generations=9, workers=1)
