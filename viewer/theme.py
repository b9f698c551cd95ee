"""The colours of everything that the viewer draws. The two sides stay apart for colour-blind eyes."""

from gridvision.scene import Kind

Colour = tuple[int, int, int]

BACKGROUND: Colour = (15, 19, 27)
PANEL: Colour = (25, 31, 43)
LINE: Colour = (47, 57, 75)
GROUND: Colour = (22, 28, 39)
WALL: Colour = (78, 92, 117)
TEXT: Colour = (232, 237, 245)
MUTED: Colour = (150, 163, 184)
ACCENT: Colour = (250, 222, 115)  # whatever is chosen or pointed at
POSITIVE: Colour = (112, 211, 168)
NEGATIVE: Colour = (205, 140, 225)

SIDES: tuple[Colour, Colour] = ((86, 184, 245), (255, 146, 76))
MISSILES: tuple[Colour, Colour] = ((190, 230, 255), (255, 214, 170))

# What a ray hits, as side 0 sees it.
KINDS: dict[Kind, Colour] = {
    Kind.EMPTY: (36, 44, 59),
    Kind.OBSTACLE: (128, 143, 170),
    Kind.FOE: SIDES[1],
    Kind.FOE_MISSILE: MISSILES[1],
    Kind.FRIEND: SIDES[0],
    Kind.FRIEND_MISSILE: MISSILES[0],
}


def kind_colours(side: int) -> dict[Kind, Colour]:
    """The colour of each kind for a viewer on this side, so that a ray has the colour of what it hits."""
    return KINDS | {
        Kind.FOE: SIDES[1 - side],
        Kind.FOE_MISSILE: MISSILES[1 - side],
        Kind.FRIEND: SIDES[side],
        Kind.FRIEND_MISSILE: MISSILES[side],
    }


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from one to another."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
