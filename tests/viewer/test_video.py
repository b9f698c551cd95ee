import os
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

from gridvision import GridvisionError
from viewer.video import write_video


def reds(count, width=287, height=217):
    shades = [np.full((height, width, 3), (255 - 20 * index, 40, 0), np.uint8) for index in range(10)]
    return (shades[index % 10].copy() for index in range(count))


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize(("name", "size"), [("a.mp4", (288, 218)), ("a.GIF", (287, 217))])
def test_odd_size_in_a_missing_folder_gives_every_frame_in_its_colour(tmp_path, name, size, count):
    path = tmp_path / "not yet %d" / name
    assert write_video(reds(count), path, 20) == count
    reader = imageio_ffmpeg.read_frames(path, output_params=["-fps_mode", "passthrough"])
    assert next(reader)["size"] == size
    corners = [tuple(frame[:3]) for frame in reader]
    np.testing.assert_allclose(corners, [frame[0, 0] for frame in reds(count)], atol=5)


def test_twenty_thousand_frames_are_streamed(tmp_path):
    tracemalloc.start()
    written = write_video(reds(20_000, 17, 15), tmp_path / "long.mp4", 40)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert written == imageio_ffmpeg.count_frames_and_secs(tmp_path / "long.mp4")[0] == 20_000
    assert peak < 20_000 * 17 * 15 * 3 / 10


def test_no_frames_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(GridvisionError, match="no frames"):
        write_video([], tmp_path / "a.mp4", 20)
    assert not list(tmp_path.iterdir())


def test_failure_midway_keeps_the_old_file(tmp_path):
    def frames():
        yield from reds(3)
        raise KeyboardInterrupt

    path = tmp_path / "a.mp4"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_video(frames(), path, 20)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_failure_of_the_encoder_is_an_error_and_not_an_empty_file(tmp_path):
    with pytest.raises(GridvisionError, match=r"a\.mp4: cannot be written: ffmpeg failed"):
        write_video(reds(30), tmp_path / "a.mp4", -1)
    assert not list(tmp_path.iterdir())


def test_a_missing_encoder_is_named(tmp_path, monkeypatch):
    def find_none():
        raise RuntimeError("No ffmpeg exe could be found.")

    monkeypatch.setattr(imageio_ffmpeg, "get_ffmpeg_exe", find_none)
    with pytest.raises(GridvisionError, match=r"ffmpeg was not found.*IMAGEIO_FFMPEG_EXE"):
        write_video(reds(1), tmp_path / "a.mp4", 20)
    assert not list(tmp_path.iterdir())


ENDED_IN_MID_VIDEO = """
import signal, sys, pathlib, numpy
from viewer.video import write_video
def frames():
    yield from numpy.zeros((30, 64, 64, 3))
    signal.raise_signal(signal.SIGTERM)
write_video(frames(), pathlib.Path(sys.argv[1], "clip.gif"), 20)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to catch")
def test_sigterm_ends_the_process_and_leaves_no_draft(tmp_path):
    command, where = [sys.executable, "-c", ENDED_IN_MID_VIDEO, tmp_path], Path(__file__).parents[2]
    ended = subprocess.run(command, cwd=where, env=os.environ | {"TMPDIR": str(tmp_path)}, check=False)
    assert ended.returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())
