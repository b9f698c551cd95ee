import csv
import json
import logging
import random
import shutil
import signal
import tomllib
from pathlib import Path

import numpy as np
import pytest

import scenarios
from evolution.algorithms import genetic
from gridvision import GridvisionError
from scenarios import Run, resume
from scenarios.runs.playoff import generations_in
from scenarios.stopping import Stopped
from scenarios.storage.checkpoints import read_checkpoint
from tests.tiny_runs import contents, outcome, tiny_run

SMALL_ARENA = {"world.map": "room", "evolution.trials": 2}
ALGORITHMS = {
    "tournament": ("xpilot", {"evolution.algorithm": "tournament"}),
    "queue in its warm-up": ("xpilot", {"evolution.warm_up": 3}),
    "generational": ("xpilot-generational", {"evolution.elites": 1}),
    "map-elites": ("arena", SMALL_ARENA | {"evolution.algorithm": "map-elites", "evolution.retests": 0.5}),
    "shaping": ("room", {"evolution.shaping_bar": 0, "world.ticks": 200}),
    "last champion": ("arena", SMALL_ARENA),
    "hall of fame": ("arena-cyclic", SMALL_ARENA | {"evolution.opponents": "hall-of-fame", "evolution.hall_size": 2}),
    "nash": ("arena", SMALL_ARENA | {"evolution.opponents": "nash", "evolution.algorithm": "queue"}),
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return tiny_run(tmp_path_factory.mktemp("finished"))


def interrupt(progress):
    if progress.done < 1:
        signal.raise_signal(signal.SIGINT)


def stopped_at_every_generation(out, *arguments, **options):
    with pytest.raises(Stopped):
        tiny_run(out, *arguments, progress=interrupt, **options)
    while True:
        try:
            return resume(out, workers=1, progress=interrupt)
        except Stopped:
            pass


@pytest.mark.parametrize("method", ALGORITHMS)
def test_one_seed_gives_one_run_on_any_number_of_workers_and_across_stops(tmp_path, method):
    straight = outcome(tiny_run(tmp_path / "straight", *ALGORITHMS[method], generations=4))
    assert outcome(tiny_run(tmp_path / "crowd", *ALGORITHMS[method], generations=4, workers=6)) == straight
    assert outcome(stopped_at_every_generation(tmp_path / "stopped", *ALGORITHMS[method], generations=4)) == straight
    assert len({(tmp_path / run / "checkpoint.npz").read_bytes() for run in ("straight", "crowd", "stopped")}) == 1
    tiny_run(tmp_path / "lengthened", *ALGORITHMS[method], generations=1, workers=2)
    assert outcome(resume(tmp_path / "lengthened", generations=4, workers=2)) == straight


@pytest.mark.parametrize("algorithm", ["tournament", "queue", "generational"])
def test_a_run_stopped_just_before_a_burst_ends_as_an_unbroken_one(tmp_path, monkeypatch, algorithm):
    monkeypatch.setattr(genetic, "STAGNATION_WINDOW", 1)
    calm = {"evolution.algorithm": algorithm, "evolution.selection": "random"}
    bursting = calm | {"evolution.bursts": True}
    straight = tiny_run(tmp_path / "straight", settings=bursting, generations=8)
    assert straight.log() != tiny_run(tmp_path / "calm", settings=calm, generations=8).log()
    stopped = stopped_at_every_generation(tmp_path / "stopped", settings=bursting, generations=8)
    assert outcome(stopped) == outcome(straight)


def test_resuming_a_finished_run_changes_nothing(finished, tmp_path):
    assert outcome(resume(shutil.copytree(finished.path, tmp_path / "copy"))) == outcome(finished)


def test_a_run_cannot_be_made_shorter(finished):
    before = contents(finished.path)
    with pytest.raises(GridvisionError, match="has reached generation 3"):
        resume(finished, generations=2)
    assert contents(finished.path) == before


def test_another_seed_gives_another_run(finished, tmp_path):
    assert tiny_run(tmp_path, seed=4).log() != finished.log()


def test_global_generators_neither_decide_a_run_nor_are_touched_by_it(tmp_path):
    settings, draws = {"evolution.algorithm": "tournament"}, []
    quiet = tiny_run(tmp_path / "quiet", settings=settings)
    random.seed(5)
    np.random.seed(5)
    noisy = tiny_run(tmp_path / "noisy", settings=settings, progress=lambda _: draws.append(random.random()))
    assert outcome(noisy) == outcome(quiet)
    twin = random.Random(5)
    assert [*draws, random.random()] == [twin.random() for _ in range(5)]
    assert np.random.random() == np.random.RandomState(5).random()


def test_with_no_seed_one_is_drawn_announced_and_saved(tmp_path, caplog):
    caplog.set_level(logging.INFO, "gridvision")
    run = tiny_run(tmp_path / "drawn", seed=None)
    seed = tomllib.loads((run.path / "scenario.toml").read_text(encoding="utf-8"))["seed"]
    assert f"with seed {seed}," in caplog.text
    assert outcome(scenarios.evolve(run.path / "scenario.toml", tmp_path / "again")) == outcome(run)


def test_the_log_has_a_row_for_each_generation_and_role(tmp_path):
    run = tiny_run(tmp_path, "arena", SMALL_ARENA, generations=1)
    header, *rows = csv.reader((run.path / "log.csv").read_text(encoding="utf-8").splitlines())
    assert header[:4] == ["generation", "role", "mean", "best"]
    assert [row[:2] for row in rows] == [["0", "animals"], ["0", "avatar"], ["1", "animals"], ["1", "avatar"]]
    assert all(float(mean) <= float(best) for _, _, mean, best, *_ in rows)


def test_the_log_shows_the_enemys_speed_rising_to_its_setting(tmp_path):
    settings = {"world.enemy_speed": 0.5, "evolution.shaping_bar": 0, "evolution.shaping_step": 0.5}
    assert [row["enemy_speed"] for row in tiny_run(tmp_path, "room", settings).log()] == [0, 0.25, 0.5, 0.5]


def test_a_budget_of_episodes_ends_a_run_with_the_generation_that_spends_it(tmp_path):
    run = tiny_run(tmp_path, settings={"evolution.episodes": 18}, generations=None)
    assert [row["episodes"] for row in run.log()] == [4, 8, 12, 16, 20]


@pytest.mark.parametrize("controller", ["action-rules", "cyclic", "elman", "perceptron"])
@pytest.mark.parametrize("algorithm", ["tournament", "queue", "generational"])
def test_any_algorithm_co_evolves_any_controller(tmp_path, algorithm, controller):
    changes = {"evolution.algorithm": algorithm, "roles.animals.controller": controller}
    run = tiny_run(tmp_path, "arena", SMALL_ARENA | changes | {"evolution.crossover": "sections"}, generations=1)
    assert run.result["scores"].keys() == {"animals", "avatar"}
    assert run.champion("animals").scenario.roles["animals"].controller == controller


def test_deaps_own_operators_can_be_named(finished, tmp_path):
    operators = {
        "evolution.selection": "deap.tools:selBest",
        "evolution.crossover": "deap.tools.cxOnePoint",
        "evolution.mutation": {"name": "deap.tools:mutFlipBit", "indpb": 0.1},
    }
    one, again = (tiny_run(tmp_path / name, settings=operators).log() for name in ("one", "again"))
    assert one == again != finished.log()


def test_a_scenario_in_which_nothing_evolves_is_refused(tmp_path):
    with pytest.raises(GridvisionError, match="nothing evolves"):
        tiny_run(tmp_path / "run", settings={"roles.ship.controller": "scripted"})
    assert not (tmp_path / "run").exists()


def test_starting_from_a_run_scores_the_best_of_its_population_afresh(finished, tmp_path):
    settings = {"world.ticks": 25, "evolution.population": 9}
    new = tiny_run(tmp_path, settings=settings, start_from=finished, generations=0)
    then, now = (read_checkpoint(run.path)["search"]["ranked"][0].tolist() for run in (finished, new))
    assert sorted(now) == sorted(then[:9])
    assert new.log()[0]["episodes"] == 9


def test_a_run_that_started_from_another_does_not_need_it_again(finished, tmp_path):
    old = shutil.copytree(finished.path, tmp_path / "old")
    new = tiny_run(tmp_path / "new", start_from=old)
    before = outcome(new)
    shutil.rmtree(old)
    for checkpoint in new.path.glob("checkpoint*"):
        checkpoint.unlink()
    assert outcome(resume(new)) == before


def test_a_genome_of_another_shape_is_refused_by_name(finished, tmp_path):
    with pytest.raises(GridvisionError, match="its ship genomes are 256 bits, but ship here needs 455 reals"):
        tiny_run(tmp_path / "new", settings={"roles.ship.controller": "cyclic"}, start_from=finished)
    assert not (tmp_path / "new").exists()


def test_a_run_moved_to_an_awkward_path_resumes_without_its_original_map(tmp_path):
    level = tmp_path / "mon niveau é.map"
    level.write_text("." * 9 + ("\n" + "." * 9) * 20, encoding="utf-8")
    settings = {"world.map": level}
    straight = tiny_run(tmp_path / "straight", settings=settings)
    tiny_run(tmp_path / "première [1]", settings=settings, generations=1)
    level.unlink()
    moved = (tmp_path / "première [1]").rename(tmp_path / "déjà vu @2")
    assert outcome(resume(moved, generations=3)) == outcome(straight)
    assert scenarios.load_agent(moved).generation == 3


def test_runs_with_no_folder_named_each_get_a_new_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [tiny_run(None, generations=0).path for _ in range(2)] == [Path("runs/xpilot-1"), Path("runs/xpilot-2")]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("-1 - facts['fitness']", "roulette selection needs fitness of 0 or more"),
        ("facts['fitness'] * float('nan')", "merit.py, line 1: returned a fitness of nan"),
        ("facts['fitness'] + float('inf')", "merit.py, line 1: returned a fitness of inf"),
    ],
)
def test_a_fitness_that_cannot_work_is_named_and_crowns_nobody(tmp_path, formula, message):
    (tmp_path / "merit.py").write_text(f"merit = lambda facts: {formula}\n", encoding="utf-8")
    with pytest.raises(GridvisionError, match=message):
        tiny_run(tmp_path / "run", settings={"roles.ship.fitness": f"{tmp_path / 'merit.py'}:merit"})
    assert Run(tmp_path / "run").result is None
    assert not (tmp_path / "run" / "ship.json").exists()


def test_the_champion_file_says_what_it_is_and_where_it_evolved(finished):
    file = json.loads((finished.path / "ship.json").read_text(encoding="utf-8"))
    assert (file["format"], file["role"], file["controller"], len(file["genes"])) == (1, "ship", "perceptron", 256)
    assert (file["scenario"]["seed"], file["scenario"]["world"]["ticks"]) == (3, 40)


@pytest.mark.parametrize(("playoff", "earliest_rival", "earliest_entrant"), [("late", 45, 79), ("whole-run", 0, 30)])
def test_a_play_off_reaches_as_far_back_as_it_is_asked_to(playoff, earliest_rival, earliest_entrant):
    entrants, rivals = generations_in(playoff, 90)
    assert (min(entrants), max(entrants), min(rivals), max(rivals)) == (earliest_entrant, 90, earliest_rival, 90)


def test_on_fresh_seeds_the_play_offs_winner_beats_most_generations_best(tmp_path):
    run = tiny_run(tmp_path, settings={"evolution.population": 60, "evolution.warm_up": 1}, generations=6)
    luckiest = [scenarios.score(run.champion(generation=number)).fitness for number in range(7)]
    assert scenarios.score(run.champion()).fitness > np.median(luckiest)
