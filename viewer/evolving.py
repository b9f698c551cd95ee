"""Evolve, and watch it happen: in a window, or under a notebook's cell."""

import io
import time
from pathlib import Path
from typing import Any

import pygame

import scenarios
from scenarios import Agent, Progress, Run
from scenarios.config.arguments import checked
from scenarios.config.layers import Overrides
from scenarios.runs.evolving import Listener
from scenarios.storage.loading import ScenarioLike
from viewer.drawing.curves import draw_curves
from viewer.live import LiveView, LiveWindow
from viewer.run_progress import Curves
from viewer.theme import PANEL
from viewer.windows.outcome import in_notebook

REDRAW = 0.5  # seconds
WIDTH, ROLE_HEIGHT, MARGIN = 720, 200, 12  # pixels


@checked
def evolve(
    scenario: ScenarioLike,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    generations: int | None = None,
    settings: Overrides | None = None,
    start_from: Run | Agent | str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Listener | None = None,
    inline: bool = True,
) -> Run:
    """Run `scenarios.evolve` with a window that shows its progress. Return when the run ends and the window closes.

    In a notebook, the fitness curves are drawn under the cell instead, unless `inline` is false.
    """
    options: dict[str, Any] = {"seed": seed, "generations": generations, "settings": settings}
    options |= {"start_from": start_from, "workers": workers, "cluster": cluster}
    with InlineCurves() if inline and in_notebook() else LiveWindow() as view:

        def listen(now: Progress) -> None:
            view.progress(now)
            if progress:
                progress(now)

        run = scenarios.evolve(scenario, out, begun=view.begun, progress=listen, **options)
        view.wait()
    return run


class InlineCurves(LiveView):
    def begun(self, run: Run) -> None:
        from IPython.display import display

        self._curves, self._drawn = Curves.of(run), time.monotonic()
        self._output = display(self, display_id=True)

    def progress(self, progress: Progress) -> None:
        self._curves.add(progress.generation)
        if time.monotonic() - self._drawn > REDRAW:
            self._redraw()

    def wait(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        self._output.update(self)
        self._drawn = time.monotonic()

    def _repr_png_(self) -> bytes:
        surface, file = pygame.Surface((WIDTH, ROLE_HEIGHT * len(self._curves.roles)), 0, 32), io.BytesIO()
        surface.fill(PANEL)
        draw_curves(surface, surface.get_rect().inflate(-2 * MARGIN, -MARGIN), self._curves, 1.0)
        pygame.image.save(surface, file, "png")
        return file.getvalue()
