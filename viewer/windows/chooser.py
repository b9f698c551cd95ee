"""A window in which to choose what to watch: the presets, and the runs that are near."""

from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pygame
from pygame import Rect

from gridvision.errors import GridvisionError
from scenarios import Run, presets
from scenarios.config.arguments import checked
from scenarios.plugins.provenance import is_run
from viewer.drawing.notices import HELP, Keys, key_strip
from viewer.drawing.text import write
from viewer.theme import ACCENT, BACKGROUND, CHANGED, LINE, MUTED, PANEL, TEXT, scale_of
from viewer.windows.display import open_window
from viewer.windows.event_loop import close_window, run_window
from viewer.windows.recording import Recording
from viewer.windows.watch import watch
from viewer.windows.widgets import Control, Widgets

MOST_RUNS = 40
PRESETS, RUNS = "Presets", "Recent runs"
NO_RUNS = "There are none here. To make one: gridvision evolve arena --watch"


class Choice(NamedTuple):
    name: str
    about: str


@checked
def choose(size: tuple[int, int], **options: Any) -> None:
    """Offer the presets and the recent runs in a window, and `watch` each that is chosen, with these options."""
    Recording(size=size)
    chooser, beside = Chooser(), options.pop("beside", None)
    with open_window("gridvision", size) as surface:
        while True:
            chooser.begin()
            run_window(chooser)
            if not chooser.chosen:
                return
            first, *second = chooser.chosen
            size = (pygame.display.get_surface() or surface).get_size()
            try:
                watch(first, beside=second[0] if second else beside, size=size, inline=False, **options)
            except GridvisionError as error:
                chooser.trouble = str(error)


def recent_runs() -> list[Choice]:
    """Those in this folder and in `runs`, the newest first."""
    choices, folders = [], filter(is_run, chain(Path().glob("*"), Path("runs").glob("*")))
    for time, folder in sorted(((each.stat().st_mtime, each) for each in folders), reverse=True)[:MOST_RUNS]:
        about = "It cannot be read"
        with suppress(GridvisionError):
            run = Run(folder)
            about = f"{'Finished' if run.result else 'Unfinished'}, at generation {max(run.generation, 0):,}"
        choices.append(Choice(folder.as_posix(), f"{about}. {datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"))
    return choices


class Chooser:
    keys: Keys = (("Click, Enter", "watch"), ("↑ ↓ ← →", "choose"), ("Shift and click, B", "mark, to watch two"))

    def __init__(self) -> None:
        self.widgets, self.trouble = Widgets(), ""
        self._column, self._row = PRESETS, 0

    def begin(self) -> None:
        self._lists = {PRESETS: [Choice(*each) for each in presets().items()], RUNS: recent_runs()}
        self.chosen: list[str] = []
        self._marked, self._shifted, self._by_keys = "", False, False

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in (pygame.K_LSHIFT, pygame.K_RSHIFT):
            self._shifted = event.type == pygame.KEYDOWN
        elif event.type == pygame.KEYDOWN:
            self._press(event.key)
        elif self.widgets.handle(event):
            self._by_keys = False

    def pass_time(self, seconds: float) -> None:
        pass

    def draw(self, surface: pygame.Surface) -> None:
        scale, widgets = scale_of(surface.get_size()), self.widgets
        area = surface.get_rect().inflate(-24 * scale, -12 * scale)
        surface.fill(BACKGROUND)
        widgets.begin(surface, scale)
        heading = f"{self._marked}, beside which?" if self._marked else "What would you like to watch?"
        write(surface, heading, 24 * scale, bold=True, room=area.width, topleft=(area.left, area.top + 8 * scale))
        strip = Rect(0, 0, area.width, 26 * scale).move_to(bottomleft=area.bottomleft)
        surface.blit(key_strip(self.keys + HELP, strip.size, scale), strip)
        said = widgets.height_of(self.trouble, area.width)
        widgets.text(strip.move(0, -said), self.trouble, CHANGED)
        body = Rect(area.left, area.top + 50 * scale, area.width, max(area.height - 84 * scale - said, 1))
        for title, column in zip(self._lists, widgets.across(body, 2), strict=True):
            pygame.draw.rect(surface, PANEL, column, border_radius=round(8 * scale))
            write(surface, title, 16 * scale, MUTED, bold=True, topleft=column.move(16 * scale, 10 * scale).topleft)
            self._draw_list(title, column.inflate(-16 * scale, -46 * scale).move(0, 15 * scale))

    def _draw_list(self, title: str, area: Rect) -> None:
        widgets, choices, scale = self.widgets, self._lists[title], self.widgets.scale
        width = round(widgets.row_width(area) - 16 * scale)
        if not choices:
            widgets.text(area.inflate(-16 * scale, 0), NO_RUNS)
        heights = [round(30 * scale) + widgets.height_of(each.about, width) for each in choices]
        current = self._row if title == self._column else None
        for row, place in widgets.rows(title, area, heights, current if self._by_keys else None):
            name, about = choices[row]
            widgets.controls[name] = Control(place, lambda _, name=name: self._pick(name, self._shifted))  # type: ignore[misc]
            if row == current if self._by_keys else widgets.pointed_at == name:
                pygame.draw.rect(widgets.surface, LINE, place, border_radius=round(6 * scale))
            ink, left = ACCENT if name == self._marked else TEXT, place.left + 8 * scale
            write(widgets.surface, name, 15 * scale, ink, bold=True, room=width, topleft=(left, place.top + 4 * scale))
            widgets.text(Rect(left, place.top + 24 * scale, width, 1), about)

    def _press(self, key: int) -> None:
        if key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_TAB) and self._lists[RUNS]:
            self._column = RUNS if self._column == PRESETS else PRESETS
        choices, step = self._lists[self._column] or self._lists[PRESETS], (key == pygame.K_DOWN) - (key == pygame.K_UP)
        self._row, self._by_keys = min(max(self._row + step * self._by_keys, 0), len(choices) - 1), True
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_b):
            self._pick(choices[self._row].name, key == pygame.K_b)

    def _pick(self, name: str, marking: bool) -> None:
        if marking:
            self._marked = "" if name == self._marked else name
        else:
            self.chosen, self.trouble = [each for each in (self._marked, name) if each], ""
            close_window()
