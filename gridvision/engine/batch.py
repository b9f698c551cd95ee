"""Many games that are under way at once, each on its own level, and stepped in one call of a kernel.

Each is a row of some arrays, and the episode loop plays it where it lies. One role's bodies are played from outside.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from gridvision.controller import Controller
from gridvision.engine.episodes import Callbacks, advance_world, begin_episode, think_all
from gridvision.engine.game import Game
from gridvision.engine.level import Level, Packed
from gridvision.jit.intrinsics import as_records
from gridvision.jit.kernels import address, call, inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.references import unpack
from gridvision.jit.stash import STASH_BYTES, stash, unstash
from gridvision.physics.state import NOBODY, WorldState
from gridvision.sight.eye import View, look_from

PROGRESS = np.dtype(
    [
        ("seed", "u8"),
        ("begins", "?"),  # set to have the next step begin the episode with that seed, in place of a tick
        ("began", "?"),  # whether the last step did
        ("counted", "?"),  # whether the last tick changed any fact
        ("terminated", "?"),  # the bodies are dead for good, or no foes are left
        ("truncated", "?"),  # the game ended in any other way
    ],
    align=True,
)


class Rows(NamedTuple):
    """All that changes in some games, with a row for each. They may move between the levels of one world."""

    heaps: np.ndarray
    memories: np.ndarray
    occupants: np.ndarray
    progress: np.ndarray  # of PROGRESS
    outcomes: np.ndarray  # so far
    played: np.ndarray  # the same, when the bodies last played
    living: np.ndarray  # whether each of those bodies still plays

    @classmethod
    def like(cls, games: Sequence[Game], count: int, bodies: int) -> "Rows":
        """Room for so many games, on whichever of these games' levels."""
        outcomes, played = np.zeros((2, count, games[0].level.schema.outcome_size))
        return cls(
            np.zeros((count, max(len(game.storage.heap) for game in games))),
            np.zeros((count, *games[0].memory.shape)),
            np.full((count, max(len(game.state.occupants) for game in games)), NOBODY, games[0].state.occupants.dtype),
            np.zeros(count, PROGRESS),
            outcomes,
            played,
            np.zeros((count, bodies), bool),
        )


class Stage(Game):
    """A compiled game that lends its level and its eyes to rows. Each thread needs its own."""

    def __init__(self, level: Level, controllers: Sequence[Controller], params: Sequence[np.ndarray]) -> None:
        super().__init__(level, controllers)
        self._params, self._packed = tuple(row[np.newaxis] for row in params), (self._fast, *self.storage[:2])
        self._stash = np.empty(STASH_BYTES, np.uint8)
        self.address = self._stash.ctypes.data  # by which a kernel finds it, for as long as it lives
        _stash_stage(self.address, self._packed)

    def load(self, rows: Rows, row: int) -> Self:
        """Become a copy of one row's game."""
        heap, occupants = self.storage.heap, self.state.occupants
        heap[:], occupants[:] = rows.heaps[row, : len(heap)], rows.occupants[row, : len(occupants)]
        self.memory[:], self._seed = rows.memories[row], int(rows.progress["seed"][row])
        return self


class Batch(Stage):
    """A stage that also steps rows, each on its own stage of the same world and players."""

    def __init__(
        self,
        level: Level,
        controllers: Sequence[Controller],
        params: Sequence[np.ndarray],
        bodies: np.ndarray,
        observe: Any,
        example: np.ndarray,
    ) -> None:
        """After each step, the kernel `observe(view, memory, seen)` fills in an array like `example` for each body."""
        super().__init__(level, controllers, params)
        self._learners = bodies, not self.world.respawns, address(observe, self._view, self.memory[0], example)
        self._current = np.zeros(1, np.int64)

    def step_rows(
        self, rows: Rows, chosen: np.ndarray, addresses: np.ndarray, seen: np.ndarray, stage_of: Callable[[int], Stage]
    ) -> None:
        """`addresses` has that of each row's stage. If the bodies all die for good, their game is also played out."""
        games = self._packed, addresses, self._params, self._picks
        try:
            _step_rows(*games, *self._learners, rows[:], chosen, seen, self._current)
        except Exception as error:
            row = int(self._current[0])
            stage_of(row).load(rows, row)._explain(error)


@kernel
def _stash_stage(where: int, packed: Packed) -> None:
    stash(where, packed)


@kernel
def _step_rows(
    like: Packed,
    stages: np.ndarray,
    params: tuple[np.ndarray, ...],
    picks: np.ndarray,
    bodies: np.ndarray,
    mortal: bool,
    observe: Any,
    packed_rows: Packed,
    chosen: np.ndarray,
    seen: np.ndarray,
    current: np.ndarray,
) -> None:
    rows = Rows(*packed_rows)
    for row in chosen:
        current[0] = row
        given, state, sights = unstash(stages[row], like)
        model, living = Callbacks(*given), rows.living[row]
        heap, progress = rows.heaps[row][: len(model.heap)], rows.progress[row]
        callbacks = _callbacks_in(heap, rows.memories[row], model)
        parts = _state_in(heap, rows.occupants[row], state, model.heap)
        world = unpack(WorldState, parts)
        senses = heap[_span(sights[8], model.heap)]
        view = unpack(View, (sights[0], parts[0], world.bodies, world.missiles, world.things, *sights[5:8], senses))
        if progress.begins:
            begin_episode(callbacks, world, progress.seed)
        playing, watched = not progress.begins, True
        while True:  # more than once only to play a game out
            if playing:
                think_all(callbacks, world, view, sights[0], params, picks)
                advance_world(callbacks, world)
            if watched:
                died, watched = True, False
                for place in range(len(bodies)):
                    body, shown = bodies[place], seen[row * len(bodies) + place]
                    if living[place] or not playing:
                        view = look_from(view, sights[0], body)
                        call(observe, (view, callbacks.memory[body], shown))
                        living[place] = not (playing and mortal and world.bodies[body].health <= 0)
                        died &= not living[place]
                    else:
                        shown[:] = 0
                progress.counted = _note_outcome(heap, world.status, rows.played[row])
            if world.status.over or not died:
                break
        _note_outcome(heap, world.status, rows.outcomes[row])
        ended = playing and world.status.over
        progress.terminated = ended and (died or _is_wiped_out(world.bodies, len(params)))
        progress.truncated = ended and not progress.terminated
        progress.began, progress.begins = not playing, False


@inline
def _callbacks_in(heap: np.ndarray, memory: np.ndarray, model: Callbacks) -> Callbacks:
    footprints = heap[_span(model.footprints, model.heap)]
    return Callbacks(*model[:8], memory, heap, model.blank, footprints, *model[12:])


@inline
def _state_in(heap: np.ndarray, occupants: np.ndarray, state: Packed, home: np.ndarray) -> Packed:
    """Given a state that lies in one heap, its home, return the same in another."""
    status, settings, facts, own, bodies, body_state, actions, senses, missiles, things, cells = state[:11]
    return (
        as_records(heap[_span(status, home)], status.dtype),
        settings,
        as_records(heap[_span(facts, home)], facts.dtype),
        as_records(heap[_span(own, home)], own.dtype),
        as_records(heap[_span(bodies, home)], bodies.dtype),
        as_records(heap[_span(body_state, home)], body_state.dtype),
        as_records(heap[_span(actions, home)], actions.dtype),
        as_records(heap[_span(senses, home)], senses.dtype),
        as_records(heap[_span(missiles, home)], missiles.dtype),
        as_records(heap[_span(things, home)], things.dtype),
        cells,
        occupants,
        *state[12:],
    )


@inline
def _span(part: np.ndarray, heap: np.ndarray) -> slice:
    """Where a part of a heap lies in it."""
    start = (np.int64(part.ctypes.data) - np.int64(heap.ctypes.data)) >> 3
    return slice(start, start + (part.nbytes >> 3))


@inline
def _note_outcome(heap: np.ndarray, status: Record, outcome: np.ndarray) -> bool:
    """Return whether any fact has changed."""
    changed = False
    for fact in range(len(outcome) - 2):
        changed |= outcome[fact] != heap[fact]
        outcome[fact] = heap[fact]
    outcome[-2], outcome[-1] = status.tick, status.steps
    return changed


@inline
def _is_wiped_out(bodies: np.ndarray, n_roles: int) -> bool:
    """Whether the roles have only one of several teams left alive, or none."""
    teams = living = 0
    for index in range(len(bodies)):
        if bodies[index].role < n_roles:
            teams |= 1 << int(bodies[index].team)
            living |= int(bodies[index].health > 0) << int(bodies[index].team)
    return living == 0 or (living & living - 1 == 0 and living != teams)
