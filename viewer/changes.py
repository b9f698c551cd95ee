"""What a person may change in a game. Each change is data with a tick, so a changed game can be played again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from gridvision import NOBODY, GridvisionError, Mark, SettingError, WorldState, setting
from gridvision.errors import brief, suggest, within
from gridvision.maps import Map
from gridvision.notation import Switch
from gridvision.physics.zones import Region
from gridvision.settings import Settings, worded
from gridvision.world import World
from scenarios import Agent, Scenario, load_scenario
from scenarios.config.arguments import MAX_EPISODE_SEED
from scenarios.config.documents import Table, read_versioned
from scenarios.plugins.sources import Source

FORMAT = 1
FIXED_LEVEL = "maps/level.txt"  # the name that a generated level takes as a map

Cell = tuple[int, int]


class Change(Settings):
    """It is made before the bodies decide on its tick. It may rewrite the scenario, or alter the game's state."""

    kind: ClassVar[str]
    lasting: ClassVar[bool] = True  # whether it means anything in another game

    tick: int = setting(0, "When it is made.", 0, 10**9)

    def rewrite(self, scenario: Scenario, original: Scenario) -> Scenario:
        return scenario

    def alter(self, state: WorldState, world: World) -> None:
        pass

    def suits(self, scenario: Scenario, seed: int) -> bool:
        """Whether it is to be carried into another game."""
        return self.lasting


class SwitchPart(Change):
    kind: ClassVar = "switch"

    role: str
    part: str
    on: bool = False

    def __str__(self) -> str:
        return f"Switched {self.part} of the {self.role} {'on' if self.on else 'off'}"

    def rewrite(self, scenario: Scenario, original: Scenario) -> Scenario:
        switches = switches_of(original, self.role) if self.role in original.roles else {}
        if self.part not in switches:
            raise GridvisionError(f"No {brief(self.role)} here has a part called {brief(self.part)}.")
        (places, off), genes = switches[self.part], Agent(scenario, self.role).genes
        genes[places] = Agent(original, self.role).genes[places] if self.on else off
        return Agent.of(scenario, self.role, genes).scenario


class SetSetting(Change):
    kind: ClassVar = "setting"

    key: str  # dotted, within the world's table
    value: bool | int | float = worded(..., "Its new value.", "a number, true or false")

    def __str__(self) -> str:
        return f"Set {self._in_words}"

    @property
    def _in_words(self) -> str:
        value = str(self.value).lower() if isinstance(self.value, bool) else f"{self.value:g}"
        return f"{in_words(self.key)} to {value}"

    def rewrite(self, scenario: Scenario, original: Scenario) -> Scenario:
        try:
            return load_scenario(scenario, {f"world.{self.key}": self.value})
        except GridvisionError as error:
            reason = str(error).removeprefix("--set: ")
            raise GridvisionError(f"Cannot set {self._in_words}: {reason}") from None


class PaintWalls(Change):
    kind: ClassVar = "walls"

    cells: tuple[Cell, ...] = worded(..., "The x and y of each.", "a list of pairs of whole numbers")
    wall: bool = True
    map: int = setting(0, "Which of the world's maps, or the number of a generated level.", 0, 2**62)

    def __str__(self) -> str:
        return f"{'Painted' if self.wall else 'Erased'} {len(self.cells)} cell{'s' * (len(self.cells) != 1)} of wall"

    def suits(self, scenario: Scenario, seed: int) -> bool:
        """A generated level does not come round again."""
        return not _is_generated(scenario, self.map) or self.map == scenario.levels.number(seed)

    def rewrite(self, scenario: Scenario, original: Scenario) -> Scenario:
        exists = self.map < len(original.levels) or _is_generated(original, self.map)
        scenario = with_level_fixed(scenario, self.map)
        grid = scenario.levels[self.map].map if exists else None
        if grid is None or not all(_is_on(grid.marks, cell) for cell in self.cells):
            raise GridvisionError("That is off the map.")
        before = grid.marks if grid.margin is None else np.where(grid.margin, Mark.WALL, grid.marks)
        marks, (x, y) = before.copy(), np.array(self.cells, int).reshape(-1, 2).T
        marks[y, x] = Mark.WALL if self.wall else np.where(marks[y, x] == Mark.WALL, Mark.OPEN, marks[y, x])
        if (marks == before).all():
            raise GridvisionError("There is a wall there already." if self.wall else "There is no wall there.")
        if set(np.unique(before)) - set(np.unique(marks)) - {Mark.WALL, Mark.OPEN}:
            raise GridvisionError("That would cover the last cell of a start zone.")
        painted = replace(grid, name="The map", marks=marks, margin=None)
        _refuse_walling_in(scenario.world.zones(grid), painted.walls, Region(painted).inside)
        changed = _with_map(scenario, scenario.world.map_names[self.map % len(scenario.levels)], painted)
        _ = changed.levels  # the world has the last word
        return changed


class BodyChange(Change):
    role: str
    number: int = setting(0, "Which of the role's bodies.", 0)

    @staticmethod
    def naming(world: World, body: int) -> dict[str, Any]:
        """A body's `role` and `number`, which stay the same when another role gains bodies."""
        roles = world.body_roles()
        return {"role": (*world.roles, *world.npcs)[roles[body]], "number": body - roles.index(roles[body])}

    def body(self, world: World) -> int:
        names = (*world.roles, *world.npcs)
        own = [body for body, role in enumerate(world.body_roles()) if names[role] == self.role]
        if self.number >= len(own):
            raise GridvisionError(f"This game has no body {self.number} of the {brief(self.role)}.")
        return own[self.number]


class Blindfold(BodyChange):
    kind: ClassVar = "blindfold"

    on: bool = True

    def __str__(self) -> str:
        return "Put a blindfold on" if self.on else "Took a blindfold off"

    def alter(self, state: WorldState, world: World) -> None:
        state.bodies["blind"][self.body(world)] = self.on


class MoveBody(BodyChange):
    """The body is put at rest, in the middle of a cell."""

    kind: ClassVar = "move"
    lasting: ClassVar = False

    cell: Cell = worded(..., "Its x and y.", "a pair of whole numbers")

    def __str__(self) -> str:
        return f"Moved a body to {self.cell}"

    def alter(self, state: WorldState, world: World) -> None:
        if not _is_on(state.cells, self.cell):
            raise GridvisionError("A body cannot be put off the map.")
        body, (x, y) = state.bodies[self.body(world)], self.cell
        if state.occupants[body.cell] == body.number:
            state.occupants[body.cell] = NOBODY
            body.cell = y * state.cells.shape[1] + x
            state.occupants[body.cell] = body.number
        body.x, body.y, body.vx, body.vy = x + 0.5, y + 0.5, 0.0, 0.0


KINDS = {change.kind: change for change in (SwitchPart, SetSetting, PaintWalls, Blindfold, MoveBody)}


def scenarios_under(original: Scenario, changes: Iterable[Change]) -> dict[int, Scenario]:
    """The scenario from tick 0 on, and from each tick at which it becomes another."""
    stages, scenario = {0: original}, original
    for change in changes:
        if (rewritten := _rewritten(change, scenario, original)) is not scenario:
            stages[change.tick] = scenario = rewritten
    return stages


@lru_cache(maxsize=1024)
def _rewritten(change: Change, scenario: Scenario, original: Scenario) -> Scenario:
    return change.rewrite(scenario, original)


@lru_cache(maxsize=16)
def switches_of(scenario: Scenario, role: str) -> Mapping[str, Switch]:
    notation = scenario.match.notation(role)
    return notation.switches(Agent(scenario, role).genes) if notation else {}


def with_level_fixed(scenario: Scenario, number: int) -> Scenario:
    """If the level with this number is generated, make it the scenario's only map."""
    if not _is_generated(scenario, number):
        return scenario
    settings: Table = scenario.world.model_dump() | {"map": FIXED_LEVEL}
    world = type(scenario.world)(**settings)
    return _with_map(replace(scenario, world=world), FIXED_LEVEL, scenario.levels[number].map)


def _with_map(scenario: Scenario, name: str, grid: Map) -> Scenario:
    return replace(scenario, files={**scenario.files, name: Source(grid.text, grid.name)})


def _is_generated(scenario: Scenario, number: int) -> bool:
    return bool(scenario.levels.generated[number % len(scenario.levels)])


def in_words(key: str) -> str:
    """A setting's name as a person reads it: `roles.biters.max_turn` is `biters: max turn`."""
    return key.removeprefix("roles.").replace(".", ": ").replace("_", " ")


def _is_on(grid: np.ndarray, cell: Cell) -> bool:
    return 0 <= cell[0] < grid.shape[1] and 0 <= cell[1] < grid.shape[0]


def _refuse_walling_in(zones: Iterable[np.ndarray], walls: np.ndarray, in_play: np.ndarray) -> None:
    for x, y in (np.reshape(zone, (-1, 2)).T for zone in zones):
        if not (walls[y, x].all() or in_play[y, x].any()):
            raise GridvisionError("That would wall a start zone in. Leave a way out of it.")


class ChangesFile(Settings):
    format: int = FORMAT
    seed: int = setting(0, "Of the game in which they were made.", 0, MAX_EPISODE_SEED)
    changes: list[Table] = worded(..., "In the order of their ticks.", "a list of tables")


def as_table(seed: int, changes: Iterable[Change]) -> Table:
    rows = [{"kind": change.kind, **change.model_dump(mode="json")} for change in changes]
    return ChangesFile(seed=seed, changes=rows).model_dump()


def read_changes(path: Path) -> tuple[int, list[Change]]:
    """Return the seed and the changes that a window saved."""
    table, changes = read_versioned(path, FORMAT), []
    with within(path, file=True):
        file = ChangesFile.read(table, "")
        for number, row in enumerate(file.changes, 1):
            if (kind := str(row.pop("kind", ""))) not in KINDS:
                raise SettingError(f"changes.{number}.kind", f"{brief(kind)} is not known. {suggest(kind, KINDS)}")
            changes.append(KINDS[kind].read(row, f"changes.{number}"))
    return file.seed, sorted(changes, key=lambda change: change.tick)
