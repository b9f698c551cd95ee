"""What is to be shown: who plays, and from which of a run's generations."""

import re
from collections.abc import Callable
from pathlib import Path

from gridvision.engine.game import Game
from gridvision.errors import GridvisionError
from scenarios import Agent, Run, Scenario
from scenarios.config.layers import Overrides, is_file
from scenarios.play.lineups import lineup, matchup
from scenarios.runs.ecosystem import game_seed, living_game
from scenarios.storage.champions import AgentLike
from scenarios.storage.finding import Watchable, find
from scenarios.storage.runs import named_in_run
from viewer.changes import with_level_fixed
from viewer.titles import title_of

ScenarioOrName = Scenario | str | Path


class Selection:
    """A run, an agent or a scenario, with the options that `score` would take for it."""

    def __init__(
        self,
        what: Watchable,
        *,
        generation: int | None = None,
        against: AgentLike | None = None,
        scenario: ScenarioOrName | None = None,
        settings: Overrides | None = None,
    ) -> None:
        self._found, self._role, named = _identify(what, scenario)
        self._against, self._setting, self._settings = against, scenario, settings
        self.run = self._found if isinstance(self._found, Run) else None
        if generation is not None and self.run is None:
            raise GridvisionError("--generation: only a run has generations. Name a run's folder.")
        self.choose(named if generation is None else generation)
        self.title = self.scenario.name if isinstance(self._found, Scenario) else re.sub(r"@\d+$", "", title_of(what))

    def choose(self, generation: int | None) -> None:
        """Take one generation's champions. None is a finished run's last word, or else its latest.

        For an ecology, None is its living world, unless the options ask for a game of champions.
        """
        run, found, number = self.run, self._found, generation
        last, live = (run.generation, run.result is None) if run else (0, False)
        if live and number is None and last >= 0:
            number = last
        if self._role or self._against is not None or self._setting is not None:
            found = run.champion(self._role, number) if run else _only_agent(found)
        if isinstance(found, Agent):
            self.scenario, role = matchup(found, self._against, self._setting, self._settings)
        else:
            self.scenario, role = lineup(found, self._settings, number), None
        self.role = role  # of the agent that was named, if one was
        self.generation, self.last, self.live = generation, last, live
        self.shown = number  # the generation, unless these are the final champions
        self.caption = self._caption(number)
        self.living: Callable[[int], Game] | None = None
        if run and run.scenario.is_ecology and generation is None and not (role or self._settings):
            self._take_living_world(run)

    def _take_living_world(self, run: Run) -> None:
        generation, saved = run.saved_world()

        def go_on(seed: int) -> Game:
            game = living_game(run.scenario)
            game.go_on_from(saved, future=seed)
            return game

        self.scenario = with_level_fixed(self.scenario, run.scenario.levels.number(game_seed(run.scenario)))
        self.living, self.caption = go_on, f"the living world, in generation {generation + 1}"

    @property
    def newest(self) -> bool:
        """Whether these are the latest champions of a run that may yet have newer ones."""
        return self.live and self.generation is None

    def move(self, step: int) -> None:
        """Go some generations on or back. Past the last lies the run's final, or newest, champion."""
        if self.run:
            shown = self.last + (not self.live) if self.generation is None else self.generation
            wanted = max(shown + step, 0)
            self.choose(wanted if wanted <= self.run.generation else None)

    def _caption(self, number: int | None) -> str:
        if self.run is None:
            return ""
        if number is None:
            return f"final, after generation {self.last}"
        return f"generation {number} of {self.last}{' so far' if self.live else ''}"


def _identify(
    what: Watchable, scenario: ScenarioOrName | None
) -> tuple[Agent | Run | Scenario, str | None, int | None]:
    """Return what is named, and the role and generation in a name such as RUN/ROLE@40."""
    if not isinstance(what, str | Path):
        return find(what, scenario), None, None
    named = None if is_file(Path(what)) else named_in_run(Path(what))
    if named and (named.role is None or named.role in named.run.roles):
        return named
    return find(what, scenario), None, None


def _only_agent(found: Agent | Run | Scenario) -> Agent:
    if isinstance(found, Scenario) and len(found.evolving) == 1:
        return Agent(lineup(found), found.evolving[0])
    if not isinstance(found, Agent):
        raise GridvisionError("--against and --in go with one agent. Name it, as in arena/animals or RUN/ROLE.")
    return found
