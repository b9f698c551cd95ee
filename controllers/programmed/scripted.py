"""Programmed players. They keep the same contract as evolved ones, and know only what they sense."""

from typing import Literal

import numpy as np

from gridvision import as_records
from gridvision.controller import Controller, Design
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.physics.maths import angle_of, direction, length, wrap
from gridvision.physics.state import Kind
from gridvision.senses import bearing, goal, look, nearest, noise, ray_toward, retina, velocity
from gridvision.settings import setting
from gridvision.sight.eye import View
from gridvision.spec import Spec

BUILD = record(ring="?", sidestep="?", charges="?", max_turn="f8", speed="f8")
HABIT = record(circling="f8", sweeping="i8")  # which way it sidesteps; for how long it has seen no foe

TOO_NEAR, TOO_FAR, WALL_NEAR = 4.0, 8.0, 3.0
COURSES = {"right": 0.0, "down": 90.0, "left": 180.0, "up": -90.0}


@kernel
def fight(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    """Shoot at the nearest foe, and keep it at a distance, or close in to bite. With none in sight, look for one."""
    build, habit = as_records(params, BUILD)[0], as_records(memory, HABIT)[0]
    if habit.circling == 0 or noise(view) < 0.05:
        habit.circling = 1.0 if noise(view) < 0.5 else -1.0
    found, angle, distance = nearest(view, Kind.FOE.value)
    habit.sweeping = 0 if found else habit.sweeping + 1
    if found:
        action.turn = angle
        action.shoot = 1.0 if abs(angle) <= build.max_turn else 0.0
        action.forward = 1.0 if distance > TOO_FAR or build.charges else -1.0 if distance < TOO_NEAR else 0.0
        action.strafe = habit.circling if build.sidestep else 0.0
    elif not build.ring and habit.sweeping % 160 < 110:
        action.turn = build.max_turn
    else:
        (kinds, distances), ahead = retina(view), ray_toward(view, 0.0)
        blocked = kinds[ahead] == Kind.OBSTACLE and distances[ahead] < WALL_NEAR
        action.turn = 60 * habit.circling if blocked else 20 * (noise(view) - 0.5)
        action.forward = 1.0


@kernel
def navigate(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    """Head for the goal by the most open way near its bearing, thrusting only to correct the velocity."""
    build = as_records(params, BUILD)[0]
    _, toward, remaining = goal(view)
    ahead, right = velocity(view)
    course, best, room = angle_of(ahead, right), -1e9, 0.0
    way = toward
    for step in range(-11, 13):
        angle = toward + 15.0 * step
        clear = min(_clearance(view, angle - 12), _clearance(view, angle), _clearance(view, angle + 12), remaining)
        merit = min(clear, 10.0) - 0.4 * abs(step) - 0.015 * abs(wrap(angle - course))
        if merit > best:
            way, best, room = angle, merit, clear
    pace = build.speed * min(0.2 + 0.04 * room, 0.36)
    wish_ahead, wish_right = direction(way)
    lack_ahead, lack_right = pace * wish_ahead - ahead, pace * wish_right - right
    action.turn = angle_of(lack_ahead, lack_right)
    action.forward = 1.0 if abs(action.turn) < 30 and length(lack_ahead, lack_right) > 0.12 * build.speed else 0.0


@inline
def _clearance(view: View, angle: float) -> float:
    kind, distance = look(view, angle)
    return distance if kind == Kind.OBSTACLE else 1e3


@kernel
def _rest(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    return


@kernel
def _press_on(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    effort, ray = params[0], int(params[1])
    action.forward, action.turn = effort, bearing(view, ray) if ray >= 0 else 0.0


class Scripted(Design):
    """A simple programmed player for any role. It fights, or heads for the goal if it is unarmed."""

    sidestep: bool = setting(False, "Circle the foe while shooting, which dodges most shots that are not aimed ahead.")

    def build(self, spec: Spec) -> Controller:
        build = np.zeros(1, BUILD)
        build[0] = spec.ring, self.sidestep, spec.bites and not spec.armed, spec.max_turn, spec.speed, 0
        return Controller(
            navigate if spec.goal and not spec.armed else fight,
            memory=HABIT.itemsize // 8,
            decode=lambda _: build.view(np.float64)[np.newaxis],
        )


class Idle(Design):
    """Does nothing. Use it as a stationary target, or to measure the speed of a world."""

    def build(self, spec: Spec) -> Controller:
        return Controller(_rest)


class Drifter(Design):
    """Moves in one direction without looking, like the blind evader in Vardy's paper."""

    effort: float = setting(1.0, "How hard it pushes, as a share of full force.", 0, 1)
    course: Literal["ahead", "up", "down", "left", "right"] = setting(
        "ahead", "The way that it faces at the start, or a direction on the map, which needs a ring of rays."
    )

    def build(self, spec: Spec) -> Controller:
        ray = -1
        if spec.ring and self.course in COURSES:
            ray = int(np.argmin([abs(wrap(angle - COURSES[self.course])) for angle in spec.angles]))
        return Controller(_press_on, decode=lambda _: np.array([[self.effort, ray]]))
