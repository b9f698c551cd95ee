import csv

import pytest

from gridvision import GridvisionError
from viewer.windows.results_csv import append_result, check_results


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_games_of_different_worlds_share_a_file(tmp_path):
    path = tmp_path / "results.csv"
    append_result(path, {"player": "Zoë", "fitness": -1.5, "kills": 2})
    append_result(path, {"player": "Al, jr", "fitness": 3, "reached": 1})
    assert rows_of(path) == [
        {"format": "1", "player": "Zoë", "fitness": "-1.5", "kills": "2", "reached": ""},
        {"format": "1", "player": "Al, jr", "fitness": "3", "kills": "", "reached": "1"},
    ]


def test_name_is_never_a_formula(tmp_path):
    append_result(tmp_path / "r.csv", {"player": "=1+1", "fitness": 0, "=2+2": 4})
    assert rows_of(tmp_path / "r.csv") == [{"format": "1", "player": "'=1+1", "fitness": "0", "'=2+2": "4"}]


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_file_saved_by_a_spreadsheet_keeps_its_rows_and_notes(tmp_path, delimiter, encoding):
    path = tmp_path / "r.csv"
    path.write_bytes("format,player,fitness,note\r\n1,Zoë,5,tired".replace(",", delimiter).encode(encoding))
    append_result(path, {"player": "Al", "fitness": 6})
    assert [(row["player"], row["note"]) for row in rows_of(path, delimiter)] == [("Zoë", "tired"), ("Al", "")]


@pytest.mark.parametrize(
    ("text", "message"), [("name,grade\nAl,A\n", "not the header"), ("format,player,fitness\n2,Al,1\n", "newer")]
)
def test_other_files_are_refused_and_left_alone(tmp_path, text, message):
    path = tmp_path / "r.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(GridvisionError, match=message):
        check_results(path)
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("saved", "added"),
    [
        ("Format, Player, Agent Fitness, Fitness\n1, Zoë, 2, 5\n", "1,Al,7,6.5\n"),
        ("Class 3B\n\nformat,player,fitness,agent_fitness\n", "1,Al,6.5,7\n"),
        ("sep=;\nformat;player;fitness;agent_fitness\n1;Zoë;1.234,5;2\n", "1;Al;6,5;7\n"),
        ("\ufeffformat,player,fitness,agent_fitness\n", "1,Al,6.5,7\n"),
    ],
    ids=["headings retyped", "a title", "decimal commas", "byte-order mark"],
)
def test_a_row_is_added_in_the_ways_of_the_file(tmp_path, saved, added):
    (path := tmp_path / "r.csv").write_text(saved, encoding="utf-8")
    append_result(path, {"player": "Al", "fitness": 6.5, "agent_fitness": 7})
    assert path.read_text(encoding="utf-8") == saved + added
