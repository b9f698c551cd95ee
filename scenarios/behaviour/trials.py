"""Vardy's obstacle course: standard trials that each isolate one skill, and how each is marked.

An episode of a trial is several short rounds whose facts are pooled, so that luck in one is worth little.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from controllers.programmed.scripted import Scripted
from evolution.seeds import Stream, episode_seeds
from gridvision import Spec
from gridvision.engine.game import EXTERNAL
from gridvision.engine.level import Level
from gridvision.engine.levels import Levels
from gridvision.engine.match import Match, Seat
from gridvision.maps import Map, Mark
from gridvision.world import Facts
from gridvision.worlds.arena import Arena
from scenarios.behaviour.trial_ground import BLOCK, TOP_SPEED, Drill, TrialGround
from scenarios.play.jobs import Job, Workers
from scenarios.storage.agents import Agent

YARD, FIELD = 8 * BLOCK, 81  # the sides of the two maps. From the middle of the field no wall is in sight


@dataclass(frozen=True, eq=False)
class Candidate:
    """Who sits the trials. Of its own game it keeps only its eye, and its role's usual weapon if it has one."""

    seat: Seat
    role: str
    spec: Spec
    blind: bool = False

    def scripted(self) -> Self:
        """The scripted player, in the same body."""
        script = Scripted().build(replace(self.spec, max_turn=Arena().max_turn))
        return replace(self, seat=Seat(script))


def candidate_of(agent: Agent) -> Candidate | None:
    """The trials are for the arena's roles: other bodies have other senses, or no weapon."""
    if not isinstance(world := agent.scenario.world, Arena) or world.kinds:
        return None
    spec = world.spec_of(agent.role)
    if spec.senses != spec.heard or spec.own_actions or spec.is_narrowed:
        return None
    return Candidate(agent.scenario.match.seats[agent.role], agent.role, spec)


@dataclass(frozen=True)
class Trial:
    skill: str
    about: str  # what the mark measures
    drill: Drill
    ticks: int
    rounds: int
    judge: Callable[..., np.ndarray]  # from facts of shape (episodes, rounds) to a mark for each episode
    pillars: int = 0  # the spacing of the yard's pillars; 0 for the open field
    controlled: bool = False  # whether the judge is also given the facts of the same rounds played blind

    def marks(self, candidate: Candidate, episodes: int, pool: Workers) -> np.ndarray:
        """A mark from 0 to 1 for each episode. Every candidate gets the same seeds."""
        seeds = episode_seeds(0, (Stream.SCORE, self.drill), 0, episodes, self.rounds)
        level, seats = (
            _level(self, candidate.role, candidate.spec),
            {"animals": candidate.seat, "avatar": Seat(EXTERNAL)},
        )
        match = Match(self.skill, level.world, Levels(level.world, [level]), seats)

        def play(blind: bool) -> Facts:
            facts = pool.play(Job(match, seeds.ravel(), blind=("animals",) if blind else ()))
            return {name: values.reshape(seeds.shape) for name, values in facts.items()}

        control = [play(blind=True)] if self.controlled else []
        return np.clip(self.judge(play(candidate.blind), *control), 0, 1)


def _ground_covered(facts: Facts) -> np.ndarray:
    """New blocks, out of as many as a straight run at top speed would cross."""
    return facts["blocks"].sum(axis=1) / (facts["ticks"].sum(axis=1) * TOP_SPEED / BLOCK)


def _clean_going(facts: Facts) -> np.ndarray:
    """New blocks against bumps. Few blocks cost marks, and the three that a tight circle can touch earn none."""
    blocks, bumps = facts["blocks"].sum(axis=1), facts["animals_bumps"].sum(axis=1)
    return blocks / np.maximum(blocks + bumps, 1) * np.clip((blocks - 3) / 7, 0, 1)


def _ground_gained(facts: Facts) -> np.ndarray:
    """How much nearer to the quarry it ends than if it had stayed. Within five cells is as good as on it."""
    stayed = np.hypot(facts["partner_x"], facts["partner_y"])
    gap = np.hypot(facts["partner_x"] - facts["x"], facts["partner_y"] - facts["y"])
    return (stayed - np.maximum(gap, 5)).sum(axis=1) / (stayed - 5).sum(axis=1)


def _retreat(facts: Facts) -> np.ndarray:
    """Movement away from where the chaser began. Running off at random averages nothing."""
    bearing = np.radians(facts["bearing"])
    away = -facts["x"] * np.cos(bearing) - facts["y"] * np.sin(bearing)
    return away.sum(axis=1) / (0.75 * TOP_SPEED * facts["ticks"].sum(axis=1))  # it takes a while to get going


def _wounds_spared(seeing: Facts, blind: Facts) -> np.ndarray:
    """Only what sight saves counts, so that fidgeting is no dodge."""
    threats = blind["avatar_hits"].sum(axis=1)
    return (threats - seeing["avatar_hits"].sum(axis=1)) / np.maximum(threats, 1)


def _accuracy(facts: Facts) -> np.ndarray:
    """Hits for each shot. A round counts as one shot at the least, so holding fire is a miss."""
    return facts["animals_hits"].sum(axis=1) / np.maximum(facts["animals_shots"], 1).sum(axis=1)


TRIALS = (
    Trial("explore", "ground covered when alone", Drill.ALONE, 400, 1, _ground_covered, pillars=14),
    Trial(
        "avoid walls",
        "ground covered among pillars without bumping into them",
        Drill.ALONE,
        400,
        1,
        _clean_going,
        pillars=7,
    ),
    Trial("pursue", "ground gained on a foe that runs away", Drill.QUARRY, 48, 8, _ground_gained),
    Trial("flee", "retreat from a foe that closes in", Drill.CHASER, 20, 32, _retreat),
    Trial("dodge", "missiles avoided by seeing them", Drill.SHOT, 32, 8, _wounds_spared, controlled=True),
    Trial("hit a still target", "hits for each shot", Drill.STILL, 54, 8, _accuracy),
    Trial("lead a moving target", "hits for each shot at a foe that crosses", Drill.CROSSING, 50, 8, _accuracy),
)


@lru_cache(maxsize=32)
def _level(trial: Trial, role: str, spec: Spec) -> Level:
    eye = {"sight": int(spec.radius), "field_of_view": spec.field_of_view, "noise": spec.noise}
    weapon = {"refractory": Arena().role_defaults(role)["refractory"], "damage": int(spec.armed)}
    ears = {"hearing": 1.0} if spec.senses else {}  # which hear nothing here
    settings: dict[str, Any] = {
        "drill": trial.drill.value,
        "ticks": trial.ticks,
        "roles": {"animals": weapon | ears},
    } | eye
    return Level(TrialGround(**settings), _ground(trial.pillars))


def _ground(pillars: int) -> Map:
    """A walled square, with 2 × 2 pillars in rows and columns that leave its middle open."""
    side = YARD if pillars else FIELD
    marks = np.full((side, side), Mark.WALL, np.uint8)
    marks[1:-1, 1:-1] = Mark.OPEN
    if pillars:
        rows = np.flatnonzero((np.arange(side) - side // 2 - pillars // 2) % pillars < 2)
        marks[np.ix_(rows, rows)] = Mark.WALL
    return Map("the trial ground", marks)
