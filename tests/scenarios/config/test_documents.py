import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvision import GridvisionError
from scenarios.config.documents import check_format, parse_table, parse_value

PIECES = st.sampled_from(["{", "}", "[", "]", '"', "a", " = ", ":", ",", ".", "1", "\n", "nan", "\\", "é"])


@given(st.lists(PIECES, max_size=12).map("".join))
def test_any_text_gives_a_table_or_our_own_error(text):
    try:
        assert isinstance(parse_table(text, "file"), dict)
    except GridvisionError as error:
        assert str(error).startswith("file: ")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1\nb = text", "is not valid TOML.*line 2"),
        ('{"a": 1,\n"b": }', "is not valid JSON.*line 2"),
        ('{"a": 1, "a": 2}', "is not valid JSON: the key 'a' is given twice"),
        ("a = " + "[" * 20 + "]" * 20, "is nested deeper than the limit of 16"),
        ("a = " + "[" * 100_000, "is nested deeper than the limit of 16"),
        ('{"a":' * 100_000, "is nested deeper than the limit of 16"),
        ("a = " + "9" * 100_000, "is not valid TOML"),
        ("a =\xa01", "is not valid TOML.*no-break spaces"),
        ("```toml\na = 1\n```", "is not valid TOML.*line 1.*\\n    ```toml"),
        ('// mine\n{"a": 1}', "is not valid TOML.*line 1.*\\n    // mine"),
        ('{"a": 1,\n}', "is not valid JSON.*line [12]"),
    ],
    ids=[
        "TOML",
        "JSON",
        "repeated",
        "deep",
        "bottomless TOML",
        "bottomless JSON",
        "endless number",
        "pasted",
        "fenced",
        "commented",
        "trailing comma",
    ],
)
def test_a_bad_document_is_refused_with_the_cause(text, message):
    with pytest.raises(GridvisionError, match=f"file: {message}"):
        parse_table(text, "file")


@pytest.mark.parametrize(
    ("line", "right"),
    [
        (r'map = "C:\Users\me\a.txt"', 'map = "C:/Users/me/a.txt"'),
        (r'map = "maps\test.txt"', 'map = "maps/test.txt"'),
        (r'"world.map" = ["room", "maps\new.txt"]', '"world.map" = ["room", "maps/new.txt"]'),
        (r'controller = "code\reflex.py:reflex"', 'controller = "code/reflex.py:reflex"'),
        (r'{"map": "C:\Users\a.txt"}', '{"map": "C:/Users/a.txt"}'),
        (r'{"map": "maps\test.txt"}', '{"map": "maps/test.txt"}'),
    ],
)
def test_a_path_with_backslashes_is_shown_with_how_to_write_it(line, right):
    with pytest.raises(GridvisionError, match="line 2") as refusal:
        parse_table(f"\n{line}\n", "file")
    _, shown, _, cured = str(refusal.value).splitlines()
    assert (shown.strip(), cured.strip()) == (line, right)
    parse_table(right, "file")


@pytest.mark.parametrize(
    "line", ["extends = “arena”", "rate = .05", "seed: 1", "on = True", "{'role': 'ship'}", "a = ["]
)
def test_a_line_that_does_not_parse_is_shown(line):
    with pytest.raises(GridvisionError, match="is not valid") as refusal:
        parse_table(f"\n{line}\n", "file")
    assert str(refusal.value).splitlines()[1:] == [f"    {line}"]


def test_an_escape_in_text_that_names_no_file_is_meant():
    assert parse_table(r'description = "one\ttwo"', "file") == {"description": "one\ttwo"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("200", 200),
        ("0.5", 0.5),
        ("true", True),
        ("hall-of-fame", "hall-of-fame"),
        ('"200"', "200"),
        ("C:\\my maps\\a.map", "C:\\my maps\\a.map"),
        ("[room, pillars]", ["room", "pillars"]),
        ('{ name = "x", k = 2 }', {"name": "x", "k": 2}),
    ],
)
def test_text_needs_no_quotes_on_the_command_line(text, value):
    assert parse_value(text) == value


@pytest.mark.parametrize("version", [3, 0, "1", True, [1]])
def test_a_format_that_is_newer_or_no_number_is_refused(version):
    with pytest.raises(GridvisionError, match="reads up to format 2" if version in (3, 0) else "must be a number"):
        check_format({"format": version}, 2, "file")
