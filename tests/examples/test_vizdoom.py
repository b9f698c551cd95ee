import importlib.util
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import scenarios
from gridvision.sight import picture
from gridvision.worlds import room

FOLDER = Path(__file__).parents[2] / "examples" / "vizdoom"


def imported(name):
    spec = importlib.util.spec_from_file_location(name, FOLDER / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


doom_room = imported("doom_room")


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setitem(sys.modules, "doom_room", doom_room)
    return imported("play")


@pytest.fixture(scope="module")
def champion(tmp_path_factory):
    return str(scenarios.export("room/shooter", "python", tmp_path_factory.mktemp("champion"), steps=1)[0])


def lumps_of(wad):
    magic, count, start = struct.unpack_from("<4sii", wad)
    assert (magic, len(wad)) == (b"PWAD", start + 16 * count)
    entries = struct.iter_unpack("<ii8s", wad[start:])
    return {name.rstrip(b"\0").decode(): wad[place : place + size] for place, size, name in entries}


class FrozenGame:
    """Stands in for ViZDoom: it shows one frame, and keeps the buttons pressed."""

    def __init__(self, pixels):
        self.pixels, self.pressed = pixels, []

    def set_seed(self, seed): ...
    def new_episode(self): ...
    def get_available_game_variables(self):
        return ["kills"]

    def get_game_variable(self, variable):
        return 3.0

    def is_episode_finished(self):
        return len(self.pressed) == 5

    def get_state(self):
        return SimpleNamespace(screen_buffer=self.pixels)

    def make_action(self, buttons):
        self.pressed.append(buttons)


def test_the_level_is_painted_in_the_rooms_own_colours():
    lumps = lumps_of(doom_room.room_wad())
    palette = np.frombuffer(lumps["PLAYPAL"], np.uint8).reshape(-1, 3)
    surfaces = {"CEILING": picture.CEILING, "WALL": picture.WALL, "SHADED": picture.SHADED_WALL, "FLOOR": picture.FLOOR}
    for name, surface in surfaces.items():
        assert (palette[list(lumps[name])] == picture.PALETTE[surface, :3]).all()
    assert (palette[lumps["FOESA0"][-3]] == picture.PALETTE[picture.FOE, :3]).all()


def test_the_level_has_the_rooms_own_sizes_and_speeds():
    heights = np.array([doom_room.WALL_HEIGHT, doom_room.EYE_HEIGHT, doom_room.BODY_HEIGHT])
    assert 1.2 * heights * room.UNIT == pytest.approx([room.WALL_HEIGHT, room.EYE_HEIGHT, room.BODY_HEIGHT])
    sizes = np.array([doom_room.RADIUS, doom_room.TOP_SPEED, doom_room.SIDE])
    open_cells = (~scenarios.load_scenario("room").levels[0].map.walls.astype(bool)).sum()
    assert sizes * room.UNIT == pytest.approx([room.RADIUS, room.TOP_SPEED, open_cells**0.5])
    assert (room.Room().ticks, room.MAX_TURN) == (doom_room.TICS, doom_room.MAX_TURN)


def test_buttons_keep_to_the_rooms_limits():
    forward, strafe, turn, shoot = doom_room.buttons(1, -1, 50, 0.01)
    assert np.hypot(forward, strafe) == pytest.approx(doom_room.FULL_EFFORT)
    assert (turn, shoot) == (10, 1)
    assert doom_room.buttons(0.5, 0, -50, -1) == [doom_room.FULL_EFFORT / 2, 0, -10, 0]


def test_a_blindfolded_agent_acts_as_if_it_faced_a_plain_wall(play, champion):
    exported = play.load(champion)
    shape = (240, 320, exported.BYTES_PER_PIXEL)
    blindfolded, facing_wall = FrozenGame(None), FrozenGame(np.full(shape, 140, np.uint8))
    assert play.kills_in_episode(blindfolded, exported, 0, blind=True) == 3
    play.kills_in_episode(facing_wall, exported, 0, blind=False)
    assert blindfolded.pressed == facing_wall.pressed


def test_an_agent_that_reads_no_picture_is_refused(play, tmp_path):
    source, *_ = scenarios.export("xpilot/ship", "python", tmp_path, steps=1)
    with pytest.raises(SystemExit, match="does not read a picture"):
        play.load(str(source))


def test_the_champion_kills_by_sight_in_vizdoom_and_leaves_no_files(play, champion, tmp_path, monkeypatch):
    if not hasattr(pytest.importorskip("vizdoom"), "DoomGame"):
        pytest.skip("only the example's own folder is called vizdoom")
    monkeypatch.chdir(tmp_path)
    exported = play.load(champion)
    with doom_room.open_room(colour=exported.BYTES_PER_PIXEL == 3) as game:
        sighted, blindfolded = (play.kills_in_episode(game, exported, 0, blind) for blind in (False, True))
    assert sighted >= max(2 * blindfolded, 2)
    assert not list(tmp_path.iterdir())
