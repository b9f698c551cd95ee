"""A few seconds of a run, as plain data that a worker can take away and bring back. It needs no disk."""

import time
from dataclasses import dataclass
from typing import Any

from evolution import Generation
from scenarios.evolving.assembly import new_search
from scenarios.evolving.loop import brood_job, brood_scores, share_done
from scenarios.playing.jobs import hire
from scenarios.playing.parcels import Portable

State = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Stint(Portable):
    """However a run is cut into stints, it ends as `evolve` would end it."""

    state: State  # of the search
    seconds: float
    threads: int = 1

    def run(self) -> tuple[State, list[Generation]]:
        """Return the search's new state, and the generations that ended. At least one brood is played."""
        scenario, deadline, generations = self.scenario, time.monotonic() + self.seconds, []
        search = new_search(scenario)
        search.restore(self.state)
        with hire(self.threads) as crew:
            while True:
                brood = search.ask()[0]
                facts = crew.play(brood_job(scenario, brood))
                if ended := search.tell(brood, brood_scores(scenario, brood, facts)):
                    generations.append(ended)
                if (ended and share_done(scenario, ended) >= 1) or time.monotonic() >= deadline:
                    return search.state(), generations
