"""From a run or an agent to its picks: tiers by a handicap or from weaker genomes, and unlike styles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.algorithms.map_elites import MapElites
from evolution.intervals import Estimate, estimate
from evolution.seeds import Stream
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.roles import handicap_of
from gridvision.world import BEHAVIOUR_FACTS
from scenarios.config.layers import Overrides
from scenarios.play.jobs import Workers, open_workers
from scenarios.play.lineups import lineup
from scenarios.play.scoring import OUTCOMES, split_results
from scenarios.rosters.candidates import LEAST_CONTACT, Candidates
from scenarios.rosters.choosing import nearest_to, out_of_reach, unlike
from scenarios.rosters.handicaps import FIRST, RateCurve
from scenarios.rosters.judging import Games, Judge
from scenarios.rosters.picks import Pick, difficulty_of
from scenarios.runs.ecosystem import Ecosystem
from scenarios.runs.recorder import Recorder
from scenarios.runs.search_setup import new_search
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike
from scenarios.storage.runs import Run

WIN_RATES = (0.2, 0.5, 0.8)  # by default
MAX_TIERS = 20
STYLES = 6  # at the most
MEMBERS, CHAMPIONS = 300, 100  # the most candidates from the last population, and from the generations
TOLERANCE = 0.05  # from its wanted rate, beyond which a tier by handicap is out of reach

Show = Callable[[float, str], None]
Found = tuple[Agent, float]  # a tier's agent, and its rate in the search


@dataclass(frozen=True)
class RosterBudget:
    """Episodes for one agent."""

    first: int = 8  # that every candidate plays
    style: int = 128  # that settle a style
    tier: int = 768  # and a tier that is picked among genomes
    final: int = 960  # fresh ones, on which each pick is reported

    @property
    def round(self) -> int:
        """At one handicap, before the next is chosen."""
        return max(self.tier // 4, 1)

    @property
    def search(self) -> int:
        """For one tier's handicap, in all."""
        return 3 * self.tier // 2

    @property
    def still(self) -> int:
        """Against a player who stands still."""
        return max(self.final // 10, 1)


BUDGET = RosterBudget()


@dataclass(frozen=True, eq=False)
class Selection:
    judge: Judge
    generation: int | None  # of the champion
    archive: MapElites | None  # as the run left it
    styles: tuple[Pick, ...]
    tiers: tuple[Pick, ...]


def select_roster(
    source: Run | Agent,
    role: str | None,
    against: AgentLike | None,
    win_rates: Sequence[float] | None,
    settings: Overrides | None,
    workers: int | None,
    show: Show,
) -> Selection:
    role, run = _role_of(source, role), source if isinstance(source, Run) else None
    has_styles = run is not None and isinstance(run.scenario.evolution, MapElites)
    has_handicap = handicap_of(source.scenario.world, role) is not None
    rates = _rates(source, role, against, win_rates, has_styles)
    if not (run or has_handicap):
        raise GridvisionError(
            f"the {source.scenario.world.kind} world has no handicap, so its tiers are picked among the genomes of "
            "a run. Name the run, and not one agent."
        )
    # A run's champions play every role that the opponent does not.
    champion = Agent(lineup(source), role) if isinstance(source, Run) else source
    judge, archive, styles, found = Judge.of(champion, source.scenario, against, settings), None, [], []
    with open_workers(workers) as pool:
        if run and (has_styles or not has_handicap):
            archive, members, genes = _entrants(run, role)
            show(0, f"trying {len(genes)} agents")
            candidates = Candidates(judge.game.match, role, genes, judge.game.seed or 0, pool)
            candidates.play(range(len(genes)), BUDGET.first)
            if archive:
                styles = _unlike_agents(judge, candidates, members, archive)
            if not has_handicap:
                found = _by_genome(judge, candidates, rates, show)
        if has_handicap and rates:
            found = _by_handicap(judge, rates, pool, show)
        show(0.6, "checking on fresh games")
        measures = archive.measures if archive else ()
        picks = _styles(judge, styles, measures, pool), _tiers(judge, found, rates, measures, pool)
    return Selection(judge, source.generation, archive, *picks)


def _role_of(source: Run | Agent, role: str | None) -> str:
    roles = source.roles if isinstance(source, Run) else (source.role,)
    found = roles[0] if role is None else source.scenario.world.role_named(role)
    if found not in roles:
        fault = f"{source.path} did not evolve" if isinstance(source, Run) else "this agent does not play"
        raise GridvisionError(f"role: {fault} {brief(role)}. {suggest(role, roles)}")
    return str(found)


def _rates(
    source: Run | Agent, role: str, against: AgentLike | None, given: Sequence[float] | None, has_styles: bool
) -> Sequence[float]:
    if not source.scenario.world.foes_of(role):
        if against is not None or given or not has_styles:
            raise GridvisionError(
                f"{source.path if isinstance(source, Run) else source.scenario.name}: {role} has no role to play "
                "against, so it has no win rates. Only its styles can be picked, from a run of map-elites."
            )
        return ()
    rates = WIN_RATES if given is None else given
    if len(rates) > MAX_TIERS or not all(0 <= rate <= 1 for rate in rates):
        raise GridvisionError(
            f"win_rates: must be up to {MAX_TIERS} shares from 0 to 1, as in 0.2,0.5,0.8, but is {brief(list(rates))}."
        )
    if not (rates or has_styles):
        raise GridvisionError("win_rates: there are none, and only a run of map-elites has styles. Give one or more.")
    return rates


def _entrants(run: Run, role: str) -> tuple[MapElites | None, int, np.ndarray]:
    """Return the run's archive if any, the number of its members, and their genes followed by past champions'."""
    search, index = new_search(run.scenario), run.roles.index(role)
    Recorder(run, search).restore()
    algorithm = None if isinstance(search, Ecosystem) else search.populations[index].algorithm
    final = run.champion(role).genes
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


def _unlike_agents(judge: Judge, candidates: Candidates, members: int, archive: MapElites) -> list[Agent]:
    rows = unlike(candidates, members, archive.measures, np.ptp(archive.bounds, axis=1), STYLES, BUDGET.style)
    return [Agent.of(judge.game, judge.role, candidates.genes[row]) for row in rows]


def _by_genome(judge: Judge, candidates: Candidates, rates: Sequence[float], show: Show) -> list[Found]:
    found = []
    for number, rate in enumerate(rates, 1):
        show(0.6 * number / (len(rates) + 1), f"looking for {rate:.0%}")
        row = nearest_to(candidates, rate, BUDGET.tier)
        found.append((Agent.of(judge.game, judge.role, candidates.genes[row]), candidates.win_rates()[row]))
    return found


def _by_handicap(judge: Judge, rates: Sequence[float], pool: Workers, show: Show) -> list[Found]:
    """Each round has levels of its own, which all of its handicaps share."""
    curve, size = RateCurve(), judge.whole(BUDGET.round)
    rounds = -(-BUDGET.search // size)
    first, *later = judge.seeds((rounds + 1) * size, Stream.PLAYOFF).reshape(-1, size)

    def play(handicaps: Sequence[float], seeds: np.ndarray) -> None:
        played = judge.play([*map(judge.handicapped, handicaps)], seeds, pool)
        for handicap, games in zip(handicaps, played, strict=True):
            curve.add(handicap, games.counted)

    show(0, "trying handicaps")
    play(FIRST, first[: judge.whole(-(-size // 2))])
    for number, seeds in enumerate(later):
        show(0.6 * (number + 1) / (rounds + 1), "trying handicaps")
        play(sorted(set(curve.handicaps_for(rates, exploring=2 * number < rounds))), seeds)
    return [(judge.handicapped(handicap), curve.rate_at(handicap)) for handicap in curve.handicaps_for(rates)]


def _styles(judge: Judge, agents: Sequence[Agent], measures: Sequence[str], pool: Workers) -> tuple[Pick, ...]:
    played = judge.play(agents, judge.seeds(BUDGET.final, Stream.FINAL_SCORE), pool) if agents else []
    return tuple(
        _measured(f"style-{number}", agent, games, measures)
        for number, (agent, games) in enumerate(zip(agents, played, strict=True), 1)
    )


def _tiers(
    judge: Judge, found: Sequence[Found], rates: Sequence[float], measures: Sequence[str], pool: Workers
) -> tuple[Pick, ...]:
    """Measure them on games that had no part in the search."""
    if not found:
        return ()
    agents, seeds, tiers = [agent for agent, _ in found], judge.seeds(BUDGET.final, Stream.FINAL_SCORE), list[Pick]()
    played, finding = judge.play(agents, seeds, pool), judge.finding(agents, BUDGET.still, pool)
    for (agent, searched), wanted, games, finds in zip(found, rates, played, finding, strict=True):
        handicap, rate = handicap_of(agent.scenario.world, agent.role), _rate(games.points).value
        if handicap is None:
            missed = out_of_reach(wanted, searched, rate)
        else:
            missed = min(abs((searched + rate) / 2 - wanted), abs(rate - wanted)) > TOLERANCE
        tier = replace(
            _measured(f"tier-{len(tiers) + 1}", agent, games, measures),
            wanted=wanted,
            out_of_reach=bool(missed or games.contact.mean() < LEAST_CONTACT),
            rate=rate,
            difficulty=difficulty_of(wanted, rates),
            handicap=handicap,
            finds_still_player=finds,
            cells={cell: _rate(games.points[here]) for cell, here in judge.cells(seeds).items()},
        )
        tiers.append(tier)
    return tuple(tiers)


def _measured(name: str, agent: Agent, games: Games, measures: Sequence[str]) -> Pick:
    game, results = agent.scenario.match, games.results
    headlines = game.headlines(games.facts, agent.role)
    shown = ("win_rate", "fitness", *measures, *BEHAVIOUR_FACTS, *headlines, *game.world.own_facts, "ticks", *OUTCOMES)
    figures = {fact: estimate(np.nan_to_num(results[fact])) for fact in shown if fact in results}
    if not game.world.foes_of(agent.role):
        return Pick(name, agent, figures)
    each_game = split_results(results["win_rate"]) | {"contact": games.contact}
    figures["win_rate_in_contact"] = _rate(results["win_rate"][games.contact])
    return Pick(name, agent, figures, outcomes={outcome: float(each.mean()) for outcome, each in each_game.items()})


def _rate(points: np.ndarray) -> Estimate:
    counted = points[~np.isnan(points)]
    return estimate(counted).within(0, 1) if len(counted) else Estimate(np.nan)
