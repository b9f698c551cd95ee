"""A game that a person changes, with undo; and saving it as new files."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from gridvision.atomic_writes import replacing
from gridvision.engine.game import Game
from gridvision.errors import GridvisionError
from gridvision.files import write_text
from scenarios import Agent, Scenario
from scenarios.config.documents import to_json
from scenarios.plugins.provenance import SETTINGS, is_run
from scenarios.runs.folders import write_files, write_settings
from viewer.changes import Blindfold, Change, MoveBody, SetSetting, as_table, with_level_fixed
from viewer.replay import Replay
from viewer.state_transfer import begin_alike

ORIGINAL, CHANGES = f"original/{SETTINGS}", "changes.json"


@dataclass(frozen=True)
class Saved:
    folder: Path
    changed: Sequence[str]  # the files of the scenario, and of each map and agent that is not as it was


class WhatIf:
    """Each change makes a new replay from the seed, so one that is undone leaves no trace.

    A change that cannot be raises `GridvisionError`, and leaves all as it was.
    """

    replay: Replay
    _earlier: list[Sequence[Change]]  # the changes that were in force before each step that can be undone

    def __init__(self, replay: Replay) -> None:
        self._begin(replay)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def make(self, change: Change) -> str:
        """Make a change at the present tick, and say what was done. Those made later in the game are dropped."""
        old, tick = self.replay, self.replay.now.tick
        if old.living:
            raise GridvisionError("A living world cannot be changed. Press [ for a game of a generation's champions.")
        kept = [each for each in old.changes if each.tick <= tick]
        if old.now.over and not change.lasting:
            raise GridvisionError("This game is over. Rewind it first.")
        if old.now.over or (tick and self._decides_the_start(change)):
            self._become(self._changed([*self._at_the_start(kept, old.original, old.seed), change], 0))
            why = "The game was over" if old.now.over else "That can only be set when a game begins"
            return f"{change}. {why}, so it starts again."
        new = self._changed([*kept, change.model_copy(update={"tick": tick})], tick)
        if isinstance(change, MoveBody):
            _refuse_if_put_back(old, new, change.body(new.world))
        self._become(new)
        return f"{change}, at tick {tick}." + " Later changes were dropped." * (len(kept) < len(old.changes))

    def undo(self) -> str:
        self.replay = self._changed(self._earlier.pop(), self.replay.now.tick)
        return "Undone." if self.replay.changes else "Undone. This is the original game."

    def reset(self) -> str:
        self._become(self._changed((), self.replay.now.tick))
        return "This is the original game."

    def from_the_start(self) -> str:
        old = self.replay
        self._become(self._changed(self._at_the_start(old.changes, old.original, old.seed), 0))
        return "The changes now apply from the start."

    def start_game(self, scenario: Scenario, seed: int, living: Callable[[int], Game] | None = None) -> None:
        """Go on to another game, with the lasting changes that suit it."""
        if living and not self.replay.blind:
            self._begin(Replay(scenario, seed, living=living))
            return
        lasting = [change for change in self.replay.changes if change.suits(scenario, seed)]
        self._begin(Replay(scenario, seed, self.replay.blind, changes=self._at_the_start(lasting, scenario, seed)))

    def save(self) -> Saved:
        """Write a new folder, here or else beside the run that this is within."""
        if self.replay.living:
            raise GridvisionError("A living world is saved in its run. Press A to save one of its bodies as an agent.")
        replay, folder = self.replay, _new_path("what-if-{}")
        original, final = replay.original, with_level_fixed(replay.final, replay.final.levels.number(replay.seed))
        blinded = [body for role in replay.blind for body in replay.scenario.world.bodies_of(role)]
        blindfolds = [Blindfold(**Blindfold.naming(replay.world, body)) for body in blinded]
        agents = [role for role in final.roles if final.roles[role].genes != original.roles[role].genes]
        with replacing(folder) as draft:
            for scenario, name in ((original, ORIGINAL), (replace(final, name=folder.name), SETTINGS)):
                write_files((draft / name).parent, scenario.files)
                write_settings(draft / name, scenario)
            write_text(draft / CHANGES, to_json(as_table(replay.seed, [*blindfolds, *replay.changes])))
            for role in agents:
                Agent(final, role).save(draft / "agents" / f"{role}.toml")
        texts = {source.text for source in original.files.values()}
        maps = [name for name, source in final.files.items() if source.text not in texts]
        return Saved(folder, [SETTINGS, *maps, *(f"agents/{role}.toml" for role in agents)])

    def save_agent(self, body: int) -> Path:
        """Write one body's agent as a new file, where `save` would write a folder."""
        agent = self.replay.agent(body)
        agent.save(path := _new_path(f"{agent.role}-{{}}.json"))
        return path

    def _begin(self, replay: Replay) -> None:
        self.replay = replay
        self._earlier = [replay.changes[:length] for length in range(len(replay.changes))]

    def _become(self, replay: Replay) -> None:
        self._earlier.append(self.replay.changes)
        self.replay = replay

    def _changed(self, changes: Sequence[Change], tick: int) -> Replay:
        replay = self.replay.under(changes)
        replay.seek(tick)
        return replay

    def _decides_the_start(self, change: Change) -> bool:
        """Whether it is of a setting such as a count or a full health, which cannot change in mid-game."""
        if not isinstance(change, SetSetting):
            return False
        scenario, seed = self.replay.scenario, self.replay.seed
        return not begin_alike(scenario.start(seed), change.rewrite(scenario, scenario).start(seed))

    def _at_the_start(self, changes: Iterable[Change], scenario: Scenario, seed: int) -> list[Change]:
        """Those of some changes that can be made at tick 0."""
        kept: list[Change] = []
        for change in (each.model_copy(update={"tick": 0}) for each in changes if each.lasting or not each.tick):
            with suppress(GridvisionError):
                Replay(scenario, seed, changes=[*kept, change])
                kept.append(change)
        return kept


def _refuse_if_put_back(old: Replay, new: Replay, body: int) -> None:
    """A world may keep a body's true place in a state of its own, as the room does with lag."""
    tick, was, put = new.now.tick, old.now.places[body], new.now.places[body]
    new.seek(tick + 1)
    if math.dist(new.now.places[body], was) < 0.5 and math.dist(put, was) > 2:
        raise GridvisionError("This world sets that body's position itself, so it cannot be moved.")
    new.seek(tick)


def _new_path(pattern: str) -> Path:
    runs = [each for each in (Path.cwd(), *Path.cwd().parents) if is_run(each)]
    home = runs[-1].parent if runs else Path()
    return next(path for number in count(1) if not (path := home / pattern.format(number)).exists())
