"""Windows, pictures, video and charts. pygame and matplotlib are imported only when a name needs them."""

import os
import runpy
from pathlib import Path

import lazy_loader

runpy.run_path(str(Path(__file__).parents[1] / "scenarios" / "shadowing.py"))["refuse_shadowed"]()
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
