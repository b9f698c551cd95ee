"""An exported agent's senses, from the engine's frame. It learns of the room and the enemy by the pixels alone."""

import math
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from game_data import COLOURS
from yamagi import HEIGHT, WIDTH, Frame

from gridvision import Kind, Spec

FOCAL_LENGTH = WIDTH / 2  # for 90 degrees across
GREY, LUMA = 3, np.array([299, 587, 114])
BLINDFOLD = COLOURS["wall"][0] / 255  # as in `gridvision score --blind`


def senses(exported: ModuleType, spec: Spec, frame: Frame, blind: bool) -> Any:
    """Fill the agent's `Senses`. As at home, it feels its own speed and weapon even when it is blind."""
    cos, sin = (wave(math.radians(frame.shooter.heading)) for wave in (math.cos, math.sin))
    vx, vy = frame.velocity
    known = {
        "picture": (lambda block: BLINDFOLD) if blind else partial(mean_of_block, frame.pixels),
        "weapon_ready": frame.ready,
        "speed_ahead": vx * cos + vy * sin,
        "speed_right": vy * cos - vx * sin,
        "has_goal": False,
        "goal_bearing": 0.0,
        "goal_distance": 0.0,
    }
    if "kinds" in exported.Senses._fields:
        nothing = [Kind.EMPTY] * spec.n_rays, [2 * spec.radius] * spec.n_rays
        known["kinds"], known["distances"] = nothing if blind else retina(frame.pixels, spec)
    return exported.Senses(*(known[name] for name in exported.Senses._fields))


def mean_of_block(pixels: np.ndarray, block: Any) -> float:
    channel, x, y, width, height = block
    part = pixels[y : y + height, x : x + width]
    values = (part @ LUMA + 500) // 1000 if channel == GREY else part[..., channel]
    return int(values.sum()) / (255 * width * height)


def retina(pixels: np.ndarray, spec: Spec) -> tuple[list[int], list[float]]:
    """Read each ray from its column: a foe by its colour, and the distance by the row in which the floor begins.

    What is too near for the floor to show below it, within about a cell, seems that far away.
    """
    angles = np.radians(spec.angles)
    columns = pixels[HEIGHT // 2 :, (WIDTH / 2 + FOCAL_LENGTH * np.tan(angles)).astype(int)]
    foe, floor = ((columns == COLOURS[name]).all(axis=-1) for name in ("foe", "floor"))
    distances = spec.heights[0] * FOCAL_LENGTH / np.maximum((~floor).sum(axis=0), 1) / np.cos(angles)
    kinds, seen = np.where(foe.any(axis=0), Kind.FOE, Kind.OBSTACLE), distances <= spec.radius
    return np.where(seen, kinds, Kind.EMPTY).tolist(), np.where(seen, distances, 2 * spec.radius).tolist()
