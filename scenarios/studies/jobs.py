"""A few seconds of a run, as plain data that a worker can take away and bring back. It needs no disk."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evolution import Generation
from scenarios.play.jobs import open_workers
from scenarios.play.pickling import Portable
from scenarios.plugins.read_records import ReadRecord, record_of
from scenarios.runs.notices import software
from scenarios.runs.search_loop import play_batches, share_done
from scenarios.runs.search_setup import new_search

State = dict[str, Any]


@dataclass(frozen=True, eq=False)
class SearchJob(Portable):
    """However a run is cut into jobs, it ends as `evolve` would end it."""

    state: State  # of the search
    seconds: float
    threads: int = 1

    def run(self) -> tuple[State, list[Generation], Mapping[str, str], ReadRecord]:
        """Play at least one batch. Return the new state, the generations that ended, the worker's versions, and
        what the user's code has read.
        """
        scenario, deadline = self.match.recipe, time.monotonic() + self.seconds
        generations: list[Generation] = []
        search = new_search(scenario)
        search.restore(self.state)
        with open_workers(self.threads) as pool:
            for ended in play_batches(self.match, search, pool):
                generations += [ended] if ended else []
                if (ended and share_done(scenario.evolution, ended) >= 1) or time.monotonic() >= deadline:
                    break
        return search.state(), generations, software(), record_of(scenario.files)
