"""A body's own picture, enlarged for people."""

import numpy as np
import pygame

from gridvision.sight.eye import HEIGHT, WIDTH
from gridvision.sight.picture import FOCAL_LENGTH
from viewer.replay import Replay
from viewer.theme import ACCENT, BACKGROUND, MUTED, role_colour

BOLT_DROP, BOLT_RADIUS = 0.12, 0.035  # in cells: how far below the eye a missile is drawn, and how large


def as_surface(picture: np.ndarray) -> pygame.Surface:
    surface = pygame.Surface((WIDTH, HEIGHT), 0, 32)
    surface.blit(pygame.image.frombuffer(picture.data, (WIDTH, HEIGHT), "RGB"))
    return surface


def draw_first_person(
    surface: pygame.Surface, frame: pygame.Rect, picture: pygame.Surface, replay: Replay, body: int
) -> None:
    """Draw the picture, and over it what only people get: the missiles, and sights that light up when ready."""
    surface.blit(pygame.transform.scale(picture, frame.size), frame)
    surface.set_clip(frame)
    viewer, scale = replay.now.bodies[body], frame.width / WIDTH
    for missile in replay.now.missiles:
        offset = pygame.Vector2(missile["x"] - viewer["x"], missile["y"] - viewer["y"])
        ahead, right = offset.rotate(-float(viewer["heading"]))
        if ahead > 0.2:
            size = scale * FOCAL_LENGTH / ahead
            place = frame.centerx + right * size, frame.centery + BOLT_DROP * size
            pygame.draw.aacircle(surface, role_colour(missile["role"]), place, max(BOLT_RADIUS * size, 2))
    for colour, grow in ((BACKGROUND, 2), (ACCENT if viewer["ready"] else MUTED, 0)):
        for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            hair = pygame.Rect(0, 0, 2 + 3 * scale * abs(across), 2 + 3 * scale * abs(down))
            hair.center = frame.centerx + round(5 * scale) * across, frame.centery + round(5 * scale) * down
            pygame.draw.rect(surface, colour, hair.inflate(grow, grow))
    surface.set_clip(None)
