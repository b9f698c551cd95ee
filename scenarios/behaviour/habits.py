"""An agent's habits: the patterns in its decisions, each of which makes a sentence.

Decisions are sorted by the parts that decided them, and by one of the world's own senses if that explains more of them.
Within each sort, a habit is a way of moving or of aiming that goes with a kind of thing which was heeded, over some
span of distances. What is left over is a habit with no object.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from gridvision import Kind
from scenarios.behaviour.observing import Decisions, angle_between

MOSTLY = 0.7  # the share of its decisions of which a statement must be true
HEEDED = 0.1  # the share in which a kind must change the action. One that holds its course needs no change
FEWEST = 5  # decisions from which anything is concluded
STILL, STUCK = 0.05, 0.12  # the push, and the headway, below which there is none to speak of
CLOSING = 0.4  # the share of its way that must, on balance, lead toward a thing, for a body that coasts
ALONG = 0.6  # the share of its decisions in which one that follows walls is beside one. It must first find it
AIMED, STRAIGHT_AT = 25.0, 12.0  # degrees
ON_ROUTE = 60.0  # degrees
PULL = 0.03  # the push that the sight of a thing or of a shot must add, on average
SENSE_GAIN = 0.1  # the share of its decisions that must gain an object, for a sense to be named

Span = tuple[float, float]


class Movement(Enum):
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
    SEARCHING = auto()  # along the route of its memory of places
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
    decisions: np.ndarray  # whether each is one of its own
    motion: Movement
    shoots: bool
    target: int | None  # the kind at which it aims its shots
    kind: int | None = None
    near: float = 0
    far: float = math.inf
    with_foe: bool | None = None  # for one with no object: whether a foe must be in sight, or must not
    sensing: tuple[str, bool] | None = None  # one of the world's own senses, and whether it must be above 0


def find_habits(decisions: Decisions, by_part: bool) -> list[Habit]:
    """Each decision is in one habit: the first that holds for it."""

    def explained(habits: list[Habit]) -> float:
        return sum(habit.decisions.mean() for habit in habits if habit.kind not in (None, Kind.OBSTACLE))

    def split_by(sense: str) -> list[Habit]:
        sides = {above: (decisions.senses[sense] > 0) == above for above in (False, True)}
        return [
            replace(habit, sensing=(sense, above))
            for above in sides
            for habit in _habits(decisions, by_part, sides[above])
        ]

    plain = _habits(decisions, by_part, np.ones(len(decisions), bool))
    varying = [name for name, values in decisions.senses.items() if SENSE_GAIN <= np.mean(values > 0) <= 1 - SENSE_GAIN]
    best = max(map(split_by, varying), key=explained, default=plain)
    objects = [
        {(each.kind, each.motion) for each in best if each.sensing and each.sensing[1] == above}
        for above in (False, True)
    ]
    return best if objects[0] != objects[1] and explained(best) >= explained(plain) + SENSE_GAIN else plain


def _habits(decisions: Decisions, by_part: bool, among: np.ndarray) -> list[Habit]:
    names = list(decisions.parts) if by_part else []
    table = np.column_stack([np.ones(len(decisions), bool), *(decisions.parts[name] for name in names)])
    sorts, sort_of = np.unique(table, axis=0, return_inverse=True)
    habits: list[Habit] = []
    for number, (_, *used) in enumerate(sorts.tolist()):
        parts = frozenset(name for name, decided in zip(names, used, strict=True) if decided)
        habits += _Finder(decisions, parts).habits(among & (sort_of.ravel() == number))
    return habits


def heeds(decisions: Decisions, among: np.ndarray, kind: int) -> bool:
    seen = decisions.sightings[kind]
    in_sight = among & (seen.distance < math.inf)
    return (in_sight & seen.heeded).sum() >= max(HEEDED * in_sight.sum(), FEWEST)


def aims_at(decisions: Decisions, among: np.ndarray, kind: int) -> bool:
    """Whether it shoots when one of a kind is in sight, and then mostly at it."""
    seen = decisions.sightings[kind]
    shots = among & decisions.shot & (seen.distance < math.inf)
    aimed = shots.sum() >= FEWEST and mostly(seen.off_aim[shots] <= AIMED)
    return aimed and (heeds(decisions, among, kind) or (kind == Kind.FOE and _saves_its_shots(decisions)))


def _saves_its_shots(decisions: Decisions) -> bool:
    """Whether it fires only with a foe in sight. One that reacts late never seems to heed a foe, but does this."""
    in_sight = decisions.sightings[Kind.FOE].distance < math.inf
    chosen = decisions.shot.sum() >= 4 * FEWEST and mostly(in_sight[decisions.shot]) and not mostly(in_sight)
    return chosen or decisions.needs_a_foe


def mostly(flags: np.ndarray, share: float = MOSTLY) -> bool:
    return len(flags) > 0 and bool(flags.mean() >= share)


class _Finder:
    def __init__(self, decisions: Decisions, parts: frozenset[str]) -> None:
        self.decisions, self.parts = decisions, parts
        self.moving = np.abs(decisions.course) > STILL

    def habits(self, rest: np.ndarray) -> Iterator[Habit]:
        """Foes come first, and walls last, since nearly always one is in sight and something is done about it."""
        others = sorted(self.decisions.sightings.keys() - {Kind.OBSTACLE}, key=lambda kind: -self._claim(rest, kind))
        unseen = rest & (self.decisions.sightings[Kind.FOE].distance == math.inf)
        going = unseen & (self.decisions.headway >= STUCK) & ~np.isnan(self.decisions.off_route)
        if mostly(going[unseen], 0.5) and mostly(self.decisions.off_route[going] <= ON_ROUTE):
            rest = rest & ~going
            yield Habit(self.parts, going, Movement.SEARCHING, *self._shooting(going, None), with_foe=False)
        for kind in (*others, Kind.OBSTACLE):
            for habit in list(self._reactions(rest, kind)):
                rest = rest & ~habit.decisions
                yield habit
        for with_foe, own in self._circumstances(rest).items():
            if own.any():
                yield Habit(self.parts, own, self._aimless_motion(own), *self._shooting(own, None), with_foe=with_foe)

    def _circumstances(self, among: np.ndarray) -> dict[bool | None, np.ndarray]:
        """Two, if it moves only with a foe in sight or only without. One that remembers foes may never seem to heed."""
        in_sight = self.decisions.sightings[Kind.FOE].distance < math.inf
        seen, unseen = self.moving[among & in_sight], self.moving[among & ~in_sight]
        differ = min(len(seen), len(unseen)) >= FEWEST and abs(seen.mean() - unseen.mean()) >= 0.5
        return {True: among & in_sight, False: among & ~in_sight} if differ else {None: among}

    def _claim(self, among: np.ndarray, kind: int) -> float:
        """How many decisions a kind can account for. Those in which a missile is heeded are few, and go to it first."""
        weight = {Kind.FOE: 2.0, Kind.FOE_MISSILE: 4.0}.get(kind, 1.0)  # type: ignore[call-overload]
        heeded = self.decisions.sightings[kind].heeded
        return weight * sum((habit.decisions & heeded).sum() for habit in self._reactions(among, kind))

    def _reactions(self, among: np.ndarray, kind: int) -> Iterator[Habit]:
        seen = self.decisions.sightings[kind]
        noticed = seen.distance[among & seen.heeded & (seen.distance < math.inf)]
        if len(noticed) < FEWEST:
            return
        reach = math.ceil(noticed.max())
        unheeded = (seen.distance > reach) & (seen.distance < math.inf)
        limited = reach < 0.8 * self.decisions.spec.radius and unheeded.sum() >= 4 * FEWEST
        if kind == Kind.OBSTACLE and not (limited or self.decisions.spec.ring):  # it faces one whatever it does
            return
        home = self._home(among, kind)
        spans = [(0, home), (home, math.inf)] if home else self._spans(among, kind, 0, reach if limited else math.inf)
        for near, far in spans:
            own = among & _within(seen.distance, near, far)
            if not heeds(self.decisions, own, kind):
                continue
            motion, (shoots, target) = self._motion_about(own, kind), self._shooting(own, kind)
            motion = None if self._by_chance(motion, own, kind) else motion
            motion = Movement.HOVERING if far == home and motion != Movement.AROUND else motion
            if motion or target == kind:
                yield Habit(self.parts, own, motion or self._aimless_motion(own), shoots, target, kind, near, far)

    def _home(self, among: np.ndarray, kind: int) -> float | None:
        """A short distance from the goal, if the body spends much of its time within it."""
        distance = self.decisions.sightings[kind].distance
        if not (kind == Kind.FOE and self.decisions.spec.goal):
            return None
        short = math.ceil(distance[distance < math.inf].max() / 4)
        return short if mostly(distance[among] <= short, 0.35) else None

    def _spans(self, among: np.ndarray, kind: int, near: float, far: float, depth: int = 2) -> list[Span]:
        """Cut a span of distances where the body changes from one way of moving to another."""
        distance = self.decisions.sightings[kind].distance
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
        decisions, seen = self.decisions, self.decisions.sightings[kind]
        off = angle_between(decisions.course, seen.direction)
        if kind == Kind.OBSTACLE or decisions.spec.goal:
            return off
        choices = angle_between(decisions.course, decisions.aim), seen.off_course
        return np.select([seen.off_aim <= STRAIGHT_AT, seen.off_course <= STRAIGHT_AT], choices, off)

    def _motion_about(self, own: np.ndarray, kind: int) -> Movement | None:
        faces = mostly(self.decisions.sightings[kind].off_aim[own] <= AIMED)
        if mostly(~self.moving[own]):
            return Movement.FACING if faces and kind != Kind.OBSTACLE else None
        off = np.where(self.moving, self._off(kind), np.nan)[own]
        usual = np.nanmedian(off)
        if self.decisions.spec.coasts and np.nanmean(np.cos(np.radians(off))) >= CLOSING:
            return Movement.TOWARD
        if usual < 55:
            slack = 65 if self.decisions.spec.ring and kind != Kind.OBSTACLE else 35
            return Movement.TOWARD if mostly(off <= slack) else None
        if usual > 125 and mostly(off >= 110):
            backward = angle_between(self.decisions.course, self.decisions.aim) > 120
            return (
                Movement.BACKING
                if faces and mostly(backward[own])
                else None
                if kind == Kind.OBSTACLE
                else Movement.AWAY
            )
        sideways = mostly(np.abs(off - 90) <= 45, 0.75) and own.sum() >= 4 * FEWEST
        if kind != Kind.FOE_MISSILE and mostly(self.decisions.along_wall[own]):  # that takes it round all in the room
            return None
        return Movement.AROUND if sideways and kind in (Kind.FOE, Kind.FOE_MISSILE, Kind.FRIEND) else None

    def _by_chance(self, motion: Movement | None, own: np.ndarray, kind: int) -> bool:
        """Whether it goes that way in spite of the thing, as a body does that follows its own shot but veers off it."""
        seen, sign = self.decisions.sightings[kind], (motion == Movement.TOWARD) - (motion == Movement.AWAY)
        in_spite = sign * (seen.off_course - seen.off_unseen) > 0
        toward_a_shot = sign > 0 and kind in (Kind.FOE_MISSILE, Kind.FRIEND_MISSILE)  # which may only lie on its way
        if (toward_a_shot or (kind >= len(Kind) and sign)) and sign * seen.pull[own].mean() < PULL:
            return True
        if kind == Kind.FOE:  # one that takes a foe for a wall comes up to it, and then veers off
            unarmed = not self.decisions.shot[own].any()
            return sign > 0 and unarmed and mostly(self.decisions.along_wall[own], 0.5) and own.mean() < 0.15
        return not self.decisions.spec.coasts and mostly(in_spite[own & seen.heeded], 0.5)

    def _aimless_motion(self, own: np.ndarray) -> Movement:
        decisions = self.decisions
        turn, walls = decisions.turn[own], decisions.sightings[Kind.OBSTACLE]
        one_way = mostly(turn > 0.5, 0.9) or mostly(turn < -0.5, 0.9)
        if mostly(~self.moving[own]):
            return Movement.SPINNING if mostly(np.abs(turn) > 0.5) else Movement.STILL
        stuck = decisions.headway[own] < STUCK
        if mostly(stuck & decisions.at_wall[own], 0.5):
            return Movement.BLOCKED
        if mostly(decisions.pacing[own]) and not mostly(stuck):
            return Movement.PACING
        if mostly(decisions.along_wall[own], ALONG):
            return Movement.FOLLOWING
        if one_way:
            return Movement.LOOPING
        steady = abs(decisions.course[own].mean()) >= MOSTLY * np.abs(decisions.course[own]).mean()
        if steady and mostly(np.abs(turn) < 0.5, 0.98) and not heeds(decisions, own, Kind.OBSTACLE):
            return Movement.STRAIGHT
        if mostly(stuck):
            return Movement.DITHERING
        clear = self._off(Kind.OBSTACLE)[own & self.moving & (walls.distance <= 4)] >= 60
        return Movement.AVOIDING if heeds(decisions, own, Kind.OBSTACLE) and mostly(clear, 0.85) else Movement.ROAMING

    def _shooting(self, own: np.ndarray, kind: int | None) -> tuple[bool, int | None]:
        """Whether it fires when it can, and at what."""
        decisions = self.decisions
        for target in (Kind.FOE, *([] if kind in (None, Kind.OBSTACLE) else [kind])):
            seen = decisions.sightings[target]
            if aims_at(decisions, own, target) and mostly(seen.distance[own & decisions.shot] < math.inf, 0.5):
                return True, target
        return mostly(decisions.shot[own & decisions.ready], 0.5), None


def _within(distance: np.ndarray, near: float, far: float) -> np.ndarray:
    return ((distance > near) | (near == 0)) & (distance <= far) & (distance < math.inf)
