"""Where each part of a frame goes, at any size. A part that is not shown has no area."""

from dataclasses import dataclass

from pygame import Rect

from gridvision.sight.eye import HEIGHT, WIDTH
from viewer.drawing.gauges import HEIGHT as GAUGE_HEIGHT
from viewer.drawing.gauges import rows_for
from viewer.drawing.scoreboard import header_rows, title_room
from viewer.theme import scale_of

MIN_SIDE = 120  # a smaller window shows a corner of this much
SIDE, BUTTON, WORDS = 360, 110, 114  # at a scale of 1: the side panel's width, a button's, and the words' height
LOW = 360  # pixels. A lower game has no room for words


@dataclass(frozen=True)
class FrameLayout:
    scale: float
    games: list[Rect]
    side: Rect
    timeline: Rect
    keys: Rect
    buttons: Rect

    @classmethod
    def of(cls, size: tuple[int, int], games: int, keys: bool, buttons: int, side: bool) -> "FrameLayout":
        """Two games stand side by side, or in a tall space one above the other."""
        scale = scale_of(size)
        gap = round(12 * scale)
        rest = Rect(0, 0, max(size[0], MIN_SIDE), max(size[1], MIN_SIDE)).inflate(-2 * gap, -gap)
        buttons_at = _cut_bottom(rest, 26 * scale) if keys else Rect()
        keys_at = _cut_left(buttons_at, max(buttons_at.width - buttons * BUTTON * scale, 1), 0) if keys else Rect()
        timeline = _cut_bottom(rest, 28 * scale)
        room = _cut_left(rest, max(rest.width - SIDE * scale, MIN_SIDE), gap) if side else rest
        cut, length = (_cut_left, room.width) if room.width > 0.8 * room.height else (_cut_top, room.height)
        areas = [cut(room, (length + 2 * gap) // games - 2 * gap, 2 * gap) for _ in range(games - 1)]
        return cls(scale, [*areas, room], rest if side else Rect(), timeline, keys_at, buttons_at)


@dataclass(frozen=True)
class Layout:
    """Of one game."""

    scale: float
    title: Rect  # if the header has no room for it
    header: Rect
    top_down: Rect
    picture: Rect
    retina: Rect  # under the picture; without one, the retina heads the mind
    tile: Rect  # for one of the mind's panels, beside the view from above
    mind: Rect
    words: Rect
    gauges: Rect

    @classmethod
    def of(
        cls,
        area: Rect,
        scale: float,
        *,
        picture: bool,
        top_down: bool,
        mind: bool,
        words: bool,
        roles: int = 1,
        gauges: int = 0,
    ) -> "Layout":
        """A picture leads, with the view from above beside it. The mind is left out where it could not be read."""
        gap, rest, frame = round(12 * scale), area.copy(), Rect(0, 0, WIDTH, HEIGHT)
        parts = dict.fromkeys(("title", "top_down", "picture", "retina", "tile", "mind", "words", "gauges"), Rect())
        if not title_room(rest.width, scale, roles) and rest.height >= LOW / 2:
            parts["title"] = _cut_top(rest, 28 * scale, 2)
        header = _cut_top(rest, (64 * header_rows(rest.width, scale, roles) - 8) * scale, 8 * scale)
        mind, words = mind and rest.width > 1.2 * rest.height and rest.width >= 560, words and area.height >= LOW
        if gauges and rest.height >= LOW / 2:
            height = rows_for(gauges, rest.width, scale) * GAUGE_HEIGHT * scale
            parts["gauges"] = _cut_bottom(rest, min(height, rest.height / 4))
            rest.height -= round(4 * scale)
        if words and (picture or not mind):
            parts["words"] = _cut_bottom(rest, (WORDS - 19 * mind) * scale)
            rest.height -= round(8 * scale)
        if picture and mind:
            left = _cut_left(rest, min(0.51 * rest.width, 0.8 * rest.height * WIDTH / HEIGHT), gap)
            parts["picture"], parts["retina"] = _cut_top(left, left.width * HEIGHT / WIDTH, gap), left
            row = _cut_top(rest, min(0.44 * rest.width, 0.5 * rest.height), gap)
            parts["top_down"], parts["tile"], parts["mind"] = _cut_left(row, row.height, gap), row, rest
        elif picture and top_down and rest.width < 1.2 * rest.height:
            parts["picture"] = frame.fit(_cut_top(rest, min(rest.width * HEIGHT / WIDTH, 0.55 * rest.height), gap))
            parts["top_down"] = rest
        elif picture and top_down:
            parts["picture"] = frame.fit(_cut_left(rest, 0.65 * rest.width, gap))
            parts["top_down"] = Rect(rest.left, parts["picture"].top, rest.width, parts["picture"].height)
        elif mind:
            width = max(min(rest.height, 0.55 * rest.width), 0.45 * rest.width)
            parts["top_down"], parts["mind"] = _cut_left(rest, width, gap), rest
            if words:
                parts["words"] = _cut_top(rest, WORDS * scale, 8 * scale)
        else:
            parts["picture" if picture else "top_down"] = frame.fit(rest) if picture else rest
        return cls(scale, header=header, **parts)


def _cut_top(rest: Rect, height: float, gap: float) -> Rect:
    """Take a strip, and a gap after it, off a rectangle."""
    strip = Rect(rest.left, rest.top, rest.width, height)
    rest.update(rest.left, strip.bottom + gap, rest.width, max(rest.height - strip.height - gap, 1))
    return strip


def _cut_bottom(rest: Rect, height: float) -> Rect:
    rest.height = max(rest.height - round(height), 1)
    return Rect(rest.left, rest.bottom, rest.width, height)


def _cut_left(rest: Rect, width: float, gap: float) -> Rect:
    strip = Rect(rest.left, rest.top, width, rest.height)
    rest.update(strip.right + gap, rest.top, max(rest.width - strip.width - gap, 1), rest.height)
    return strip
