import signal
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import psutil
import pytest

import scenarios
from gridvision import GridvisionError, colour, face, retina

if sys.platform != "linux":
    pytest.skip("the Quake II example is for Linux", allow_module_level=True)

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2] / "experiments")
    import quake_engine  # noqa: I001 (it puts the example on the path)
    import fetching
    import play
    import seeing
    import yamagi

NO_NETWORK = ["unshare", "--map-current-user", "--net"]
STANDING = yamagi.Pose(2, 5, 0), yamagi.Pose(6, 5, 0)
IDLE = (0, 0, 0, 0), (0, 0, 0), STANDING[1]


@pytest.fixture(scope="module")
def quake():
    if not (engine := fetching.find()):
        pytest.skip("Yamagi Quake II is missing: python examples/quake2/play.py --get-engine")
    can_isolate = not subprocess.run(["env", *NO_NETWORK, "true"], capture_output=True).returncode
    with yamagi.Quake(engine, scenarios.load_scenario("room-quake"), NO_NETWORK if can_isolate else ()) as quake:
        yield quake


def test_without_the_engine_the_example_says_how_to_get_it(tmp_path):
    with pytest.raises(SystemExit, match=r"(?s)needs Yamagi Quake II.*--get-engine"):
        play.main(["--engine", str(tmp_path)])


def test_an_agent_of_another_world_is_refused():
    with pytest.raises(GridvisionError, match="xpilot/ship is not an agent of the room"):
        play.as_module(scenarios.load_agent("xpilot/ship"))


def test_only_an_empty_room_is_built():
    boxes = [yamagi.box_of(scenarios.load_scenario(name)) for name in ("room-quake", "room", "room-pillars")]
    assert boxes == [(1, 1, 9, 9), (1, 1, 11, 11), None]


def test_senses_read_from_pixels_equal_those_at_home():
    room, kinds_alike, ratios = scenarios.load_scenario("room"), [], []
    for seed in range(12):
        game = room.start(seed, puppets=["shooter"])
        shooter, enemy = game.state.bodies
        face(shooter, np.degrees(np.arctan2(enemy.y - shooter.y, enemy.x - shooter.x)) + 5 * seed - 30)
        pixels, view = game.picture(0), game.view(0)
        for block in [(channel, 100 + seed, 90, 70, 60) for channel in range(4)]:
            assert seeing.mean_of_block(pixels, block) == pytest.approx(colour(view, *block))
        (kinds, distances), (true_kinds, true_distances) = seeing.retina(pixels, room.world.spec()), retina(view)
        kinds_alike.extend((kinds == true_kinds)[true_kinds == 2])
        ratios.extend((distances / true_distances)[(true_distances > 1.5) & (true_kinds == 1)])
    assert len(kinds_alike) > 10 and np.mean(kinds_alike) > 0.8
    assert np.percentile(ratios, [2, 98]) == pytest.approx([1, 1], abs=0.05)


def test_an_engine_that_fails_to_start_gives_its_last_words_and_leaves_no_files(tmp_path, monkeypatch):
    for name in fetching.ENGINE_FILES:
        (tmp_path / name).write_text("#!/bin/sh\necho no renderer >&2\nexit 3\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    made, make = [], tempfile.mkdtemp
    monkeypatch.setattr(tempfile, "mkdtemp", lambda *given, **named: made.append(make(*given, **named)) or made[-1])
    with pytest.raises(SystemExit, match=r"(?s)The engine ended: exit status 3.*no renderer"):
        play.main(["--engine", str(tmp_path)])
    assert made and not any(Path(folder).exists() for folder in made)


def test_the_engine_and_room_quake_agree_on_the_path_and_the_picture(quake):
    twins = quake_engine.walk(quake, seed=0)
    assert np.hypot(*np.subtract(*twins.paths).T).max() < 7.5 < np.ptp(twins.paths[0], axis=0).min()  # a frame's walk
    assert np.median(twins.unlike) < 0.005


def test_the_engine_and_room_quake_show_the_enemy_at_a_place_within_a_frame(quake):
    delays = quake_engine.delays(quake, seed=0)
    assert len(delays) > 5 and max(map(abs, delays)) <= 1


def test_the_champion_kills_by_sight_in_the_engine_and_is_filmed(quake, tmp_path):
    exported, video = play.as_module(scenarios.load_agent("room-quake/shooter")), tmp_path / "quake.mp4"
    sighted, blindfolded = (islice(play.frames(quake, exported, 0, blind), 400) for blind in (False, True))
    assert play.kills_in(play.filmed(sighted, video)) >= max(2 * play.kills_in(blindfolded), 2)
    assert imageio_ffmpeg.count_frames_and_secs(video) == (400, 10)
    assert list(tmp_path.iterdir()) == [video]


def test_the_engine_has_no_socket_and_its_crash_is_a_message_that_leaves_no_process(quake):
    with pytest.raises(fetching.EngineError, match="The engine ended"), quake.episode(*STANDING) as episode:
        engine = psutil.Process(episode.process.pid)
        assert engine.uids().real != 0 and not engine.children()
        assert not [file for file in Path(f"/proc/{engine.pid}/fd").iterdir() if "socket" in str(file.readlink())]
        engine.send_signal(signal.SIGSEGV)
        episode.step(*IDLE)
        episode.step(*IDLE)
    assert not engine.is_running()


def test_an_engine_that_hangs_is_ended(quake, monkeypatch):
    with pytest.raises(fetching.EngineError, match="drew nothing"), quake.episode(*STANDING) as episode:
        monkeypatch.setattr(yamagi, "PATIENCE", 0.1)
        episode.process.send_signal(signal.SIGSTOP)
        episode.step(*IDLE)
    assert episode.process.returncode == -signal.SIGKILL


def test_the_engine_ends_when_its_player_does(quake):
    with quake.episode(*STANDING) as episode:
        episode.process.stdin.close()
        assert episode.process.wait(timeout=30) == 0
