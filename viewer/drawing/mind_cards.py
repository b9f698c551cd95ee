"""Where the cards of a body's retina and mind go."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import Rect, Surface

from gridvision.mind import Arcs, Arrows, Bars, Blocks, Panel, PlaceMap, Strip
from gridvision.spec import Spec
from viewer.drawing.cards import LETTERS, PAD, ROW, TITLE
from viewer.drawing.layout import Layout
from viewer.drawing.mind_panels import MindPanels
from viewer.drawing.retina import draw_retina
from viewer.drawing.text import write
from viewer.snapshots import Sight
from viewer.theme import BACKGROUND, MUTED, Colour

GAP, RETINA_HEIGHT, STRIP_HEIGHT, TILE_HEIGHT = 8, 110, 130, 260  # at a scale of 1
DIAL_HEIGHT, PLACES_HEIGHT = 70, 200
MAX_STRETCH = 1.8
CROWDED = 0.7  # the share of the height that they would like, below which cards go side by side


class MindCards:
    """Draws one body's cards, over those that it drew last."""

    def __init__(self, spec: Spec, role: int, colours: tuple[Colour, ...], scale: float) -> None:
        self.colours, self.scale = colours, scale
        self._panels = MindPanels(spec, role, colours, scale)
        self._shape: tuple[object, ...] = ()

    def draw(
        self, surface: Surface, layout: Layout, sight: Sight, panels: Sequence[Panel], picture: Surface | None
    ) -> None:
        """Share the mind's column among the cards, in proportion to their needs."""
        stacked: list[Panel | None] = list(panels)  # None stands for the retina
        if layout.retina:
            draw_retina(surface, layout.retina, sight, self.colours, self.scale)
        else:
            stacked.insert(0, None)
        if layout.tile and panels:
            tiled = next((index for index, panel in enumerate(panels) if isinstance(panel, Blocks)), -1)
            self._panels.draw(surface, layout.tile, panels[tiled], sight, picture)
            del stacked[tiled]
        elif layout.tile:
            surface.fill(BACKGROUND, layout.tile)
        column, gap = layout.mind, round(GAP * self.scale)
        rows = [[panel] for panel in stacked]
        if crowded := sum(map(_height, stacked)) * self.scale * CROWDED > column.height:
            rows = _paired(stacked)
        needs = [max(map(_height, row)) * self.scale for row in rows]
        if (shape := (needs, [*map(len, rows)])) != self._shape:  # otherwise each card covers its last self
            self._shape = shape
            surface.fill(BACKGROUND, column)
            if not panels:
                write(surface, "No inner state to show.", LETTERS * self.scale, MUTED, center=column.center)
        room, top = column.height - gap * (len(rows) - 1), column.top
        kept = min((TITLE + ROW) * self.scale, room / len(rows), *needs) if crowded else 0  # however little is left
        stretch = min((room - kept * len(rows)) / max(sum(needs) - kept * len(rows), 1), MAX_STRETCH)
        for row, need in zip(rows, needs, strict=True):
            width, height = (column.width + gap) // len(row) - gap, max(round(kept + (need - kept) * stretch), 1)
            for index, panel in enumerate(row):
                card = Rect(column.left + index * (width + gap), top, width, height)
                if panel is None:
                    draw_retina(surface, card, sight, self.colours, self.scale)
                else:
                    self._panels.draw(surface, card, panel, sight, picture)
            top += height + gap


def _paired(panels: Sequence[Panel | None]) -> list[list[Panel | None]]:
    """Rows in which each card that needs little width stands beside the next such card."""
    rows: list[list[Panel | None]] = []
    for panel in panels:
        lone = next((row for row in rows if len(row) == 1 and _is_narrow(row[0])), None)
        if lone and _is_narrow(panel):
            lone.append(panel)
        else:
            rows.append([panel])
    return rows


def _is_narrow(panel: Panel | None) -> bool:
    match panel:
        case Bars():
            return np.size(panel.values) <= 2
        case Arrows():
            return len(panel.vectors) <= 4
    return isinstance(panel, PlaceMap | Strip)


def _height(panel: Panel | None) -> float:
    """The height that a panel would like."""
    match panel:
        case None:
            return RETINA_HEIGHT
        case Bars():
            count = np.size(panel.values)
            return TITLE + PAD + ROW * (count if count <= 6 else min(math.ceil(count / 2), 8))
        case Strip():
            return STRIP_HEIGHT
        case Arrows():
            return TITLE + PAD + DIAL_HEIGHT * min(math.ceil(len(panel.vectors) / 6), 3)
        case PlaceMap():
            return PLACES_HEIGHT
        case Arcs():
            return 0.9 * TILE_HEIGHT
    return TILE_HEIGHT
