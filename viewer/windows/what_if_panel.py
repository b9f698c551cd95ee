"""The side panel in which a game is changed."""

import logging
import shlex
from collections.abc import Callable
from functools import partial
from typing import Protocol

import pygame
from pygame import Rect

from gridvision.errors import GridvisionError
from scenarios import Agent
from viewer.changes import Blindfold, Change, SetSetting, SwitchPart, in_words, switches_of
from viewer.drawing.notices import Keys
from viewer.narration import Narrator
from viewer.theme import CHANGED, MUTED, TEXT
from viewer.what_if import CHANGES, ORIGINAL
from viewer.windows.gestures import Brush, DragBody, Gesture, Pan
from viewer.windows.pane import Pane
from viewer.windows.sliders import sliders_of, values_of
from viewer.windows.widgets import Pixel, Widgets

ROW, GAP, SWITCH, SLIDER = 28, 8, 28, 42  # at a scale of 1
MANY_PARTS = 12  # beyond which those that act are listed first

TOOLS = {
    "Move": "Drag a body to another cell. Click one to see its parts.",
    "Wall": "Drag on the map to paint walls.",
    "Erase": "Drag on the map to erase walls.",
}
KEYS: Keys = (
    ("M, W, X", "move, wall, erase"),
    ("B", "blindfold the body"),
    ("Z", "undo"),
    ("Backspace", "reset all changes"),
    ("Enter", "changes from the start"),
    ("O", "the original beside it"),
    ("S", "save as new files"),
)

log = logging.getLogger("gridvision")


class Host(Protocol):
    """The window, as the panel needs it."""

    widgets: Widgets
    narrator: Narrator

    @property
    def pane(self) -> Pane: ...

    @property
    def comparing(self) -> bool | None: ...

    def compare(self) -> None: ...

    def carry_on(self, pane: Pane, roles: list[int]) -> None: ...


class WhatIfPanel:
    def __init__(self, host: Host) -> None:
        self._host, self.tool, self.tab = host, "Move", "Agent"
        self.message, self.refused = "", False
        self._said_at = ""  # the widget under the pointer at the time. Going to another brings the tips back
        self._saved: object = None

    def gesture(self, pane: Pane, pixel: Pixel) -> Gesture:
        """What a press on the map begins."""
        if self.tool != "Move":
            return Brush(pane, pixel, self.tool == "Wall", self._make)
        carry = DragBody(pane, pixel, self._make)
        return Pan(pane, pixel) if carry.body is None else carry

    def press(self, key: int) -> bool:
        """Return whether the key did anything."""
        labels = {pygame.K_m: "Move", pygame.K_w: "Wall", pygame.K_x: "Erase", pygame.K_b: "Blindfold"}
        labels |= {pygame.K_z: "Undo", pygame.K_BACKSPACE: "Reset", pygame.K_RETURN: "From start"}
        labels |= {pygame.K_o: "Compare", pygame.K_s: "Save"}
        if act := self._actions().get(labels.get(key, "")):
            act()
        return act is not None

    def draw(self, area: Rect) -> None:
        widgets, rest = self._host.widgets, area.copy()
        row, gap = round(ROW * widgets.scale), round(GAP * widgets.scale)
        self._buttons(Rect(rest.topleft, (rest.width, row)), *TOOLS, "Blindfold")
        self._buttons(Rect(rest.left, rest.top + row + gap, rest.width, row), "Agent", "World")
        self._buttons(Rect(rest.left, rest.bottom - 2 * row - gap, rest.width, row), "Undo", "Reset", "From start")
        self._buttons(Rect(rest.left, rest.bottom - row, rest.width, row), "Compare", "Save")
        rest.inflate_ip(0, -4 * (row + gap) - gap)
        said = max(widgets.height_of(self.message, rest.width), widgets.height_of("a", rest.width) * 3)
        listing = Rect(rest.topleft, (rest.width, max(rest.height - said - gap, 1)))
        (self._draw_parts if self.tab == "Agent" else self._draw_sliders)(listing)
        tip = widgets.controls[name].tip if (name := widgets.pointed_at) else ""
        if tip and name != self._said_at:
            self.message, self._said_at = "", ""
        ink = MUTED if not self.message else CHANGED if self.refused else TEXT
        text = self.message or tip or TOOLS[self.tool]
        widgets.text(Rect(rest.left, rest.bottom - said, rest.width, said), text, ink)

    def _buttons(self, area: Rect, *labels: str) -> None:
        widgets, actions, pane = self._host.widgets, self._actions(), self._host.pane
        body = pane.screen.shown(pane.replay)
        blind = body is not None and pane.replay.now.bodies["blind"][body]
        lit = {self.tool, self.tab, *["Blindfold"] * bool(blind), *["Compare"] * bool(self._host.comparing)}
        for label, place in zip(labels, widgets.across(area, len(labels)), strict=True):
            widgets.button(place, label, actions.get(label), lit=label in lit, tip=_TIPS.get(label, ""))

    def _actions(self) -> dict[str, Callable[[], object]]:
        """By the labels of their buttons, those that can be done just now."""
        pane, what_if = self._host.pane, self._host.pane.what_if
        actions: dict[str, Callable[[], object]] = {tool: partial(self._choose, tool, self.tab) for tool in TOOLS}
        actions |= {tab: partial(self._choose, self.tool, tab) for tab in ("Agent", "World")}
        if (body := pane.screen.shown(pane.replay)) is not None:
            actions["Blindfold"] = partial(self._blindfold, body)
        if what_if.can_undo:
            actions["Undo"] = partial(self._do, what_if.undo)
        if pane.replay.changes:
            actions["Reset"] = partial(self._do, what_if.reset)
            actions["From start"] = partial(self._do, what_if.from_the_start)
            actions["Save"] = partial(self._do, self._save)
        if self._host.comparing is not None:
            actions["Compare"] = self._host.compare
        return actions

    def _draw_parts(self, area: Rect) -> None:
        widgets, pane, replay = self._host.widgets, self._host.pane, self._host.pane.replay
        if (body := pane.screen.shown(replay)) is None:
            widgets.text(area, "Click a body to see its parts.")
            return
        role = replay.agent(body).role
        if not (switches := switches_of(replay.original, role)):
            widgets.text(area, f"The player of the {role} has no parts to switch off. Click another body.")
            return
        description = self._host.narrator.description(Agent(replay.original, role)) if replay.compiled else None
        sentences = {part: description.sentence_of(part) for part in switches} if description else {}
        notes = {part: sentence.words for part, sentence in sentences.items() if sentence}
        parts = sorted(switches, key=lambda part: len(switches) > MANY_PARTS and part not in notes)
        width, scale = widgets.row_width(area), widgets.scale
        heights = [SWITCH * scale + widgets.height_of(notes.get(part, ""), width) for part in parts]
        made = [each for each in replay.changes if isinstance(each, SwitchPart) and each.tick <= replay.now.tick]
        states = {each.part: each.on for each in made if each.role == role}
        for index, place in widgets.rows(f"parts of {role}", area, heights):
            part, on = parts[index], states.get(parts[index], True)
            flip = partial(self._make, SwitchPart(role=role, part=part, on=not on))
            widgets.switch(place, part, notes.get(part, ""), on, flip)

    def _draw_sliders(self, area: Rect) -> None:
        widgets, replay = self._host.widgets, self._host.pane.replay
        sliders, values = sliders_of(replay.original.world), values_of(replay.scenario.world)
        for index, place in widgets.rows("settings", area, [round(SLIDER * widgets.scale)] * len(sliders)):
            key, about, scale = sliders[index]
            if scale is None:
                widgets.switch(place, in_words(key), "", bool(values[key]), partial(self._set, key, not values[key]))
            else:
                widgets.slider(place, in_words(key), scale, values[key], partial(self._set, key), about)

    def _choose(self, tool: str, tab: str) -> None:
        self.tool, self.tab, self.message = tool, tab, ""

    def _blindfold(self, body: int) -> None:
        replay = self._host.pane.replay
        self._make(Blindfold(on=not replay.now.bodies["blind"][body], **Blindfold.naming(replay.world, body)))

    def _set(self, key: str, value: float) -> None:
        self._make(SetSetting(key=key, value=value))

    def _make(self, change: Change) -> None:
        self._do(partial(self._host.pane.what_if.make, change))

    def _save(self) -> str:
        pane = self._host.pane
        if self._saved is pane.replay:
            return "These changes are saved already."
        saved, self._saved = pane.what_if.save(), pane.replay
        original, changes = (shlex.quote((saved.folder / name).as_posix()) for name in (ORIGINAL, CHANGES))
        again = f"gridvision watch {original} --changes {changes}"
        log.info("Saved in %s. To see this game again: %s", saved.folder, again)
        return f"Saved in {saved.folder}: {', '.join(saved.changed)} and {CHANGES}."

    def _do(self, work: Callable[[], str]) -> None:
        pane, self._said_at = self._host.pane, self._host.widgets.pointed_at
        before = pane.replay
        try:
            self.message, self.refused = work(), False
        except GridvisionError as error:
            self.message, self.refused = str(error), True
        if pane.replay is not before:
            self._host.carry_on(pane, before.roles)


_TIPS = TOOLS | {
    "Blindfold": "The body with the yellow ring sees nothing.",
    "Agent": "Switch its rules, instructions or units off and on.",
    "World": "Change the world's settings.",
    "Undo": "Take back the last change.",
    "Reset": "Take back every change.",
    "From start": "Play the game again, with the changes in force from tick 0.",
    "Compare": "Show the original game beside this one.",
    "Save": "Write the changed scenario, map and agents into a new folder.",
}
