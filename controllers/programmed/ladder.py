"""The two strongest programmed players. With the scripted one and its sidestepping form, they make up the ladder."""

from dataclasses import replace
from typing import Any

import numpy as np

from controllers.action_rules.design import ActionRules
from controllers.action_rules.notation import RuleNotation
from controllers.programmed.scripted import Scripted
from controllers.tracking import (
    BUILD,
    FOE,
    PERCEPT,
    SHOT_SPEED,
    build_of,
    intercept,
    limited,
    perceive,
    push_from,
    scaled,
    size,
    steer,
    swerve,
    toward,
    unit,
)
from gridvision import Controller, Design, Kind, Record, Spec, View, as_records, clamp, inline, kernel, noise
from gridvision.controller import floats_in
from gridvision.jit.records import record

HUNTER: list[dict[str, Any]] = [
    {"action": "shoot", "importance": 6, "colours": {"foe": 3}, "mask": [1, 2, 3, 2, 1]},
    {"action": "accelerate", "ranges": {"obstacle": 5}, "colours": {"empty": 3}, "mask": [1] * 12},
]

# The veteran's figures were tuned against the other programmed players, and against itself.
TRUST, AGILITY = 0.8, 0.3  # with which it tracks a foe
LEAD = 0.95  # the share of a foe's motion that it allows for
RANGE, CLOSING = 0.62, 0.17  # the share of its sight at which it circles, and its push for each cell off that
WALLS, FOES, MISSILES = 0.7, 1.3, 4.2  # how hard it pushes away from each, where circling is 1
PATIENCE = 4  # decisions for which it shoots at where a lost foe should be

HABIT = record(circling="f8", course="c16")  # which way round it goes; where it is heading while it sees no foe
PERCEPT_SIZE = floats_in(PERCEPT)


@kernel
def fight_well(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    build, percept = as_records(params, BUILD)[0], as_records(memory, PERCEPT)[0]
    habit, foe = as_records(memory[PERCEPT_SIZE:], HABIT)[0], percept.tracks[FOE]
    seen = perceive(percept, build, view, TRUST, AGILITY)
    if habit.circling == 0:
        habit.circling, habit.course = 1.0 if noise(view) < 0.5 else -1.0, percept.ahead
    dodge = swerve(percept)
    if foe.seen:
        habit.course = way = unit(foe.place)
        if _along(percept.walls, way * complex(0.0, habit.circling)) < -0.5:
            habit.circling = -habit.circling
        aside = way * complex(0.0, habit.circling)
        aim = intercept(way, scaled(limited(foe.velocity, build.speed), LEAD), SHOT_SPEED * build.speed)
        push = aside + scaled(way, clamp(CLOSING * (size(foe.place) - RANGE * build.sight), -1.5, 1.5))
        if _along(dodge, aside) < -0.5:  # it carries on the way that it has dodged
            habit.circling = -habit.circling
        action.shoot = 1.0 if foe.lost <= PATIENCE else 0.0
    else:
        wandering = habit.course * toward(30 * (noise(view) - 0.5))
        friends = push_from(view, seen, Kind.FRIEND.value, build.sight, percept.spin)
        aim = push = habit.course = unit(wandering + scaled(percept.walls, 1.5) + scaled(friends, 0.2))
    foes = push_from(view, seen, Kind.FOE.value, build.sight, percept.spin)
    push += scaled(percept.walls, WALLS) + scaled(foes, FOES) + scaled(dodge, MISSILES)
    steer(percept, build, aim, unit(push), action)


@inline
def _along(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


def _only_bites(spec: Spec) -> bool:
    """Such a body must close in, as the scripted player does. Keeping its distance would make it no opponent at all."""
    return spec.bites and not spec.armed


class Hunter(Design):
    """Two action rules: shoot at any foe in sight, and otherwise move toward open space."""

    def export(self, spec: Spec, params: np.ndarray) -> Any:
        return None if _only_bites(spec) else ActionRules().export(spec, params)

    def build(self, spec: Spec) -> Controller:
        if _only_bites(spec):
            return Scripted().build(spec)
        rules = ActionRules(rules=len(HUNTER))
        controller = rules.build(spec)
        genes = RuleNotation(rules, spec, "").genes(HUNTER)
        params = controller.params(np.array(genes, np.int64))
        return replace(controller, genome=None, decode=lambda _: params, sections=None)


class Veteran(Design):
    """Tracks one foe, aims ahead of it, circles it at a distance, dodges missiles and avoids walls."""

    def build(self, spec: Spec) -> Controller:
        if _only_bites(spec):
            return Scripted(sidestep=True).build(spec)
        params = build_of(spec)[np.newaxis]
        return Controller(fight_well, memory=floats_in(PERCEPT, HABIT), decode=lambda _: params)
