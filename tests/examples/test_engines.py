"""The examples for Godot and Phaser, with no display. test_docs_run.py follows their pages."""

import json
import runpy

import pytest

import scenarios
from tests.exports import needs
from tests.manual import ROOT, blocks

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def experiment():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "experiments")
        return runpy.run_path(str(ROOT / "experiments" / "engines.py"))


def outcomes(experiment, engine, folder, games):
    """Each game is a seed, its frames a second, and whether the guards are blind."""
    agents = experiment["fighters"](0)
    setup_of, scenario = experiment["setup_of"], agents["guards"].scenario
    with experiment[engine](folder / "game", agents) as (_, play):
        return [play([setup_of(scenario, seed, blind)], fps)[0] for seed, fps, blind in games]


@needs("godot3-server")
def test_in_godot_the_guards_beat_the_explorer(experiment, tmp_path):
    assert "The guards win" in outcomes(experiment, "in_godot", tmp_path, [(0, 30, False), (1, 144, False)])


@needs("npm")
@needs("chromium")
def test_in_phaser_the_guards_beat_the_explorer_unless_they_are_blind(experiment, tmp_path):
    pytest.importorskip("playwright")
    games = [(0, 30, False), (1, 60, False), (2, 144, False), (0, 30, True)]
    *sighted, blind = outcomes(experiment, "in_phaser", tmp_path, games)
    assert "The guards win" in sighted
    assert blind != "The guards win"


def test_both_examples_have_the_level_on_which_they_are_compared():
    def text_of(level):
        return scenarios.load_scenario("dungeon", {"world.map": EXAMPLES / level}).files["maps/keep.txt"].text

    assert text_of("maps/keep.tmx") == text_of("phaser/keep.json") == (EXAMPLES / "godot/level.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("engine", "language", "game"), [("godot", "gdscript", "dungeon.gd"), ("phaser", "js", "dungeon.js")]
)
def test_a_page_has_at_most_25_lines_to_write_and_the_example_has_them_all(engine, language, game):
    script, calls = (block for block in blocks(ROOT / "docs" / f"{engine}.md") if block.language == language)
    assert script.text == (EXAMPLES / engine / script.name).read_text("utf-8")
    assert set(calls.text.splitlines()) <= set(
        map(str.strip, (EXAMPLES / engine / game).read_text("utf-8").splitlines())
    )
    assert len([line for line in (script.text + calls.text).splitlines() if line]) <= 25


def test_the_page_names_the_phaser_that_is_installed():
    version = json.loads((EXAMPLES / "phaser" / "package.json").read_bytes())["dependencies"]["phaser"]
    assert f"Phaser {version}" in (ROOT / "docs" / "phaser.md").read_text("utf-8")
