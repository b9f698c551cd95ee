"""Two games at once, the what-if panel, the chooser and the window on a run. experiments/windows.py does more."""

import sys
import time
from concurrent.futures import Future
from types import SimpleNamespace

import imageio_ffmpeg
import pygame
import pytest

import scenarios
import viewer
from gridvision import GridvisionError
from tests.known_agents import BACK_OFF, NEVER, rules
from viewer import evolving, theme, watch
from viewer.live import LiveWindow
from viewer.run_progress import standing
from viewer.windows.chooser import choose
from viewer.windows.monitor import show_run

SIZE = (800, 600)
TINY = {"seed": 1, "generations": 3, "settings": {"evolution.population": 6, "world.ticks": 10}, "workers": 1}


def has(pixels, colour):
    return (pixels == colour).all(axis=2).any()


def test_two_games_in_a_video_are_each_as_they_are_alone_and_it_lasts_as_the_longer(run, tmp_path):
    games, shot = (f"{run.path}@0", "xpilot"), {"seed": 5, "size": (320, 120), "speed": 16}
    alone = [watch(each, tmp_path / "one.png", tick=10**6, **shot) for each in games]
    both = watch(games[0], tmp_path / "both.mp4", beside=games[1], **shot | {"speed": 64})
    assert [both.facts, both.beside.facts] == [each.facts for each in alone]
    longer = max(each.facts["ticks"] for each in alone)
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "both.mp4")[0] == both.frames == -(-longer // 64) + 1


def test_changes_are_made_by_mouse_shown_and_taken_back(person):
    @person.does
    def _():
        person.use("What if?")
        yield
        window, before = person.sees, person.pixels(person.sees.frame.layout.games[0])
        cell = window.screen.top_down.camera.rect_of
        person.drag(person.pixel_of(6), cell((11, 11)).center)
        yield
        assert window.what_if.message == "A body cannot be put inside a wall." and not window.replay.changes
        person.use("rule 2")
        person.drag(person.pixel_of(6), cell((5, 20)).center)
        person.press(pygame.K_w)
        person.drag(cell((15, 5)).center, cell((18, 5)).center)
        person.press(pygame.K_b)
        person.use("World")
        yield
        person.drag(window.widgets.controls["force"].area.center, (SIZE[0], 0))
        yield
        now, scenario = window.replay.now, window.replay.scenario
        assert now.tick == 4 and now.places[6].tolist() == [5.5, 20.5] and now.bodies["blind"][6]
        assert window.replay.level.map.walls[5, 14:20].tolist() == [False, True, True, True, True, False]
        assert scenario.world.force == 0.4 and scenario.roles["avatar"] != window.replay.original.roles["avatar"]
        assert has(person.pixels(window.screen.layout.top_down), theme.CHANGED)
        person.press(pygame.K_BACKSPACE)
        yield
        assert (person.pixels(window.frame.layout.games[0]) == before).all()

    settings = {"roles.avatar": rules(NEVER, BACK_OFF), "world.ticks": 20}
    watch("arena", "words.png", follow=6, settings=settings, size=SIZE)  # so the window has its words at once
    watch("arena", follow=6, tick=4, settings=settings, size=SIZE)


def test_the_keys_are_shown_and_the_game_waits_until_a_key_is_pressed(person):
    @person.does
    def _():
        middle = pygame.Rect(0, 0, 300, 300).move_to(center=(400, 300))
        person.post(pygame.KEYDOWN, key=pygame.K_SLASH, mod=pygame.KMOD_LSHIFT, unicode="?")
        yield 3
        assert person.tick == 0 and has(person.pixels(middle), theme.TEXT)
        person.press(pygame.K_ESCAPE)
        yield 2
        assert person.tick == 2

    assert watch("arena", follow="none", size=SIZE).facts["ticks"] >= 2


def test_the_chooser_opens_a_preset_beside_a_run_and_says_why_another_will_not_open(person, run, tmp_path):
    (tmp_path / "good").symlink_to(run.path)
    (tmp_path / "bad").mkdir()
    for name in ("scenario.toml", "run.json"):
        (tmp_path / "bad" / name).write_text("[", encoding="utf-8")
    shown = []

    @person.does
    def _():
        person.use("bad")
        yield 2
        shown.append(person.sees.trouble[:3])
        person.press(pygame.K_DOWN, pygame.K_b)
        person.use("good")
        yield 2
        shown.extend(pane.selection.title for pane in person.sees.panes)

    choose(SIZE, follow="none")
    assert shown == ["bad", "arena", "good"]


def test_the_window_on_a_run_shows_its_curves_and_the_generation_that_is_clicked(person, run):
    folder, shown = Future(), []

    @person.does
    def _():
        yield 2
        folder.set_result(run.path)
        yield 4
        (panel,) = person.sees.curves.values()
        while not (panel.follower.rated[1] and panel.follower.curves.points):
            time.sleep(0.01)
        yield
        assert [list(means) for means, _ in panel.follower.curves.points] == [list(each.means) for each in run.history]
        person.click(person.sees.widgets.controls["curves"].area.midleft)
        yield
        shown.append(person.sees.screen.caption)

    show_run(folder, SIZE)
    assert shown == ["generation 0 of 3"]


def test_a_standing_is_what_score_gives():
    agent = scenarios.load_agent("arena/avatar")
    figures = standing(agent, 3).figures
    assert figures["hunter"] == scenarios.score(agent, against="hunter", episodes=3).headlines["win_rate"].mean()


def test_a_run_without_a_display_goes_on_and_its_log_is_the_same(run, tmp_path, monkeypatch, capfd):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")
    watched = viewer.evolve("xpilot-generational", tmp_path / "run", **TINY)
    assert (watched.path / "log.csv").read_bytes() == (run.path / "log.csv").read_bytes()
    assert "The run goes on" in capfd.readouterr().err


def test_a_run_that_is_refused_takes_its_window_with_it(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with pytest.raises(GridvisionError), LiveWindow() as window:
        scenarios.evolve("nothing", begun=window.begun)
    assert not window.is_open


def test_in_a_notebook_the_curves_grow_under_the_cell(tmp_path, monkeypatch):
    pictures = []
    handle = SimpleNamespace(update=lambda shown: pictures.append(shown._repr_png_()))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None)))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=lambda shown, display_id: handle))
    monkeypatch.setattr(evolving, "REDRAW", -1)
    viewer.evolve("xpilot-generational", tmp_path / "run", **TINY)
    assert len(set(pictures)) == TINY["generations"] + 1 and pictures[0].startswith(b"\x89PNG")
