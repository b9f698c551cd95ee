"""Vardy's course (section 2): a map, a dummy's path through it, and the things that the dummy passes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from gridvision.errors import SettingError, within
from gridvision.maps import Map, parse_map
from gridvision.notation import Number
from gridvision.settings import Settings, setting, worded
from scenarios.config.documents import read_versioned
from scenarios.config.layers import Layer

FORMAT = 1
STANDARD = Path(__file__).with_name("course.toml")
MAX_FRAMES, MAX_THINGS = 10_000, 200

Stops = list[tuple[Number, Number, Number]]
_STOPS = "a list of [frame, x, y]"


class CourseFile(Settings):
    """The keys of a course file."""

    format: int = setting(FORMAT, "The version of this layout.")
    map: str = setting(..., "A map's file or a bundled map's name.")
    path: Stops = worded(..., "The cell that the dummy is in at some frames, from frame 0 to the last.", _STOPS)
    thing: list[dict[str, Any]] = worded([], "What the dummy passes.", "a list of tables, each under [[thing]]")


class ThingTable(Settings):
    """The keys of one `[[thing]]`. It has `at` or `path`."""

    kind: Literal["animal", "avatar", "animal-missile", "avatar-missile"] = setting(..., "What it is.")
    at: tuple[Number, Number] | None = worded(None, "The cell that it stays in.", "[x, y]")
    path: Stops | None = worded(None, "Its cell at some frames. It is there from the first to the last.", _STOPS)
    repeat: bool = setting(False, "Begin the path again each time it ends.")


@dataclass(frozen=True, eq=False)
class Thing:
    team: int  # 0 for the animals' and 1 for the avatar's
    missile: bool
    places: np.ndarray  # (frames, 2): x and y, or NaN while it is absent


@dataclass(frozen=True, eq=False)
class Course:
    name: str
    map: Map
    path: np.ndarray  # (frames, 2): the dummy's x and y
    things: tuple[Thing, ...]

    @property
    def headings(self) -> np.ndarray:
        """The dummy faces the way it is about to be carried, and keeps its heading while it rests."""
        moves = np.diff(self.path, axis=0, append=self.path[-1:])
        moving = np.flatnonzero(moves.any(axis=1))
        if len(moving):
            moves = moves[moving[np.maximum(np.searchsorted(moving, np.arange(len(moves)), "right") - 1, 0)]]
        return np.degrees(np.arctan2(moves[:, 1], moves[:, 0]))


def load_course(file: str | Path | None = None) -> Course:
    """Read and check a course file; by default the standard course."""
    path = STANDARD if file is None else Path(file)
    with within(path, file=True):
        return _course(CourseFile.read(read_versioned(path, FORMAT), ""), path)


def _course(file: CourseFile, path: Path) -> Course:
    with within("map"):
        source = Layer({}, str(path), path.parent).fetch_map(file.map)
    grid, stops = parse_map(source.text, source.origin), _stops(file.path)
    if stops[0, 0] != 0 or stops[-1, 0] >= MAX_FRAMES:
        raise SettingError("path", f"must begin at frame 0, and end before frame {MAX_FRAMES:,}.")
    if len(file.thing) > (most := min(MAX_THINGS, int(np.sum(~grid.walls)) - 1)):
        raise SettingError("thing", f"there are {len(file.thing)}, and the limit on this map is {max(most, 0)}.")
    frames = np.arange(int(stops[-1, 0]) + 1)
    dummy, things = _in_the_open("path", _places(stops, frames), grid), []
    for number, table in enumerate(file.thing, 1):
        with within(f"thing.{number}"):
            things.append(_thing(ThingTable.read(table, ""), frames, grid))
    return Course(path.stem, grid, dummy, tuple(things))


def _thing(table: ThingTable, frames: np.ndarray, grid: Map) -> Thing:
    if (table.at is None) == (table.path is None):
        raise SettingError("at", "a thing needs this or a path, and not both.")
    if table.at is not None:
        places = _in_the_open("at", np.tile(np.add(table.at, 0.5), (len(frames), 1)), grid)
    else:
        stops = _stops(table.path or [])
        start, period = stops[0, 0], stops[-1, 0] - stops[0, 0]
        times = np.where(frames < start, frames, start + (frames - start) % period) if table.repeat else frames
        places = _in_the_open("path", _places(stops, times), grid)
    return Thing(int(table.kind.startswith("avatar")), table.kind.endswith("missile"), places)


def _stops(given: Stops) -> np.ndarray:
    stops = np.array(given).reshape(-1, 3)
    if len(stops) < 2 or (np.diff(stops[:, 0]) < 1).any() or np.abs(stops).max() > 1e9:
        raise SettingError("path", f"must be {_STOPS}: at least two, with increasing frames, and none past 1e9.")
    return stops


def _places(stops: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Move steadily from the middle of one stop's cell to the next."""
    return np.column_stack([np.interp(times, stops[:, 0], stops[:, axis] + 0.5, np.nan, np.nan) for axis in (1, 2)])


def _in_the_open(key: str, places: np.ndarray, grid: Map) -> np.ndarray:
    frames = np.flatnonzero(~np.isnan(places[:, 0]))
    height, width = grid.marks.shape
    x, y = np.floor(np.clip(places[frames], -1, (width, height))).astype(int).T
    if (blocked := np.pad(grid.walls, 1, constant_values=True)[y + 1, x + 1]).any():
        frame = frames[blocked.argmax()]
        cell = ", ".join(f"{each:g}" for each in np.floor(places[frame]))
        raise SettingError(
            key, f"is in a wall or off the {width} × {height} map at frame {frame}, in cell [{cell}]. Move it."
        )
    return places
