"""The games behind a vector environment: each on the level that its seed picks, and shared out among threads."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from evolution.workers.evaluators import usable_cores
from gridvision.engine.batch import Batch, Rows, Stage
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError, brief
from scenarios.envs.actions import action_slots, order_all
from scenarios.envs.observations import Observer

SHORTEST_SHARE = 0.0002  # seconds: below this, waking another thread costs more than it saves


class Share:
    """What one thread needs in order to step any of a pool's games."""

    def __init__(self, match: Match, role: str, observer: Observer, levels: np.ndarray) -> None:
        """`levels` has the number of each game's level, and is kept up to date by the pool."""
        self._match, self._levels = match, levels
        controllers, params = match.players(puppets=[role])
        puppet = controllers[index := match.roles.index(role)]
        controllers[index] = replace(puppet, memory=puppet.memory + observer.memory)
        self._players, bodies = (controllers, params), np.array(match.world.bodies_of(role))
        self._batch = Batch(match.levels[0], *self._players, bodies, observer.kernel, observer.blank(1)[0])
        self.stages = {number: Stage(level, *self._players) for number, level in enumerate(match.levels)}
        self._staged = np.full(len(levels), -1)  # the level for which each game's address was found
        self._addresses = np.zeros(len(levels), np.int64)

    def step(self, rows: Rows, games: np.ndarray, seen: np.ndarray) -> None:
        for game in games[self._staged[games] != self._levels[games]].tolist():
            self._addresses[game], self._staged[game] = self.stage_of(game).address, self._levels[game]
        self._batch.step_rows(rows, games, self._addresses, seen, self.stage_of)

    def stage_of(self, game: int) -> Stage:
        """That of a generated level is let go once no game is on it."""
        levels, number = self._match.levels, int(self._levels[game])
        if number not in self.stages:
            self._staged[self._staged != self._levels] = -1
            for unused in self.stages.keys() - {*range(len(levels)), *self._levels.tolist()}:
                del self.stages[unused]
            self.stages[number] = Stage(levels[number], *self._players)
        return self.stages[number]


class GamePool:
    """So many games of a scenario, in each of which a learner plays the bodies of a role."""

    def __init__(self, match: Match, role: str, count: int, observer: Observer, workers: int | None) -> None:
        self._match, self._role, self._observer = match, role, observer
        self._slots = action_slots(match.world, role)
        self._workers = min(workers or usable_cores(), count)
        self._levels, bodies = np.zeros(count, np.int64), match.world.bodies_of(role)
        self.rows = Rows.like([*self._share(0).stages.values()], count, len(bodies))
        self._bodies = np.add.outer(np.arange(count) * self.rows.memories.shape[1], bodies).ravel()  # among all games'
        self._seconds = 0.0  # that a game's step takes

    def __getstate__(self) -> dict[str, Any]:
        """Threads and the addresses of compiled code are made again where they are needed."""
        return {name: value for name, value in vars(self).items() if name not in ("_threads", "_shares")}

    def begin(self, game: int, seed: int) -> None:
        """Have a game's next step begin an episode."""
        progress = self.rows.progress[game]
        progress["seed"], progress["begins"], self._levels[game] = seed, True, self._match.levels.number(seed)

    def order(self, actions: Any, turn_scale: float) -> None:
        try:
            given = np.require(actions, np.float64, ["C", "W"])
        except (TypeError, ValueError):
            given = np.zeros(0)
        if given.shape != (len(self._bodies), count := len(self._slots)):
            raise GridvisionError(
                f"actions: must be {len(self._bodies)} rows of {count} numbers, but are {brief(actions)}."
            )
        memories = self.rows.memories.reshape(-1, self.rows.memories.shape[-1])
        if not order_all(memories, self._bodies, given, self._slots, turn_scale):
            row = int(np.nan_to_num(np.abs(given), nan=np.inf).max(axis=1).argmax())
            who = f"game {row}" if len(given) == len(self._levels) else f"row {row}"
            raise GridvisionError(f"{who}: its action must be {count} finite numbers, but is {given[row].tolist()}.")

    def step(self, games: np.ndarray, seen: np.ndarray) -> None:
        """Step some games, and fill in their rows of `seen`."""
        count = max(1, min(self._workers, len(games), int(len(games) * self._seconds / SHORTEST_SHARE)))
        own, *parts = [games[len(games) * n // count : len(games) * (n + 1) // count] for n in range(count)]
        others = [self._threads.submit(self._share(n).step, self.rows, part, seen) for n, part in enumerate(parts, 1)]
        try:
            began = time.perf_counter()
            self._share(0).step(self.rows, own, seen)
            # A slowdown is believed by degrees, since the thread may have been kept waiting.
            if len(games) == len(self._levels):
                self._seconds = min((time.perf_counter() - began) / len(own), 1.2 * self._seconds or 1e-6)
        finally:
            if others:
                wait(others)
        for other in others:
            other.result()

    def facts(self) -> dict[str, np.ndarray]:
        """For each body, its game's facts when the learner last played, as a single environment's `info` has them."""
        played, slots = self.rows.played.T.repeat(self.rows.living.shape[1], axis=1), self._match.levels.schema.slots
        facts = {name: played[slot] for name, slot in slots.items() if name != "steps"}
        facts |= self._match.levels.schema.body_means(played.T)
        facts["ticks"] = facts["ticks"].astype(np.int64)
        return facts

    def game(self, number: int) -> Game:
        """A copy of one game as it stands, which holds until the next call."""
        return self._share(0).stage_of(number).load(self.rows, number)

    def close(self) -> None:
        self._threads.shutdown()

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self._workers, thread_name_prefix="games")

    @cached_property
    def _shares(self) -> dict[int, Share]:
        return {}

    def _share(self, thread: int) -> Share:
        if thread not in self._shares:
            self._shares[thread] = Share(self._match, self._role, self._observer, self._levels)
        return self._shares[thread]
