"""Where the cards of a body's retina and mind go."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import Rect, Surface

from gridvision.mind import Arcs, Arrows, Bars, Blocks, Panel, Strip
from gridvision.spec import Spec
from viewer.drawing.cards import LETTERS, PAD, ROW, TITLE
from viewer.drawing.layout import Layout
from viewer.drawing.mind_panels import MindPanels
from viewer.drawing.retina import draw_retina
from viewer.drawing.text import write
from viewer.snapshots import Sight
from viewer.theme import BACKGROUND, MUTED, Colour

GAP, RETINA_HEIGHT, STRIP_HEIGHT, TILE_HEIGHT = 8, 110, 130, 260  # at a scale of 1
DIAL_HEIGHT = 70
MAX_STRETCH = 1.8


class MindCards:
    """Draws one body's cards, over those that it drew last."""

    def __init__(self, spec: Spec, role: int, colours: tuple[Colour, ...], scale: float) -> None:
        self.colours, self.scale = colours, scale
        self._panels = MindPanels(spec, role, colours, scale)
        self._needs: list[float] | None = None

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
        needs = [(RETINA_HEIGHT if panel is None else _height(panel)) * self.scale for panel in stacked]
        if needs != self._needs:  # otherwise each card covers its last self
            self._needs = needs
            surface.fill(BACKGROUND, column)
            if not panels:
                write(surface, "No mind to show.", LETTERS * self.scale, MUTED, center=column.center)
        stretch, top = min((column.height - gap * (len(needs) - 1)) / max(sum(needs), 1), MAX_STRETCH), column.top
        for panel, need in zip(stacked, needs, strict=True):
            card = Rect(column.left, top, column.width, max(round(need * stretch), 1))
            if panel is None:
                draw_retina(surface, card, sight, self.colours, self.scale)
            else:
                self._panels.draw(surface, card, panel, sight, picture)
            top = card.bottom + gap


def _height(panel: Panel) -> float:
    """The height that a panel would like."""
    match panel:
        case Bars():
            count = np.size(panel.values)
            return TITLE + PAD + ROW * (count if count <= 6 else min(math.ceil(count / 2), 8))
        case Strip():
            return STRIP_HEIGHT
        case Arrows():
            return TITLE + PAD + DIAL_HEIGHT * min(math.ceil(len(panel.vectors) / 6), 3)
        case Arcs():
            return 0.9 * TILE_HEIGHT
    return TILE_HEIGHT
