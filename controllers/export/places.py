"""The memory of places as it is exported: a plain twin of `gridvision.places`. Portable Python."""

import math
from typing import Annotated

from controllers.export.interface import (
    EMPTY,
    FIELD_OF_VIEW,
    FRIEND,
    NOISE,
    OBSTACLE,
    OCTAGON,
    RAY_X,
    RAY_Y,
    RAYS,
    RING,
    SIGHT,
    Senses,
    bearing,
)
from controllers.export.tracking import Arrow, seen_from, size, times, toward
from controllers.export.translation import given
from gridvision.places import CHASE, DETOUR, LOOK_AHEAD, MAX_REACH, NOWHERE, OPEN, SEARCHED, SURVEY_EVERY, UNSEEN, WALL
from gridvision.sight.eye import MAP_SIDE

MAP_CELLS = MAP_SIDE * MAP_SIDE
LAST_COLUMN = MAP_SIDE - 1
KEPT_CELLS = given(int)  # of the route
MAX_FRIENDS = given(int)  # in sight, to whom ground is left


class Places:
    """A map that a body builds from what its rays have shown, and a route over it. The map wraps round."""

    cells: Annotated[list[int], MAP_CELLS]
    columns: Annotated[list[int], MAP_SIDE]  # the x that each column stands for now, plus MAP_SIDE so that 0 is none
    rows: Annotated[list[int], MAP_SIDE]
    path: Annotated[list[int], KEPT_CELLS]
    steps: int  # the length of the whole route
    goal: int  # the cell at which it ends, plus 1; or 0
    chasing: int  # decisions that are left, if the goal is where a foe was seen
    waiting: int  # decisions until the next survey
    # Room in which it finds the route. A depth counts from 1, and all are 0 between searches.
    queue: Annotated[list[int], MAP_CELLS]
    depths: Annotated[list[int], MAP_CELLS]
    friends: Annotated[list[int], MAX_FRIENDS]
    friend_count: int


def on_map(number: int) -> int:
    """Return the column or the row of the map that stands for one of the level's."""
    return number & LAST_COLUMN


def cell_at(x: int, y: int) -> int:
    return on_map(y) * MAP_SIDE + on_map(x)


def columns_to(cell: int, origin: int) -> int:
    """Return how far east one cell is of another, taking the nearer way round."""
    return on_map(cell - origin + MAP_SIDE // 2) - MAP_SIDE // 2


def rows_to(cell: int, origin: int) -> int:
    return columns_to(cell // MAP_SIDE, origin // MAP_SIDE)


def next_cell(cell: int, way: int) -> int:
    """The ways are east, south, west and north, and then round again."""
    if way % 2 == 1:
        return (cell + MAP_CELLS + (2 - way % 4) * MAP_SIDE) % MAP_CELLS
    return cell - on_map(cell) + on_map(cell + 1 - way % 4)


def is_beside(cell: int, other: int) -> bool:
    return abs(columns_to(cell, other)) <= 1 and abs(rows_to(cell, other)) <= 1


def head_for(places: Places, senses: Senses, place: Arrow) -> None:
    """Make the route lead to a place so far ahead and to the right."""
    way = times(place, toward(senses.heading))
    if abs(way.x) + abs(way.y) < MAP_SIDE:
        if places.chasing == 0:
            places.waiting = 0
        places.goal = cell_at(math.floor(senses.body_x + way.x), math.floor(senses.body_y + way.y)) + 1
        places.chasing = CHASE


def start_afresh(places: Places) -> None:
    places.goal, places.waiting = 0, 0
    for cell in range(MAP_CELLS):
        if places.cells[cell] == SEARCHED:
            places.cells[cell] = OPEN


def scroll(places: Places, x: int, y: int, reach: int) -> None:
    """Wipe each column and row that is coming into reach, if it still stands for one far behind."""
    for step in range(-reach, reach + 1):
        column, row = on_map(x + step), on_map(y + step)
        if places.columns[column] != x + step + MAP_SIDE:
            places.columns[column] = x + step + MAP_SIDE
            for other in range(MAP_SIDE):
                places.cells[other * MAP_SIDE + column] = UNSEEN
        if places.rows[row] != y + step + MAP_SIDE:
            places.rows[row] = y + step + MAP_SIDE
            for other in range(MAP_SIDE):
                places.cells[row * MAP_SIDE + other] = UNSEEN


def note_friend(places: Places, cell: int) -> None:
    count = places.friend_count
    if count < MAX_FRIENDS and (count == 0 or places.friends[count - 1] != cell):
        places.friends[count] = cell
        places.friend_count += 1


def survey(places: Places, senses: Senses, x: int, y: int) -> None:
    """Follow each ray a cell at a time. What is seen to be open is so, but a wall may be only a gap between two."""
    cells, reach = places.cells, min(int(SIGHT), MAX_REACH)
    farthest = reach + 0.25 if OCTAGON else min(reach + 0.25, SIGHT)
    scroll(places, x, y, reach + 1)
    cells[cell_at(x, y)], places.friend_count = SEARCHED, 0
    from_x = (x + 0.5 if OCTAGON else senses.body_x) + MAP_SIDE
    from_y = (y + 0.5 if OCTAGON else senses.body_y) + MAP_SIDE
    if not RING:
        ahead = toward(senses.heading)
    for ray in range(RAYS):
        kind, distance = senses.kinds[ray], min(senses.distances[ray], farthest)
        if (FIELD_OF_VIEW < 360 and abs(bearing(senses, ray)) > FIELD_OF_VIEW / 2) or (NOISE > 0 and kind == EMPTY):
            continue
        way = Arrow(RAY_X[ray], RAY_Y[ray]) if RING else times(Arrow(RAY_X[ray], RAY_Y[ray]), ahead)
        longer = max(abs(way.x), abs(way.y))
        step_x, step_y = way.x / longer * 1.00001, way.y / longer * 1.00001  # so that halves round outward
        end = float(math.floor(distance * longer + 0.5)) if OCTAGON else distance * longer
        steps = -math.floor(0.001 - end)
        for step in range(1, steps):
            cells[cell_at(int(from_x + step * step_x), int(from_y + step * step_y))] = SEARCHED
        last = cell_at(int(from_x + end * step_x), int(from_y + end * step_y))
        if kind == EMPTY or senses.distances[ray] != distance:
            continue
        if kind != OBSTACLE:
            cells[last] = SEARCHED
        elif cells[last] == UNSEEN:
            cells[last] = WALL
        if kind == FRIEND:
            note_friend(places, last)


def is_wide(cells: list[int], cell: int, way: int) -> bool:
    """Whether a cell that was reached by some way begins a block of 2 x 2 that has not been searched."""
    beyond = next_cell(cell, way)
    on_left = cells[next_cell(cell, way + 3)] <= OPEN and cells[next_cell(beyond, way + 3)] <= OPEN
    on_right = cells[next_cell(cell, way + 1)] <= OPEN and cells[next_cell(beyond, way + 1)] <= OPEN
    return cells[beyond] <= OPEN and (on_left or on_right)


def squared_gap(cell: int, origin: int) -> int:
    dx, dy = columns_to(cell, origin), rows_to(cell, origin)
    return dx * dx + dy * dy


def is_mine(places: Places, cell: int, start: int) -> bool:
    """Ground is left to a friend in sight who is nearer to it."""
    nearer = 0
    for index in range(places.friend_count):
        if squared_gap(places.friends[index], cell) < squared_gap(start, cell):
            nearer += 1
    return nearer == 0


def trace_back(places: Places, start: int, cell: int) -> None:
    """Keep the route's first cells. Where there is a choice it takes the longer side, which makes a staircase."""
    places.steps = 0 if cell == NOWHERE else places.depths[cell] - 1
    for taken in range(places.steps):
        step = places.steps - taken
        if step <= KEPT_CELLS:
            places.path[step - 1] = cell
        dx, dy = columns_to(start, cell), rows_to(start, cell)
        across, down = 0 if dx > 0 else 2, 1 if dy > 0 else 3
        longer, shorter = (across, down) if abs(dx) > abs(dy) else (down, across)
        for choice in range(4):
            back = next_cell(cell, (longer if choice % 3 == 0 else shorter) + choice // 2 * 2)
            if places.depths[back] == step and places.cells[back] != UNSEEN:
                cell = back
                break


def plan(places: Places, start: int) -> None:
    """A breadth-first search over known ground, to the goal if that still holds, or else to a new one."""
    cells, queue, depths, goal = places.cells, places.queue, places.depths, places.goal - 1
    if goal != NOWHERE and places.chasing == 0 and cells[goal] > OPEN:
        goal = NOWHERE
    found, first_wide, first_of_any, head, tail = NOWHERE, NOWHERE, NOWHERE, 0, 1
    queue[0], depths[start] = start, 1
    while head < tail and found == NOWHERE:
        cell = queue[head]
        depth = depths[cell] + 1
        head += 1
        if goal == NOWHERE and first_wide != NOWHERE and depth > depths[first_wide] + DETOUR:
            break
        if cells[cell] == UNSEEN:  # it may end a route, but leads nowhere
            continue
        for way in range(4):
            onward = next_cell(cell, way)
            if depths[onward] > 0 or cells[onward] == WALL:
                continue
            depths[onward], queue[tail] = depth, onward
            tail += 1
            if onward == goal or (places.chasing > 0 and cells[onward] != UNSEEN and is_beside(onward, goal)):
                found = onward
            elif cells[onward] <= OPEN and found == NOWHERE:
                first_of_any = onward if first_of_any == NOWHERE else first_of_any
                if (goal == NOWHERE or first_wide == NOWHERE) and is_wide(cells, onward, way):
                    first_wide = onward if first_wide == NOWHERE else first_wide
                    found = onward if goal == NOWHERE and is_mine(places, onward, start) else NOWHERE
    if found == NOWHERE:
        places.chasing, found = 0, first_of_any if first_wide == NOWHERE else first_wide
    if found == NOWHERE:
        start_afresh(places)
    elif places.chasing == 0:
        places.goal = found + 1
    trace_back(places, start, found)
    for index in range(tail):
        depths[queue[index]] = 0


def find_route(places: Places, senses: Senses) -> Arrow:
    """Add what is in sight to the map. Return the way to go, forward and to the right, at length 1; or two zeros."""
    x, y = int(senses.body_x), int(senses.body_y)
    here = cell_at(x, y)
    if places.chasing > 0:
        places.chasing = 0 if is_beside(here, places.goal - 1) else places.chasing - 1
        if places.chasing == 0:
            start_afresh(places)
    if places.waiting <= 0 or places.steps <= SURVEY_EVERY:
        places.waiting = SURVEY_EVERY
        survey(places, senses, x, y)
        plan(places, here)
    places.waiting -= 1
    count, nearest, least = min(places.steps, KEPT_CELLS), 0, 2 * MAP_SIDE
    if count == 0:
        return Arrow(0.0, 0.0)
    for index in range(count):
        gap = abs(columns_to(places.path[index], here)) + abs(rows_to(places.path[index], here))
        if gap <= least:
            nearest, least = index, gap
    further = nearest + max(LOOK_AHEAD - least, 0)
    cell = places.path[min(further, count - 1)]
    way = Arrow(x + columns_to(cell, here) + 0.5 - senses.body_x, y + rows_to(cell, here) + 0.5 - senses.body_y)
    distance = max(size(way), 1e-9)
    return seen_from(Arrow(way.x / distance, way.y / distance), toward(senses.heading))
