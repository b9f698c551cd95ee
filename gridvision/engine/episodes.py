"""The episode loop, the same for every world and controller, and for evolving, watching and playing.

Its functions are passed in as addresses, so it is compiled once for a world. Run as plain Python, it takes the
functions themselves, and that is how an uncompiled controller or world plays exactly the same game.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gridvision.engine.behaviour import may_see_foe
from gridvision.engine.level import Packed
from gridvision.jit.intrinsics import as_row, nonnegative
from gridvision.jit.kernels import call, inline, kernel
from gridvision.jit.records import CACHE_LINE
from gridvision.jit.references import unpack
from gridvision.jit.simd import prefetch
from gridvision.physics.rng import next_u64
from gridvision.physics.state import NOBODY, WorldState
from gridvision.physics.weapons import remove_missile
from gridvision.sight.eye import View, hand_on

Params = tuple[np.ndarray, ...]  # for each role, a row for each of its players
MOST_FETCHED = 512  # floats of a row


class NotANumberError(ArithmeticError):
    """A controller put NaN or infinity into an action."""


class Callbacks(NamedTuple):
    """Who does what in a game, and with what memory. It goes to a kernel as a plain tuple, which is faster."""

    reset: Any
    advance: Any
    inspect: Any  # `inspect_state`, or 0 for a world that needs no watching
    note_decision: Any  # these two count behaviour, and are 0 unless that is asked for
    note_moves: Any
    note_contact: Any  # 0 unless contact is all that is asked for
    acts: tuple[Any, ...]  # by role
    memory_sizes: tuple[int, ...]
    memory: np.ndarray  # a row for each body
    heap: np.ndarray
    blank: np.ndarray
    footprints: np.ndarray
    n_facts: int  # floats at the start of the heap
    n_kinds: int
    max_ticks: int
    action_limits: np.ndarray  # as the level has them


@kernel
def play_batch(
    given: Packed,
    state: Packed,
    sights: Packed,
    params: Params,
    picks: np.ndarray,
    seeds: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    """Play an episode for each seed. Its `picks` are the row of params that plays: for each role, or for each body."""
    callbacks, world = Callbacks(*given), unpack(WorldState, state)
    view = unpack(View, sights)
    for episode in range(len(seeds)):
        begin_episode(callbacks, world, seeds[episode])
        while not world.status.over:
            think_all(callbacks, world, view, sights[0], params, picks[episode])
            advance_world(callbacks, world)
        outcome = outcomes[episode]
        for fact in range(callbacks.n_facts):
            outcome[fact] = callbacks.heap[fact]
        outcome[callbacks.n_facts], outcome[callbacks.n_facts + 1] = world.status.tick, world.status.steps
        if len(outcome) > callbacks.n_facts + 2:
            outcome[callbacks.n_facts + 2] = world.status.seers


@kernel
def begin(given: Packed, state: Packed, seed: np.uint64) -> None:
    begin_episode(Callbacks(*given), unpack(WorldState, state), seed)


@kernel
def step(
    given: Packed, state: Packed, sights: Packed, params: Params, picks: np.ndarray, think: bool, advance: bool
) -> None:
    """Play a tick, or either half of one: the controllers choose, and then the world moves."""
    callbacks, world = Callbacks(*given), unpack(WorldState, state)
    if think:
        think_all(callbacks, world, unpack(View, sights), sights[0], params, picks)
    if advance:
        advance_world(callbacks, world)


@inline
def begin_episode(callbacks: Callbacks, world: WorldState, seed: np.uint64) -> None:
    status, bodies, heap = world.status, world.bodies, callbacks.heap
    for index in range(len(bodies)):
        world.occupants[bodies[index].cell] = NOBODY
    for index in range(len(heap)):
        heap[index] = callbacks.blank[index]
    status.rng_state = status.seed = seed
    status.rng_state = next_u64(status)
    for index in range(len(bodies)):
        bodies[index].rng_state, bodies[index].newborn = next_u64(status), True
    call(callbacks.reset, (world,))
    _settle(callbacks, world)


@inline
def think_all(
    callbacks: Callbacks, world: WorldState, view: View, eyes: np.ndarray, params: Params, picks: np.ndarray
) -> None:
    status, by_body = world.status, len(picks) > len(params)
    status.n_listed = 0
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.thinks:
            role, action = nonnegative(body.role), world.actions[index]
            view = hand_on(view, eyes, index)
            body.moved_x, body.moved_y = body.x - body.decided_x, body.y - body.decided_y
            body.decided_x, body.decided_y = body.x, body.y
            values, total = as_row(action), 0.0
            for slot in range(len(values)):
                values[slot] = 0.0
            status.acting = index
            memory = callbacks.memory[index][: nonnegative(callbacks.memory_sizes[role])]
            own = params[role][nonnegative(picks[index if by_body else role])]
            if by_body:  # A crowd's params do not fit in the cache. They can be on their way while the body looks.
                _fetch(own)
                _fetch(memory)
            call(callbacks.acts[role], (own, memory, view, action))
            for slot in range(len(values)):
                total += values[slot]
            if not math.isfinite(total):
                raise NotANumberError
            if callbacks.note_decision:
                call(callbacks.note_decision, (callbacks.heap, view, action))
            elif callbacks.note_contact and not status.seers >> role & 1 and may_see_foe(view):
                call(callbacks.note_contact, (view,))
    status.acting = NOBODY


@inline
def _fetch(row: np.ndarray) -> None:
    for at in range(0, min(len(row), MOST_FETCHED), CACHE_LINE // 8):
        prefetch(row, at)


@inline
def advance_world(callbacks: Callbacks, world: WorldState) -> None:
    status = world.status
    status.tick += 1
    status.steps += status.n_playing
    if len(callbacks.action_limits):
        _limit_actions(world, callbacks.action_limits)
    call(callbacks.advance, (world,))
    status.over |= status.tick >= callbacks.max_ticks
    _settle(callbacks, world)


@inline
def _limit_actions(world: WorldState, limits: np.ndarray) -> None:
    for index in range(len(world.bodies)):
        role, values = nonnegative(world.bodies[index].role), as_row(world.actions[index])
        for slot in range(len(values) if role < len(limits) else 0):
            if abs(values[slot]) > limits[role, slot]:
                values[slot] = math.copysign(limits[role, slot], values[slot])


@inline
def _settle(callbacks: Callbacks, world: WorldState) -> None:
    """Tidy up after the world. Spent missiles go, and a new life has no memories."""
    if callbacks.inspect:
        call(callbacks.inspect, (world, callbacks.heap[: callbacks.n_facts], callbacks.n_kinds))
    if callbacks.note_moves:
        n_roles, width = len(callbacks.acts), world.cells.shape[1]
        call(callbacks.note_moves, (callbacks.heap, callbacks.footprints, world.bodies, n_roles, width))
    for index in range(world.status.n_missiles - 1, -1, -1):
        if world.missiles[index].ticks_left <= 0:
            remove_missile(world, index)
    n_playing = 0
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        playing = (body.health > 0) & (body.role < len(callbacks.acts))
        body.thinks &= playing
        n_playing += playing
        if body.newborn:
            body.newborn, body.decided_x, body.decided_y = False, body.x, body.y
            if body.role < len(callbacks.acts):
                for slot in range(callbacks.memory_sizes[body.role]):
                    callbacks.memory[index, slot] = 0.0
    world.status.n_playing, world.status.things_listed = n_playing, False
