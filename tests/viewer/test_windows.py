"""`watch` and `play` in a window that nobody sees, worked by key and mouse events through SDL's own queue."""

import csv
import shutil
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pygame
import pytest

import scenarios
from tests.person import FRAME
from viewer import play, theme, watch
from viewer.windows.watch_window import INTERVAL

SIZE = (800, 450)
PEACE = {"roles.animals.controller": "idle"}


def test_pause_step_rewind_and_speed(person):
    @person.does
    def _():
        yield 10
        person.press(pygame.K_SPACE)
        yield 3
        assert person.tick == 10
        before = person.pixels(person.sees.screen.layout.top_down)
        person.press(pygame.K_RIGHT, mod=pygame.KMOD_LSHIFT)
        person.press(pygame.K_LEFT)
        yield
        assert person.tick == 19
        assert (person.pixels(person.sees.screen.layout.top_down) != before).any()
        person.press(pygame.K_r)
        yield 9
        assert person.tick == 10
        np.testing.assert_array_equal(person.pixels(person.sees.screen.layout.top_down), before)
        person.press(pygame.K_HOME, pygame.K_UP, pygame.K_UP, pygame.K_UP, pygame.K_DOWN)
        yield 3
        assert person.tick == 12

    assert watch("arena", size=SIZE).facts["ticks"] == 12


def test_clicking_a_body_shows_its_rays_and_mind(person):
    @person.does
    def _():
        assert not person.sees.screen.layout.mind
        person.click(person.pixel_of(6))
        yield
        assert person.sees.screen.followed == 6
        assert (person.pixels(person.sees.screen.layout.mind) == theme.PANEL).all(axis=2).mean() > 0.3
        person.press(pygame.K_TAB, pygame.K_TAB, pygame.K_TAB)
        yield
        assert person.sees.screen.followed == 1

    watch("arena", follow="none", tick=2, size=SIZE)


def test_wheel_zooms_and_dragging_pans(person):
    @person.does
    def _():
        camera, start = person.sees.screen.top_down.camera, person.pixel_of(6)
        zoom, (x, y) = camera.zoom, camera.frame.center
        person.post(pygame.MOUSEWHEEL, x=0, y=4)
        yield
        assert camera.zoom > 2 * zoom
        before = person.pixel_of(6)
        person.post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1)
        person.post(pygame.MOUSEMOTION, pos=(x + 30, y - 20))
        person.post(pygame.MOUSEBUTTONUP, pos=(x + 30, y - 20), button=1)
        yield
        assert person.pixel_of(6) == (before[0] + 30, before[1] - 20)
        person.press(pygame.K_f)
        yield
        assert person.pixel_of(6) == pytest.approx((x, y), abs=1)
        person.press(pygame.K_0)
        yield
        assert person.pixel_of(6) == start

    watch("arena", follow="avatar", tick=0, size=SIZE)


def test_clicking_the_timeline_jumps(person):
    @person.does
    def _():
        person.click(person.sees.frame.layout.timeline.move(-1, 0).midright)
        yield

    assert watch("room", tick=0, settings={"world.ticks": 50}, size=SIZE).over


def test_resized_window_is_filled(person):
    @person.does
    def _():
        pygame.display.set_mode((1000, 700), pygame.RESIZABLE)
        yield
        assert person.sees.frame.layout.keys.bottom > 680
        assert (person.pixels((800, 450, 200, 200)) == theme.PANEL).all(axis=2).any()

    watch("arena", size=SIZE)


def test_escape_closes_the_window(person):
    @person.does
    def _():
        person.press(pygame.K_ESCAPE)
        yield 50

    assert watch("arena", size=SIZE).facts["ticks"] == 0


@pytest.mark.parametrize(("seed", "last"), [(None, 1), (7, 7)])
def test_games_follow_one_another_unless_a_seed_was_named(person, seed, last):
    @person.does
    def _():
        yield round(INTERVAL / FRAME) + 5

    assert watch("arena", seed=seed, settings={"world.ticks": 2}, size=(160, 120)).seed == last


def test_two_keys_move_through_generations(person, run):
    def shows(generation):
        return person.sees.replay.scenario.roles["ship"].genes == tuple(run.champion(None, generation).genes)

    @person.does
    def _():
        assert shows(1) and person.sees.screen.caption == "generation 1 of 3"
        person.press(pygame.K_RIGHTBRACKET)
        yield
        assert shows(2)
        person.press(pygame.K_LEFTBRACKET, mod=pygame.KMOD_LSHIFT)
        yield
        assert shows(0)
        person.press(pygame.K_RIGHTBRACKET, mod=pygame.KMOD_LSHIFT)
        yield
        assert shows(None) and person.sees.screen.caption.startswith("final")

    watch(f"{run.path}/ship@1", size=SIZE)


def test_run_still_evolving_shows_its_newest_champion_in_each_game(person, run):
    shutil.copytree(run.path, "live")
    live, last = scenarios.Run("live"), run.history[3]
    (live.path / "result.json").unlink()
    live.history.cut(3)

    @person.does
    def _():
        assert person.sees.screen.caption == "generation 2 of 2 so far"
        live.history.extend([last])
        yield round(INTERVAL / FRAME) + 5
        assert person.sees.screen.caption == "generation 3 of 3 so far"

    watch("live", seed=0, speed=16, size=(160, 120))


def test_avatar_walks_on_the_map_and_shoots_at_the_pointer(person):
    @person.does
    def _():
        yield 3
        assert person.tick == 0
        (x, y), start = person.pixel_of(6), person.sees.replay.now.places[6]
        person.click((x, y))
        person.post(pygame.MOUSEMOTION, pos=(x - 300, y), rel=(0, 0))
        yield 2
        person.click((x - 300, y))
        person.hold(pygame.K_w)
        yield 6
        now = person.sees.replay.now
        assert now.places[6][0] == pytest.approx(start[0]) and now.places[6][1] < start[1] - 0.5
        assert now.missiles["vx"].tolist() == pytest.approx([-1], abs=0.01)

    assert play("arena", seed=0, settings=PEACE, size=SIZE) == []


def test_mouse_turns_the_shooter_and_losing_focus_pauses(person):
    @person.does
    def _():
        heading = person.sees.replay.now.bodies["heading"][0]
        person.press(pygame.K_SPACE)
        person.post(pygame.MOUSEMOTION, pos=(0, 0), rel=(100, 0))
        yield 2
        assert (person.sees.replay.now.bodies["heading"][0] - heading) % 360 == pytest.approx(15)
        person.post(pygame.WINDOWFOCUSLOST)
        yield 3
        assert person.tick == 4

    play("room", seed=0, size=SIZE)


def test_ship_thrusts_while_the_button_is_held(person):
    @person.does
    def _():
        person.press(pygame.K_SPACE)
        yield 2
        assert person.sees.replay.now.bodies["vx"][0] == 0
        person.post(pygame.MOUSEBUTTONDOWN, pos=(0, 0), button=1)
        yield 2
        ship = person.sees.replay.now.bodies[0]
        assert ship["vx"] * ship["ahead_x"] + ship["vy"] * ship["ahead_y"] > 0.1

    play("xpilot", seed=0, size=SIZE)


def test_each_finished_game_is_kept_beside_the_agents_and_the_last_is_filmed(person):
    settings = {"world.ticks": 20}

    @person.does
    def _():
        for _game in range(2):
            person.press(pygame.K_RETURN)
            person.hold(pygame.K_SPACE)
            yield 13
            person.press(pygame.K_n)

    returned = play("room", "mine.mp4", seed=4, settings=settings, player="Ada", results="r.csv", size=(320, 240))
    with Path("r.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["player"], row["seed"], row["shots"]) for row in rows] == [("Ada", "4", "5.0"), ("Ada", "5", "5.0")]
    agent = watch("room", "agent.png", seed=5, settings=settings, size=SIZE).results["shooter"]
    assert (returned[1]["agent_fitness"], returned[1]["agent_shots"]) == (agent["fitness"], agent["shots"])
    assert imageio_ffmpeg.count_frames_and_secs("mine.mp4")[0] == 21


def test_the_click_that_starts_a_game_also_aims(person):
    @person.does
    def _():
        x, y = person.pixel_of(6)
        way = -1 if person.sees.replay.now.bodies["ahead_x"][6] > 0 else 1  # behind it
        person.click((x + 300 * way, y))
        yield
        person.click((x + 300 * way, y))
        yield 3
        assert person.sees.replay.now.missiles["vx"].tolist() == pytest.approx([way], abs=0.01)

    play("arena", seed=0, settings=PEACE, size=SIZE)


@pytest.mark.parametrize(("ticks", "heading"), [(400, "You lost a life"), (5, "Time is up for that life")])
def test_the_end_of_a_life_pauses_with_a_notice(person, ticks, heading):
    @person.does
    def _():
        person.press(pygame.K_SPACE)
        person.hold(pygame.K_w)
        yield 12
        assert not person.sees.running and person.sees._notice[0] == heading
        assert person.sees.replay.facts["lives"] == 1 and person.sees.replay.births == [0, person.tick]
        person.press(pygame.K_SPACE)
        yield
        assert person.tick > person.sees.replay.births[-1]

    play("xpilot", seed=0, speed=8, settings={"world.ticks": ticks, "world.map": "room"}, size=(160, 120))


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("xpilot", [("W or ↑", "thrust")]),
        *((name, [("W A S D", "move"), ("↑ ↓", "forward, back")]) for name in ("arena", "room")),
    ],
)
def test_only_keys_that_work_are_offered(person, name, moves):
    @person.does
    def _():
        assert list(person.sees.keys[: len(moves) + 1]) == [*moves, ("Mouse", "aim")]
        assert ("back" in str(person.sees.keys)) == (name != "xpilot")
        yield

    play(name, seed=0, size=(160, 120))


def test_a_window_says_that_it_is_loading(person, monkeypatch):
    shown = []
    monkeypatch.setattr(pygame.display, "update", lambda: shown.append(person.pixels()))
    person.does(lambda: iter([1]))
    watch("xpilot", size=SIZE)
    assert (shown[0] == theme.ACCENT).all(axis=2).any() and tuple(shown[0][0, 0]) == theme.BACKGROUND


def test_a_programs_own_display_is_given_back(person):
    person.does(lambda: iter([1]))
    try:
        theirs = pygame.display.set_mode((200, 100))
        pygame.display.set_caption("theirs")
        theirs.fill("red")
        watch("xpilot", size=SIZE)
        assert pygame.display.get_surface() is theirs
        assert (theirs.get_size(), theirs.get_at((5, 5))) == ((200, 100), pygame.Color("red"))
        assert (pygame.display.get_caption()[0], pygame.key.get_repeat()) == ("theirs", (0, 0))
    finally:
        pygame.display.quit()


def test_a_window_is_titled_with_the_name_given(person, run):
    shutil.copytree(run.path, "first")

    @person.does
    def _():
        assert pygame.display.get_caption()[0] == "gridvision: first/ship"
        yield

    watch("first/ship@1", size=(160, 120))
