from itertools import pairwise

import numpy as np
import pytest

from controllers.elman.design import Elman
from gridvision import Kind, bearing, retina
from gridvision.worlds import Arena, Room
from tests.staging import action_of, decisions, random_genes, random_map, start


def blocks(game, body, edges):
    frame = game.picture(body, colour=False) / 255
    return [frame[top : top + 20, left:right].mean() for top in (100, 120) for left, right in pairwise(edges)]


def sectors(game, body, edges):
    view, inputs = game.view(body), np.zeros((2, 14))
    for ray, (kind, distance) in enumerate(zip(*retina(view), strict=True)):
        if kind in (Kind.FOE, Kind.OBSTACLE, Kind.FOE_MISSILE):
            slot = int(kind != Kind.FOE), np.digitize((bearing(view, ray) + 180) / 360 * 320, edges) - 1
            inputs[slot] = max(inputs[slot], 1 - distance / (2 * game.world.sight))
    return inputs.ravel()


@pytest.mark.parametrize("design", [Elman(), Elman(retina="uniform", hidden=1)], ids=["graduated", "uniform"])
@pytest.mark.parametrize(
    ("world", "read", "turn"),
    [(Room(), blocks, 10), (Arena(n_animals=2, sight=5), sectors, 30)],
    ids=["picture", "ring"],
)
def test_the_network_equals_its_twin_in_numpy(world, read, turn, design):
    rng, controller = np.random.default_rng(0), design.build(world.spec())
    for seed in range(3):
        genes = random_genes(controller, rng)
        first, second = np.split(genes, [(28 + design.hidden + 1) * design.hidden])
        game = start(world, random_map(rng, 7, 7, 0.1), controller, genes, seed)
        hidden = np.zeros((len(game.state.bodies), design.hidden))
        for body in decisions(game, 12):
            sources = [*read(game, body, design.edges), *hidden[body], 1]
            hidden[body] = np.tanh(sources @ first.reshape(-1, design.hidden))
            outputs = np.tanh([*hidden[body], 1] @ second.reshape(-1, 4))
            assert action_of(game, body) == pytest.approx(outputs * (1, 1, turn, 1), abs=1e-5)


def test_the_graduated_retina_is_finest_in_the_middle():
    assert np.diff(Elman(retina="graduated").edges).tolist() == [63, 39, 25, 15, 9, 5, 4, 4, 5, 9, 15, 25, 39, 63]


def test_the_uniform_retina_spans_the_frame_in_equal_blocks():
    edges = Elman(retina="uniform").edges
    assert (len(edges), edges[0], edges[-1], set(np.diff(edges))) == (15, 0, 320, {22, 23})
