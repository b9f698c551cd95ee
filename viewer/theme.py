"""The colours and the scale of everything that the viewer draws. For colour-blind eyes, roles also differ in shape."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a window shows its first notice before the engine is imported
    from gridvision.world import World

Colour = tuple[int, int, int]

BACKGROUND: Colour = (15, 19, 27)
PANEL: Colour = (25, 31, 43)
LINE: Colour = (47, 57, 75)
GROUND: Colour = (22, 28, 39)
WALL: Colour = (78, 92, 117)
TEXT: Colour = (232, 237, 245)
MUTED: Colour = (150, 163, 184)
ACCENT: Colour = (250, 222, 115)  # whatever is chosen or pointed at
CHANGED: Colour = (255, 112, 150)  # whatever a person has changed
CHASE: Colour = (255, 104, 88)  # a route to where a foe was last seen
POSITIVE: Colour = (112, 211, 168)
NEGATIVE: Colour = (205, 140, 225)

# By role, and then by npc. There may be more of them than colours.
ROLES: tuple[Colour, ...] = (
    *((86, 184, 245), (255, 146, 76), (244, 114, 182), (234, 228, 96)),
    *((94, 234, 212), (167, 139, 250), (248, 96, 96), (226, 232, 240)),
)
THINGS: tuple[Colour, ...] = (  # by a world's own kinds
    *((110, 214, 104), (196, 112, 232), (240, 200, 80), (80, 200, 200), (232, 100, 100)),
    *((190, 150, 110), (120, 140, 255), (190, 220, 120), (240, 170, 200), (200, 200, 200)),
)
ARROWS: tuple[Colour, ...] = (ACCENT, POSITIVE, NEGATIVE)  # by turns, for those that are drawn on a body
EMPTY: Colour = (36, 44, 59)
OBSTACLE: Colour = (128, 143, 170)

SIZE = (1280, 720)  # at which the scale is 1
MIN_SCALE = 0.6  # below this, text could not be read


def scale_of(size: tuple[int, int]) -> float:
    """How large letters and gaps are in a frame. One as narrow as 3 to 2 still has room for them."""
    return max(min(size[0] / 1.5, size[1]) / SIZE[1], MIN_SCALE)


def role_colour(role: int) -> Colour:
    return ROLES[role % len(ROLES)]


def missile_colour(role: int) -> Colour:
    return mix(role_colour(role), (255, 255, 255), 0.58)


def kind_colours(world: "World", role: int) -> tuple[Colour, ...]:
    """By kind, the colour of what a role's ray hits. All foes have that of the first."""
    teams = world.role_teams()
    foe = next((other for other, team in enumerate(teams) if team != teams[role]), len(teams))
    bodies = role_colour(foe), missile_colour(foe), role_colour(role), missile_colour(role)
    return EMPTY, OBSTACLE, *bodies, *THINGS[: len(world.kinds)]


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from one to another."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
