"""The network of arrows as it is exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    ANGLES,
    BRISK,
    FIRST_OWN_KIND,
    FOE,
    FOE_MISSILE,
    FRIEND,
    INTERVAL,
    KNOWS_GOAL,
    MAX_TURN,
    OBSTACLE,
    OWN_KINDS,
    RAY_X,
    RAY_Y,
    RAYS,
    RING,
    SIGHT,
    Action,
    Senses,
    bearing,
)
from controllers.export.translation import given
from controllers.tracking import CLUMP, GATE, LOYALTY, NEAR_MISS, SHOT_SPEED, WALL_REACH
from gridvision.physics.maths import angle_of, clamp, direction, length, tanh, wrap

INPUT_COUNT = given(int)
HIDDEN_COUNT = given(int)
ARROW_COUNT = INPUT_COUNT + HIDDEN_COUNT if HIDDEN_COUNT else INPUT_COUNT
SCALAR_COUNT = given(int)
FOE_MEMORY = given(int)  # decisions for which a foe that is out of sight is still followed


@dataclass(frozen=True)
class Arrow:
    """A complex number, in a frame that does not turn with the body. As a weight, it scales another and turns it."""

    x: float
    y: float


@dataclass(frozen=True)
class Neuron:
    weights: Annotated[list[Arrow], ARROW_COUNT]
    gate: Annotated[list[float], SCALAR_COUNT]
    leak: float


@dataclass(frozen=True)
class Brain:
    if HIDDEN_COUNT:
        hidden: Annotated[list[Neuron], HIDDEN_COUNT]
    push: Annotated[list[Arrow], ARROW_COUNT]
    aim: Annotated[list[Arrow], ARROW_COUNT + 1]
    trigger: Annotated[list[float], SCALAR_COUNT]
    trust: float  # the share of a surprise that goes into a foe's place
    agility: float  # and into its velocity


class Track:
    """A thing that is followed: where it is from the body, and for how many decisions it was seen and then lost."""

    place: Arrow
    velocity: Arrow
    seen: int
    lost: int


class Memory:
    heading: float
    velocity: Arrow
    foe: Track
    missile: Track
    if HIDDEN_COUNT:
        hidden: Annotated[list[Arrow], HIDDEN_COUNT]
    # The network's inputs, its hidden units, and last its push.
    arrows: Annotated[list[Arrow], ARROW_COUNT + 1]
    scalars: Annotated[list[float], SCALAR_COUNT]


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


def nearest_ray(senses: Senses, kind: int, track: Track, ahead: Arrow) -> int:
    """Return the shortest ray that shows a kind, with a preference for the thing that is followed; or -1."""
    best, least = -1, 0.0
    for ray in range(RAYS):
        if senses.kinds[ray] == kind:
            cost = senses.distances[ray]
            if track.seen > 0:
                cost += min(size(minus(end_of(senses, ray, ahead), track.place)), LOYALTY)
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


def follow(brain: Brain, track: Track, place: Arrow, is_missile: bool) -> None:
    """An alpha-beta filter. A new missile is taken to be coming this way."""
    surprise = minus(place, track.place)
    if track.seen > 0 and size(surprise) < (GATE + 1 if is_missile else GATE):
        gain = 0.7 if is_missile else max(brain.agility, 0.8 / (track.seen + 1))
        track.place = plus(track.place, scaled(surprise, 1.0 if is_missile else brain.trust))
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


def perceive(brain: Brain, memory: Memory, senses: Senses, ahead: Arrow) -> None:
    moving = times(Arrow(senses.speed_ahead, senses.speed_right), ahead)
    shift = scaled(plus(moving, memory.velocity), INTERVAL / 2)
    memory.velocity = moving
    expect(memory.foe, shift)
    expect(memory.missile, shift)
    if KNOWS_GOAL:
        if senses.has_goal:
            follow(brain, memory.foe, scaled(times(toward(senses.goal_bearing), ahead), senses.goal_distance), False)
        else:
            lose(memory.foe, FOE_MEMORY)
    else:
        foe = nearest_ray(senses, FOE, memory.foe, ahead)
        if foe >= 0:
            follow(brain, memory.foe, middle_of(senses, foe, ahead), False)
        else:
            lose(memory.foe, FOE_MEMORY)
    missile = nearest_ray(senses, FOE_MISSILE, memory.missile, ahead)
    if missile >= 0:
        follow(brain, memory.missile, middle_of(senses, missile, ahead), True)
    else:
        lose(memory.missile, 0)


def swerve(missile: Track, moving: Arrow) -> Arrow:
    """Return the way out of a missile's path: longer the closer it will pass, and 0 if it is going away."""
    course = unit(minus(missile.velocity, moving))
    relative = seen_from(missile.place, course)
    if missile.seen == 0 or relative.x >= 0:
        return Arrow(0.0, 0.0)
    urgency = max(1 - abs(relative.y) / NEAR_MISS, 0.0)
    return times(course, Arrow(0.0, urgency if relative.y < 0 else -urgency))


def encode_inputs(memory: Memory, senses: Senses, ahead: Arrow) -> None:
    foe, missile = memory.foe, memory.missile
    arrows, scalars = memory.arrows, memory.scalars
    arrows[0] = unit(foe.place)
    arrows[1] = limited(scaled(foe.place, 1 / SIGHT), 2.0)
    arrows[2] = limited(scaled(foe.velocity, 1 / BRISK), 1.0)
    arrows[3] = unit(missile.place)
    arrows[4] = unit(missile.velocity)
    arrows[5] = swerve(missile, memory.velocity)
    arrows[6] = push_from(senses, OBSTACLE, WALL_REACH, ahead)
    arrows[7] = push_from(senses, FOE, SIGHT, ahead)
    arrows[8] = push_from(senses, FRIEND, SIGHT, ahead)
    arrows[9] = scaled(memory.velocity, 1 / BRISK)
    arrows[10] = ahead if foe.seen == 0 else Arrow(0.0, 0.0)
    if OWN_KINDS:
        for own in range(OWN_KINDS):
            arrows[11 + own] = scaled(push_from(senses, FIRST_OWN_KIND + own, 1.2 * SIGHT, ahead), -1.0)
    scalars[0] = 1.0
    scalars[1] = 1.0 if senses.weapon_ready else 0.0
    scalars[2] = 1.0 if foe.seen > 0 and foe.lost == 0 else 0.0
    scalars[3] = size(arrows[1])
    scalars[4] = 1.0 if missile.seen > 0 else 0.0


def weigh(weights: list[Arrow], arrows: list[Arrow], count: int) -> Arrow:
    total = Arrow(0.0, 0.0)
    for source in range(count):
        total = plus(total, times(weights[source], arrows[source]))
    return total


def weigh_scalars(weights: list[float], scalars: list[float]) -> float:
    total = 0.0
    for source in range(SCALAR_COUNT):
        total += weights[source] * scalars[source]
    return total


def recur(brain: Brain, memory: Memory) -> None:
    """Each hidden unit moves toward its gated sum. All of them read the values of the last decision."""
    for index in range(HIDDEN_COUNT):
        neuron = brain.hidden[index]
        gate = 0.5 + 0.5 * tanh(weigh_scalars(neuron.gate, memory.scalars))
        wanted = scaled(limited(weigh(neuron.weights, memory.arrows, ARROW_COUNT), 1.0), gate)
        memory.hidden[index] = plus(memory.hidden[index], scaled(minus(wanted, memory.hidden[index]), neuron.leak))
    for index in range(HIDDEN_COUNT):
        memory.arrows[INPUT_COUNT + index] = memory.hidden[index]


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    # A ring of rays is its own compass.
    if RING:
        memory.heading = wrap(ANGLES[0] - bearing(senses, 0))
    ahead = toward(memory.heading)
    perceive(brain, memory, senses, ahead)
    encode_inputs(memory, senses, ahead)
    if HIDDEN_COUNT:
        recur(brain, memory)
    push = limited(weigh(brain.push, memory.arrows, ARROW_COUNT), 1.0)
    memory.arrows[ARROW_COUNT] = push
    aim = seen_from(weigh(brain.aim, memory.arrows, ARROW_COUNT + 1), ahead)
    turn = clamp(angle_of(aim.x, aim.y), -MAX_TURN, MAX_TURN)
    memory.heading = wrap(memory.heading + turn)
    effort = seen_from(push, toward(memory.heading))
    return Action(effort.x, effort.y, turn, weigh_scalars(brain.trigger, memory.scalars))
