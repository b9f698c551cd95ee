"""Windows, pictures, video and charts. pygame and matplotlib are imported only when a name needs them."""

import os
from importlib import import_module
from typing import Any

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

# Each public name, and the module that defines it. No module may be called as a public name is.
_HOMES = {
    "course": "figures.course",
    "explain": "explanation",
    "play": "playing",
    "report": "reports.page",
    "trail": "figures.trails",
    "watch": "watching",
}

__all__ = ["course", "explain", "play", "report", "trail", "watch"]  # noqa: F822 (found by __getattr__)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'viewer' has no attribute {name!r}")
    return getattr(import_module(f"viewer.{_HOMES[name]}"), name)
