"""Which of its rules or instructions an agent really uses, counted over some games."""

from dataclasses import dataclass

import numpy as np

from controllers.cyclic.notation import ProgramNotation
from gridvision.errors import GridvisionError
from gridvision.notation import Use
from scenarios.play.lineups import matchup
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent

EPISODES = 5


@dataclass(frozen=True)
class InstructionUse:
    """The figures that Parker and Bryant report for a cyclic program."""

    calls: np.ndarray  # of each instruction
    weak_share: float  # of the actions called

    @property
    def used(self) -> int:
        return int(np.count_nonzero(self.calls))


def count_use(agent: Agent, episodes: int = EPISODES, seed: int = 0) -> Use | None:
    """Play the games that `score` would set up. None for a controller whose notation counts nothing."""
    notation, size = agent.notation, agent.controller.memory
    if notation is None or (nothing := notation.counted(np.zeros((0, size)))) is None:
        return None
    scenario, role = matchup(agent)
    calls, decisions = nothing.sum(axis=0), 0
    for episode in range(episodes):
        game = scenario.start(seed + episode)
        bodies = game.state.bodies
        own = bodies["role"] == scenario.world.roles.index(role)
        while not game.over:
            game.step(advance=False)
            thinking = own & bodies["thinks"]
            used = notation.counted(game.memory[thinking, :size])
            assert used is not None
            calls += used.sum(axis=0)
            decisions += int(thinking.sum())
            game.step(think=False)
    return Use(calls, decisions)


def instruction_use(agent: AgentLike, episodes: int = EPISODES, seed: int = 0) -> InstructionUse:
    """Count the calls of each instruction of a cyclic program, and the share of its actions that are weak."""
    agent = load_agent(agent)
    notation = agent.notation
    if not isinstance(notation, ProgramNotation):
        raise GridvisionError(f"{agent.scenario.name}/{agent.role}: has no instructions. Name a cyclic program.")
    use = count_use(agent, episodes, seed)
    assert use
    return InstructionUse(use.calls, notation.weak_share(agent.genes, use))
