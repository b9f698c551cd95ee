"""Runs whose histories are written by hand, so that it is known who must beat whom."""

import numpy as np
import pytest

import scenarios
from controllers.action_rules.kernel import GENES_PER_RULE, Gene
from evolution import Generation
from evolution.coevolution_progress import hold_tournament
from scenarios.analysis import crossplay
from scenarios.play.jobs import open_workers
from scenarios.runs.folders import create_run


def rules(shoots):
    """One rule that fires at any foe in sight, or none at all."""
    genes = np.zeros(GENES_PER_RULE, np.int32)
    genes[Gene.RANGES : Gene.COLOURS] = genes[Gene.COLOURS + 2] = genes[Gene.MASK] = genes[Gene.ACTION] = 3
    genes[Gene.MASK_LENGTH : Gene.MASK] = -3, -1
    genes[Gene.ENABLED] = 3 if shoots else -3
    return genes


def run_of(folder, armed_from, **settings):
    """Each side cannot shoot until its generation in `armed_from`. The last generation is 12."""
    folder.mkdir()
    (folder / "duel.txt").write_text("#######\n#E...S#\n#######\n", encoding="utf-8")
    usual = {"map": folder / "duel.txt", "n_animals": 1, "ticks": 10}
    table = {"seed": 1, "world": usual | settings, "roles.animals.rules": 1, "roles.avatar.rules": 1}
    run = create_run(folder / "run", scenarios.load_scenario("arena", table))
    champions = [tuple(rules(number >= first) for first in armed_from) for number in range(13)]
    run.history.extend([Generation(number, (0, 0), (0, 0), pair, 1, number) for number, pair in enumerate(champions)])
    return run


@pytest.fixture
def pool():
    with open_workers(1) as pool:
        yield pool


def test_the_tournament_has_the_first_roles_generations_as_rows(tmp_path, pool):
    run = run_of(tmp_path / "a", (6, 99))
    tournament = hold_tournament(crossplay.within(run, 2, pool), 12, 3)
    assert tournament.wins.tolist() == [[0.5] * 3, [1] * 3, [1] * 3]


def test_both_sides_progress_is_averaged_between_runs(tmp_path, pool):
    between = crossplay.between_runs([run_of(tmp_path / name, (99, 8)) for name in "abc"], pool, games=12)
    assert between.progress.value == pytest.approx(0.75)  # the avatars win all, and the animals still draw
    assert np.nanmean(between.late_v_quarter) == pytest.approx(0.75)
    assert between.balance.value == 0


def test_a_champion_meets_only_other_runs(tmp_path, pool):
    runs = [run_of(tmp_path / "a", (99, 0)), run_of(tmp_path / "b", (99, 99))]
    shares = crossplay.against_strangers(runs, [np.array([12])] * 2, 2, pool)
    assert shares[:, :, 0].tolist() == [[0.5, 1], [0, 0.5]]


def test_the_stronger_condition_wins_the_cross_play(tmp_path, pool):
    strong, weak = [run_of(tmp_path / name, (0, 0)) for name in "ab"], [run_of(tmp_path / "c", (99, 99))]
    assert crossplay.between_conditions(strong, weak, pool, games=4).value == 1
    assert crossplay.between_conditions(weak, strong, pool, games=4).value == 0


def test_worlds_are_the_same_only_if_their_settings_are(tmp_path):
    one, twin, other = (
        run_of(tmp_path / name, (0, 0), ticks=ticks) for name, ticks in zip("abc", (9, 9, 8), strict=True)
    )
    assert crossplay.same_world(one.scenario.match, twin.scenario.match)
    assert not crossplay.same_world(one.scenario.match, other.scenario.match)
