"""`watch` and `play` on a machine with no display."""

import base64
import re
import sys
from types import SimpleNamespace

import imageio_ffmpeg
import pygame
import pytest
from typer.testing import CliRunner

import scenarios
from gridvision import GridvisionError
from gridvision_cli.entry import app
from viewer import play, theme, watch

SMALL = (287, 217)
SHORT = {"world.ticks": 12}


@pytest.fixture(autouse=True)
def no_display(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("agent", "options"),
    [
        ("arena/avatar", {"against": "arena/animals"}),
        ("room/shooter", {"scenario": "room-pillars"}),
        ("xpilot/ship", {"blind": True}),
    ],
)
def test_what_is_watched_is_what_was_scored(agent, options):
    score = scenarios.score(agent, episodes=3, workers=1, **options)
    seen = watch(agent, "game.mp4", seed=score.seeds[2], size=SMALL, speed=64, **options)
    assert seen.facts == {name: values[2] for name, values in score.facts.items()}
    assert seen.results[score.role]["fitness"] == score.fitnesses[2]


@pytest.mark.parametrize(
    ("options", "frames"), [({}, 13), ({"speed": 0.5}, 25), ({"speed": 5}, 4), ({"tick": 3, "until": 3}, 1)]
)
def test_video_has_a_frame_for_each_tick_at_its_speed(options, frames):
    seen = watch("arena", "new/game.mp4", settings=SHORT, size=SMALL, **options)
    assert seen.frames == imageio_ffmpeg.count_frames_and_secs("new/game.mp4")[0] == frames


def test_command_writes_a_picture_of_walls_and_bodies():
    words = ["watch", "arena", "--out", "a.png", "--size", "287x217", "--follow", "Avatar", "--set", "world.ticks=9"]
    result = CliRunner().invoke(app, words)
    assert "Wrote a.png: 1 frame of seed 0." in result.stdout and "avatar: " in result.stdout
    pixels = pygame.surfarray.array3d(pygame.image.load("a.png"))
    assert pixels.shape == (*SMALL, 3)
    assert all((pixels == colour).all(axis=2).any() for colour in (theme.WALL, *theme.ROLES[:2]))


@pytest.mark.parametrize(("show", "advice"), [(watch, "--out FILE"), (play, "need one to play.*watch and --out")])
def test_asking_for_a_window_says_what_to_do(show, advice):
    with pytest.raises(GridvisionError, match=f"no display.*{advice}"):
        show("arena")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "a.avi"}, r"a\.avi: the name must end in \.mp4"),
        ({"size": (0, 500)}, "size: each side"),
        ({"speed": float("nan")}, "speed: must be"),
        ({"seed": -1}, "seed: must be"),
        ({"tick": 9, "until": 3}, "until: must be 9 or more"),
        ({"follow": "avtar"}, "Did you mean avatar"),
        ({"follow": 7}, "from 0 to 6"),
        ({"generation": 3}, "only a run"),
        ({"against": "arena/avatar"}, "one agent"),
    ],
)
def test_bad_request_is_refused_and_writes_nothing(options, message, tmp_path):
    with pytest.raises(GridvisionError, match=message):
        watch("arena", **{"out": "a.mp4"} | options)
    assert not list(tmp_path.iterdir())


def test_notebook_gets_the_game_inline(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=object())))
    page = watch("arena", settings=SHORT, size=SMALL)._repr_html_()
    assert not list(tmp_path.iterdir())
    (tmp_path / "shown.mp4").write_bytes(base64.b64decode(re.search(r'<video .*base64,([^"]+)"', page)[1]))
    assert imageio_ffmpeg.count_frames_and_secs("shown.mp4")[0] == 13


def test_play_with_no_display_films_an_agent_and_keeps_no_result(tmp_path):
    assert play("room", "game.mp4", settings=SHORT, size=SMALL) == []
    assert imageio_ffmpeg.count_frames_and_secs("game.mp4")[0] == 13
    assert [path.name for path in tmp_path.iterdir()] == ["game.mp4"]


def test_person_cannot_be_six_animals():
    with pytest.raises(GridvisionError, match="only one body"):
        play("arena/avatar")
