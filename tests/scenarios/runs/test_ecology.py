"""An ecology: one game, in which the world breeds and nothing else selects."""

import re

import numpy as np
import pygame
import pytest
import tomli_w
from matplotlib.figure import Figure
from typer.testing import CliRunner

import scenarios
import viewer
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.analysis.family_trees import NO_PLACE, family_trees_of
from scenarios.runs import evolving
from scenarios.runs.ecosystem import Ecosystem
from tests import societies
from tests.tiny_runs import outcome
from viewer.narration import Narrator
from viewer.windows.pane import Pane
from viewer.windows.recording import Recording
from viewer.windows.selection import Selection
from viewer.windows.watch_window import WatchWindow

FILE = societies.__file__
HUTCH = {
    "seed": 1,
    "world": {"kind": f"{FILE}:Hutch"},
    "roles": {role: {"controller": f"{FILE}:shower"} for role in ("mice", "voles")},
    "evolution": {"algorithm": "ecology", "generations": 7, "lineage": True, "mutation_rate": 0.5},
}


def hutch(out, settings=None, **options):
    return scenarios.evolve(HUTCH, out, settings=settings, workers=1, **options)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return hutch(tmp_path_factory.mktemp("ecology") / "run")


def changes_from_parents(run):
    """For each child, whether each of its genes differs from its parent's."""
    table = run.individuals()
    genes, born = dict(zip(table["id"], table["genes"], strict=True)), table["parent_1"] >= 0
    pairs = zip(table["genes"][born], table["parent_1"][born], strict=True)
    return np.array([own != genes[parent] for own, parent in pairs])


def test_a_child_has_its_parents_genes_mutated_and_plays_by_them(run, tmp_path):
    assert changes_from_parents(run).mean() == pytest.approx(0.5, abs=0.1)
    assert not changes_from_parents(hutch(tmp_path / "exact", {"evolution.mutation_rate": 0}, generations=2)).any()
    assert changes_from_parents(hutch(tmp_path / "control", {"evolution.heredity": False}, generations=2)).all()
    table = run.individuals()
    lived = table["lived"] > 0
    assert table["fitness"][lived] == pytest.approx(np.stack(table["genes"])[lived, 0])
    assert np.isnan(table["fitness"][~lived]).all() and len(set(table["id"])) == len(lived)
    assert not table["confused"].any()


def test_births_alone_select_and_the_log_counts_them(run):
    table = run.individuals()
    for role in run.roles:
        log, alive = [row for row in run.log() if row["role"] == role], 6
        assert log[-1]["mean"] > log[0]["mean"]
        for row in log:
            alive += row["births"] - row["deaths"]
            born = (table["role"] == role) & (table["generation"] == row["generation"]) & (table["parent_1"] >= 0)
            assert row["alive"] == alive and row["births"] == born.sum()
        assert len(run.living(role)) == alive == run.result["alive"][role]


def test_it_ends_the_same_however_it_was_stopped(run, tmp_path, monkeypatch):
    hutch(tmp_path / "longer", generations=2)
    assert outcome(scenarios.resume(tmp_path / "longer", generations=7)) == outcome(run)
    play, ticks = Ecosystem.play_generation, iter(range(10**6))

    def check():
        if next(ticks) == 18:
            raise evolving.GridvisionError("in the middle of generation 3")

    monkeypatch.setattr(Ecosystem, "play_generation", lambda self, _: play(self, check))
    with pytest.raises(GridvisionError, match="in the middle"):
        hutch(tmp_path / "broken")
    assert scenarios.Run(tmp_path / "broken").generation == 2
    assert outcome(scenarios.resume(tmp_path / "broken")) == outcome(run)
    assert (tmp_path / "broken" / "checkpoint.npz").read_bytes() == (run.path / "checkpoint.npz").read_bytes()


def test_a_role_that_dies_out_is_named_and_the_other_goes_on(tmp_path, caplog):
    run = hutch(tmp_path / "run", {"world.roles.voles.fertile": 8}, generations=4)
    assert "voles died out in generation 2." in caplog.text and run.result["died_out"] == {"voles": 2}
    run = scenarios.resume(run, generations=6)
    assert run.generation == 6 and np.isnan(run.log()[-1]["mean"]) and run.living("voles") == {}
    assert family_trees_of(run)["voles"].died_out and run.individuals("voles")["generation"].max() == 1
    assert np.isnan(viewer.watch(run, tmp_path / "end.png", tick=5, size=(320, 240)).results["voles"]["fitness"])
    assert "voles died out in generation 2." in CliRunner().invoke(app, ["resume", str(run.path)]).stdout


def test_the_run_ends_when_nobody_is_left(tmp_path, caplog):
    run = hutch(tmp_path, {f"world.roles.{role}.fertile": 0 for role in ("mice", "voles")})
    assert run.generation == 0 and run.extinctions() == {"mice": 0, "voles": 0} and "nobody was born" in caplog.text


def test_any_living_body_is_an_agent_and_can_found_another_run(run, tmp_path):
    living = run.living("voles")
    body, agent = list(living.items())[-1]
    assert scenarios.load_agent(f"{run.path}/voles#{body}").genes.tolist() == agent.genes.tolist()
    assert scenarios.score(agent, episodes=2, workers=1).fitness == pytest.approx(agent.genes[0])
    with pytest.raises(GridvisionError, match=r"body 0 is not among the living voles\. Among those alive are 1"):
        scenarios.load_agent(f"{run.path}/voles#0")
    table = hutch(tmp_path, generations=0, start_from=run).individuals("voles")
    founders = {genes.tobytes() for genes in table["genes"][table["parent_1"] < 0]}
    assert founders <= {each.genes.tobytes() for each in living.values()}


def test_a_fault_late_in_the_game_is_given_its_line(tmp_path):
    with pytest.raises(GridvisionError, match=r"(?s)societies.py, line \d+.*its parent's role.*tick 17"):
        hutch(tmp_path, {"world.fault": 17})


@pytest.mark.parametrize(
    ("settings", "options", "reason"),
    [
        ({}, {"cluster": "tcp://127.0.0.1:1"}, "--cluster: an ecology is one game"),
        ({"evolution.population": 9}, {}, "evolution.population: does not apply to an ecology"),
        ({"world.map": ["room", "court"]}, {}, "world.map: an ecology is one game, so it has one map"),
        ({"world.behaviour": True}, {}, "world.behaviour: is counted per episode"),
        ({"world.kind": "arena", "roles.avatar.controller": "elman"}, {}, "needs a world that calls gridvision.breed"),
    ],
)
def test_what_cannot_apply_is_refused_with_the_reason(settings, options, reason, tmp_path):
    with pytest.raises(GridvisionError, match=re.escape(reason)):
        hutch(tmp_path / "run", settings, **options)
    assert not (tmp_path / "run").exists()


def test_the_family_tree_joins_the_living_to_founders_and_no_branches_cross(run):
    tree, table = family_trees_of(run)["mice"], run.individuals("mice")
    parents, wanted = dict(zip(table["id"], table["parent_1"], strict=True)), set()
    for life in run.lives("mice")[1].values():
        ancestor = life.id
        while ancestor >= 0:
            wanted.add(ancestor)
            ancestor = parents[ancestor]
    assert set(tree.ids) == wanted
    assert [tree.ids[at] if at != NO_PLACE else -1 for at in tree.parents] == [parents[each] for each in tree.ids]
    leaves = np.setdiff1d(np.arange(len(tree.ids)), tree.parents)
    assert len(set(tree.heights()[leaves])) == len(leaves)


def test_its_report_and_that_of_a_study_show_the_numbers(run, tmp_path, monkeypatch):
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)
    page = viewer.report(run, tmp_path / "run.html", workers=1).page.read_text(encoding="utf-8")
    assert all(title in page for title in ("Numbers over time", "Measured fitness", "Family tree", "an ecology"))
    (tmp_path / "hutch.toml").write_text(tomli_w.dumps(HUTCH), encoding="utf-8")
    text = 'scenario = "hutch.toml"\n[conditions.barren]\nworld.roles.voles.fertile = 0'
    (tmp_path / "study.toml").write_text(f"seed = 1\n{text}")
    short = {"evolution.generations": 1}
    study = scenarios.study(tmp_path / "study.toml", tmp_path / "study", settings=short, replicates=2, workers=1)
    assert "barren: died out. Every role was alive at the end of 0 of 2 runs." in viewer.report(study).headlines


def test_the_window_shows_what_the_run_would_play_next_and_saves_a_body(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    longer, narrator = hutch(tmp_path / "longer", generations=8), Narrator()
    window = WatchWindow([Pane.of(Selection(run), narrator)], narrator, Recording())
    window.playback.go_to(5)
    assert window.replay.results("mice")["fitness"] == longer.log()[-2]["mean"]
    body = window.screen.shown(window.replay)
    window.draw(pygame.Surface((640, 360), 0, 32))
    window.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_a, mod=0))
    assert scenarios.load_agent("mice-1.json").genes.tolist() == longer.living("mice")[body].genes.tolist()
    window.playback.go_to(0)
    body = min(run.living("mice"))
    assert window.replay.agent(body).genes.tolist() == run.living("mice")[body].genes.tolist()
    window.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_LEFTBRACKET, mod=0))
    assert window.replay.living is None and window.pane.selection.generation == 7
    window.close()


def test_a_window_on_a_run_in_progress_takes_up_its_newest_world(tmp_path, monkeypatch):
    monkeypatch.setattr(evolving, "SAVE_EVERY", -1)
    windows, narrator, captions = [], Narrator(), []

    def look(progress):
        if progress.generation.number == 1:
            windows.append(WatchWindow([Pane.of(Selection(tmp_path), narrator)], narrator, Recording()))
        for window in windows:
            window.draw(pygame.Surface((640, 360), 0, 32))
            window.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_n, mod=0))
            captions.append((window.pane.selection.caption, bool(window.replay.living)))

    hutch(tmp_path, generations=2, progress=look)
    windows[0].close()
    assert captions == [(f"the living world, in generation {number}", True) for number in (1, 2)]
