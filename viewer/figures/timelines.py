"""A movie, and a mind's panels, laid out over time: frames run across, as in Vardy's Figures 4 to 6."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, hsv_to_rgb

from controllers.action_rules.notation import kinds_in_papers_order
from gridvision.mind import Arcs, Arrows, Bars, Blocks, PlaceMap, Steps, Strip
from gridvision.physics.state import Kind
from gridvision.places import OPEN, SEARCHED
from gridvision.sight.eye import WIDTH
from scenarios.behaviour.movie import Movie
from viewer.figures.style import COLOURS, INK

ACTIVE, ABLE, UNREAD = "#8f9aa6", "#e1e5ea", "#dcebf5"
MOST_LABELS, MOST_RIVALS = 16, 16  # rows that are named on an axis; competing values that get a band each
# How an action is marked: its name, its marker and its colour.
SYMBOLS = (("forwards", "^", COLOURS[2]), ("backwards", "s", COLOURS[5]), ("shoot", "x", COLOURS[4]))

Captions = Sequence[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Timeline:
    """One row of the figure."""

    title: str
    draw: Callable[[Axes], None]
    height: float = 0.75  # inches
    mask: np.ndarray | None = None  # weights from -1 to 1, to be shown beside it
    keys: tuple[str, ...] = ()  # what the legend must explain: "bands" or "symbols"


def movie_timelines(movie: Movie) -> Iterator[Timeline]:
    """A panel for each kind that was seen: that kind in black, and obstacles in a grey that darkens as they near."""
    walls = np.where(movie.kinds == Kind.OBSTACLE, 0.5 + 0.45 * np.minimum(movie.distances / movie.spec.radius, 1), 1)
    names = kinds_in_papers_order(movie.role, movie.spec)
    seen = [kind for kind in names if kind > Kind.OBSTACLE and (movie.kinds == kind).any()]
    for kind in seen or [Kind.FOE]:
        image = np.where(movie.kinds == kind, 0, walls)
        yield Timeline(f"Movie: {names[kind]}", partial(_rays, movie=movie, image=image, span=(0, 1)))
    if movie.pictures is not None:
        level = movie.pictures[:, movie.pictures.shape[1] // 2]
        yield Timeline("Movie: the picture's middle row", partial(_columns, image=level / 255))


def mind_timelines(movie: Movie, captions: Captions) -> Iterator[Timeline]:
    """Each panel of the agent's mind through the movie, and what it did."""
    histories: dict[tuple[type, str], dict[int, Any]] = {}
    for frame, mind in enumerate(movie.minds):
        for panel in mind:
            histories.setdefault((type(panel), panel.title), {})[frame] = panel
    marked = False
    for (kind, title), history in sorted(histories.items(), key=lambda each: each[0][0] is Strip):
        if kind is Strip:
            marks = {frame: strip.marked for frame, strip in history.items() if strip.marked is not None}
            marked |= bool(marks)
            draw = partial(_strip, movie=movie, image=_table(movie, history), marks=marks)
            yield Timeline(title, draw, 1.3 if marks else 0.75, keys=("symbols",) * bool(marks))
        elif kind is Bars:
            yield from _bars(movie, title, history, captions)
        elif kind in _OTHERS:
            yield _OTHERS[kind](movie, title, history)
    if not marked or movie.spec.own_actions:
        yield Timeline("Actions", partial(_actions, movie=movie), 0.9)


def _table(movie: Movie, history: Mapping[int, Strip | Bars]) -> np.ndarray:
    """A row of values for each frame, with NaN where the mind gave none."""
    table = np.full((len(movie.kinds), max(1, *(len(panel.values) for panel in history.values()))), np.nan)
    for frame, panel in history.items():
        table[frame, : len(panel.values)] = panel.values
    return table


def _image(axes: Axes, image: np.ndarray, top: float, bottom: float, span: tuple, colours: Any = "gray") -> None:
    axes.set_facecolor(UNREAD)
    extent = (-0.5, len(image) - 0.5, bottom, top)
    axes.imshow(image.T, colours, vmin=span[0], vmax=span[1], extent=extent, aspect="auto", interpolation="nearest")


def _rays(axes: Axes, movie: Movie, image: np.ndarray, span: tuple = (None, None)) -> None:
    """Round a ring, angles run clockwise from straight down the map. Otherwise they are from the heading."""
    count = image.shape[1]
    _image(axes, image, -0.5, count - 0.5, span)
    if count == movie.spec.n_rays:
        first, second = movie.spec.angles[:2]
        edge = first - (second - first) / 2
        angles = (0, 180, 360) if movie.spec.ring else (edge, 0, -edge)
        axes.set_yticks([-0.5, (count - 1) / 2, count - 0.5], [f"{angle:.0f}°" for angle in angles])


def _columns(axes: Axes, image: np.ndarray) -> None:
    _image(axes, image, 0, WIDTH, (0, 1))
    axes.set_yticks([0, WIDTH], ["left", "right"])


def _strip(axes: Axes, movie: Movie, image: np.ndarray, marks: Mapping[int, int]) -> None:
    _rays(axes, movie, image)
    frames, rays = np.array(list(marks), int), np.array(list(marks.values()), int)
    actions = movie.actions[frames]
    deeds = (actions["forward"] > 0, actions["forward"] < 0, actions["shoot"] > 0)
    for (_, marker, colour), did in zip(SYMBOLS, deeds, strict=True):
        axes.plot(frames[did], rays[did], marker, color=colour, ms=3, mew=1, clip_on=False)


def _bars(movie: Movie, title: str, history: Mapping[int, Bars], captions: Captions) -> Iterator[Timeline]:
    table = _table(movie, history)
    labels = max((bars.labels for bars in history.values()), key=len)
    competing = len(captions) == len(labels) or any(bars.competing for bars in history.values())
    if not competing or len(labels) > MOST_RIVALS:
        yield Timeline(title, partial(_heat, table=table, labels=labels), _height(len(labels)))
        return
    idle = np.array([frame not in history or history[frame].chosen is None for frame in range(len(table))])
    for index, label in enumerate(labels[: table.shape[1]]):
        standing = np.zeros(len(table))
        for frame, bars in history.items():
            standing[frame] = 2 if bars.chosen == index else index in bars.candidates
        draw = partial(_rival, strength=table[:, index], standing=standing, idle=idle, span=_span(table))
        if len(captions) == len(labels):
            yield Timeline(f"{index + 1}. {captions[index][0]}", draw, 0.5, captions[index][1], ("bands",))
        else:
            yield Timeline(f"{title}: {label}", draw, 0.5, keys=("bands",))


def _span(table: np.ndarray) -> tuple[float, float]:
    finite = table[np.isfinite(table)]
    return float(finite.min(initial=0)), float(finite.max(initial=0))


def _rival(axes: Axes, strength: np.ndarray, standing: np.ndarray, idle: np.ndarray, span: tuple) -> None:
    """A rule's strength, over bands for where it was active, where it could have been, and where none was."""
    margin = 0.12 * max(span[1] - span[0], 1)
    low, high = span[0] - margin, span[1] + margin
    _image(axes, standing[:, np.newaxis], high, low, (0, 2), ListedColormap(["white", ABLE, ACTIVE]))
    for start, stop in np.flatnonzero(np.diff(idle, prepend=False, append=False)).reshape(-1, 2):
        axes.axvspan(start - 0.5, stop - 0.5, facecolor="none", edgecolor=ACTIVE, hatch="////", lw=0)
    axes.plot(strength, color=COLOURS[1], lw=1.2)
    axes.set_ylim(low, high)


def _heat(axes: Axes, table: np.ndarray, labels: Sequence[str]) -> None:
    """Red above zero, and blue below."""
    reach = max(*map(abs, _span(table)), 1e-9)
    _image(axes, table, -0.5, table.shape[1] - 0.5, (-reach, reach), "RdBu_r")
    _name_rows(axes, labels)


def _name_rows(axes: Axes, labels: Sequence[str]) -> None:
    step = len(labels) // (MOST_LABELS + 1) + 1
    axes.set_yticks(range(0, len(labels), step), labels[::step], fontsize=6.5)


def _height(rows: int) -> float:
    return max(0.11 * min(rows, MOST_LABELS), 0.5)


def _blocks(movie: Movie, title: str, history: Mapping[int, Blocks]) -> Timeline:
    """Where blocks share a column of the picture, it shows their mean."""
    sums, counts = np.zeros((2, len(movie.kinds), WIDTH))
    for frame, panel in history.items():
        for x, _, width, _, value in panel.blocks:
            columns = slice(max(int(x), 0), max(int(x + width), 0))
            sums[frame, columns] += value
            counts[frame, columns] += 1
    image = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    return Timeline(f"{title}, by column of the picture; pale blue was not read", partial(_columns, image=image), 1.2)


def _arcs(movie: Movie, title: str, history: Mapping[int, Arcs]) -> Timeline:
    """Where arcs overlap, the highest value shows."""
    bearings = np.arange(-179, 180, 2)
    image = np.full((len(movie.kinds), len(bearings)), np.nan)
    for frame, panel in history.items():
        for centre, width, value in panel.arcs:
            inside = np.abs((bearings - centre + 180) % 360 - 180) <= max(width / 2, 1)
            image[frame, inside] = np.fmax(image[frame, inside], value)

    def draw(axes: Axes) -> None:
        _image(axes, image, -180, 180, (0, 1), "gray_r")
        axes.set_yticks([-180, 0, 180], ["-180°", "ahead", "180°"])

    return Timeline(f"{title}: darker means something nearer, and pale blue was not read", draw, 1.2)


def _steps(movie: Movie, title: str, history: Mapping[int, Steps]) -> Timeline:
    """A row for each step that was ever taken. The last of each frame stands out."""
    taken = sorted({number for panel in history.values() for number, _ in panel.steps})
    rows = {number: row for row, number in enumerate(taken)}
    image = np.zeros((len(movie.kinds), max(len(taken), 1)))
    for frame, panel in history.items():
        for order, (number, _) in enumerate(panel.steps, 1):
            image[frame, rows[number]] = 2 if order == len(panel.steps) else 1

    def draw(axes: Axes) -> None:
        colours = ListedColormap(["white", ACTIVE, COLOURS[1]])
        _image(axes, image, -0.5, image.shape[1] - 0.5, (0, 2), colours)
        _name_rows(axes, [str(number) for number in taken])

    total = max(panel.total for panel in history.values())
    return Timeline(f"{title}: {len(taken)} of {total}, the last of each frame in orange", draw, _height(len(taken)))


def _arrows(movie: Movie, title: str, history: Mapping[int, Arrows]) -> Timeline:
    """A row for each vector."""
    labels = max((panel.labels for panel in history.values()), key=len)
    vectors = np.zeros((len(movie.kinds), max(len(labels), 1)), complex)
    for frame, panel in history.items():
        vectors[frame, : len(panel.vectors)] = [complex(*each) for each in panel.vectors[: len(labels)]]
    vectors = np.nan_to_num(vectors).T
    hues = np.stack([np.angle(vectors) / (2 * np.pi) % 1, np.minimum(np.abs(vectors), 1), np.ones(vectors.shape)], -1)

    def draw(axes: Axes) -> None:
        axes.imshow(hsv_to_rgb(hues), aspect="auto", interpolation="nearest")
        _name_rows(axes, labels)

    key = "red is ahead, green right, cyan behind and violet left; paler is shorter"
    return Timeline(f"{title}: {key}", draw, _height(len(labels)))


def _places(movie: Movie, title: str, history: Mapping[int, PlaceMap]) -> Timeline:
    def draw(axes: Axes) -> None:
        frames, panels = list(history), history.values()
        counts = [[np.sum(panel.cells == state) for panel in panels] for state in (SEARCHED, OPEN)]
        axes.stackplot(frames, counts, colors=(COLOURS[0], ABLE), step="mid")
        chases = [frame for frame in frames if history[frame].chasing]
        axes.plot(chases, np.zeros(len(chases)), "|", color=COLOURS[1], ms=8)

    return Timeline(f"{title}: cells searched in blue, and only known in grey; orange while it chases", draw)


_OTHERS: dict[type, Callable[..., Timeline]] = {
    Blocks: _blocks,
    Arcs: _arcs,
    Steps: _steps,
    Arrows: _arrows,
    PlaceMap: _places,
}


def _actions(axes: Axes, movie: Movie) -> None:
    actions, most = movie.actions, max(movie.spec.max_turn, 1)
    lines = {name: actions[name] for name in movie.spec.actions if name not in ("turn", "shoot")}
    if "turn" in movie.spec.actions:
        lines[f"turn / {most:g}°"] = actions["turn"] / most
    for (label, values), colour in zip(lines.items(), cycle(COLOURS)):
        axes.plot(np.clip(values, -1, 1), color=colour, lw=1, drawstyle="steps-mid", label=label)
    if "shoot" in movie.spec.actions:
        shots = np.flatnonzero(actions["shoot"] > 0)
        axes.plot(shots, np.full(len(shots), 1.25), "x", color=INK, ms=3, mew=0.8, label="shoot")
    axes.set(ylim=(-1.15, 1.45), yticks=[-1, 0, 1])
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=8, fontsize=8, frameon=False, borderaxespad=0)
