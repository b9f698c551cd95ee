import numpy as np
import pytest

from gridvision import GridvisionError, Kind
from scenarios import Agent, load_scenario
from scenarios.behaviour.course import MAX_THINGS, load_course
from scenarios.behaviour.movie import record

PATH = 'map = "room"\npath = [[0, 1, 5], [8, 9, 5]]\n'  # the room is 12 × 12, with its walls
THING = PATH + '[[thing]]\nkind = "avatar"\n'


@pytest.fixture
def course(tmp_path):
    def course(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return load_course(tmp_path / "mine.toml")

    return course


def agent(preset, role, **fields):
    return Agent(load_scenario(preset, {f"roles.{role}": fields}), role)


def test_the_standard_movie_has_250_frames_and_every_kind():
    movie = record(load_course())
    assert movie.kinds.shape == (250, 68)
    assert set(movie.kinds.ravel()) == set(Kind)


def test_a_thing_straight_below_the_dummy_is_on_pixel_0(course):
    movie = record(course(THING + "at = [5, 8]"))
    assert np.flatnonzero(movie.kinds[:, 0] == Kind.FOE).tolist() == [4]
    assert movie.distances[4, 0] == 3


def test_the_last_of_as_many_things_as_are_allowed_is_seen_as_it_is_alone(course):
    path, animal = 'map = "arena"\npath = [[0, 16, 20], [8, 24, 20]]\n', '[[thing]]\nkind = "animal"\nat = [20, 16]\n'
    avatar = '[[thing]]\nkind = "avatar"\nat = [20, 23]\n'
    few, many = (record(course(path + animal * count + avatar)) for count in (1, MAX_THINGS - 1))
    assert {Kind.FRIEND, Kind.FOE} <= set(few.kinds.ravel())
    assert np.array_equal(many.kinds, few.kinds)


def test_a_thing_is_there_only_along_its_path_unless_it_repeats(course):
    once, again = (course(THING + "path = [[2, 3, 3], [4, 5, 3]]\n" + more) for more in ("", "repeat = true"))
    np.testing.assert_array_equal(once.things[0].places[:6, 0], [np.nan, np.nan, 3.5, 4.5, 5.5, np.nan])
    np.testing.assert_array_equal(again.things[0].places[:6, 0], [np.nan, np.nan, 3.5, 4.5, 3.5, 4.5])


def test_the_avatar_sees_the_same_movie_with_friend_and_foe_swapped():
    animal = record(load_course())
    avatar = record(load_course(), agent("arena", "avatar", controller="idle"))
    np.testing.assert_array_equal(avatar.distances, animal.distances)
    # Where two things share a cell, each side sees its foe's.
    assert np.mean(np.array([0, 1, 4, 5, 2, 3])[avatar.kinds] == animal.kinds) > 0.999


def test_a_rule_shoots_in_the_frames_that_show_a_foe_once_it_has_reloaded():
    movie = record(load_course(), agent("arena", "animals", rule=[{"action": "shoot", "colours": {"foe": 1}}]))
    expected = []
    for frame in np.flatnonzero((movie.kinds == Kind.FOE).any(axis=1)):
        if not expected or frame - expected[-1] >= 6:  # 12 ticks, thinking on every second one
            expected.append(frame)
    assert np.flatnonzero(movie.actions["shoot"]).tolist() == expected


def test_a_room_agent_sees_the_course_in_its_picture(course):
    shooter = agent("room", "shooter", controller="idle")
    empty, met = (record(course(text), shooter).pictures for text in (PATH, THING + "at = [10, 5]"))
    assert met[6, 60, 80] < empty[6, 60, 80] / 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('map = "room"', "mine.toml: path: is missing"),
        ("format = 2\n" + PATH, "format 2"),
        (PATH.replace("room", "nowhere.map"), "mine.toml: map: there is no file"),
        (PATH.replace("9, 5", "17, 5"), r"path: is in a wall or off the 12 × 12 map at frame 5, in cell \[11, 5\]"),
        (PATH.replace("[8,", "[0,"), "increasing frames"),
        (PATH.replace("[8,", "[10000,"), "end before frame 10,000"),
        (THING, "thing.1.at: a thing needs this or a path"),
        (THING + "at = [-40, 3]", "thing.1.at: is in a wall or off"),
        (THING.replace("avatar", "dragon") + "at = [3, 3]", "thing.1.kind: must be one of animal, avatar"),
        (PATH + '[[thing]]\nkind = "animal"\nat = [3, 3]\n' * 100, "the limit on this map is 99"),
    ],
)
def test_a_bad_course_is_refused_with_its_file_and_key(course, text, message):
    with pytest.raises(GridvisionError, match=message):
        course(text)
