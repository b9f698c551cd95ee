"""A run's fitness curves, and its champions' standing."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect, Surface

from viewer.drawing.text import write
from viewer.run_progress import Curves, Standing
from viewer.theme import ACCENT, BACKGROUND, LINE, MUTED, TEXT, role_colour

LETTERS, ROW, GUTTER = 13, 19, 46  # at a scale of 1
SHORTEST_AXIS = 20  # generations


def axis_span(curves: Curves) -> int:
    """The generation at the right edge. It doubles now and then, so that the curves are seen to grow."""
    last = max(len(curves.points) - 1, 1)
    return max(min(SHORTEST_AXIS * 2 ** math.ceil(math.log2(max(last / SHORTEST_AXIS, 1))), curves.planned), last)


def draw_curves(surface: Surface, area: Rect, curves: Curves, scale: float, marked: int | None = None) -> Rect:
    """A chart for each role, with a line at the `marked` generation. Return the rectangle of all their plots."""
    size, row, span = LETTERS * scale, round(ROW * scale), axis_span(curves)
    points = np.array(curves.points[:]).reshape(-1, 2, len(curves.roles))
    plots = Rect(area.left + GUTTER * scale, area.top, area.width - GUTTER * scale, area.height - row)
    pitch = plots.height // len(curves.roles)
    for index, role in enumerate(curves.roles):
        plot = Rect(plots.left, plots.top + index * pitch + 1.2 * row, plots.width, max(pitch - 1.4 * row, 2))
        y, colour = plot.top - 0.6 * row, role_colour(curves.colours[index])
        best = write(surface, "best", size, TEXT, midright=(area.right, y))
        mean = write(surface, "mean", size, colour, midright=(best.left - size, y))
        write(surface, f"{role}: fitness", size, colour, bold=True, room=mean.left - area.left, midleft=(area.left, y))
        pygame.draw.rect(surface, BACKGROUND, plot)
        if marked is not None:
            x = plot.left + min(marked / span, 1) * (plot.width - 1)
            pygame.draw.line(surface, ACCENT, (x, plot.top), (x, plot.bottom - 1))
        if len(known := points[..., index][np.isfinite(points[..., index])]):  # a role may have died out
            low, high = min(known.min(), 0), known.max()
            high += high == low
            write(surface, _figure(high), size, MUTED, topright=(plot.left - size / 2, plot.top))
            if plot.height > 2.4 * size:
                write(surface, _figure(low), size, MUTED, bottomright=(plot.left - size / 2, plot.bottom))
            for values, ink in zip(points[..., index].T, (colour, TEXT), strict=True):
                _draw_line(surface, plot.inflate(-2, -4), (values - low) / (high - low), span, ink)
    y = plots.top + len(curves.roles) * pitch + 0.3 * row
    write(surface, "0", size, MUTED, midleft=(plots.left, y))
    write(surface, "generation", size, MUTED, center=(plots.centerx, y))
    write(surface, f"{span:,}", size, MUTED, midright=(plots.right, y))
    return plots


def _draw_line(surface: Surface, plot: Rect, shares: np.ndarray, span: int, colour: tuple[int, int, int]) -> None:
    """Generations that fall on one column of pixels are averaged."""
    columns, column_of = np.unique(np.arange(len(shares)) * plot.width // span, return_inverse=True)
    heights = np.bincount(column_of, shares) / np.bincount(column_of)
    line = np.column_stack([plot.left + columns, plot.bottom - heights * plot.height])[np.isfinite(heights)].tolist()
    if len(line) > 1:
        pygame.draw.aalines(surface, colour, False, line)
    if line:
        pygame.draw.aacircle(surface, colour, line[-1], 2)


def standings_height(roles: int, scale: float) -> int:
    return round(ROW * scale * 3.3 * roles)


def draw_standings(surface: Surface, area: Rect, standings: Sequence[Standing], curves: Curves, scale: float) -> None:
    """For each role, a heading and a row of gauges."""
    size, row = LETTERS * scale, ROW * scale
    for index, (role, wins, figures, about) in enumerate(standings):
        top, colour = area.top + 3.3 * row * index, role_colour(curves.colours[index])
        heading = f"{role}: games won against" if wins else f"{role}: {about}"
        write(surface, heading, size, colour, bold=True, room=area.width, topleft=(area.left, top))
        width, most = (area.width + size / 2) / len(figures), 1 if wins else max(*figures.values(), 1e-9)
        for column, (name, value) in enumerate(figures.items()):
            gauge = Rect(area.left + column * width, top + 2 * row, width - size / 2, row)
            write(surface, name, size, MUTED, room=width, midbottom=gauge.midtop)
            pygame.draw.rect(surface, BACKGROUND, gauge)
            pygame.draw.rect(surface, LINE, (*gauge.topleft, max(value / most, 0) * gauge.width, gauge.height))
            pygame.draw.rect(surface, colour, (gauge.left, gauge.bottom - 2, max(value / most, 0) * gauge.width, 2))
            write(surface, f"{value:.0%}" if wins else _figure(value), size, center=gauge.center)


def _figure(value: float) -> str:
    if abs(value) >= 1e7:
        return f"{value:.0e}"
    return f"{value / 1000:.0f}k" if abs(value) >= 1e4 else f"{value:.0f}" if abs(value) >= 10 else f"{value:.2g}"
