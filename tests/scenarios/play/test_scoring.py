import numpy as np
import pytest

from gridvision import GridvisionError
from scenarios import Agent, Score, evaluate, load_scenario, score
from scenarios.play.jobs import Job, open_workers
from scenarios.play.lineups import matchup
from tests.staging import fact
from tests.tiny_runs import BEND


def player(preset, role, controller="scripted", **settings):
    changes = {f"world.{key}": value for key, value in settings.items()}
    return Agent(load_scenario(preset, {f"roles.{role}.controller": controller} | changes), role)


@pytest.fixture(scope="module")
def avatar():
    return player("arena", "avatar", ticks=150)


@pytest.fixture(scope="module")
def ships():
    return load_scenario("xpilot", {"world.ticks": 60}), np.random.default_rng(0).integers(0, 2, (3, 256))


def test_a_score_depends_on_its_seed_and_not_on_the_workers(avatar):
    requests = [{"workers": 1}, {"workers": 4}, {"seed": 1}]
    one, crowd, other = (score(avatar, episodes=9, **request).summary() for request in requests)
    assert one == crowd != other


def test_more_episodes_leave_the_first_ones_as_they_were(avatar):
    assert score(avatar, episodes=9).fitnesses[:4].tolist() == score(avatar, episodes=4).fitnesses.tolist()


def test_each_scored_episode_can_be_played_again_from_its_seed():
    ship = player("xpilot-chain", "ship", ticks=30)
    result, maps = score(ship, episodes=6), []
    for seed, fitness in zip(result.seeds.tolist(), result.fitnesses, strict=True):
        game = matchup(ship)[0].start(seed)
        while not game.over:
            game.step()
        assert fact(game, "points") == fitness
        maps.append(list(ship.scenario.levels).index(game.level))
    assert maps == [0, 1, 2, 0, 1, 2]


@pytest.mark.parametrize(("fitnesses", "interval"), [([1, 2, 3, 4, 5], (1.036757, 4.963243)), ([3], None)])
def test_the_interval_is_students_at_95_percent(fitnesses, interval):
    assert Score("ship", None, np.array(fitnesses), {}, {}).interval == pytest.approx(interval)


def test_a_draw_counts_half_and_steps_are_living_bodies_times_ticks():
    idlers = player("arena", "animals", "idle", ticks=10), player("arena", "avatar", "idle")
    summary = score(idlers[0], against=idlers[1], episodes=3).summary()
    assert (summary["win_rate"], summary["fitness"], summary["steps"]) == (0.5, 5, 3 * 7 * 10)


def test_sides_that_never_meet_draw_without_contact(tmp_path):
    (tmp_path / "bend.txt").write_text(BEND, encoding="utf-8")
    animals = player("arena", "animals", "idle", ticks=10, map=str(tmp_path / "bend.txt"))
    found = score(animals, against=player("arena", "avatar", "idle"), episodes=3)
    assert (found.wins, found.draws, found.losses, found.contact) == (0, 1, 0, 0)
    assert [found.summary()[name] for name in ("win_rate", "wins", "draws", "losses", "contact")] == [0.5, 0, 1, 0, 0]


@pytest.mark.parametrize("preset", ["arena", "room", "room-pillars"])
def test_contact_is_a_foe_ever_in_sight_and_noting_it_changes_no_game(preset):
    role = load_scenario(preset).world.roles[-1]
    agent = player(preset, role, "idle", ticks=30)
    usual, counted = (score(agent, episodes=40, settings={"world.behaviour": each}) for each in (False, True))
    seen = counted.facts[f"{role}_foe_in_sight"] > 0
    assert 0 < usual.contact < 1
    assert usual.outcomes["contact"].tolist() == counted.outcomes["contact"].tolist() == seen.tolist()
    with open_workers(1) as pool:
        unwatched = pool.play(Job(matchup(agent)[0].match, usual.seeds))
    np.testing.assert_equal(usual.facts, unwatched)


def test_a_teammates_sighting_is_contact():
    squad = {"world.roles.spotter": {"team": "animals", "count": 1, "sight": 40, "start": "anywhere"}}
    settings = squad | {"world.map": "room", "world.ticks": 5, "roles.animals.controller": "idle"}
    animals = Agent(load_scenario("arena", settings | {"roles.spotter.controller": "idle"}), "animals")
    assert score(animals, episodes=4, blind=True).contact > 0 == score("arena/animals", episodes=4, blind=True).contact


def test_wins_draws_and_losses_make_up_the_win_rate(avatar):
    found = score(avatar, episodes=30)
    assert found.wins + found.draws + found.losses == pytest.approx(1)
    assert found.wins + found.draws / 2 == pytest.approx(found.summary()["win_rate"])


def test_a_headline_keeps_its_name():
    found = Score("ship", None, None, {"wins": np.array([7.0])}, {}, {"wins": np.ones(1), "draws": np.zeros(1)})
    assert (found.wins, found.draws, found.contact) == (7, 0, None)


@pytest.mark.filterwarnings("error")
def test_a_huge_fitness_is_taken_up_to_a_limit_that_a_refusal_states(tmp_path):
    def scored(size):
        (tmp_path / "pay.py").write_text(f"def pay(facts):\n    return facts['ticks'] * 0 + {size}\n", encoding="utf-8")
        return score(player("xpilot", "ship", ticks=5), settings={"roles.ship.fitness": f"{tmp_path / 'pay.py'}:pay"})

    assert scored(-1e100).interval == pytest.approx((-1e100, -1e100))
    with pytest.raises(GridvisionError, match=r"1e\+308. The limit is 1e\+100"):
        scored(1e308)


def test_by_default_the_opponent_is_scripted(avatar):
    against_scripted = score(avatar, against=player("arena", "animals"), episodes=5).summary()
    assert score(avatar, episodes=5).summary() == against_scripted


def test_by_default_the_rooms_enemy_is_at_full_speed():
    shooter = player("room", "shooter", enemy_speed=0)
    assert matchup(shooter)[0].world.enemy_speed == 1
    assert matchup(shooter, settings={"world.enemy_speed": 0.5})[0].world.enemy_speed == 0.5


@pytest.mark.parametrize(("preset", "role"), [("arena", "avatar"), ("room", "shooter"), ("xpilot", "ship")])
def test_a_player_that_uses_its_eyes_loses_most_of_its_score_when_blind(preset, role):
    sighted, blind = (score(player(preset, role), episodes=8, blind=blind).fitness for blind in (False, True))
    assert blind < sighted / 2


def test_an_agent_can_be_scored_in_another_world(avatar):
    assert score(avatar, scenario="room", episodes=2).summary()["kills"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"episodes": 0}, "episodes: must be a whole number from 1"),
        ({"episodes": 2.5}, "episodes: must be a whole number from 1"),
        ({"seed": -1}, "seed: must be a whole number from 0"),
        ({"workers": 0}, "workers: must be a whole number from 1"),
        ({"workers": 1.5}, "workers: must be a whole number from 1"),
        ({"against": "arena/animals", "scenario": "room"}, "the room world has only one role"),
    ],
)
def test_a_bad_request_is_refused(avatar, options, message):
    with pytest.raises(GridvisionError, match=message):
        score(avatar, **options)


def test_a_genome_played_again_after_others_scores_the_same(ships):
    scenario, genomes = ships
    table = evaluate(scenario, genomes[[0, 1, 2, 0]], range(8), workers=1).tolist()
    assert table[0] == table[3] != table[1]


def test_evaluate_agrees_with_score_and_takes_a_row_of_seeds_for_each_genome(ships):
    scenario, genomes = ships
    scores = [score(Agent.of(scenario, "ship", genes), episodes=5, seed=seed) for seed, genes in enumerate(genomes)]
    table = evaluate(scenario, genomes, [each.seeds for each in scores])
    assert np.array_equal(table, [each.fitnesses for each in scores])


@pytest.mark.parametrize("seeds", [[-1], [0.5], [[1], [2]], [[1], [2], [3, 4]], [[[1]]], "seven"])
def test_evaluate_refuses_seeds_of_the_wrong_kind_or_shape(ships, seeds):
    with pytest.raises(GridvisionError, match="seeds: must be a list of whole numbers"):
        evaluate(*ships, seeds)


def test_evaluate_needs_exactly_one_open_role():
    with pytest.raises(GridvisionError, match="has 2 evolving roles"):
        evaluate("arena", np.zeros(180), [0])


def test_settings_reach_the_scripted_opponent():
    usual, circling = (
        score("arena/animals", episodes=4, settings={"roles.avatar.sidestep": sidestep}) for sidestep in (False, True)
    )
    assert usual.facts["ticks"].tolist() != circling.facts["ticks"].tolist()


def test_counting_the_behaviour_of_an_odd_number_of_roles_changes_no_other_fact():
    plain, counted = (
        score("xpilot/ship", settings={"world.behaviour": on, "world.ticks": 40}, episodes=3).facts
        for on in (False, True)
    )
    assert {name: counted[name].tolist() for name in plain} == {name: each.tolist() for name, each in plain.items()}
