"""Watching in a window: what each key and click does."""

import math

import pygame

from gridvision.errors import GridvisionError
from scenarios.settings.arguments import MAX_EPISODE_SEED
from viewer.drawing.scoreboard import timeline_span, timeline_track
from viewer.drawing.screen import Screen
from viewer.replay import Replay
from viewer.windows.recording import MAX_SPEED, MIN_SPEED, Recording
from viewer.windows.selection import Selection

INTERVAL = 4.0  # seconds between one game and the next
LOOK_AHEAD = 10_000  # bodies × ticks that may be played at once, to find a game's end or to jump toward it
ZOOM_STEP = 1.25
DRAG = 4  # pixels that the pointer must move for a click to become a drag

KEYS = (
    ("Space", "pause"),
    ("← →", "step"),
    ("R", "rewind"),
    ("↑ ↓", "speed"),
    ("Home", "again"),
    ("N", "next game"),
    ("Click, Tab", "mind"),
    ("Wheel", "zoom"),
    ("Drag", "pan"),
    ("F", "track"),
    ("0", "fit"),
    ("F11", "full screen"),
    ("Esc", "quit"),
)
GENERATION_KEYS = (("[ ]", "generation"),)


class WatchWindow:
    """With `onward`, each game is followed by that of the next seed."""

    def __init__(
        self, selection: Selection, replay: Replay, screen: Screen, recording: Recording, *, onward: bool = False
    ) -> None:
        self.selection, self.screen, self.speed, self._onward = selection, screen, recording.speed, onward
        screen.keys = (GENERATION_KEYS if selection.run else ()) + KEYS
        self.paused, self.backward = recording.start is not None, False
        self._stop = math.inf if recording.stop is None else recording.stop
        self._pressed_at: tuple[int, int] | None = None
        self._dragging = False
        self._waited = 0.0  # seconds since the game ended
        self._trouble: tuple[str, ...] = ()
        self._show(replay)
        self._go_to(recording.start or 0)

    def draw(self, surface: pygame.Surface) -> None:
        self.screen.caption = self.selection.caption
        self.screen.pace = "paused" if self.paused else f"{'−' if self.backward else ''}{self.speed:g}×"
        self.screen.draw(surface, self.replay, self.replay.now.tick - self._time, self._trouble)

    def pass_time(self, seconds: float) -> None:
        if self.paused:
            return
        ticks = min(seconds * self.speed * self.replay.world.ticks_per_second, self._leap)
        self._go_to(self._time + (-ticks if self.backward else ticks))
        if self.backward and self._time == 0:
            self.paused, self.backward = True, False
        self._waited = self._waited + seconds if self.replay.now.over or self._time >= self._stop else 0.0
        if self._waited >= INTERVAL and (self._onward or self._newest):
            self._next_game(self._onward)

    def handle(self, event: pygame.Event) -> None:
        camera = self.screen.top_down.camera
        match event.type:
            case pygame.KEYDOWN:
                self._press(event.key, 10 if event.mod & pygame.KMOD_SHIFT else 1)
            case pygame.MOUSEWHEEL:
                pointer = pygame.mouse.get_pos()
                camera.magnify(
                    ZOOM_STEP**event.y, pointer if camera.frame.collidepoint(pointer) else camera.frame.center
                )
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._pressed_at, self._dragging = event.pos, False
                self._scrub(event.pos)
            case pygame.MOUSEMOTION if self._pressed_at:
                self._dragging |= math.dist(event.pos, self._pressed_at) > DRAG
                self._scrub(event.pos)
                if self._dragging and camera.frame.collidepoint(self._pressed_at):
                    camera.pan(event.rel)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and self._pressed_at:
                self._pressed_at = None
                if not self._dragging and camera.frame.collidepoint(event.pos):
                    self._select(self.screen.top_down.body_at(self.replay.now, event.pos))

    def _press(self, key: int, stride: int) -> None:
        camera, self._trouble = self.screen.top_down.camera, ()
        match key:
            case pygame.K_SPACE:
                self.paused, self.backward = not self.paused, False
                self._go_to(self.replay.now.tick)
            case pygame.K_LEFT | pygame.K_RIGHT:
                self.paused = True
                self._go_to(self.replay.now.tick + (stride if key == pygame.K_RIGHT else -stride))
            case pygame.K_r:
                self.paused, self.backward = False, not self.backward
            case pygame.K_UP | pygame.K_DOWN:
                self.speed = min(max(self.speed * (2 if key == pygame.K_UP else 0.5), MIN_SPEED), MAX_SPEED)
            case pygame.K_HOME:
                self.backward = False
                self._go_to(0)
            case pygame.K_n:
                self._next_game(1)
            case pygame.K_LEFTBRACKET | pygame.K_PAGEUP if self.selection.run:
                self._start_game(-stride, self.replay.seed)
            case pygame.K_RIGHTBRACKET | pygame.K_PAGEDOWN if self.selection.run:
                self._start_game(stride, self.replay.seed)
            case pygame.K_TAB:
                shown = self.screen.shown(self.replay)
                later = [body for body in self._with_minds() if shown is None or body > shown]
                self.screen.followed = later[0] if later else None
            case pygame.K_PLUS | pygame.K_EQUALS | pygame.K_KP_PLUS:
                camera.magnify(ZOOM_STEP, camera.frame.center)
            case pygame.K_MINUS | pygame.K_KP_MINUS:
                camera.magnify(1 / ZOOM_STEP, camera.frame.center)
            case pygame.K_f:
                camera.tracking = not camera.tracking
                if camera.tracking and camera.whole:
                    camera.magnify(2, camera.frame.center)
            case pygame.K_0 | pygame.K_KP0:
                camera.fit()

    @property
    def _newest(self) -> bool:
        """Whether this shows the latest champions of a run that may yet have newer ones."""
        return self.selection.live and self.selection.generation is None

    @property
    def _leap(self) -> int:
        return max(LOOK_AHEAD // len(self.replay.roles), 1)

    def _with_minds(self) -> list[int]:
        health, roles = self.replay.now.bodies["health"], len(self.replay.world.roles)
        return [body for body, role in enumerate(self.replay.roles) if role < roles and health[body] > 0]

    def _select(self, body: int | None) -> None:
        """A click that misses changes nothing, for bodies are hard to hit while they move."""
        if body in self._with_minds():
            self.screen.followed = body

    def _scrub(self, pointer: tuple[int, int]) -> None:
        layout = self.screen.layout
        if self._pressed_at and layout.timeline.collidepoint(self._pressed_at):
            track = timeline_track(layout.timeline, layout.scale)
            tick = round((pointer[0] - track.left) / track.width * timeline_span(self.replay))
            self._go_to(min(tick, self.replay.furthest + self._leap))

    def _go_to(self, time: float) -> None:
        time = min(max(time, 0), self._stop)
        self.replay.seek(math.ceil(time))
        self._time = min(time, self.replay.now.tick)

    def _next_game(self, step: int) -> None:
        self._start_game(None, (self.replay.seed + step) % (MAX_EPISODE_SEED + 1))

    def _start_game(self, step: int | None, seed: int) -> None:
        """Start a game, some generations on or back. A run that cannot be read just now leaves the old one on."""
        try:
            if step:
                self.selection.move(step)
            elif self._newest:
                self.selection.choose(None)
        except GridvisionError as error:
            self._trouble, self._waited = ("Cannot read that generation", str(error)), 0.0
        else:
            self._show(Replay(self.selection.scenario, seed, self.replay.blind))

    def _show(self, replay: Replay) -> None:
        self.replay, self.backward, self._waited = replay, False, 0.0
        self._trouble = ()
        replay.seek(self._leap)  # most games end sooner, and then the timeline knows their length
        self._go_to(0)
