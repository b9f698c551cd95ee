"""An agent's habits: the patterns in its thoughts, each of which makes a sentence.

Thoughts are sorted by the parts that decided them. Within each sort, a habit is a way of moving or of aiming that
goes with a kind of thing which was heeded, over some span of distances. What is left over is a habit with no object.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gridvision import Kind
from scenarios.behaviour.observing import Thoughts, angle_between

MOSTLY = 0.7  # the share of its thoughts of which a statement must be true
HEEDED = 0.1  # the share in which a kind must change the action. One that holds its course needs no change
FEWEST = 5  # thoughts from which anything is concluded
STILL, STUCK = 0.05, 0.12  # the push, and the headway, below which there is none to speak of
CLOSING = 0.4  # the share of its way that must, on balance, lead toward a thing, for a body that coasts
ALONG = 0.6  # the share of its thoughts in which one that follows walls is beside one. It must first find it
AIMED, STRAIGHT_AT = 25.0, 12.0  # degrees

Span = tuple[float, float]


class Motion(Enum):
    """The first six have an object."""

    TOWARD = auto()
    AWAY = auto()
    BACKING = auto()  # away, while facing it
    AROUND = auto()
    FACING = auto()
    HOVERING = auto()  # near the goal, which it passes and comes back to
    STILL = auto()
    SPINNING = auto()
    BLOCKED = auto()  # by a wall, against which it pushes
    FOLLOWING = auto()  # walls
    PACING = auto()
    LOOPING = auto()
    STRAIGHT = auto()
    DITHERING = auto()
    ROAMING = auto()
    AVOIDING = auto()  # roaming, clear of the walls


@dataclass(frozen=True, eq=False)
class Habit:
    """It holds when `parts` decide, and the nearest of `kind`, if it has one, is over `near` and up to `far` away."""

    parts: frozenset[str]
    thoughts: np.ndarray  # whether each is one of its own
    motion: Motion
    shoots: bool
    target: int | None  # the kind at which it aims its shots
    kind: int | None = None
    near: float = 0
    far: float = math.inf
    with_foe: bool | None = None  # for one with no object: whether a foe must be in sight, or must not


def find_habits(thoughts: Thoughts, by_part: bool) -> list[Habit]:
    """Each thought is in one habit: the first that holds for it."""
    names = list(thoughts.parts) if by_part else []
    table = np.column_stack([np.ones(len(thoughts), bool), *(thoughts.parts[name] for name in names)])
    sorts, sort_of = np.unique(table, axis=0, return_inverse=True)
    habits: list[Habit] = []
    for number, (_, *used) in enumerate(sorts.tolist()):
        parts = frozenset(name for name, decided in zip(names, used, strict=True) if decided)
        habits += _Finder(thoughts, parts).habits(sort_of.ravel() == number)
    return habits


def heeds(thoughts: Thoughts, among: np.ndarray, kind: int) -> bool:
    seen = thoughts.sightings[kind]
    in_sight = among & (seen.distance < math.inf)
    return (in_sight & seen.heeded).sum() >= max(HEEDED * in_sight.sum(), FEWEST)


def aims_at(thoughts: Thoughts, among: np.ndarray, kind: int) -> bool:
    """Whether it shoots when one of a kind is in sight, and then mostly at it."""
    seen = thoughts.sightings[kind]
    shots = among & thoughts.shot & (seen.distance < math.inf)
    return shots.sum() >= FEWEST and mostly(seen.off_aim[shots] <= AIMED) and heeds(thoughts, among, kind)


def mostly(flags: np.ndarray, share: float = MOSTLY) -> bool:
    return len(flags) > 0 and bool(flags.mean() >= share)


class _Finder:
    def __init__(self, thoughts: Thoughts, parts: frozenset[str]) -> None:
        self.thoughts, self.parts = thoughts, parts
        self.moving = np.abs(thoughts.course) > STILL

    def habits(self, rest: np.ndarray) -> Iterator[Habit]:
        """Foes come first, and walls last, since nearly always one is in sight and something is done about it."""
        others = sorted(self.thoughts.sightings.keys() - {Kind.OBSTACLE}, key=lambda kind: -self._claim(rest, kind))
        for kind in (*others, Kind.OBSTACLE):
            for habit in list(self._reactions(rest, kind)):
                rest = rest & ~habit.thoughts
                yield habit
        for with_foe, own in self._circumstances(rest).items():
            if own.any():
                yield Habit(self.parts, own, self._aimless_motion(own), *self._shooting(own, None), with_foe=with_foe)

    def _circumstances(self, among: np.ndarray) -> dict[bool | None, np.ndarray]:
        """Two, if it moves only with a foe in sight or only without. One that remembers foes may never seem to heed."""
        in_sight = self.thoughts.sightings[Kind.FOE].distance < math.inf
        seen, unseen = self.moving[among & in_sight], self.moving[among & ~in_sight]
        differ = min(len(seen), len(unseen)) >= FEWEST and abs(seen.mean() - unseen.mean()) >= 0.5
        return {True: among & in_sight, False: among & ~in_sight} if differ else {None: among}

    def _claim(self, among: np.ndarray, kind: int) -> float:
        """How many thoughts a kind can account for. Those in which a missile is heeded are few, and go to it first."""
        weight = {Kind.FOE: 2.0, Kind.FOE_MISSILE: 4.0}.get(kind, 1.0)  # type: ignore[call-overload]
        heeded = self.thoughts.sightings[kind].heeded
        return weight * sum((habit.thoughts & heeded).sum() for habit in self._reactions(among, kind))

    def _reactions(self, among: np.ndarray, kind: int) -> Iterator[Habit]:
        seen = self.thoughts.sightings[kind]
        noticed = seen.distance[among & seen.heeded & (seen.distance < math.inf)]
        if len(noticed) < FEWEST:
            return
        reach = math.ceil(noticed.max())
        unheeded = (seen.distance > reach) & (seen.distance < math.inf)
        limited = reach < 0.8 * self.thoughts.spec.radius and unheeded.sum() >= 4 * FEWEST
        if kind == Kind.OBSTACLE and not (limited or self.thoughts.spec.ring):  # it faces one whatever it does
            return
        home = self._home(among, kind)
        spans = [(0, home), (home, math.inf)] if home else self._spans(among, kind, 0, reach if limited else math.inf)
        for near, far in spans:
            own = among & _within(seen.distance, near, far)
            if not heeds(self.thoughts, own, kind):
                continue
            motion, (shoots, target) = self._motion_about(own, kind), self._shooting(own, kind)
            motion = None if self._by_chance(motion, own, kind) else motion
            motion = Motion.HOVERING if far == home and motion != Motion.AROUND else motion
            if motion or target == kind:
                yield Habit(self.parts, own, motion or self._aimless_motion(own), shoots, target, kind, near, far)

    def _home(self, among: np.ndarray, kind: int) -> float | None:
        """A short distance from the goal, if the body spends much of its time within it."""
        distance = self.thoughts.sightings[kind].distance
        if not (kind == Kind.FOE and self.thoughts.spec.goal):
            return None
        short = math.ceil(distance[distance < math.inf].max() / 4)
        return short if mostly(distance[among] <= short, 0.35) else None

    def _spans(self, among: np.ndarray, kind: int, near: float, far: float, depth: int = 2) -> list[Span]:
        """Cut a span of distances where the body changes from one way of moving to another."""
        distance = self.thoughts.sightings[kind].distance
        own = among & _within(distance, near, far)
        ways = np.where(self.moving, 1 + np.digitize(self._off(kind), (55, 125)), 0)[own]

        def alike(chosen: np.ndarray) -> int:
            return int(np.bincount(ways[chosen], minlength=1).max())

        cuts = np.unique(np.ceil(distance[own]))[:-1].tolist() if depth and kind != Kind.OBSTACLE else []
        gains = {cut: alike(distance[own] <= cut) + alike(distance[own] > cut) - alike(ways >= 0) for cut in cuts}
        cut = max(gains, key=gains.__getitem__, default=None)
        if cut is None or gains[cut] < max(0.06 * own.sum(), 2 * FEWEST):
            return [(near, far)]
        return self._spans(among, kind, near, cut, depth - 1) + self._spans(among, kind, cut, far, depth - 1)

    def _off(self, kind: int) -> np.ndarray:
        """Degrees from the course to one of a kind: that which it faces, or heads straight for, or else the nearest."""
        thoughts, seen = self.thoughts, self.thoughts.sightings[kind]
        off = angle_between(thoughts.course, seen.direction)
        if kind == Kind.OBSTACLE or thoughts.spec.goal:
            return off
        choices = angle_between(thoughts.course, thoughts.aim), seen.off_course
        return np.select([seen.off_aim <= STRAIGHT_AT, seen.off_course <= STRAIGHT_AT], choices, off)

    def _motion_about(self, own: np.ndarray, kind: int) -> Motion | None:
        faces = mostly(self.thoughts.sightings[kind].off_aim[own] <= AIMED)
        if mostly(~self.moving[own]):
            return Motion.FACING if faces and kind != Kind.OBSTACLE else None
        off = np.where(self.moving, self._off(kind), np.nan)[own]
        usual = np.nanmedian(off)
        if self.thoughts.spec.coasts and np.nanmean(np.cos(np.radians(off))) >= CLOSING:
            return Motion.TOWARD
        if usual < 55:
            slack = 65 if self.thoughts.spec.ring and kind != Kind.OBSTACLE else 35
            return Motion.TOWARD if mostly(off <= slack) else None
        if usual > 125 and mostly(off >= 110):
            backward = angle_between(self.thoughts.course, self.thoughts.aim) > 120
            return Motion.BACKING if faces and mostly(backward[own]) else None if kind == Kind.OBSTACLE else Motion.AWAY
        sideways = mostly(np.abs(off - 90) <= 45, 0.75) and own.sum() >= 4 * FEWEST
        if kind != Kind.FOE_MISSILE and mostly(self.thoughts.along_wall[own]):  # that takes it round all in the room
            return None
        return Motion.AROUND if sideways and kind in (Kind.FOE, Kind.FOE_MISSILE, Kind.FRIEND) else None

    def _by_chance(self, motion: Motion | None, own: np.ndarray, kind: int) -> bool:
        """Whether it goes that way in spite of the thing, as a body does that follows its own shot but veers off it."""
        seen, sign = self.thoughts.sightings[kind], (motion == Motion.TOWARD) - (motion == Motion.AWAY)
        in_spite = sign * (seen.off_course - seen.off_unseen) > 0
        if kind == Kind.FOE:  # one that takes a foe for a wall comes up to it, and then veers off
            unarmed = not self.thoughts.shot[own].any()
            return sign > 0 and unarmed and mostly(self.thoughts.along_wall[own], 0.5) and own.mean() < 0.15
        return not self.thoughts.spec.coasts and mostly(in_spite[own & seen.heeded], 0.5)

    def _aimless_motion(self, own: np.ndarray) -> Motion:
        thoughts = self.thoughts
        turn, walls = thoughts.turn[own], thoughts.sightings[Kind.OBSTACLE]
        one_way = mostly(turn > 0.5, 0.9) or mostly(turn < -0.5, 0.9)
        if mostly(~self.moving[own]):
            return Motion.SPINNING if mostly(np.abs(turn) > 0.5) else Motion.STILL
        stuck = thoughts.headway[own] < STUCK
        if mostly(stuck & thoughts.at_wall[own], 0.5):
            return Motion.BLOCKED
        if mostly(thoughts.pacing[own]) and not mostly(stuck):
            return Motion.PACING
        if mostly(thoughts.along_wall[own], ALONG):
            return Motion.FOLLOWING
        if one_way:
            return Motion.LOOPING
        steady = abs(thoughts.course[own].mean()) >= MOSTLY * np.abs(thoughts.course[own]).mean()
        if steady and mostly(np.abs(turn) < 0.5, 0.98) and not heeds(thoughts, own, Kind.OBSTACLE):
            return Motion.STRAIGHT
        if mostly(stuck):
            return Motion.DITHERING
        clear = self._off(Kind.OBSTACLE)[own & self.moving & (walls.distance <= 4)] >= 60
        return Motion.AVOIDING if heeds(thoughts, own, Kind.OBSTACLE) and mostly(clear, 0.85) else Motion.ROAMING

    def _shooting(self, own: np.ndarray, kind: int | None) -> tuple[bool, int | None]:
        """Whether it fires when it can, and at what."""
        thoughts = self.thoughts
        for target in (Kind.FOE, *([] if kind in (None, Kind.OBSTACLE) else [kind])):
            seen = thoughts.sightings[target]
            if aims_at(thoughts, own, target) and mostly(seen.distance[own & thoughts.shot] < math.inf, 0.5):
                return True, target
        return mostly(thoughts.shot[own & thoughts.ready], 0.5), None


def _within(distance: np.ndarray, near: float, far: float) -> np.ndarray:
    return ((distance > near) | (near == 0)) & (distance <= far) & (distance < math.inf)
