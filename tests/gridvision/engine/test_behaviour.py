import numpy as np
import pytest

from controllers.programmed.scripted import Scripted
from gridvision import Controller, Kind, noise, retina
from gridvision.world import BEHAVIOUR_FACTS
from gridvision.worlds import Arena
from tests.staging import fact, random_map, start

pytestmark = pytest.mark.kernels

SETTINGS = {"ticks": 60, "n_animals": 2, "sight": 6, "animal_refractory": 3}


def flail(params, memory, view, action):
    action.forward, action.turn, action.shoot = 1.0, 90 * noise(view) - 45, noise(view) - 0.5


def watched(game):
    """The facts of the animals' behaviour, from looking at every tick."""
    bodies, places, ranges, sightings, blind_shots = game.state.bodies, [], [], [], 0
    while True:
        places.append(np.where(bodies["health"] > 0, bodies["x"] + 1j * bodies["y"], np.nan))
        if game.over:
            break
        game.step(advance=False)
        thinkers = np.flatnonzero(bodies["thinks"][:2])
        sees = {body: Kind.FOE in retina(game.view(body))[0] for body in thinkers}
        ranges += [abs(places[-1][body] - places[-1][2]) for body in thinkers]
        sightings += sees.values()
        game.step(think=False)
        blind_shots += sum(bodies[body].cooldown == 2 and not sees[body] for body in thinkers)
    own = np.array(places)[:, :2]
    cells = {(int(place.real), int(place.imag)) for place in own[~np.isnan(own)]}
    return np.nansum(abs(np.diff(own, axis=0))), np.mean(ranges), np.mean(sightings), blind_shots, len(cells)


@pytest.mark.parametrize("seed", range(3))
def test_behaviour_is_what_an_onlooker_would_count(seed):
    grid = random_map(np.random.default_rng(seed), 11, 9, 0.1)
    game = start(Arena(behaviour=True, **SETTINGS), grid, Controller(flail), seed=seed)
    expected = watched(game)
    assert all(expected)
    assert [fact(game, f"animals_{name}") for name in BEHAVIOUR_FACTS] == pytest.approx(expected)


def test_counting_behaviour_changes_no_game_and_each_episode_starts_afresh():
    grid, player, facts = random_map(np.random.default_rng(0), 11, 9), Scripted().build(Arena().spec()), []
    for behaviour in (False, True):
        game = start(Arena(behaviour=behaviour, noise=0.1, **SETTINGS), grid, player)
        outcomes = game.play([player.params()] * 2, np.zeros((3, 2)), np.array([5, 6, 5]))
        facts.append({name: values.tolist() for name, values in game.level.schema.name_facts(outcomes).items()})
    assert facts[0].items() < facts[1].items()
    assert all(first == again for first, _, again in facts[1].values())
    assert "avatar_distance" not in facts[0]
