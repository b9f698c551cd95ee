"""The whole game as one vector, for a centralised critic."""

import math

import numpy as np
from gymnasium import spaces

from gridvision.engine.game import Game
from gridvision.engine.match import Match

MOST_HEALTH = 2**31

_BODY = ("x", "y", "vx", "vy", "ahead_x", "ahead_y", "health", "ready")
_THING = ("x", "y", "present")
_MISSILE = ("x", "y", "vx", "vy", "role", "ticks_left")


def state_space_of(match: Match) -> spaces.Box:
    world, (height, width) = match.world, match.levels.largest
    far, ticks = math.hypot(height, width), world.max_ticks()
    bounds = {"x": (0, width), "y": (0, height), "vx": (-far, far), "vy": (-far, far), "ticks_left": (0, ticks)}
    bounds |= {"ahead_x": (-1, 1), "ahead_y": (-1, 1), "health": (0, MOST_HEALTH), "role": (0, len(world.role_teams()))}
    things = sum(world.counts().get(kind, 1) for kind in world.kinds)
    names = _BODY * len(world.body_roles()) + _THING * things + _MISSILE * int(world.max_missiles())
    low, high = np.array([(0, ticks), *(bounds.get(name, (0, 1)) for name in names)], np.float64).T
    return spaces.Box(low, high, dtype=np.float64)


def state_of(game: Game, space: spaces.Box) -> np.ndarray:
    """The tick, and then each body, each thing and each place for a missile. A place that is not in use is zeros."""
    state = game.state
    bodies, things, missiles = (
        np.column_stack([records[name] for name in names])
        for records, names in ((state.bodies, _BODY), (state.things, _THING), (state.missiles, _MISSILE))
    )
    missiles[state.status.n_missiles :] = 0
    vector = np.concatenate([[state.status.tick], bodies.ravel(), things.ravel(), missiles.ravel()])
    return vector.clip(space.low, space.high)
