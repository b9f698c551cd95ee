"""Small games, set up by hand or at random, for tests to look into."""

from textwrap import dedent

import numpy as np

from gridvision import enter_cell
from gridvision.engine.game import EXTERNAL, Game
from gridvision.engine.level import Level
from gridvision.maps import Map, parse_map
from gridvision.physics.state import face
from gridvision.worlds import Arena


def drawn(picture):
    return parse_map(dedent(picture))


def map_of(walls):
    return Map("map", np.ascontiguousarray(walls, np.uint8))


def open_map(width, height):
    return map_of(np.zeros((height, width)))


def random_map(rng, width, height, density=0.15):
    """Scattered walls, and none round the edge."""
    return map_of(rng.random((height, width)) < density)


def start(world, grid, controller=EXTERNAL, genes=None, seed=0, blind=()):
    """Begin a game in which one controller plays every role."""
    game = Game(Level(world, grid), [controller] * len(world.roles), blind)
    game.begin([controller.params(genes)[0]] * len(world.roles), seed)
    return game


def random_genes(controller, rng):
    genome = controller.genome
    if genome is None:
        return None
    if genome.kind == "reals":
        return rng.uniform(genome.low, genome.high, genome.size)
    return rng.integers(genome.low, genome.high + 1, genome.size).astype(genome.dtype)


def put(game, body, x, y, heading=0.0):
    """Stand a body at a point. Heading 0 is east, and 90 is south."""
    record = game.state.bodies[body]
    record.x, record.y, record.vx, record.vy = x, y, 0.0, 0.0
    face(record, heading)
    return record


def fill_cells(game, cells):
    """Stand each of an arena's bodies in a cell, facing east and about to think."""
    for body, (x, y) in enumerate(cells):
        put(game, body, x + 0.5, y + 0.5).thinks = True
        enter_cell(game.state, game.state.bodies[body])


def arena(picture, controller=EXTERNAL, genes=None, blind=(), **settings):
    """An arena with an animal on each `a`, in reading order, and then the avatar on `V`."""
    letters = np.array([list(row) for row in picture.split()])
    cells = [(int(x), int(y)) for letter in "aV" for y, x in np.argwhere(letters == letter)]
    game = start(Arena(n_animals=len(cells) - 1, **settings), map_of(letters == "#"), controller, genes, blind=blind)
    fill_cells(game, cells)
    return game


def run(game, ticks):
    for _ in range(ticks):
        game.step()


def fact(game, name):
    return game.facts[name].item()


def action_of(game, body):
    """Forward, strafe, turn and shoot."""
    return game.state.actions[body].item()[:4]


def decisions(game, ticks):
    """Yield each body that has just chosen an action, while the world still stands as it saw it."""
    for _ in range(ticks):
        if game.over:
            return
        game.step(advance=False)
        yield from np.flatnonzero(game.state.bodies["thinks"]).tolist()
        game.step(think=False)
