"""The picture that an environment's `render` returns."""

import numpy as np
from PIL import Image, ImageDraw

from gridvision import Kind, Record
from gridvision.engine.game import Game
from gridvision.engine.match import Match

SIDE = 480  # pixels along the map's longer side, or one a cell if that is more

GROUND, WALL, HEADING = (22, 28, 39), (78, 92, 117), (255, 255, 255)
ROLES = ("#56b8f5", "#ff924c", "#f472b6", "#eae460", "#5eead4", "#a78bfa", "#f86060", "#e2e8f0")  # and then npcs
THINGS = ("#6ed668", "#c470e8", "#f0c850", "#50c8c8", "#e86464", "#be966e", "#788cff", "#bedc78")  # by kind


def frame_of(match: Match, role: str, game: Game) -> np.ndarray:
    """Return the first-person frame in colour of a role's first body if it has one, or else the map from above."""
    if match.spec(role).picture:
        return game.picture(match.world.bodies_of(role)[0])
    return _from_above(game, *match.levels.largest)


def _from_above(game: Game, height: int, width: int) -> np.ndarray:
    """The picture covers so many cells, so that all of a match's maps give one size."""
    zoom, state = max(SIDE // max(height, width), 1), game.state
    image = Image.new("RGB", (width * zoom, height * zoom), GROUND)
    image.paste(WALL, (0, 0), Image.fromarray(game.level.map.walls.repeat(zoom, 0).repeat(zoom, 1)))
    draw = ImageDraw.Draw(image)

    def box(centre: Record, radius: float) -> tuple[float, ...]:
        x, y = centre["x"] * zoom, centre["y"] * zoom
        return x - radius, y - radius, x + radius, y + radius

    for thing in state.things[state.things["present"]]:
        colour = THINGS[(thing["kind"] - len(Kind)) % len(THINGS)]
        draw.rectangle(box(thing, max(0.8 * thing["radius"] * zoom, 2)), colour)
    for missile in state.missiles[: state.status["n_missiles"]]:
        draw.ellipse(box(missile, 2), ROLES[missile["role"] % len(ROLES)])
    for body in state.bodies[state.bodies["health"] > 0]:
        x, y, radius = body["x"] * zoom, body["y"] * zoom, max(body["radius"] * zoom, 5)
        draw.ellipse(box(body, radius), ROLES[body["role"] % len(ROLES)])
        draw.line((x, y, x + 1.6 * radius * body["ahead_x"], y + 1.6 * radius * body["ahead_y"]), HEADING, 2)
    return np.array(image)
