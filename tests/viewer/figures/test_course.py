import imageio_ffmpeg
import numpy as np
import pytest
from matplotlib.colors import to_rgb

import viewer
from scenarios import Agent, load_scenario
from scenarios.behaviour.course import load_course
from scenarios.behaviour.movie import record
from tests.tiny_runs import tiny_run
from viewer.figures.course import CourseFigure, Cursor
from viewer.figures.showing import frames_of
from viewer.figures.timelines import ABLE, ACTIVE
from viewer.figures.trails import trail_figure

COURSE = """
map = "room"
path = [[0, 1, 5], [8, 9, 5]]
[[thing]]
kind = "avatar"
path = [[3, 9, 4], [5, 9, 6]]
"""
OWN = """
import numpy as np
from gridvision import Bars, Controller, Strip

def act(params, memory, view, action):
    memory[0] += 1

def mind(params, memory):
    count = int(memory[0])
    return [Strip("$grows{$", np.arange(count))] + [Bars("Sometimes", ["a"], np.ones(1), 0)] * (count % 2)

own = Controller(act, memory=1, mind=mind)
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "short.toml").write_text(COURSE, encoding="utf-8")
    return tmp_path / "short.toml"


def sheet_of(file, agent):
    return CourseFigure(record(load_course(file), agent), agent)


def titles(sheet):
    return [axes.get_title("left") for axes in sheet.rows]


def test_bands_show_where_a_rule_was_active_and_where_it_could_have_been(file):
    rules = [{"action": "shoot", "importance": 6, "colours": {"foe": 1}}, {"action": "null", "threshold": -1}]
    sheet = sheet_of(file, Agent(load_scenario("arena", {"roles.animals.rule": rules}), "animals"))
    image = frames_of(sheet.figure, lambda frame: ())(0) / 255

    def colour(row, frame):
        x, y = sheet.rows[row].transData.transform((frame, 1))
        return pytest.approx(tuple(image[len(image) - round(y), round(x)]), abs=0.01)

    assert titles(sheet)[1].startswith("1. Shoot: I = 6")
    assert [colour(1, 1), colour(1, 3)] == [to_rgb("white"), to_rgb(ACTIVE)]
    assert [colour(2, 1), colour(2, 3)] == [to_rgb(ACTIVE), to_rgb(ABLE)]


@pytest.mark.parametrize(
    ("preset", "role", "controller", "rows"),
    [
        ("room", "shooter", "cyclic", ["Movie: the picture", "Blocks read", "Instructions run", "Actions"]),
        ("arena", "avatar", "cyclic", ["Arcs read", "Instructions run", "Actions"]),
        ("room", "shooter", "elman", ["Movie: the picture", "Inputs", "Hidden units", "Outputs", "Actions"]),
        ("xpilot", "ship", "perceptron", ["Inputs", "Outputs", "Actions"]),
    ],
)
def test_each_kind_of_mind_gets_its_rows_and_plays(file, preset, role, controller, rows):
    scenario = load_scenario(preset, {f"roles.{role}.controller": controller})
    genome = scenario.controllers[role].genome
    genes = np.random.default_rng(0).uniform(genome.low, genome.high, genome.size)
    sheet = sheet_of(file, Agent.of(scenario, role, genes if genome.kind == "reals" else genes.round()))
    assert [title[: len(row)] for title, row in zip(titles(sheet)[1:], rows, strict=True)] == rows
    draw = frames_of(sheet.figure, Cursor(sheet).pose)
    first = draw(0)
    assert (draw(4) != first).any()
    assert (draw(0) == first).all()


def test_a_users_mind_may_change_its_panels_from_frame_to_frame(file, tmp_path):
    (tmp_path / "own.py").write_text(OWN, encoding="utf-8")
    sheet = sheet_of(
        file, Agent(load_scenario("arena", {"roles.avatar.controller": f"{tmp_path}/own.py:own"}), "avatar")
    )
    assert titles(sheet)[1:] == ["Sometimes: a", "$grows{$", "Actions"]
    assert frames_of(sheet.figure, lambda frame: ())(0).std() > 0


def test_the_video_has_a_frame_for_each_of_the_courses(file, tmp_path):
    viewer.course(out=tmp_path / "movie.mp4", file=file)
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "movie.mp4")[0] == 9


def test_the_movie_is_saved_as_data(file, tmp_path):
    viewer.course(out=tmp_path / "movie.npz", file=file)
    with np.load(tmp_path / "movie.npz") as saved:
        assert (saved["format"], saved["role"]) == (1, "animals")
        np.testing.assert_array_equal(saved["kinds"], record(load_course(file)).kinds)


def test_the_figure_is_titled_with_the_name_given(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_run("first", generations=0)
    shown = []
    monkeypatch.setattr("viewer.figures.course.save_figure", lambda figure, out: shown.append(figure.axes[0]))
    viewer.course("first/ship", "course.png", file=file)
    assert shown[0].get_title("left") == "The course, with first/ship"
    assert trail_figure("first/ship").axes[0].get_title("left").startswith("first/ship")
