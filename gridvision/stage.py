"""A world on one map: the tables that all of its games share, and fresh state for each thread."""

from functools import cached_property

import numpy as np

from gridvision.kernels import Record
from gridvision.lanes import LANES
from gridvision.maps import Map
from gridvision.scene import ACTION, BODY, MISSILE, NOBODY, STATUS, Scene
from gridvision.sight.eye import View
from gridvision.sight.octagon import tabulate_walls
from gridvision.terrain import survey
from gridvision.world import World


class Stage:
    """Making one refuses a map that does not suit the world, and compiles nothing."""

    def __init__(self, world: World, grid: Map) -> None:
        self.world = world
        self.map = grid
        zones = world.zones(grid)
        self._places = np.ascontiguousarray(np.concatenate(zones))
        self._zones = np.cumsum([0, *map(len, zones)], dtype=np.int64)

    @cached_property
    def _tables(self) -> tuple[np.ndarray, Record, np.ndarray]:
        cells, eye = survey(self.map.walls), self.world.eye()
        return cells, eye, tabulate_walls(eye, cells)

    def company(self) -> tuple[list[int], int]:
        """The side of each body, and the most missiles that can be in flight."""
        return self.world.sides(), self.world.max_missiles()

    def new_scene(self) -> tuple[Scene, View]:
        """Return the state for a game that has not yet begun, and a view of it."""
        cells, eye, wall_table = self._tables
        sides, n_missiles = self.company()
        scene = Scene(
            status=np.zeros(1, STATUS)[0],
            rules=self.world.packed(),
            bodies=np.zeros(len(sides), BODY),
            actions=np.zeros(len(sides), ACTION),
            missiles=np.zeros(n_missiles, MISSILE),
            cells=cells,
            occupants=np.full(cells.shape, NOBODY, np.int16),
            places=self._places,
            zones=self._zones,
        )
        scene.bodies["side"] = sides
        things = np.zeros((3, len(sides) + n_missiles + LANES), np.int16)
        return scene, View(eye.base.copy()[0], scene.status, scene.bodies, scene.missiles, cells, wall_table, things)
