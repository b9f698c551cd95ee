"""A plain picture of a game from above, for an environment's `render`."""

import numpy as np

from gridvision.game import Game

SIZE = 480  # pixels along the map's longer side, or one a cell if that is more
GROUND = np.array([(244, 242, 236), (70, 74, 84)], np.uint8)  # open, and wall
SIDES = ((0, 114, 178), (213, 94, 0))


def draw_plan(game: Game, shape: tuple[int, int]) -> np.ndarray:
    """Return (height, width, 3) bytes. `shape` is the cells to cover, so that several maps give one size."""
    scale, scene = max(SIZE // max(shape), 1), game.scene
    walls = game.stage.map.walls
    walls = np.pad(walls, [(0, want - has) for want, has in zip(shape, walls.shape, strict=True)], constant_values=True)
    picture = GROUND[walls.astype(np.intp)].repeat(scale, axis=0).repeat(scale, axis=1)
    for missile in scene.missiles[: scene.status.n_missiles]:
        _dot(picture, missile.x * scale, missile.y * scale, max(min(0.2 * scale, 3), 1), SIDES[missile.side])
    for body in scene.bodies[scene.bodies["health"] > 0]:
        x, y, radius = body.x * scale, body.y * scale, max(body.radius * scale, 3)
        _dot(picture, x, y, radius, SIDES[body.side])
        _dot(picture, x + radius * body.ahead_x, y + radius * body.ahead_y, radius / 2, SIDES[body.side])
    return picture


def _dot(picture: np.ndarray, x: float, y: float, radius: float, colour: tuple[int, int, int]) -> None:
    top, left = max(int(y - radius), 0), max(int(x - radius), 0)
    patch = picture[top : max(int(y + radius) + 1, 0), left : max(int(x + radius) + 1, 0)]
    rows, columns = np.indices(patch.shape[:2]) + 0.5
    patch[np.hypot(left + columns - x, top + rows - y) <= radius] = colour
