import numpy as np
import pytest

import scenarios
from gridvision import Kind
from scenarios.play.lineups import lineup, matchup
from viewer import replay as replay_module
from viewer.replay import Replay

END = 10**9


@pytest.mark.parametrize("agent", ["arena/animals", "room/shooter", "xpilot/ship"])
def test_replay_gives_the_scored_facts_however_it_is_wound(agent):
    score = scenarios.score(agent, episodes=2, workers=1)
    scenario, role = matchup(scenarios.load_agent(agent))
    for episode, seed in enumerate(score.seeds.tolist()):
        replay = Replay(scenario, seed)
        for tick in (30, 7, 31, 0, 55, 54, END, 20, END):
            replay.seek(tick)
            replay.mind(0), replay.sight(0, replay.last_decision(0))  # looking changes nothing
        assert replay.facts == {name: values[episode] for name, values in score.facts.items()}
        assert replay.results(role)["fitness"] == score.fitnesses[episode]


def test_rewinding_past_what_is_kept_plays_again_from_the_seed(monkeypatch):
    monkeypatch.setattr(replay_module, "MAX_SNAPSHOTS", 10)
    scenario = lineup("arena")
    replay, game = Replay(scenario, 5), scenario.start(5)
    replay.seek(40)
    assert len(replay.past(1000)) == 10
    replay.seek(12)
    for _ in range(12):
        game.step()
    np.testing.assert_array_equal(replay.now.bodies[["x", "y", "health"]], game.state.bodies[["x", "y", "health"]])


def test_rewound_picture_is_the_one_first_seen():
    replay = Replay(lineup("room", {"roles.shooter.controller": "scripted"}), 1)
    replay.seek(10)
    first = replay.picture(0)
    replay.seek(30)
    assert (replay.picture(0) != first).any()
    replay.seek(10)
    np.testing.assert_array_equal(replay.picture(0), first)


def test_last_decision_is_the_tick_on_which_the_body_decided():
    replay = Replay(lineup("arena"), 0)
    ages = []
    for tick in (4, 5):
        replay.seek(tick)
        ages.append(tick - replay.last_decision(0).tick)
    assert sorted(ages) == [0, 1]


def test_persons_game_replays_from_their_orders(monkeypatch):
    monkeypatch.setattr(replay_module, "MAX_SNAPSHOTS", 10)
    replay = Replay(lineup("room"), 2, puppet="shooter")
    for order in np.random.default_rng(0).uniform(-1, 1, (40, 4)):
        replay.play(tuple(order))
    places, facts = replay.now.places, replay.facts
    replay.seek(0)
    replay.seek(END)
    np.testing.assert_array_equal(replay.now.places, places)
    assert replay.facts == facts
    assert facts["ticks"] == 40 and facts["shots"] > 0


def test_a_body_that_has_yet_to_decide_shows_its_first_decision():
    replay = Replay(lineup("arena"), 0)
    late = int(np.argmin(replay.now.bodies["thinks"]))
    first = replay.mind(late)
    assert replay.now.tick == 0 and len(first) == 3
    replay.seek(1)
    np.testing.assert_equal([vars(panel) for panel in first], [vars(panel) for panel in replay.mind(late)])


def test_the_legend_has_the_kinds_that_a_body_could_see():
    replay = Replay(lineup("arena"), 0)
    animal, avatar = (replay.sight(body, replay.now).possible for body in (0, 6))
    assert animal - avatar == {Kind.FRIEND} and Kind.FOE_MISSILE in avatar
