"""Each trial is passed by a player that has its skill, and by none that stands, runs or sprays without looking."""

import math

import numpy as np
import pytest

import scenarios
from controllers.action_rules.kernel import GENES_PER_RULE, Gene
from controllers.programmed.scripted import Drifter, Idle, Scripted
from gridvision import Controller, GridvisionError
from gridvision.engine.match import Seat
from gridvision.physics.maths import wrap
from gridvision.physics.state import Kind
from gridvision.senses import nearest, noise
from gridvision.worlds.arena import Arena
from scenarios.behaviour.examination import examine
from scenarios.behaviour.trials import TRIALS, Candidate
from scenarios.play.jobs import open_workers

SKILLS = {trial.skill: trial for trial in TRIALS}


def mark(skill, player, episodes=2, blind=False):
    controller = player().build(Arena().spec()) if isinstance(player, type) else Controller(player, memory=4)
    with open_workers(1) as pool:
        candidate = Candidate(Seat(controller), "avatar", Arena().spec(), blind)
        return SKILLS[skill].marks(candidate, episodes, pool).mean()


def coward(params, memory, view, action):
    found, action.turn, _ = nearest(view, Kind.FOE)
    action.forward = -float(found)


def sidestepper(params, memory, view, action):
    found, action.turn, _ = nearest(view, Kind.FOE_MISSILE)
    action.strafe = float(found)


def deflection_shooter(params, memory, view, action):
    """Keeps its own compass, and smooths the foe's path across it to guess a velocity."""
    found, angle, distance = nearest(view, Kind.FOE)
    if found:
        heading, looks = memory[0], memory[1]
        place = distance * np.exp(1j * math.radians(heading + angle))
        if not looks:
            memory[2:] = place.real, place.imag
        velocity, aim = (place - complex(*memory[2:])) / max(2 * looks, 1), place
        for _ in range(3):
            aim = place + velocity * abs(aim)
        action.turn, action.shoot = wrap(math.degrees(np.angle(aim)) - heading), float(looks >= 6)
        memory[:2] = heading + action.turn, looks + 1


def sprayer(params, memory, view, action):
    action.turn, action.shoot = 360 * noise(view) - 180, 1.0


def fidget(params, memory, view, action):
    action.turn, action.forward = 50.0, 1.0


@pytest.mark.parametrize(
    ("skill", "player", "least"),
    [
        ("explore", Scripted, 0.6),
        ("avoid walls", Scripted, 0.4),
        ("pursue", Scripted, 0.6),
        ("flee", coward, 0.8),
        ("dodge", sidestepper, 0.8),
        ("hit a still target", Scripted, 0.9),
        ("lead a moving target", deflection_shooter, 0.4),
    ],
)
def test_a_player_with_the_skill_passes(skill, player, least):
    assert mark(skill, player) >= least


@pytest.mark.parametrize("skill", SKILLS)
def test_standing_still_earns_nothing_and_running_blindly_little(skill):
    assert mark(skill, Idle) == 0
    assert mark(skill, Drifter, episodes=20) < 0.2


@pytest.mark.parametrize("skill", ["hit a still target", "lead a moving target"])
def test_spraying_earns_little(skill):
    assert mark(skill, sprayer) < 0.1


@pytest.mark.parametrize("skill", ["dodge", "explore", "avoid walls"])
def test_running_in_circles_earns_little(skill):
    assert mark(skill, fidget) < 0.2


def test_aiming_straight_at_a_moving_target_misses():
    assert mark("lead a moving target", Scripted, episodes=20) < 0.1


def test_walls_are_not_avoided_without_sight():
    assert mark("avoid walls", Scripted, episodes=20, blind=True) < 0.25


def agent_of(preset, role):
    scenario = scenarios.load_scenario(preset)
    genome = scenario.controllers[role].genome
    return scenarios.Agent.of(
        scenario, role, np.random.default_rng(3).integers(genome.low, genome.high + 1, genome.size)
    )


def test_marks_depend_on_neither_the_agents_own_game_nor_the_workers():
    other_game = {"world.missile_speed": 0.3, "world.n_animals": 2, "world.avatar_ammunition": 1, "world.ticks": 20}
    champion = scenarios.load_agent("arena/avatar")
    moved = scenarios.Agent(scenarios.load_scenario(champion.scenario, other_game), "avatar")
    one, other = examine(champion, episodes=2, workers=1), examine(moved, episodes=2, workers=2)
    assert any(marks.agent.any() for marks in one.marks.values())
    for skill in SKILLS:
        assert one.marks[skill].agent.tolist() == other.marks[skill].agent.tolist()
        assert any(skill in line for line in one.lines())


def test_a_knock_out_scores_as_the_agent_with_that_rule_off():
    agent = agent_of("arena", "avatar")
    genes = agent.genes
    genes[Gene.ENABLED :: GENES_PER_RULE] = [0, -3, 0, 0]
    knock_outs = examine(scenarios.Agent.of(agent.scenario, "avatar", genes), episodes=3).knock_outs
    assert [each.part[:6] for each in knock_outs] == ["rule 1", "rule 3", "rule 4"]
    assert any(each.change.value for each in knock_outs)
    for each, rule in zip(knock_outs, (0, 2, 3), strict=True):
        without = genes.copy()
        without[rule * GENES_PER_RULE + Gene.ENABLED] = -3
        expected = scenarios.score(scenarios.Agent.of(agent.scenario, "avatar", without), episodes=6)
        assert each.without.tolist() == expected.fitnesses.tolist()


def test_a_ship_has_nothing_to_be_examined_on():
    assert examine(agent_of("xpilot", "ship")).lines() == []


def test_too_few_episodes_are_refused():
    with pytest.raises(GridvisionError, match="episodes: must be a whole number from 2"):
        examine(agent_of("arena", "avatar"), episodes=0)
