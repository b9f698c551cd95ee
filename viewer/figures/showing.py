"""Putting a figure before the user: in a file, or in a window that can play it frame by frame."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gridvision.errors import GridvisionError
from viewer.figures.style import literal_text

STILL_SUFFIXES = (".png", ".svg", ".pdf")


def check_suffix(out: Path | None, suffixes: Sequence[str]) -> None:
    if out is not None and out.suffix.lower() not in suffixes:
        raise GridvisionError(f"{out}: the name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}.")


def frames_of(figure: Figure, pose: Callable[[int], Sequence[Artist]]) -> Callable[[int], np.ndarray]:
    """Return what draws one frame. The figure is drawn once, and then only the artists that `pose` moves."""
    for artist in pose(0):
        artist.set_animated(True)
    canvas = FigureCanvasAgg(figure)
    with literal_text(figure):
        canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)

    def draw(frame: int) -> np.ndarray:
        canvas.restore_region(background)
        for artist in pose(frame):
            figure.draw_artist(artist)
        return np.asarray(canvas.buffer_rgba())[..., :3].copy()

    return draw


def show(title: str, draw: Callable[[int], np.ndarray], n_frames: int = 1, fps: float = 20) -> None:
    """Play frames in a loop until the window is closed. One frame is a still."""
    from viewer.windows.slideshow import show_slides

    show_slides(title, draw, n_frames, fps)
