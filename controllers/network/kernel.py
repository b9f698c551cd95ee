"""The general network: any eye, kinds, senses and actions.

What a body sees is first boiled down to a few arrows and a few numbers. That part is programmed. Two layers evolve. The
first takes the numbers to the recurrent units and to the actions that are not motion. The second takes the numbers that
are its context, such as what it carries, to a weight for each arrow. The weighted arrows add up to a push and an aim.
Every ray also gets a score, by one rule for them all, and the rays with the best scores draw the push toward them.
"""

import numpy as np

from controllers.tracking import (
    BUILD,
    FOE,
    PERCEPT,
    TRACK,
    Pixels,
    find,
    limited,
    perceive,
    push_from,
    scaled,
    size,
    steer,
    swerve,
    unit,
)
from gridvision import (
    PLACES,
    Kind,
    Record,
    View,
    as_records,
    find_route,
    floats_in,
    head_for,
    inline,
    kernel,
    moved,
    nonnegative,
    own_sense,
    record,
    set_action,
    tanh,
    weapon_ready,
)
from gridvision.jit.simd import LANES, Vector, bits, load, lookup, maximum, minimum, splat, square_root, store, where
from gridvision.physics.state import MAX_ACTIONS, MAX_KINDS, MAX_SENSES, N_KINDS
from gridvision.senses import ray_directions, retina_in_lanes
from gridvision.spec import MAX_RAYS

# The arrows: these, then these of each kind that it follows, and then any senses that are vectors.
ARROWS = ("heading", "own_motion", "from_walls", "foe", "foe_motion", "swerve", "route")
KIND_ARROWS = ("nearest", "close", "recalled")
# The numbers. The context is these, those of each sense, each kind's recency, and the recurrent units.
CONTEXT = ("bias", "foe_in_sight", "foe_near", "threat", "weapon_ready", "chasing")
SENSE_NUMBERS = ("{}", "last_{}", "rising_{}")
# The rest are these, and these of each kind.
DETAILS = ("speed", "wall_ahead")
KIND_DETAILS = ("sees", "near", "facing")
# The second layer's outputs: these, a score for a ray that shows each kind, and then three weights for each arrow.
WEIGHTS = ("rays", "far", "close", "clear", "opening", "veer", "circle", "skirt", "glance")
ARROW_WEIGHTS = ("push", "lure", "aim")
RAYS, FAR, CLOSE, CLEAR, OPENING, VEER, CIRCLE, SKIRT, GLANCE = range(len(WEIGHTS))
N_ARROWS, N_CONTEXT, N_WEIGHTS = len(ARROWS), len(CONTEXT), len(WEIGHTS)

MAX_FOLLOWED = MAX_KINDS - N_KINDS + 2  # foes, friends and the world's own kinds
MAX_ARROWS = N_ARROWS + 3 * MAX_FOLLOWED + MAX_SENSES // 2
FADING = 0.99  # the share of a kind's recency that is left after a decision without it
PACES = 4  # the recurrent units take turns at these: each is a quarter as fast as the one before
TRUST, AGILITY = 0.75, 0.25  # with which it tracks a foe
CLOSE_BY = 3.5  # cells within which things of a kind add to its `close` arrow
EARS = 1.5  # how much a shot that it hears counts for, beside its route
MARGIN = 2  # rays on each side that a ray's score takes in

# The params are a BUILD, this, the first layer and the second. A layer has a row of whole lanes for each source.
SHAPE = record(
    lead="f8",  # these three make the aim at a foe, beside the way to it
    drift="f8",
    sway="f8",
    followed="i8",
    senses="i8",
    pairs="i8",  # of senses that are a vector
    hidden="i8",
    outputs="i8",  # the actions that are not motion
    arrows="i8",
    context="i8",
    numbers="i8",
    first_width="i8",
    second_width="i8",
    places_at="i8",  # where in its memory it keeps a memory of places, or 0
    armed="?",
    hears="?",
    sense_places=("i1", MAX_SENSES),  # of those that it weighs, and then of the two of hearing
    pair_places=("i1", MAX_SENSES),
    output_places=("i1", MAX_ACTIONS),
)
BUILD_SIZE, HEAD_SIZE = floats_in(BUILD), floats_in(BUILD, SHAPE)

# The memory is this, then the numbers, and then the outputs of each layer and any memory of places.
STATE = record(
    percept=PERCEPT,
    push="c16",
    aim="c16",
    tracks=(TRACK, MAX_FOLLOWED),
    arrows=("c16", MAX_ARROWS),
    ranges=("f8", MAX_RAYS + LANES),  # how far each ray last went before a wall, from MARGIN on
    scores=("f8", MAX_RAYS),
)
STATE_SIZE = floats_in(STATE)


@kernel
def act(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    build, shape = as_records(params, BUILD)[0], as_records(params[BUILD_SIZE:], SHAPE)[0]
    state, first_layer = as_records(memory, STATE)[0], params[HEAD_SIZE:]
    numbers = memory[STATE_SIZE:]
    outputs = numbers[nonnegative(shape.numbers) :]
    weights = outputs[nonnegative(shape.first_width) :]
    seen = perceive(state.percept, build, view, TRUST, AGILITY)
    _encode_body(state, build, shape, view, numbers)
    _encode_kinds(state, shape, view, seen, numbers)
    if shape.places_at:
        _encode_route(state, as_records(memory[nonnegative(shape.places_at) :], PLACES)[0], view, numbers)
    if shape.hears:
        _heed(state, shape, view, numbers)
    _layer(numbers, shape.numbers, first_layer, shape.first_width, outputs)
    for index in range(shape.hidden):
        at, pace = nonnegative(shape.context - shape.hidden + index), 1 / (1 << 2 * (index % PACES))
        numbers[at] += pace * (tanh(outputs[index]) - numbers[at])
    for index in range(shape.outputs):
        set_action(view, action, shape.output_places[index], tanh(outputs[nonnegative(shape.hidden) + index]))
    second_layer = first_layer[nonnegative(shape.numbers * shape.first_width) :]
    _layer(numbers, shape.context, second_layer, shape.second_width, weights)
    _combine(state, build, shape, view, weights)
    steer(state.percept, build, state.aim, state.push, action)


@inline
def _encode_body(state: Record, build: Record, shape: Record, view: View, numbers: np.ndarray) -> None:
    percept, arrows = state.percept, state.arrows
    foe, ahead = percept.tracks[FOE], percept.ahead
    arrows[0], arrows[1], arrows[2] = ahead, limited(scaled(percept.velocity, 1 / build.speed), 2.0), percept.walls
    arrows[3], arrows[4] = unit(foe.place), limited(scaled(foe.velocity, 1 / build.speed), 1.0)
    arrows[5] = swerve(percept)
    numbers[0], numbers[1] = 1.0, foe.seen > 0 and foe.lost == 0
    numbers[2] = build.sight / (build.sight + 2 * size(foe.place)) * 2 - 1 if foe.seen else 0.0
    numbers[3], numbers[4] = size(arrows[5]), weapon_ready(view)
    for place in range(shape.senses):
        value, at = own_sense(view, shape.sense_places[place]), N_CONTEXT + 3 * place
        value = 2 * value / (1 + abs(value))
        numbers[at + 2] = 1.0 if value > numbers[at] else -1.0 if value < numbers[at] else 0.0
        numbers[at], numbers[at + 1] = value, value if value else numbers[at + 1]
    for pair in range(shape.pairs):
        way = complex(own_sense(view, shape.pair_places[2 * pair]), own_sense(view, shape.pair_places[2 * pair + 1]))
        arrows[nonnegative(N_ARROWS + 3 * shape.followed + pair)] = limited(way, 1.0) * ahead
    details = numbers[nonnegative(shape.context) :]
    details[0], details[1] = size(arrows[1]), -(percept.walls * ahead.conjugate()).real


@inline
def _encode_kinds(state: Record, shape: Record, view: View, seen: Pixels, numbers: np.ndarray) -> None:
    """Follow the nearest thing of each kind, and keep its place when it goes out of sight."""
    percept, (forward, right) = state.percept, moved(view)
    shift, spin = complex(forward, right) * percept.ahead, percept.spin
    for index in range(shape.followed):
        kind, track = followed_kind(index), state.tracks[index]
        found, place = find(view, seen, kind, track, spin)
        track.place = place if found else track.place - shift if track.seen else track.place
        track.seen |= found
        way, nothing, at = unit(track.place), complex(0.0, 0.0), N_ARROWS + 3 * index
        state.arrows[at], state.arrows[at + 2] = (way, nothing) if found else (nothing, way)
        state.arrows[at + 1] = scaled(push_from(view, seen, kind, CLOSE_BY, spin), -1.0) if found else nothing
        at = nonnegative(N_CONTEXT + 3 * shape.senses + index)
        numbers[at] = 1.0 if found else FADING * numbers[at] if numbers[at] > 0.01 else 0.0
        details, distance = numbers[nonnegative(shape.context + 2 + 3 * index) :], size(track.place)
        details[0], details[1] = found, 4 / (2 + distance * distance) if track.seen else 0.0
        details[2] = (way * percept.ahead.conjugate()).real if found else 0.0


@inline
def _encode_route(state: Record, places: Record, view: View, numbers: np.ndarray) -> None:
    foe, ahead = state.percept.tracks[FOE], state.percept.ahead
    if numbers[1]:
        place = foe.place * ahead.conjugate()
        head_for(places, view, place.real, place.imag)
    forward, right = find_route(places, view)
    state.arrows[6], numbers[5] = complex(forward, right) * ahead, places.chasing > 0 and not foe.seen


@inline
def _heed(state: Record, shape: Record, view: View, numbers: np.ndarray) -> None:
    """A shot that it hears, with no foe in sight, draws its route that way. So ears need no genes."""
    forward, right = shape.sense_places[shape.senses], shape.sense_places[shape.senses + 1]
    heard = complex(own_sense(view, forward), own_sense(view, right)) * state.percept.ahead
    route = state.arrows[6] if shape.places_at else complex(0.0, 0.0)
    state.arrows[6] = route if numbers[1] else unit(route + scaled(heard, EARS))


@inline
def followed_kind(index: int) -> int:
    return Kind.FOE.value if index == 0 else Kind.FRIEND.value if index == 1 else N_KINDS + index - 2


@inline
def _layer(sources: np.ndarray, count: int, weights: np.ndarray, width: int, results: np.ndarray) -> None:
    for at in range(0, width, LANES):
        total = splat(0.0)
        for source in range(count):
            total = total + sources[source] * load(weights, source * width + at)
        store(results, at, total)


@inline
def _combine(state: Record, build: Record, shape: Record, view: View, weights: np.ndarray) -> None:
    arrows, quarter = state.arrows, complex(0.0, 1.0)
    push = (scaled(arrows[0], weights[VEER]) + scaled(arrows[3], weights[CIRCLE])) * quarter
    push += scaled(arrows[2], weights[SKIRT]) * quarter
    lure, aim = complex(0.0, 0.0), scaled(arrows[0], weights[GLANCE]) * quarter
    of_arrows = weights[N_WEIGHTS + MAX_KINDS :]
    for index in range(shape.arrows):
        push += scaled(arrows[index], of_arrows[3 * index])
        lure += scaled(arrows[index], of_arrows[3 * index + 1])
        aim += scaled(arrows[index], of_arrows[3 * index + 2])
    state.push = limited(push + scaled(_best_way(state, build, shape, view, lure, weights), weights[RAYS]), 1.0)
    if shape.armed and state.percept.tracks[FOE].seen:
        aim = (
            arrows[3] + scaled(arrows[4], shape.lead) + scaled(arrows[1], shape.drift) + scaled(state.push, shape.sway)
        )
    else:
        aim += state.push
    state.aim = aim


@inline
def _best_way(state: Record, build: Record, shape: Record, view: View, lure: complex, weights: np.ndarray) -> complex:
    """The mean of the rays' directions, each weighted by about (2 × its score)⁴, or the inverse if that is below 0."""
    (kinds, distances, count), (across, down) = retina_in_lanes(view), ray_directions(view)
    ranges, spin = state.ranges, state.percept.spin
    for at in range(0, count, LANES):
        now = minimum(load(distances, at) / build.sight, 1.0)
        store(ranges, MARGIN + at, now)
    for ray in range(MARGIN):
        ranges[ray] = ranges[count + ray if build.ring else MARGIN]
        ranges[MARGIN + count + ray] = ranges[MARGIN + ray if build.ring else MARGIN + count - 1]
    lure, of_kinds = lure * spin.conjugate(), load(weights, N_WEIGHTS)
    for at in range(0, count, LANES):
        far, left, right = load(ranges, MARGIN + at), load(ranges, MARGIN + at - 1), load(ranges, MARGIN + at + 1)
        beside = minimum(left, right)
        clear = minimum(minimum(beside, far), minimum(load(ranges, at), load(ranges, 2 * MARGIN + at)))
        close = 1 / (1 + build.sight * far)
        score = lure.real * load(across, at) + lure.imag * load(down, at) + weights[FAR] * far + weights[CLOSE] * close
        score = score + weights[CLEAR] * clear + weights[OPENING] * maximum(far - beside, 0.0)
        score = score + _by_kind(of_kinds, load(kinds, at)) * (0.25 + 2 * close)
        score = minimum(maximum(score, -1e3), 1e3)
        weight = score + square_root(score * score + 1)
        store(state.scores, at, (weight * weight) * (weight * weight))
    x = y = total = 0.0
    for ray in range(count):
        weight = state.scores[ray]
        x, y, total = x + weight * across[ray], y + weight * down[ray], total + weight
    return scaled(complex(x, y) * spin, 1 / total)


@inline
def _by_kind(weights: Vector, kinds: Vector) -> Vector:
    """Looking up reals is slow, and most rays show a wall or nothing."""
    if bits(kinds > Kind.OBSTACLE.value):
        return lookup(weights, kinds & MAX_KINDS - 1)
    return where(kinds == Kind.EMPTY.value, weights[0], splat(weights[1]))
