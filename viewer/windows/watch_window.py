"""Watching in a window: what each key and click does."""

from collections.abc import Callable
from functools import partial

import pygame

from gridvision.errors import GridvisionError
from scenarios.config.arguments import MAX_EPISODE_SEED
from viewer.drawing.cards import PAD
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.notices import HELP, Keys
from viewer.drawing.screen import Screen
from viewer.narration import Narrator
from viewer.replay import Replay
from viewer.theme import ACCENT, PANEL
from viewer.what_if import WhatIf
from viewer.windows import what_if_panel
from viewer.windows.curves_panel import CurvesPanel
from viewer.windows.gestures import Gesture, Pan, Scrub
from viewer.windows.pane import Pane
from viewer.windows.playback import Playback
from viewer.windows.recording import Recording
from viewer.windows.what_if_panel import WhatIfPanel
from viewer.windows.widgets import Pixel, Widgets

INTERVAL = 4.0  # seconds between one game and the next
NARRATING = 0.008  # seconds of a frame that may go into putting an agent into words
ZOOM_STEP = 1.25
WHAT_IF, CURVES = "What if?", "Evolution"

KEYS: Keys = (("Space", "pause"), ("← →", "step"), ("↑ ↓", "speed"), ("N", "next game"), ("Click, Tab", "mind"))
MORE_KEYS: Keys = (
    ("Shift", "ten steps at a time"),
    ("R", "rewind"),
    ("Home", "again"),
    ("Wheel, + −", "zoom"),
    ("Drag", "pan"),
    ("F", "track the body"),
    ("0", "fit the map"),
    ("A", "save the body as an agent"),
)
GENERATION_KEYS: Keys = (("[ ]", "generation"),)


class WatchWindow:
    """One game or two. Keys and panels work on the one that was clicked last.

    With `onward`, each game is followed by that of the next seed, unless a person is changing it.
    """

    def __init__(self, panes: list[Pane], narrator: Narrator, recording: Recording, *, onward: bool = False) -> None:
        self.panes, self.pane, self.narrator, self._onward = panes, panes[0], narrator, onward
        self._named, self._has_run = len(panes), any(pane.selection.run for pane in panes)
        strip = GENERATION_KEYS * self._has_run + KEYS
        self.keys = (*strip, *MORE_KEYS, *(("C", "a run's evolution"),) * self._has_run, ("E", "what if?"))
        self.keys += what_if_panel.KEYS
        self.frame = FrameRenderer([pane.screen for pane in panes], strip + HELP, buttons=1 + self._has_run)
        self.playback, self.widgets, self.what_if = Playback(panes, recording), Widgets(), WhatIfPanel(self)
        self.side = CURVES if self.pane.selection.live else ""  # the panel that is open
        self.curves: dict[Pane, CurvesPanel] = {}
        self._gesture: Gesture | None = None
        self._waited = 0.0  # seconds since the games ended
        self._notice: tuple[str, ...] = ()

    @property
    def replay(self) -> Replay:
        return self.pane.replay

    @property
    def screen(self) -> Screen:
        return self.pane.screen

    @property
    def comparing(self) -> bool | None:
        """Whether the original is beside the changed game. None if another game has that place."""
        return None if self._named > 1 else len(self.panes) > 1

    def compare(self) -> None:
        if self.comparing:
            del self.panes[1]
        else:
            screen = Screen(None, self.narrator)
            screen.title = self.screen.title
            self.panes.append(Pane(self.pane.selection, WhatIf(self.replay.under(())), screen))
        self.frame.screens = [pane.screen for pane in self.panes]
        self.playback.begin(self.playback.tick)

    def carry_on(self, pane: Pane, roles: list[int]) -> None:
        """Go on from where a pane's new replay stands. `roles` are those of its old one's bodies."""
        pane.follow_as(pane.screen.followed, roles)
        self._waited, self._notice, self._gesture = 0.0, (), None
        self.playback.begin(pane.replay.now.tick)

    def close(self) -> None:
        for panel in self.curves.values():
            panel.follower.stop()

    def draw(self, surface: pygame.Surface) -> None:
        for pane in self.panes:
            pane.screen.caption = pane.selection.caption
        if self.comparing:
            self.panes[1].follow_as(self.screen.followed, self.replay.roles)
            self.panes[1].screen.caption = "the original"
        self.frame.pace, self.frame.side = self.playback.pace, bool(self.side)
        self.frame.draw(surface, self.playback.replays, self.playback.time, self._notice)
        layout, sides = self.frame.layout, [*[CURVES] * self._has_run, WHAT_IF]
        self.widgets.begin(surface, layout.scale)
        for side, place in zip(sides, self.widgets.across(layout.buttons, len(sides)), strict=True):
            self.widgets.button(place, side, partial(self._toggle, side), lit=self.side == side)
        if self._named > 1:
            header = self.screen.layout.header
            pygame.draw.rect(surface, ACCENT, (header.left, header.bottom + 2, header.width, 2))
        if self.side and layout.side.width > 100:
            pygame.draw.rect(surface, PANEL, layout.side, border_radius=round(8 * layout.scale))
            self._draw_side(layout.side.inflate(-2 * PAD * layout.scale, -2 * PAD * layout.scale))
        if self._gesture:
            self._gesture.draw(surface)

    def pass_time(self, seconds: float) -> None:
        self.narrator.work(NARRATING)
        if self.playback.paused or (self._gesture and self._gesture.holds_time):
            return
        self.playback.pass_time(seconds)
        busy = self.side == WHAT_IF or any(pane.replay.changes for pane in self.panes)
        self._waited = self._waited + seconds if self.playback.ended and not busy else 0.0
        if self._waited >= INTERVAL and (self._onward or any(pane.selection.newest for pane in self.panes)):
            self._next_game(self._onward)

    def handle(self, event: pygame.Event) -> None:
        if self.widgets.handle(event):
            return
        match event.type:
            case pygame.KEYDOWN if not self._gesture or not self._gesture.holds_time:
                self._press(event.key, 10 if event.mod & pygame.KMOD_SHIFT else 1)
            case pygame.MOUSEWHEEL if not self.frame.layout.side.collidepoint(pointer := pygame.mouse.get_pos()):
                camera = (self._pane_at(pointer) or self.pane).screen.top_down.camera
                pivot = pointer if camera.frame.collidepoint(pointer) else camera.frame.center
                camera.magnify(ZOOM_STEP**event.y, pivot)
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._gesture = self._gesture_at(event.pos)
            case pygame.MOUSEMOTION if self._gesture:
                self._gesture.move(event.pos)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and self._gesture:
                gesture, self._gesture = self._gesture, None
                gesture.finish()

    def _draw_side(self, area: pygame.Rect) -> None:
        pane = self.pane
        if self.side == WHAT_IF:
            self.what_if.draw(area)
        elif pane.selection.run is None:
            self.widgets.text(area, "This game is not from a run. Click the other game.")
        else:
            if pane not in self.curves:
                self.curves[pane] = CurvesPanel(pane.selection.run, pane.replay.compiled, self._show_generation)
            self.curves[pane].draw(self.widgets, area, pane.selection)

    def _toggle(self, side: str) -> None:
        self.side = "" if self.side == side else side

    def _pane_at(self, pixel: Pixel) -> Pane | None:
        places = zip(self.panes, self.frame.layout.games, strict=False)
        return next((pane for pane, area in places if area.collidepoint(pixel)), None)

    def _gesture_at(self, pixel: Pixel) -> Gesture | None:
        layout, pane = self.frame.layout, self._pane_at(pixel)
        if layout.timeline.collidepoint(pixel):
            return Scrub(self.playback, layout.timeline, layout.scale, pixel)
        if pane is None:
            return None
        self.pane = self.pane if self.comparing else pane
        if not pane.screen.layout.top_down.collidepoint(pixel):
            return None
        return self.what_if.gesture(pane, pixel) if self.side == WHAT_IF and pane is self.pane else Pan(pane, pixel)

    def _press(self, key: int, stride: int) -> None:
        playback, selection, camera = self.playback, self.pane.selection, self.screen.top_down.camera
        self._notice = ()
        match key:
            case pygame.K_SPACE:
                playback.paused, playback.backward = not playback.paused, False
                playback.go_to(playback.tick)
            case pygame.K_LEFT | pygame.K_RIGHT:
                playback.paused = True
                playback.go_to(playback.tick + (stride if key == pygame.K_RIGHT else -stride))
            case pygame.K_r:
                playback.paused, playback.backward = False, not playback.backward
            case pygame.K_UP | pygame.K_DOWN:
                playback.hasten(2 if key == pygame.K_UP else 0.5)
            case pygame.K_HOME:
                playback.backward = False
                playback.go_to(0)
            case pygame.K_n:
                self._next_game(1)
            case pygame.K_LEFTBRACKET | pygame.K_PAGEUP if selection.run:
                self._start_games(self.replay.seed, partial(selection.move, -stride))
            case pygame.K_RIGHTBRACKET | pygame.K_PAGEDOWN if selection.run:
                self._start_games(self.replay.seed, partial(selection.move, stride))
            case pygame.K_TAB:
                shown = self.screen.shown(self.replay)
                later = [body for body in self.pane.players if shown is None or body > shown]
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
            case pygame.K_a if (body := self.screen.shown(self.replay)) in self.pane.players:
                self._save_agent(body)
            case pygame.K_e:
                self._toggle(WHAT_IF)
            case pygame.K_c if self._has_run:
                self._toggle(CURVES)
            case _ if self.what_if.press(key):
                self.side = WHAT_IF

    def _save_agent(self, body: int) -> None:
        try:
            self._notice = f"Saved body {body} as an agent", str(self.pane.what_if.save_agent(body))
        except GridvisionError as error:
            self._notice = "Cannot save that body", str(error)

    def _show_generation(self, generation: int | None) -> None:
        self._start_games(self.replay.seed, partial(self.pane.selection.choose, generation))

    def _next_game(self, step: int) -> None:
        def take_the_newest() -> None:
            for pane in self.panes[: self._named]:
                if pane.selection.newest:
                    pane.selection.choose(None)

        self._start_games((self.replay.seed + step) % (MAX_EPISODE_SEED + 1), take_the_newest)

    def _start_games(self, seed: int, choose: Callable[[], None]) -> None:
        """A run that cannot be read just now leaves the old games on."""
        try:
            choose()
        except GridvisionError as error:
            self._notice, self._waited = ("Cannot read that generation", str(error)), 0.0
            return
        for pane in self.panes:
            roles = pane.replay.roles
            pane.what_if.start_game(pane.selection.scenario, seed, pane.selection.living)
            pane.follow_as(pane.screen.followed, roles)
        self.carry_on(self.pane, self.replay.roles)
