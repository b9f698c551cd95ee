"""A scenario as a PettingZoo environment. A step is one tick of the very game that evolution plays."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces

from gridvision.engine.game import Game
from gridvision.errors import GridvisionError, brief
from gridvision.physics.state import MOVES
from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import Overrides
from scenarios.config.resolving import MAX_SEED
from scenarios.config.scenario import Scenario
from scenarios.envs.actions import action_slots, order_all
from scenarios.envs.black_death import BlackDeath, ByAgent
from scenarios.envs.learners import choose_learners
from scenarios.envs.observations import Observer
from scenarios.envs.rendering import frame_of
from scenarios.envs.rewards import RewardTracker
from scenarios.envs.states import state_of, state_space_of
from scenarios.storage.champions import AgentLike
from scenarios.storage.loading import ScenarioLike, load_scenario

RENDER_MODES = ["rgb_array"]


@checked
def parallel_env(
    name: ScenarioLike,
    *,
    role: str | None = None,
    against: AgentLike | None = None,
    settings: Overrides | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
    black_death: bool = False,
) -> "ParallelEnv | BlackDeath":
    """Return a preset or a scenario as a PettingZoo environment, with an agent for each body that would evolve.

    Give `role` to play only that one; another is then played by `against`, and the rest by scripted players.
    `observation` is "retina", or in the room also "grey" (its default) or "colour". With `black_death`, dead agents
    stay until the episode ends.
    """
    env = ParallelEnv(*choose_learners(load_scenario(name, settings), role, against), observation, render_mode)
    return BlackDeath(env) if black_death else env


class ParallelEnv(pettingzoo.ParallelEnv):
    """An action has the four fields of every world and then the role's own, each from -1 to 1.

    The turn is a share of `turn_scale` degrees.
    """

    def __init__(
        self, scenario: Scenario, roles: tuple[str, ...], observation: str | None, render_mode: str | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise GridvisionError(f"render_mode: must be None or 'rgb_array', but is {brief(render_mode)}.")
        world = scenario.world
        self.scenario, self.render_mode, match = scenario, render_mode, scenario.match
        self.metadata = {
            "name": f"{scenario.name}_v{world.version}",
            "render_modes": RENDER_MODES,
            "render_fps": world.ticks_per_second,
        }
        specs = {role: scenario.world.spec_of(role) for role in roles}
        # A power of two scales without rounding, so a learner can make any turn that a controller can.
        self.turn_scale = 2.0 ** math.ceil(math.log2(max(*(spec.max_turn for spec in specs.values()), 1)))
        observers = {spec: Observer(match, spec, observation) for spec in specs.values()}
        self.roles, self._observer_of = roles, {role: observers[spec] for role, spec in specs.items()}
        self._body_of: dict[str, int] = {}
        self._role_of: dict[str, str] = {}
        for role in roles:
            for number, body in enumerate(scenario.world.bodies_of(role)):
                self._body_of[f"{role}_{number}"], self._role_of[f"{role}_{number}"] = body, role
        self.possible_agents = list(self._body_of)
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: self._observer_of[self._role_of[agent]].space() for agent in self.possible_agents
        }
        self._action_slots = {role: action_slots(world, role) for role in roles}
        self.action_spaces = {
            agent: spaces.Box(-1, 1, self._action_slots[role].shape, np.float32)
            for agent, role in self._role_of.items()
        }
        self._params = match.players(roles)[1]
        self._slots = list(match.levels.schema.slots.items())[:-2]  # all but the ticks and the steps
        self._games: dict[int, Game] = {}  # on each map, and on the latest generated level

    @cached_property
    def np_random(self) -> np.random.Generator:
        """Made when it is first used, so that copies of an environment that has no seed yet each go their own way."""
        return np.random.default_rng()

    @cached_property
    def state_space(self) -> spaces.Box:
        return state_space_of(self.scenario.match)

    def state(self) -> np.ndarray:
        if not self._games:
            raise GridvisionError("there is no episode to describe. Call reset first.")
        return state_of(self._game, self.state_space)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        """Begin the episode that `score` and `watch` know by this seed. Later episodes follow from it."""
        if seed is None:
            seed = int(self.np_random.integers(MAX_SEED))
        else:
            seed = episode_seed(seed)
            self.np_random = np.random.default_rng(seed)
        self._begin(seed)
        self._health: list[int] = []
        self._tally = self._tallies.tolist()
        self._facts: dict[str, Any] = {name: self._tally[slot] for name, slot in self._slots} | {"ticks": 0}
        self._facts |= self._body_means()
        self._set_agents(self.possible_agents[:])
        self._rewards = {role: RewardTracker(self.scenario.match, role, self._facts) for role in self.roles}
        return self._observe(), {agent: {**self._facts, "seed": seed} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        agents = self.agents
        if not agents:
            raise GridvisionError("there is no episode to step. Call reset first, and again after each episode.")
        self._order(actions)
        self._game.step()
        over = self._game.over
        observations = self._observe()
        rewards, died, truncated = self._unpaid.copy(), self._unended.copy(), self._unended.copy()
        # On most ticks nobody is hurt and nothing is counted.
        if (health := self._healths.tolist()) != self._health and not self.scenario.world.respawns:
            self._health, died = health, {agent: health[self._body_of[agent]] <= 0 for agent in agents}
            self._set_agents([agent for agent in agents if not died[agent]])
        self._facts["ticks"] += 1
        if (tally := self._tallies.tolist()) != self._tally:
            self._tally = tally
            self._facts.update((name, tally[slot]) for name, slot in self._slots)
            self._facts |= self._body_means()
            for role, tracker in self._rewards.items():
                if not over and self.agents and (pay := tracker.pay(self._facts)):
                    rewards.update((agent, pay) for agent in agents if self._role_of[agent] == role)
        if over or not self.agents:
            return observations, *self._finish(died)
        return observations, rewards, died, truncated, {agent: self._facts.copy() for agent in agents}

    def render(self) -> np.ndarray | None:
        if self.render_mode is None:
            return None
        if not self._games:
            raise GridvisionError("there is no episode to draw. Call reset first.")
        return frame_of(self.scenario.match, self.roles[0], self._game)

    def __getstate__(self) -> dict[str, Any]:
        """A game holds the addresses of compiled code, so only the arrays that an episode changes are taken."""
        own = {name: value for name, value in vars(self).items() if name not in ("_game", "_healths", "_tallies")}
        return own | {"_games": {}, "_episode": [part.copy() for part in self._episode_arrays()] if self._games else []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if saved := self.__dict__.pop("_episode"):
            self._begin(self._seed)
            for part, was in zip(self._episode_arrays(), saved, strict=True):
                part[...] = was
            self._game.state.status.n_listed = 0  # that list is made again from the rest

    def _episode_arrays(self) -> list[np.ndarray]:
        return [self._game.storage.heap, self._game.memory, self._game.state.occupants]

    def _begin(self, seed: int) -> None:
        self._seed = seed
        levels = self.scenario.levels
        if (level := levels.number(seed)) not in self._games:
            self._games = {number: game for number, game in self._games.items() if number < len(levels)}
            self._games[level] = self.scenario.match.start(seed, puppets=self.roles)
        self._game = self._games[level]
        self._game.begin(self._params, seed)
        self._healths = self._game.state.bodies["health"]
        self._tallies = self._game.storage.heap[: self._game.level.schema.outcome_size - 2]

    def _body_means(self) -> dict[str, float]:
        return {name: float(mean) for name, mean in self._game.level.schema.body_means(self._tallies).items()}

    def _set_agents(self, agents: list[str]) -> None:
        self.agents = agents
        groups: dict[Observer, list[str]] = {}  # agents of one spec are observed and ordered together
        for agent in agents:
            groups.setdefault(self._observer_of[self._role_of[agent]], []).append(agent)
        self._groups = [(each, some, np.array([self._body_of[one] for one in some])) for each, some in groups.items()]
        self._unpaid, self._unended = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, False)

    def _order(self, actions: Mapping[str, Any]) -> None:
        if not isinstance(actions, Mapping):
            raise GridvisionError(f"actions: must be a dictionary with one for each agent, but is {brief(actions)}.")
        for _, agents, bodies in self._groups:
            slots = self._action_slots[role := self._role_of[agents[0]]]
            with suppress(LookupError, TypeError, ValueError):
                rows = np.array([actions[agent] for agent in agents], np.float64)
                if rows.shape[1:] == slots.shape and order_all(self._game.memory, bodies, rows, slots, self.turn_scale):
                    continue
            agent = next((agent for agent in agents if not _is_action(actions.get(agent), len(slots))), agents[0])
            names = ", ".join([*MOVES, *self.scenario.world.spec_of(role).own_actions])
            raise GridvisionError(
                f"{agent}: its action must be {len(slots)} finite numbers ({names}), "
                f"but is {brief(actions.get(agent))}."
            )

    def _observe(self) -> ByAgent:
        seen: ByAgent = {}
        for observer, agents, bodies in self._groups:
            seen.update(zip(agents, observer.observe(self._game, bodies), strict=False))
        return seen

    def _finish(self, died: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The game terminates if no foes are left. Otherwise time is up, which truncates the survivors."""
        game, bodies = self._game, self._game.state.bodies
        while not game.over:  # the learners are all dead, and are paid for how the game then ends
            game.step()
        played = bodies[bodies["role"] < len(self.scenario.roles)]
        wiped_out = len(set(played["team"][played["health"] > 0])) < min(len(set(played["team"])), 2)
        settled = {role: tracker.settle(self._game) for role, tracker in self._rewards.items()}
        results = {agent: settled[self._role_of[agent]] for agent in died}
        self._set_agents([])
        return (
            {agent: reward for agent, (reward, _) in results.items()},
            {agent: wiped_out or died[agent] for agent in results},
            {agent: not (wiped_out or died[agent]) for agent in results},
            {agent: self._facts | summary for agent, (_, summary) in results.items()},
        )


def _is_action(action: Any, size: int) -> bool:
    try:
        return np.shape(action) == (size,) and bool(np.isfinite(action).all())
    except (TypeError, ValueError):
        return False
