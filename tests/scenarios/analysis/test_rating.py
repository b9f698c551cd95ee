import json

import pytest
from typer.testing import CliRunner

import scenarios
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.analysis import exploiting
from scenarios.play.lineups import lineup
from tests.manual import ROOT, blocks
from tests.tiny_runs import tiny_run


@pytest.fixture(scope="module")
def found():
    return scenarios.rate("arena", "arena/avatar", episodes=20)


def test_ratings_are_counted_from_the_scripted_player_and_listed_from_the_top(found):
    values = [rating.value for rating in found.ratings.values()]
    assert found.ratings["scripted"].value == 1000
    assert values == sorted(values, reverse=True)


def test_a_win_rate_is_what_score_gives_on_each_side(found):
    scores = [scenarios.score(f"arena/{role}", against="hunter", episodes=20) for role in ("animals", "avatar")]
    shares = [score.headlines["win_rate"].mean() for score in scores]
    assert [found.by_role[role]["arena"]["hunter"] for role in ("animals", "avatar")] == pytest.approx(shares)
    assert found.win_rates["arena"]["hunter"] == pytest.approx(sum(shares) / 2)
    for name in ("wins", "draws", "losses", "contact"):
        assert found.summary()[name]["arena"]["hunter"] == pytest.approx(
            sum(getattr(each, name) for each in scores) / 2
        )


def test_the_hunter_is_the_manuals(tmp_path):
    (block,) = [block for block in blocks(ROOT / "docs" / "explaining.md") if block.name == "hunter.toml"]
    (tmp_path / "hunter.toml").write_text(block.text, encoding="utf-8")
    ours, written = (scenarios.score(name, episodes=10).fitnesses for name in ("hunter", tmp_path / "hunter.toml"))
    assert ours.tolist() == written.tolist()


def test_the_command_rates_a_run_and_a_generation_and_exploits_them(tmp_path, monkeypatch):
    monkeypatch.setattr(exploiting, "DUEL_EPISODES", 100)
    run = tiny_run(tmp_path, "arena")
    words = ["rate", str(run.path), f"{run.path}@0", "--episodes", "3", "--exploit"]
    printed = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    assert len(printed["ratings"]) == 6
    assert list(printed["exploited"]) == [str(run.path), f"{run.path}@0"]
    lines = CliRunner().invoke(app, words).stdout
    assert "A fresh opponent, evolved against" in lines and "Wins    Draws   Losses  Contact" in lines


def test_guards_are_rated_against_the_stand_ins_and_the_player_who_exploits_them_is_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(exploiting, "HUNT_EPISODES", 1)
    monkeypatch.chdir(tmp_path)
    settings = {"world.ticks": 20, "world.map": "generated:pillars:16x16", "world.roles.guards.handicap": 0.5}
    guards = scenarios.Agent(lineup("dungeon", settings), "guards")
    guards.save("tier.json")
    (tmp_path / "exploits").mkdir()
    (tmp_path / "exploits" / "player-against-tier.json").write_text("mine", encoding="utf-8")
    printed = json.loads(
        CliRunner().invoke(app, ["rate", "tier.json", "--episodes", "4", "--exploit", "--json"]).stdout
    )
    assert printed["ratings"].keys() == {"tier.json", "explorer", "camper", "kiter", "rusher"}
    (file,) = printed["exploit_files"]["tier.json"]
    assert file.endswith("player-against-tier-2.json")
    game = lineup(file)
    assert (game.roles["player"].controller, game.roles["player"].options["places"]) == ("network", True)
    assert game.roles["guards"] == guards.scenario.roles["guards"] and game.world == guards.scenario.world
    outcomes = printed["exploit_outcomes"]["tier.json"]
    assert outcomes.items() <= scenarios.score(file, episodes=4).summary().items()


@pytest.mark.parametrize(
    ("agents", "words"),
    [
        (["room"], "needs a game between two teams"),
        (["arena", "xpilot"], "xpilot: cannot play the a"),
        (["huntr"], "huntr"),
    ],
)
def test_what_cannot_be_rated_is_refused(agents, words):
    with pytest.raises(GridvisionError, match=words):
        scenarios.rate(*agents, episodes=2)
