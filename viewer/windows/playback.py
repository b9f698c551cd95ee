"""The one clock by which a window's games are played."""

import math
from collections.abc import Sequence

from viewer.replay import Replay
from viewer.windows.pane import Pane
from viewer.windows.recording import MAX_SPEED, MIN_SPEED, Recording

LOOK_AHEAD = 10_000  # bodies × ticks that may be played at once, to find a game's end or to jump toward it


class Playback:
    """A game that has ended stays at its last tick while another goes on."""

    def __init__(self, panes: Sequence[Pane], recording: Recording) -> None:
        self._panes, self.speed = panes, recording.speed
        self.paused, self.backward = recording.start is not None, False
        self._stop = math.inf if recording.stop is None else recording.stop
        self.begin(recording.start or 0)

    @property
    def replays(self) -> list[Replay]:
        return [pane.replay for pane in self._panes]

    @property
    def tick(self) -> int:
        return math.ceil(self.time)

    @property
    def ended(self) -> bool:
        return all(replay.now.over for replay in self.replays) or self.time >= self._stop

    @property
    def pace(self) -> str:
        return "paused" if self.paused else f"{'−' if self.backward else ''}{self.speed:g}×"

    def begin(self, tick: int) -> None:
        """Take up new replays. Most games end within a leap, and then the timeline knows their length."""
        for replay in self.replays:
            replay.seek(tick + self._leap)
        self.backward = False
        self.go_to(tick)

    def go_to(self, time: float) -> None:
        time = min(max(time, 0), self._stop)
        for replay in self.replays:
            replay.seek(math.ceil(time))
        self.time = min(time, max(replay.now.tick for replay in self.replays))

    def jump_toward(self, tick: int) -> None:
        self.go_to(min(tick, max(replay.furthest for replay in self.replays) + self._leap))

    def pass_time(self, seconds: float) -> None:
        ticks = min(seconds * self.speed * self.replays[0].world.ticks_per_second, self._leap)
        self.go_to(self.time + (-ticks if self.backward else ticks))
        if self.backward and self.time == 0:
            self.paused, self.backward = True, False

    def hasten(self, factor: float) -> None:
        self.speed = min(max(self.speed * factor, MIN_SPEED), MAX_SPEED)

    @property
    def _leap(self) -> int:
        return max(LOOK_AHEAD // sum(len(replay.roles) for replay in self.replays), 1)
