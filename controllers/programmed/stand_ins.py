"""Stand-ins for a person: five styles of play, by which enemies are judged.

Each uses only the senses, finds its way with a memory of places, and acts on the foes that it saw a quarter of a
second ago, which is too late to dodge a shot. They are the judges, so a change may only make them stronger.
"""

import math
from typing import Annotated, ClassVar, Literal, get_args

import numpy as np
from pydantic import Field

from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint
from controllers.programmed import exported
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
    toward,
    unit,
)
from gridvision import (
    PLACES,
    Controller,
    Design,
    Kind,
    PlaceMap,
    Record,
    Spec,
    View,
    angle_of,
    as_records,
    clamp,
    episode_noise,
    find_route,
    floats_in,
    head_for,
    inline,
    kernel,
    look,
    moved,
    noise,
    record,
    retina,
)
from gridvision.controller import as_floats
from gridvision.senses import coarse_retina, ray_direction
from gridvision.settings import worded

Style = Literal["explorer", "camper", "kiter", "rusher", "hider"]
STYLES: tuple[str, ...] = get_args(Style)
ARMED_STYLES = STYLES[:-1]
EXPLORER, CAMPER, KITER, RUSHER, HIDER = range(len(STYLES))

DELAY = 5  # ticks: a quarter of a second
TRUST, AGILITY = 0.8, 0.3  # with which it tracks a foe
LEAD = 0.25  # the share of a foe's motion that it allows for. More misses a foe that has turned since
REVERSING = 0.025  # the chance at each decision that it starts to circle the other way
PURSUIT = 4  # decisions for which it fights a foe that it has lost sight of
RANGES = np.array([0.75, 0.0, 0.95, 0.15, 0.0])  # the share of its sight that each style keeps between it and a foe
CLOSE = 0.5  # the push of a friend, from 0 to 1, above which it steps aside
FLIGHT = 25  # decisions for which a hider runs from a foe that it can no longer see

PLAN = record(delay="i8", armed="?", n_styles="i8", styles=("i8", len(STYLES)))  # `delay` is in decisions
BUILD_SIZE = floats_in(BUILD)

# What it saw at one decision. Places are from where it started.
GLIMPSE = record(place="c16", velocity="c16", seen="?", lost="i8")
STATE = record(
    percept=PERCEPT,
    glimpses=(GLIMPSE, DELAY + 1),
    decisions="i8",
    place="c16",
    corner="c16",  # the way in which it looks for one
    threat="c16",  # where it last saw a foe
    fleeing="i8",
    circling="f8",
    places=PLACES,
)


@kernel
def play(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    build, plan = as_records(params, BUILD)[0], as_records(params[BUILD_SIZE:], PLAN)[0]
    state = as_records(memory, STATE)[0]
    percept, style = state.percept, plan.styles[int(episode_noise(view) * plan.n_styles)]
    style = style if plan.armed or style == HIDER else RUSHER  # it can only bite
    glimpse = _glimpse(state, build, plan, view)
    if state.circling == 0:
        state.circling, state.corner = 1.0 if noise(view) < 0.5 else -1.0, toward(45 + 90 * math.floor(4 * noise(view)))
    if noise(view) < REVERSING:
        state.circling = -state.circling
    velocity = scaled(limited(glimpse.velocity, build.speed), LEAD)
    foe = glimpse.place + scaled(velocity, plan.delay * build.interval) - state.place
    fighting = glimpse.seen and glimpse.lost <= PURSUIT
    if glimpse.seen and glimpse.lost == 0:
        state.threat, state.fleeing, last = (
            glimpse.place,
            FLIGHT,
            (glimpse.place - state.place) * percept.ahead.conjugate(),
        )
        if style != CAMPER and style != HIDER:
            head_for(state.places, view, last.real, last.imag)
    if style in (CAMPER, HIDER):
        push = _hide(state, build, view) if style == HIDER and state.fleeing else _take_corner(state, build, view)
        aim = -state.corner * toward(40 * math.floor(state.decisions / 6 % 3 - 1))
    else:
        forward, right = find_route(state.places, view)
        aim = route = complex(forward, right) * percept.ahead
        push = _fight(state, build, view, style, foe) if fighting else _pass_by(percept, build, view, route)
        if style == RUSHER and fighting:
            push = unit(push + route)
    if fighting and style != HIDER:
        aim, action.shoot = intercept(unit(foe), velocity, SHOT_SPEED * build.speed), 1.0
    steer(percept, build, aim, push, action)


@inline
def _glimpse(state: Record, build: Record, plan: Record, view: View) -> Record:
    """Look, and return what was seen a while ago."""
    percept, (forward, right) = state.percept, moved(view)
    perceive(percept, build, view, TRUST, AGILITY)
    state.place += complex(forward, right) * percept.ahead
    foe, now = percept.tracks[FOE], state.glimpses[state.decisions % (plan.delay + 1)]
    now.place, now.velocity = state.place + foe.place, foe.velocity
    now.seen, now.lost = foe.seen > 0, foe.lost
    state.decisions += 1
    return state.glimpses[state.decisions % (plan.delay + 1)]


@inline
def _at_pace(percept: Record, build: Record, way: complex) -> complex:
    """The push that soonest makes its velocity a brisk one along a way."""
    return unit(way - scaled(percept.velocity, 0.7 / build.speed))


@inline
def _pass_by(percept: Record, build: Record, view: View, way: complex) -> complex:
    """Keep to the right of a friend who is in the way, or two that met head on would push for ever."""
    friends = push_from(view, coarse_retina(view), Kind.FRIEND.value, build.sight, percept.spin)
    in_the_way = max(-(friends * way.conjugate()).real - CLOSE, 0.0)
    return _at_pace(percept, build, way * complex(1.0, 4 * in_the_way) if in_the_way else way)


@inline
def _fight(state: Record, build: Record, view: View, style: int, foe: complex) -> complex:
    """Circle the foe, at the range of its style."""
    way = unit(foe)
    aside = way * complex(0.0, state.circling)
    if (state.percept.walls * aside.conjugate()).real < -0.45:
        state.circling, aside = -state.circling, -aside
    closing = clamp(0.3 * (size(foe) - RANGES[style] * build.sight), -1.5, 1.5)
    return _open_way(state, build, view, unit(aside + scaled(way, closing)))


@inline
def _hide(state: Record, build: Record, view: View) -> complex:
    """Run from the foe, and a little to one side, which soon puts a wall between them."""
    away = unit(state.place - state.threat)
    way = _open_way(
        state,
        build,
        view,
        unit(away * complex(1.0, 0.4 * state.circling) + scaled(state.percept.velocity, 1 / build.speed)),
    )
    state.fleeing, state.corner = (
        state.fleeing - 1,
        complex(math.copysign(0.5**0.5, way.real), math.copysign(0.5**0.5, way.imag)),
    )
    return _at_pace(state.percept, build, way)


@inline
def _take_corner(state: Record, build: Record, view: View) -> complex:
    """Keep on one diagonal, sliding along any wall, until walls stop it both ways."""
    across, down = complex(state.corner.real, 0.0), complex(0.0, state.corner.imag)
    way = scaled(across, _room(state, build, view, across) > 1.5) + scaled(down, _room(state, build, view, down) > 1.5)
    return limited(scaled(unit(way), 1.5) - scaled(state.percept.velocity, 1 / build.speed), 1.0)


@inline
def _room(state: Record, build: Record, view: View, way: complex) -> float:
    """How far it could go along a way. What it cannot see counts as open."""
    ahead = way * state.percept.ahead.conjugate()
    kind, distance = look(view, angle_of(ahead.real, ahead.imag))
    return distance if kind == Kind.OBSTACLE else build.sight


@inline
def _open_way(state: Record, build: Record, view: View, wish: complex) -> complex:
    """The ray that is nearest to a wish, and has room along it. An eye that sees only ahead must trust to luck."""
    if not build.ring:
        return wish
    (kinds, distances), best, most = retina(view), wish, -math.inf
    for ray in range(len(kinds)):
        x, y = ray_direction(view, ray)
        room = min(distances[ray], 4.0) if kinds[ray] == Kind.OBSTACLE else 4.0
        merit = x * wish.real + y * wish.imag + 0.35 * room
        if merit > most:
            best, most = complex(x, y), merit
    return best


def mind(params: np.ndarray, memory: np.ndarray) -> list[PlaceMap]:
    return [PlaceMap.of(as_records(memory, STATE)[0]["places"])]


def _stand_in(spec: Spec, styles: tuple[str, ...]) -> Controller:
    numbers = [STYLES.index(style) for style in styles]
    plan = as_floats(PLAN, -(-DELAY // spec.interval), spec.armed, len(numbers), np.resize(numbers, len(STYLES)))
    params = np.concatenate([build_of(spec), plan])[np.newaxis]
    return Controller(play, memory=floats_in(STATE), decode=lambda _: params, mind=mind)


class StandIn(Design):
    style: ClassVar[Style]

    def build(self, spec: Spec) -> Controller:
        return _stand_in(spec, (self.style,))


class Explorer(StandIn):
    """Searches the level, and fights what it meets."""

    style: ClassVar = "explorer"

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint | None:
        if not spec.armed:  # it then plays as the rusher
            return None
        tracking = {"trust": TRUST, "agility": AGILITY, "lead": LEAD, "pursuit": PURSUIT}
        senses = sense_fields.HEADING, *sense_fields.PLACE, *sense_fields.MOVED, *sense_fields.RANDOM
        return Blueprint(
            title="The programmed explorer",
            logic=exported,
            given={"GLIMPSES": -(-DELAY // spec.interval) + 1},
            brain=tracking | {"reversing": REVERSING, "distance": RANGES[EXPLORER], "close": CLOSE},
            senses=sense_fields.usual(spec) + senses,
            kinds=range(1, spec.n_kinds),
        )


class Camper(StandIn):
    """Takes a corner, and shoots what appears."""

    style: ClassVar = "camper"


class Kiter(StandIn):
    """Searches the level, and backs away while it shoots."""

    style: ClassVar = "kiter"


class Rusher(StandIn):
    """Searches the level, and closes in on what it meets."""

    style: ClassVar = "rusher"


class Hider(StandIn):
    """Gets out of sight, and never fires."""

    style: ClassVar = "hider"


class Players(Design):
    """Plays as one of the five stand-ins for a person, chosen at random for each episode."""

    styles: Annotated[tuple[Style, ...], Field(min_length=1, max_length=len(STYLES))] = worded(
        STYLES, "The stand-ins to choose from.", f"a list of some of {', '.join(STYLES)}"
    )

    def build(self, spec: Spec) -> Controller:
        return _stand_in(spec, self.styles)
