"""The game from above: bodies, their trails and health, things, missiles, and one body's rays."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np
import pygame
from pygame.draw import aacircle, aaline

from gridvision.engine.level import Level
from gridvision.mind import Arrows, PlaceMap
from gridvision.physics.state import NOBODY, Kind
from viewer.drawing import arrows, places
from viewer.drawing.camera import Camera
from viewer.drawing.ground import Ground
from viewer.drawing.sprites import Shape, body_sprite
from viewer.drawing.text import write
from viewer.snapshots import Sight, Snapshot
from viewer.theme import (
    ACCENT,
    CHANGED,
    GROUND,
    LINE,
    MUTED,
    TEXT,
    Colour,
    kind_colours,
    missile_colour,
    mix,
    role_colour,
)

TRAIL_SECONDS, TRAIL_SHADES = 2.5, 7
TRAIL_POINTS = 200  # in all the trails together, beyond which every second tick will do
MAX_LENGTHS = 200  # in all the trails together; a crowd gets fewer shades
CROWD = 100  # more bodies than this are drawn small, with short trails, and with neither health bars nor the dead
FLASH_TICKS = 6  # for which a hit shows
LEAST_HIT = 0.05  # the share of its health that a body must lose in a tick, if that is less than a whole point
OVERVIEW = 0.22  # the share of the frame that the small map takes, when the large one does not fit
AIM_LENGTH = 6  # times a body's radius
LIGHT = (34, 36, 38)  # that is added to the ground in sight

_RAY_STRENGTHS: dict[int, float] = {Kind.EMPTY: 1.0, Kind.OBSTACLE: 0.42, Kind.FOE: 0.8}


class TopDown:
    """Draws any game on one level. `original` is its walls before a person changed them."""

    def __init__(self, level: Level, frame: pygame.Rect, original: np.ndarray | None = None) -> None:
        world, walls = level.world, level.map.walls
        self.camera = Camera((walls.shape[1], walls.shape[0]), frame)
        self._is_crowd = len(world.body_roles()) > CROWD
        self.trail_ticks = round(TRAIL_SECONDS * world.ticks_per_second / (3 if self._is_crowd else 1))
        self._ground, self._roles = Ground(walls, walls if original is None else original), world.body_roles()
        self._walls = walls
        self._full_health = np.zeros(len(self._roles))  # the most that each body has been seen to have
        self._kind_colours = [kind_colours(world, role) for role in range(len(world.role_teams()))]

    def draw(
        self,
        surface: pygame.Surface,
        past: list[Snapshot],
        lag: float = 0,
        body: int | None = None,
        sight: Sight | None = None,
        memory: PlaceMap | None = None,
    ) -> None:
        """Draw the game as it was `lag` of a tick before the last snapshot, with what one `body` sees and remembers."""
        now, paths = past[-1], self._begin(surface, past, lag, body)
        self._ground.draw(surface, self.camera)
        if body is not None and now.bodies["health"][body] > 0:
            surface.set_clip(self.camera.seen)  # a noisy ray may miss the outer wall
            if memory:
                places.draw_on_map(surface, self.camera, memory, self._roles[body], self._walls)
            if sight and not now.bodies["blind"][body]:
                self._rays(surface, sight, body, paths[-1, body])
            if memory:
                places.draw_route(surface, memory, self.camera.origin, self.camera.zoom)
            surface.set_clip(self.camera.frame)
        self._trails(surface, now, paths)
        self._actors(surface, past, now, lag, paths[-1], body, np.ones(len(self._roles), bool))

    def draw_in_sight(self, surface: pygame.Surface, past: list[Snapshot], lag: float, body: int, sight: Sight) -> None:
        """Draw the map, light what a body sees of it, and leave out all that lives or lies anywhere else."""
        now, pixels = past[-1], self._begin(surface, past, lag, body)[-1]
        self._ground.draw(surface, self.camera)
        self._light(surface, sight)
        shown = (
            sight.bodies_met(now, body) | (now.bodies["health"] <= 0) | np.isin(now.bodies["number"], (body, now.goal))
        )
        missiles, things = (each[sight.covers(each["x"], each["y"])] for each in (now.missiles, now.things))
        self._actors(surface, past, replace(now, missiles=missiles, things=things), lag, pixels, body, shown)

    def draw_aim(self, surface: pygame.Surface, past: list[Snapshot], lag: float, body: int) -> None:
        """Draw the way that a person's shot would go, brightly while their weapon is ready."""
        me, middle = past[-1].bodies[body], pygame.Vector2(self._begin(surface, past, lag, body)[-1, body].tolist())
        way = pygame.Vector2(self._radius(me["radius"]), 0).rotate(me["heading"])
        colour, width = (ACCENT, 3) if me["ready"] else (mix(GROUND, MUTED, 0.6), 1)
        if me["health"] > 0:
            aaline(surface, colour, middle + 2 * way, middle + AIM_LENGTH * way, width)
        surface.set_clip(None)

    def _actors(
        self,
        surface: pygame.Surface,
        past: list[Snapshot],
        now: Snapshot,
        lag: float,
        pixels: np.ndarray,
        body: int | None,
        shown: np.ndarray,
    ) -> None:
        self._things(surface, now)
        self._missiles(surface, now, lag)
        self._hits(surface, past[-FLASH_TICKS - 1 :], lag, shown)
        self._bodies(surface, now, np.flatnonzero(shown).tolist(), pixels, body)
        if not self.camera.whole:
            self._overview(surface, now, shown)
        surface.set_clip(None)

    def draw_senses(self, surface: pygame.Surface, past: list[Snapshot], lag: float, body: int, sight: Sight) -> None:
        """Draw only what a body knows: itself, its rays, and the goal if there is one."""
        now, pixels = past[-1], self._begin(surface, past, lag, body)[-1]
        surface.fill(GROUND, self.camera.frame)
        if now.bodies["health"][body] > 0:
            self._rays(surface, sight, body, pixels[body], dots=True)
        self._bodies(surface, now, {body, now.goal} - {NOBODY}, pixels, body)
        surface.set_clip(None)

    def draw_arrows(
        self, surface: pygame.Surface, past: list[Snapshot], lag: float, body: int, panel: Arrows, heading: float
    ) -> None:
        """Draw a mind's chosen vectors on its body. They are from the heading that it had when it decided."""
        middle = pygame.Vector2(self._begin(surface, past, lag, body)[-1, body].tolist())
        arrows.draw_on_body(surface, panel, middle, heading, self._radius(past[-1].bodies["radius"][body]))
        surface.set_clip(None)

    def note_health(self, snapshot: Snapshot) -> None:
        self._full_health = np.maximum(self._full_health, snapshot.bodies["health"])

    def body_at(self, now: Snapshot, pixel: tuple[int, int]) -> int | None:
        """The living body that a click at this pixel means."""
        gaps = np.hypot(*(self.camera.to_screen(now.places) - pixel).T)
        gaps[now.bodies["health"] <= 0] = np.inf
        return int(gaps.argmin()) if gaps.min() <= max(self.camera.zoom, 24) else None

    def _begin(self, surface: pygame.Surface, past: list[Snapshot], lag: float, body: int | None) -> np.ndarray:
        """Aim the camera, and return the pixels of each body's path as (snapshots, bodies, 2)."""
        paths = _paths(past, lag)
        if self.camera.tracking:
            self.camera.middle = paths[-1, -1 if body is None else body].copy()
        surface.set_clip(self.camera.frame)
        return self.camera.to_screen(paths)

    def _radius(self, cells: float) -> float:
        """Bodies stay large enough to tell apart, however far the view is zoomed out."""
        return max(cells * self.camera.zoom * 1.15, min(self.camera.frame.size) / (140 if self._is_crowd else 70), 3)

    def _trails(self, surface: pygame.Surface, now: Snapshot, paths: np.ndarray) -> None:
        """Each is a ribbon that narrows and fades with age, drawn as a few lengths of one shade."""
        span: float = self.trail_ticks
        if span * len(self._roles) > TRAIL_POINTS:
            paths, span = np.concatenate([paths[(len(paths) - 1 - now.tick) % 2 : -1 : 2], paths[-1:]]), span / 2
        last = len(paths) - 1
        if last == 0:
            return
        youth = np.maximum(1 - np.arange(last, -1, -1) / span, 0)
        along = np.diff(paths, axis=0, prepend=paths[:1]) @ (1, 1j)  # as complex numbers, which turn by multiplying
        across = 1j * along / np.maximum(np.abs(along), 1) * youth[:, np.newaxis] * self._radius(0) / 9
        offsets = np.stack([across.real, across.imag], axis=-1)
        lefts, rights = (edge.transpose(1, 0, 2).tolist() for edge in (paths + offsets, paths - offsets))
        stride = math.ceil(span / min(max(MAX_LENGTHS // len(self._roles), 1), TRAIL_SHADES))
        for end in range(last % stride or stride, last + 1, stride):
            start, shade = max(end - stride, 0), int(TRAIL_SHADES * youth[end])
            for role, left, right in zip(self._roles, lefts, rights, strict=True):
                if left[start] != left[end]:
                    colour = _trail_colour(role, shade)
                    outline = left[start : end + 1] + right[start : end + 1][::-1]
                    pygame.draw.polygon(surface, colour, outline)
                    pygame.draw.aalines(surface, colour, False, outline)

    def _rays(self, surface: pygame.Surface, sight: Sight, body: int, start: np.ndarray, dots: bool = False) -> None:
        """With `dots`, what each ray meets is marked, for a view in which nothing else shows it."""
        ends, within = sight.ends, sight.open
        colours, centre = self._kind_colours[self._roles[body]], start.tolist()
        faint = [mix(GROUND, colour, _RAY_STRENGTHS.get(kind, 0.5)) for kind, colour in enumerate(colours)]
        for kind, end in zip(sight.kinds[within].tolist(), self.camera.to_screen(ends[within]).tolist(), strict=True):
            draw_line = aaline if kind else pygame.draw.line  # an empty ray is too faint for its steps to show
            draw_line(surface, faint[kind], centre, end)
            if dots and kind:
                aacircle(surface, colours[kind], end, self._radius(0.25) / 2)

    def _light(self, surface: pygame.Surface, sight: Sight) -> None:
        outline = self.camera.to_screen(sight.ends if sight.spec.ring else np.vstack([sight.origin, sight.ends]))
        corner = outline.min(axis=0).round()
        light = pygame.Surface((np.ptp(outline, axis=0) + 2).tolist(), 0, 32)
        pygame.draw.polygon(light, LIGHT, (outline - corner).tolist())
        surface.set_clip(self.camera.seen)
        surface.blit(light, corner.tolist(), special_flags=pygame.BLEND_RGB_ADD)
        surface.set_clip(self.camera.frame)

    def _things(self, surface: pygame.Surface, now: Snapshot) -> None:
        things = now.things
        pixels = self.camera.to_screen(np.column_stack([things["x"], things["y"]])).tolist()
        for kind, cells, (x, y) in zip(things["kind"].tolist(), things["radius"].tolist(), pixels, strict=True):
            self._thing(surface, kind, x, y, max(cells * self.camera.zoom, 2))

    def _thing(self, surface: pygame.Surface, kind: int, x: float, y: float, radius: float) -> None:
        """The kinds take turns at being discs, diamonds and squares."""
        colour, shape = self._kind_colours[0][kind], (kind - len(Kind)) % 3
        if shape == 0:
            aacircle(surface, colour, (x, y), 0.85 * radius)
        elif shape == 1:
            pygame.draw.polygon(surface, colour, [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)])
        else:
            pygame.draw.rect(surface, colour, (x - 0.8 * radius, y - 0.8 * radius, 1.6 * radius, 1.6 * radius))

    def _missiles(self, surface: pygame.Surface, now: Snapshot, lag: float) -> None:
        """The roles take turns at firing streaks and balls."""
        missiles, radius = now.missiles, self._radius(0.25)
        speeds = np.column_stack([missiles["vx"], missiles["vy"]])
        heads = self.camera.to_screen(np.column_stack([missiles["x"], missiles["y"]]) - lag * speeds)
        tails = heads - speeds / np.maximum(np.hypot(*speeds.T), 1e-9)[:, np.newaxis] * radius * 1.5
        for role, head, tail in zip(missiles["role"].tolist(), heads.tolist(), tails.tolist(), strict=True):
            if role % 2 == 0:
                aaline(surface, missile_colour(role), tail, head, max(round(radius / 3), 1))
            else:
                aaline(surface, mix(GROUND, role_colour(role), 0.6), tail, head, max(round(radius / 4), 1))
                aacircle(surface, missile_colour(role), head, radius * 0.4)

    def _hits(self, surface: pygame.Surface, past: list[Snapshot], lag: float, shown: np.ndarray) -> None:
        """A ring spreads from where a body was hit. Health that only drains away shows in its bar."""
        healths = np.array([snapshot.bodies["health"] for snapshot in past])
        self._full_health = np.maximum(self._full_health, healths.max(axis=0))
        lost = (healths[:-1] - healths[1:]) * shown
        for before, body in np.argwhere((lost > 0) & (lost >= np.minimum(LEAST_HIT * self._full_health, 1))).tolist():
            snapshot = past[before + 1]
            age = (past[-1].tick - snapshot.tick + 1 - lag) / FLASH_TICKS
            radius = self._radius(snapshot.bodies["radius"][body]) * (1.2 + 1.6 * age)
            colour = mix(missile_colour(self._roles[body]), GROUND, min(age, 1) * 0.85)
            aacircle(surface, colour, self.camera.to_screen(snapshot.places[body]).tolist(), radius, 2)

    def _bodies(
        self, surface: pygame.Surface, now: Snapshot, which: Iterable[int], middles: np.ndarray, chosen: int | None
    ) -> None:
        self.note_health(now)
        bodies, pixels = now.bodies, np.rint(middles).astype(int).tolist()
        healths, headings, radii = (bodies[name].tolist() for name in ("health", "heading", "radius"))
        for index in sorted(which, key=lambda index: healths[index] > 0):  # the dead lie beneath
            (x, y), role, health, full = pixels[index], self._roles[index], healths[index], self._full_health[index]
            if health <= 0 and (self._is_crowd or not full):  # without any, it has yet to come in
                continue
            radius = self._radius(radii[index])
            shape = Shape.CROSS if health <= 0 else Shape.TARGET if index == now.goal else None
            looks = int(bodies["looks"][index]) if health > 0 else 0
            sprite = body_sprite(role, radius / 2 if looks else radius, headings[index], shape)
            if looks:  # with its own shape small within that
                self._thing(surface, looks, x, y, 1.3 * radius)
            if index == chosen and health > 0:
                aacircle(surface, ACCENT, (x, y), 1.75 * radius + 1, max(round(radius / 7), 1))
            surface.blit(sprite, sprite.get_rect(center=(x, y)))
            if health > 0 and now.asleep[index]:
                write(surface, "zZ", max(1.5 * radius, 10), TEXT, bold=True, midleft=(x + 1.6 * radius, y - radius))
            if health > 0 and bodies["blind"][index]:
                middle, band = pygame.Vector2(x, y), pygame.Vector2(1.3 * radius, 0).rotate(headings[index] + 90)
                aaline(surface, CHANGED, middle - band, middle + band, max(round(radius / 2), 2))
            if health > 0 and (full > 1 or health < full) and (index == chosen or not self._is_crowd):
                bar = pygame.Rect(x - 1.3 * radius, y - 2.4 * radius, 2.6 * radius, max(radius / 3, 2))
                pygame.draw.rect(surface, LINE, bar)
                bar.width = max(bar.width * health // full, 1)
                pygame.draw.rect(surface, role_colour(role), bar)

    def _overview(self, surface: pygame.Surface, now: Snapshot, shown: np.ndarray) -> None:
        camera = self.camera
        zoom = OVERVIEW * min(camera.frame.size) / camera.extent.max()
        image = self._ground.shrunk(zoom)
        inset = image.get_rect(bottomright=(camera.frame.right - 8, camera.frame.bottom - 8))
        surface.blit(image, inset)
        pygame.draw.rect(surface, MUTED, inset.inflate(2, 2), 1)
        corner, size = inset.topleft + camera.to_map(camera.frame.topleft) * zoom, np.array(camera.frame.size)
        seen = pygame.Rect(corner.tolist(), (size * zoom / camera.zoom).tolist())
        pygame.draw.rect(surface, ACCENT, seen.inflate(2, 2).clip(inset), 1)
        for index in np.flatnonzero(shown & (now.bodies["health"] > 0)).tolist():
            place = inset.topleft + now.places[index] * zoom
            pygame.draw.circle(surface, role_colour(self._roles[index]), place.tolist(), 2)


@cache
def _trail_colour(role: int, shade: int) -> Colour:
    return mix(GROUND, role_colour(role), 0.55 * shade / TRAIL_SHADES)


def _paths(past: list[Snapshot], lag: float) -> np.ndarray:
    """Where each body was, as (snapshots, bodies, 2). A path begins afresh where its body jumped to a new life."""
    paths = np.array([snapshot.places for snapshot in past])
    if len(past) > 1:
        steps = np.abs(np.diff(paths, axis=0)).max(axis=2)
        before = np.concatenate([steps[1:2] if len(steps) > 1 else 0 * steps, steps[:-1]])
        for step, body in np.argwhere(steps > before + 1).tolist():  # nothing gains a cell a tick of speed at once
            paths[: step + 1, body] = paths[step + 1, body]
        paths[-1] += lag * (paths[-2] - paths[-1])
    return paths
