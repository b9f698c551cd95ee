"""Charts in one house style, drawn without pyplot or a display. The same chart gives the same bytes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from evolution.intervals import estimate
from scenarios.storage.outputs import output_file
from viewer.fonts import fonts_for

INK, MUTED, FAINT = "#1f2933", "#66727f", "#e4e8ec"
# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#7f7f7f")

# For each format that can be written, the metadata to leave out because it would differ from one day to the next.
_FORMATS: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "svg.hashsalt": "gridvision",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def new_figure(width: float = 8.0, height: float = 4.5, rows: int = 1, columns: int = 1, **grid: Any) -> Figure:
    """A figure measured in inches, with its panels in `figure.axes` in reading order; `rows=0` leaves it bare.

    `grid` goes to `Figure.subplots`: `sharex`, `height_ratios` and so on.
    """
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(width, height), dpi=130, layout="constrained", facecolor="white")
        if rows:
            figure.subplots(rows, columns, **grid)
    return figure


def draw_band(axes: Axes, x: np.ndarray, values: np.ndarray, **look: Any) -> None:
    """Draw the mean of each row of values, in its 95% interval, which is cut off where no value ever reached."""
    means = [estimate(row) for row in values]
    (line,) = axes.plot(x, [mean.value for mean in means], **look)
    low, high = np.clip([(mean.low, mean.high) for mean in means], values.min(), values.max()).T
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.14, linewidth=0)


def save_figure(figure: Figure, path: Path) -> None:
    """Write a .png, .svg or .pdf file, whole or not at all."""
    data = figure_bytes(figure, path.suffix.lower().removeprefix("."))
    with output_file(path) as draft:
        draft.write_bytes(data)


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """Draw a figure in the format `kind`."""
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE), literal_text(figure):
        figure.savefig(buffer, format=kind, metadata=_FORMATS[kind])
    return buffer.getvalue()


@contextmanager
def literal_text(figure: Figure) -> Iterator[None]:
    """Draw within this, and `$x$` is no formula, and a letter that our font lacks comes from another."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")  # `fonts_for` has said so
        for text in figure.findobj(Text):
            text.set_parse_math(False)
            if others := fonts_for(text.get_text()):
                text.set_fontfamily(["DejaVu Sans", *map(_family, others)])
        yield


@cache
def _family(file: str) -> str:
    """Make a font known to matplotlib, under a name that stands for this file alone and at any weight."""
    name = f"gridvision {Path(file).stem}"
    fontManager.ttflist += [
        FontEntry(fname=file, name=name, weight=weight, size="scalable") for weight in range(100, 1000, 100)
    ]
    return name
