"""What the mouse does between the press of its button and the release."""

import math
from collections.abc import Callable

import numpy as np
import pygame

from viewer.changes import Cell, Change, MoveBody, PaintWalls
from viewer.drawing.sprites import body_sprite
from viewer.drawing.timeline import timeline_span, timeline_track
from viewer.theme import CHANGED, GROUND, WALL
from viewer.windows.pane import Pane
from viewer.windows.playback import Playback
from viewer.windows.widgets import Pixel

DRAG = 4  # pixels that the pointer must move for a click to become a drag

Make = Callable[[Change], None]


class Gesture:
    holds_time = True  # whether the games wait for it to end

    def move(self, pixel: Pixel) -> None:
        pass

    def finish(self) -> None:
        pass

    def draw(self, surface: pygame.Surface) -> None:
        pass


class Scrub(Gesture):
    def __init__(self, playback: Playback, timeline: pygame.Rect, scale: float, pixel: Pixel) -> None:
        self._playback, self._track = playback, timeline_track(timeline, scale)
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        share = (pixel[0] - self._track.left) / self._track.width
        self._playback.jump_toward(round(share * timeline_span(self._playback.replays)))


class Pan(Gesture):
    """A drag moves the view. A click picks a body; one that misses changes nothing, for bodies are hard to hit."""

    holds_time = False

    def __init__(self, pane: Pane, pixel: Pixel) -> None:
        self.pane, self.camera, self.pixel, self.dragging = pane, pane.screen.top_down.camera, pixel, False
        self.body = pane.screen.top_down.body_at(pane.replay.now, pixel)

    def move(self, pixel: Pixel) -> None:
        self.dragging |= math.dist(pixel, self.pixel) > DRAG
        if self.dragging:
            self.drag(pixel)
            self.pixel = pixel

    def drag(self, pixel: Pixel) -> None:
        self.camera.pan((pixel[0] - self.pixel[0], pixel[1] - self.pixel[1]))

    def finish(self) -> None:
        if not self.dragging and self.body in self.pane.players:
            self.pane.screen.followed = self.body


class DragBody(Pan):
    """A drag moves the body that was pressed on."""

    holds_time = True

    def __init__(self, pane: Pane, pixel: Pixel, make: Make) -> None:
        super().__init__(pane, pixel)
        self._make = make

    def drag(self, pixel: Pixel) -> None:
        pass

    def finish(self) -> None:
        super().finish()
        if self.dragging and self.body is not None and self.camera.frame.collidepoint(self.pixel):
            body = MoveBody.naming(self.pane.replay.world, self.body)
            self._make(MoveBody(cell=self.camera.cell_at(self.pixel), **body))

    def draw(self, surface: pygame.Surface) -> None:
        if self.dragging and self.body is not None:
            cell, body = self.camera.rect_of(self.camera.cell_at(self.pixel)), self.pane.replay.now.bodies[self.body]
            sprite = body_sprite(int(body["role"]), max(cell.width / 2, 7), body["heading"])
            surface.set_clip(self.camera.frame)
            start = self.camera.to_screen(self.pane.replay.now.places[self.body])
            pygame.draw.aaline(surface, CHANGED, start.tolist(), cell.center)
            pygame.draw.rect(surface, CHANGED, cell.inflate(4, 4), 2)
            surface.blit(sprite, sprite.get_rect(center=cell.center))
            surface.set_clip(None)


class Brush(Gesture):
    """A stroke is one change, however many cells it crosses."""

    def __init__(self, pane: Pane, pixel: Pixel, wall: bool, make: Make) -> None:
        self._replay, self._camera, self._wall, self._make = pane.replay, pane.screen.top_down.camera, wall, make
        self._cells: dict[Cell, None] = {}
        self._pixel = pixel
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        steps, seen = math.ceil(2 * math.dist(pixel, self._pixel) / self._camera.zoom) + 1, self._camera.seen
        cells = map(self._camera.cell_at, filter(seen.collidepoint, np.linspace(pixel, self._pixel, steps)))
        self._cells |= {cell: None for cell in cells if (cell < self._camera.extent).all()}
        self._pixel = pixel

    def finish(self) -> None:
        if self._cells:
            level = self._replay.original.levels.number(self._replay.seed)
            self._make(PaintWalls(cells=tuple(self._cells), wall=self._wall, map=level))

    def draw(self, surface: pygame.Surface) -> None:
        for cell in (self._camera.rect_of(each).clip(self._camera.frame) for each in self._cells):
            pygame.draw.rect(surface, WALL if self._wall else GROUND, cell)
            pygame.draw.rect(surface, CHANGED, cell, 1)
