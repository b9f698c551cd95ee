"""Windows, pictures, video and charts. pygame and matplotlib are imported only when a name needs them."""

import os
import runpy
from pathlib import Path
from typing import TYPE_CHECKING

runpy.run_path(str(Path(__file__).parents[1] / "scenarios" / "hiding.py"))["refuse_hidden"]()
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

if TYPE_CHECKING:
    from viewer.evolving import evolve
    from viewer.explanation import explain
    from viewer.figures.course import course
    from viewer.figures.trails import trail
    from viewer.reports.page import report
    from viewer.reports.roster import roster
    from viewer.windows.play import play
    from viewer.windows.watch import watch
else:
    from scenarios.lazy import lazily

    __getattr__, __dir__ = lazily(__name__)

__all__ = ["course", "evolve", "explain", "play", "report", "roster", "trail", "watch"]
