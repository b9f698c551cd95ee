import numpy as np
import pytest

import scenarios
from gridvision import GridvisionError, Mark
from scenarios.play.scoring import fresh_seeds

SEEDS = np.arange(1, 9, dtype=np.uint64) * np.uint64(0x0123456789ABCDEF)


def dungeon_on(tmp_path, *rows, **settings):
    (tmp_path / "mine.txt").write_text("\n".join(rows), encoding="utf-8")
    return scenarios.load_scenario("dungeon", {"world": {"map": str(tmp_path / "mine.txt"), **settings}})


def hall(top):
    return [top.ljust(20, "."), *["." * 20] * 11, "#" * 20, "." * 20]  # the last row is sealed off


@pytest.mark.parametrize("top", ["", "S", "S.....E", "SSSS..EEEE"])
def test_a_hunt_trains_on_fresh_starts_and_is_scored_on_the_levels_own(tmp_path, top):
    match = dungeon_on(tmp_path, *hall(top)).match
    own, training = match.levels[0], [*map(match.levels.of, match.levels.for_training(SEEDS, SEEDS).tolist())]
    assert len({level.map.digest for level in (own, *training)}) == 1 + len(SEEDS)
    for level in training:
        assert (level.map.walls == own.map.walls).all() and not level.map.marks[-1].any()
        assert {Mark.START, Mark.ENEMY} <= set(level.map.marks.flat)
    assert all(match.levels.of(seed) is own for seed in [*fresh_seeds(match, 0, 50).tolist(), *range(50)])


def test_guards_for_whom_too_few_cells_are_marked_start_beside_them_on_their_side_of_a_wall(tmp_path):
    scenario = dungeon_on(tmp_path, "S.....", "#####.", "E.....")
    _, start, enemy, _ = scenario.world.zones(scenario.levels[0].map)
    assert (enemy.tolist(), start.tolist()) == ([[0, 2], [1, 2], [2, 2]], [[0, 0]])


def test_with_only_a_start_marked_the_guards_begin_a_long_way_from_it(tmp_path):
    scenario = dungeon_on(tmp_path, "S.....", "#####.", "......")
    _, _, enemy, _ = scenario.world.zones(scenario.levels[0].map)
    assert enemy.tolist() == [[x, 2] for x in range(6)]


def test_a_level_with_no_room_for_fresh_starts_keeps_its_own(tmp_path):
    levels = dungeon_on(tmp_path, "S..E.").levels
    assert levels.of(int(levels.for_training(SEEDS, SEEDS)[0])) is levels[0]
    with pytest.raises(GridvisionError, match="4 bodies need a cell each"):
        dungeon_on(tmp_path, "S.E")


def test_a_duel_and_a_numbered_level_keep_their_starts(tmp_path):
    duel = dungeon_on(tmp_path, *hall("S..EEE"), scoring="duel")
    for levels in (duel.levels, scenarios.load_scenario("dungeon", {"world.map": "generated:rooms#17"}).levels):
        assert levels.for_training(SEEDS, SEEDS).tolist() == SEEDS.tolist()
        assert all(levels.of(seed) is levels[0] for seed in SEEDS.tolist())
