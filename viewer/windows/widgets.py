"""Buttons, switches, sliders and lists. They are drawn afresh for each frame, and remember where they were."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from viewer.drawing.text import wrapped, write
from viewer.theme import ACCENT, BACKGROUND, CHANGED, LINE, MUTED, POSITIVE, TEXT, Colour, mix

LETTERS, SMALL, PITCH = 14, 13, 17  # at a scale of 1. The last is that of lines in small letters

Pixel = tuple[int, int]


class Control(NamedTuple):
    area: Rect
    act: Callable[[Pixel], object]  # when the mouse's button is let go
    slides: bool = False  # so it acts wherever that happens
    tip: str = ""


@dataclass(frozen=True)
class SliderRange:
    """The values that a slider offers. It has a notch at the `original`."""

    low: float
    high: float
    original: float

    def value_at(self, share: float) -> float:
        """A round number, and a whole one if the original is."""
        span, share = self.high - self.low, min(max(share, 0), 1)
        if abs(share - self.share_of(self.original)) < 0.01:
            return self.original
        digits = -math.floor(math.log10(span / 30))
        value = round(self.low + share * span, min(digits, 0) if isinstance(self.original, int) else digits)
        return type(self.original)(min(max(value, self.low), self.high))

    def share_of(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0), 1)


class Widgets:
    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}  # by their labels
        self._lists: dict[str, Rect] = {}
        self._first_rows: dict[str, int] = {}
        self._pointer, self._held = (-1, -1), ""

    def begin(self, surface: Surface, scale: float) -> None:
        self.surface, self.scale, self.controls, self._lists = surface, scale, {}, {}

    @property
    def pointed_at(self) -> str:
        return next((name for name, each in self.controls.items() if each.area.collidepoint(self._pointer)), "")

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the event was for a widget."""
        self._pointer = getattr(event, "pos", self._pointer)
        match event.type:
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._held = self.pointed_at
                return bool(self._held)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and self._held:
                control, self._held = self.controls.get(self._held), ""
                if control and (control.slides or control.area.collidepoint(event.pos)):
                    control.act(event.pos)
                return True
            case pygame.MOUSEWHEEL:
                for name, area in self._lists.items():
                    if area.collidepoint(self._pointer):
                        self._first_rows[name] -= event.y
                        return True
        return False

    def button(
        self, area: Rect, label: str, act: Callable[[], object] | None, *, lit: bool = False, tip: str = ""
    ) -> None:
        """With nothing to `act`, it is greyed."""
        if act:
            self.controls[label] = Control(area, lambda _: act(), tip=tip)
        hovered = act and area.collidepoint(self._pointer)
        fill = ACCENT if lit else mix(LINE, MUTED, 0.25) if hovered else LINE if act else mix(BACKGROUND, LINE, 0.5)
        ink = BACKGROUND if lit else TEXT if act else mix(LINE, MUTED, 0.5)
        pygame.draw.rect(self.surface, fill, area, border_radius=round(5 * self.scale))
        write(self.surface, label, LETTERS * self.scale, ink, room=area.width, center=area.center)

    def across(self, area: Rect, count: int) -> list[Rect]:
        """Equal parts of a row, with gaps between."""
        gap = round(6 * self.scale)
        pitch = (area.width + gap) / count
        return [Rect(area.left + index * pitch, area.top, pitch - gap, area.height) for index in range(count)]

    def text(self, area: Rect, text: str, colour: Colour = MUTED) -> None:
        for row, part in enumerate(wrapped(text, SMALL * self.scale, area.width)):
            top = area.top + row * PITCH * self.scale
            write(self.surface, part, SMALL * self.scale, colour, topleft=(area.left, top))

    def height_of(self, text: str, width: int) -> int:
        return math.ceil(len(wrapped(text, SMALL * self.scale, width)) * PITCH * self.scale) if text else 0

    def switch(self, area: Rect, label: str, note: str, on: bool, act: Callable[[], object]) -> None:
        """A line with the label and the switch, and the note under it."""
        self.controls[label], scale = Control(area, lambda _: act()), self.scale
        slot = Rect(0, 0, 32 * scale, 16 * scale).move_to(topright=(area.right, area.top + 2 * scale))
        pygame.draw.rect(self.surface, POSITIVE if on else LINE, slot, border_radius=slot.height)
        knob = slot.centerx + (8 if on else -8) * scale, slot.centery
        pygame.draw.aacircle(self.surface, BACKGROUND if on else CHANGED, knob, 6 * scale)
        ink, room = TEXT if on else CHANGED, slot.left - area.left
        write(self.surface, label + " is off" * (not on), LETTERS * scale, ink, room=room, topleft=area.topleft)
        self.text(area.move(0, 18 * scale), note)

    def slider(
        self, area: Rect, label: str, values: SliderRange, value: float, act: Callable[[float], object], tip: str = ""
    ) -> None:
        """It acts when it is let go."""
        scale, before = self.scale, value
        track = Rect(area.left + 7 * scale, area.top + 25 * scale, area.width - 14 * scale, max(4 * scale, 2))

        def value_at(pixel: Pixel) -> float:
            return values.value_at((pixel[0] - track.left) / track.width)

        grip = Rect(area.left, area.top + 16 * scale, area.width, area.height - 16 * scale)
        self.controls[label] = Control(grip, lambda at: value_at(at) != before and act(value_at(at)), True, tip)
        value = value_at(self._pointer) if self._held == label else value
        ink = TEXT if value == values.original else CHANGED
        figure = write(self.surface, f"{value:g}", LETTERS * scale, ink, topright=area.topright)
        write(self.surface, label, LETTERS * scale, ink, room=figure.left - area.left, topleft=area.topleft)
        notch, knob = (track.left + values.share_of(each) * track.width for each in (values.original, value))
        pygame.draw.rect(self.surface, LINE, track)
        pygame.draw.rect(self.surface, MUTED, (notch - 1, track.centery - 6 * scale, 2, 12 * scale))
        pygame.draw.aacircle(self.surface, ink, (knob, track.centery), 6 * scale)

    def rows(
        self, name: str, area: Rect, heights: Sequence[float], showing: int | None = None
    ) -> Iterator[tuple[int, Rect]]:
        """Yield the number and the place of each whole row in view. The wheel and a bar scroll a list that is long."""

        def earliest_with(row: int) -> int:
            return max(row - max(sum(total <= area.height for total in accumulate(heights[row::-1])) - 1, 0), 0)

        last = earliest_with(len(heights) - 1)
        first = min(max(self._first_rows.get(name, 0), 0), last)
        first = first if showing is None else min(max(first, earliest_with(showing)), showing)
        self._lists[name], self._first_rows[name], top = area, first, area.top
        if last:
            self._scroll_bar(name, area, last, len(heights))
        for row in range(first, len(heights)):
            if top + heights[row] > area.bottom:
                return
            yield row, Rect(area.left, top, self.row_width(area), heights[row])
            top += round(heights[row])

    def row_width(self, area: Rect) -> int:
        return round(area.width - 16 * self.scale)

    def _scroll_bar(self, name: str, area: Rect, last: int, count: int) -> None:
        bar = Rect(0, 0, 7 * self.scale, area.height).move_to(topright=area.topright)
        length, label = max(bar.height * (count - last) / count, 16), f"{name}: scroll"

        def scroll(pixel: Pixel) -> None:
            share = (pixel[1] - bar.top - length / 2) / max(bar.height - length, 1)
            self._first_rows[name] = min(max(round(share * last), 0), last)

        self.controls[label] = Control(bar.inflate(8 * self.scale, 0), scroll, True)
        if self._held == label:
            scroll(self._pointer)
        thumb = bar.left, bar.top + (bar.height - length) * self._first_rows[name] / last, bar.width, length
        pygame.draw.rect(self.surface, BACKGROUND, bar, border_radius=bar.width)
        pygame.draw.rect(self.surface, MUTED, thumb, border_radius=bar.width)
