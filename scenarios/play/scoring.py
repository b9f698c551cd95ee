"""How good an agent is, on seeds that it has never met."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from evolution.intervals import estimate
from evolution.seeds import Stream, episode_seeds
from gridvision.engine.match import Match
from gridvision.world import Facts
from scenarios.config.arguments import checked, whole_number
from scenarios.config.documents import Table
from scenarios.config.layers import Overrides
from scenarios.config.resolving import MAX_SEED
from scenarios.play.breakdown import Breakdown
from scenarios.play.jobs import Job, Workers, open_workers, trials_job
from scenarios.play.lineups import matchup
from scenarios.play.panels import panel_against, styles_drawn, styles_in_turn
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.loading import ScenarioLike, load_scenario

MAX_EPISODES = 10_000_000
USUAL_EPISODES, CELL_EPISODES = 200, 100  # in a score; and for each style on each kind of level
OUTCOMES = ("wins", "draws", "losses", "contact")


@dataclass(frozen=True, eq=False)
class Score:
    """One role's results, episode by episode."""

    role: str
    seeds: np.ndarray  # watching with one of these shows that very episode
    fitnesses: np.ndarray
    headlines: Facts  # such as `win_rate` in the arena, `kills` in the room and `reached` in Xpilot
    facts: Facts
    outcomes: Facts = field(default_factory=dict)  # 1 or 0 for whichever of wins, draws, losses and contact apply
    table: Breakdown | None = None  # if it was against `players`, or on several kinds of level

    @property
    def fitness(self) -> float:
        """The mean over the episodes."""
        return float(self.fitnesses.mean())

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's 95% interval for the mean fitness. One episode gives none."""
        mean = estimate(self.fitnesses)
        return (mean.low, mean.high) if len(self.fitnesses) > 1 else None

    @property
    def wins(self) -> float | None:
        """The share of the episodes that were won. None in a world that has no `win_rate`."""
        return self.means().get("wins")

    @property
    def draws(self) -> float | None:
        """The share of episodes that were drawn. Each counts as half a win in `win_rate`."""
        return self.means().get("draws")

    @property
    def losses(self) -> float | None:
        """The share of episodes that were lost."""
        return self.means().get("losses")

    @property
    def contact(self) -> float | None:
        """The share of episodes in which the role's team saw a foe. None in a world with one team."""
        return self.means().get("contact")

    def means(self) -> dict[str, float]:
        """The mean of each headline, and then of each outcome whose name no headline has."""
        ours = {name: values for name, values in self.outcomes.items() if name not in self.headlines}
        return {name: float(values.mean()) for name, values in {**self.headlines, **ours}.items()}

    def summary(self) -> Table:
        """The means, as `score --json` prints them. `steps` is living bodies × ticks, summed."""
        return {
            "role": self.role,
            "episodes": len(self.seeds),
            "fitness": self.fitness,
            "interval": self.interval and list(self.interval),
            "steps": int(self.facts["steps"].sum()),
            **self.means(),
            "ticks": float(self.facts["ticks"].mean()),
            **({"table": self.table.summary()} if self.table else {}),
        }


@checked
def score(
    agent: AgentLike,
    *,
    against: AgentLike | None = None,
    scenario: ScenarioLike | None = None,
    settings: Overrides | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    blind: bool = False,
) -> Score:
    """Score an agent: by default under its own settings, at full difficulty, against a scripted opponent.

    The default is 200 episodes. Against `players` or on generated levels, it is 100 for each pair of a playing style
    and a kind of level, if that is more. With `blind`, the agent sees an empty, unchanging view.
    """
    episodes = None if episodes is None else whole_number("episodes", episodes, 1, MAX_EPISODES)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    home = None if scenario is None else load_scenario(scenario)
    game, role = matchup(load_agent(agent, home), against, home, settings)
    with open_workers(workers) as pool:
        return score_with_table(game.match, role, seed, episodes, pool, blind)


def score_with_table(
    match: Match, role: str, seed: int, episodes: int | None, pool: Workers, blind: bool = False
) -> Score:
    """Score a role on fresh seeds, which meet the maps and any panel's styles in turn. Styles share their levels."""
    panel, maps = panel_against(match, role), match.world.map_names
    cells = max(len(set(panel)), 1) * len(maps) if panel or match.levels.generated.any() else 1
    seeds = fresh_seeds(match, seed, episodes or max(USUAL_EPISODES, CELL_EPISODES * cells))
    result = score_role(match, role, styles_in_turn(panel, seeds, len(maps)) if panel else seeds, pool, blind)
    if not panel and len(set(maps)) == 1:
        return result
    styles, kinds = (
        styles_drawn(panel, result.seeds) if panel else None,
        np.array(maps, object)[result.seeds % len(maps)],
    )
    return replace(result, table=Breakdown(styles, kinds, {"fitness": result.fitnesses, **result.outcomes}))


def fresh_seeds(match: Match, seed: int, count: int, stream: Stream = Stream.SCORE) -> np.ndarray:
    """Episode seeds that no run trains on. Asking for more leaves the first ones as they were."""
    return match.levels.for_scoring(episode_seeds(seed, (stream,), 0, 1, count)[0])


def score_role(match: Match, role: str, seeds: np.ndarray, pool: Workers, blind: bool = False) -> Score:
    """Score one role of a match in which every role has a player."""
    facts, contact = pool.play_for_contact(Job(match, seeds, blind=(role,) if blind else ()), role)
    headlines = match.headlines(facts, role)
    outcomes = split_results(headlines["win_rate"]) if "win_rate" in headlines else {}
    if len(set(np.take(match.world.role_teams(), match.world.body_roles()))) > 1:
        outcomes["contact"] = contact * 1.0
    return Score(role, seeds, match.fitness(facts, role), headlines, facts, outcomes)


def split_results(results: np.ndarray) -> dict[str, np.ndarray]:
    """Turn results of 1, 0.5 and 0 into a 1 or a 0 for each of wins, draws and losses."""
    return {"wins": (results > 0.5) * 1.0, "draws": (results == 0.5) * 1.0, "losses": (results < 0.5) * 1.0}


def score_genomes(
    match: Match,
    role: str,
    genes: np.ndarray,
    seeds: np.ndarray,
    pool: Workers,
    rivals: Mapping[str, np.ndarray] | None = None,
) -> np.ndarray:
    """Return fitnesses as (genomes, seeds). Every genome plays the same seeds, and meets any rivals in turn."""
    job = trials_job(match, role, genes, np.tile(seeds, (len(genes), 1)), rivals)
    order = np.arange(len(job)).reshape(len(genes), -1).T.ravel()  # seed by seed, so that each level is made once
    job = replace(job, seeds=job.seeds[order], picks={name: rows[order] for name, rows in job.picks.items()})
    return match.fitness(pool.play(job), role).reshape(-1, len(genes)).T.copy()
