"""Carrying a game on under other walls, settings or genes, and refusing a state that could not be."""

from itertools import product

import numpy as np

from gridvision import GridvisionError, WorldState
from gridvision.engine.game import Game
from gridvision.physics.motion import WIDEST


def begin_alike(one: Game, other: Game) -> bool:
    """Whether two games that have just begun have the same bodies and things, in the same state."""
    pairs = zip(_actors(one), _actors(other), strict=True)
    return all(mine.tobytes() == theirs.tobytes() for mine, theirs in pairs)


def hand_over(old: Game, new: Game) -> None:
    """Put a game that has just begun where another has got to. What lies under a new wall is gone."""
    if [each.shape for each in _actors(old)] != [each.shape for each in _actors(new)]:
        raise GridvisionError("The number of bodies and things can change only at tick 0.")
    was, now, eyes = old.state, new.state, new.state.bodies["eye"].copy()
    for source, target in zip(_carried(old), _carried(new), strict=True):
        target[:] = source
    now.bodies["eye"] = eyes
    for role, (before, after) in enumerate(zip(old.level.specs, new.level.specs, strict=True)):
        own, size = now.bodies["role"] == role, new.controllers[role].memory
        if before == after:  # what was remembered of other rays would mislead
            new.memory[own, :size] = old.memory[own, :size]
    built = new.level.map.walls & ~old.level.map.walls
    now.things["present"] &= ~_at(built, now.things["x"], now.things["y"])
    flying = was.missiles[: was.status["n_missiles"] * (len(now.missiles) == len(was.missiles))]
    flying = flying[~_at(built, flying["x"], flying["y"])]
    now.missiles[: len(flying)], now.status["n_missiles"] = flying, len(flying)


def refuse_crowding(game: Game, walls_before: np.ndarray, bodies_before: np.ndarray) -> None:
    """Refuse a wall that was built on a body, and a body that was moved into a wall or onto another."""
    bodies, walls = game.state.bodies, game.level.map.walls
    x, y, reach = bodies["x"], bodies["y"], np.minimum(bodies["radius"], WIDEST)
    moved, built = (x != bodies_before["x"]) | (y != bodies_before["y"]), walls & ~walls_before
    if (moved & _at(walls, x, y)).any():
        raise GridvisionError("A body cannot be put inside a wall.")
    if any(_at(built, x + across * reach, y + down * reach).any() for across, down in product((-1, 1), repeat=2)):
        raise GridvisionError("A wall cannot be built on a body. Move the body first.")
    for body in np.flatnonzero(moved):
        touching = np.maximum(np.abs(x - x[body]), np.abs(y - y[body])) < np.maximum(reach + reach[body], 0.501)
        if (touching & (bodies["health"] > 0)).sum() > 1:
            raise GridvisionError("A body cannot be put on top of another.")


def _actors(game: Game) -> list[np.ndarray]:
    arrays = WorldState(*game.storage.world)
    return [arrays.state, arrays.bodies, arrays.body_state, arrays.senses, arrays.things]


def _carried(game: Game) -> list[np.ndarray]:
    arrays, counted = WorldState(*game.storage.world), game.storage.heap[: game.level.schema.outcome_size - 2]
    return [*_actors(game), arrays.status, arrays.actions, arrays.occupants, counted, game.storage.footprints]


def _at(grid: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return grid[y.astype(int).clip(0, grid.shape[0] - 1), x.astype(int).clip(0, grid.shape[1] - 1)]
