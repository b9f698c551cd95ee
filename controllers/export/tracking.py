"""Arrows, and things that are followed over time: a plain twin of `controllers.tracking`. Portable Python."""

from dataclasses import dataclass

from controllers.export.interface import (
    ANGLES,
    BRISK,
    FOE,
    FOE_MISSILE,
    INTERVAL,
    KNOWS_GOAL,
    MAX_TURN,
    RAY_X,
    RAY_Y,
    RAYS,
    RING,
    Senses,
    bearing,
)
from controllers.export.translation import given
from controllers.tracking import CLUMP, GATE, LOYALTY, NEAR_MISS, SHOT_SPEED
from gridvision.physics.maths import angle_of, clamp, direction, length, wrap

FOE_MEMORY = given(int)  # decisions for which a foe that is out of sight is still followed


@dataclass(frozen=True)
class Arrow:
    """A complex number, in a frame that does not turn with the body. As a weight, it scales another and turns it."""

    x: float
    y: float


class Track:
    """A thing that is followed: where it is from the body, and for how many decisions it was seen and then lost."""

    place: Arrow
    velocity: Arrow
    seen: int
    lost: int


class Percept:
    heading: float
    ahead: Arrow
    velocity: Arrow
    foe: Track
    missile: Track


def plus(a: Arrow, b: Arrow) -> Arrow:
    return Arrow(a.x + b.x, a.y + b.y)


def minus(a: Arrow, b: Arrow) -> Arrow:
    return Arrow(a.x - b.x, a.y - b.y)


def times(a: Arrow, b: Arrow) -> Arrow:
    return Arrow(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)


def scaled(a: Arrow, factor: float) -> Arrow:
    return Arrow(a.x * factor, a.y * factor)


def size(a: Arrow) -> float:
    return length(a.x, a.y)


def unit(a: Arrow) -> Arrow:
    return scaled(a, 1 / max(size(a), 1e-9))


def limited(a: Arrow, most: float) -> Arrow:
    return scaled(a, most / max(size(a), most))


def toward(angle: float) -> Arrow:
    x, y = direction(angle)
    return Arrow(x, y)


def seen_from(a: Arrow, ahead: Arrow) -> Arrow:
    """Return an arrow as it looks from a body that faces along `ahead`."""
    return times(a, Arrow(ahead.x, -ahead.y))


def end_of(senses: Senses, ray: int, ahead: Arrow) -> Arrow:
    distance = senses.distances[ray]
    if RING:
        return Arrow(RAY_X[ray] * distance, RAY_Y[ray] * distance)
    return times(Arrow(RAY_X[ray] * distance, RAY_Y[ray] * distance), ahead)


def push_from(senses: Senses, kind: int, reach: float, ahead: Arrow) -> Arrow:
    """Return the sum of pushes away from all of a kind within reach, each stronger the nearer it is."""
    x, y = 0.0, 0.0
    for ray in range(RAYS):
        if senses.kinds[ray] == kind and senses.distances[ray] < reach:
            nearness = 1 - senses.distances[ray] / reach
            x -= RAY_X[ray] * nearness
            y -= RAY_Y[ray] * nearness
    return limited(scaled(Arrow(x, y) if RING else times(Arrow(x, y), ahead), 16 / RAYS), 1.0)


def nearest_ray(senses: Senses, kind: int, is_following: bool, followed: Arrow, ahead: Arrow) -> int:
    """Return the shortest ray that shows a kind, with a preference for the thing that is followed; or -1."""
    best, least = -1, 0.0
    for ray in range(RAYS):
        if senses.kinds[ray] == kind:
            cost = senses.distances[ray]
            if is_following:
                cost += min(size(minus(end_of(senses, ray, ahead), followed)), LOYALTY)
            if best < 0 or cost < least:
                best, least = ray, cost
    return best


def middle_of(senses: Senses, nearest: int, ahead: Arrow) -> Arrow:
    """Return the middle of the thing that a ray hits."""
    hit, total = end_of(senses, nearest, ahead), Arrow(0.0, 0.0)
    count = 0
    for ray in range(RAYS):
        if senses.kinds[ray] == senses.kinds[nearest]:
            end = end_of(senses, ray, ahead)
            if size(minus(end, hit)) < CLUMP:
                total = plus(total, end)
                count += 1
    return scaled(total, 1 / count)


def expect(track: Track, shift: Arrow) -> None:
    track.place = plus(track.place, minus(scaled(track.velocity, INTERVAL), shift))


def follow(track: Track, place: Arrow, trust: float, agility: float, is_missile: bool) -> None:
    """An alpha-beta filter: `trust` and `agility` are the shares of a surprise that go into the place and the velocity.

    A new missile is taken to be coming this way.
    """
    surprise = minus(place, track.place)
    if track.seen > 0 and size(surprise) < (GATE + 1 if is_missile else GATE):
        gain = agility if is_missile else max(agility, 0.8 / (track.seen + 1))
        track.place = plus(track.place, scaled(surprise, trust))
        track.velocity = plus(track.velocity, scaled(surprise, gain / INTERVAL))
        track.seen += 1
    else:
        track.place = place
        track.velocity = scaled(unit(place), -SHOT_SPEED * BRISK if is_missile else 0.0)
        track.seen = 1
    track.lost = 0


def lose(track: Track, patience: int) -> None:
    track.lost += 1
    if track.seen == 0 or track.lost > patience:
        track.place, track.velocity, track.seen = Arrow(0.0, 0.0), Arrow(0.0, 0.0), 0


def perceive(percept: Percept, senses: Senses, trust: float, agility: float) -> None:
    # A ring of rays is its own compass.
    if RING:
        percept.heading = wrap(ANGLES[0] - bearing(senses, 0))
    ahead, foe, missile = toward(percept.heading), percept.foe, percept.missile
    moving = times(Arrow(senses.speed_ahead, senses.speed_right), ahead)
    shift = scaled(plus(moving, percept.velocity), INTERVAL / 2)
    percept.ahead, percept.velocity = ahead, moving
    expect(foe, shift)
    expect(missile, shift)
    if KNOWS_GOAL:
        if senses.has_goal:
            follow(foe, scaled(times(toward(senses.goal_bearing), ahead), senses.goal_distance), trust, agility, False)
        else:
            lose(foe, FOE_MEMORY)
    else:
        to_foe = nearest_ray(senses, FOE, foe.seen > 0, foe.place, ahead)
        if to_foe >= 0:
            follow(foe, middle_of(senses, to_foe, ahead), trust, agility, False)
        else:
            lose(foe, FOE_MEMORY)
    to_missile = nearest_ray(senses, FOE_MISSILE, missile.seen > 0, missile.place, ahead)
    if to_missile >= 0:
        follow(missile, middle_of(senses, to_missile, ahead), 1.0, 0.7, True)
    else:
        lose(missile, 0)


def swerve(missile: Track, moving: Arrow) -> Arrow:
    """Return the way out of a missile's path: longer the closer it will pass, and 0 if it is going away."""
    course = unit(minus(missile.velocity, moving))
    relative = seen_from(missile.place, course)
    if missile.seen == 0 or relative.x >= 0:
        return Arrow(0.0, 0.0)
    urgency = max(1 - abs(relative.y) / NEAR_MISS, 0.0)
    return times(course, Arrow(0.0, urgency if relative.y < 0 else -urgency))


def turn_to(percept: Percept, aim: Arrow) -> float:
    """Turn toward an arrow, as far as the body can. Return that turn."""
    way = seen_from(aim, percept.ahead)
    turn = clamp(angle_of(way.x, way.y), -MAX_TURN, MAX_TURN)
    percept.heading = wrap(percept.heading + turn)
    return turn


def effort_for(percept: Percept, push: Arrow) -> Arrow:
    """Return a push as efforts forward and to the right, once the body has turned."""
    return seen_from(push, toward(percept.heading))
