"""What `watch` hands back, and how that shows in a notebook."""

import sys
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from viewer.replay import Replay


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The game as it stood in the last frame shown. As the value of a notebook's cell, it plays inline."""

    seed: int
    over: bool  # whether that frame was the game's last
    facts: Mapping[str, float]
    results: Mapping[str, Mapping[str, float]]  # each role's headlines, with its fitness if the game is over
    frames: int = 0  # that were written
    path: Path | None = None
    beside: "Outcome | None" = None  # the second game, if there was one
    _movie: bytes = field(default=b"", repr=False)  # an .mp4 that has no file

    @classmethod
    def of(cls, replays: Sequence[Replay], frames: int = 0, path: Path | None = None, movie: bytes = b"") -> "Outcome":
        replay, *others = replays
        return cls(
            seed=replay.seed,
            over=replay.now.over,
            facts=replay.facts,
            results={role: replay.results(role) for role in replay.world.roles},
            frames=frames,
            path=path,
            beside=cls.of(others) if others else None,
            _movie=movie,
        )

    def _repr_html_(self) -> str | None:
        if self.path is None and not self._movie:
            return None
        kind = self.path.suffix.lower().lstrip(".") if self.path else "mp4"
        data = b64encode(self.path.read_bytes() if self.path else self._movie).decode("ascii")
        if kind != "mp4":
            return f'<img alt="A game" style="max-width:100%" src="data:image/{kind};base64,{data}">'
        return f'<video controls autoplay loop muted style="max-width:100%" src="data:video/mp4;base64,{data}"></video>'


def in_notebook() -> bool:
    """Whether a Jupyter kernel is running this. IPython in a terminal has none."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
