"""Whole paths in one picture, as in Vardy's Figures 2 and 3. A scenario's variants are drawn side by side."""

import math
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gridvision import Kind
from gridvision.engine.game import Game
from gridvision.errors import GridvisionError
from scenarios import Agent, Run
from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import Overrides
from scenarios.play.tracing import record
from scenarios.play.variants import variants
from scenarios.storage.finding import Watchable, find, find_map
from scenarios.storage.outputs import noting_inputs
from viewer.figures.maps import SHAPES, draw_map, map_figure
from viewer.figures.showing import STILL_SUFFIXES, check_suffix, frames_of, show
from viewer.figures.style import COLOURS, INK, MUTED, new_figure, save_figure
from viewer.figures.trace_csv import write_trace
from viewer.theme import THINGS
from viewer.titles import title_of

MARKS = 60  # at most, along one path
LEAP = 2.0  # cells. No body goes so far in a tick beyond what its speed explains, unless it is placed anew
ROOMY = 100  # cells. Of a map with a longer side, only the part that was visited is drawn


@dataclass(frozen=True, eq=False)
class Paths:
    """Where every body was, from the start of a game to its end."""

    places: np.ndarray  # (ticks + 1, bodies, 2): x and y, or NaN while a body is out of the game
    placed: np.ndarray  # (ticks + 1, bodies): whether it has just been put there, and did not travel
    roles: np.ndarray

    @property
    def ticks(self) -> int:
        return len(self.places) - 1

    def cells_visited(self, role: int) -> int:
        places = self.places[:, self.roles == role].reshape(-1, 2)
        return len(np.unique(places[~np.isnan(places[:, 0])].astype(int), axis=0))


def paths_of(game: Game) -> Paths:
    """Play a game to its end."""
    bodies = record(game).bodies
    x, y, vx, vy, health = (bodies[name].astype(np.float32) for name in ("x", "y", "vx", "vy", "health"))
    places = np.where((health > 0)[..., np.newaxis], np.stack([x, y], axis=-1), np.nan)
    moved = np.linalg.norm(np.diff(places, axis=0, prepend=np.nan), axis=-1)
    travelled = moved <= LEAP + np.roll(np.hypot(vx, vy), 1, axis=0)
    return Paths(places, (health > 0) & ~travelled, bodies["role"][0])


@checked
@noting_inputs
def trail(what: Watchable, out: str | Path | None = None, *, seed: int = 0, settings: Overrides | None = None) -> None:
    """Draw every body's path through the game with this seed: in a window, or to a .png, .svg or .pdf file.

    Given a map, draw its walls and zones. A .csv file gets the game as `scenarios.trace` gives it.
    """
    out = None if out is None else Path(out)
    check_suffix(out, (*STILL_SUFFIXES, ".csv"))
    if out and out.suffix.lower() == ".csv":
        write_trace(what, out, episode_seed(seed), settings)
        return
    figure = trail_figure(what, seed, settings)
    if out:
        save_figure(figure, out)
    else:
        show("gridvision trail", frames_of(figure, lambda frame: ()))


def trail_figure(what: Watchable, seed: int = 0, settings: Overrides | None = None) -> Figure:
    seed = episode_seed(seed)
    if isinstance(what, str | Path) and (grid := find_map(what, seed)):
        if settings:
            raise GridvisionError(f"{what}: a map has no settings. For a game on it, name a preset and set world.map.")
        return map_figure(grid)
    lineups = variants(what, settings)
    games = [(caption, scenario.start(seed)) for caption, scenario in lineups]
    if len(games) == 1 and isinstance(find(what), Agent | Run):
        games = [(title_of(what), games[0][1])]
    columns = len(games) if len(games) <= 3 else math.ceil(math.sqrt(len(games)))
    rows, (height, width) = math.ceil(len(games) / columns), games[0][1].level.map.marks.shape
    side = 6.5 if len(games) == 1 else 5.0
    figure = new_figure(side * columns, (side * float(np.clip(height / width, 0.3, 1.3)) + 0.6) * rows + 0.3, rows=0)
    for number, ((caption, game), (_, scenario)) in enumerate(zip(games, lineups, strict=True), 1):
        level = f", on {game.level.map.name}" if scenario.levels.generated[seed % len(scenario.levels)] else ""
        axes = figure.add_subplot(rows, columns, number)
        axes.set_xlabel(draw_trails(axes, game), loc="left", fontsize=9, color=MUTED)
        axes.set_title(caption + level, loc="left", fontsize=11, color=INK)
    figure.legend(handles=trail_key(games[0][1]), loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def draw_trails(axes: Axes, game: Game) -> str:
    """Play a game to its end and draw it. Return its length and the ground covered, in words."""
    things = game.state.things[game.state.things["present"]]  # as they are at the start
    paths, grid = paths_of(game), game.level.map
    draw_map(axes, grid)
    for index in range(len(game.world.kinds)):
        here = things[things["kind"] == len(Kind) + index]
        axes.plot(here["x"], here["y"], zorder=5, **_thing_style(index))
    for body, role in enumerate(paths.roles):
        starts = np.flatnonzero(paths.placed[:, body])
        for life in np.split(paths.places[:, body], starts)[1:]:
            _draw_life(axes, life[~np.isnan(life[:, 0])], role, max(paths.ticks // MARKS, 3))
    if max(grid.marks.shape) > ROOMY:
        low, high = np.nanmin(paths.places, axis=(0, 1)), np.nanmax(paths.places, axis=(0, 1))
        (x, y), reach = (low + high) / 2, (high - low).max() / 2 + 10
        height, width = grid.marks.shape
        axes.set(xlim=(max(x - reach, 0), min(x + reach, width)), ylim=(min(y + reach, height), max(y - reach, 0)))
    visits = ", ".join(f"{role} {paths.cells_visited(index):,}" for index, role in enumerate(game.world.roles))
    return f"{paths.ticks:,} ticks. Cells visited: {visits}"


def _draw_life(axes: Axes, places: np.ndarray, role: int, spacing: int) -> None:
    """Marks fall at equal times, so they crowd where the body was slow."""
    colour, shape = COLOURS[role % len(COLOURS)], SHAPES[role % len(SHAPES)]
    axes.plot(*places.T, color=colour, lw=1.1, marker=shape, markevery=spacing, ms=3.5, mfc="white", mew=0.8)
    axes.plot(*places[0], color=INK, marker="+", ms=9, zorder=3)
    axes.plot(*places[-1], color=colour, marker=shape, ms=8, mec=INK, zorder=4)


def _thing_style(index: int) -> dict[str, Any]:
    return {"color": np.divide(THINGS[index], 320), "marker": "*XP"[index % 3], "ms": 9, "mew": 0, "ls": ""}


def trail_key(game: Game) -> list[Line2D]:
    bodies = zip((*game.world.roles, *game.world.npcs), cycle(COLOURS), cycle(SHAPES))
    return [
        *(Line2D([], [], color=colour, marker=shape, mfc="white", label=name) for name, colour, shape in bodies),
        *(
            Line2D([], [], label=f"{kind}, at the start", **_thing_style(index))
            for index, kind in enumerate(game.world.kinds)
        ),
        Line2D([], [], color=INK, marker="+", ms=9, ls="", label="start"),
        Line2D([], [], color=MUTED, marker="o", ms=8, mec=INK, ls="", label="end"),
    ]
