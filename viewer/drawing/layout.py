"""Where each part of the screen goes, at any size."""

from dataclasses import dataclass

from pygame import Rect

from gridvision.sight.eye import HEIGHT, WIDTH
from viewer.drawing.scoreboard import header_rows

SIZE = (1280, 720)  # at which the scale is 1
MIN_SIDE = 120  # a smaller window shows a corner of this much
MIN_SCALE = 0.6  # below this, text could not be read


@dataclass(frozen=True)
class Layout:
    """A part that is not shown has no area."""

    scale: float
    header: Rect
    top_down: Rect
    picture: Rect
    retina: Rect  # under the picture; without one, the retina heads the mind
    tile: Rect  # for one of the mind's panels, beside the view from above
    mind: Rect
    timeline: Rect
    keys: Rect

    @classmethod
    def of(
        cls, size: tuple[int, int], *, picture: bool, top_down: bool, mind: bool, keys: bool, roles: int = 1
    ) -> "Layout":
        """A picture leads, with the view from above beside it. The mind is left out where it could not be read."""
        scale = max(min(size[0] / SIZE[0], size[1] / SIZE[1]), MIN_SCALE)
        gap, nowhere = round(12 * scale), Rect()
        rest = Rect(0, 0, max(size[0], MIN_SIDE), max(size[1], MIN_SIDE)).inflate(-2 * gap, -gap)
        header = _cut_top(rest, (64 * header_rows(rest.width, scale, roles) - 8) * scale, 8 * scale)
        keys_at = _cut_bottom(rest, 26 * scale) if keys else nowhere
        timeline = _cut_bottom(rest, 28 * scale)
        mind = mind and rest.width > 1.2 * rest.height and rest.width >= 560
        parts = dict.fromkeys(("top_down", "picture", "retina", "tile", "mind"), nowhere)
        frame = Rect(0, 0, WIDTH, HEIGHT)
        if picture and mind:
            left = _cut_left(rest, min(0.51 * rest.width, 0.82 * rest.height * WIDTH / HEIGHT), gap)
            parts["picture"], parts["retina"] = _cut_top(left, left.width * HEIGHT / WIDTH, gap), left
            row = _cut_top(rest, min(0.44 * rest.width, 0.5 * rest.height), gap)
            parts["top_down"], parts["tile"], parts["mind"] = _cut_left(row, row.height, gap), row, rest
        elif picture and top_down:
            parts["picture"] = frame.fit(_cut_left(rest, 0.65 * rest.width, gap))
            parts["top_down"] = Rect(rest.left, parts["picture"].top, rest.width, parts["picture"].height)
        elif mind:
            width = max(min(rest.height, 0.55 * rest.width), 0.45 * rest.width)
            parts["top_down"], parts["mind"] = _cut_left(rest, width, gap), rest
        else:
            parts["picture" if picture else "top_down"] = frame.fit(rest) if picture else rest
        return cls(scale, header, timeline=timeline, keys=keys_at, **parts)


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
