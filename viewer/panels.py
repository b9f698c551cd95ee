"""A body's retina and mind, as a column of cards. It knows the panels of `gridvision.mind`, and no controller."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from gridvision.mind import Arcs, Bars, Blocks, Panel, Steps, Strip
from gridvision.scene import Kind
from gridvision.sight.eye import HEIGHT, WIDTH, Spec
from viewer.lettering import line, write
from viewer.replay import Sight
from viewer.sprites import body_sprite
from viewer.theme import (
    ACCENT,
    BACKGROUND,
    LINE,
    MUTED,
    NEGATIVE,
    PANEL,
    POSITIVE,
    TEXT,
    Colour,
    kind_colours,
    mix,
)

# Lengths at a scale of 1, which is a window of 1280 × 720.
GAP, PAD, TITLE, ROW, LETTERS = 8, 12, 30, 22, 14
RETINA_HEIGHT, STRIP_HEIGHT, TILE_HEIGHT = 110, 130, 260

_LEGEND = {
    Kind.OBSTACLE: "wall",
    Kind.FOE: "foe",
    Kind.FOE_MISSILE: "its shot",
    Kind.FRIEND: "friend",
    Kind.FRIEND_MISSILE: "our shot",
}


class Panels:
    """Draws one body's cards. Each chart's scale only grows, so that it does not jump from tick to tick."""

    def __init__(self, spec: Spec, side: int, scale: float) -> None:
        self.spec, self.side, self.scale = spec, side, scale
        self._colours = kind_colours(side)
        self._ranges: dict[str, tuple[float, float]] = {}

    def draw_column(self, surface: Surface, column: Rect, sight: Sight, panels: Sequence[Panel]) -> None:
        """Stack the retina and the panels."""
        self._stack(surface, column, sight, [None, *panels])

    def draw_round_picture(
        self, surface: Surface, tile: Rect, below: Rect, sight: Sight, panels: Sequence[Panel], picture: Surface
    ) -> None:
        """Put what was read from the picture, or else from the retina, in `tile`, and the rest in a row below."""
        read = [panel for panel in panels if isinstance(panel, Blocks)][:1]
        beside: list[Panel | None] = [*read] or [None, *(panel for panel in panels if isinstance(panel, Strip))]
        self._stack(surface, tile, sight, beside, picture, stretch=math.inf)
        rest = [panel for panel in panels if not any(panel is each for each in beside)]
        gap = round(GAP * self.scale)
        for index, panel in enumerate(rest):
            width = (below.width + gap) / len(rest)
            card = Rect(below.left + index * width, below.top, max(width - gap, 1), below.height)
            self._panel(surface, card, panel, sight, picture)

    def _stack(
        self,
        surface: Surface,
        column: Rect,
        sight: Sight,
        panels: Sequence[Panel | None],
        picture: Surface | None = None,
        stretch: float = 1.4,
    ) -> None:
        """Share a column among cards, in proportion to their needs. None stands for the retina."""
        gap, top = round(GAP * self.scale), column.top
        heights = np.array([RETINA_HEIGHT if panel is None else _height(panel) for panel in panels]) * self.scale
        heights *= min((column.height - gap * (len(panels) - 1)) / heights.sum(), stretch)
        for panel, height in zip(panels, heights.tolist(), strict=True):
            card = Rect(column.left, top, column.width, max(round(height), 1))
            if panel is None:
                self._retina(surface, card, sight)
            else:
                self._panel(surface, card, panel, sight, picture)
            top = card.bottom + gap

    def _panel(self, surface: Surface, card: Rect, panel: Panel, sight: Sight, picture: Surface | None) -> None:
        area = self._card(surface, card, str(panel.title))
        match panel:
            case Strip():
                self._columns(surface, area, panel.title, panel.values, panel.marked)
            case Bars():
                self._bars(surface, area, panel)
            case Blocks():
                self._blocks(surface, area, panel, picture)
            case Arcs():
                self._arcs(surface, area, panel, sight)
            case Steps():
                self._steps(surface, card, area, panel)
        surface.set_clip(None)

    def _card(self, surface: Surface, card: Rect, title: str) -> Rect:
        """Draw an empty card, clip to it, and return the area under its title."""
        pad, head = round(PAD * self.scale), round(TITLE * self.scale)
        surface.set_clip(card)
        surface.blit(_blank_card(card.size, title, self.scale), card)
        height = card.height - head - round(0.7 * pad)
        return Rect(card.left + pad, card.top + head, max(card.width - 2 * pad, 1), max(height, 1))

    def _retina(self, surface: Surface, card: Rect, sight: Sight) -> None:
        """A column for each ray, taller for nearer things, and a mark at the heading."""
        area, spec = self._card(surface, card, "Retina"), self.spec
        legend = _legend(self.side, spec.armed and spec.ring, self.scale)
        if legend.get_width() < area.width - 70 * self.scale:
            surface.blit(legend, legend.get_rect(midright=(area.right, card.top + TITLE * self.scale / 2)))
        tall = np.where(sight.kinds == Kind.EMPTY, 0.06, 1 - 0.85 * np.minimum(sight.distances / spec.radius, 1))
        heights = np.maximum(np.rint(tall * area.height), 2).tolist()
        slots = _slots(area.left, area.width, len(heights))
        for (left, width), kind, height in zip(slots, sight.kinds.tolist(), heights, strict=True):
            pygame.draw.rect(surface, self._colours[kind], (left, area.bottom - height, width, height))
        left, width = slots[int(np.abs((sight.angles - sight.heading + 180) % 360 - 180).argmin())]
        pygame.draw.rect(surface, ACCENT, (left, area.bottom + 2, max(width, 3), max(3 * self.scale, 2)))
        surface.set_clip(None)

    def _shares(self, title: str, given: np.ndarray) -> tuple[float, list[float]]:
        """Return where zero and each value lie, from 0 to 1, in the range that this chart has had so far."""
        values = np.asarray(given, np.float64).ravel()
        values = np.where(np.isfinite(values), values, 0)
        low, high = self._ranges.get(title, (0.0, 1.0))
        high = max(high, np.abs(values).max(initial=0))
        low = -high if low < 0 or values.min(initial=0) < 0 else 0.0
        self._ranges[title] = low, high
        return -low / (high - low), ((values - low) / (high - low)).tolist()

    def _columns(self, surface: Surface, area: Rect, title: str, values: np.ndarray, marked: int | None) -> None:
        zero, shares = self._shares(title, values)
        base = area.bottom - round(zero * area.height)
        pygame.draw.line(surface, LINE, (area.left, base), (area.right - 1, base))
        for index, (left, width) in enumerate(_slots(area.left, area.width, len(shares))):
            height = round((shares[index] - zero) * area.height)
            if index == marked:
                pygame.draw.rect(surface, mix(PANEL, ACCENT, 0.25), (left, area.top, width, area.height))
            if height:
                colour = ACCENT if index == marked else POSITIVE if height > 0 else NEGATIVE
                pygame.draw.rect(surface, colour, (left, base - max(height, 0), width, abs(height)))

    def _bars(self, surface: Surface, area: Rect, panel: Bars) -> None:
        """Labelled rows, in as many columns as it takes. Too many for that become a plain chart."""
        values, size = np.ravel(panel.values).tolist(), LETTERS * self.scale
        if not values:
            return
        columns = math.ceil(len(values) / max(int(area.height / (1.2 * size)), 1))
        rows, width = math.ceil(len(values) / columns), (area.width + 1.5 * size) / columns - 1.5 * size
        labels = [str(label) for label in panel.labels]
        label_width = min(_widest(tuple(labels), size), 0.45 * area.width) + size / 2
        numbers = 3.8 * size if width - label_width > 8 * size else 0
        length, pitch = width - label_width - numbers, min(area.height / rows, 1.5 * ROW * self.scale)
        if length < 2.5 * size:
            self._columns(surface, area, panel.title, panel.values, panel.chosen)
            return
        zero, shares = self._shares(panel.title, panel.values)
        thickness = max(round(min(0.6 * pitch, size)), 1)
        for index, (label, value, share) in enumerate(zip(labels, values, shares, strict=False)):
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
            ghost.set_alpha(50)
            surface.blit(ghost, frame)
        for x, y, width, height, mean in sorted(panel.blocks, key=lambda block: -block[2] * block[3]):
            left, top = round(x * zoom), round(y * zoom)
            size = max(round((x + width) * zoom) - left, 4), max(round((y + height) * zoom) - top, 4)
            block = Rect((frame.left + left, frame.top + top), size).clip(frame)
            pygame.draw.rect(surface, [round(255 * _unit(mean))] * 3, block)
            pygame.draw.rect(surface, ACCENT, block, 1)

    def _arcs(self, surface: Surface, area: Rect, panel: Arcs, sight: Sight) -> None:
        """A dial with the heading upward, showing what the rays met and the arcs read; beside it, their values."""
        radius = area.height / 2
        middle = pygame.Vector2(area.left + radius, area.centery)
        pygame.draw.aacircle(surface, BACKGROUND, middle, radius)

        def toward(bearing: float, share: float) -> pygame.Vector2:
            return middle + pygame.Vector2(0, -share * radius).rotate(bearing)

        for bearing, width, value in sorted(panel.arcs, key=lambda arc: (arc[2], -arc[1])):
            sweep = np.linspace(bearing - width / 2, bearing + width / 2, 2 + int(min(abs(width), 360) / 8))
            wedge = [middle, *(toward(angle, 1) for angle in sweep.tolist())]
            pygame.draw.polygon(surface, mix(BACKGROUND, ACCENT, 0.1 + 0.5 * _unit(value)), wedge)
            pygame.draw.aalines(surface, mix(BACKGROUND, ACCENT, 0.7), True, wedge)
        for ray in np.flatnonzero(sight.kinds).tolist():
            place = toward(sight.angles[ray] - sight.heading, min(sight.distances[ray] / self.spec.radius, 1))
            pygame.draw.aacircle(surface, self._colours[sight.kinds[ray]], place, 2.5 * self.scale)
        sprite = body_sprite(self.side, 6 * self.scale)
        surface.blit(sprite, sprite.get_rect(center=middle))
        labels = [f"{bearing:+.0f}° ± {width / 2:.0f}°" for bearing, width, _ in panel.arcs]
        indent = round(2 * radius + 2 * PAD * self.scale)
        beside = Rect(area.left + indent, area.top, max(area.width - indent, 1), area.height)
        self._bars(surface, beside, Bars(panel.title, labels, np.array([arc[2] for arc in panel.arcs])))

    def _steps(self, surface: Surface, card: Rect, area: Rect, panel: Steps) -> None:
        """The whole program as a tape with the steps taken lit, and under it their listing."""
        size = LETTERS * self.scale
        tape = Rect(0, 0, area.width * 0.62, 0.8 * size)
        tape.midright = area.right, round(card.top + TITLE * self.scale / 2)
        pygame.draw.rect(surface, BACKGROUND, tape)
        each = tape.width / max(panel.total, 1)
        for number, _ in panel.steps:
            pygame.draw.rect(surface, ACCENT, (tape.left + number * each, tape.top, max(each - 1, 2), tape.height))
        rows = max(int(area.height / (1.35 * size)), 1)
        lines = [(str(number), str(words)) for number, words in panel.steps]
        if len(lines) > rows > 2:
            lines[rows - 2 : -1] = [("", f"… {len(lines) - rows + 1} more")]
        for row, (label, words) in enumerate(lines[:rows]):
            y, indent = area.top + (row + 0.5) * 1.35 * size, 2.6 * size
            write(surface, label, size, ACCENT, midright=(area.left + 0.75 * indent, y))
            write(surface, words, size, room=area.width - indent, midleft=(area.left + indent, y))


def _height(panel: Panel) -> float:
    """The height that a panel would like."""
    match panel:
        case Bars():
            count = np.size(panel.values)
            return TITLE + PAD + ROW * (count if count <= 6 else min(math.ceil(count / 2), 8))
        case Strip():
            return STRIP_HEIGHT
        case Arcs():
            return 0.8 * TILE_HEIGHT
    return TILE_HEIGHT


def _bar_colours(panel: Bars, index: int, value: float) -> tuple[Colour, Colour]:
    """The colours of a row's text and bar. Where one is chosen, those that could not have been are dimmed."""
    if index == panel.chosen:
        return ACCENT, ACCENT
    if (panel.chosen is not None or len(panel.candidates)) and index not in panel.candidates:
        return MUTED, mix(LINE, MUTED, 0.3)
    return TEXT, POSITIVE if value >= 0 else NEGATIVE


def _figure(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 10 else f"{value:.0f}" if abs(value) < 1e4 else f"{value:.0e}"


def _unit(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0


@lru_cache(maxsize=64)
def _slots(left: int, width: int, count: int) -> list[tuple[int, int]]:
    """The left edge and the width of each of some columns, with a gap between them if there is room."""
    edges = np.rint(np.linspace(left, left + width, count + 1)).astype(int).tolist()
    gap = width > 4 * count
    return [(edges[index], max(edges[index + 1] - edges[index] - gap, 1)) for index in range(count)]


@lru_cache(maxsize=64)
def _widest(labels: tuple[str, ...], size: float) -> int:
    return max((line(label, size).get_width() for label in labels), default=0)


@lru_cache(maxsize=16)
def _blank_card(size: tuple[int, int], title: str, scale: float) -> Surface:
    card = Surface(size, 0, 32)
    card.fill(BACKGROUND)
    pygame.draw.rect(card, PANEL, card.get_rect(), border_radius=round(8 * scale))
    write(
        card,
        title,
        LETTERS * scale,
        bold=True,
        room=size[0] - 2 * PAD * scale,
        midleft=(PAD * scale, TITLE * scale / 2),
    )
    return card


@lru_cache(maxsize=4)
def _legend(side: int, crowded: bool, scale: float) -> Surface:
    legend, x, size = Surface((round(600 * scale), round(20 * scale)), 0, 32), 0.0, 13 * scale
    legend.fill(PANEL)
    for kind, name in list(_LEGEND.items())[: None if crowded else 2]:
        swatch = Rect(x + size, legend.get_height() / 2 - 0.35 * size, 0.75 * size, 0.75 * size)
        pygame.draw.rect(legend, kind_colours(side)[kind], swatch, border_radius=2)
        x = write(legend, name, size, MUTED, midleft=(swatch.right + 0.4 * size, swatch.centery)).right
    return legend.subsurface(Rect(0, 0, x, legend.get_height()).clip(legend.get_rect()))
