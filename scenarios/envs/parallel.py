"""A scenario as a PettingZoo environment. A step is one tick of the very game that evolution plays."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle

from gridvision.errors import GridvisionError, brief
from scenarios.envs.casting import cast
from scenarios.envs.observations import observer_for
from scenarios.envs.plan import draw_plan
from scenarios.envs.puppetry import PuppetGame
from scenarios.envs.rewards import Purse
from scenarios.library.finding import AgentLike
from scenarios.settings.arguments import episode_seed
from scenarios.settings.layers import Overrides
from scenarios.settings.loading import MAX_SEED, load_scenario
from scenarios.settings.scenario import Scenario

RENDER_MODES = ["rgb_array"]

ByAgent = dict[str, Any]


def parallel_env(
    name: Scenario | str | Path,
    *,
    role: str | None = None,
    against: AgentLike | None = None,
    settings: Overrides | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
) -> "ParallelEnv":
    """Return a preset or a scenario as a PettingZoo environment, with an agent for each body that would evolve.

    Give `role` to play only that one; the other is then played by `against`, or else by a scripted player.
    `observation` is "retina", or in the room also "grey" (its default) or "colour".
    """
    return ParallelEnv(*cast(load_scenario(name, settings), role, against), observation, render_mode)


class ParallelEnv(pettingzoo.ParallelEnv, EzPickle):
    """An action is forward, strafe, turn and shoot, each from -1 to 1. The turn is a share of `turn_scale` degrees."""

    def __init__(
        self, scenario: Scenario, roles: tuple[str, ...], observation: str | None, render_mode: str | None
    ) -> None:
        EzPickle.__init__(self, scenario, roles, observation, render_mode)
        if render_mode not in (None, *RENDER_MODES):
            raise GridvisionError(f"render_mode: must be None or 'rgb_array', but is {brief(render_mode)}.")
        world = scenario.world
        self.scenario, self.render_mode = scenario, render_mode
        self.metadata = {
            "name": f"{scenario.name}_v{world.version}",
            "render_modes": RENDER_MODES,
            "render_fps": world.ticks_per_second,
        }
        # A power of two scales without rounding, so a learner can make any turn that a controller can.
        self.turn_scale = 2.0 ** math.ceil(math.log2(max(world.spec().max_turn, 1)))
        self._roles, self._observer = roles, observer_for(scenario, observation)
        self._body_of: dict[str, int] = {}
        self._role_of: dict[str, str] = {}
        for role in roles:
            for number, body in enumerate(scenario.bodies_of(role)):
                self._body_of[f"{role}_{number}"], self._role_of[f"{role}_{number}"] = body, role
        self.possible_agents = list(self._body_of)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observer.space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Box(-1, 1, (4,), np.float64) for agent in self.possible_agents}
        self._params = [np.zeros(0) if role in roles else scenario.params(role)[0] for role in scenario.roles]
        self._fact_names = [fact.name.lower() for fact in world.facts]
        self._games: dict[int, PuppetGame] = {}
        self._seeds = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        """Begin the episode that `score` and `watch` know by this seed. Later episodes follow from it."""
        if seed is None:
            seed = int(self._seeds.integers(MAX_SEED))
        else:
            seed = episode_seed(seed)
            self._seeds = np.random.default_rng(seed)
        stage = seed % len(self.scenario.stages)
        if stage not in self._games:
            self._games[stage] = PuppetGame(self.scenario, stage, self._roles)
        self._game = self._games[stage]
        self._game.begin(self._params, seed)
        self._health, self._tally = self._game.health.tolist(), self._game.tally.tolist()
        self._facts: dict[str, Any] = dict(zip(self._fact_names, self._tally, strict=False), ticks=0)
        self._seat(self.possible_agents[:])
        self._purses = {role: Purse(self.scenario, role, self._facts) for role in self._roles}
        return self._observe(), {agent: {**self._facts, "seed": seed} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        agents = self.agents
        if not agents:
            raise GridvisionError("there is no episode to step. Call reset first, and again after each episode.")
        self._order(actions)
        over = self._game.tick()
        observations = self._observe()
        rewards, died, truncated = self._unpaid.copy(), self._unended.copy(), self._unended.copy()
        # On most ticks nobody is hurt and nothing is counted.
        if (health := self._game.health.tolist()) != self._health:
            self._health, died = health, {agent: health[self._body_of[agent]] <= 0 for agent in agents}
            self._seat([agent for agent in agents if not died[agent]])
        self._facts["ticks"] += 1
        if (tally := self._game.tally.tolist()) != self._tally:
            self._tally = tally
            self._facts.update(zip(self._fact_names, tally, strict=False))
            for role, purse in self._purses.items():
                if not over and (pay := purse.pay(self._facts)):
                    rewards.update((agent, pay) for agent in agents if self._role_of[agent] == role)
        if over:
            return observations, *self._finish(died)
        return observations, rewards, died, truncated, {agent: self._facts.copy() for agent in agents}

    def render(self) -> np.ndarray | None:
        """Return the first-person frame in colour if the world has one, or else the map from above."""
        if self.render_mode is None:
            return None
        if not self._games:
            raise GridvisionError("there is no episode to draw. Call reset first.")
        if self.scenario.world.spec().picture:
            return self._game.picture(self._body_of[self.possible_agents[0]])
        height, width = np.max([stage.map.marks.shape for stage in self.scenario.stages], axis=0).tolist()
        return draw_plan(self._game, (height, width))

    def _seat(self, agents: list[str]) -> None:
        self.agents = agents
        self._bodies = np.array([self._body_of[agent] for agent in agents], np.int64)
        self._unpaid, self._unended = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, False)

    def _order(self, actions: Mapping[str, Any]) -> None:
        try:
            rows = np.array([actions[agent] for agent in self.agents], np.float64)
            if rows.shape[1:] == (4,) and self._game.order_all(self._bodies, rows, self.turn_scale):
                return
        except (KeyError, TypeError, ValueError):
            pass
        agent = next((agent for agent in self.agents if not _is_action(actions.get(agent))), self.agents[0])
        raise GridvisionError(
            f"{agent}: its action must be four finite numbers (forward, strafe, turn, shoot), "
            f"but is {brief(actions.get(agent))}."
        )

    def _observe(self) -> ByAgent:
        return dict(zip(self.agents, self._observer.observe(self._game, self._bodies), strict=False))

    def _finish(self, died: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The game terminates if a role is wiped out. Otherwise time is up, which truncates the survivors."""
        sides = self._game.scene.bodies["side"]
        wiped_out = any(not (self._game.health[sides == side] > 0).any() for side in range(len(self.scenario.roles)))
        settled = {role: purse.settle(self._game) for role, purse in self._purses.items()}
        results = {agent: settled[self._role_of[agent]] for agent in died}
        self._seat([])
        return (
            {agent: reward for agent, (reward, _) in results.items()},
            {agent: wiped_out or died[agent] for agent in results},
            {agent: not (wiped_out or died[agent]) for agent in results},
            {agent: self._facts | summary for agent, (_, summary) in results.items()},
        )


def _is_action(action: Any) -> bool:
    try:
        return np.shape(action) == (4,) and bool(np.isfinite(action).all())
    except (TypeError, ValueError):
        return False
