"""The course as a figure: its map, its movie, and what an agent makes of the movie (Vardy's Figures 4 to 6)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from controllers.action_rules.notation import kinds_in_papers_order
from gridvision.physics.state import Kind
from scenarios.behaviour.course import load_course
from scenarios.behaviour.movie import Movie, record
from scenarios.config.arguments import checked
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.outputs import noting_inputs
from viewer.figures.maps import SHAPES, draw_map
from viewer.figures.showing import STILL_SUFFIXES, check_suffix, frames_of, show
from viewer.figures.style import COLOURS, INK, MUTED, new_figure, save_figure
from viewer.figures.timelines import ABLE, ACTIVE, SYMBOLS, Timeline, mind_timelines, movie_timelines
from viewer.titles import title_of
from viewer.video import VIDEO_SUFFIXES, write_video

FPS = 15
# The layout, in inches.
WIDTH, MAP_SIDE, PICTURE_HEIGHT, LEFT, GAP, EDGE = 13.0, 3.9, 2.4, 5.05, 0.3, 0.15
DPI = 100


@checked
@noting_inputs
def course(agent: AgentLike | None = None, out: str | Path | None = None, *, file: str | Path | None = None) -> None:
    """Record the course, a fixed sequence of test scenes, and show how an agent responds to it if one is given.

    `file` defines a different course. It plays in a window, unless `out` names a figure (.png, .svg, .pdf), a video
    (.mp4, .gif) or a data file (.npz) to write.
    """
    out = None if out is None else Path(out)
    check_suffix(out, (*STILL_SUFFIXES, *VIDEO_SUFFIXES, ".npz"))
    route, player = load_course(file), None if agent is None else load_agent(agent)
    movie = record(route, player)
    if out and out.suffix.lower() == ".npz":
        movie.save(out)
        return
    sheet = CourseFigure(movie, player, "a dummy" if agent is None else title_of(agent))
    if out and out.suffix.lower() in STILL_SUFFIXES:
        save_figure(sheet.figure, out)
        return
    draw, n_frames = frames_of(sheet.figure, Cursor(sheet).pose), len(route.path)
    if out:
        write_video(map(draw, range(n_frames)), out, FPS)
    else:
        show("gridvision course", draw, n_frames, FPS)


class CourseFigure:
    """The map at the top left, and down the right a row for each timeline, all on one scale of frames."""

    def __init__(self, movie: Movie, agent: Agent | None, name: str = "a dummy") -> None:
        self.movie = movie
        seen, of_mind = list(movie_timelines(movie)), []
        if agent:
            captions = agent.notation.captions(agent.genes) if agent.notation else []
            of_mind = list(mind_timelines(movie, captions))
        # The movie's rows stretch past the map, and past any picture that masks would otherwise run into.
        crowded = movie.pictures is not None and any(timeline.mask is not None for timeline in of_mind)
        each = (MAP_SIDE + 0.75 + crowded * (PICTURE_HEIGHT + 2 * GAP)) / len(seen) - GAP
        heights = [each] * len(seen) + [timeline.height for timeline in of_mind]
        self.height = sum(heights) + GAP * len(heights) + 0.55
        self.figure = new_figure(WIDTH, self.height, rows=0)
        self.figure.set_layout_engine("none")
        self.figure.set_dpi(DPI)
        self.map = self.place(EDGE, GAP, MAP_SIDE, MAP_SIDE)
        self.map.set_title(f"The course, with {name}"[:56], loc="left", fontsize=9, pad=4)
        _draw_course(self.map, movie)
        tops = np.cumsum([GAP, *(height + GAP for height in heights)])
        self.rows = [self._row(*each) for each in zip(seen + of_mind, tops, heights, strict=False)]
        self.rows[-1].tick_params(labelbottom=True)
        self.rows[-1].set_xlabel("frame", fontsize=8, labelpad=1)
        self._legend({key for timeline in of_mind for key in timeline.keys})

    def place(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = 1 - (top + height) / self.height
        return self.figure.add_axes((left / WIDTH, bottom, width / WIDTH, height / self.height))

    def _row(self, timeline: Timeline, top: float, height: float) -> Axes:
        axes = self.place(LEFT, top, WIDTH - LEFT - EDGE, height)
        axes.tick_params(labelsize=7, labelbottom=False, length=2, colors=MUTED)
        timeline.draw(axes)
        axes.set_xlim(-0.5, len(self.movie.kinds) - 0.5)
        axes.set_title(timeline.title, loc="left", fontsize=9, pad=3, color=INK)
        axes.spines[:].set(color=MUTED, linewidth=0.6)
        if timeline.mask is not None:
            self._mask(timeline.mask, top, height)
        return axes

    def _mask(self, mask: np.ndarray, top: float, height: float) -> None:
        """A strip of grey, lighter for a higher weight, ending beside its rule."""
        cell = MAP_SIDE / max(len(mask), 24)
        axes = self.place(EDGE + MAP_SIDE - cell * max(len(mask), 1), top + 0.1, cell * max(len(mask), 1), height - 0.2)
        axes.set(xticks=[], yticks=[])
        axes.set_title(f"mask of {len(mask)}" if len(mask) else "no mask", loc="right", fontsize=8, pad=3, color=MUTED)
        if len(mask):
            axes.imshow([mask], "gray", vmin=-1, vmax=1, aspect="auto", interpolation="nearest")
        else:
            axes.set_axis_off()

    def _legend(self, keys: set[str]) -> None:
        handles: list[Artist] = []
        if "bands" in keys:
            handles += [
                Line2D([], [], color=COLOURS[1], label="strength"),
                Patch(color=ACTIVE, label="active"),
                Patch(color=ABLE, label="could be active"),
                Patch(facecolor="white", edgecolor=ACTIVE, hatch="////", label="none is active"),
            ]
        if "symbols" in keys:
            handles += [Line2D([], [], marker=sign, color=colour, ls="", label=name) for name, sign, colour in SYMBOLS]
        if handles:
            self.figure.legend(handles=handles, loc="lower left", ncols=2, fontsize=9, frameon=False, borderaxespad=2)


def _style(team: int, missile: bool) -> dict:
    return {"color": COLOURS[team], "marker": "*" if missile else SHAPES[team], "ms": 6, "ls": ""}


def _draw_course(axes: Axes, movie: Movie) -> None:
    route = movie.course
    draw_map(axes, route.map)
    axes.plot(*route.path.T, color=INK, lw=1)
    spacing = 25 * (len(route.path) // 400 + 1)
    for frame in range(0, len(route.path), spacing):
        axes.plot(*route.path[frame], ".", color=INK, ms=4)
        axes.annotate(str(frame), route.path[frame], (2, 3), textcoords="offset points", fontsize=7)
    for thing in route.things:
        there = thing.places[~np.isnan(thing.places[:, 0])]
        axes.plot(*np.unique(there, axis=0).T, ".", color=COLOURS[thing.team], ms=1.5)
        axes.plot(*there[:1].T, **_style(thing.team, thing.missile), mfc="white")
    missiles = Kind.FOE_MISSILE, Kind.FRIEND_MISSILE
    handles = [
        Line2D([], [], label=name, **_style(movie.team ^ (kind < Kind.FRIEND), kind in missiles))
        for kind, name in kinds_in_papers_order(movie.role, movie.spec).items()
        if Kind.OBSTACLE < kind < len(Kind)
    ]
    spread = {"ncols": 4, "columnspacing": 0.6, "handletextpad": 0, "borderaxespad": 0.2}
    axes.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=8, frameon=False, **spread)


class Cursor:
    """What moves when a sheet is played: the dummy and its rays, the things, and a line through the timelines."""

    def __init__(self, sheet: CourseFigure) -> None:
        self.movie = movie = sheet.movie
        self.headings = movie.course.headings
        self.rays = sheet.map.add_collection(LineCollection([], linewidths=0.6), autolim=False)
        self.things = [sheet.map.plot([], [], **_style(t.team, t.missile))[0] for t in movie.course.things]
        self.dummy = sheet.map.plot([], [], "D", color=INK, ms=6)[0]
        self.count = sheet.map.text(1, -0.09, "", transform=sheet.map.transAxes, ha="right", va="top", fontsize=9)
        self.lines = [axes.axvline(0, color="#d81b60", lw=1.2) for axes in sheet.rows]
        self.picture = None
        if movie.pictures is not None:
            height = max(min(sheet.height - MAP_SIDE - 1.3, PICTURE_HEIGHT), 0.1)
            axes = sheet.place(EDGE, MAP_SIDE + 1.1, MAP_SIDE, height)
            axes.set_axis_off()
            self.picture = axes.imshow(movie.pictures[0], "gray", vmin=0, vmax=255)
        foe, friend = COLOURS[1 - movie.team], COLOURS[movie.team]
        self.colours = np.array(["#e4e8ec", "#b8c0c9", foe, foe, friend, friend])  # by Kind

    def pose(self, frame: int) -> Sequence[Artist]:
        movie, place = self.movie, self.movie.course.path[frame]
        angles = np.radians(np.add(movie.spec.angles, 0 if movie.spec.ring else self.headings[frame]))
        lengths = np.where(movie.kinds[frame] == Kind.EMPTY, movie.spec.radius, movie.distances[frame])
        ends = place + lengths[:, np.newaxis] * np.column_stack([np.cos(angles), np.sin(angles)])
        self.rays.set(segments=[(place, end) for end in ends], color=list(self.colours[movie.kinds[frame]]))
        for marker, thing in zip(self.things, movie.course.things, strict=True):
            marker.set_data(thing.places[frame, :, np.newaxis])
        self.dummy.set_data(place[:, np.newaxis])
        self.count.set_text(f"frame {frame}")
        for line in self.lines:
            line.set_xdata([frame, frame])
        moved: list[Artist] = [self.rays, *self.things, self.dummy, self.count, *self.lines]
        if self.picture and movie.pictures is not None:
            self.picture.set_data(movie.pictures[frame])
            moved.append(self.picture)
        return moved
