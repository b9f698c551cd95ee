"""The explorer as it is exported, so that it can judge enemies in another engine too. Portable Python."""

import math
from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    BRISK,
    FRIEND,
    INTERVAL,
    OBSTACLE,
    RAY_X,
    RAY_Y,
    RAYS,
    RING,
    SIGHT,
    Action,
    Senses,
)
from controllers.export.places import Places, find_route, head_for
from controllers.export.tracking import (
    Arrow,
    Percept,
    effort_for,
    limited,
    minus,
    perceive,
    plus,
    push_from,
    scaled,
    seen_from,
    size,
    times,
    turn_to,
    unit,
)
from controllers.export.translation import given
from controllers.tracking import SHOT_SPEED, WALL_REACH
from gridvision.physics.maths import clamp

GLIMPSES = given(int)  # it acts on what it saw this many decisions ago, less one


@dataclass(frozen=True)
class Brain:
    trust: float  # with which it tracks a foe
    agility: float
    lead: float  # the share of a foe's motion that it allows for
    reversing: float  # the chance at each decision that it starts to circle the other way
    pursuit: int  # decisions for which it fights a foe that it has lost sight of
    distance: float  # the share of its sight that it keeps between it and a foe
    close: float  # the push of a friend above which it steps aside


@dataclass(frozen=True)
class Glimpse:
    """The foe, as it was seen at one decision. Its place is from where the body started."""

    place: Arrow
    velocity: Arrow
    seen: bool
    lost: int


class Memory:
    percept: Percept
    glimpses: Annotated[list[Glimpse], GLIMPSES]
    newest: int
    place: Arrow
    circling: float
    places: Places


def look_back(brain: Brain, memory: Memory, senses: Senses) -> Glimpse:
    """Look, and return what was seen a while ago."""
    percept, foe = memory.percept, memory.percept.foe
    perceive(percept, senses, brain.trust, brain.agility)
    memory.place = plus(memory.place, times(Arrow(senses.moved_ahead, senses.moved_right), percept.ahead))
    memory.glimpses[memory.newest] = Glimpse(plus(memory.place, foe.place), foe.velocity, foe.seen > 0, foe.lost)
    memory.newest = (memory.newest + 1) % GLIMPSES
    return memory.glimpses[memory.newest]


def pass_by(brain: Brain, percept: Percept, senses: Senses, route: Arrow) -> Arrow:
    """Follow the route at a brisk speed, and keep to the right of a friend who is in the way."""
    in_the_way = max(-seen_from(push_from(senses, FRIEND, SIGHT, percept.ahead), route).x - brain.close, 0.0)
    way = times(route, Arrow(1.0, 4 * in_the_way)) if in_the_way > 0 else route
    return unit(minus(way, scaled(percept.velocity, 0.7 / BRISK)))


def open_way(senses: Senses, wish: Arrow) -> Arrow:
    """Return the ray that is nearest to a wish, and has room along it."""
    best, most = wish, -1e30
    for ray in range(RAYS):
        room = min(senses.distances[ray], 4.0) if senses.kinds[ray] == OBSTACLE else 4.0
        merit = RAY_X[ray] * wish.x + RAY_Y[ray] * wish.y + 0.35 * room
        if merit > most:
            best, most = Arrow(RAY_X[ray], RAY_Y[ray]), merit
    return best


def circle(brain: Brain, memory: Memory, senses: Senses, foe: Arrow) -> Arrow:
    way = unit(foe)
    aside = times(way, Arrow(0.0, memory.circling))
    if seen_from(push_from(senses, OBSTACLE, WALL_REACH, memory.percept.ahead), aside).x < -0.45:
        memory.circling, aside = -memory.circling, scaled(aside, -1.0)
    closing = clamp(0.3 * (size(foe) - brain.distance * SIGHT), -1.5, 1.5)
    wish = unit(plus(aside, scaled(way, closing)))
    return open_way(senses, wish) if RING else wish


def intercept(way: Arrow, velocity: Arrow) -> Arrow:
    """Return the direction in which a shot keeps pace with a foe's motion across the line of sight."""
    across = clamp(seen_from(velocity, way).y / (SHOT_SPEED * BRISK), -0.9, 0.9)
    return times(way, Arrow(math.sqrt(1 - across * across), across))


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    percept = memory.percept
    glimpse = look_back(brain, memory, senses)
    if memory.circling == 0:
        memory.circling = 1.0 if senses.random_at_birth < 0.5 else -1.0
    if senses.random_now < brain.reversing:
        memory.circling = -memory.circling
    velocity = scaled(limited(glimpse.velocity, BRISK), brain.lead)
    foe = minus(plus(glimpse.place, scaled(velocity, (GLIMPSES - 1) * INTERVAL)), memory.place)
    if glimpse.seen and glimpse.lost == 0:
        head_for(memory.places, senses, seen_from(minus(glimpse.place, memory.place), percept.ahead))
    route = times(find_route(memory.places, senses), percept.ahead)
    is_fighting = glimpse.seen and glimpse.lost <= brain.pursuit
    push = circle(brain, memory, senses, foe) if is_fighting else pass_by(brain, percept, senses, route)
    turn = turn_to(percept, intercept(unit(foe), velocity) if is_fighting else route)
    effort = effort_for(percept, push)
    return Action(effort.x, effort.y, turn, 1.0 if is_fighting else 0.0)
