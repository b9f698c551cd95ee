"""A handicap goes wherever its agent does."""

import pytest

import scenarios
from scenarios.play.lineups import lineup, matchup, seat

KEY = "world.roles.guards.handicap"


@pytest.fixture(scope="module")
def tier(tmp_path_factory):
    path = tmp_path_factory.mktemp("tier") / "tier.json"
    scenarios.Agent(lineup("dungeon", {KEY: 0.4}), "guards").save(path)
    return path


def handicaps(scenario):
    return [scenario.world.settings_of(role).handicap for role in scenario.roles]


def test_an_agent_brings_its_handicap_to_any_seat(tier):
    agent = scenarios.load_agent(tier)
    assert handicaps(lineup(tier)) == handicaps(matchup(agent, "explorer", "dungeon")[0]) == [0.4, 0]
    assert handicaps(matchup(scenarios.load_agent("explorer"), tier, "dungeon")[0]) == [0, 0.4]
    assert handicaps(scenarios.load_scenario("dungeon", {"roles.guards.agent": str(tier)})) == [0.4, 0]


def test_the_next_agent_in_that_seat_has_none(tier):
    game, strong = lineup(tier), scenarios.load_agent("dungeon/guards")
    assert handicaps(seat(game, {"guards": strong})) == [0, 0]
    assert handicaps(scenarios.load_scenario(game, {"roles.guards.agent": "dungeon/guards"})) == [0, 0]


def test_a_handicap_that_the_user_sets_is_kept(tier):
    assert handicaps(scenarios.load_scenario("dungeon", {"roles.guards.agent": str(tier), KEY: 0.1})) == [0.1, 0]
    assert handicaps(lineup(tier, {KEY: 0.1})) == [0.1, 0]
    assert handicaps(lineup(scenarios.load_scenario("dungeon", {KEY: 0.1}))) == [0.1, 0]


def test_a_world_that_has_no_handicap_says_so(caplog):
    weak = scenarios.Agent(lineup("arena-roster", {"world.roles.avatar.handicap": 0.5}), "avatar")
    assert matchup(weak, scenario="room")[0].roles["shooter"].controller == "hunter"
    assert "The room world has no handicap" in caplog.text
