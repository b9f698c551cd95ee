"""One game's part of a frame."""

from collections.abc import Sequence

import numpy as np
import pygame

from gridvision.mind import Arrows, Panel, PlaceMap
from viewer.drawing import notices, scoreboard
from viewer.drawing.description_card import draw_words
from viewer.drawing.first_person import as_surface, draw_first_person
from viewer.drawing.gauges import draw_gauges, gauges_of
from viewer.drawing.layout import Layout
from viewer.drawing.mind_cards import MindCards
from viewer.drawing.top_down import TopDown
from viewer.narration import Narrator, present_sentence
from viewer.replay import Replay
from viewer.theme import kind_colours


class Screen:
    """Draws a replay's present. `followed` is the body whose view and mind are shown, in words too if given a narrator.

    For a person who plays, the mind is left out. Under fair play so is whatever moves out of their body's sight,
    and with `senses_only` the map as well.
    """

    def __init__(
        self, followed: int | None, narrator: Narrator | None = None, *, mind: bool = True, senses_only: bool = False
    ) -> None:
        self.followed, self._narrator = followed, narrator
        self.title = ""  # by default the scenario's name
        self.caption = ""  # under the title
        self._with_mind, self._senses_only = mind, senses_only
        self._arranged_for: tuple[object, ...] = ()
        self._level: object = None
        self.top_down: TopDown  # once it has been arranged
        self._panels: Sequence[Panel] = ()
        self._panels_show: tuple[object, ...] = ()

    def shown(self, replay: Replay) -> int | None:
        """The followed body or, while that is dead, the first of its role that lives."""
        if self.followed is None:
            return None
        health, role = replay.now.bodies["health"], replay.roles[self.followed]
        if health[self.followed] > 0:
            return self.followed
        living = np.flatnonzero((health > 0) & (replay.now.bodies["role"] == role))
        return int(living[0]) if len(living) else self.followed

    def arrange(self, area: pygame.Rect, scale: float, replay: Replay) -> None:
        """Fit the parts to an area. The camera stays where it is for as long as the map is as large."""
        role = None if self.followed is None else replay.roles[self.followed]
        if (wanted := (area, scale, replay.scenario, replay.level, role)) == self._arranged_for:
            return
        self._arranged_for = wanted
        spec = replay.spec(self.followed or 0)
        mind, top_down = self._with_mind and role is not None, not self._senses_only
        words = mind and self._narrator is not None and replay.compiled and not replay.living
        shown = {"picture": spec.picture, "top_down": top_down, "mind": mind, "words": words}
        gauges = 0 if self.followed is None else len(gauges_of(replay, self.followed))
        self.layout = Layout.of(area, scale, roles=len(replay.world.roles), gauges=gauges, **shown)
        if replay.level is not self._level:
            view = TopDown(replay.level, self.layout.top_down, replay.original.levels.of(replay.seed).map.walls)
            if self._level and (self.top_down.camera.extent == view.camera.extent).all():
                view.camera = self.top_down.camera
            self._level, self.top_down = replay.level, view
        self.top_down.note_health(replay.opening)
        self.top_down.camera.frame = self.layout.top_down
        self._mind = MindCards(spec, role or 0, kind_colours(replay.world, role or 0), scale)
        self._cards = pygame.Surface(area.bottomright, 0, 32)
        self._cards_show: tuple[object, ...] = ()
        self._words_asked: tuple[object, ...] = ()
        self._words_show: tuple[object, ...] = ()

    def draw(self, surface: pygame.Surface, replay: Replay, lag: float = 0, notice: Sequence[str] = ()) -> None:
        """`lag` is the part of a tick by which moving things are held back, to glide between ticks."""
        layout, body = self.layout, self.shown(replay)
        self._draw_header(surface, replay)
        picture = as_surface(replay.picture(body or 0)) if layout.picture else None
        if picture:
            draw_first_person(surface, layout.picture, picture, replay, body or 0)
        if layout.top_down and self._senses_only:
            self.top_down.draw_senses(surface, replay.past(1), lag, body or 0, replay.sight(body or 0, replay.now))
        elif layout.top_down:
            self._draw_top_down(surface, replay, lag, body)
        if layout.top_down and replay.puppet and body is not None and replay.spec(body).armed and not picture:
            self.top_down.draw_aim(surface, replay.past(2), lag, body)
        if layout.gauges and body is not None:
            draw_gauges(surface, layout.gauges, gauges_of(replay, body), layout.scale)
        if layout.mind and body is not None:
            self._draw_mind(surface, replay, body, picture)
            if layout.top_down and replay.now.bodies["health"][body] > 0:
                heading = float(replay.last_decision(body).bodies["heading"][body])
                for panel in (each for each in self._panels_of(replay, body) if isinstance(each, Arrows)):
                    self.top_down.draw_arrows(surface, replay.past(2), lag, body, panel, heading)
        if layout.words and body is not None:
            self._draw_words(surface, replay, body)
        if replay.changes:
            scoreboard.draw_badge(surface, layout.picture or self.top_down.camera.seen, layout.scale, replay)
        if lines := tuple(notice) or _verdict(replay):
            main = layout.picture or layout.top_down
            card = notices.notice(lines, layout.header.width, layout.scale)
            place = card.get_rect(midtop=(main.centerx, main.top + 24 * layout.scale))
            if replay.puppet and not layout.picture and self._hides(place, replay.now.places[body or 0]):
                place.bottom = round(main.bottom - 24 * layout.scale)
            surface.blit(card, place.clamp(layout.header.left, 0, layout.header.width, surface.get_height()))

    def _draw_top_down(self, surface: pygame.Surface, replay: Replay, lag: float, body: int | None) -> None:
        past = replay.past(self.top_down.trail_ticks)
        if body is not None and replay.puppet and replay.fair_play and not replay.now.over:
            self.top_down.draw_in_sight(surface, past, lag, body, replay.clear_sight(body))
        elif body is not None and self._with_mind:
            memory = next((each for each in self._panels_of(replay, body) if isinstance(each, PlaceMap)), None)
            self.top_down.draw(surface, past, lag, body, replay.sight(body, replay.now), memory)
        else:
            self.top_down.draw(surface, past, lag, body)

    def _panels_of(self, replay: Replay, body: int) -> Sequence[Panel]:
        if self._panels_show != (asked := (replay.last_decision(body), body)):
            self._panels_show, self._panels = asked, replay.mind(body)
        return self._panels

    def _draw_header(self, surface: pygame.Surface, replay: Replay) -> None:
        layout, name = self.layout, replay.scenario.name
        title = self.title or name
        level = replay.original.levels.of(replay.seed).map.name if replay.generated else ""
        caption = " · ".join(filter(None, (self.caption, f"seed {replay.seed}", level, "" if name in title else name)))
        scoreboard.draw_header(surface, layout.header, layout.scale, replay, title, caption)
        if layout.title:
            scoreboard.draw_title(surface, layout.title, layout.scale, title, caption)

    def _draw_words(self, surface: pygame.Surface, replay: Replay, body: int) -> None:
        assert self._narrator
        description = self._narrator.description(replay.agent(body))
        if (asked := (description, replay.last_decision(body), body)) != self._words_asked:
            self._words_asked, living = asked, replay.now.bodies["health"][body] > 0
            present = present_sentence(description, replay, body) if description and living else None
            if (description, present) != self._words_show:
                self._words_show = description, present
                draw_words(self._cards, self.layout.words, description, present, self.layout.scale)
        surface.blit(self._cards, self.layout.words, self.layout.words)

    def _hides(self, card: pygame.Rect, place: np.ndarray) -> bool:
        """Whether a notice would cover a body, whose player needs to find it before they start."""
        margin = 60 * self.layout.scale
        return card.inflate(margin, margin).collidepoint(self.top_down.camera.to_screen(place).tolist())

    def _draw_mind(self, surface: pygame.Surface, replay: Replay, body: int, picture: pygame.Surface | None) -> None:
        """The cards are drawn anew only when the body has decided again."""
        decision, layout = replay.last_decision(body), self.layout
        if self._cards_show != (decision, body):
            self._cards_show, panels = (decision, body), self._panels_of(replay, body)
            self._mind.draw(self._cards, layout, replay.sight(body, decision), panels, picture)
        for part in (layout.retina, layout.tile, layout.mind):
            surface.blit(self._cards, part, part)


def _verdict(replay: Replay) -> tuple[str, ...]:
    if not replay.now.over:
        return ()
    title = "The end of the generation" if replay.living else "Game over"
    return title, *(f"{role}: {scoreboard.in_words(replay.chief_results(role))}" for role in replay.world.roles)
