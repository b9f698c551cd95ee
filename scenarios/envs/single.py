"""One body of a scenario as a Gymnasium environment, and the presets' registered ids."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from gridvision.engine.match import Match
from gridvision.errors import GridvisionError
from gridvision.world import World
from gridvision.worlds import WORLDS
from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import PRESETS, Overrides, layers_of, preset_names
from scenarios.config.merging import MergedSettings
from scenarios.envs.parallel import RENDER_MODES, parallel_env
from scenarios.storage.champions import AgentLike
from scenarios.storage.loading import ScenarioLike, load_scenario

ENTRY_POINT, VECTOR_ENTRY_POINT = f"{__name__}:GymEnv", "scenarios.envs.vector:vector_env"
SEEDS = 2**63  # from which an episode that is given no seed draws one


@checked
def gym_env(
    name: ScenarioLike,
    *,
    role: str | None = None,
    against: AgentLike | None = None,
    settings: Overrides | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
) -> "GymEnv":
    """Return a preset or a scenario as a Gymnasium environment, for a role that has one body.

    The arguments are those of `parallel_env`.
    """
    given = {"role": role, "against": against, "settings": settings, "observation": observation}
    arguments: dict[str, Any] = {"name": name, **given, "render_mode": render_mode}
    env = GymEnv(**arguments)
    preset = _id(name, type(env.scenario.world)) if isinstance(name, str) else ""
    spec = gymnasium.registry.get(preset) or EnvSpec(_id("scenario", type(env.scenario.world)), ENTRY_POINT)
    spec = replace(spec, vector_entry_point=VECTOR_ENTRY_POINT)
    env.spec = replace(spec, kwargs=arguments, order_enforce=False, disable_env_checker=True)
    return env


def register_presets() -> None:
    """The vector environment has ids of its own. Given one, `make_vec` refuses the wrappers that it otherwise takes."""
    for name in preset_names():
        world = WORLDS[MergedSettings(layers_of(PRESETS / f"{name}.toml")).table("world")["kind"]]
        single = _id(name, world)
        gymnasium.register(single, ENTRY_POINT, kwargs={"name": name})
        vector = single.replace("/", "-vector/")
        gymnasium.register(vector, ENTRY_POINT, kwargs={"name": name}, vector_entry_point=VECTOR_ENTRY_POINT)


def _id(name: str, world: type[World]) -> str:
    return f"gridvision/{name}-v{world.version}"


class GymEnv(gymnasium.Env[Any, Any]):
    """The parallel environment, seen by its only agent."""

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 20}  # noqa: RUF012

    def __init__(
        self, name: ScenarioLike, role: str | None = None, settings: Overrides | None = None, **options: Any
    ) -> None:
        scenario = load_scenario(name, settings)
        self._env = parallel_env(scenario, role=role or lone_role(scenario.match), **options)
        first, *others = self._env.possible_agents
        self._agent: str = first
        self.role = self._agent.removesuffix("_0")
        if others:
            raise GridvisionError(
                f"role: {self.role} has {len(others) + 1} bodies, and a Gymnasium environment has one. "
                "Use parallel_env or vector_env."
            )
        self.scenario, self.turn_scale = self._env.scenario, self._env.turn_scale
        self.metadata, self.render_mode = self._env.metadata, self._env.render_mode
        self.observation_space = self._env.observation_space(self._agent)
        self.action_space = self._env.action_space(self._agent)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=None if seed is None else episode_seed(seed))
        observations, infos = self._env.reset(int(self.np_random.integers(SEEDS)) if seed is None else seed)
        return observations[self._agent], infos[self._agent]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        agent = self._agent
        observations, rewards, terminations, truncations, infos = self._env.step({agent: action})
        return observations[agent], rewards[agent], terminations[agent], truncations[agent], infos[agent]

    def render(self) -> np.ndarray | None:
        return self._env.render()


def lone_role(match: Match) -> str:
    """The role with the fewest bodies; of equals, one that would evolve, and then the last."""
    roles = reversed(match.roles)
    return min(roles, key=lambda role: (len(match.world.bodies_of(role)), role not in match.evolving))
