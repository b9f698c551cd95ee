"""A world's own senses, actions and looks, in the viewer and in words."""

import numpy as np
import pygame
import pytest

from scenarios import Agent, load_scenario
from scenarios.behaviour.examination import examine
from scenarios.behaviour.observing import finish
from scenarios.behaviour.sentences import Description, Sentence, describe
from scenarios.play.lineups import lineup
from tests.exports import with_random_genes
from tests.lamplighter import lamplighter
from viewer import course, play, theme
from viewer.changes import PaintWalls
from viewer.drawing import description_card
from viewer.drawing.gauges import gauges_of
from viewer.replay import Replay
from viewer.what_if import WhatIf


@pytest.fixture
def lamps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lamplighter()


def test_a_person_plays_own_actions_with_numbers_and_sees_their_senses_and_looks(person, lamps):
    def glows():
        return (person.pixels(person.sees.screen.layout.top_down) == theme.THINGS[1]).all(axis=2).any()

    @person.does
    def _():
        keys = dict(person.sees.keys)
        assert (keys["1"], keys["2"], keys["W S"]) == ("fill", "path", "move")
        assert not {"fly", "shoot"} & {*keys.values()}
        person.press(pygame.K_RETURN)
        yield
        person.hold(pygame.K_1, pygame.KMOD_LSHIFT)
        yield 3
        assert not glows()
        person.post(pygame.KEYUP, key=pygame.K_1, mod=0)
        person.hold(pygame.K_2)
        yield 2
        readings = {gauge.label: gauge.value for gauge in gauges_of(person.sees.replay, 0)}
        assert readings == {
            "sense: oil": -3,
            "sense: night": 0,
            "action: fill": 0,
            "action: path": 1,
            "action: wave": 0,
        }
        assert glows()

    play(lamps, seed=0, size=(640, 480))


def test_a_change_in_mid_game_keeps_what_a_body_senses(lamps):
    what_if = WhatIf(Replay(lamps, 0))
    what_if.replay.seek(15)
    before = what_if.replay.own_senses(0)
    what_if.make(PaintWalls(cells=((1, 1),)))
    assert what_if.replay.own_senses(0) == before == {"oil": 5, "night": 1}


def test_each_own_action_is_put_with_its_cue(lamps):
    assert finish(describe(Agent(lamps, "lighter"))).remarks == [
        "Uses fill when night is above 0 (100% of those decisions, and 0% of the rest).",
        "Uses path when lamp is within 3 cells (100% of those decisions, and 0% of the rest).",
        "Never uses wave.",
    ]


@pytest.mark.parametrize(("lines", "shown"), [(2, []), (3, ["Uses fill."]), (9, ["Uses fill.", "Never uses wave."])])
def test_the_card_has_the_remarks_that_fit(monkeypatch, lines, shown):
    written = []
    monkeypatch.setattr(description_card, "write", lambda surface, text, *_, **__: written.append(text))
    monkeypatch.setattr(description_card, "open_card", lambda surface, card, *_: card)
    sentences = [Sentence("Wanders", 0.6, {}, ()), Sentence("Stands still", 0.4, {}, ())]
    description = Description("It wanders.", sentences, (), 10, ["Uses fill.", "Never uses wave."])
    card = pygame.Rect(0, 0, 400, lines * description_card.PITCH)
    description_card.draw_words(pygame.Surface(card.size), card, description, None, 1)
    assert written == ["60%", "Wanders", "40%", "Stands still", *shown]


def test_a_lone_body_has_no_knock_outs_for_foes_or_friends(lamps):
    scenario = load_scenario({"world": {"kind": "lamps.py:Lamps"}, "roles": {"lighter": {"controller": "network"}}})
    parts = [each.part for each in examine(with_random_genes(scenario, "lighter"), episodes=2, workers=1).knock_outs]
    assert [part for part in parts if "sight" in part] == ["sight of lamp", "sight of glow"]


def test_the_course_keeps_own_actions_apart_from_its_own_arrays(lamps):
    course(Agent(lamps, "lighter"), "course.npz")
    with np.load("course.npz") as saved:
        assert saved["path"].shape == (*saved["action_path"].shape, 2) and "fill" in saved


def test_an_explorer_is_said_to_search_and_a_camper_is_not():
    def described(name):
        scenario = lineup("dungeon", {"roles.guards": {"controller": name}, "world.ticks": 160})
        return finish(describe(Agent(scenario, "guards")))

    explorer = described("explorer")
    assert explorer.summary == "It hunts, and otherwise searches."
    assert explorer.sentences[0].words == "Follows its route when no foe is in sight"
    assert explorer.remarks[0].startswith("Finds a foe in ") and "its friends" in explorer.remarks[1]
    assert not described("camper").remarks


def test_a_network_with_ears_sits_the_trials():
    scenario = load_scenario("dungeon", {"world.roles.guards.hearing": 10, "world.ticks": 20})
    agent = Agent.of(scenario, "guards", np.full(scenario.controllers["guards"].genome.size, 0.1))
    examination = examine(agent, episodes=2, workers=1)
    assert examination.marks
    assert {"route", "sight of foe", "sight of friend"} <= {each.part for each in examination.knock_outs}
