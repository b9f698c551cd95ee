"""A memory of places: a map that a body builds only from what its rays have shown, and a route over it.

A controller keeps a PLACES record in its memory, and calls `find_route` at each decision. The route leads to a place
that it has named with `head_for`, or else to the nearest ground that it has not searched. The map holds 64 × 64 cells
and wraps round, so on a larger level a body forgets what it has left far behind.
"""

import math
from typing import Any

import numpy as np

from gridvision.jit.intrinsics import floor, nonnegative
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import (
    COUNTING,
    LANES,
    Vector,
    bits,
    convert,
    highest,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from gridvision.physics.maths import wrap
from gridvision.physics.state import Kind, to_body, to_world
from gridvision.senses import retina_in_lanes
from gridvision.sight.eye import MAP_SIDE as SIDE
from gridvision.sight.eye import MAX_REACH, View

UNSEEN, OPEN, WALL, SEARCHED = range(4)  # an OPEN cell is known, but a foe may have gone there since
SURVEY_EVERY = 3  # decisions
CHASE = 40  # decisions for which it heads for a place
PATH = LANES  # cells of the route that are kept
LOOK_AHEAD = 2  # cells along the route, at which it points
DETOUR = 24  # steps that it will go out of its way to leave some ground to a friend
NOWHERE = -1
SIDE_SHIFT, CELL_MASK = 6, SIDE * SIDE - 1
WAY_SHIFT = 2 * SIDE_SHIFT  # in a search's queue, the way by which a cell was reached is above its number

PLACES = record(
    cells=("i1", SIDE * SIDE),  # by y % SIDE and x % SIDE
    columns=("i4", SIDE),  # the x that each column stands for now, plus SIDE so that 0 is none
    rows=("i4", SIDE),
    path=("i2", PATH),
    steps="i8",  # the length of the whole route
    goal="i8",  # the cell at which it ends, plus 1; or 0
    chasing="i8",  # decisions that are left, if the goal was named with `head_for`
    waiting="i8",  # decisions until the next survey
)


@inline
def head_for(places: Record, view: View, forward: float, right: float) -> None:
    """Make the route lead to a position relative to the body, such as where a foe was last seen.

    When the body arrives or gives up, it starts searching again from where it is.
    """
    body = view.bodies[view.eye.body]
    dx, dy = to_world(body, forward, right)
    if abs(dx) + abs(dy) < SIDE:
        places.waiting = places.waiting if places.chasing else 0
        places.goal, places.chasing = _cell(math.floor(body.x + dx), math.floor(body.y + dy)) + 1, CHASE


@kernel
def find_route(places: Record, view: View) -> tuple[float, float]:
    """Add what is in sight to the map. Return the way to go as a unit vector (forward, right), or two zeros."""
    body = view.bodies[view.eye.body]
    x, y = int(body.x), int(body.y)
    if places.chasing:
        places.chasing = 0 if _is_beside(_cell(x, y), places.goal - 1) else places.chasing - 1
        if not places.chasing:
            _start_afresh(places)
    if places.waiting <= 0 or places.steps <= SURVEY_EVERY:
        places.waiting = SURVEY_EVERY
        _survey(places, view, body, x, y)
        _plan(places, view, _cell(x, y))
    places.waiting -= 1
    count = min(places.steps, PATH)
    if count == 0:
        return 0.0, 0.0
    path, order = load(places.path, 0), load(COUNTING, 0)
    gaps = _gaps(path - x) + _gaps((path >> SIDE_SHIFT) - y)
    best = highest(where(order < count, order - gaps * PATH, splat(np.int16(-SIDE * SIDE))))  # the last of the nearest
    nearest, least = best % PATH, -(best // PATH)
    dx, dy = offset(places.path[min(nearest + max(LOOK_AHEAD - least, 0), count - 1)], x, y)
    across, down = x + dx + 0.5 - body.x, y + dy + 0.5 - body.y
    size = max(math.sqrt(across * across + down * down), 1e-9)
    return to_body(body, across / size, down / size)


@inline
def offset(cell: int, x: int, y: int) -> tuple[int, int]:
    """How far a cell of the map is from the level's cell (x, y), taking the nearer way round."""
    return (cell - x + SIDE // 2) % SIDE - SIDE // 2, (cell // SIDE - y + SIDE // 2) % SIDE - SIDE // 2


@inline
def _gaps(differences: Vector) -> Vector:
    """Along one axis, taking the nearer way round."""
    return minimum(differences & SIDE - 1, 0 - differences & SIDE - 1)


@inline
def _cell(x: Any, y: Any) -> Any:
    """It works on lanes as well."""
    return (y & SIDE - 1) * SIDE + (x & SIDE - 1)


@inline
def _beside(cell: int, way: int) -> int:
    """The ways are east, south, west and north."""
    if way & 1:
        return (cell + (2 - (way & 3)) * SIDE) & SIDE * SIDE - 1
    return nonnegative(cell & -SIDE | (cell + 1 - (way & 3)) & SIDE - 1)


@inline
def _is_beside(cell: int, other: int) -> bool:
    dx, dy = offset(cell, other % SIDE, other // SIDE)
    return max(abs(dx), abs(dy)) <= 1


@inline
def _steps_apart(cell: int, other: int) -> int:
    dx, dy = offset(cell, other % SIDE, other // SIDE)
    return abs(dx) + abs(dy)


@inline
def _start_afresh(places: Record) -> None:
    places.goal = places.waiting = 0
    for cell in range(SIDE * SIDE):
        places.cells[cell] = OPEN if places.cells[cell] == SEARCHED else places.cells[cell]


@inline
def _survey(places: Record, view: View, body: Record, x: int, y: int) -> None:
    """Follow each ray a cell at a time. What is seen to be open is so, but a wall may be only a gap between two."""
    eye, cells, here = view.eye, places.cells, _cell(x, y)
    kinds, distances, count = retina_in_lanes(view)
    reach = min(int(eye.radius), MAX_REACH)
    farthest = reach + 0.25 if eye.octagon else min(reach + 0.25, eye.radius)
    _scroll(places, x, y, reach + 1)
    cells[here], eye.n_friends = SEARCHED, 0
    from_x, from_y = (x + 0.5 + SIDE, y + 0.5 + SIDE) if eye.octagon else (body.x + SIDE, body.y + SIDE)
    for at in range(0, count, LANES):
        kind, distance = convert(load(kinds, at), np.int32), load(distances, at)
        working = _working_rays(eye, body, at, kind)
        step_x, step_y, pace = _steps_along_rays(eye, body, at)
        end = minimum(distance, farthest) * pace
        end = floor(end + 0.5) if eye.octagon else end
        steps = where(working, convert(0.0 - floor(0.001 - end), np.int32), splat(np.int32(1)))
        # Rays that have ended note the body's own cell, so that no branch asks how long each is.
        longest = max(highest(steps), 1)
        for step in range(1, longest):
            passed = _cells_at(from_x + step * step_x, from_y + step * step_y)
            store(eye.passed, step * LANES, where(steps <= step, here, passed))
        for step in range(1, longest):
            for lane in range(LANES):
                cells[eye.passed[nonnegative(step * LANES + lane)]] = SEARCHED
        met = where(working & (distance <= farthest), kind, splat(np.int32(Kind.EMPTY.value)))
        _note_ends(cells, eye, met, _cells_at(from_x + end * step_x, from_y + end * step_y))


@inline
def _working_rays(eye: Record, body: Record, at: int, kinds: Vector) -> Vector:
    """Which of the rays from `at` on exist, are in the field of view, and cannot have been blanked by noise."""
    working = load(COUNTING, 0) < eye.n_rays - at
    if eye.masked:
        angles = load(eye.angles, at)
        working = working & (abs(wrap(angles - body.heading) if eye.ring else angles) <= eye.half_view)
    return working & (kinds != Kind.EMPTY.value) if eye.noise else working


@inline
def _steps_along_rays(eye: Record, body: Record, at: int) -> tuple[Vector, Vector, Vector]:
    """For each ray, a step that is a whole cell along the longer axis; and how many of those make a cell's length."""
    dx, dy = load(eye.ray_x, at), load(eye.ray_y, at)
    if not eye.ring:
        dx, dy = to_world(body, dx, dy)  # type: ignore[arg-type, assignment]  # it turns lanes as well
    longer = maximum(maximum(abs(dx), abs(dy)), 0.5)  # which only the spare lanes are below
    return dx / longer * 1.00001, dy / longer * 1.00001, longer  # so that halves round outward, as a ray's do


@inline
def _cells_at(x: Vector, y: Vector) -> Vector:
    return convert(_cell(convert(x, np.int32), convert(y, np.int32)), np.uint16)


@inline
def _note_ends(cells: Record, eye: Record, kinds: Vector, ends: Vector) -> None:
    """Note the walls at which some rays end. The cell of anything else is open, and it may be a friend's."""
    store(eye.passed, 0, ends)
    unseen = 0
    for lane in range(LANES):
        unseen |= int(cells[eye.passed[lane]] == UNSEEN) << lane
    walls, others = unseen & bits(kinds == Kind.OBSTACLE.value), bits(kinds > Kind.OBSTACLE.value)
    while walls:
        cells[eye.passed[lowest_bit(walls)]], walls = WALL, walls & walls - 1
    while others:
        lane, others = lowest_bit(others), others & others - 1
        cell = eye.passed[lane]
        cells[cell], is_new = SEARCHED, eye.n_friends == 0 or eye.friends[eye.n_friends - 1] != cell
        if kinds[lane] == Kind.FRIEND and is_new and eye.n_friends < len(eye.friends):
            eye.friends[eye.n_friends] = cell
            eye.n_friends += 1


@inline
def _scroll(places: Record, x: int, y: int, reach: int) -> None:
    """Wipe each column and row that is coming into reach, if it still stands for one far behind."""
    columns, rows = _claim(places.columns, x, reach), _claim(places.rows, y, reach)
    while columns:
        column, columns = lowest_bit(columns), columns & columns - 1
        for row in range(SIDE):
            places.cells[row * SIDE + column] = UNSEEN
    while rows:
        row, rows = lowest_bit(rows), rows & rows - 1
        store(places.cells, row * SIDE, splat(np.int8(UNSEEN), SIDE))


@inline
def _claim(lines: np.ndarray, middle: int, reach: int) -> int:
    """Make the lines within reach stand for what is there. Return a bit for each that did not."""
    first, before = middle - reach, load(lines, 0, SIDE)
    beyond_first = convert(load(COUNTING, 0, SIDE), np.int32) - first & SIDE - 1
    now = where(beyond_first <= 2 * reach, beyond_first + (first + SIDE), before)
    store(lines, 0, now)
    return bits(now != before)


@inline
def _plan(places: Record, view: View, start: int) -> None:
    """Find the shortest way over known ground, to the goal if that still holds, or else to a new one."""
    eye, goal = view.eye, places.goal - 1
    has_goal = goal != NOWHERE and (places.chasing > 0 or places.cells[goal] <= OPEN)
    if has_goal and _go_straight(places, start, _nearest_beside(start, goal) if places.chasing else goal):
        return
    found = NOWHERE
    if has_goal:  # The way is seldom much longer than it was, so most ground need not be searched.
        found = _search_for_goal(places, eye, start, max(places.steps, _steps_apart(start, goal)) + 4)
        found = _search_for_goal(places, eye, start, SIDE * SIDE) if found == NOWHERE else found
    if found == NOWHERE:
        places.chasing, found = 0, _search_for_new_ground(places.cells, eye, start, not has_goal)
    if found == NOWHERE:
        _start_afresh(places)
    elif not places.chasing:
        places.goal = found + 1
    _trace_back(places, eye.depths, start, found)


@inline
def _nearest_beside(start: int, goal: int) -> int:
    x, y = start % SIDE, start // SIDE
    dx, dy = offset(goal, x, y)
    return _cell(x + dx - min(max(dx, -1), 1), y + dy - min(max(dy, -1), 1))


@inline
def _go_straight(places: Record, start: int, cell: int) -> bool:
    """Try for a route that never leads away from its end. Any that it finds is what a search would find."""
    dx, dy = offset(start, cell % SIDE, cell // SIDE)
    steps, cells = abs(dx) + abs(dy), places.cells
    if steps >= MAX_REACH or not (_is_open(cells[cell]) or (cells[cell] == UNSEEN and cell == places.goal - 1)):
        return False
    for step in range(steps, 0, -1):
        if step <= PATH:
            places.path[nonnegative(step - 1)] = cell
        east, south = 1 if dx > 0 else -1, 1 if dy > 0 else -1
        across, down = _cell(cell + east, cell // SIDE), _cell(cell, cell // SIDE + south)
        can_cross, can_go_down = (dx != 0) & _is_open(cells[across]), (dy != 0) & _is_open(cells[down])
        if not can_cross | can_go_down:
            return False
        crosses = can_cross & ((abs(dx) > abs(dy)) | (not can_go_down))
        cell, dx, dy = across if crosses else down, dx - east * crosses, dy - south * (not crosses)
    places.steps = steps
    return True


@inline
def _is_open(ground: int) -> bool:
    """Whether it is OPEN or SEARCHED."""
    return ground & 1 == 1


@kernel
def _search_for_goal(places: Record, eye: Record, start: int, longest: int) -> int:
    """Breadth first, by ways of up to so many steps. In a chase, any known cell beside the goal will do."""
    goal, head, tail = places.goal - 1, 0, 1
    _begin_search(eye, start)
    while head < tail:
        cell, head = eye.queue[head] & CELL_MASK, head + 1
        is_known = places.cells[cell] != UNSEEN  # an unseen cell may end a route, but leads nowhere
        if cell == goal or (places.chasing and is_known and _is_beside(cell, goal)):
            return cell if eye.depths[cell] + 1 <= longest else NOWHERE  # or a nearer one may have been passed over
        if is_known and eye.depths[cell] - 1 + _steps_apart(cell, goal) <= longest:
            tail = _queue_neighbours(places.cells, eye, cell, tail)
    return NOWHERE


@inline
def _search_for_new_ground(cells: Record, eye: Record, start: int, sharing: bool) -> int:
    """Breadth first, for ground that has not been searched, and is wide if any is. Friends may be left a share."""
    first_wide = first_of_any = NOWHERE
    head, tail = 0, 1
    _begin_search(eye, start)
    while head < tail:
        way, cell, head = eye.queue[head] >> WAY_SHIFT, eye.queue[head] & CELL_MASK, head + 1
        if first_wide != NOWHERE and eye.depths[cell] > eye.depths[first_wide] + DETOUR:
            break
        if cells[cell] <= OPEN:
            first_of_any = cell if first_of_any == NOWHERE else first_of_any
            if _is_wide(cells, cell, way):
                if not sharing or _is_mine(eye, cell, start):
                    return cell
                first_wide = cell if first_wide == NOWHERE else first_wide
        if cells[cell] != UNSEEN:
            tail = _queue_neighbours(cells, eye, cell, tail)
    return first_of_any if first_wide == NOWHERE else first_wide


@inline
def _begin_search(eye: Record, start: int) -> None:
    """Forget the last search, and queue the start alone. A depth counts from 1."""
    for index in range(eye.n_queued):
        eye.depths[eye.queue[index] & CELL_MASK] = 0
    eye.queue[0], eye.depths[start], eye.n_queued = start, 1, 1


@inline
def _queue_neighbours(cells: Record, eye: Record, cell: int, tail: int) -> int:
    """Each is written down, but counts only if it is new. A branch here would be a toss-up. Return the new length."""
    depth = eye.depths[cell] + 1
    for way in range(4):
        onward = _beside(cell, way)
        is_new = int((eye.depths[onward] == 0) & (cells[onward] != WALL))
        eye.depths[onward] += depth * is_new
        eye.queue[nonnegative(tail)], tail = way << WAY_SHIFT | onward, tail + is_new
    eye.n_queued = tail
    return tail


@inline
def _is_wide(cells: Record, cell: int, way: int) -> bool:
    """Whether a cell that was reached by some way begins a block of 2 × 2 that has not been searched."""
    beyond = _beside(cell, way)
    left = max(cells[_beside(cell, way + 3)], cells[_beside(beyond, way + 3)])
    right = max(cells[_beside(cell, way + 1)], cells[_beside(beyond, way + 1)])
    return max(cells[beyond], min(left, right)) <= OPEN


@inline
def _is_mine(eye: Record, cell: int, start: int) -> bool:
    """Ground is left to a friend in sight who is nearer to it."""
    dx, dy = offset(start, cell % SIDE, cell // SIDE)
    for index in range(eye.n_friends):
        friend_x, friend_y = offset(eye.friends[index], cell % SIDE, cell // SIDE)
        if friend_x * friend_x + friend_y * friend_y < dx * dx + dy * dy:
            return False
    return True


@inline
def _trace_back(places: Record, depths: Record, start: int, cell: int) -> None:
    """Keep the route's first cells. Where there is a choice it takes the longer side, which makes a staircase."""
    places.steps = 0 if cell == NOWHERE else depths[cell] - 1
    for step in range(places.steps, 0, -1):
        if step <= PATH:
            places.path[step - 1] = cell
        dx, dy = offset(start, cell % SIDE, cell // SIDE)
        across, down = 0 if dx > 0 else 2, 1 if dy > 0 else 3
        first, second = (across, down) if abs(dx) > abs(dy) else (down, across)
        for way in (first, second, second + 2, first + 2):
            back = _beside(cell, way)
            if depths[back] == step and places.cells[back] != UNSEEN:
                cell = back
                break
