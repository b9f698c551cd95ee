"""A map as the ground of a figure, and the shapes of the bodies on it."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gridvision.maps import Map, Mark
from gridvision.physics.zones import Region
from viewer.figures.style import COLOURS, FAINT, INK, MUTED, new_figure

SHAPES = ("o", "s", "^", "D", "v", "p", "h", "<")  # of each role's bodies. The first two are as in Vardy's Figure 4
WALL = "#9aa5b1"


def draw_map(axes: Axes, grid: Map) -> None:
    """Walls in grey, with a cell to a unit and y running down."""
    height, width = grid.marks.shape
    colours = ListedColormap(["none", WALL])
    axes.imshow(grid.walls, colours, vmin=0, vmax=1, extent=(0, width, height, 0), interpolation="nearest")
    axes.set(xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    axes.spines[:].set(visible=True, color=MUTED)


def map_figure(grid: Map) -> Figure:
    """A map alone, with its zones and the cells in which nobody starts."""
    height, width = grid.marks.shape
    figure = new_figure(6.5, 6.5 * float(np.clip(height / width, 0.3, 1.3)) + 1.4, rows=0)
    axes = figure.add_subplot()
    draw_map(axes, grid)
    areas = [
        ("start (S)", COLOURS[1], grid.marks == Mark.START),
        ("enemies (E)", COLOURS[0], grid.marks == Mark.ENEMY),
        ("goal (G)", COLOURS[2], grid.marks == Mark.GOAL),
        ("sealed off", FAINT, ~grid.walls & ~Region(grid).inside),
    ]
    legend = [Patch(color=WALL, label="wall")]
    for label, colour, cells in (area for area in areas if area[2].any()):
        painted = np.ma.masked_equal(cells, False)
        axes.imshow(painted, ListedColormap([colour]), extent=(0, width, height, 0), interpolation="nearest")
        legend.append(Patch(color=colour, label=label))
    notes = [f"{width} × {height} cells", *grid.taken]
    axes.set_title(Path(grid.name).name, loc="left", fontsize=11, color=INK)
    axes.set_xlabel("\n".join(textwrap.shorten(note, 95) for note in notes), loc="left", fontsize=9, color=MUTED)
    figure.legend(handles=legend, loc="outside lower center", ncols=5, frameon=False, fontsize=9)
    return figure
