"""The way in for a game that moves its own bodies, in its own units and at any frame rate.

A mind's `drive` calls `begin_frame`, then `obey` if a decision is due, and then `end_frame`.
"""

import math

from controllers.export.interface import ARMED, FEELS_MOVES, INTERVAL, OCTAGON, OWN_ACTIONS, Action
from controllers.export.kit.bodies import TICKS_PER_SECOND, cool_down, push, spawn, steer
from controllers.export.kit.cell_motion import choose_bite
from controllers.export.kit.continuous_motion import accelerate
from controllers.export.kit.fair_play import count_tick
from controllers.export.kit.level import BITE_DAMAGE, HEARING, NOBODY, REACTS, Level, Thing, is_wall, uniform

if OCTAGON:
    from controllers.export.kit.cell_motion import launch
else:
    from controllers.export.kit.continuous_motion import launch

__all__ = ["Intent", "make_thing", "set_position"]

BITES = OCTAGON and BITE_DAMAGE > 0
LONGEST_FRAME = 0.25  # seconds. A longer one counts as this
BLOCKED = 0.25  # a body that goes less than this share of its way along an axis has met something

BAD_TILE_SIZE = "Set the level's tile size to the width of a tile in your game's units, such as 16 for 16 pixels."
BAD_START = (
    "A body starts in a wall or outside the level. Give the position of its middle from the level's top left corner, "
    "with y growing downward, in the same units as the level's tile size."
)
BAD_FRAME_TIME = "A frame's time must be in seconds, such as 0.016. Divide milliseconds by 1000."
BAD_SPEED = (
    "A body moves far faster or slower than it wants to. Its velocity is in your game's units a second, "
    "so each frame must move it by that velocity times the frame's seconds."
)


class Intent:
    """What a body wants to do on this frame, in the game's own units."""

    vx: float  # its velocity, in units a second
    vy: float
    heading: float  # degrees clockwise from east
    fire: bool  # whether a shot leaves now
    shot_x: float  # where that shot starts. It is aimed from there, and not from the body's middle
    shot_y: float
    shot_vx: float  # the shot's velocity, in units a second
    shot_vy: float
    if BITES:
        victim: int  # the index among the level's things of the foe that it bites now, or NOBODY
    if OWN_ACTIONS:
        action: Action  # its last decision, with the world's own actions


class DriveState:
    """A mind's clock, which turns frames into ticks, and what it has noticed of the game's units."""

    intent: Intent
    has_started: bool
    ticks_due: float
    wait: int  # ticks until the next decision
    from_x: float  # where the body was at its last tick
    from_y: float
    elapsed: float  # ticks of the game's time since then
    has_short_frames: bool
    long_frames: int
    doubts: int  # ticks on which the body's speed was far out, less those on which it was right


def halt(level: Level, message: str) -> None:
    """Report a mistake once. Every body that is driven in the level then stands still."""
    if not level.halted:
        level.halted = True
        raise ValueError(message)


def set_position(level: Level, thing: Thing, x: float, y: float) -> None:
    """Say where the middle of a thing is, in the game's units."""
    if level.tile_size > 0:
        thing.x, thing.y = x / level.tile_size, y / level.tile_size
    else:
        halt(level, BAD_TILE_SIZE)


def make_thing(level: Level, kind: int, x: float, y: float, team: int) -> Thing:
    """Return a body, a missile or another thing at a position in the game's units. Add it to the level's things."""
    thing = spawn(0.0, 0.0, team)
    thing.kind = kind
    set_position(level, thing, x, y)
    return thing


def start_driving(level: Level, state: DriveState, body: Thing) -> None:
    state.has_started = True
    state.ticks_due = -uniform(level, 0.0, INTERVAL)  # so that bodies decide on different frames
    if FEELS_MOVES:
        body.decided_x, body.decided_y = body.x, body.y
    is_inside = 0 <= body.x < level.width and 0 <= body.y < level.height
    if not is_inside or is_wall(level, math.floor(body.x), math.floor(body.y)):
        halt(level, BAD_START)


def check_frame_time(level: Level, state: DriveState, seconds: float) -> None:
    """Any frame may be long, but if all of the first few last a second, they are milliseconds."""
    state.has_short_frames = state.has_short_frames or 0 < seconds < 1
    if seconds >= 1 and not state.has_short_frames:
        state.long_frames += 1
    if state.long_frames >= 3 or not seconds >= 0:
        halt(level, BAD_FRAME_TIME)


def check_speed(level: Level, state: DriveState, along: float, aside: float) -> None:
    """The body went these shares of the way that it wanted: along that way, and to one side of it.

    A wall stops a body or turns it aside. Wrong units keep its direction, and scale its speed.
    """
    if along > 4 or (0.001 < along < 0.1 and abs(aside) < 0.2 * along):
        state.doubts += 1
    elif BLOCKED < along < 2:
        state.doubts = max(state.doubts - 1, -1000)
    if state.doubts >= 20:
        halt(level, BAD_SPEED)


def feel_motion(level: Level, state: DriveState, body: Thing) -> None:
    """Compare how a body has moved since its last tick with how it wanted to. It loses its speed into what it met."""
    went_x, went_y = body.x - state.from_x, body.y - state.from_y
    meant_x, meant_y = body.vx * state.elapsed, body.vy * state.elapsed
    square = meant_x * meant_x + meant_y * meant_y
    if square > 0.0001:
        along, aside = went_x * meant_x + went_y * meant_y, went_y * meant_x - went_x * meant_y
        check_speed(level, state, along / square, aside / square)
    if went_x * meant_x < BLOCKED * meant_x * meant_x:
        body.vx = 0.0
    if went_y * meant_y < BLOCKED * meant_y * meant_y:
        body.vy = 0.0
    state.from_x, state.from_y, state.elapsed = body.x, body.y, 0.0


def begin_frame(level: Level, state: DriveState, body: Thing, x: float, y: float, seconds: float) -> bool:
    """Take in a body's position and the frame's time. Return whether a decision is due."""
    state.intent.fire = False
    if BITES:
        state.intent.victim = NOBODY
    set_position(level, body, x, y)
    check_frame_time(level, state, seconds)
    if not state.has_started:
        start_driving(level, state, body)
    if level.halted or body.gone:
        return False
    state.ticks_due += min(seconds, LONGEST_FRAME) * TICKS_PER_SECOND
    if state.ticks_due > 0:
        feel_motion(level, state, body)
    state.elapsed += seconds * TICKS_PER_SECOND
    return state.ticks_due > 0 and state.wait <= 0


def obey(level: Level, state: DriveState, body: Thing, action: Action) -> None:
    """Carry out a decision, within the limits of the body's role."""
    state.wait = max(state.wait + INTERVAL, 1)
    if OWN_ACTIONS:
        state.intent.action = action
    if not ARMED:
        steer(body, action)
    elif steer(body, action):
        missile = launch(level, body)
        scale = level.tile_size * TICKS_PER_SECOND
        state.intent.fire = True
        state.intent.shot_x, state.intent.shot_y = level.tile_size * missile.x, level.tile_size * missile.y
        state.intent.shot_vx, state.intent.shot_vy = scale * missile.vx, scale * missile.vy


def end_frame(level: Level, state: DriveState, body: Thing) -> None:
    """Play the ticks that begin in this frame, all but their motion, and fill in the intent."""
    intent = state.intent
    while state.ticks_due > 0:
        state.ticks_due -= 1
        state.wait -= 1
        cool_down(body)
        if REACTS or HEARING:
            count_tick(body)
        if OCTAGON:
            push(body)
        else:
            accelerate(body)
        if BITES:
            victim = choose_bite(level, body)
            intent.victim = max(intent.victim, victim)
    scale = 0.0 if level.halted or body.gone else level.tile_size * TICKS_PER_SECOND
    intent.vx, intent.vy, intent.heading = scale * body.vx, scale * body.vy, body.heading
