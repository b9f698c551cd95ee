"""The timeline that some games share, with a mark at each change."""

from collections.abc import Sequence

import pygame
from pygame import Rect, Surface

from viewer.drawing.text import write
from viewer.replay import Replay
from viewer.theme import ACCENT, CHANGED, LINE, MUTED, TEXT


def timeline_track(area: Rect, scale: float) -> Rect:
    return Rect(area.left, area.centery, max(area.width - 190 * scale, 1), max(4 * scale, 2))


def timeline_span(replays: Sequence[Replay]) -> int:
    """The longest game's length or, until that is known, its time limit: once for each that has been used up."""
    return max(each.end or (each.furthest // each.world.ticks + 1) * each.world.ticks for each in replays)


def draw_timeline(surface: Surface, area: Rect, scale: float, replays: Sequence[Replay], pace: str) -> None:
    track, span, tick = timeline_track(area, scale), timeline_span(replays), max(each.now.tick for each in replays)
    done = round(track.width * tick / span)
    pygame.draw.rect(surface, LINE, track)
    pygame.draw.rect(surface, MUTED, (*track.topleft, done, track.height))
    for changed in {min(change.tick, span) for replay in replays for change in replay.changes}:
        middle = track.left + track.width * changed / span, track.centery
        pygame.draw.rect(surface, CHANGED, Rect(0, 0, max(3 * scale, 2), 18 * scale).move_to(center=middle))
    pygame.draw.aacircle(surface, TEXT, (track.left + done, track.centery), 5 * scale)
    write(surface, f"tick {tick}", 14 * scale, midleft=(track.right + 16 * scale, track.centery))
    write(surface, pace, 14 * scale, ACCENT, midright=(area.right, track.centery))
