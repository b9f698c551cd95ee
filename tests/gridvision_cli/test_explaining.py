import pytest
from typer.testing import CliRunner

from gridvision_cli.entry import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_explain_writes_a_file_that_trail_draws(run, tmp_path):
    assert "RT = [" in run("explain arena/avatar --no-trials --out mine.toml").stdout
    run("trail mine.toml --seed 3 --set world.ticks=20 --out trail.png")
    assert (tmp_path / "trail.png").read_bytes().startswith(b"\x89PNG")


def test_course_takes_a_course_of_ones_own(run, tmp_path):
    (tmp_path / "short.toml").write_text('map = "room"\npath = [[0, 1, 5], [8, 9, 5]]', encoding="utf-8")
    run("course arena/animals --course short.toml --out course.png")
    assert (tmp_path / "course.png").read_bytes().startswith(b"\x89PNG")


def test_the_papers_presets_are_listed(run):
    listed = run("list").stdout
    assert "Figure 2" in listed
    assert "Figure 3" in listed
