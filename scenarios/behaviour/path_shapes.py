"""The shapes of the paths that bodies really took, which their orders alone do not show.

Places are complex numbers, x + yj, in an array of (ticks, bodies). Each result has a value for each of them.
"""

import numpy as np

SHORT, LONG = 21, 121  # ticks over which a stretch of path, and a whole patrol, are judged
BESIDE = np.arange(0.5, 3.6, 0.5)  # cells to one side, at which a wall is looked for
TOUCHING = 0.9 * np.exp(0.25j * np.pi * np.arange(8))  # places round a body
CRAWL = 0.1  # the share of a brisk speed below which a body is not travelling
JUMP = 3.0  # cells in a tick, beyond which a body was put in a new place


def path_shapes(places: np.ndarray, walls: np.ndarray, speed: float) -> dict[str, np.ndarray]:
    """Whether each body is touching a wall, travelling along one, and going back and forth on a line."""
    steps = np.diff(places, axis=0, prepend=places[:1])
    steps[np.abs(steps) > JUMP] = 0
    way = np.exp(1j * np.angle(steps))

    def wall_at(offsets: np.ndarray) -> np.ndarray:
        probes, (height, width) = places[..., np.newaxis] + offsets, walls.shape
        return walls[probes.imag.astype(int).clip(0, height - 1), probes.real.astype(int).clip(0, width - 1)].any(-1)

    travelling = np.abs(_smoothed(steps, SHORT)) > CRAWL * speed
    beside = [_smoothed(wall_at(side * way[..., np.newaxis] * BESIDE), SHORT) for side in (1j, -1j)]
    travelled = _smoothed(np.abs(steps), LONG)
    on_one_line = np.abs(_smoothed(steps * way, LONG)) > 0.8 * travelled  # twice the angle makes opposite ways alike
    return {
        "at_wall": wall_at(TOUCHING),
        "along_wall": travelling & (np.maximum(*beside) >= 0.75),
        "pacing": on_one_line & (np.abs(_smoothed(steps, LONG)) < 0.5 * travelled),
    }


def _smoothed(values: np.ndarray, ticks: int) -> np.ndarray:
    """The mean over so many ticks round each, or over those of them that there are."""
    sums, now = np.cumsum(np.pad(values, ((1, 0), (0, 0))), axis=0), np.arange(len(values))
    first, last = np.maximum(now - ticks // 2, 0), np.minimum(now + ticks // 2 + 1, len(values))
    return (sums[last] - sums[first]) / (last - first)[:, np.newaxis]
