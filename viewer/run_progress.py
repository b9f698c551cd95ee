"""How a run is getting on: its fitness curves, and how its champions stand against programmed players."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evolution import Generation
from gridvision.errors import GridvisionError
from scenarios import Agent, Run, score
from scenarios.play.lineups import with_scripted
from scenarios.storage.champions import LADDER

EPISODES, PLAIN_EPISODES = 40, 4  # for each figure of a standing, in a compiled game and in any other
POLL = 0.5  # seconds
REST = 3  # times as long as a standing took, before the next is begun


@dataclass
class Curves:
    """For each generation so far, each role's mean fitness and its best."""

    roles: Sequence[str]
    colours: Sequence[int]  # their places among all the roles
    planned: int  # the last generation
    points: list[tuple[Sequence[float], Sequence[float]]] = field(default_factory=list)

    @classmethod
    def of(cls, run: Run) -> "Curves":
        places = [run.scenario.world.roles.index(role) for role in run.roles]
        return cls(run.roles, places, run.scenario.evolution.generations)

    def add(self, generation: Generation) -> None:
        self.points.append((generation.means, generation.bests))

    def read(self, run: Run) -> None:
        """Add the generations that have been saved since."""
        for number in range(len(self.points), len(run.history)):
            self.add(run.history[number])


class Standing(NamedTuple):
    """A champion's share of wins against each of the ladder. If nobody wins, its fitness and a scripted player's."""

    role: str
    wins: bool
    figures: dict[str, float]
    about: str = "fitness"  # unless the figures are wins


def standing(champion: Agent, episodes: int) -> Standing:
    role, own = champion.role, score(champion, episodes=episodes, workers=1)
    if "win_rate" in own.headlines and champion.scenario.world.foes_of(role):
        scores = {name: score(champion, against=name, episodes=episodes, workers=1) for name in LADDER}
        return Standing(role, True, {name: float(each.outcomes["wins"].mean()) for name, each in scores.items()})
    stand_in = score(Agent(with_scripted(champion.scenario, [role]), role), episodes=episodes, workers=1)
    return Standing(role, False, {"champion": own.fitness, "scripted": stand_in.fitness})


class RunFollower:
    """Reads a run's folder in a thread of its own, so that no window waits for a file, a game or the compiler."""

    def __init__(self, folder: Path, compiled: bool) -> None:
        self._run, self._stopped = Run(folder), threading.Event()
        self.curves, self.episodes = Curves.of(self._run), EPISODES if compiled else PLAIN_EPISODES
        self.is_ecology = self._run.scenario.is_ecology  # whose standings are its numbers, for which nothing is played
        self.wanted: int | None = None  # the generation to rate; by default the newest, or the final champions
        self.rated: tuple[int | None, Sequence[Standing]] = None, ()  # no generation, for the final champions
        threading.Thread(target=self._keep_reading, name="curves", daemon=True).start()
        threading.Thread(target=self._keep_rating, args=(Run(folder),), name="standings", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _keep_reading(self) -> None:
        for _ in self._rounds():
            with suppress(GridvisionError):  # the folder may be in the middle of a save
                self.curves.read(self._run)

    def _keep_rating(self, run: Run) -> None:
        done: list[int | None] = []  # the one that was rated last
        for _ in self._rounds():
            with suppress(GridvisionError):
                generation = run.generation if self.wanted is None and run.result is None else self.wanted
                if generation in done:
                    continue
                if self.is_ecology:
                    counted = run.history[run.generation if generation is None else generation]
                    numbers = zip(run.roles, counted.census, strict=True)
                    self.rated = counted.number, [Standing(role, False, n._asdict(), "numbers") for role, n in numbers]
                else:
                    began = time.thread_time()
                    self.rated = generation, [standing(run.champion(r, generation), self.episodes) for r in run.roles]
                    self._stopped.wait(min(REST * (time.thread_time() - began), 5))
                done = [generation]

    def _rounds(self) -> Iterator[None]:
        yield
        while not self._stopped.wait(POLL):
            yield
