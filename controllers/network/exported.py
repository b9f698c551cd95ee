"""The general network as it is exported. Portable Python."""

import math
from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    ARMED,
    BRISK,
    FIRST_OWN_KIND,
    FOE,
    FRIEND,
    HEARS,
    KIND_COUNT,
    OBSTACLE,
    OWN_ACTIONS,
    OWN_KINDS,
    OWN_SENSES,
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
    middle_of,
    minus,
    nearest_ray,
    perceive,
    plus,
    push_from,
    scaled,
    seen_from,
    size,
    swerve,
    times,
    turn_to,
    unit,
)
from controllers.export.translation import each, given
from controllers.network.kernel import AGILITY, CLOSE_BY, EARS, FADING, MARGIN, PACES, TRUST
from controllers.tracking import WALL_REACH
from gridvision.physics.maths import clamp, tanh

HAS_PLACES = given(bool)
SHOOTS = given(bool)
SENSE_COUNT = given(int)  # of the world's own
PAIR_COUNT = given(int)  # of those that are also an arrow
# The two senses of each pair: forward, and to the right.
PAIRS: Annotated[list[int], 2 * PAIR_COUNT] = given(list)
FOLLOWED = 2 + OWN_KINDS  # the kinds that it follows: foes, friends and the world's own
HIDDEN_COUNT = given(int)

# The arrows are seven that every body has, three for each kind that it follows, and the pairs.
FIRST_KIND_ARROW = 7
FIRST_PAIR_ARROW = FIRST_KIND_ARROW + 3 * FOLLOWED
ARROW_COUNT = given(int)

# The numbers are six that every body has, three for each sense, each kind's recency and the recurrent units, which are
# its context; and then two more that every body has, and three for each kind.
FIRST_SENSE_NUMBER = 6
FIRST_RECENCY = given(int)
FIRST_MEMORY = FIRST_RECENCY + FOLLOWED
CONTEXT_COUNT = FIRST_MEMORY + HIDDEN_COUNT
NUMBER_COUNT = CONTEXT_COUNT + 2 + 3 * FOLLOWED

FIRST_LAYER_SIZE = given(int)  # the recurrent units, any trigger, and the world's own actions
FIRST_OWN_ACTION = given(int)

# The second layer has these units, one for the rays that show each kind, and three for each arrow.
BY_RAYS, BY_FAR, BY_CLOSE, BY_CLEAR, BY_OPENING, BY_VEER, BY_CIRCLE, BY_SKIRT, BY_GLANCE, BY_KIND = range(10)
BY_ARROW = BY_KIND + KIND_COUNT
SECOND_LAYER_SIZE = BY_ARROW + 3 * ARROW_COUNT


@dataclass(frozen=True)
class FirstUnit:
    weights: Annotated[list[float], NUMBER_COUNT]


@dataclass(frozen=True)
class SecondUnit:
    weights: Annotated[list[float], CONTEXT_COUNT]


@dataclass(frozen=True)
class Brain:
    if ARMED:
        lead: float  # the shares of a foe's motion, of its own and of its push that it adds to its aim at that foe
        drift: float
        sway: float
    if FIRST_LAYER_SIZE:
        first_layer: Annotated[list[FirstUnit], FIRST_LAYER_SIZE]
    second_layer: Annotated[list[SecondUnit], SECOND_LAYER_SIZE]


class Memory:
    percept: Percept
    if HAS_PLACES:
        places: Places
    was_seen: Annotated[list[bool], FOLLOWED]  # whether it has ever seen each kind
    last_seen: Annotated[list[Arrow], FOLLOWED]  # and where that one is from the body
    if SENSE_COUNT:
        felt: Annotated[list[float], SENSE_COUNT]
    arrows: Annotated[list[Arrow], ARROW_COUNT]
    numbers: Annotated[list[float], NUMBER_COUNT]
    if FIRST_LAYER_SIZE:
        outputs: Annotated[list[float], FIRST_LAYER_SIZE]
    weights: Annotated[list[float], SECOND_LAYER_SIZE]  # the second layer's outputs
    ranges: Annotated[list[float], RAYS + 2 * MARGIN]


def encode_body(memory: Memory, senses: Senses) -> None:
    percept, arrows, numbers = memory.percept, memory.arrows, memory.numbers
    foe, ahead = percept.foe, percept.ahead
    arrows[0] = ahead
    arrows[1] = limited(scaled(percept.velocity, 1 / BRISK), 2.0)
    arrows[2] = push_from(senses, OBSTACLE, WALL_REACH, ahead)
    arrows[3] = unit(foe.place)
    arrows[4] = limited(scaled(foe.velocity, 1 / BRISK), 1.0)
    arrows[5] = swerve(percept.missile, percept.velocity)
    numbers[0] = 1.0
    numbers[1] = 1.0 if foe.seen > 0 and foe.lost == 0 else 0.0
    numbers[2] = SIGHT / (SIGHT + 2 * size(foe.place)) * 2 - 1 if foe.seen > 0 else 0.0
    numbers[3] = size(arrows[5])
    numbers[4] = 1.0 if senses.weapon_ready else 0.0
    numbers[CONTEXT_COUNT] = size(arrows[1])
    numbers[CONTEXT_COUNT + 1] = -seen_from(arrows[2], ahead).x


def encode_senses(memory: Memory, senses: Senses) -> None:
    """Each of the world's senses gives its value, its last value other than 0, and whether it is rising or falling."""
    felt, numbers = memory.felt, memory.numbers
    for place in each(OWN_SENSES):
        felt[place] = senses.own
    for index in range(SENSE_COUNT):
        value, at = 2 * felt[index] / (1 + abs(felt[index])), FIRST_SENSE_NUMBER + 3 * index
        numbers[at + 2] = 1.0 if value > numbers[at] else -1.0 if value < numbers[at] else 0.0
        numbers[at] = value
        if value != 0:
            numbers[at + 1] = value
    if PAIR_COUNT:
        for pair in range(PAIR_COUNT):
            way = Arrow(felt[PAIRS[2 * pair]], felt[PAIRS[2 * pair + 1]])
            memory.arrows[FIRST_PAIR_ARROW + pair] = times(limited(way, 1.0), memory.percept.ahead)


def encode_kinds(memory: Memory, senses: Senses) -> None:
    """Follow the nearest thing of each kind, and keep its place when it goes out of sight."""
    arrows, numbers, ahead, nothing = memory.arrows, memory.numbers, memory.percept.ahead, Arrow(0.0, 0.0)
    shift = times(Arrow(senses.moved_ahead, senses.moved_right), ahead)
    for index in range(FOLLOWED):
        kind = FOE if index == 0 else FRIEND if index == 1 else FIRST_OWN_KIND + index - 2
        ray = nearest_ray(senses, kind, memory.was_seen[index], memory.last_seen[index], ahead)
        found = ray >= 0
        if found:
            memory.was_seen[index], memory.last_seen[index] = True, middle_of(senses, ray, ahead)
        elif memory.was_seen[index]:
            memory.last_seen[index] = minus(memory.last_seen[index], shift)
        way, distance = unit(memory.last_seen[index]), size(memory.last_seen[index])
        at, recency, details = FIRST_KIND_ARROW + 3 * index, FIRST_RECENCY + index, CONTEXT_COUNT + 2 + 3 * index
        arrows[at] = way if found else nothing
        arrows[at + 1] = scaled(push_from(senses, kind, CLOSE_BY, ahead), -1.0) if found else nothing
        arrows[at + 2] = nothing if found else way
        numbers[recency] = 1.0 if found else FADING * numbers[recency] if numbers[recency] > 0.01 else 0.0
        numbers[details] = 1.0 if found else 0.0
        numbers[details + 1] = 4 / (2 + distance * distance) if memory.was_seen[index] else 0.0
        numbers[details + 2] = seen_from(way, ahead).x if found else 0.0


def encode_route(memory: Memory, senses: Senses) -> None:
    foe, ahead = memory.percept.foe, memory.percept.ahead
    if memory.numbers[1] > 0:
        head_for(memory.places, senses, seen_from(foe.place, ahead))
    memory.arrows[6] = times(find_route(memory.places, senses), ahead)
    memory.numbers[5] = 1.0 if memory.places.chasing > 0 and foe.seen == 0 else 0.0


def heed(memory: Memory, senses: Senses) -> None:
    """A shot that it hears, with no foe in sight, draws its route that way."""
    heard = times(Arrow(senses.heard_forward, senses.heard_right), memory.percept.ahead)
    route = memory.arrows[6] if HAS_PLACES else Arrow(0.0, 0.0)
    memory.arrows[6] = route if memory.numbers[1] > 0 else unit(plus(route, scaled(heard, EARS)))


def weigh(weights: list[float], numbers: list[float], count: int) -> float:
    total = 0.0
    for source in range(count):
        total += numbers[source] * weights[source]
    return total


def recur(memory: Memory) -> None:
    """Each recurrent unit moves toward its output, at a pace of its own."""
    pace = 1.0
    for index in range(HIDDEN_COUNT):
        pace = 1.0 if index % PACES == 0 else pace / 4
        memory.numbers[FIRST_MEMORY + index] += pace * (memory.outputs[index] - memory.numbers[FIRST_MEMORY + index])


def best_way(memory: Memory, senses: Senses, lure: Arrow) -> Arrow:
    """Score every ray by one rule, and return the mean of their directions, in which the best count for the most."""
    ranges, weights = memory.ranges, memory.weights
    for ray in range(RAYS):
        ranges[MARGIN + ray] = min(senses.distances[ray] / SIGHT, 1.0)
    for ray in range(MARGIN):
        ranges[ray] = ranges[RAYS + ray if RING else MARGIN]
        ranges[MARGIN + RAYS + ray] = ranges[MARGIN + ray if RING else MARGIN + RAYS - 1]
    if not RING:
        lure = seen_from(lure, memory.percept.ahead)
    x, y, total = 0.0, 0.0, 0.0
    for ray in range(RAYS):
        reach, beside = ranges[MARGIN + ray], min(ranges[MARGIN + ray - 1], ranges[MARGIN + ray + 1])
        clear, close = min(min(beside, reach), min(ranges[ray], ranges[2 * MARGIN + ray])), 1 / (1 + SIGHT * reach)
        score = lure.x * RAY_X[ray] + lure.y * RAY_Y[ray] + weights[BY_FAR] * reach + weights[BY_CLOSE] * close
        score = score + weights[BY_CLEAR] * clear + weights[BY_OPENING] * max(reach - beside, 0.0)
        if 0 <= senses.kinds[ray] < KIND_COUNT:
            score += weights[BY_KIND + senses.kinds[ray]] * (0.25 + 2 * close)
        score = clamp(score, -1e3, 1e3)
        root = score + math.sqrt(score * score + 1)
        weight = (root * root) * (root * root)
        x += weight * RAY_X[ray]
        y += weight * RAY_Y[ray]
        total += weight
    return scaled(Arrow(x, y) if RING else times(Arrow(x, y), memory.percept.ahead), 1 / total)


def to_the_right(a: Arrow) -> Arrow:
    return Arrow(-a.y, a.x)


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    percept, arrows, weights = memory.percept, memory.arrows, memory.weights
    perceive(percept, senses, TRUST, AGILITY)
    encode_body(memory, senses)
    if SENSE_COUNT:
        encode_senses(memory, senses)
    encode_kinds(memory, senses)
    if HAS_PLACES:
        encode_route(memory, senses)
    if HEARS:
        heed(memory, senses)
    if FIRST_LAYER_SIZE:
        for index in range(FIRST_LAYER_SIZE):
            memory.outputs[index] = tanh(weigh(brain.first_layer[index].weights, memory.numbers, NUMBER_COUNT))
    if HIDDEN_COUNT:
        recur(memory)
    for index in range(SECOND_LAYER_SIZE):
        weights[index] = weigh(brain.second_layer[index].weights, memory.numbers, CONTEXT_COUNT)
    push = to_the_right(plus(scaled(arrows[0], weights[BY_VEER]), scaled(arrows[3], weights[BY_CIRCLE])))
    push = plus(push, to_the_right(scaled(arrows[2], weights[BY_SKIRT])))
    lure, aim = Arrow(0.0, 0.0), to_the_right(scaled(arrows[0], weights[BY_GLANCE]))
    for index in range(ARROW_COUNT):
        push = plus(push, scaled(arrows[index], weights[BY_ARROW + 3 * index]))
        lure = plus(lure, scaled(arrows[index], weights[BY_ARROW + 3 * index + 1]))
        aim = plus(aim, scaled(arrows[index], weights[BY_ARROW + 3 * index + 2]))
    push = limited(plus(push, scaled(best_way(memory, senses, lure), weights[BY_RAYS])), 1.0)
    aim = plus(aim, push)
    if ARMED and percept.foe.seen > 0:
        aim = plus(plus(arrows[3], scaled(arrows[4], brain.lead)), scaled(arrows[1], brain.drift))
        aim = plus(aim, scaled(push, brain.sway))
    turn = turn_to(percept, aim)
    effort, shoot = effort_for(percept, push), memory.outputs[HIDDEN_COUNT] if SHOOTS else 0.0
    return Action(
        effort.x, effort.y, turn, shoot, *(memory.outputs[FIRST_OWN_ACTION + place] for place in each(OWN_ACTIONS))
    )
