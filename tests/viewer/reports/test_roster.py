import csv
import re

import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import scenarios
import viewer
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.rosters import building
from tests.tiny_runs import BEND, contents, tiny_run

NAME = "<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def in_miniature(monkeypatch):
    monkeypatch.setattr(building, "BUDGET", building.RosterBudget(2, 4, 8, 6))
    monkeypatch.setattr(building, "STYLES", 2)
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)  # test_trails.py looks at the ink


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = {"name": NAME, "description": NAME, "evolution.algorithm": "map-elites", "world.map": "room"}
    return tiny_run(tmp_path_factory.mktemp("run"), "arena", settings | {"evolution.population": 8}, generations=1)


def test_a_roster_is_a_page_a_table_and_an_agent_for_each_pick(run, tmp_path):
    before = contents(run.path)
    result = CliRunner().invoke(app, ["roster", str(run.path), "--win-rates", "1,0%", "--out", str(tmp_path)])
    assert "tier-1: 100% is out of reach" in result.stdout
    assert contents(run.path) == before
    rows = list(csv.DictReader((tmp_path / "roster.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["pick"], row["wanted"]) for row in rows[-2:]] == [("tier-1", "1"), ("tier-2", "0")]
    assert rows[0]["pick"] == "style-1" and float(rows[0]["distance"]) > 0
    for row in rows:
        agent = scenarios.load_agent(tmp_path / row["file"])
        assert (agent.role, agent.scenario.roles["avatar"].controller) == ("animals", "hunter")
    page = (tmp_path / "roster.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "out of reach" in page
    assert "src=" not in page and page.count('<div class="chart narrow"><svg') == len(rows) + 1


def test_any_run_gives_tiers_and_the_same_for_any_workers(tmp_path):
    run = tiny_run(tmp_path / "run", "arena", {"world.map": "room"})
    one, other = (
        viewer.roster(
            run, tmp_path / str(workers), role="Avatar", against="arena/animals", win_rates=[0.5], workers=workers
        )
        for workers in (1, 3)
    )
    assert (one.styles, one.tiers[0].agent.role, one.tiers[0].facts) == ((), "avatar", other.tiers[0].facts)
    assert one.page.read_bytes() == other.page.read_bytes()


def test_an_agents_tiers_are_its_genome_with_handicaps_and_are_checked_by_style_and_level(tmp_path):
    maps = ["generated:pillars:16x16", "generated:caves:16x16"]
    settings = ["--set", f"world.map={maps}", "--set", "world.ticks=100", "--set", "world.roles.player.health=1"]
    words = ["roster", "dungeon/guards", "--win-rates", "1,0", "--out", str(tmp_path), *settings]
    printed = CliRunner().invoke(app, words, catch_exceptions=False).stdout
    assert "0% is out of reach: the greatest handicap gives" in printed and "easy, handicap 1, finds" in printed
    assert f"compared against explorer, camper, kiter, rusher, on {', '.join(maps)}." in printed
    hard, easy = csv.DictReader((tmp_path / "roster.csv").read_text(encoding="utf-8").splitlines())
    assert (hard["difficulty"], easy["difficulty"]) == ("hard", "easy")
    page = (tmp_path / "roster.html").read_text(encoding="utf-8")
    text = re.sub("<.*?>", "", page)
    assert "tier-1 hard" in text and "tier-2 easy" in text and "same agent" not in text
    for row in (hard, easy):
        agent = scenarios.load_agent(tmp_path / row["file"])
        assert agent.handicap == float(row["handicap"]) and 0 < float(row["finds_still_player"]) <= 1
        assert agent.genes.tolist() == scenarios.load_agent("dungeon/guards").genes.tolist()
        assert agent.scenario.design("player").styles == ("explorer", "camper", "kiter", "rusher")
        cells = [float(value) for name, value in row.items() if name.startswith("rate against")]
        assert len(cells) == 8 and float(row["rate"]) == pytest.approx(sum(cells) / 8)
        assert row["play_command"] == f"gridvision play {row['file']}" and row["play_command"] in text


def test_the_opponent_is_by_default_the_programmed_player_of_the_run(tmp_path):
    run = tiny_run(tmp_path / "run", "arena", {"roles.avatar.controller": "veteran"}, generations=0)
    (tier,) = viewer.roster(run, tmp_path / "out", win_rates=[0.5]).tiers
    assert tier.agent.scenario.roles["avatar"].controller == "veteran"
    assert tier.agent.genes.tolist() == run.champion().genes.tolist()


def test_a_world_with_no_handicap_gets_weaker_genomes_and_so_needs_a_run(run, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "handicap_of", lambda world, role: None)
    cast = viewer.roster(run, tmp_path, win_rates=[0.1, 0.9])
    assert [(tier.handicap, tier.agent.handicap) for tier in cast.tiers] == [(None, 0)] * 2
    assert list(cast.order) == [("hunter", "room.txt")]
    with pytest.raises(GridvisionError, match="Name the run"):
        viewer.roster(run.champion("animals"), tmp_path)


def test_sides_that_never_meet_fill_no_tier(tmp_path):
    (tmp_path / "bend.txt").write_text(BEND, encoding="utf-8")
    run = tiny_run(tmp_path / "run", "arena", {"world.map": str(tmp_path / "bend.txt"), "world.ticks": 10})
    (tier,) = viewer.roster(run, tmp_path / "out", win_rates=[0.5]).tiers
    assert tier.out_of_reach and "never meet (wins 0%, draws 100%, losses 0%, contact 0%)" in tier.verdict
    assert (tier.facts["win_rate"].value, tier.facts["contact"].value) == (0.5, 0)
    assert "nan%" not in (tmp_path / "out" / "roster.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"role": "animal"}, "Did you mean animals"),
        ({"win_rates": [20]}, "shares from 0 to 1"),
        ({"against": "x"}, "x: "),
    ],
)
def test_a_faulty_request_is_refused(run, options, message, tmp_path):
    with pytest.raises(GridvisionError, match=message):
        viewer.roster(run, tmp_path, **options)


def test_a_lone_role_has_styles_and_no_tiers(tmp_path):
    run = tiny_run(tmp_path / "run", "xpilot", {"evolution.algorithm": "map-elites"}, generations=0)
    with pytest.raises(GridvisionError, match="ship has no role to play against"):
        viewer.roster(run, tmp_path, win_rates=[0.5])
    cast = viewer.roster(run, tmp_path)
    assert cast.styles and not cast.tiers
