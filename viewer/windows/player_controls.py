"""A person's keys and mouse, turned into the same action that a controller gives."""

import math
from collections.abc import Sequence
from itertools import compress

import pygame

from gridvision.physics.maths import wrap
from gridvision.spec import Spec
from viewer.drawing.notices import Keys
from viewer.replay import Order

KEY_TURN = 200.0  # degrees a second, for the arrow keys
MOUSE_TURN = 0.15  # degrees a pixel, in the first person
OWN_KEYS = "1234567890-="  # for the actions that a world has added, in order


class Controls:
    """The controls suit the body: mouse-look if it has a picture, and otherwise it faces the pointer.

    W, A, S and D go up, left, down and right on the map for a body that can sidestep and has no picture, and are
    the body's own directions for any other. `own_actions` are all of the world's, of which the body may have fewer.
    """

    def __init__(self, spec: Spec, ticks_per_second: int, own_actions: Sequence[str] = ()) -> None:
        self.spec, self._tick, self._own_actions = spec, 1 / ticks_per_second, own_actions
        self._own_keys = dict(zip(spec.own_actions, OWN_KEYS, strict=False))
        self._walks, self._shoots = "forward" in spec.actions, spec.armed and "shoot" in spec.actions
        self._max_turn = spec.max_turn * ("turn" in spec.actions)
        self._shifted: dict[int, bool] = {}  # whether Shift was down when each key was last pressed
        self.pointer: tuple[int, int] | None = None  # to be faced, until an arrow key takes over
        self._held: set[int] = set()  # keys, and mouse buttons by their numbers
        self._tapped: set[int] = set()  # since the last order, so that a quick tap is not lost
        self._swing = 0.0  # degrees still to turn
        self._on_map = not spec.picture and self._walks and spec.reverses and spec.sidesteps

    @property
    def keys(self) -> Keys:
        """Only those that do something in this world."""
        back, sideways = self._walks and self.spec.reverses, self.spec.sidesteps
        letters = " ".join(compress("WASD", (self._walks, sideways, back, sideways)))
        ahead = "forward" if back or sideways else "thrust"
        moves = [(letters, "move"), ("↑ ↓", "forward, back") if back else ("↑", ahead)]
        moves = moves[: 1 + self._walks] if back or sideways else [("W or ↑", ahead)] * self._walks
        turns = [("Mouse", "aim"), ("← →", "turn")] if self._max_turn else []
        trigger = [("Click or Space", "shoot" if self._shoots else ahead)] * (self._shoots or self._walks)
        own = [(key, name.replace("_", " ")) for name, key in self._own_keys.items()]
        return *moves, *turns, *trigger, *own, *[("Shift", "−1 for a numbered action")] * bool(own)

    def release(self) -> None:
        self._held.clear()
        self._tapped.clear()
        self._swing = 0.0

    def point(self, event: pygame.Event) -> None:
        """Follow the pointer while the game waits."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN) and not self.spec.picture:
            self.pointer = event.pos

    def handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.KEYDOWN | pygame.MOUSEBUTTONDOWN:
                code = event.key if event.type == pygame.KEYDOWN else event.button
                self._held.add(code)
                self._tapped.add(code)
                self._shifted[code] = event.type == pygame.KEYDOWN and bool(event.mod & pygame.KMOD_SHIFT)
                if code in (pygame.K_LEFT, pygame.K_RIGHT):
                    self.pointer = None
            case pygame.KEYUP | pygame.MOUSEBUTTONUP:
                self._held.discard(event.key if event.type == pygame.KEYUP else event.button)
            case pygame.MOUSEMOTION if self.spec.picture:
                self._swing += MOUSE_TURN * event.rel[0]
            case pygame.MOUSEMOTION:
                self.pointer = event.pos

    def order(self, heading: float, place: tuple[float, float], thinks: bool) -> Order:
        """Return the order for a body with this heading, at this pixel. Input waits for a tick on which it thinks."""
        down, limit = self._held | self._tapped, self._max_turn

        def axis(more: int, less: int) -> int:
            return (more in down) - (less in down)

        self._swing += KEY_TURN * self._tick * axis(pygame.K_RIGHT, pygame.K_LEFT)
        if self.pointer and math.dist(self.pointer, place) > 1:
            self._swing = wrap((pygame.Vector2(self.pointer) - place).as_polar()[1] - heading)
        turn = min(max(self._swing, -limit), limit)
        push = pygame.Vector2(axis(pygame.K_w, pygame.K_s), axis(pygame.K_d, pygame.K_a))
        if self._on_map:
            push = push.rotate(-90 - heading - turn)
        trigger = pygame.BUTTON_LEFT in down or pygame.K_SPACE in down
        forward = push.x + axis(pygame.K_UP, pygame.K_DOWN) + (trigger and not self._shoots)
        pressed = {
            name: -1.0 if self._shifted[ord(key)] else 1.0 for name, key in self._own_keys.items() if ord(key) in down
        }
        if thinks:
            self._swing = min(max(self._swing - turn, -2 * limit), 2 * limit)
            self._tapped.clear()
        return (
            forward,
            push.y,
            turn,
            float(trigger and self._shoots),
            *(pressed.get(name, 0.0) for name in self._own_actions),
        )
