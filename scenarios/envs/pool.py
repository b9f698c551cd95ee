"""The games behind a vector environment: each on the level that its seed picks, and shared out among threads."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from typing import Any

import numpy as np

from evolution.workers.evaluators import usable_cores
from gridvision.controller import Controller
from gridvision.engine.batch import Batch, Rows
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError, brief
from scenarios.envs.actions import action_slots, order_all
from scenarios.envs.observations import Observer

SHORTEST_SHARE = 0.0002  # seconds: below this, waking another thread costs more than it saves


class GamePool:
    """So many games of a scenario, in each of which a learner plays the one body of a role."""

    def __init__(self, match: Match, role: str, count: int, observer: Observer, workers: int | None) -> None:
        self._match, self._role, self._observer = match, role, observer
        (self._body,) = match.world.bodies_of(role)
        self._slots = action_slots(match.world, role)
        self._workers = min(workers or usable_cores(), count)
        self._all, self._levels = np.arange(count), np.zeros(count, np.int64)
        self._example = observer.blank(1)[0]
        self.rows = Rows.like([self._batch(self._batches[0], level) for level in range(len(match.levels))], count)
        self._seconds = 0.0  # that a game's step takes

    def __getstate__(self) -> dict[str, Any]:
        """Threads and the addresses of compiled code are made again where they are needed."""
        return {name: value for name, value in vars(self).items() if name not in ("_threads", "_batches", "_players")}

    def begin(self, game: int, seed: int) -> None:
        """Have a game's next step begin an episode."""
        progress = self.rows.progress[game]
        progress["seed"], progress["begins"], self._levels[game] = seed, True, self._match.levels.number(seed)

    def order(self, actions: Any, turn_scale: float) -> None:
        try:
            given = np.require(actions, np.float64, ["C", "W"])
        except (TypeError, ValueError):
            given = np.zeros(0)
        if given.shape != (len(self._all), count := len(self._slots)):
            raise GridvisionError(
                f"actions: must be {len(self._all)} rows of {count} numbers, but are {brief(actions)}."
            )
        if not order_all(self.rows.memories[:, self._body], self._all, given, self._slots, turn_scale):
            game = int(np.nan_to_num(np.abs(given), nan=np.inf).max(axis=1).argmax())
            raise GridvisionError(
                f"game {game}: its action must be {count} finite numbers, but is {given[game].tolist()}."
            )

    def step(self, games: np.ndarray, seen: np.ndarray) -> None:
        """Step some games, and fill in their rows of `seen`."""
        count = max(1, min(self._workers, len(games), int(len(games) * self._seconds / SHORTEST_SHARE)))
        own, *shares = [games[len(games) * n // count : len(games) * (n + 1) // count] for n in range(count)]
        batches = self._batches
        others = [self._threads.submit(self._step, batches[n], share, seen) for n, share in enumerate(shares, 1)]
        try:
            began = time.perf_counter()
            self._step(batches[0], own, seen)
            # A slowdown is believed by degrees, since the thread may have been kept waiting.
            if len(games) == len(self._all):
                self._seconds = min((time.perf_counter() - began) / len(own), 1.2 * self._seconds or 1e-6)
        finally:
            if others:
                wait(others)
        for other in others:
            other.result()

    def facts(self) -> dict[str, np.ndarray]:
        """Each game's facts when its learner last played, as a single environment's `info` has them."""
        played, slots = self.rows.played.T.copy(), self._match.levels.schema.slots
        facts = {name: played[slot] for name, slot in slots.items() if name != "steps"}
        facts["ticks"] = facts["ticks"].astype(np.int64)
        return facts

    def game(self, number: int) -> Game:
        """A copy of one game as it stands, which holds until the next call."""
        return self._batch(self._batches[0], int(self._levels[number])).load(self.rows, number)

    def close(self) -> None:
        self._threads.shutdown()

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self._workers, thread_name_prefix="games")

    @cached_property
    def _batches(self) -> list[dict[int, Batch]]:
        """For each thread, by the number of the level."""
        return [{} for _ in range(self._workers)]

    def _batch(self, batches: dict[int, Batch], level: int) -> Batch:
        """One of a thread's batches. That of a generated level is let go once no game is on it."""
        levels = self._match.levels
        if level not in batches:
            for unused in batches.keys() - {*range(len(levels)), *self._levels.tolist()}:
                del batches[unused]
            batches[level] = Batch(levels[level], *self._players, self._body, self._observer.kernel, self._example)
        return batches[level]

    @cached_property
    def _players(self) -> tuple[list[Controller], list[np.ndarray]]:
        return self._match.players(puppets=[self._role])

    def _step(self, batches: dict[int, Batch], games: np.ndarray, seen: np.ndarray) -> None:
        if not self._levels.any():
            self._batch(batches, 0).step_rows(self.rows, games, seen)
            return
        levels = self._levels[games]
        for level in set(levels.tolist()):
            self._batch(batches, level).step_rows(self.rows, games[levels == level], seen)
