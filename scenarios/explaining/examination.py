"""What an agent can do: its marks in the standard trials, and which of its rules matter."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from controllers.knockouts import knock_outs
from controllers.scripted import Scripted
from evolution.progress import Estimate, estimate
from gridvision.errors import GridvisionError
from gridvision.worlds.arena import Arena
from scenarios.explaining.trials import TRIALS, Candidate
from scenarios.library.agents import Agent
from scenarios.library.finding import AgentLike, load_agent
from scenarios.library.lineups import matchup
from scenarios.playing.jobs import Crew, hire, trials_job
from scenarios.playing.scoring import fresh_seeds

EPISODES, MAX_EPISODES = 48, 100_000


@dataclass(frozen=True, eq=False)
class Marks:
    """One trial's marks, from 0 to 1, for each episode."""

    skill: str
    about: str
    agent: np.ndarray
    blind: np.ndarray  # the same agent, shown nothing
    scripted: np.ndarray


@dataclass(frozen=True, eq=False)
class KnockOut:
    """The agent's fitness in each episode of its own game, whole and with one rule switched off."""

    part: str
    whole: np.ndarray
    without: np.ndarray

    @cached_property
    def change(self) -> Estimate:
        """Both played the same seeds, so the interval is that of the paired differences."""
        return estimate(self.without - self.whole)


@dataclass(frozen=True)
class Examination:
    """Either half is empty where it does not apply."""

    marks: dict[str, Marks]  # by skill
    knock_outs: tuple[KnockOut, ...]

    def lines(self) -> list[str]:
        lines = []
        if self.marks:
            lines.append(f"{'Skill, from 0 to 1':<24}agent  blind  scripted")
        for each in self.marks.values():
            means = f"{each.agent.mean():5.2f}  {each.blind.mean():5.2f}  {each.scripted.mean():8.2f}"
            lines.append(f"  {each.skill:<22}{means}  {each.about}")
        if self.knock_outs:
            lines += [""] * bool(lines) + [f"Fitness with every rule: {self.knock_outs[0].whole.mean():.1f}"]
        for rule in self.knock_outs:
            lines.append(f"  without {rule.part:<21}{rule.without.mean():6.1f}  {rule.change:+.1f}")
        return lines


def examine(agent: AgentLike, *, episodes: int = EPISODES, workers: int | None = None) -> Examination:
    """Put an agent through the trials, beside its blind self and a scripted player, and switch off each rule."""
    if not 2 <= episodes <= MAX_EPISODES:
        raise GridvisionError(f"episodes: must be from 2 to {MAX_EPISODES:,}, but is {episodes}.")
    agent = load_agent(agent)
    with hire(workers) as crew:
        return examine_with(crew, agent, episodes)


def examine_with(crew: Crew, agent: Agent, episodes: int = EPISODES) -> Examination:
    marks = {}
    if candidate := candidate_of(agent):
        script = Scripted().build(Arena(sight=candidate.sight).spec())
        sitters = (
            candidate,
            replace(candidate, blind=True),
            replace(candidate, controller=script, params=script.params()),
        )
        for trial in TRIALS:
            marks[trial.skill] = Marks(trial.skill, trial.about, *(trial.marks(one, episodes, crew) for one in sitters))
    return Examination(marks, _knock_outs(agent, 2 * episodes, crew))


def candidate_of(agent: Agent) -> Candidate | None:
    """The trials are for the arena's roles: other bodies have other senses, or no weapon."""
    if agent.role not in Arena.roles:
        return None
    sight = int(agent.scenario.world.spec().radius)
    return Candidate(agent.controller, agent.scenario.params(agent.role), agent.role, sight)


def _knock_outs(agent: Agent, episodes: int, crew: Crew) -> tuple[KnockOut, ...]:
    variants = knock_outs(agent.scenario.design(agent.role), agent.genes)
    if not variants:
        return ()
    game, role = matchup(agent)
    genes = np.array([agent.genes, *variants.values()])
    seeds = np.tile(fresh_seeds(game, 0, episodes), (len(genes), 1))
    whole, *others = game.fitness(crew.play(trials_job(game, role, genes, seeds)), role).reshape(seeds.shape)
    return tuple(KnockOut(part, whole, without) for part, without in zip(variants, others, strict=True))
