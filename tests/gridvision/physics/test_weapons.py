import numpy as np
import pytest

import gridvision as gv
from gridvision import NOBODY, Kind, look
from tests.staging import drawn, put, start

pytestmark = [pytest.mark.kernels, pytest.mark.filterwarnings("ignore:overflow encountered")]

HALL = drawn("............\n............\n........#...\n............")


class Range(gv.World):
    roles, teams = ("gunner", "mate", "foe"), {"mate": "gunner"}

    def reset(world):
        for body in world.bodies:
            gv.spawn(body, 0.5, 0.5, 0.0, 1)

    def advance(world):
        world.facts.fired += gv.shoot(world, world.bodies[0], 1.0, 5.0, 3)
        for missile in world.missiles:
            gv.fly(world, missile)

    facts = ("fired",)

    def spec(self, role):
        return gv.Spec.of_ring(8, 10, armed=True)

    def fitness(self, facts, role):
        return facts["fired"]


def crawl(game, missile):
    """The first foe that a missile touches in a tick, by tiny steps."""
    for share in np.linspace(0, min(missile.ticks_left, 1), 400):
        x, y = missile.x + share * missile.vx, missile.y + share * missile.vy
        if gv.is_wall(game.state, x, y):
            break
        if np.hypot(game.state.bodies[2].x - x, game.state.bodies[2].y - y) < 0.5:
            return 2
    return NOBODY


def test_a_missile_at_any_speed_hits_the_foe_that_it_would_crawl_into_and_never_a_friend():
    game, rng, victims = start(Range(), HALL), np.random.default_rng(0), []
    for _ in range(150):
        gunner = put(game, 0, *rng.uniform((0, 0), (7, 4)), rng.uniform(-40, 40))
        put(game, 1, gunner.x + 0.1, gunner.y)
        put(game, 2, rng.uniform(0, 12), rng.choice([0.5, 1.5, 3.5]))
        game.state.status.n_missiles = 0
        gv.launch(game.state, gunner, gunner.x, gunner.y, rng.uniform(0.2, 9), rng.uniform(1, 12))
        victims.append(crawl(game, game.state.missiles[0]))
        assert gv.fly(game.state, game.state.missiles[0]) == victims[-1]
    assert set(victims) == {NOBODY, 2}


def test_a_weapon_waits_to_reload_and_spent_missiles_are_cleared_away():
    game, flying = start(Range(), HALL), []
    put(game, 2, 0.5, 3.5)
    game.state.bodies[0].energy = 3
    game.order(0, 0, 0, 0, 1)
    for _ in range(13):
        game.step()
        flying.append(int(game.state.status.n_missiles))
    assert flying == [1, 1, 1, 2, 1, 1, 2, 1, 1, 1, 0, 0, 0]


def test_continuous_rays_see_missiles_by_team():
    game = start(Range(), HALL)
    gunner, _, _ = put(game, 0, 0.5, 0.5), put(game, 1, 6.5, 0.5, 180), put(game, 2, 3.5, 3.5, -90)
    gv.launch(game.state, gunner, 3.5, 0.5, 1.0, 5.0)
    assert [look(game.view(body), 0) for body in (1, 2)] == [(Kind.FRIEND_MISSILE, 2.75), (Kind.FOE_MISSILE, 2.75)]
