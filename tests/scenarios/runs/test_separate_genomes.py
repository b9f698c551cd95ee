"""With separate genomes, each body of an episode is another member, which is scored by its own facts."""

import numpy as np
import pytest

import scenarios
from evolution.algorithms.operators import random_genomes
from gridvision import GridvisionError
from gridvision.engine.game import Game
from scenarios.runs import search_loop
from tests import societies
from tests.tiny_runs import outcome

FILE = societies.__file__
ALGORITHMS = {"tournament": {}, "queue": {"selection": "tournament"}, "generational": {"selection": "tournament"}}
ALGORITHMS |= {"es": {}, "map-elites": {"measures": ["gene", "total"]}}


def parade(genomes="separate", judges="idle", **evolution):
    roles = {"judges": {"controller": judges}, "marchers": {"controller": f"{FILE}:shower", "genomes": genomes}}
    evolution = {
        "population": 7,
        "brood": 4,
        "in_flight": 8,
        "trials": 2,
        "generations": 3,
        "lineage": True,
    } | evolution
    return {"seed": 1, "world": {"kind": f"{FILE}:Parade"}, "roles": roles, "evolution": evolution}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_member_is_scored_by_its_own_body_among_others(algorithm, tmp_path):
    run = scenarios.evolve(parade(algorithm=algorithm, **ALGORITHMS[algorithm]), tmp_path, workers=1)
    table = run.individuals()
    own = np.stack(table["genes"])[:, 0]
    assert table["fitness"] == pytest.approx(own) and table["gene"] == pytest.approx(own)
    first = table["generation"] == 0
    assert (table["total"][first] != 3 * own[first]).all()


def test_clones_share_the_mean_of_their_bodies_facts(tmp_path):
    table = scenarios.evolve(parade("shared"), tmp_path, workers=1).individuals()
    assert table["total"] == pytest.approx(3 * table["fitness"])


def test_a_batch_is_dealt_into_groups_of_different_members_afresh_for_each_trial(tmp_path, monkeypatch):
    jobs, make = [], search_loop._job
    monkeypatch.setattr(search_loop, "_job", lambda *given: jobs.append(make(*given)) or jobs[-1])
    run = scenarios.evolve(parade(algorithm="es", population=8, brood=8, trials=5), tmp_path, workers=1)
    assert [row["episodes"] for row in run.log()] == [15, 30, 45, 60]
    for job in jobs:
        groups = job.picks["marchers"].reshape(3, 5, 3)
        assert all(sorted(groups[:, trial].ravel()) == list(range(9)) for trial in range(5))
        assert len({groups[:, trial].tobytes() for trial in range(5)}) == 5
        assert len(np.unique(job.genes["marchers"], axis=0)) == 9


@pytest.mark.parametrize("opponents", ["hall-of-fame", "nash"])
def test_a_run_with_rivals_is_the_same_on_two_workers_and_when_resumed(opponents, tmp_path):
    def stop(progress):
        if progress.generation.number == 1:
            raise KeyboardInterrupt

    scenario = parade(judges=f"{FILE}:shower", opponents=opponents)
    whole = scenarios.evolve(scenario, tmp_path / "whole", workers=1)
    with pytest.raises(KeyboardInterrupt):
        scenarios.evolve(scenario, tmp_path / "broken", workers=2, progress=stop)
    assert outcome(scenarios.resume(tmp_path / "broken", workers=2)) == outcome(whole)


def test_a_trace_gives_each_body_its_own_facts_and_an_environment_their_mean():
    scenario = scenarios.load_scenario(parade(), {"roles.marchers.genes": [0.25, 0.0]})
    table = scenarios.trace(scenario)
    assert table["gene"][table["tick"] == 0].tolist() == [0, 0, 0.25, 0.25, 0.25]
    assert scenarios.score(scenarios.Agent(scenario, "marchers"), episodes=2, workers=1).means()["gene"] == 0.25
    env = scenarios.envs.parallel_env(scenarios.load_scenario(parade()))
    env.reset(seed=1)
    _, rewards, *_ = env.step({agent: np.full(env.action_space(agent).shape, 0.5) for agent in env.agents})
    assert [reward for agent, reward in rewards.items() if agent.startswith("marchers")] == [0.5] * 3


def test_the_setting_outlasts_a_change_of_controller_and_is_checked():
    assert scenarios.load_scenario(parade(), {"roles.marchers.controller": "elman"}).roles["marchers"].separate
    with pytest.raises(GridvisionError, match=r"roles.marchers.genomes: must be one of shared, separate, but is"):
        scenarios.load_scenario(parade("own"))
    with pytest.raises(GridvisionError, match=r"needs a member for each of 3 bodies, but evolution.population is 2"):
        scenarios.load_scenario(parade(population=2))


def test_a_run_does_not_resume_with_other_sharing(tmp_path):
    run = scenarios.evolve(parade("shared"), tmp_path, generations=0, workers=1)
    file = run.path / "scenario.toml"
    file.write_text(
        file.read_text("utf-8").replace("[roles.marchers]", '[roles.marchers]\ngenomes = "separate"'), "utf-8"
    )
    with pytest.raises(GridvisionError, match=r"roles\.marchers\.genomes was unset"):
        scenarios.resume(run, generations=1)


def test_the_compiled_loop_gives_each_body_the_genes_that_plain_python_does(monkeypatch):
    match = scenarios.load_scenario("arena-solo", {"world.ticks": 30}).match
    genes = {"animals": random_genomes(match.seats["animals"].controller.genome, 6, np.random.default_rng(1))}
    seeds, mixed = np.array([1, 2], np.uint64), np.array([[0, 1, 2, 3, 4, 5], [5, 3, 1, 0, 2, 4]])
    compiled = match.play(seeds, genes, {"animals": mixed})
    assert not np.array_equal(compiled, match.play(seeds, genes, {"animals": mixed[:, 0]}))
    run = Game._run
    monkeypatch.setattr(Game, "_run", lambda game, loop, _, *arguments: run(game, loop, False, *arguments))
    monkeypatch.setattr(Game, "compiled", False)
    assert np.array_equal(match.play(seeds, genes, {"animals": mixed}), compiled)
