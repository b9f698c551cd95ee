"""What a world may be allowed to do, but is seldom meant to. Plain Python finds a slip only in a line that runs."""

import sys
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from gridvision import Kind, World
from gridvision.jit.diagnostics import is_ours, is_their_file
from gridvision.physics.state import WorldState

MOST_SPANS = 8


class Oversights:
    """Watches some games of a world. Within a `with`, it also notes which of the user's lines run."""

    def __init__(self, world: World, state: WorldState) -> None:
        self._world, self._state = world, state
        self._lived, self._present = np.zeros(len(state.bodies), bool), np.zeros(len(state.things), bool)
        self._skewed = False
        self._run: dict[CodeType, set[int]] = {}

    def __enter__(self) -> None:
        self._outer = sys.gettrace()
        sys.settrace(self._enter)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer)

    def look(self) -> None:
        """Call it between ticks."""
        bodies = self._state.bodies
        self._lived |= bodies["health"] > 0
        self._present |= self._state.things["present"]
        ahead = bodies["ahead_x"] + 1j * bodies["ahead_y"]
        errors = np.abs(np.exp(1j * np.radians(bodies["heading"])) - ahead)
        self._skewed |= bool((errors[bodies["health"] > 0] > 0.01).any())

    def notes(self) -> list[str]:
        world, bodies, things = self._world, self._state.bodies, self._state.things
        names = (*world.roles, *world.npcs)
        absent = [names[role] for role in np.setdiff1d(bodies["role"], bodies["role"][self._lived])]
        unseen = [world.kinds[kind - len(Kind)] for kind in np.setdiff1d(things["kind"], things["kind"][self._present])]
        notes = [f"{name} was never in the game. Call spawn or spawn_in on its bodies." for name in absent]
        notes += [f"{name} was never seen. Call place_in on it, or set its present." for name in unseen]
        if self._skewed:
            notes.append("a body's heading did not match its ahead_x and ahead_y. Set all three with face.")
        return [f"Note: {note}" for note in (*self._misnamed(), *notes, *self._unrun())]

    def _misnamed(self) -> list[str]:
        owners = [each for each in type(self._world).__mro__ if issubclass(each, World) and not is_ours(each)]
        own = {name for each in owners for name, value in vars(each).items() if callable(value)}
        known = [name for name, value in vars(World).items() if callable(value) and name not in own]
        close = {name: get_close_matches(name, known, 1, 0.85) for name in sorted(own) if not hasattr(World, name)}
        return [f"gridvision calls no method {name}. Did you mean {near[0]}?" for name, near in close.items() if near]

    def _unrun(self) -> list[str]:
        files: dict[str, dict[int, bool]] = {}
        for code, run in self._run.items():
            lines = files.setdefault(code.co_filename, {})
            for line in {line for *_, line in code.co_lines() if line}:
                lines[line] = lines.get(line, False) or line in run or line == code.co_firstlineno
        return [
            f"these games never reached line {spans} of {Path(file).name}, so a slip there would not show yet."
            for file, lines in files.items()
            if (spans := _spans(lines))
        ]

    def _enter(self, frame: FrameType, *_: object) -> Any:
        if not is_their_file(frame.f_code.co_filename):
            return None
        run = self._run.setdefault(frame.f_code, set())

        def trace(frame: FrameType, *_: object) -> Any:
            run.add(frame.f_lineno)
            return trace

        return trace(frame)


def _spans(lines: dict[int, bool]) -> str:
    """The lines that did not run, as in "12, 20 to 23"."""
    groups = [list(group) for ran, group in groupby(sorted(lines), lines.get) if not ran]
    spans = [f"{group[0]} to {group[-1]}" if len(group) > 1 else str(group[0]) for group in groups]
    return ", ".join(spans[:MOST_SPANS]) + " and more" * (len(spans) > MOST_SPANS)
