"""The sentences that `explain` prints, for a mind's card. A window has them worked out between its frames."""

import json
import math
import time
from functools import lru_cache

import numpy as np

from gridvision import NOBODY, GridvisionError, Kind
from scenarios import Agent
from scenarios.behaviour.observing import Task
from scenarios.behaviour.sentences import Description, Sentence, describe
from viewer.replay import Replay

MOST_KEPT = 64

_finished: dict[str, Description] = {}


class Narrator:
    """With `at_once`, as for a file, it keeps its caller waiting. Otherwise it needs `work` to get anywhere."""

    def __init__(self, at_once: bool = False) -> None:
        self._at_once = at_once
        self._tasks: dict[str, Task[Description]] = {}
        self._wanted: dict[str, Task[Description]] = {}  # since it last worked

    def description(self, agent: Agent) -> Description | None:
        """None while it is still being worked out."""
        if (key := _key(agent)) not in _finished:
            self._wanted[key] = self._tasks.setdefault(key, describe(agent))
            if self._at_once:
                self.work(math.inf)
        return _finished.get(key)

    def work(self, seconds: float) -> None:
        """Get on with what was asked for, by at least one tick. What is no longer asked for is dropped."""
        self._tasks, self._wanted, deadline = self._wanted, {}, time.perf_counter() + seconds
        for key, task in self._tasks.items():
            try:
                next(task)
                while time.perf_counter() < deadline:
                    next(task)
            except StopIteration as end:
                _keep(key, end.value)
            except GridvisionError:  # in another game than the one on show
                _keep(key, Description("It cannot be described. Run gridvision explain to see why.", (), (), 0))


def present_sentence(description: Description, replay: Replay, body: int) -> Sentence | None:
    """The one that covers a body's last decision."""
    agent, decision = replay.agent(body), replay.last_decision(body)
    sight = replay.sight(body, decision)
    distances = {kind: float(sight.distances[sight.kinds == kind].min()) for kind in np.unique(sight.kinds).tolist()}
    if sight.spec.goal and decision.goal != NOBODY:
        distances[Kind.FOE] = math.dist(decision.places[body], decision.places[decision.goal])
    notation, memory = agent.notation, decision.memory[[body], : agent.controller.memory]
    by_part = any(habit.parts for habit in description.habits)
    parts = notation.deciding(agent.genes, memory) if notation and by_part else {}
    return description.sentence_for(
        (name for name in parts if parts[name][0]), distances, replay.own_senses(body, decision)
    )


@lru_cache(maxsize=MOST_KEPT)
def _key(agent: Agent) -> str:
    digests = [source.digest for source in agent.scenario.files.values()]
    return json.dumps([agent.role, agent.scenario.table(), digests], default=str)


def _keep(key: str, description: Description) -> None:
    if len(_finished) >= MOST_KEPT:
        del _finished[next(iter(_finished))]
    _finished[key] = description
