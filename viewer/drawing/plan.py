"""The game from above: bodies, their trails and health, missiles, and one body's rays."""

import math
from collections.abc import Iterable

import numpy as np
import pygame
from pygame.draw import aacircle, aaline

from gridvision.scene import NOBODY, Kind
from viewer.drawing.camera import Camera
from viewer.drawing.ground import Ground
from viewer.drawing.sprites import Shape, body_sprite
from viewer.replay import Moment, Replay
from viewer.theme import ACCENT, GROUND, LINE, MISSILES, MUTED, SIDES, kind_colours, mix

TRAIL_SECONDS, TRAIL_SHADES = 2.5, 7
TRAIL_POINTS = 200  # in all the trails together, beyond which every second tick will do
MAX_LENGTHS = 200  # in all the trails together; a crowd gets fewer shades
FLASH_TICKS = 6  # for which a hit shows
OVERVIEW = 0.22  # the share of the frame that the small map takes, when the large one does not fit

_TRAIL_COLOURS = [
    [mix(GROUND, colour, 0.55 * shade / TRAIL_SHADES) for shade in range(TRAIL_SHADES + 1)] for colour in SIDES
]
_RAY_STRENGTHS = {Kind.EMPTY: 1.0, Kind.OBSTACLE: 0.42, Kind.FOE: 0.8}
_RAY_COLOURS = [
    [mix(GROUND, colour, _RAY_STRENGTHS.get(kind, 0.5)) for kind, colour in kind_colours(side).items()]
    for side in (0, 1)
]


class Plan:
    """Draws any game on one map."""

    def __init__(self, walls: np.ndarray, frame: pygame.Rect) -> None:
        self.camera = Camera((walls.shape[1], walls.shape[0]), frame)
        self._ground = Ground(walls)

    def draw(self, surface: pygame.Surface, replay: Replay, lag: float, body: int | None, rays: bool) -> None:
        """Draw the game as it was `lag` of a tick before the present, with `body` singled out."""
        past = replay.past(round(TRAIL_SECONDS * replay.world.ticks_per_second))
        paths = self._begin(surface, past, lag, body)
        self._ground.draw(surface, self.camera)
        if body is not None and rays:
            self._rays(surface, replay, body, paths[-1, body])
        self._trails(surface, replay, paths)
        self._missiles(surface, replay.now, lag)
        self._hits(surface, replay, past[-FLASH_TICKS - 1 :], lag)
        self._bodies(surface, replay, range(len(replay.sides)), paths[-1], body)
        if not self.camera.whole:
            self._overview(surface, replay)
        surface.set_clip(None)

    def draw_senses(self, surface: pygame.Surface, replay: Replay, lag: float, body: int) -> None:
        """Draw only what a body knows: itself, its rays, and the goal if there is one."""
        places = self._begin(surface, replay.past(1), lag, body)[-1]
        surface.fill(GROUND, self.camera.frame)
        self._rays(surface, replay, body, places[body], dots=True)
        self._bodies(surface, replay, {body, replay.now.goal} - {NOBODY}, places, body)
        surface.set_clip(None)

    def body_at(self, replay: Replay, pixel: tuple[int, int]) -> int | None:
        """The living body that a click at this pixel means."""
        gaps = np.hypot(*(self.camera.to_screen(replay.now.places) - pixel).T)
        gaps[replay.now.bodies["health"] <= 0] = np.inf
        return int(gaps.argmin()) if gaps.min() <= max(self.camera.zoom, 24) else None

    def _begin(self, surface: pygame.Surface, past: list[Moment], lag: float, body: int | None) -> np.ndarray:
        """Aim the camera, and return the pixels of each body's path as (moments, bodies, 2)."""
        paths = _paths(past, lag)
        if self.camera.tracking:
            self.camera.middle = paths[-1, -1 if body is None else body].copy()
        surface.set_clip(self.camera.frame)
        return self.camera.to_screen(paths)

    def _radius(self, cells: float) -> float:
        """Bodies stay large enough to tell apart, however far the view is zoomed out."""
        return max(cells * self.camera.zoom * 1.15, min(self.camera.frame.size) / 70, 3)

    def _trails(self, surface: pygame.Surface, replay: Replay, paths: np.ndarray) -> None:
        """Each is a ribbon that narrows and fades with age, drawn as a few lengths of one shade."""
        span = TRAIL_SECONDS * replay.world.ticks_per_second
        if span * len(replay.sides) > TRAIL_POINTS:
            paths, span = np.concatenate([paths[(len(paths) - 1 - replay.now.tick) % 2 : -1 : 2], paths[-1:]]), span / 2
        last = len(paths) - 1
        if last == 0:
            return
        youth = np.maximum(1 - np.arange(last, -1, -1) / span, 0)
        along = np.diff(paths, axis=0, prepend=paths[:1]) @ (1, 1j)  # as complex numbers, which turn by multiplying
        across = 1j * along / np.maximum(np.abs(along), 1) * youth[:, np.newaxis] * self._radius(0) / 9
        offsets = np.stack([across.real, across.imag], axis=-1)
        lefts, rights = (edge.transpose(1, 0, 2).tolist() for edge in (paths + offsets, paths - offsets))
        stride = math.ceil(span / min(max(MAX_LENGTHS // len(replay.sides), 1), TRAIL_SHADES))
        for end in range(last % stride or stride, last + 1, stride):
            start, shade = max(end - stride, 0), int(TRAIL_SHADES * youth[end])
            for side, left, right in zip(replay.sides, lefts, rights, strict=True):
                if left[start] != left[end]:
                    outline = left[start : end + 1] + right[start : end + 1][::-1]
                    pygame.draw.polygon(surface, _TRAIL_COLOURS[side][shade], outline)
                    pygame.draw.aalines(surface, _TRAIL_COLOURS[side][shade], False, outline)

    def _rays(self, surface: pygame.Surface, replay: Replay, body: int, start: np.ndarray, dots: bool = False) -> None:
        """With `dots`, what each ray meets is marked, for a plan on which nothing else shows it."""
        if replay.now.bodies["health"][body] <= 0:
            return
        sight, side = replay.sight(body, replay.now), replay.sides[body]
        angles, reach = np.radians(sight.angles), np.minimum(sight.distances, replay.spec.radius)
        ends = sight.origin + reach[:, np.newaxis] * np.column_stack([np.cos(angles), np.sin(angles)])
        colours, centre = kind_colours(side), start.tolist()
        for kind, end in zip(sight.kinds.tolist(), self.camera.to_screen(ends).tolist(), strict=True):
            draw_line = aaline if kind else pygame.draw.line  # an empty ray is too faint for its steps to show
            draw_line(surface, _RAY_COLOURS[side][kind], centre, end)
            if dots and kind:
                aacircle(surface, colours[kind], end, self._radius(0.25) / 2)

    def _missiles(self, surface: pygame.Surface, now: Moment, lag: float) -> None:
        """Side 0 fires streaks, and side 1 balls."""
        missiles, radius = now.missiles, self._radius(0.25)
        speeds = np.column_stack([missiles["vx"], missiles["vy"]])
        heads = self.camera.to_screen(np.column_stack([missiles["x"], missiles["y"]]) - lag * speeds)
        tails = heads - speeds / np.hypot(*speeds.T)[:, np.newaxis] * radius * 1.5
        for side, head, tail in zip(missiles["side"].tolist(), heads.tolist(), tails.tolist(), strict=True):
            if side == 0:
                aaline(surface, MISSILES[0], tail, head, max(round(radius / 3), 1))
            else:
                aaline(surface, mix(GROUND, SIDES[1], 0.6), tail, head, max(round(radius / 4), 1))
                aacircle(surface, MISSILES[1], head, radius * 0.4)

    def _hits(self, surface: pygame.Surface, replay: Replay, past: list[Moment], lag: float) -> None:
        """A ring spreads from where a body lost health."""
        healths = np.array([moment.bodies["health"] for moment in past])
        for before, body in np.argwhere(healths[1:] < healths[:-1]).tolist():
            moment = past[before + 1]
            age = (replay.now.tick - moment.tick + 1 - lag) / FLASH_TICKS
            radius = self._radius(moment.bodies["radius"][body]) * (1.2 + 1.6 * age)
            colour = mix(MISSILES[replay.sides[body]], GROUND, min(age, 1) * 0.85)
            aacircle(surface, colour, self.camera.to_screen(moment.places[body]).tolist(), radius, 2)

    def _bodies(
        self, surface: pygame.Surface, replay: Replay, which: Iterable[int], places: np.ndarray, chosen: int | None
    ) -> None:
        bodies, pixels = replay.now.bodies, np.rint(places).astype(int).tolist()
        healths, headings, radii = (bodies[name].tolist() for name in ("health", "heading", "radius"))
        for index in sorted(which, key=lambda index: healths[index] > 0):  # the dead lie beneath
            (x, y), side, health, full = pixels[index], replay.sides[index], healths[index], replay.full_health[index]
            radius = self._radius(radii[index])
            shape = Shape.CROSS if health <= 0 else Shape.TARGET if index == replay.now.goal else None
            sprite = body_sprite(side, radius, headings[index], shape)
            if index == chosen and health > 0:
                aacircle(surface, ACCENT, (x, y), 1.75 * radius + 1, max(round(radius / 7), 1))
            surface.blit(sprite, sprite.get_rect(center=(x, y)))
            if health > 0 and full > 1:
                bar = pygame.Rect(x - 1.3 * radius, y - 2.4 * radius, 2.6 * radius, max(radius / 3, 2))
                pygame.draw.rect(surface, LINE, bar)
                pygame.draw.rect(surface, SIDES[side], (*bar.topleft, max(bar.width * health // full, 1), bar.height))

    def _overview(self, surface: pygame.Surface, replay: Replay) -> None:
        camera = self.camera
        zoom = OVERVIEW * min(camera.frame.size) / camera.extent.max()
        image = self._ground.shrunk(zoom)
        inset = image.get_rect(bottomright=(camera.frame.right - 8, camera.frame.bottom - 8))
        surface.blit(image, inset)
        pygame.draw.rect(surface, MUTED, inset.inflate(2, 2), 1)
        corner, size = inset.topleft + camera.to_map(camera.frame.topleft) * zoom, np.array(camera.frame.size)
        seen = pygame.Rect(corner.tolist(), (size * zoom / camera.zoom).tolist())
        pygame.draw.rect(surface, ACCENT, seen.inflate(2, 2).clip(inset), 1)
        for index in np.flatnonzero(replay.now.bodies["health"] > 0).tolist():
            place = inset.topleft + replay.now.places[index] * zoom
            pygame.draw.circle(surface, SIDES[replay.sides[index]], place.tolist(), 2)


def _paths(past: list[Moment], lag: float) -> np.ndarray:
    """Where each body was, as (moments, bodies, 2). A path begins afresh where its body jumped to a new life."""
    paths = np.array([moment.places for moment in past])
    if len(past) > 1:
        steps = np.abs(np.diff(paths, axis=0)).max(axis=2)
        before = np.concatenate([steps[1:2] if len(steps) > 1 else 0 * steps, steps[:-1]])
        for step, body in np.argwhere(steps > before + 1).tolist():  # nothing gains a cell a tick of speed at once
            paths[: step + 1, body] = paths[step + 1, body]
        paths[-1] += lag * (paths[-2] - paths[-1])
    return paths
