"""The words round a game: its title, each role's standing, the timeline, the keys, and notices."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from viewer.drawing.lettering import line, write
from viewer.drawing.sprites import body_sprite
from viewer.replay import Replay
from viewer.theme import ACCENT, BACKGROUND, LINE, MUTED, PANEL, TEXT, role_colour

Keys = tuple[tuple[str, str], ...]  # each key's name, and what it does

TITLE_ROOM, MIN_CARD = 330, 225  # at a scale of 1

_VERDICTS = {1.0: "won", 0.5: "drew", 0.0: "lost"}


def in_words(results: Mapping[str, float], over: bool = True, separator: str = " · ") -> str:
    """One game's results. In a single game a win rate is a verdict, and must wait for the end."""
    words = [_VERDICTS[results["win_rate"]]] if over and results.get("win_rate") in _VERDICTS else []
    for name, value in results.items():
        if name != "win_rate" and not math.isnan(value):
            words.append(f"{name.replace('_', ' ')} {round(value, 2 if abs(value) < 100 else 0):.10g}")
    return separator.join(words) or "no result yet"


def header_rows(width: float, scale: float, roles: int) -> int:
    """Cards go into further rows sooner than become too narrow to read."""
    across = max(int((width - _title_room(width, scale, roles)) // (MIN_CARD * scale)), 2)
    return min(math.ceil(roles / across), 2)


def _title_room(width: float, scale: float, roles: int) -> float:
    """The title gives way on a narrow screen."""
    return TITLE_ROOM * scale if width >= (TITLE_ROOM + MIN_CARD * min(roles, 4)) * scale else 0


def draw_header(surface: Surface, area: Rect, scale: float, replay: Replay, title: str, caption: str) -> None:
    """The title on the left, and a card for each role on the right."""
    roles, gap, name = replay.world.roles, round(8 * scale), replay.scenario.name
    rows, kept = header_rows(area.width, scale, len(roles)), _title_room(area.width, scale, len(roles))
    across, height = math.ceil(len(roles) / rows), (area.height + gap) // rows - gap
    width = min(round(380 * scale), int(area.width + gap - kept) // across - gap)
    left = area.right + gap - across * (width + gap)
    if (room := left - area.left - gap) > 100 * scale:
        title = title or name
        parts = [part for part in (caption, f"seed {replay.seed}", "" if name in title else name) if part]
        write(surface, title, 24 * scale, bold=True, room=room, midleft=(area.left, area.top + 0.32 * height))
        write(surface, " · ".join(parts), 15 * scale, MUTED, room=room, midleft=(area.left, area.top + 0.76 * height))
    for index, role in enumerate(roles):
        player = "you" if role == replay.puppet else replay.scenario.roles[role].controller
        words = in_words({name: value for name, value in replay.results(role).items() if name != "fitness"}, False)
        card = _role_card((width, height), scale, index, (role, player, words), _gauge(replay, index))
        surface.blit(card, (left + index % across * (width + gap), area.top + index // across * (height + gap)))


@lru_cache(maxsize=32)
def _role_card(size: tuple[int, int], scale: float, index: int, texts: tuple[str, ...], share: float | None) -> Surface:
    card, (role, player, words) = Surface(size, 0, 32), texts
    card.fill(BACKGROUND)
    pygame.draw.rect(card, PANEL, card.get_rect(), border_radius=round(8 * scale))
    sprite = body_sprite(index, 10 * scale)
    card.blit(sprite, sprite.get_rect(center=(26 * scale, size[1] / 2 + 2 * scale)))
    left, right, y = (50 if size[0] > 170 * scale else 42) * scale, size[0] - 12 * scale, 0.32 * size[1]
    write(card, words, 14 * scale, room=right - left, midleft=(left, 0.72 * size[1]))
    name = write(card, role, 17 * scale, role_colour(index), bold=True, room=right - left, midleft=(left, y))
    space = right - name.right - 8 * scale  # the gauge shrinks to leave room for the player, but not to nothing
    beside_player = space - line(player, 14 * scale).get_width() - 8 * scale
    if share is not None and (length := min(max(beside_player, 36 * scale), 110 * scale, space)) > 10:
        gauge = Rect(right - length, y - 4 * scale, length, 9 * scale)
        pygame.draw.rect(card, LINE, gauge, border_radius=3)
        pygame.draw.rect(card, role_colour(index), (*gauge.topleft, share * length, gauge.height), border_radius=3)
        right = gauge.left
    if (room := right - name.right - 14 * scale) > 24 * scale:
        write(card, player, 14 * scale, MUTED, room=room, midleft=(name.right + 8 * scale, y))
    return card


def _gauge(replay: Replay, role: int) -> float | None:
    """The share of its health that a role has left or, if one hit is all it takes, of its energy."""
    bodies = replay.opening.bodies["role"] == role
    for field in ("health", "energy"):
        if 1 < (full := replay.opening.bodies[field][bodies].sum()) < math.inf:
            return round(float(replay.now.bodies[field][bodies].sum() / full), 2)
    return None


def timeline_track(area: Rect, scale: float) -> Rect:
    return Rect(area.left, area.centery, max(area.width - 190 * scale, 1), max(4 * scale, 2))


def timeline_span(replay: Replay) -> int:
    """The game's length or, until that is known, the time limit: once for each that has been used up."""
    limit = replay.world.ticks
    return replay.end or (replay.furthest // limit + 1) * limit


def draw_timeline(surface: Surface, area: Rect, scale: float, replay: Replay, pace: str) -> None:
    track = timeline_track(area, scale)
    done = round(track.width * replay.now.tick / timeline_span(replay))
    pygame.draw.rect(surface, LINE, track)
    pygame.draw.rect(surface, MUTED, (*track.topleft, done, track.height))
    pygame.draw.aacircle(surface, TEXT, (track.left + done, track.centery), 5 * scale)
    write(surface, f"tick {replay.now.tick}", 14 * scale, midleft=(track.right + 16 * scale, track.centery))
    write(surface, pace, 14 * scale, ACCENT, midright=(area.right, track.centery))


@lru_cache(maxsize=4)
def key_strip(keys: Keys, size: tuple[int, int], scale: float) -> Surface:
    """The keys in one line, in letters as large as will fit."""
    strip = Surface(size, 0, 32)
    for letters in range(round(13 * scale), 5, -1):
        strip.fill(BACKGROUND)
        x, y = 0.0, size[1] / 2
        for key, meaning in keys:
            name = line(key, letters)
            cap = Rect(x, y - 0.75 * letters, name.get_width() + 0.8 * letters, 1.5 * letters + 1)
            pygame.draw.rect(strip, LINE, cap, border_radius=round(4 * scale))
            strip.blit(name, name.get_rect(center=cap.center))
            x = write(strip, meaning, letters, MUTED, midleft=(cap.right + 0.35 * letters, cap.centery)).right + letters
        if x - letters <= size[0]:
            break
    return strip


@lru_cache(maxsize=4)
def notice(lines: Sequence[str], room: int, scale: float) -> Surface:
    """A card to lay over the game. Its first line is a heading."""
    pad = round(16 * scale)
    images = [line(lines[0], 20 * scale, ACCENT, bold=True, room=room - 2 * pad)]
    images += [line(text, 15 * scale, room=room - 2 * pad) for text in lines[1:]]
    pitch = round(26 * scale)
    size = max(image.get_width() for image in images) + 2 * pad, len(images) * pitch + 2 * pad
    card = Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(card, (*BACKGROUND, 225), card.get_rect(), border_radius=round(10 * scale))
    pygame.draw.rect(card, LINE, card.get_rect(), 1, border_radius=round(10 * scale))
    for row, image in enumerate(images):
        card.blit(image, image.get_rect(center=(size[0] / 2, pad + (row + 0.5) * pitch)))
    return card
