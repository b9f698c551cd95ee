"""A display that nobody sees, with a keyboard and a mouse. It needs the programs Xvfb and xdotool."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab

Pixel = tuple[float, float]


class Desktop:
    """There is no window manager, so a window as large as the display lies at its origin."""

    def __init__(self, name: str, size: tuple[int, int], pictures: Path) -> None:
        self.name, self.size, self._pictures = name, size, pictures

    def press(self, *keys: str) -> None:
        self._do("key", *keys)

    def point(self, pixel: Pixel) -> None:
        self._do("mousemove", *map(round, pixel))

    def click(self, pixel: Pixel, button: int = 1) -> None:
        self._do("mousemove", *map(round, pixel), "click", button)

    def drag(self, start: Pixel, *path: Pixel) -> None:
        moves = (word for pixel in path for word in ("mousemove", *map(round, pixel)))
        self._do("mousemove", *map(round, start), "mousedown", 1, *moves, "mouseup", 1)

    def look(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.name)

    def wait_for(self, colour: tuple[int, int, int], pixels: int = 20, seconds: float = 600) -> None:
        """Return once so many pixels have a colour."""
        deadline = time.monotonic() + seconds
        while not any(count >= pixels and each == colour for count, each in self.look().getcolors(2**24) or ()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Nothing of the colour {colour} came.")
            time.sleep(0.1)

    def photograph(self, name: str) -> None:
        self.look().save(self._pictures / f"{self.size[0]}-{name}.png", compress_level=1)

    def _do(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": self.name}, check=True, timeout=60)


@contextmanager
def desktop(size: str, pictures: Path) -> Iterator[Desktop]:
    """Start a display of our own, on which this process and its children then open their windows."""
    width, height = map(int, size.split("x"))
    pictures.mkdir(parents=True, exist_ok=True)
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x24"]
    before = os.environ.copy()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            name = f":{int(server.stdout.readline())}"
            os.environ.update(DISPLAY=name, SDL_VIDEODRIVER="x11")
            yield Desktop(name, (width, height), pictures.resolve())
        finally:
            server.terminate()
            os.environ.clear()
            os.environ.update(before)
