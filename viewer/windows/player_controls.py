"""A person's keys and mouse, turned into the same four numbers that a controller gives."""

import math
from itertools import compress

import pygame

from gridvision.physics.maths import wrap
from gridvision.spec import Spec
from viewer.drawing.notices import Keys
from viewer.replay import Order

KEY_TURN = 200.0  # degrees a second, for the arrow keys
MOUSE_TURN = 0.15  # degrees a pixel, in the first person
NIMBLE = 90.0  # degrees a turn, from which a body can face one way and walk another


class Controls:
    """The controls suit the body: mouse-look if it has a picture, and otherwise it faces the pointer.

    W, A, S and D go up, left, down and right on the map for a nimble body, and are the body's own directions
    for any other.
    """

    def __init__(self, spec: Spec, ticks_per_second: int) -> None:
        self.spec, self._tick = spec, 1 / ticks_per_second
        self.pointer: tuple[int, int] | None = None  # to be faced, until an arrow key takes over
        self._held: set[int] = set()  # keys, and mouse buttons by their numbers
        self._tapped: set[int] = set()  # since the last order, so that a quick tap is not lost
        self._swing = 0.0  # degrees still to turn
        self._on_map = spec.max_turn >= NIMBLE and not spec.picture and spec.reverses and spec.sidesteps

    @property
    def keys(self) -> Keys:
        """Only those that do something in this world."""
        back, sideways = self.spec.reverses, self.spec.sidesteps
        letters = " ".join(compress("WASD", (True, sideways, back, sideways)))
        ahead = "forward" if back or sideways else "thrust"
        moves = [(letters, "move"), ("↑ ↓", "forward, back") if back else ("↑", ahead)]
        turns = [("Mouse", "aim"), ("← →", "turn")] if self.spec.max_turn else []
        trigger = "Click or Space", "shoot" if self.spec.armed else ahead
        return *(moves if back or sideways else [("W or ↑", ahead)]), *turns, trigger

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
        down, limit = self._held | self._tapped, self.spec.max_turn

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
        forward = push.x + axis(pygame.K_UP, pygame.K_DOWN) + (trigger and not self.spec.armed)
        if thinks:
            self._swing = min(max(self._swing - turn, -2 * limit), 2 * limit)
            self._tapped.clear()
        return forward, push.y, turn, float(trigger and self.spec.armed)
