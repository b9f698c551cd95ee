"""A world on one map: the tables that all of its games share, and fresh state for each thread."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from gridvision.engine.behaviour import TALLY, footprint_floats
from gridvision.engine.schema import MAX_COUNT, Schema
from gridvision.errors import GridvisionError, PluginError
from gridvision.jit.records import VECTOR_BYTES, Record, aligned_zeros, field_names
from gridvision.maps import Map
from gridvision.physics.state import BODY, MISSILE, MOVES, N_KINDS, NOBODY, STATUS, THING
from gridvision.physics.terrain import survey
from gridvision.plugin_errors import as_plugin_error, plugin_error, where
from gridvision.sight.depth import fit_map
from gridvision.sight.eye import EYE, new_eye
from gridvision.sight.octagon import fit_octagon
from gridvision.sight.spatial_index import new_list
from gridvision.sight.tables import tabulate_walls
from gridvision.spec import Spec
from gridvision.world import World

BODY_RADIUS, THING_RADIUS = 0.5, 0.4  # until a world sets them

Packed = tuple[Any, ...]


class Storage(NamedTuple):
    """All that one game works on.

    Handing a lone record to a kernel costs more than a tick does. So a `WorldState` and a `View` are kept packed:
    as plain tuples in which each record is an array of one, and the eye an array of all the roles' eyes.
    """

    world: Packed
    view: Packed
    heap: np.ndarray  # floats: any tallies of behaviour, the facts, and then all else that an episode changes
    blank: np.ndarray  # the same as an episode begins
    footprints: np.ndarray  # the part of the heap that `behaviour.note_moves` keeps


@dataclass(frozen=True, eq=False)
class Tables:
    """What some eyes see of some walls. It takes most of a level's time and memory, so levels share it."""

    cells: np.ndarray
    eyes: np.ndarray  # one for each distinct spec
    walls: np.ndarray  # as the rings see them


_tables_in_use: WeakValueDictionary[tuple[object, ...], Tables] = WeakValueDictionary()


class Level:
    """Making one refuses a faulty world, or a map that does not suit it, and compiles nothing."""

    def __init__(self, world: World, grid: Map, like: "Level | None" = None) -> None:
        """A level is made faster if it is `like` another of the same world."""
        self.world, self.map, self._like = world, grid, like
        self.schema: Schema = like.schema if like else Schema(world)
        self.specs: list[Spec] = like.specs if like else [world.spec_of(role) for role in world.roles]
        zones = self._zones()
        self._places = np.ascontiguousarray(np.concatenate(zones), np.int32)
        self._zone_starts = np.cumsum([0, *map(len, zones)], dtype=np.int64)
        with as_plugin_error(world.max_missiles):
            self._n_missiles = int(world.max_missiles())
            if not 0 <= self._n_missiles <= MAX_COUNT * len(world.body_roles()):
                raise GridvisionError(f"max_missiles must be from 0 to {MAX_COUNT:,} for each body.")

    def new_storage(self) -> Storage:
        world, schema, tables = self.world, self.schema, self._tables
        cells, eyes, wall_table = tables.cells, tables.eyes, tables.walls
        roles, counts = world.body_roles(), world.counts()
        kinds = [kind for kind, name in enumerate(world.kinds, N_KINDS) for _ in range(counts.get(name, 1))]
        heap, (_, facts, status, state, bodies, *per_body, missiles, things, footprints) = _side_by_side(
            (TALLY, schema.n_tallies),
            *((layout, 1) for layout in (schema.facts, STATUS, schema.state)),
            *((layout, len(roles)) for layout in (BODY, schema.body_state, schema.action, schema.senses)),
            (MISSILE, self._n_missiles),
            (THING, len(kinds)),
            (np.dtype(float), footprint_floats(len(roles), cells.size) * world.behaviour),
        )
        status["goal"] = status["acting"] = NOBODY
        bodies["number"], bodies["role"], bodies["radius"] = range(len(roles)), roles, BODY_RADIUS
        bodies["parent"] = NOBODY
        bodies["team"] = np.take(world.role_teams(), roles)
        bodies["eye"] = np.take([*map(self._distinct_specs.index, self.specs), *[0] * len(world.npcs)], roles)
        reacts = [bool(spec.motion and spec.motion.reaction) for spec in self.specs]
        bodies["needs_foe"] = np.take([*reacts, *[False] * len(world.npcs)], roles)
        things["kind"], things["radius"], things["number"] = kinds, THING_RADIUS, range(len(kinds))
        settings = np.zeros(1, schema.settings)
        for name, value in schema.setting_values.items():
            settings[name] = value
        occupants, first_things = np.full(cells.size, NOBODY, np.int16), np.zeros(cells.size * bool(kinds), np.int32)
        ground = cells, occupants, first_things, self._places, self._zone_starts
        listed = new_list(len(bodies) + len(missiles) + len(things), len(cells))
        own_eyes = aligned_zeros(len(eyes), EYE)
        own_eyes[:] = eyes
        return Storage(
            (status, settings, facts, state, bodies, *per_body, missiles, things, *ground),
            (own_eyes, status, bodies, missiles, things, cells, wall_table, listed, per_body[-1].view(float)),
            heap,
            heap.copy(),
            footprints,
        )

    @cached_property
    def _distinct_specs(self) -> list[Any]:
        return list(dict.fromkeys(self.specs))

    @cached_property
    def _tables(self) -> Tables:
        walls = self.map.walls
        key = walls.shape, np.packbits(walls).tobytes(), (self._like or self)._eyes.tobytes()
        return _tables_in_use.get(key) or _tables_in_use.setdefault(key, self._new_tables())

    def _new_tables(self) -> Tables:
        cells, eyes, tables = survey(self.map.walls), (self._like or self)._eyes.copy(), list[np.ndarray]()
        for index, eye in enumerate(eyes):
            fit_map(eye, self.map.walls)
            twin = next((each for each in eyes[:index] if _see_the_same_walls(each, eye)), None)
            if twin is None:
                eye.table_start = sum(map(len, tables))
                tables.append(tabulate_walls(eye, cells).ravel())
            else:
                eye.table_start, eye.table_width = twin.table_start, twin.table_width
        return Tables(cells, eyes, np.concatenate(tables) if len(tables) > 1 else tables[0])

    @cached_property
    def _eyes(self) -> np.ndarray:
        """As they are on any map."""
        eyes = np.zeros(len(self._distinct_specs), EYE)
        for index, spec in enumerate(self._distinct_specs):
            eyes[index] = new_eye(spec)
            self._note_slots(eyes[index], spec)
            if spec.octagon:
                fit_octagon(eyes[index])
        return eyes

    def _note_slots(self, eye: Record, spec: Spec) -> None:
        senses, actions = field_names(self.schema.senses), field_names(self.schema.action)
        eye.n_senses, eye.senses_size, eye.n_actions = len(spec.senses), len(senses) + 1, len(spec.actions)
        eye.sense_slots[: eye.n_senses] = [*map(senses.index, spec.senses)]
        eye.action_slots[: eye.n_actions] = [*map(actions.index, spec.actions)]

    @cached_property
    def action_limits(self) -> np.ndarray:
        """For each role, the most that each action may be. It has no rows if the world enforces all of that itself."""
        names, rows = field_names(self.schema.action), []
        for spec in self.specs:
            heeded = spec.actions if spec.is_narrowed else names
            rows.append([0.0 if name not in heeded else np.inf if name in MOVES else 1.0 for name in names])
        return np.array(rows)[: 0 if np.isinf(rows).all() else None]

    def _zones(self) -> list[np.ndarray]:
        try:
            zones = [np.asarray(cells).reshape(-1, 2).astype(np.int32) for cells in self.world.zones(self.map)]
        except GridvisionError:
            raise
        except Exception as error:
            raise plugin_error(error, where(self.world.zones)) from error
        height, width = self.map.marks.shape
        x, y = np.concatenate([np.zeros((0, 2), int), *zones]).T
        on_map = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        if not (zones and all(map(len, zones)) and on_map.all()) or self.map.walls[y, x].any():
            raise PluginError(f"{where(self.world.zones)}: each zone must be the x and y of one or more open cells.")
        return zones


def _see_the_same_walls(one: Record, other: Record) -> bool:
    return one.octagon and other.octagon and one.radius == other.radius


def _side_by_side(*parts: tuple[np.dtype, int]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return zeros, and within them an array of so many of each kind of record."""
    sizes = [layout.itemsize * count // 8 for layout, count in parts]
    starts = np.cumsum([0, *(size + -size % (VECTOR_BYTES // 8) for size in sizes)])
    heap = np.zeros(starts[-1])
    return heap, [heap[at : at + size].view(part[0]) for part, at, size in zip(parts, starts, sizes, strict=False)]
