"""The shapes of bodies: drawn large, shrunk so that their edges are smooth, and kept."""

from enum import Enum
from functools import lru_cache

import pygame

from viewer.theme import GROUND, TEXT, Colour, mix, role_colour

FINE = 4  # times larger that a shape is drawn
TURNS = 72  # headings that look different


class Shape(Enum):
    DART = "the first role"
    DROP = "the second"
    KITE = "the third"
    SHIELD = "the fourth"
    TARGET = "a goal"
    CROSS = "a body that has died"


_OF_ROLE = (Shape.DART, Shape.DROP, Shape.KITE, Shape.SHIELD)


def body_sprite(role: int, radius: float, heading: float = -90, shape: Shape | None = None) -> pygame.Surface:
    """A body in its role's colour, and by default in its role's shape. `radius` is in pixels."""
    shape = shape or _OF_ROLE[role % len(_OF_ROLE)]
    turn = round(heading * TURNS / 360) % TURNS if shape in _OF_ROLE else 0
    return _sprite(shape, role_colour(role), max(round(radius), 2), turn)


@lru_cache(maxsize=1024)
def _sprite(shape: Shape, colour: Colour, radius: int, turn: int) -> pygame.Surface:
    fine = FINE if radius < 24 else 2
    side, unit = 2 * round(1.6 * radius + 1), radius * fine
    large = pygame.Surface((side * fine, side * fine), pygame.SRCALPHA)
    large.fill((*colour, 0))  # so that edges fade to the colour, and not to black
    middle = pygame.Vector2(large.get_size()) / 2

    def at(*points: tuple[float, float]) -> list[pygame.Vector2]:
        return [middle + unit * pygame.Vector2(point).rotate(turn * 360 / TURNS) for point in points]

    if shape is Shape.DART:
        pygame.draw.polygon(large, colour, at((1.45, 0), (-1, 1), (-0.45, 0), (-1, -1)))
        pygame.draw.polygon(large, mix(colour, TEXT, 0.45), at((1.45, 0), (-0.45, 0), (-1, -1)))
    elif shape is Shape.DROP:
        pygame.draw.polygon(large, colour, at((1.55, 0), (0.62, 0.76), (0.62, -0.76)))
        pygame.draw.circle(large, colour, middle, unit)
        pygame.draw.circle(large, GROUND, middle, 0.42 * unit)
    elif shape is Shape.KITE:
        pygame.draw.polygon(large, colour, at((1.5, 0), (-0.3, 0.95), (-1.05, 0), (-0.3, -0.95)))
        pygame.draw.polygon(large, mix(colour, TEXT, 0.45), at((1.5, 0), (-1.05, 0), (-0.3, -0.95)))
    elif shape is Shape.SHIELD:
        pygame.draw.polygon(large, colour, at((1.45, 0), (0.4, 0.9), (-0.9, 0.9), (-0.9, -0.9), (0.4, -0.9)))
        pygame.draw.polygon(large, GROUND, at((0.3, 0.35), (-0.4, 0.35), (-0.4, -0.35), (0.3, -0.35)))
    elif shape is Shape.TARGET:
        pygame.draw.circle(large, colour, middle, 1.4 * unit, max(round(0.3 * unit), 1))
        pygame.draw.circle(large, colour, middle, 0.55 * unit)
    else:
        for ends in (at((-0.6, -0.6), (0.6, 0.6)), at((-0.6, 0.6), (0.6, -0.6))):
            pygame.draw.line(large, mix(GROUND, colour, 0.5), ends[0], ends[1], max(round(0.4 * unit), 1))
    return pygame.transform.smoothscale(large, (side, side))
