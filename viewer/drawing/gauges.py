"""A row of gauges for one body: the senses and actions that its world has added, and a person's weapon."""

import math
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from viewer.drawing.cards import LETTERS
from viewer.drawing.text import write
from viewer.replay import Replay
from viewer.theme import ACCENT, BACKGROUND, MUTED, NEGATIVE, PANEL, POSITIVE, TEXT, Colour

WIDTH, HEIGHT, GAP = 250, 28, 6  # of a gauge, at a scale of 1


class Gauge(NamedTuple):
    label: str
    reading: str
    ink: Colour = TEXT
    value: float | None = None  # for a bar from -1 to 1


def gauges_of(replay: Replay, body: int) -> list[Gauge]:
    senses, actions = replay.own_senses(body), replay.own_actions(body)
    numbers = [
        (f"{verb} {name}", value)
        for verb, own in (("sense:", senses), ("action:", actions))
        for name, value in own.items()
    ]
    gauges = [Gauge(label.replace("_", " "), f"{value + 0:.2f}"[:6], TEXT, value) for label, value in numbers]
    return [_weapon(replay, body), *gauges] if replay.puppet and replay.spec(body).armed else gauges


def rows_for(count: int, width: float, scale: float) -> int:
    return math.ceil(count / max(width // (WIDTH * scale), 1))


def draw_gauges(surface: Surface, area: Rect, gauges: list[Gauge], scale: float) -> None:
    rows = rows_for(len(gauges), area.width, scale)
    across, gap = math.ceil(len(gauges) / rows), GAP * scale
    width, height = min((area.width + gap) / across, 1.3 * WIDTH * scale), area.height / rows
    for index, gauge in enumerate(gauges):
        x, y = area.centerx + (index % across - across / 2) * width + gap / 2, area.top + index // across * height
        _draw_gauge(surface, Rect(x, y + gap / 2, width - gap, height - gap / 2), gauge, scale)


def _weapon(replay: Replay, body: int) -> Gauge:
    me, motion = replay.now.bodies[body], replay.spec(body).motion
    if me["health"] <= 0:
        return Gauge("weapon", "not ready", MUTED)
    if me["ready"]:
        return Gauge("weapon", "ready", ACCENT)
    if me["cooldown"] > 0:
        return Gauge("weapon", "reloading", MUTED)
    if motion and motion.reaction and me["energy"] > 0:
        return Gauge("weapon", "taking aim" if me["sees_foe"] else "no foe in sight", MUTED)
    return Gauge("weapon", "not ready", MUTED)


def _draw_gauge(surface: Surface, card: Rect, gauge: Gauge, scale: float) -> None:
    size, inner = min(LETTERS * scale, 0.8 * card.height), card.inflate(-16 * scale, 0)
    pygame.draw.rect(surface, PANEL, card, border_radius=round(6 * scale))
    right = write(surface, gauge.reading, size, gauge.ink, bold=gauge.ink == ACCENT, midright=inner.midright).left
    if gauge.value is not None:
        track = Rect(0, 0, 3.5 * size, 0.6 * size).move_to(midright=(inner.right - 3.4 * size, inner.centery))
        length = min(max(gauge.value, -1), 1) * track.width / 2
        bar = Rect(track.centerx + min(length, 0), track.top, max(abs(length), 1), track.height)
        pygame.draw.rect(surface, BACKGROUND, track)
        pygame.draw.rect(surface, NEGATIVE if length < 0 else POSITIVE, bar)
        right = track.left
    write(surface, gauge.label, size, MUTED, room=right - inner.left - size / 2, midleft=inner.midleft)
