import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvision import GridvisionError, Region
from gridvision.files import decode
from gridvision.maps import MAX_SIDE, parse_map

OURS = "#####\n#S.E#\n# G.#\n#####\n"
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
XPILOT = "mapName: Café\nmapWidth: 4\nmapHeight: 2\nmapData: \\multiline: EndOfMapdata\nx_ x\n  #x\nEndOfMapdata\n"


def drawn(text):
    return ["".join(".#SEG"[mark] for mark in row) for row in parse_map(text).marks]


def xpilot(rows, width, height, tag="END", more=""):
    return f"mapWidth: {width}\nmapHeight: {height}\nmapData: \\multiline: {tag}\n{rows}\n{tag}\n{more}"


@pytest.mark.parametrize(
    ("text", "format", "rows"),
    [
        (OURS, "gridvision", ["#####", "#S.E#", "#.G.#", "#####"]),
        (MOVING_AI, "Moving AI", ["...#", "###."]),
        (XPILOT, "XPilot", ["#S.#", "..##"]),
    ],
)
def test_the_format_is_told_from_the_content(text, format, rows):
    assert (parse_map(text).format, drawn(text)) == (format, rows)


@pytest.mark.parametrize("text", [OURS, MOVING_AI, XPILOT], ids=["ours", "moving-ai", "xpilot"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: f"\n{text}\n \n".encode(),
        lambda text: text.rstrip().encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["bom", "utf-16", "latin-1", "crlf", "trailing-spaces", "blank-lines", "no-last-newline", "gzip"],
)
def test_a_map_is_the_same_however_it_was_saved(text, save):
    assert parse_map(decode(save(text), "map")).digest == parse_map(text).digest


def test_leading_spaces_are_cells():
    assert drawn("  #\n # \n#  ") == ["..#", ".#.", "#.."]


def spaces_with(*blocks):
    """A map of 37 × 23 with spaces for floor, and each block at its column and row."""
    rows = [" " * 37] * 23
    for x, y, block in blocks:
        for row, letters in enumerate(block, y):
            rows[row] = rows[row][:x] + letters + rows[row][x + len(letters) :]
    return "\n".join(rows) + "\n"


BOX = ["#######", "#     #", "#     #", "#######"]


@pytest.mark.parametrize(
    "blocks",
    [[(16, 10, "#")], [(3, 2, ["##"]), (10, 7, BOX)], [(1, 1, "S"), (10, 7, BOX)], [(0, 0, ["#" * 37])]],
    ids=["post", "two obstacles", "start outside a box", "one wall"],
)
@pytest.mark.parametrize(
    "save", [str, lambda text: text[:-1], lambda text: f"\n{text}\n  \n", lambda text: text.replace("\n", " \n", 1)]
)
def test_spaces_for_floor_reach_the_maps_full_size(blocks, save):
    grid = parse_map(save(spaces_with(*blocks)))
    assert grid.marks.shape == (23, 37)
    assert Region(grid).inside[22, 36]


def test_a_row_that_has_lost_its_spaces_is_refused_and_not_cropped_to():
    text = spaces_with((5, 2, "###"), (16, 3, "#")).replace("#" + " " * 20 + "\n", "#\n")
    with pytest.raises(GridvisionError, match="line 4, column 18: this row has 17 cells, but the map is 37 wide"):
        parse_map(text)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(" " * 20 + row for row in BOX),
        "\n".join(" " * 20 + row.replace(" ", ".") + "  " for row in BOX),
        spaces_with((10, 7, BOX)),
        "mapData: \\multiline: END\n" + "\n".join(BOX).replace("#", "x"),
    ],
    ids=["indented", "with dots", "padded all round", "xpilot"],
)
def test_bodies_start_inside_an_outer_wall_however_wide_the_margin(text):
    assert len(Region(parse_map(text)).all) == 10


def test_spaces_after_a_floor_of_dots_are_no_cells():
    assert drawn("..#  \n...  \n     \n") == ["..#", "..."]


def test_xpilots_own_defaults_hold():
    grid = parse_map("mapData: \\multiline: END\nx_\nEND")
    assert (grid.marks.shape, grid.simplified) == ((100, 100), ("gravity is ignored",))


def test_an_xpilot_option_that_overrides_outlasts_later_ones():
    text = "mapWidth: \\override: 2\nmapWidth: 9\nmapHeight: 5\nmapHeight: 1\ngravity: \\override: 0\n"
    text += "mapData: \\override: \\multiline: END\nx_\nEND\n"
    assert (drawn(text), parse_map(text).simplified) == (["#S"], ())


def test_moving_ai_needs_no_type_and_no_capitals():
    assert drawn("Width 3\nHeight 1\nMap\ngt.") == [".#."]


def test_xpilot_pads_short_rows_and_cuts_long_ones():
    assert drawn(xpilot("x\nxxxxx", 3, 3)) == ["#..", "###", "..."]
    assert drawn(xpilot("x\nx\nx", 1, 2)) == ["#", "#"]


def test_xpilot_blocks_bases_and_open_cells():
    assert drawn(xpilot("xsawq#!\n_0123456789\nX@rdfcA+b", 11, 3)) == ["#######....", "S" * 11, "." * 11]


def test_xpilot_options_come_in_any_order_case_and_spacing():
    text = "# mapWidth: 9\nmotd: \\multiline: Z\nmapHeight: 9\nZ\nMAPDATA:\t\\multiline: T\nx \nT\n"
    assert drawn(text + "map width : 2 # wide\nmapheight:\t1") == ["#."]


@pytest.mark.parametrize("tag", ["End of map", "a:b", "#end", "end#1"])
def test_xpilot_rows_end_at_any_tag(tag):
    assert drawn(xpilot("x\n\nx", 1, 4, tag, "xx: 1")) == ["#", ".", "#", "."]


def test_xpilot_rows_may_end_with_the_file():
    assert drawn(XPILOT.removesuffix("EndOfMapdata\n")) == drawn(XPILOT)


def test_xpilot_features_that_no_world_has_are_listed_once():
    assert parse_map(xpilot("s@r+", 4, 1, more="edgeWrap: yes\ngravity: -0.14")).simplified == (
        "half blocks are treated as full blocks",
        "wormholes are ignored",
        "cannons are ignored",
        "gravity is ignored",
        "the edges do not wrap",
    )
    assert parse_map(xpilot("x_", 2, 1, more="edgeWrap: no\ngravity: 0.0")).simplified == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: the map is empty"),
        (" \n\n", "line 1, column 1: the map is empty"),
        ("###\n#\t#", "line 2, column 2: a tab is not a cell"),
        ("\n###\n##x", "line 3, column 3: 'x' is not a cell"),
        ("###\n##\n###", "line 2, column 3: this row has 2 cells, but the map is 3 wide"),
        ("###\n\n###", "line 2, column 1: this row has 0 cells"),
        (MOVING_AI.replace("OTW.", "OT#."), "line 6, column 3: '#' is not a cell"),
        (MOVING_AI.replace("OTW.", "OTW"), "line 6, column 4: this row has 3 cells"),
        (MOVING_AI.replace("OTW.", "OTW.."), "line 6, column 5: this row has 5 cells"),
        (MOVING_AI.replace("height 2", "height 3"), "line 7, column 1: the header promises 3 rows, but 2 follow"),
        (MOVING_AI.replace("octile", "octile-corner"), "type 'octile-corner' are not supported"),
        (MOVING_AI.replace("octile", "raw"), "type 'raw' are not supported"),
        (MOVING_AI.replace("width 4", "width -4"), "width must be a whole number above 0"),
        (MOVING_AI.replace("map\n", ""), "line 4, column 1: expected type, height, width or map"),
        ("mapWidth: 4\nmapHeight: 2", "needs a line 'mapData"),
        (XPILOT.replace("mapHeight: 2", "mapHeight: two"), "mapHeight must be a whole number"),
        ("." * (MAX_SIDE + 1), "over the limit of 2048 × 2048"),
        (xpilot("x", 10**9, 10**9), "over the limit of 2048 × 2048"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_map_is_refused_with_the_place(text, message):
    with pytest.raises(GridvisionError, match=f"^level.*{message}"):
        parse_map(text, "level")


@given(st.integers(1, 6).flatmap(lambda n: st.lists(st.lists(st.booleans(), min_size=n, max_size=n), min_size=1)))
def test_the_three_formats_agree_on_any_walls(walls):
    height, width = np.shape(walls)

    def rows(signs):
        return "\n".join("".join(signs[wall] for wall in row) for row in walls)

    for text in (rows(".#"), f"height {height}\nwidth {width}\nmap\n{rows('.@')}", xpilot(rows(" x"), width, height)):
        assert parse_map(text).walls.tolist() == walls


@given(st.sampled_from([OURS, MOVING_AI, XPILOT]), st.integers(0, 90), st.integers(0, 9), st.text(max_size=3))
def test_a_damaged_map_is_read_or_refused_and_never_crashes(text, at, cut, put):
    try:
        assert parse_map(text[:at] + put + text[at + cut :], "level").marks.size
    except GridvisionError as error:
        assert str(error).startswith("level")
