"""The episode loop, the same for every world and controller, and for evolving, watching and playing.

Its functions are passed in as addresses, so it is compiled once. Run as plain Python, it takes the functions
themselves, and that is how an uncompiled controller plays exactly the same game.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gridvision.chance import roll
from gridvision.kernels import Record, call, inline, kernel
from gridvision.scene import MAX_FACTS, NOBODY, Scene
from gridvision.sight.eye import View, hand_on, look_from

TICKS, STEPS = MAX_FACTS, MAX_FACTS + 1  # an outcome is the world's facts, and then these two
OUTCOME_SIZE = MAX_FACTS + 2


class NotANumberError(ArithmeticError):
    """A controller put NaN or infinity into an action."""


class Cast(NamedTuple):
    """Who does what in a game. Pairs are indexed by side."""

    reset: Any
    advance: Any
    acts: tuple[Any, Any]
    memory_sizes: tuple[int, int]
    memory: np.ndarray  # a row for each body
    n_roles: int


@kernel
def play_batch(
    cast: Cast,
    scene: Scene,
    view: View,
    params: tuple[np.ndarray, np.ndarray],
    picks: np.ndarray,
    seeds: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    """Play an episode for each seed. `picks[episode, side]` is the row of that side's params that plays."""
    for episode in range(len(seeds)):
        players = params[0][picks[episode, 0]], params[1][picks[episode, 1]]
        _begin(cast, scene, seeds[episode])
        while not scene.status.over:
            _think(cast, scene, view, players)
            _advance(cast, scene)
        for fact in range(MAX_FACTS):
            outcomes[episode, fact] = scene.status.facts[fact]
        outcomes[episode, TICKS], outcomes[episode, STEPS] = scene.status.tick, scene.status.steps


@kernel
def begin(cast: Cast, scene: Scene, seed: np.uint64) -> None:
    _begin(cast, scene, seed)


@kernel
def step(
    cast: Cast, scene: Scene, view: View, players: tuple[np.ndarray, np.ndarray], think: bool, advance: bool
) -> None:
    """Play a tick, or either half of one: the controllers choose, and then the world moves."""
    if think:
        _think(cast, scene, view, players)
    if advance:
        _advance(cast, scene)


@inline
def _begin(cast: Cast, scene: Scene, seed: np.uint64) -> None:
    status = scene.status
    status.dice, status.goal, status.over = seed, NOBODY, False
    status.dice = roll(status)
    status.tick = status.steps = status.n_missiles = 0
    for fact in range(MAX_FACTS):
        status.facts[fact] = 0
    for index in range(len(scene.bodies)):
        scene.bodies[index].dice = roll(status)
        _clear(scene.actions[index])
    call(cast.reset, (scene,))
    _wipe_newborn(cast, scene)


@inline
def _think(cast: Cast, scene: Scene, view: View, players: tuple[np.ndarray, np.ndarray]) -> None:
    look_from(view.eye, 0)
    for index in range(len(scene.bodies)):
        body = scene.bodies[index]
        if body.thinks:
            action = scene.actions[index]
            _clear(action)
            hand_on(view.eye, index)
            memory = cast.memory[index][: cast.memory_sizes[body.side]]
            call(cast.acts[body.side], (players[body.side], memory, view, action))
            if not math.isfinite(action.forward + action.strafe + action.turn + action.shoot):
                raise NotANumberError


@inline
def _advance(cast: Cast, scene: Scene) -> None:
    steps = 0
    for index in range(len(scene.bodies)):
        steps += (scene.bodies[index].health > 0) & (scene.bodies[index].side < cast.n_roles)
    scene.status.tick += 1
    scene.status.steps += steps
    call(cast.advance, (scene,))
    _wipe_newborn(cast, scene)


@inline
def _wipe_newborn(cast: Cast, scene: Scene) -> None:
    for index in range(len(scene.bodies)):
        if scene.bodies[index].newborn:
            scene.bodies[index].newborn = False
            for slot in range(cast.memory.shape[1]):
                cast.memory[index, slot] = 0


@inline
def _clear(action: Record) -> None:
    action.forward = action.strafe = action.turn = action.shoot = 0.0
