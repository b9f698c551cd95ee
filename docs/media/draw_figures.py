"""Draw the figures of docs/explaining.md again: python docs/media/draw_figures.py"""

from pathlib import Path

from PIL import Image

import viewer

FIGURES = [
    (viewer.trail, "wander", "trail-wander.png"),
    (viewer.trail, "pursuit", "trail-pursuit.png"),
    (viewer.course, "arena/avatar", "course-rules.png"),
    (viewer.course, "room/shooter", "course-cyclic.png"),
    (viewer.course, "xpilot/ship", "course-network.png"),
]

for draw, what, name in FIGURES:
    path = Path(__file__).with_name(name)
    draw(what, path)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(path, optimize=True)
