"""Each kind of panel in `gridvision.mind`, as a card. Nothing here knows a controller."""

import math

import numpy as np
import pygame
from pygame import Rect, Surface

from gridvision.mind import Arcs, Arrows, Bars, Blocks, Panel, PlaceMap, Steps, Strip
from gridvision.sight.eye import HEIGHT, WIDTH
from gridvision.spec import Spec
from viewer.drawing import arrows, places
from viewer.drawing.cards import LETTERS, PAD, ROW, TITLE, open_card, slots
from viewer.drawing.sprites import body_sprite
from viewer.drawing.text import fitting, line, widest, write
from viewer.snapshots import Sight
from viewer.theme import ACCENT, BACKGROUND, LINE, MUTED, NEGATIVE, PANEL, POSITIVE, TEXT, Colour, mix

DIAL, MAX_ARCS = 0.68, 8  # the share of a dial that is inside its arcs, and how many fit round it
_ABOVE, _BELOW = mix(PANEL, POSITIVE, 0.55), mix(PANEL, NEGATIVE, 0.55)  # dim, for whole strips change at once
_SWEEP = np.linspace(-0.5, 0.5, 25)


class MindPanels:
    """Draws one body's panels. Each chart's scale only grows, so that it does not jump from tick to tick."""

    def __init__(self, spec: Spec, role: int, colours: tuple[Colour, ...], scale: float) -> None:
        self.spec, self.role, self.scale = spec, role, scale
        self._colours = colours
        self._ranges: dict[str, tuple[float, float]] = {}
        self._listing = math.inf  # the size of a listing's letters, which for the same reason only shrinks

    def draw(self, surface: Surface, card: Rect, panel: Panel, sight: Sight, picture: Surface | None) -> None:
        area = open_card(surface, card, str(panel.title), self.scale)
        match panel:
            case Strip():
                self._columns(surface, area, panel.title, panel.values, panel.marked)
            case Bars():
                self._bars(surface, area, panel)
            case Blocks():
                self._blocks(surface, area, panel, picture)
            case Arcs():
                self._arcs(surface, area, panel, sight)
            case Arrows():
                arrows.draw_card(surface, area, panel, sight.heading, self.scale)
            case PlaceMap():
                places.draw_card(surface, area, panel, self.role, self.scale)
            case Steps():
                self._steps(surface, card, area, panel)
        surface.set_clip(None)

    def _shares(self, title: str, given: np.ndarray) -> tuple[float, np.ndarray]:
        """Return where zero and each value lie, from 0 to 1, in the range that this chart has had so far."""
        values = np.asarray(given, np.float64).ravel()
        values = np.where(np.isfinite(values), values, 0)
        low, high = self._ranges.get(title, (0.0, 1.0))
        high = max(high, np.abs(values).max(initial=0))
        low = -high if low < 0 or values.min(initial=0) < 0 else 0.0
        self._ranges[title] = low, high = float(low), float(high)
        return -low / (high - low), (values - low) / (high - low)

    def _columns(self, surface: Surface, area: Rect, title: str, values: np.ndarray, marked: int | None) -> None:
        zero, shares = self._shares(title, values)
        base, columns = area.bottom - round(zero * area.height), slots(area.left, area.width, len(shares))
        heights = np.rint((shares - zero) * area.height).astype(int).tolist()
        pygame.draw.line(surface, LINE, (area.left, base), (area.right - 1, base))
        for index, ((left, width), height) in enumerate(zip(columns, heights, strict=True)):
            if index == marked:
                pygame.draw.rect(surface, mix(PANEL, ACCENT, 0.25), (left, area.top, width, area.height))
            colour = ACCENT if index == marked else _ABOVE if height > 0 else _BELOW
            column = (left, base - height, width, height) if height > 0 else (left, base, width, -height)
            pygame.draw.rect(surface, colour, column)

    def _bars(self, surface: Surface, area: Rect, panel: Bars) -> None:
        """Labelled rows, in as many columns as it takes. Too many for that become a plain chart."""
        values, size = np.ravel(panel.values).tolist(), LETTERS * self.scale
        if not values:
            return
        columns = math.ceil(len(values) / max(int(area.height / (1.2 * size)), 1))
        rows, width = math.ceil(len(values) / columns), (area.width + 1.5 * size) / columns - 1.5 * size
        labels = [str(label) for label in panel.labels]
        label_width = min(widest(tuple(labels), size), 0.45 * area.width) + size / 2
        numbers = 3.8 * size if width - label_width > 8 * size else 0
        length, pitch = width - label_width - numbers, min(area.height / rows, 1.5 * ROW * self.scale)
        if length < 2.5 * size:
            self._columns(surface, area, panel.title, panel.values, panel.chosen)
            return
        zero, shares = self._shares(panel.title, panel.values)
        thickness = max(round(min(0.6 * pitch, size)), 1)
        for index, (label, value, share) in enumerate(zip(labels, values, shares.tolist(), strict=False)):
            x, y = area.left + index // rows * (width + 1.5 * size), area.top + (index % rows + 0.5) * pitch
            ink, colour = _bar_colours(panel, index, value)
            write(surface, label, size, ink, room=label_width, midleft=(x, y))
            track = Rect(x + label_width, y - thickness / 2, length, thickness)
            pygame.draw.rect(surface, BACKGROUND, track)
            start, span = track.left + round(min(zero, share) * length), max(round(abs(share - zero) * length), 1)
            pygame.draw.rect(surface, colour, (start, track.top, span, thickness))
            if numbers:
                write(surface, _figure(value), size, ink, midright=(x + width, y))

    def _blocks(self, surface: Surface, area: Rect, panel: Blocks, picture: Surface | None) -> None:
        """The agent's view: each block filled with the mean that it found, over a ghost of the picture."""
        frame = Rect(0, 0, WIDTH, HEIGHT).fit(area)
        zoom = frame.width / WIDTH
        if picture is None:
            pygame.draw.rect(surface, BACKGROUND, frame)
        else:
            ghost = pygame.transform.scale(picture, frame.size)
            ghost.set_alpha(60)
            surface.blit(ghost, frame)
        fills = []
        for x, y, width, height, mean in sorted(panel.blocks, key=lambda block: -block[2] * block[3]):
            left, top = round(x * zoom), round(y * zoom)
            size = max(round((x + width) * zoom) - left, 2), max(round((y + height) * zoom) - top, 2)
            if block := Rect((frame.left + left, frame.top + top), size).clip(frame):
                pygame.draw.rect(surface, ACCENT, block.inflate(4, 4))
                fills.append((block, round(255 * _unit(mean))))
        for block, grey in fills:  # over every outline, so that narrow neighbours still show their greys
            pygame.draw.rect(surface, (grey, grey, grey), block)

    def _arcs(self, surface: Surface, area: Rect, panel: Arcs, sight: Sight) -> None:
        """A dial with the heading upward: what the rays met, ringed by the arcs read. Beside it, their values."""
        radius, arcs = area.height / 2, panel.arcs[:MAX_ARCS]
        middle = np.array([area.left + radius, area.centery])

        def toward(bearings: np.ndarray, shares: np.ndarray | float) -> list[list[float]]:
            way = np.exp(1j * np.radians(bearings - 90)) * shares * radius
            return (middle + np.column_stack([way.real, way.imag])).tolist()

        pygame.draw.circle(surface, BACKGROUND, middle.tolist(), DIAL * radius)
        lane = (1 - DIAL) / max(len(arcs), 4)
        for index, (bearing, width, value) in enumerate(arcs):
            sweep = bearing + width * _SWEEP
            band = toward(sweep, DIAL + (index + 0.45) * lane) + toward(sweep[::-1], DIAL + (index + 0.9) * lane)
            colour = mix(PANEL, ACCENT, 0.35 + 0.65 * _unit(value))
            pygame.draw.polygon(surface, colour, band)
            pygame.draw.aalines(surface, colour, True, band)
        places = toward(sight.angles - sight.heading, DIAL * np.minimum(sight.distances / self.spec.radius, 0.95))
        for kind, place in zip(sight.kinds.tolist(), places, strict=True):
            if kind:
                pygame.draw.circle(surface, self._colours[kind], place, 2 * self.scale)
        sprite = body_sprite(self.role, 5 * self.scale)
        surface.blit(sprite, sprite.get_rect(center=middle.tolist()))
        labels = [f"{bearing:+.0f}° ± {width / 2:.0f}°" for bearing, width, _ in panel.arcs]
        indent = round(2 * radius + 2 * PAD * self.scale)
        beside = Rect(area.left + indent, area.top, max(area.width - indent, 1), area.height)
        self._bars(surface, beside, Bars(panel.title, labels, np.array([arc[2] for arc in panel.arcs])))

    def _steps(self, surface: Surface, card: Rect, area: Rect, panel: Steps) -> None:
        """The whole program as a tape with the steps taken lit, and under it their listing."""
        size = 17 * self.scale
        beside = area.width - line(str(panel.title), LETTERS * self.scale, bold=True).get_width() - size
        tape = Rect(0, 0, max(min(area.width * 0.68, beside), 1), 0.7 * size)
        tape.midright = area.right, round(card.top + TITLE * self.scale / 2)
        pygame.draw.rect(surface, BACKGROUND, tape)
        each = tape.width / max(panel.total, 1)
        for number, _ in panel.steps:
            pygame.draw.rect(surface, ACCENT, (tape.left + number * each, tape.top, max(each - 1, 2), tape.height))
        rows = max(int(area.height / (1.45 * size)), 1)
        lines = [(str(number), str(words)) for number, words in panel.steps]
        if len(lines) > rows > 2:
            lines[rows - 2 : -1] = [("", f"… {len(lines) - rows + 1} more")]
        indent = 2.6 * size
        fits = fitting(tuple(words for _, words in lines[:rows]), size, area.width - indent, 0.6 * size)
        self._listing = letters = min(fits, self._listing)
        for row, (label, words) in enumerate(lines[:rows]):
            y = area.top + (row + 0.5) * 1.45 * size
            write(surface, label, letters, ACCENT, midright=(area.left + 0.75 * indent, y))
            write(surface, words, letters, room=area.width - indent, midleft=(area.left + indent, y))


def _bar_colours(panel: Bars, index: int, value: float) -> tuple[Colour, Colour]:
    """The colours of a row's text and bar. Among rivals, those that could not have been chosen are dimmed."""
    if index == panel.chosen:
        return ACCENT, ACCENT
    if panel.competing and index not in panel.candidates:
        return MUTED, mix(LINE, MUTED, 0.3)
    return TEXT, POSITIVE if value >= 0 else NEGATIVE


def _figure(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 10 else f"{value:.0f}" if abs(value) < 1e4 else f"{value:.0e}"


def _unit(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0
