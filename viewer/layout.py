"""Where each part of the screen goes, at any size."""

from dataclasses import dataclass

from pygame import Rect

from gridvision.sight.eye import HEIGHT, WIDTH

SIZE = (1280, 720)  # at which the scale is 1
MIN_SCALE = 0.6  # below this, text could not be read


@dataclass(frozen=True)
class Layout:
    """A part that is not shown has no area."""

    scale: float
    header: Rect
    plan: Rect
    picture: Rect
    tile: Rect  # for a panel of the mind that belongs beside the picture
    mind: Rect
    timeline: Rect
    keys: Rect

    @classmethod
    def of(cls, size: tuple[int, int], *, picture: bool, plan: bool, mind: bool, keys: bool) -> "Layout":
        """With a picture, that leads and the plan is beside it. The mind is left out where it could not be read."""
        scale = max(min(size[0] / SIZE[0], size[1] / SIZE[1]), MIN_SCALE)
        gap, nowhere = round(12 * scale), Rect()
        rest = Rect((0, 0), size).inflate(-2 * gap, -gap)
        header = _cut_top(rest, 58 * scale, gap / 3)
        keys_at = _cut_bottom(rest, 26 * scale) if keys else nowhere
        timeline = _cut_bottom(rest, 28 * scale)
        mind = mind and rest.width > 1.2 * rest.height and rest.width >= 560
        picture_at = tile = nowhere
        if picture:
            frame = Rect(0, 0, WIDTH, HEIGHT)
            if not plan and not mind:
                return cls(scale, header, nowhere, frame.fit(rest), nowhere, nowhere, timeline, keys_at)
            if mind:  # three views in a row, and the rest of the mind beneath them
                row = _cut_top(rest, min(0.58 * rest.height, 0.26 * rest.width), gap)
                picture_at = _cut_left(row, row.height * WIDTH / HEIGHT, gap)
                plan_at = _cut_left(row, row.height, gap)
                return cls(scale, header, plan_at, picture_at, row, rest, timeline, keys_at)
            picture_at = frame.fit(_cut_left(rest, (rest.width - gap) * 4 / 7, gap))
            rest = Rect(rest.left, picture_at.top, rest.width, picture_at.height)
        plan_at = _cut_left(rest, max(min(rest.height, 0.55 * rest.width), 0.45 * rest.width), gap) if mind else rest
        return cls(scale, header, plan_at, picture_at, tile, rest if mind else nowhere, timeline, keys_at)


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
