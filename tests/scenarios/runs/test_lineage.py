import inspect
import shutil

import numpy as np
import pandas as pd
import pytest

import evolution
import scenarios
from gridvision import Genome, GridvisionError
from scenarios.analysis.ancestry import ancestries_of, diversity
from scenarios.runs import evolving
from tests.tiny_runs import TINY, outcome, tiny_run

KEPT = {"evolution.lineage": True}
CLONING = {"evolution.mutation_rate": 0, "evolution.jump_rate": 0}
SEARCHES = {
    "queue": ("xpilot", CLONING),
    "elites": ("xpilot-generational", CLONING | {"evolution.elites": 1}),
    "rescored": ("arena", CLONING | {"evolution.opponents": "nash"}),
    "map-elites": ("xpilot", {"evolution.algorithm": "map-elites", "evolution.retests": 0.3}),
    "es": ("xpilot", {"evolution.algorithm": "es", "roles.ship.controller": "elman"}),
}


def stored(run):
    return [(run.path / "lineage" / f"{role}.npy").read_bytes() for role in run.roles]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lineage")
    return {name: tiny_run(folder / name, preset, settings | KEPT) for name, (preset, settings) in SEARCHES.items()}


@pytest.mark.parametrize("name", SEARCHES)
def test_it_does_not_change_the_run_and_a_resumed_run_keeps_the_same(name, runs, tmp_path):
    preset, settings = SEARCHES[name]
    without, kept = outcome(tiny_run(tmp_path / "without", preset, settings)), outcome(runs[name])
    assert all(without[part] == kept[part] for part in ("log.csv", "result.json", "history"))
    short = tiny_run(tmp_path / "short", preset, settings | KEPT, generations=1)
    assert stored(scenarios.resume(short, generations=3, workers=1)) == stored(runs[name])


@pytest.mark.parametrize("name", ["queue", "elites", "rescored"])
def test_without_mutation_each_gene_comes_from_a_parent(name, runs):
    table = pd.DataFrame(runs[name].individuals())
    assert table["id"].tolist() == list(range(len(table)))
    assert (table["parent_1"][table["generation"] == 3] >= 0).mean() > 0.5  # a queue that warms up takes in strangers
    for child in table[table["parent_1"] >= 0].itertuples():
        parents = table.loc[[each for each in (child.parent_1, child.parent_2) if each >= 0]]
        assert (parents["role"] == child.role).all() and (parents["id"] < child.id).all()
        assert (np.stack(parents["genes"]) == child.genes).any(axis=0).all()


def test_the_rows_agree_with_the_log(runs):
    table = pd.DataFrame(runs["elites"].individuals("ship", genes=False))
    assert table.groupby("generation")["fitness"].max().tolist() == [row["best"] for row in runs["elites"].log()]
    assert table["points"].tolist() == table["fitness"].tolist()


def test_an_elite_that_plays_again_is_the_child_of_its_last_row(runs):
    table = pd.DataFrame(runs["map-elites"].individuals())
    again = table[table["generation"] > 0].groupby("generation").head(1)
    assert np.array_equal(np.stack(again["genes"]), np.stack(table["genes"][again["parent_1"]]))


def test_a_save_in_mid_generation_and_rows_beyond_the_checkpoint_do_no_harm(runs, tmp_path, monkeypatch):
    monkeypatch.setattr(evolving, "SAVE_EVERY", 0)
    run = tiny_run(tmp_path / "run", settings=CLONING | KEPT)
    for name in ("checkpoint.npz", "result.json"):
        (run.path / name).unlink()
    with (run.path / "lineage" / "ship.npy").open("ab") as file:
        file.write(b"half a record")
    assert stored(scenarios.resume(run, workers=1)) == stored(runs["queue"])


def test_a_studys_run_keeps_what_a_lone_run_does(tmp_path):
    (tmp_path / "study.toml").write_text('scenario = "xpilot"\nreplicates = 1', encoding="utf-8")
    settings = TINY | KEPT | {"evolution.generations": 3}
    (only,) = scenarios.study(tmp_path / "study.toml", tmp_path / "out", settings=settings, workers=1).replicates()
    assert stored(only.run) == stored(tiny_run(tmp_path / "lone", settings=KEPT, seed=only.seed))


def test_a_lineage_that_is_gone_is_named_and_can_be_made_again(runs, tmp_path):
    run = scenarios.Run(shutil.copytree(runs["queue"].path, tmp_path / "run", ignore=shutil.ignore_patterns("*.npy")))
    (run.path / "checkpoint-earlier.npz").unlink()
    assert ancestries_of(run, 4) == {}
    with pytest.raises(GridvisionError, match=r"ship\.npy: cannot be read.*Delete the checkpoints"):
        scenarios.resume(run, generations=4)
    (run.path / "checkpoint.npz").unlink()
    assert stored(scenarios.resume(run, workers=1)) == stored(runs["queue"])


def test_a_run_that_kept_none_says_how_to(tmp_path):
    with pytest.raises(GridvisionError, match=r"evolution\.lineage=true"):
        tiny_run(tmp_path / "run", generations=0).individuals()


class Climber(evolution.Algorithm):
    def initialise(self, founders):
        self.best = -1

    def ask(self):
        return self.random_genomes(3)

    def parent_ids(self):
        return [self.best] * 3

    def tell(self, genes, fitness, facts):
        self.best = self.told_ids[0]


def test_a_users_algorithm_may_name_parents(tmp_path):
    (tmp_path / "climber.py").write_text(f"import evolution\n{inspect.getsource(Climber)}", encoding="utf-8")
    run = tiny_run(tmp_path / "run", settings={"evolution.algorithm": f"{tmp_path}/climber.py:Climber"} | KEPT)
    assert run.individuals()["parent_1"].tolist() == np.repeat([-1, 0, 3, 6], 3).tolist()


def test_the_line_of_descent_runs_from_a_founder_to_the_champion(runs):
    run = runs["rescored"]
    table, line = pd.DataFrame(run.individuals()), ancestries_of(run, 4)["avatar"].descent
    rows = table.loc[[each.id for each in line]]
    assert np.array_equal(rows["genes"].iloc[-1], run.champion("avatar").genes)
    assert all(each in pair for each, *pair in zip([-1, *rows["id"]], rows["parent_1"], rows["parent_2"], strict=False))


def test_diversity_is_the_mean_gap_between_two_individuals():
    genes = np.random.default_rng(0).uniform(-1, 1, (7, 3))
    gaps = np.abs(genes[:, np.newaxis] - genes)[np.triu_indices(7, 1)]
    assert diversity(genes, Genome("reals", 3)) == pytest.approx(gaps.mean() / 2)


@pytest.mark.parametrize(("start", "stop", "has_checksums"), [(-9, -1, True), (-3000, -1000, True), (-3000, -9, False)])
def test_a_block_of_zeros_is_refused(runs, tmp_path, start, stop, has_checksums):
    run = scenarios.Run(shutil.copytree(runs["queue"].path, tmp_path / "run"))
    if not has_checksums:
        (run.path / "lineage" / "ship.crc32").unlink()
    data = bytearray(stored(run)[0])
    data[start:stop] = bytes(stop - start)
    (run.path / "lineage" / "ship.npy").write_bytes(data)
    with pytest.raises(GridvisionError, match=r"ship\.npy: is damaged"):
        run.individuals()


def test_a_lineage_without_checksums_gains_them_when_it_goes_on(runs, tmp_path):
    run = tiny_run(tmp_path / "run", settings=CLONING | KEPT, generations=1)
    (run.path / "lineage" / "ship.crc32").unlink()
    assert stored(scenarios.resume(run, generations=3, workers=1)) == stored(runs["queue"])
    assert len({(each.path / "lineage" / "ship.crc32").read_bytes() for each in (run, runs["queue"])}) == 1
