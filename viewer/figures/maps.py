"""A map as the ground of a figure, and the shapes of the bodies on it."""

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from gridvision.maps import Map
from viewer.figures.style import MUTED

SHAPES = ("o", "s", "^", "D", "v", "p", "h", "<")  # of each role's bodies. The first two are as in Vardy's Figure 4


def draw_map(axes: Axes, grid: Map) -> None:
    """Walls in grey, with a cell to a unit and y running down."""
    height, width = grid.marks.shape
    colours = ListedColormap(["white", "#9aa5b1"])
    axes.imshow(grid.walls, colours, vmin=0, vmax=1, extent=(0, width, height, 0), interpolation="nearest")
    axes.set(xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    axes.spines[:].set(visible=True, color=MUTED)
