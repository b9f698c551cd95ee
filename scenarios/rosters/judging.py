"""Whom a roster's agents play, on which seeds, and what counts as their rate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from controllers.programmed.stand_ins import ARMED_STYLES
from evolution.seeds import Stream
from gridvision.files import is_file
from gridvision.maps.generated import is_generated
from gridvision.world import Facts
from scenarios.config.layers import Overrides
from scenarios.config.scenario import Role, Scenario
from scenarios.play.jobs import Workers
from scenarios.play.lineups import matchup
from scenarios.play.panels import panel_against, styles_drawn, styles_in_turn
from scenarios.play.scoring import fresh_seeds
from scenarios.play.together import play_together
from scenarios.plugins.loading import split_reference
from scenarios.rosters.candidates import results_of
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.loading import load_scenario
from scenarios.storage.runs import named_in_run

OPPONENT = "hunter"  # of an agent that trained on no programmed player

Cell = tuple[str, str]  # a style of opponent, and a kind of level


@dataclass(frozen=True, eq=False)
class Games:
    """How a role did in some episodes."""

    facts: Facts
    results: Facts  # those, and its fitness, headlines and outcomes
    contact: np.ndarray
    points: np.ndarray  # toward its rate, or NaN for an episode that does not count

    @property
    def counted(self) -> np.ndarray:
        return self.points[~np.isnan(self.points)]


@dataclass(frozen=True, eq=False)
class Judge:
    """A game in which every role has a player, and the role that is judged in it."""

    game: Scenario
    role: str
    opponent: str | None  # its name; None in a world that has no foe

    @classmethod
    def of(cls, agent: Agent, trained_in: Scenario, against: AgentLike | None, settings: Overrides | None) -> "Judge":
        """By default the opponent is the programmed player that it trained on. The panel plays its armed styles."""
        foes = trained_in.world.foes_of(agent.role)
        if against is None and any(trained_in.controllers[foe].genome for foe in foes):
            against = OPPONENT
        game, role = matchup(agent, against, settings={**(settings or {}), "world.behaviour": True})
        foes = game.world.foes_of(role)
        if panels := [foe for foe in foes if game.roles[foe].controller == "players"]:
            game = load_scenario(game, {f"roles.{foe}.styles": ARMED_STYLES for foe in panels})
        trained_on = " and ".join(dict.fromkeys(Path(game.roles[foe].controller).name for foe in foes))
        return cls(game, role, (trained_on or None) if against is None else _name_of(against))

    @cached_property
    def panel(self) -> tuple[str, ...]:
        return panel_against(self.game.match, self.role)

    @property
    def styles(self) -> tuple[str, ...]:
        return self.panel or (self.opponent or "",)

    @property
    def kinds(self) -> list[str]:
        """The name of each map or generator."""
        return [name if is_generated(name) else name.removeprefix("maps/") for name in self.game.world.map_names]

    def whole(self, episodes: int) -> int:
        """So many episodes, or the few more that give every style as many on every map."""
        return episodes + -episodes % (len(self.styles) * len(self.kinds))

    def seeds(self, episodes: int, stream: Stream) -> np.ndarray:
        seeds = fresh_seeds(self.game.match, self.game.seed or 0, self.whole(episodes), stream)
        return styles_in_turn(self.panel, seeds, len(self.kinds)) if self.panel else seeds

    def cells(self, seeds: np.ndarray) -> Mapping[Cell, np.ndarray]:
        """Which of some episodes are against each style on each kind of level."""
        styles = styles_drawn(self.panel, seeds) if self.panel else np.array(self.styles, object)
        kinds = np.array(self.kinds, object)[seeds % np.uint64(len(self.kinds))]
        return {(style, kind): (styles == style) & (kinds == kind) for kind in self.kinds for style in self.styles}

    def handicapped(self, handicap: float) -> Agent:
        return Agent(load_scenario(self.game, {f"world.roles.{self.role}.handicap": handicap}), self.role)

    def play(self, agents: Sequence[Agent], seeds: np.ndarray, pool: Workers) -> list[Games]:
        """Each agent plays in its own scenario. A game without contact is never a win."""
        matches, played = [agent.scenario.match for agent in agents], []
        for match, outcomes in zip(matches, play_together(matches, seeds, pool), strict=True):
            facts, contact = match.facts(outcomes), match.contact(outcomes, self.role)
            results = results_of(match, self.role, facts, contact)
            result = results.get("win_rate", np.full(len(seeds), np.nan))
            points = (contact & (result > 0.5)) * 1.0 if self.panel else np.where(contact, result, np.nan)
            played.append(Games(facts, results, contact, points))
        return played

    def finding(self, agents: Sequence[Agent], episodes: int, pool: Workers) -> list[float]:
        """The share of its games in which each agent's team finds foes that stand still."""
        still = dict.fromkeys(self.game.world.foes_of(self.role), Role(controller="idle"))
        seated = [Agent(replace(each.scenario, roles={**each.scenario.roles, **still}), self.role) for each in agents]
        seeds = fresh_seeds(self.game.match, self.game.seed or 0, episodes, Stream.FINAL_SCORE)
        return [float(games.contact.mean()) for games in self.play(seated, seeds, pool)]


def _name_of(rival: AgentLike) -> str:
    """A page may be sent to others, so this names no folder."""
    if isinstance(rival, str | Path) and named_in_run(Path(rival)) is None:
        return Path(rival).name if is_file(Path(rival)) or split_reference(rival) else str(rival)
    agent = load_agent(rival)
    return f"{agent.scenario.name}/{agent.role}"
