"""Playing in a window: games one after another, each begun by the person and reported when it ends."""

from collections.abc import Callable

import pygame

from scenarios.config.arguments import MAX_EPISODE_SEED
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.notices import HELP
from viewer.drawing.scoreboard import in_words
from viewer.drawing.screen import Screen
from viewer.replay import Replay
from viewer.windows.player_controls import Controls

KEYS = (("P", "pause"), ("N", "new game"))

Lines = tuple[str, ...]


class PlayWindow:
    """`first` has a puppet. `finish` is given each game that is played to its end, and returns the lines to show."""

    def __init__(self, first: Replay, screen: Screen, speed: float, finish: Callable[[Replay], Lines]) -> None:
        assert first.puppet
        self._role, self.screen, self._speed, self._finish = first.puppet, screen, speed, finish
        world = first.world
        self.controls = Controls(world.spec_of(self._role), world.ticks_per_second, world.declared("actions"))
        self.keys = self.controls.keys + KEYS
        self.frame = FrameRenderer([screen], self.keys + HELP)
        self.running = self._captured = False
        self._notice: Lines = ()
        self._owed: float  # ticks that are due, and the part of the next that has passed
        self._begin(first)
        self.last_played = first

    def draw(self, surface: pygame.Surface) -> None:
        self.frame.pace = "" if self._speed == 1 else f"{self._speed:g}×"
        time = self.replay.now.tick - 1 + self._owed if self.running else None
        self.frame.draw(surface, [self.replay], time, self._notice)

    def pass_time(self, seconds: float) -> None:
        if not self.running:
            return
        replay, body = self.replay, self.screen.followed or 0
        self._owed += seconds * self._speed * replay.world.ticks_per_second
        lives = len(replay.births)
        while self._owed >= 1 and not replay.now.over and len(replay.births) == lives:
            self._owed -= 1
            me, (x, y) = replay.now.bodies[body], self.screen.top_down.camera.to_screen(replay.now.places[body])
            replay.play(self.controls.order(float(me["heading"]), (x, y), bool(me["thinks"])))
            self.last_played = replay
        if replay.now.over:
            self._halt((*self._finish(replay), "Press N for a new game, or Esc to stop."))
        elif len(replay.births) > lives:
            self._owed = 0.0
            ran_out = replay.births[-1] - replay.births[-2] >= replay.world.ticks
            heading = "Time is up for that life" if ran_out else "You lost a life"
            so_far = in_words(replay.chief_results(self._role), over=False)
            self._halt((heading, f"So far: {so_far}", f"Click or press Space to start life {lives + 1}."))

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        go = key in (pygame.K_RETURN, pygame.K_SPACE, pygame.K_p) or event.type == pygame.MOUSEBUTTONDOWN
        if not self.running:
            self.controls.point(event)
        if key == pygame.K_n:
            seed = (self.replay.seed + 1) % (MAX_EPISODE_SEED + 1)
            self._begin(Replay(self.replay.original, seed, puppet=self._role))
        elif self.running and (key == pygame.K_p or event.type == pygame.WINDOWFOCUSLOST):
            self._halt(("Paused", "Click or press Space to carry on."))
        elif self.running:
            self.controls.handle(event)
        elif go and not self.replay.now.over:
            self.running, self._notice = True, ()
            self._capture_mouse()

    def _begin(self, replay: Replay) -> None:
        self.replay, self._owed = replay, 0.0
        among = "one of " * (len(replay.world.bodies_of(self._role)) > 1)
        motion, rules = self.controls.spec.motion, ["Others show only while they are in your sight."] * replay.fair_play
        if motion and motion.reaction and self.controls.spec.armed:
            rules.append("Your weapon works a moment after you see a foe, when your aim turns yellow.")
        self._halt((f"You are {among}the {self._role}", *rules, "Click or press Space to start."))

    def _halt(self, notice: Lines) -> None:
        self.running, self._notice = False, notice
        self.controls.release()
        self._capture_mouse()

    def _capture_mouse(self) -> None:
        """Looking about takes a mouse that never meets the window's edge."""
        if (captured := self.running and self.controls.spec.picture) != self._captured:
            self._captured = captured
            pygame.mouse.set_visible(not captured)
            pygame.event.set_grab(captured)
