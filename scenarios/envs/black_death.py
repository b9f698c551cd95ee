"""For learners that need the same agents on every step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from pettingzoo.utils.wrappers import BaseParallelWrapper

ByAgent = dict[str, Any]


class BlackDeath(BaseParallelWrapper):
    """A dead agent stays to the end of the episode, seeing zeros and earning nothing. Then all end together."""

    def __init__(self, env: pettingzoo.ParallelEnv) -> None:
        super().__init__(env)
        self.agents: list[str] = []

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        first = self.env.reset(seed, options)
        self.agents = self.env.agents[:]
        return first

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        observations, rewards, _, truncations, infos = self.env.step(dict(actions))
        agents, over, time_is_up = self.agents, not self.env.agents, any(truncations.values())
        self.agents = [] if over else agents
        return (
            {agent: observations[agent] if agent in observations else self._darkness(agent) for agent in agents},
            {agent: rewards.get(agent, 0.0) for agent in agents},
            dict.fromkeys(agents, over and not time_is_up),
            dict.fromkeys(agents, time_is_up),
            {agent: infos.get(agent, {}) for agent in agents},
        )

    def _darkness(self, agent: str) -> np.ndarray:
        space = self.observation_space(agent)
        return np.zeros(space.shape or (), space.dtype)
