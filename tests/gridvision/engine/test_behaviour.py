import numpy as np
import pytest

from controllers.programmed.scripted import Scripted
from gridvision import Controller, Kind, noise, retina
from gridvision.world import BEHAVIOUR_FACTS
from gridvision.worlds import Arena
from tests.staging import arena, decisions, fact, random_map, run, start

pytestmark = pytest.mark.kernels

SETTINGS = {"ticks": 60, "n_animals": 2, "sight": 6, "animal_refractory": 3}


def flail(params, memory, view, action):
    action.forward, action.turn, action.shoot = 1.0, 90 * noise(view) - 45, noise(view) - 0.5


def watched(game):
    """The facts of the animals' behaviour, from looking at every tick."""
    bodies, places, ranges, sightings, blind_shots = game.state.bodies, [], [], [], 0
    headings, contacts = [], []
    while True:
        headings.append(np.where(bodies["health"] > 0, bodies["heading"], np.nan)[:2])
        places.append(np.where(bodies["health"] > 0, bodies["x"] + 1j * bodies["y"], np.nan))
        if game.over:
            break
        game.step(advance=False)
        thinkers = np.flatnonzero(bodies["thinks"][:2])
        sees = {body: Kind.FOE in retina(game.view(body))[0] for body in thinkers}
        ranges += [abs(places[-1][body] - places[-1][2]) for body in thinkers]
        sightings += sees.values()
        contacts += [int(game.state.status.tick) for body in thinkers if sees[body]]
        game.step(think=False)
        blind_shots += sum(bodies[body].cooldown == 2 and not sees[body] for body in thinkers)
    own = np.array(places)[:, :2]
    cells = {(int(place.real), int(place.imag)) for place in own[~np.isnan(own)]}
    distance, turns = np.nansum(abs(np.diff(own, axis=0))), abs((np.diff(headings, axis=0) + 180) % 360 - 180)
    return distance, np.mean(ranges), np.mean(sightings), blind_shots, len(cells), contacts[0], np.nanmean(turns)


@pytest.mark.parametrize("seed", range(3))
def test_behaviour_is_what_an_onlooker_would_count(seed):
    grid = random_map(np.random.default_rng(seed), 11, 9, 0.1)
    game = start(Arena(behaviour=True, **SETTINGS), grid, Controller(flail), seed=seed)
    expected = watched(game)
    assert all(expected[:5]) and expected[6]
    assert [fact(game, f"animals_{name}") for name in BEHAVIOUR_FACTS] == pytest.approx(expected)


def test_first_contact_is_the_tick_of_the_first_sighting_or_else_of_the_last_decision():
    game = arena("a........V", behaviour=True, sight=4, ticks=40)
    run(game, 40)
    assert fact(game, "animals_first_contact") == 38
    game = arena("a........V", behaviour=True, sight=4, ticks=40)
    game.order(0, 1.0)
    sightings = [int(game.state.status.tick) for _ in decisions(game, 40) if Kind.FOE in retina(game.view(0))[0]]
    assert 0 < sightings[0] == fact(game, "animals_first_contact")


def test_a_shot_that_fair_play_cancels_is_not_a_blind_one():
    world = Arena(behaviour=True, roles={"animals": {"reaction": 1}}, **SETTINGS | {"ticks": 150, "avatar_health": 99})
    game = start(world, random_map(np.random.default_rng(0), 11, 9, 0.1), Controller(flail))
    assert watched(game)[3] == fact(game, "animals_blind_shots") == 0 < fact(game, "animals_shots")
    assert fact(game, "avatar_blind_shots") > 0


def test_counting_behaviour_changes_no_game_and_each_episode_starts_afresh():
    grid, player, facts = random_map(np.random.default_rng(0), 11, 9), Scripted().build(Arena().spec()), []
    for behaviour in (False, True):
        game = start(Arena(behaviour=behaviour, noise=0.1, **SETTINGS), grid, player)
        outcomes = game.play([player.params()] * 2, np.zeros((3, 2)), np.array([5, 6, 5]))
        facts.append({name: values.tolist() for name, values in game.level.schema.name_facts(outcomes).items()})
    assert facts[0].items() < facts[1].items()
    assert all(first == again for first, _, again in facts[1].values())
    assert "avatar_distance" not in facts[0]
