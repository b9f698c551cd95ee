import numpy as np
import pandas as pd
import pytest

import gridvision
import scenarios
from gridvision import GridvisionError
from scenarios.play import tracing
from scenarios.play.lineups import lineup

SHORT = {"world.ticks": 40}


@pytest.mark.parametrize(
    ("agent", "against", "settings"),
    [
        ("arena/animals", "arena/avatar", {"world.map": ["arena", "pillars"], "world.behaviour": True}),
        ("room/shooter", None, {"world.ticks": 300}),
        ("xpilot/ship", None, {"world.ticks": 150}),
    ],
)
def test_the_totals_are_the_facts_of_the_score(agent, against, settings):
    score = scenarios.score(agent, against=against, settings=settings, episodes=3, workers=1)
    table = pd.DataFrame(scenarios.trace(agent, score.seeds, against=against, settings=settings))
    episodes = table.groupby("episode")
    assert episodes["seed"].first().tolist() == score.seeds.tolist()
    assert episodes["tick"].max().tolist() == score.facts["ticks"].tolist()
    for name in score.facts.keys() - {"ticks", "steps"}:
        assert episodes[name].sum().to_numpy() == pytest.approx(score.facts[name], rel=1e-12, abs=1e-9), name
    playing = table.query("health > 0 and role != 'enemy' and role != 'target'")
    steps = playing[playing["tick"] < episodes["tick"].transform("max")[playing.index]].groupby("episode").size()
    assert steps.tolist() == score.facts["steps"].tolist()


def test_each_bodys_own_events_add_up_to_its_roles_facts():
    table = pd.DataFrame(scenarios.trace("arena", range(6)))
    for role, rows in table.groupby("role"):
        by_tick = rows.groupby(["episode", "tick"])[["fired", "health_lost", f"{role}_shots", f"{role}_wounds"]].sum()
        assert by_tick["fired"].any() and (by_tick["fired"] == by_tick[f"{role}_shots"]).all()
        assert by_tick["health_lost"].any() and (by_tick["health_lost"] == by_tick[f"{role}_wounds"]).all()


@pytest.mark.parametrize("name", ["arena", "xpilot"])
def test_a_row_holds_what_a_body_saw_and_then_chose(name):
    table = pd.DataFrame(scenarios.trace(name, 5, settings=SHORT, senses=True))
    blind = pd.DataFrame(scenarios.trace(name, 5, settings=SHORT))
    assert table[list(blind)].equals(blind)
    game = lineup(name, SHORT).start(5)
    for row in table.query("body == 0 and tick < 40").itertuples():
        view, body = game.view(0), game.state.bodies[0]
        assert np.array_equal([row.kinds, row.distances], gridvision.retina(view))
        assert (row.bearings[9], row.goal_distance) == (gridvision.bearing(view, 9), gridvision.goal(view)[2])
        assert (row.x, row.y, row.heading, row.thinks) == (body.x, body.y, body.heading, body.thinks)
        game.step(advance=False)
        assert (row.forward, row.turn) == (game.state.actions[0].forward, game.state.actions[0].turn)
        game.step(think=False)


def test_a_picture_is_kept_for_those_who_see_one():
    shooter, enemy = scenarios.trace("room", settings={"world.ticks": 2}, senses="grey")["picture"][:2]
    assert np.array_equal(shooter, lineup("room").start(0).picture(0, colour=False)) and enemy is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seeds": []}, "one or more"),
        ({"seeds": [1.5]}, "seed: must be"),
        ({"senses": "grey"}, "nobody in arena sees a picture"),
        ({"senses": "smell"}, "senses: must be"),
        ({"against": "hunter"}, "needs one agent"),
        ({"seeds": range(100)}, "Ask for fewer"),
    ],
)
def test_a_bad_request_is_refused(options, message, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_BYTES", 10**6)
    with pytest.raises(GridvisionError, match=message):
        scenarios.trace("arena", **options)


@pytest.mark.parametrize("options", [{"seeds": range(10**5)}, {"settings": {"world.ticks": 10**5}, "senses": "colour"}])
def test_a_trace_past_the_limit_is_refused_before_any_tick(options, monkeypatch):
    monkeypatch.setattr(tracing.Game, "step", lambda *_, **__: pytest.fail("a tick was played"))
    with pytest.raises(GridvisionError, match="the limit is 2 GB"):
        scenarios.trace("room", **options)
