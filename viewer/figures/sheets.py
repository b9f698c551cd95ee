"""Putting a figure before the user: in a file, or in a window that can play it frame by frame."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gridvision.errors import GridvisionError
from viewer.figures.style import MUTED, literal_text

STILL_SUFFIXES = (".png", ".svg", ".pdf")
KEYS = "Space: pause    Left, Right: step    Home: start    Esc: close"


def check_suffix(out: Path | None, suffixes: Sequence[str]) -> None:
    if out is not None and out.suffix.lower() not in suffixes:
        raise GridvisionError(f"{out}: the name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}.")


def frames_of(figure: Figure, pose: Callable[[int], Sequence[Artist]]) -> Callable[[int], np.ndarray]:
    """Return what draws one frame. The figure is drawn once, and then only the artists that `pose` moves."""
    for artist in pose(0):
        artist.set_animated(True)
    canvas = FigureCanvasAgg(figure)
    with literal_text(figure):
        canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)

    def draw(frame: int) -> np.ndarray:
        canvas.restore_region(background)
        for artist in pose(frame):
            figure.draw_artist(artist)
        return np.asarray(canvas.buffer_rgba())[..., :3].copy()

    return draw


def show(title: str, draw: Callable[[int], np.ndarray], n_frames: int = 1, fps: float = 20) -> None:
    """Play frames in a loop until the window is closed. One frame is a still."""
    import pygame

    from viewer.windows.display import open_window

    height, width, _ = draw(0).shape
    with open_window(title, (width, height)):
        pygame.font.init()
        keys = pygame.font.Font(None, 22).render(KEYS if n_frames > 1 else "Esc: close", True, MUTED)
        pygame.key.set_repeat(300, 40)
        clock, frame, playing, shown = pygame.time.Clock(), 0, True, None
        while True:
            for event in pygame.event.get():
                key = event.key if event.type == pygame.KEYDOWN else None
                if event.type == pygame.QUIT or key in (pygame.K_ESCAPE, pygame.K_q):
                    return
                if key in (pygame.K_LEFT, pygame.K_RIGHT):
                    frame, playing = (frame + (1 if key == pygame.K_RIGHT else -1)) % n_frames, False
                frame = 0 if key == pygame.K_HOME else frame
                playing ^= key == pygame.K_SPACE
            screen = pygame.display.get_surface()
            assert screen is not None
            if shown != (frame, screen.get_size()):
                shown = frame, screen.get_size()
                space = pygame.Rect(0, 0, screen.get_width(), max(screen.get_height() - 26, 1))
                place = pygame.Rect(0, 0, width, height).fit(space)
                picture = pygame.image.frombuffer(draw(frame).tobytes(), (width, height), "RGB")
                screen.fill("white")
                screen.blit(pygame.transform.smoothscale(picture, place.size), place)
                screen.blit(keys, (10, space.bottom + 4))
            pygame.display.flip()
            frame = (frame + playing) % n_frames
            clock.tick(fps)
