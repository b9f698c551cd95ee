"""The viewer in the dungeon: generated levels, a memory of places, and a person's game under fair play."""

import numpy as np
import pygame
import pytest

from gridvision import PLACES, PlaceMap
from gridvision.places import SEARCHED, WALL
from scenarios import load_scenario
from scenarios.play.lineups import lineup
from viewer import play, theme, watch
from viewer.changes import FIXED_LEVEL, MoveBody, PaintWalls, SetSetting, read_changes
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.gauges import gauges_of
from viewer.drawing.screen import Screen
from viewer.replay import Replay
from viewer.what_if import WhatIf
from viewer.windows.sliders import sliders_of, values_of

PLAYER, SIZE = 3, (480, 360)
EXPLORERS = {"roles.guards": {"controller": "explorer"}}  # who play the same, whatever the bundled champion becomes


def drawn(replay, screen):
    surface = pygame.Surface((800, 600), 0, 32)
    FrameRenderer([screen]).draw(surface, [replay], notice=[" "])  # in place of a verdict, which would hide more
    return pygame.surfarray.array3d(surface)


def shows(pixels, screen, place, colour):
    x, y = screen.top_down.camera.to_screen(place).astype(int)
    return (pixels[x - 8 : x + 9, y - 8 : y + 9] == colour).all(axis=2).any()


def test_a_place_map_is_in_the_levels_own_cells_though_the_record_wraps():
    replay = Replay(lineup("dungeon", {"world.map": "generated:caves:150x100#0", **EXPLORERS}), 0)
    walls, beyond = replay.level.map.walls, 0
    for tick in range(20, 200, 20):
        replay.seek(tick)
        (panel,), (x, y) = replay.mind(0), replay.now.places[0]
        rows, columns = np.nonzero(panel.cells == SEARCHED)
        assert not walls[rows + panel.corner[1], columns + panel.corner[0]].any()
        assert panel.at(int(x), int(y)) == SEARCHED and np.hypot(*(panel.route[0] - np.array([x, y]))) < 5
        assert (np.abs(np.diff(panel.route, axis=0)).sum(axis=1) == 1).all()
        assert panel.steps > len(panel.route) or panel.route[-1] == panel.goal
        beyond += max(x, y) > 64
    assert beyond and (panel.cells == WALL).any()
    assert PlaceMap.of(np.zeros(1, PLACES)[0]).goal is None


def test_the_followed_guards_route_is_drawn_in_another_colour_while_it_chases():
    replay, screen, colours = Replay(lineup("dungeon"), 0), Screen(0), {}
    while len(colours) < 2 and not replay.now.over:
        replay.seek(replay.now.tick + 10)
        for body in range(3):
            panel = replay.mind(body)[0]
            if panel.goal and panel.chasing not in colours and replay.now.bodies["health"][body] > 0:
                screen.followed = body
                pixels, frame = drawn(replay, screen), screen.layout.top_down
                on_map = pixels[frame.left : frame.right, frame.top : frame.bottom]
                colours[panel.chasing] = (on_map == theme.CHASE).all(axis=2).any()
    assert colours == {False: False, True: True}


def test_the_next_game_has_a_new_level_and_leaves_painted_walls_behind(person):
    @person.does
    def _():
        first = person.sees.replay.level.map.walls
        person.press(pygame.K_x)
        yield 2
        for y, x in np.argwhere(first[1:-1, 1:-1])[:2] + 1:
            person.click(person.sees.screen.top_down.camera.rect_of((x, y)).center)
            yield 2
        assert (person.sees.replay.level.map.walls != first).sum() == 2
        person.press(pygame.K_n)
        yield 2
        replay, camera = person.sees.replay, person.sees.screen.top_down.camera
        assert not replay.changes and replay.level.map.name == "generated:rooms:48x30#8"
        y, x = np.argwhere(replay.level.map.walls & ~first)[0]
        assert tuple(person.pixels()[camera.rect_of((x, y)).center]) == theme.WALL

    watch("dungeon", seed=7, tick=4, follow="none", settings={"world.map": "generated:rooms:48x30"}, size=(800, 600))


@pytest.mark.parametrize("painted", [False, True])
def test_saving_fixes_a_generated_level_as_a_map(painted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    what_if = WhatIf(Replay(lineup("dungeon"), 22))
    y, x = np.argwhere(what_if.replay.level.map.walls[1:-1, 1:-1])[0].tolist()
    erase = PaintWalls(cells=((x + 1, y + 1),), wall=False, map=22)
    what_if.make(erase if painted else SetSetting(key="roles.guards.reaction", value=9))
    saved = what_if.save()
    assert FIXED_LEVEL in saved.changed
    original, (seed, changes) = saved.folder / "original/scenario.toml", read_changes(saved.folder / "changes.json")
    fixed = load_scenario(saved.folder / "scenario.toml")
    assert (fixed.levels.of(0).map.marks == what_if.replay.level.map.marks).all()
    games = what_if.replay, Replay(fixed, seed), Replay(load_scenario(original), seed, changes=changes)
    for game in games:
        game.seek(60)
    assert len({game.now.places.tobytes() for game in games}) == 1


def test_fair_play_has_sliders_and_a_sleeper_is_shown_asleep_until_it_sees_a_foe():
    what_if, screen = WhatIf(Replay(lineup("dungeon", {"roles.player": {"controller": "idle"}}), 0)), Screen(None)
    scales = {each.key: each.scale for each in sliders_of(what_if.replay.world)}
    assert all(scales[f"roles.guards.{key}"] for key in ("reaction", "hearing", "handicap"))
    assert scales["roles.guards.asleep"] is None
    awake = drawn(what_if.replay, screen)
    what_if.make(SetSetting(key="roles.guards.handicap", value=1.0))
    assert values_of(what_if.replay.world)["roles.guards.reaction"] == 5
    assert "asleep to true" in what_if.make(SetSetting(key="roles.guards.asleep", value=True))
    beside = what_if.replay.now.places[0] + (1.6, -0.6)
    assert shows(drawn(what_if.replay, screen), screen, beside, theme.TEXT)
    assert not shows(awake, screen, beside, theme.TEXT)
    what_if.make(MoveBody(role="player", cell=open_cell_beside(what_if.replay, 0)))
    what_if.replay.seek(4)
    assert not what_if.replay.now.asleep[0]


def open_cell_beside(replay, body):
    x, y = replay.now.places[body].astype(int).tolist()
    return next(cell for cell in ((x + 1, y), (x - 1, y), (x, y + 1)) if not replay.level.map.walls[cell[::-1]])


def test_a_guard_shows_only_while_the_player_sees_it_and_at_the_end():
    replay = Replay(
        lineup("dungeon", {**EXPLORERS, "world.roles.guards.damage": 0, "world.ticks": 240}), 0, puppet="player"
    )
    screen, sightings = Screen(PLAYER, mind=False), set()
    while not replay.now.over:
        replay.play((0, 0, 0, 0))
        met = replay.clear_sight(PLAYER).bodies_met(replay.now, PLAYER)
        if (met.any(), replay.now.over) not in sightings:
            sightings.add((met.any(), replay.now.over))
            pixels = drawn(replay, screen)
            shown = [shows(pixels, screen, place, theme.ROLES[0]) for place in replay.now.places[:3]]
            assert shown == (met[:3] | replay.now.over).tolist()
    assert {(False, False), (True, False)} < sightings


def test_the_bodies_that_rays_meet_are_the_foes_that_the_engine_says_are_in_sight():
    replay, seen = Replay(lineup("dungeon", {"world.roles.player.health": 99}), 1), 0
    for tick in range(300):
        replay.seek(tick)
        if replay.now.bodies["thinks"][PLAYER] and not replay.now.over:
            met = replay.sight(PLAYER, replay.now).bodies_met(replay.now, PLAYER)
            assert met.any() == replay.now.bodies["sees_foe"][PLAYER]
            seen += met.any()
    assert seen > 10


def test_keys_move_on_the_map_while_the_body_turns_to_the_pointer(person):
    @person.does
    def _():
        start, (x, y) = person.sees.replay.now.places[PLAYER], person.pixel_of(PLAYER)
        behind = -100 * person.sees.replay.now.bodies["ahead_x"][PLAYER]
        person.click((x + behind, y + 1))
        person.hold(pygame.K_d)
        yield 7
        dx, dy = person.sees.replay.now.places[PLAYER] - start
        assert dx > 0.5 and dy == pytest.approx(0, abs=1e-6)

    play("dungeon", seed=0, settings={"world.map": "arena"}, size=SIZE)


def ambush(person, fights, weapon):
    """Stand still, and if a guard is in sight, point at it and hold the trigger."""
    person.press(pygame.K_RETURN)
    yield
    if fights:
        person.hold(pygame.K_SPACE)
    while not (replay := person.sees.replay).now.over:
        weapon.add(gauges_of(replay, PLAYER)[0].reading)
        if len(seen := np.flatnonzero(replay.clear_sight(PLAYER).bodies_met(replay.now, PLAYER))):
            person.post(pygame.MOUSEMOTION, pos=person.pixel_of(seen[0]), rel=(0, 0))
        yield


@pytest.mark.parametrize(("fights", "verdict", "rate"), [(True, "You won", 1), (False, "You lost: the guards won", 0)])
def test_a_person_can_win_and_lose(person, fights, verdict, rate):
    weapon = set()

    @person.does
    def _():
        yield from ambush(person, fights, weapon)
        assert person.sees._notice[0] == verdict

    easy = {**EXPLORERS, "world.roles.guards.handicap": 1.0} if fights else {}
    (row,) = play("dungeon", seed=0, settings=easy, speed=2, size=(240, 200))
    assert (row["role"], row["view"], row["win_rate"]) == ("player", "sight", rate)
    assert weapon >= {"no foe in sight", "taking aim", "reloading" if fights else "ready"}
