"""The agents of a roster, what was measured of each, and whether its tiers are in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from evolution.intervals import Estimate, number_format
from scenarios.rosters.candidates import LEAST_CONTACT
from scenarios.rosters.judging import Cell
from scenarios.storage.agents import Agent

IN_ORDER, TOO_CLOSE, OUT_OF_ORDER = VERDICTS = "in order", "too close to tell", "out of order"


@dataclass(frozen=True, eq=False)
class Pick:
    """One agent of a roster. Its scenario is the game in which it was measured."""

    name: str  # such as style-1 or tier-2
    agent: Agent
    facts: dict[str, Estimate]  # on episodes that had no part in picking it
    wanted: float | None = None  # a tier's win rate
    out_of_reach: bool = False
    outcomes: dict[str, float] = field(default_factory=dict)  # its shares of wins, draws, losses and contact
    rate: float = np.nan  # the figure that was to be `wanted`
    difficulty: str = ""  # easy, medium or hard, among several tiers
    handicap: float | None = None  # of a tier that was made by one
    finds_still_player: float | None = None  # the share of such games in which a tier has contact
    cells: Mapping[Cell, Estimate] = field(default_factory=dict)  # a tier's rate by style and kind of level

    @property
    def verdict(self) -> str:
        if "win_rate" not in self.facts:
            fitness = self.facts["fitness"].value
            return f"fitness {fitness:{number_format(fitness)}}"
        outcomes = ", ".join(f"{name} {share:.0%}" for name, share in self.outcomes.items())
        if self.wanted is None:
            return outcomes
        if self.outcomes["contact"] < LEAST_CONTACT:
            advice = "evolve for longer, raise world.ticks, or start the sides closer together"
            return f"{self.wanted:.0%} is out of reach: the sides seldom or never meet ({outcomes}); {advice}"
        if not self.out_of_reach:
            return f"a win rate of {self.rate:.0%}, for a target of {self.wanted:.0%} ({outcomes})"
        nearest, advice = self._nearest(self.wanted)
        return f"{self.wanted:.0%} is out of reach: {nearest} gives {self.rate:.0%} ({outcomes}){advice}"

    @property
    def description(self) -> str:
        """Of a tier: how hard it is, its handicap, and how well it searches."""
        if self.finds_still_player is None:
            return ""
        handicap = "" if self.handicap is None else f"handicap {self.handicap:g}"
        finds = f"finds a still player in {self.finds_still_player:.0%} of games"
        return ", ".join(filter(None, (self.difficulty, handicap, finds)))

    def _nearest(self, wanted: float) -> tuple[str, str]:
        if self.handicap == 0 and self.rate < wanted:
            return "full strength", "; evolve for longer, or give the role more health or more bodies"
        if self.handicap == 1 and self.rate > wanted:
            return "the greatest handicap", "; give the role less health or fewer bodies"
        if self.handicap is None:
            return "the nearest agent of the run", ""
        return (
            "the nearest handicap",
            "; the win rate jumps here, because a handicap adds whole ticks, so choose another target",
        )


def difficulty_of(rate: float, rates: Sequence[float]) -> str:
    if min(rates) == max(rates):
        return ""
    return "easy" if rate == min(rates) else "hard" if rate == max(rates) else "medium"


def order_of(tiers: Sequence[Pick]) -> dict[Cell, str]:
    """For each style and kind of level, whether every tier wins more than those that were asked to win less.

    A tie, or a reversal of under two standard errors, is too close to tell. Tiers of one rate have no order.
    """
    ranked = sorted(tiers, key=lambda tier: tier.wanted or 0)
    pairs = [(easier, harder) for easier, harder in combinations(ranked, 2) if easier.wanted != harder.wanted]
    return {
        cell: max((_order(easier.cells[cell], harder.cells[cell]) for easier, harder in pairs), key=VERDICTS.index)
        for cell in (tiers[0].cells if pairs else ())
    }


def order_in_words(order: Mapping[Cell, str]) -> str:
    styles, kinds = (", ".join(dict.fromkeys(names)) for names in zip(*order, strict=True))
    held = sum(verdict == IN_ORDER for verdict in order.values())
    words = f"The tiers were compared against {styles}, on {kinds}."
    words += f" Harder tiers won more in {held} of the {len(order)} comparisons."
    for verdict in (OUT_OF_ORDER, TOO_CLOSE):
        if cells := [f"{style} on {kind}" for (style, kind), each in order.items() if each == verdict]:
            words += f" {verdict.capitalize()}: {', '.join(cells)}."
    return words


def _order(easier: Estimate, harder: Estimate) -> str:
    gap = harder.value - easier.value
    return IN_ORDER if gap > 0 else OUT_OF_ORDER if -gap > 2 * np.hypot(easier.error, harder.error) else TOO_CLOSE
