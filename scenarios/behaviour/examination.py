"""What an agent can do: its marks in the standard trials, and which of its parts matter."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evolution.intervals import Estimate, estimate, number_format
from gridvision import Design, World
from gridvision.plugin_errors import as_plugin_error
from scenarios.behaviour.trials import TRIALS, candidate_of
from scenarios.config.arguments import checked, whole_number
from scenarios.play.jobs import Workers, open_workers
from scenarios.play.lineups import matchup
from scenarios.play.scoring import fresh_seeds, score_genomes
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent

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
    """The agent's fitness in each episode of its own game, whole and with one part switched off."""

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
        spec = number_format(*(games.mean() for each in self.knock_outs for games in (each.whole, each.without)))
        if self.knock_outs:
            whole = self.knock_outs[0].whole.mean()
            lines += [""] * bool(lines) + [f"Fitness with nothing switched off: {whole:{spec}}"]
        width = max([20, *(len(each.part) for each in self.knock_outs)]) + 1
        for knock_out in self.knock_outs:
            without = format(knock_out.without.mean(), spec)
            lines.append(f"  without {knock_out.part:<{width}}{without:>6}  {knock_out.change:+{spec}}")
        return lines


@checked
def examine(agent: AgentLike, *, episodes: int = EPISODES, workers: int | None = None) -> Examination:
    """Test an agent's skills against its blind self and a scripted player, and score it without each of its parts."""
    episodes, agent = whole_number("episodes", episodes, 2, MAX_EPISODES), load_agent(agent)
    with open_workers(workers) as pool:
        return examine_with(pool, agent, episodes)


def examine_with(pool: Workers, agent: Agent, episodes: int = EPISODES) -> Examination:
    marks = {}
    if candidate := candidate_of(agent):
        sitters = candidate, replace(candidate, blind=True), candidate.scripted()
        for trial in TRIALS:
            marks[trial.skill] = Marks(trial.skill, trial.about, *(trial.marks(one, episodes, pool) for one in sitters))
    return Examination(marks, _knock_outs(agent, 2 * episodes, pool))


def _knock_outs(agent: Agent, episodes: int, pool: Workers) -> tuple[KnockOut, ...]:
    design, genome = agent.scenario.design(agent.role), agent.controller.genome
    if not (isinstance(design, Design) and genome):
        return ()
    with as_plugin_error(design.knock_outs):
        found = design.knock_outs(agent.scenario.world.spec_of(agent.role), agent.genes)
        variants = {str(part): genome.check(genes) for part, genes in found.items()}
    if not variants:
        return ()
    game, role = matchup(agent)
    genes = np.array([agent.genes, *variants.values()])
    whole, *others = score_genomes(game.match, role, genes, fresh_seeds(game.match, 0, episodes), pool)
    absent = _absent_kinds(game.world, role)
    return tuple(
        KnockOut(part, whole, without)
        for part, without in zip(variants, others, strict=True)
        if absent.isdisjoint(part.split()) or (without != whole).any()  # a part that matters stays, whatever its name
    )


def _absent_kinds(world: World, role: str) -> set[str]:
    """Which of "foe" and "friend" a role's bodies can never meet."""
    teams = world.role_teams()
    is_ours = [teams[each] == teams[world.roles.index(role)] for each in world.body_roles()]
    return {kind for kind, is_absent in (("foe", all(is_ours)), ("friend", sum(is_ours) < 2)) if is_absent}
