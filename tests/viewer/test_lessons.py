"""What docs/viewer.md tells a class to expect of the bundled champions."""

import pytest

from scenarios.play.lineups import lineup
from viewer.changes import Blindfold, PaintWalls, SwitchPart
from viewer.replay import Replay


def results(scenario, role, seed, *changes):
    replay = Replay(scenario, seed, changes=changes)
    replay.seek(10**9)
    return replay.results(role)


def test_the_avatar_needs_its_sight_and_two_of_its_four_rules():
    arena = lineup("arena")
    whole, blind = results(arena, "avatar", 1), results(arena, "avatar", 1, Blindfold(role="avatar"))
    without = {
        rule: results(arena, "avatar", 1, SwitchPart(role="avatar", part=f"rule {rule}")) for rule in (1, 2, 3, 4)
    }
    assert whole["win_rate"] == 1 and without[2] == without[4] == whole
    assert (
        without[1]["damage_dealt"] == blind["damage_dealt"] == without[3]["win_rate"] == 0 < without[3]["damage_dealt"]
    )


@pytest.mark.parametrize(("left", "right", "row"), [(10, 30, 38), (8, 32, 39), (11, 28, 40), (9, 31, 37)])
def test_the_ship_does_not_get_round_a_wall_under_the_posts(left, right, row):
    xpilot, wall = lineup("xpilot"), PaintWalls(cells=tuple((x, row) for x in range(left, right + 1)))
    assert (results(xpilot, "ship", 0)["reached"], results(xpilot, "ship", 0, wall)["reached"]) == (1, 0.5)
