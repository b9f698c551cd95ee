"""From a run to its picks: who may be picked, whom they play, and how each pick does on fresh seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from evolution.algorithms.map_elites import MapElites
from evolution.intervals import Estimate, estimate
from evolution.seeds import Stream
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import is_file
from gridvision.world import BEHAVIOUR_FACTS
from scenarios.play.jobs import Job, Workers, open_workers
from scenarios.play.lineups import lineup, matchup
from scenarios.play.scoring import OUTCOMES, fresh_seeds, split_results
from scenarios.rosters.candidates import LEAST_CONTACT, Candidates, results_of
from scenarios.rosters.choosing import nearest_to, out_of_reach, unlike
from scenarios.runs.recorder import Recorder
from scenarios.runs.search_setup import new_search
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.runs import Run, named_in_run

OPPONENT, WIN_RATES = "hunter", (0.2, 0.5, 0.8)  # by default
MAX_TIERS = 20
STYLES = 6  # at the most
MEMBERS, CHAMPIONS = 300, 100  # the most candidates from the last population, and from the generations

TIER_RATE = "win_rate_in_contact"  # the figure by which a tier is judged

Show = Callable[[float, str], None]


@dataclass(frozen=True)
class RosterBudget:
    """Episodes for one agent."""

    first: int = 8  # that every candidate plays
    style: int = 128  # that settle a style
    tier: int = 768  # and a tier
    final: int = 400  # fresh ones, on which each pick is reported


BUDGET = RosterBudget()


@dataclass(frozen=True, eq=False)
class Pick:
    """One agent of a roster. Its scenario is the game in which it was measured."""

    name: str  # such as style-1 or tier-2
    agent: Agent
    facts: dict[str, Estimate]  # on episodes that had no part in picking it
    wanted: float | None = None  # a tier's win rate
    out_of_reach: bool = False
    outcomes: dict[str, float] = field(default_factory=dict)  # its shares of wins, draws, losses and contact

    @property
    def verdict(self) -> str:
        if "win_rate" not in self.facts:
            return f"fitness {self.facts['fitness'].value:.1f}"
        outcomes = ", ".join(f"{name} {share:.0%}" for name, share in self.outcomes.items())
        if self.wanted is None:
            return outcomes
        if self.outcomes["contact"] < LEAST_CONTACT:
            advice = "evolve for longer, raise world.ticks, or start the sides closer together"
            return f"{self.wanted:.0%} is out of reach: the sides seldom or never meet ({outcomes}); {advice}"
        result = f"a win rate of {self.facts[TIER_RATE].value:.0%} in games with contact"
        if self.out_of_reach:
            return f"{self.wanted:.0%} is out of reach: the nearest agent of the run has {result} ({outcomes})"
        return f"{result}, for the {self.wanted:.0%} that was asked ({outcomes})"


@dataclass(frozen=True, eq=False)
class Selection:
    run: Run
    role: str
    against: str | None  # the opponent's name; None in a world that has no foe
    archive: MapElites | None  # as the run left it
    styles: tuple[Pick, ...]
    tiers: tuple[Pick, ...]


def select_roster(
    run: Run,
    role: str | None,
    against: AgentLike | None,
    win_rates: Sequence[float] | None,
    workers: int | None,
    show: Show,
) -> Selection:
    role = _role_of(run, role)
    has_foes = bool(run.scenario.world.foes_of(role))
    if not has_foes and (against is not None or win_rates or not isinstance(run.scenario.evolution, MapElites)):
        raise GridvisionError(
            f"{run.path}: {role} has no role to play against, so it has no win rates. "
            "Only its styles can be picked, from a run of map-elites."
        )
    rival = (OPPONENT if against is None else against) if has_foes else None
    rates = _checked_rates(WIN_RATES if win_rates is None else win_rates) if has_foes else ()
    # The run's champions play every role that the opponent does not.
    game, _ = matchup(Agent(lineup(run), role), rival, settings={"world.behaviour": True})
    archive, members, genes = _entrants(run, role)
    if not (archive or rates):
        raise GridvisionError("win_rates: there are none, and only a run of map-elites has styles. Give one or more.")
    with open_workers(workers) as pool:
        candidates, steps = Candidates(game.match, role, genes, game.seed or 0, pool), len(rates) + 2

        def pick(name: str, row: int, wanted: float | None = None) -> Pick:
            agent = Agent.of(game, candidates.role, genes[row])
            return _measured(Pick(name, agent, {}, wanted), candidates, row, archive.measures if archive else (), pool)

        show(0, f"trying {len(genes)} agents")
        candidates.play(range(len(genes)), BUDGET.first)
        styles, tiers = [], []
        if archive:
            show(1 / steps, "picking styles")
            rows = unlike(candidates, members, archive.measures, np.ptp(archive.bounds, axis=1), STYLES, BUDGET.style)
            styles = [pick(f"style-{number}", row) for number, row in enumerate(rows, 1)]
        for number, rate in enumerate(rates, 1):
            show((number + 1) / steps, f"looking for {rate:.0%}")
            tiers.append(pick(f"tier-{number}", nearest_to(candidates, rate, BUDGET.tier), rate))
    return Selection(run, role, _name_of(rival) if rival else None, archive, tuple(styles), tuple(tiers))


def _name_of(rival: AgentLike) -> str:
    """A page may be sent to others, so this names no folder."""
    if not isinstance(rival, Agent) and named_in_run(Path(rival)) is None:
        return Path(rival).name if is_file(Path(rival)) else str(rival)
    agent = load_agent(rival)
    return f"{agent.scenario.name}/{agent.role}"


def _role_of(run: Run, role: str | None) -> str:
    found = run.roles[0] if role is None else run.scenario.world.role_named(role)
    if found not in run.roles:
        raise GridvisionError(f"role: {run.path} did not evolve {brief(role)}. {suggest(role, run.roles)}")
    return str(found)


def _checked_rates(rates: Sequence[float]) -> Sequence[float]:
    if len(rates) > MAX_TIERS or not all(0 <= rate <= 1 for rate in rates):
        raise GridvisionError(
            f"win_rates: must be up to {MAX_TIERS} shares from 0 to 1, as in 0.2,0.5,0.8, but is {brief(list(rates))}."
        )
    return rates


def _entrants(run: Run, role: str) -> tuple[MapElites | None, int, np.ndarray]:
    """Return the run's archive if any, the number of its members, and their genes followed by past champions'."""
    search, index = new_search(run.scenario), run.roles.index(role)
    Recorder(run, search).restore()
    algorithm, final = search.populations[index].algorithm, run.champion(role).genes
    members = search.ranked[index] if search.ranked else final[np.newaxis]
    best, rest = members[: MEMBERS // 3], members[MEMBERS // 3 :]
    members = np.concatenate([best, rest[_evenly(len(rest), MEMBERS - len(best))]])
    past = [run.history[number].champions[index] for number in _evenly(run.generation + 1, CHAMPIONS)]
    distinct = {genes.tobytes(): genes for genes in members}
    count = len(distinct)
    distinct |= {genes.tobytes(): genes for genes in (final, *past)}
    archive = algorithm if isinstance(algorithm, MapElites) and len(algorithm.genes) else None
    return archive, count, np.array(list(distinct.values()))


def _evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _measured(pick: Pick, candidates: Candidates, row: int, measures: Sequence[str], pool: Workers) -> Pick:
    """Add how it does on fresh seeds."""
    game, role, wanted = pick.agent.scenario.match, pick.agent.role, pick.wanted
    seeds = fresh_seeds(game, candidates.seed, BUDGET.final, Stream.FINAL_SCORE)
    facts, contact = pool.play_for_contact(Job(game, seeds), role)
    results = results_of(game, role, facts, contact)
    shown = ("win_rate", "fitness", *measures, *BEHAVIOUR_FACTS, *game.headlines(facts, role), *game.world.role_facts)
    figures = {fact: estimate(np.nan_to_num(results[fact])) for fact in (*shown, "ticks", *OUTCOMES) if fact in results}
    if not game.world.foes_of(role):
        return replace(pick, facts=figures)
    each_game = split_results(results["win_rate"]) | {"contact": contact}
    outcomes = {outcome: float(values.mean()) for outcome, values in each_game.items()}
    figures[TIER_RATE] = estimate(results["win_rate"][contact]) if contact.any() else Estimate(np.nan)
    missed = wanted is not None and (
        outcomes["contact"] < LEAST_CONTACT
        or out_of_reach(wanted, candidates.win_rates()[row], figures[TIER_RATE].value)
    )
    return replace(pick, facts=figures, out_of_reach=missed, outcomes=outcomes)
