"""The side panel that shows how a run has got on."""

from collections.abc import Callable

import pygame
from pygame import Rect

from scenarios import Run
from viewer.drawing.curves import axis_span, draw_curves, draw_standings, standings_height
from viewer.drawing.text import write
from viewer.run_progress import RunFollower
from viewer.theme import PANEL
from viewer.windows.selection import Selection
from viewer.windows.widgets import Control, Widgets

HEADING = 26  # at a scale of 1


class CurvesPanel:
    """A click on the curves gives `choose` that generation, or past their end None."""

    def __init__(self, run: Run, compiled: bool, choose: Callable[[int | None], None]) -> None:
        self.follower, self._choose = RunFollower(run.path, compiled), choose
        self._shows: tuple[object, ...] = ()

    def draw(self, widgets: Widgets, area: Rect, selection: Selection) -> None:
        """It is drawn anew only when there is news."""
        follower, curves = self.follower, self.follower.curves
        follower.wanted = selection.generation
        if (shows := (area.size, len(curves.points), follower.rated, selection.shown)) != self._shows:
            self._shows, self._sheet = shows, pygame.Surface(area.size, 0, 32)
            self._plots = self._draw_sheet(widgets.scale, selection.shown)
        widgets.surface.blit(self._sheet, area)
        plots = self._plots.move(area.topleft)

        def pick(pixel: tuple[int, int]) -> None:
            generation = round((pixel[0] - plots.left) / plots.width * axis_span(curves))
            self._choose(generation if generation < len(curves.points) - 1 else None)

        widgets.controls["curves"] = Control(plots, pick)

    def _draw_sheet(self, scale: float, shown: int | None) -> Rect:
        sheet, curves, (generation, standings) = self._sheet, self.follower.curves, self.follower.rated
        sheet.fill(PANEL)
        (width, height), heading, last = sheet.get_size(), round(HEADING * scale), max(len(curves.points) - 1, 0)
        below = standings_height(len(curves.roles), scale)
        whose = "The final champions" if generation is None else f"Generation {generation:,}"
        games = "" if self.follower.is_ecology else f", in {self.follower.episodes} games"
        rated = whose + games if standings else "Rating the champions…"
        progress = f"Generation {last:,} of {max(curves.planned, last):,}"
        for text, top in ((progress, 0), (rated, height - below - heading)):
            write(sheet, text, 15 * scale, bold=True, room=width, topleft=(0, top))
        draw_standings(sheet, Rect(0, height - below, width, below), standings, curves, scale)
        charts = Rect(0, heading, width, max(height - below - 2.4 * heading, 40))
        return draw_curves(sheet, charts, curves, scale, shown)
