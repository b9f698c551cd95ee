"""Video files, written a frame at a time so that memory does not grow with their length."""

import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from gridvision.errors import GridvisionError
from scenarios.storage.outputs import output_file

VIDEO_SUFFIXES = (".mp4", ".gif")

# Players take H.264 only with even sides, and guess at its colours unless they are told.
_PLAYABLE = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 "
    "-c:v libx264 -preset veryfast -crf 19 -movflags +faststart"
)
_LOSSLESS = "-c:v libx264rgb -preset ultrafast -qp 0"
_IN_PALETTE = "-lavfi paletteuse=dither=none:diff_mode=rectangle"


def write_video(frames: Iterable[np.ndarray], path: Path, fps: float) -> int:
    """Write (height, width, 3) RGB frames of one size as .mp4 or .gif. Return how many there were."""
    with output_file(path) as draft:
        stream = iter(frames)
        first = next(stream, None)
        if first is None:
            raise GridvisionError(f"{path}: there are no frames to write.")
        height, width, _ = first.shape
        source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
        pixels = (_checked(frame, first.shape) for frame in chain([first], stream))
        if path.suffix.lower() == ".mp4":
            return _ffmpeg(source, _PLAYABLE, draft, feed=pixels)
        # A GIF's palette depends on every frame, so they wait beside the draft until it is known.
        movie, palette = draft.with_name("movie.nut"), draft.with_name("palette.png")
        count = _ffmpeg(source, _LOSSLESS, movie, feed=pixels)
        _ffmpeg("-i", movie, "-vf palettegen -update 1", palette)
        _ffmpeg("-i", movie, "-i", palette, _IN_PALETTE, draft)
        return count


def _checked(frame: np.ndarray, shape: tuple[int, ...]) -> bytes:
    if frame.shape != shape or shape[2] != 3:
        raise ValueError(f"every frame must have the shape {(*shape[:2], 3)}, but one has {frame.shape}")
    return frame.astype(np.uint8, copy=False).tobytes()


def _ffmpeg(*arguments: str | Path, feed: Iterable[bytes] = ()) -> int:
    """Run ffmpeg, and return how many pieces it was fed. Text is split at spaces; paths stay whole."""
    try:
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-loglevel", "error"]
    except RuntimeError:  # on some systems the package comes without one
        raise GridvisionError("ffmpeg was not found. Install it, or set IMAGEIO_FFMPEG_EXE to its path.") from None
    for argument in arguments:
        command += argument.split() if isinstance(argument, str) else [str(argument.absolute())]
    count = 0
    with tempfile.TemporaryFile() as complaints:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=complaints)
        assert process.stdin is not None
        try:
            for piece in feed:
                try:
                    process.stdin.write(piece)
                except OSError:  # ffmpeg has given up, and says why below. Windows does not call it a broken pipe
                    break
                count += 1
            process.communicate()
        except BaseException:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()
            raise
        if process.returncode:
            complaints.seek(0)
            lines = complaints.read().decode("utf-8", "replace").strip().splitlines()
            raise OSError(f"ffmpeg failed: {lines[0] if lines else process.returncode}")
    return count
