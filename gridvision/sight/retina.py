"""Rays in continuous space, sixteen at a time: a whole retina, or a chosen few. Each shows what `cast_ray` gives."""

import numpy as np

from gridvision.jit.intrinsics import floor, nonnegative
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import (
    COUNTING,
    LANES,
    Vector,
    bits,
    convert,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    square_root,
    store,
    where,
)
from gridvision.physics.state import Kind, seen_as, to_body, to_world
from gridvision.physics.terrain import NEVER, cell_at
from gridvision.sight.eye import BEYOND, FAR, SQUARE_SHIFT, View
from gridvision.sight.faces import FIRST, MARGIN, first_entry, to_wall
from gridvision.sight.masking import is_masked
from gridvision.sight.rays import cast_ray
from gridvision.spec import MAX_RAYS

_EVERY_RAY = np.arange(MAX_RAYS, dtype=np.int32)

Seen = tuple[Vector, Vector]  # kinds and distances


@kernel
def see_rays(view: View, exactly: bool) -> None:
    """Fill in the eye's kinds and distances, and from those, unless it is to see `exactly`, its coarse pixels."""
    eye = view.eye
    if not eye.retina_done:
        eye.retina_done = True
        entries = view.wall_table[first_entry(view, view.bodies[eye.body]) :]
        for at in range(0, eye.n_rays, LANES):
            rays = _EVERY_RAY[at : min(at + LANES, eye.n_rays)]
            kinds, distances = _cast(view, rays, load(eye.ray_x, at), load(eye.ray_y, at), load(entries, at))
            store(eye.kinds, at, convert(kinds, np.int64))
            store(eye.distances, at, distances)
    if not exactly:
        eye.pixels_done = True
        for at in range(0, eye.n_rays, LANES):
            distances = load(eye.distances, at)
            squares = 0.0 - floor(0.0 - minimum(distances * distances, BEYOND - 1.0))  # rounded up
            pixels = convert(where(distances > FAR, BEYOND, squares), np.int32) << SQUARE_SHIFT
            pixels = pixels | convert(load(eye.kinds, at), np.int32)
            store(eye.pixels, at, convert(where(load(COUNTING, 0) >= eye.n_rays - at, 0, pixels), np.uint16))


@inline
def cast_chosen(view: View, rays: Vector, count: int) -> Seen:
    """Cast the rays whose numbers are in the first few lanes."""
    eye = view.eye
    entries = view.wall_table[first_entry(view, view.bodies[eye.body]) :]
    store(eye.chosen, 0, rays)
    for lane in range(count):
        ray = nonnegative(eye.chosen[lane])
        eye.chosen_x[lane], eye.chosen_y[lane], eye.chosen_entries[lane] = eye.ray_x[ray], eye.ray_y[ray], entries[ray]
    return _cast(view, eye.chosen[:count], load(eye.chosen_x, 0), load(eye.chosen_y, 0), load(eye.chosen_entries, 0))


@inline
def shows_foe(view: View) -> bool:
    """Whether any ray shows a foe. Only those that point at one are cast."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    for index in range(0 if viewer.blind else len(view.bodies)):
        body = view.bodies[index]
        x, y = body.x - viewer.x, body.y - viewer.y
        x, y = (x, y) if eye.ring else to_body(viewer, x, y)
        for at in range(0, eye.n_rays if is_foe_in_reach(eye, viewer, body) else 0, LANES):
            dx, dy = load(eye.ray_x, at), load(eye.ray_y, at)
            near = (abs(y * dx - x * dy) < body.radius + MARGIN) & (x * dx + y * dy > -MARGIN)
            rays = bits(near & (load(COUNTING, 0) < eye.n_rays - at))
            while rays:
                if cast_ray(view, at + lowest_bit(rays))[0] == Kind.FOE:
                    return True
                rays &= rays - 1
    return False


@inline
def is_foe_in_reach(eye: Record, viewer: Record, body: Record) -> bool:
    x, y, reach = body.x - viewer.x, body.y - viewer.y, eye.radius + body.radius + MARGIN
    return body.team != viewer.team and x * x + y * y < reach * reach


@inline
def _cast(view: View, rays: np.ndarray, dx: Vector, dy: Vector, entries: Vector) -> Seen:
    """The walls first, and then each disc over them."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    if not eye.ring:
        dx, dy = to_world(viewer, dx, dy)  # type: ignore[arg-type, assignment]  # it turns lanes as well
    seen = splat(np.uint8(Kind.OBSTACLE.value)), _meet_walls(view, viewer, rays, dx, dy, entries)
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0 and index != eye.body:
            kind = seen_as(body, viewer)
            seen = _meet_disc(seen, dx, dy, body.x - viewer.x, body.y - viewer.y, body.radius, kind)
    for index in range(view.status.n_missiles if eye.missile_radius else 0):
        missile = view.missiles[index]
        kind = Kind.FRIEND_MISSILE.value if missile.team == viewer.team else Kind.FOE_MISSILE.value
        seen = _meet_disc(seen, dx, dy, missile.x - viewer.x, missile.y - viewer.y, eye.missile_radius, kind)
    for index in range(len(view.things)):
        thing = view.things[index]
        if thing.present:
            seen = _meet_disc(seen, dx, dy, thing.x - viewer.x, thing.y - viewer.y, thing.radius, int(thing.kind))
    empty = seen[1] > eye.radius
    for lane in range(len(rays) if eye.masked or viewer.blind else 0):
        if viewer.blind or is_masked(eye, viewer, view.status, int(rays[lane])):
            empty = empty | (load(COUNTING, 0) == lane)
    return where(empty, Kind.EMPTY.value, seen[0]), where(empty, 2 * eye.radius, seen[1])


@inline
def _meet_walls(view: View, viewer: Record, rays: np.ndarray, dx: Vector, dy: Vector, entries: Vector) -> Vector:
    """In a plain rectangular room, a ray ends at the nearer of the two sides that it heads for."""
    x, y = viewer.x, viewer.y
    box = cell_at(view.cells, x, y)
    if box.shut:
        to_x = where(dx >= 0, box.right - x, splat(box.left - x)) * _one_over(dx)
        return minimum(to_x, where(dy >= 0, box.bottom - y, splat(box.top - y)) * _one_over(dy))
    faces = convert(entries, np.int32) - FIRST
    across = faces & 1 == 1
    lengths = abs((convert(faces >> 1, np.float64) - where(across, y, splat(x))) * _one_over(where(across, dy, dx)))
    unknown = bits(faces < 0) & (1 << len(rays)) - 1
    while unknown:
        lane, unknown = lowest_bit(unknown), unknown & unknown - 1
        length = to_wall(view, viewer, int(rays[lane]), dx[lane], dy[lane])
        lengths = where(load(COUNTING, 0) == lane, length, lengths)
    return lengths


@inline
def _one_over(speed: Vector) -> Vector:
    return 1 / where(speed >= 0, maximum(speed, 1 / NEVER), minimum(speed, -1 / NEVER))


@inline
def _meet_disc(seen: Seen, dx: Vector, dy: Vector, x: float, y: float, radius: float, kind: int) -> Seen:
    along, aside = x * dx + y * dy, y * dx - x * dy
    met = (along > 0) & (abs(aside) < radius)
    if not bits(met):
        return seen
    distances = maximum(along - square_root(maximum(radius * radius - aside * aside, 0.0)), 0.0)
    nearer = met & (distances < seen[1])
    return where(nearer, kind, seen[0]), where(nearer, distances, seen[1])
