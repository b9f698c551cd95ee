"""A whole retina in continuous space, sixteen rays at a time. Each shows just what `rays.cast_ray` gives."""

import numpy as np

from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import LANES, Vector, bits, load, maximum, minimum, splat, square_root, store, where
from gridvision.physics.state import Kind, to_world
from gridvision.physics.terrain import NEVER
from gridvision.sight.eye import CELLS_SHIFT, MAX_CELLS, View
from gridvision.sight.masking import is_masked
from gridvision.sight.rays import to_wall


@kernel
def see_rays(view: View, exactly: bool) -> None:
    """Fill in the eye's kinds and distances, and from those, unless it is to see `exactly`, its coarse pixels."""
    eye = view.eye
    if not eye.retina_done:
        eye.retina_done = True
        _cast_rays(view)
    if not exactly:
        eye.pixels_done = True
        for ray in range(eye.n_rays):
            cells = eye.distances[ray] if eye.distances[ray] < MAX_CELLS else float(MAX_CELLS)
            eye.pixels[ray] = np.int32(np.ceil(cells)) << CELLS_SHIFT | np.int32(eye.kinds[ray])


@inline
def _cast_rays(view: View) -> None:
    """The walls first, and then each disc over them."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    _meet_walls(view, viewer)
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0 and index != eye.body:
            kind = Kind.FRIEND.value if body.team == viewer.team else Kind.FOE.value
            _meet_disc(eye, body.x - viewer.x, body.y - viewer.y, body.radius, kind)
    for index in range(view.status.n_missiles if eye.missile_radius else 0):
        missile = view.missiles[index]
        kind = Kind.FRIEND_MISSILE.value if missile.team == viewer.team else Kind.FOE_MISSILE.value
        _meet_disc(eye, missile.x - viewer.x, missile.y - viewer.y, eye.missile_radius, kind)
    for index in range(len(view.things)):
        thing = view.things[index]
        if thing.present:
            _meet_disc(eye, thing.x - viewer.x, thing.y - viewer.y, thing.radius, int(thing.kind))
    for ray in range(eye.n_rays if eye.masked or viewer.blind else 0):
        if viewer.blind or is_masked(eye, viewer, view.status, ray):
            eye.distances[ray] = NEVER
    for at in range(0, eye.n_rays, LANES):
        _show(eye, at, load(eye.distances, at) > eye.radius, Kind.EMPTY.value, splat(2 * eye.radius))


@inline
def _meet_walls(view: View, viewer: Record) -> None:
    """In a plain rectangular room, a ray ends at the nearer of the two sides that it heads for."""
    eye, x, y = view.eye, viewer.x, viewer.y
    box = view.cells[int(y), int(x)]
    for at in range(0, eye.n_rays, LANES):
        dx, dy = load(eye.ray_x, at), load(eye.ray_y, at)
        if not eye.ring:
            dx, dy = to_world(viewer, dx, dy)  # type: ignore[arg-type, assignment]  # it turns lanes as well
        store(eye.along_x, at, dx)
        store(eye.along_y, at, dy)
        store(eye.kinds, at, splat(np.uint8(Kind.OBSTACLE.value)))
        to_x, to_y = _to_side(box.left - x, box.right - x, dx), _to_side(box.top - y, box.bottom - y, dy)
        store(eye.distances, at, minimum(to_x, to_y))
    for ray in range(0 if box.shut else eye.n_rays):
        eye.distances[ray] = to_wall(view, viewer, ray, eye.along_x[ray], eye.along_y[ray])


@inline
def _to_side(low: float, high: float, speed: Vector) -> Vector:
    never_still = where(speed >= 0, maximum(speed, 1 / NEVER), minimum(speed, -1 / NEVER))
    return where(speed >= 0, high, splat(low)) * (1 / never_still)


@inline
def _meet_disc(eye: Record, x: float, y: float, radius: float, kind: int) -> None:
    for at in range(0, eye.n_rays, LANES):
        dx, dy = load(eye.along_x, at), load(eye.along_y, at)
        along, aside = x * dx + y * dy, y * dx - x * dy
        met = (along > 0) & (aside < radius) & (aside > -radius)
        if bits(met):
            distances = maximum(along - square_root(maximum(radius * radius - aside * aside, 0.0)), 0.0)
            _show(eye, at, met & (distances < load(eye.distances, at)), kind, distances)


@inline
def _show(eye: Record, at: int, rays: Vector, kind: int, distances: Vector) -> None:
    store(eye.kinds, at, where(rays, kind, load(eye.kinds, at)))
    store(eye.distances, at, where(rays, distances, load(eye.distances, at)))
