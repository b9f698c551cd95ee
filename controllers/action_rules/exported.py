"""Action rules as they are exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    EMPTY,
    FEELS_WEAPON,
    KIND_COUNT,
    RAYS,
    RING,
    Action,
    Senses,
    bearing,
    ray_toward,
)
from controllers.export.translation import given
from gridvision.physics.maths import direction

# What a rule does.
ACCELERATE, DECELERATE, COAST, SHOOT = range(4)
APART = given(bool)  # whether the shooting rules compete only with each other
RULE_COUNT = given(int)
LONGEST_MASK = given(int)
FADED = given(float)  # an activation this small has decayed to zero


@dataclass(frozen=True)
class Rule:
    """A rule colours the rays, and sweeps a mask along them. A peak above its threshold makes it a candidate.

    The strongest candidate turns the body to that peak, and does its action.
    """

    enabled: bool
    action: int
    importance: float  # its strength is this plus its activation
    colours: Annotated[list[int], KIND_COUNT]  # the value of a ray, by the kind that it hits
    ranges: Annotated[list[int], KIND_COUNT]  # by kind: beyond this many cells, a thing has the colour of empty
    differential: bool  # whether it looks at the change since the last decision
    mask_length: int
    mask: Annotated[list[int], LONGEST_MASK]
    threshold: int
    decay: float  # the share of its activation that it loses at each decision
    weight: float  # added to the activation of the rule `target` when this one wins
    target: int


@dataclass(frozen=True)
class Brain:
    rules: Annotated[list[Rule], RULE_COUNT]


class Memory:
    awake: bool  # whether it has decided anything in this life
    facing: int  # the ray that it last turned to
    if APART and FEELS_WEAPON:
        aim: int  # the ray that it last shot along
    activations: Annotated[list[float], RULE_COUNT]
    last_kinds: Annotated[list[int], RAYS]  # the rays at the last decision
    last_distances: Annotated[list[float], RAYS]
    # The rest is room to work in.
    strengths: Annotated[list[float], RULE_COUNT]
    waiting: Annotated[list[bool], RULE_COUNT]
    plain: Annotated[list[int], RAYS]
    mirrored: Annotated[list[int], RAYS]


def colour_of(rule: Rule, kind: int, distance: float) -> int:
    is_seen = EMPTY < kind < KIND_COUNT and distance <= rule.ranges[kind]
    return rule.colours[kind if is_seen else EMPTY]


def add_to_ray(image: list[int], ray: int, value: int) -> None:
    """The ray may lie beyond either end of the image."""
    if RING:
        image[(ray + LONGEST_MASK * RAYS) % RAYS] += value
    elif 0 <= ray < RAYS:
        image[ray] += value


def sweep(rule: Rule, memory: Memory, senses: Senses) -> None:
    """Convolve the coloured rays with the mask, and with its mirror image. Background costs little."""
    background = rule.colours[EMPTY] if RING and not rule.differential else 0
    flat = 0
    for tap in range(rule.mask_length):
        flat += background * rule.mask[tap]
    for ray in range(RAYS):
        memory.plain[ray] = flat
        memory.mirrored[ray] = flat
    for ray in range(RAYS):
        value = colour_of(rule, senses.kinds[ray], senses.distances[ray]) - background
        if rule.differential:
            value -= colour_of(rule, memory.last_kinds[ray], memory.last_distances[ray])
        if value != 0:
            for tap in range(rule.mask_length):
                offset = tap - rule.mask_length // 2
                add_to_ray(memory.plain, ray - offset, value * rule.mask[tap])
                add_to_ray(memory.mirrored, ray + offset, value * rule.mask[tap])


def peak_of(image: list[int]) -> int:
    peak = image[0]
    for ray in range(1, RAYS):
        if image[ray] > peak:
            peak = image[ray]
    return peak


def nearest_peak(image: list[int], peak: int, start: int) -> int:
    """Return the highest ray nearest to `start`; of two as near, the one to the right."""
    right, left = start, start
    while image[right] != peak and image[left] != peak:
        right = (right + 1) % RAYS if RING else min(right + 1, RAYS - 1)
        left = (left + RAYS - 1) % RAYS if RING else max(left - 1, 0)
    return right if image[right] == peak else left


def strongest(memory: Memory) -> int:
    """Return the strongest of the rules that are waiting, and of equals the first; or -1."""
    best = -1
    for index in range(RULE_COUNT):
        if memory.waiting[index] and (best < 0 or memory.strengths[index] > memory.strengths[best]):
            best = index
    return best


def contest(brain: Brain, memory: Memory, senses: Senses, start: int) -> tuple[int, int]:
    """Return the action of the strongest waiting candidate, or -1; and its peak. It excites its target."""
    index = strongest(memory)
    while index >= 0:
        rule = brain.rules[index]
        sweep(rule, memory, senses)
        plain, mirrored = peak_of(memory.plain), peak_of(memory.mirrored)
        peak = max(plain, mirrored)
        if peak > rule.threshold:
            memory.activations[rule.target] += rule.weight
            return rule.action, nearest_peak(memory.plain if peak == plain else memory.mirrored, peak, start)
        memory.waiting[index] = False
        index = strongest(memory)
    return -1, start


def remember(memory: Memory, senses: Senses) -> None:
    for ray in range(RAYS):
        memory.last_kinds[ray] = senses.kinds[ray]
        memory.last_distances[ray] = senses.distances[ray]


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    if not memory.awake:
        remember(memory, senses)
        memory.awake = True
        memory.facing = ray_toward(senses, 0.0)
        if APART and FEELS_WEAPON:
            memory.aim = memory.facing
    for index in range(RULE_COUNT):
        rule = brain.rules[index]
        activation = memory.activations[index]
        memory.strengths[index] = activation + rule.importance
        memory.activations[index] = activation * (1 - rule.decay) if abs(activation) > FADED else 0.0
        memory.waiting[index] = rule.enabled and (
            rule.action != SHOOT or (FEELS_WEAPON and not APART and senses.weapon_ready)
        )
    chosen, facing = contest(brain, memory, senses, memory.facing)
    memory.facing = facing
    forward = 1.0 if chosen == ACCELERATE else -1.0 if chosen == DECELERATE else 0.0
    turn = bearing(senses, facing) if chosen >= 0 else 0.0
    action = Action(forward, 0.0, turn, 1.0 if chosen == SHOOT else 0.0)
    # The shooting rules compete apart, so the body can push toward one peak as it shoots at another.
    if APART and FEELS_WEAPON:
        for index in range(RULE_COUNT):
            rule = brain.rules[index]
            memory.waiting[index] = rule.enabled and rule.action == SHOOT and senses.weapon_ready
        shot, aim = contest(brain, memory, senses, memory.aim)
        memory.aim = aim
        if shot >= 0:
            ahead, right = direction(turn - bearing(senses, aim))
            action = Action(forward * ahead, forward * right, bearing(senses, aim), 1.0)
    remember(memory, senses)
    return action
