"""The words round a game: its title, and each role's standing."""

import math
from collections.abc import Mapping
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from viewer.drawing.sprites import body_sprite
from viewer.drawing.text import fitting, line, write
from viewer.replay import Replay
from viewer.theme import BACKGROUND, CHANGED, LINE, MUTED, PANEL, role_colour

TITLE_ROOM, MIN_CARD = 330, 225  # at a scale of 1
WIDE_CARD = 295  # the same. On a narrower card, a role's results may take two lines
DOT = " · "

_VERDICTS = {1.0: "won", 0.5: "drew", 0.0: "lost"}


def in_words(results: Mapping[str, float], over: bool = True, separator: str = DOT) -> str:
    """One game's results. In a single game a win rate is a verdict, and must wait for the end."""
    words = [_VERDICTS[results["win_rate"]]] if over and results.get("win_rate") in _VERDICTS else []
    for name, value in results.items():
        if name != "win_rate" and not math.isnan(value):
            words.append(f"{name.replace('_', ' ')} {round(value, 2 if abs(value) < 100 else 0):.10g}")
    return separator.join(words) or "no result yet"


def header_rows(width: float, scale: float, roles: int) -> int:
    """Cards go into further rows rather than become too narrow to read."""
    across = max(int((width - title_room(width, scale, roles)) // (MIN_CARD * scale)), 2)
    return min(math.ceil(roles / across), 2)


def title_room(width: float, scale: float, roles: int) -> float:
    """The title gives way on a narrow screen."""
    return TITLE_ROOM * scale if width >= (TITLE_ROOM + MIN_CARD * min(roles, 4)) * scale else 0


def draw_header(surface: Surface, area: Rect, scale: float, replay: Replay, title: str, caption: str) -> None:
    """The title on the left, and a card for each role on the right."""
    roles, gap = replay.world.roles, round(8 * scale)
    rows, kept = header_rows(area.width, scale, len(roles)), title_room(area.width, scale, len(roles))
    across, height = math.ceil(len(roles) / rows), (area.height + gap) // rows - gap
    width = min(round(380 * scale) if kept else area.width, int(area.width + gap - kept) // across - gap)
    left = area.right + gap - across * (width + gap)
    if kept:
        room = left - area.left - gap
        write(surface, title, 24 * scale, bold=True, room=room, midleft=(area.left, area.top + 0.32 * height))
        letters = fitting((caption,), 15 * scale, room, 11 * scale)
        write(surface, caption, letters, MUTED, room=room, midleft=(area.left, area.top + 0.76 * height))
    for index, role in enumerate(roles):
        player = "you" if role == replay.puppet else replay.scenario.roles[role].controller
        words = in_words(
            {name: value for name, value in replay.chief_results(role).items() if name != "fitness"}, False
        )
        card = _role_card((width, height), scale, index, (role, player, words), _gauge(replay, index))
        surface.blit(card, (left + index % across * (width + gap), area.top + index // across * (height + gap)))


def draw_title(surface: Surface, area: Rect, scale: float, title: str, caption: str) -> None:
    """In one line, over a header that has no room for them."""
    spare = area.width - line(caption, 14 * scale).get_width() - 8 * scale
    size = fitting((title,), 19 * scale, spare, 13 * scale, bold=True)
    name = write(surface, title, size, bold=True, room=max(spare, 0.6 * area.width), midleft=area.midleft)
    room = area.right - name.right - 8 * scale
    size = fitting((caption,), 14 * scale, room, 11 * scale)
    write(surface, caption, size, MUTED, room=room, midright=area.midright)


def draw_badge(surface: Surface, view: Rect, scale: float, replay: Replay) -> None:
    """Frame the view of a game that has been changed, and say how often."""
    made, total = sum(change.tick <= replay.now.tick for change in replay.changes), len(replay.changes)
    count = f"{made} of {total}" if made < total else str(total)
    words = line(f"What if: {count} change{'s' * (total != 1)}", 13 * scale, BACKGROUND, bold=True)
    badge = words.get_rect().inflate(14 * scale, 2 * scale).move_to(topleft=view.topleft)
    pygame.draw.rect(surface, CHANGED, view, max(round(2 * scale), 1))
    pygame.draw.rect(surface, CHANGED, badge, border_bottom_right_radius=round(6 * scale))
    surface.blit(words, words.get_rect(center=badge.center))


@lru_cache(maxsize=32)
def _role_card(size: tuple[int, int], scale: float, index: int, texts: tuple[str, ...], share: float | None) -> Surface:
    card, (role, player, words) = Surface(size, 0, 32), texts
    card.fill(BACKGROUND)
    pygame.draw.rect(card, PANEL, card.get_rect(), border_radius=round(8 * scale))
    right, height = size[0] - 10 * scale, size[1]
    if size[0] >= WIDE_CARD * scale:
        left, y, sprite, middle = 50 * scale, 0.32 * height, body_sprite(index, 10 * scale), (26 * scale, 0.54 * height)
        _write_results(card, [words], 14 * scale, Rect(left, 0.52 * height, right - left, 0.4 * height))
    else:
        left, y, sprite, middle = 30 * scale, 0.24 * height, body_sprite(index, 6 * scale), (16 * scale, 0.26 * height)
        below = Rect(10 * scale, 0.42 * height, right - 10 * scale, 0.54 * height)
        _write_results(card, _halves(words), 12 * scale, below)
    card.blit(sprite, sprite.get_rect(center=middle))
    letters = fitting((role,), 17 * scale, right - left, 12 * scale, bold=True)
    name = write(card, role, letters, role_colour(index), bold=True, room=right - left, midleft=(left, y))
    space = right - name.right - 8 * scale  # the gauge shrinks to leave room for the player, but not to nothing
    beside_player = space - line(player, 14 * scale).get_width() - 8 * scale
    if share is not None and (length := min(max(beside_player, 36 * scale), 110 * scale, space)) > 10:
        gauge = Rect(right - length, y - 4 * scale, length, 9 * scale)
        pygame.draw.rect(card, LINE, gauge, border_radius=3)
        pygame.draw.rect(card, role_colour(index), (*gauge.topleft, share * length, gauge.height), border_radius=3)
        right = gauge.left
    if (room := right - name.right - 14 * scale) >= min(line(player, 14 * scale).get_width(), 100 * scale):
        write(card, player, 14 * scale, MUTED, room=room, midleft=(name.right + 8 * scale, y))
    return card


def _halves(words: str) -> list[str]:
    results = words.split(DOT)
    half = math.ceil(len(results) / 2)
    return [DOT.join(each) for each in (results[:half], results[half:]) if each]


def _write_results(card: Surface, lines: list[str], size: float, area: Rect) -> None:
    size = fitting(tuple(lines), size, area.width, min(size, 8))
    for row, text in enumerate(lines):
        write(card, text, size, room=area.width, midleft=(area.left, area.top + (row + 0.5) * area.height / len(lines)))


def _gauge(replay: Replay, role: int) -> float | None:
    """The share of its health that a role has left or, if one hit is all it takes, of its energy."""
    bodies = replay.opening.bodies["role"] == role
    for field in ("health", "energy"):
        full, left = (each.bodies[field][bodies].clip(0).sum() for each in (replay.opening, replay.now))
        if (full > 1 or 0 < left < full) and full < math.inf:
            return round(min(float(left / full), 1), 2)
    return None
