import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvision import GridvisionError
from gridvision.maps import parse_map
from gridvision.worlds import WORLDS


def zones(kind, *rows, **settings):
    found = WORLDS[kind](**settings).zones(parse_map("\n".join(rows), "level"))
    return [{(x, y) for x, y in zone.tolist()} for zone in found]


def reachable(rows, start):
    seen, edge = {start}, [start]
    while edge:
        x, y = edge.pop()
        for to_x, to_y in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= to_y < len(rows) and 0 <= to_x < len(rows[0]) and rows[to_y][to_x] != "#":
                edge += {(to_x, to_y)} - seen
                seen.add((to_x, to_y))
    return seen


def test_marked_zones_are_where_bodies_start():
    assert zones("arena", "S..E", "...E", n_animals=2)[1:3] == [{(0, 0)}, {(3, 0), (3, 1)}]
    assert zones("room", "S..E") == [{(0, 0)}, {(3, 0)}]


def test_each_patch_of_goals_is_a_life_from_the_top_down():
    assert zones("xpilot", "..GG", "S...", "G...") == [{(0, 1)}, {(2, 0), (3, 0)}, {(0, 2)}]


def test_without_marks_the_animals_start_round_the_edge_and_the_avatar_in_the_middle():
    _, avatar, animals, _ = zones("arena", *["." * 15] * 15)
    assert all(max(abs(x - 7), abs(y - 7)) == 7 for x, y in animals)
    assert all(max(abs(x - 7), abs(y - 7)) <= 2 for x, y in avatar)


def test_without_marks_the_ship_flies_north_and_then_south():
    start, north, south = zones("xpilot", *["." * 11] * 11)
    assert (5, 5) in start and (north, south) == ({(5, 1)}, {(5, 9)})


def test_play_is_in_the_largest_region_unless_marks_say_otherwise():
    assert zones("room", "..#...")[0] == {(3, 0), (4, 0), (5, 0)}
    assert zones("room", "S.#...") == [{(0, 0)}, {(0, 0), (1, 0)}]


def test_cells_that_touch_at_a_corner_are_not_joined():
    assert zones("room", "..#", "##.")[0] == {(0, 0), (1, 0)}


@pytest.mark.parametrize(
    ("kind", "rows", "message"),
    [
        ("arena", ["....#.."], "7 bodies need a cell each, but only 4 open cells"),
        ("room", ["###"], "2 bodies need a cell each, but only 0 open cells"),
        ("room", ["SS.#.E"], r"zones \(2 marked S and 1 marked E\) are sealed off from each other, in 2 regions"),
        ("arena", ["EE......"], "6 bodies start on E, but only 2 such cells"),
        ("arena", ["SSSS...."], "6 more open cells are needed outside the marked zones, but there are 4"),
        ("xpilot", ["SS"], "1 more open cells are needed"),
        ("xpilot", ["G." * 101], "101 goals, over the limit of 100"),
    ],
)
def test_a_map_without_room_is_refused_with_the_counts(kind, rows, message):
    with pytest.raises(GridvisionError, match=f"^level: .*{message}"):
        zones(kind, *rows)


@pytest.mark.parametrize("kind", WORLDS)
@given(st.lists(st.text(st.sampled_from("........##SEG"), min_size=5, max_size=5), min_size=1, max_size=5))
def test_on_any_map_all_starts_can_reach_each_other_or_it_is_refused(kind, rows):
    try:
        found = zones(kind, *rows, **({"n_animals": 2} if kind == "arena" else {}))
    except GridvisionError:
        return
    assert all(found)
    assert set.union(*found) <= reachable(rows, min(found[0]))
    if kind == "arena":  # or else placing the bodies might never end
        assert len(found[2]) >= 2 and not found[2] & found[1]
