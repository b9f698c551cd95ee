"""Many games as a Gymnasium vector environment, with a row for each body of a role, stepped in one call of a kernel."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from gridvision.engine.levels import LEVEL_SEEDS
from gridvision.errors import GridvisionError, brief, suggest
from scenarios.config.arguments import checked, episode_seed, whole_number
from scenarios.config.layers import Overrides
from scenarios.envs.learners import choose_learners
from scenarios.envs.observations import Observer
from scenarios.envs.parallel import ParallelEnv
from scenarios.envs.pool import GamePool
from scenarios.envs.rendering import frame_of
from scenarios.envs.rewards import BatchRewards
from scenarios.envs.single import SEEDS, GymEnv, lone_role
from scenarios.play.jobs import check_workers
from scenarios.storage.champions import AgentLike
from scenarios.storage.columns import column_of
from scenarios.storage.loading import ScenarioLike, load_scenario

MAX_GAMES, MAX_STEPS = 65_536, 2**63 - 1
AUTORESET_MODES = {mode.value: mode for mode in AutoresetMode}

Infos = dict[str, Any]


@checked
def vector_env(
    name: ScenarioLike,
    num_envs: int,
    *,
    role: str | None = None,
    against: AgentLike | None = None,
    settings: Overrides | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    workers: int | None = None,
    max_episode_steps: int | None = None,
    episodes_per_level: int = 1,
) -> VectorEnv:
    """Return `num_envs` games as one Gymnasium vector environment. The other arguments are those of `gym_env`.

    A role with several bodies has one row per body, grouped by game. The rows of a game share the role's reward, and
    end together. `max_episode_steps` truncates each episode, like Gymnasium's `TimeLimit`. A game plays
    `episodes_per_level` episodes before it picks another level, which saves time if levels are generated. If the world
    or an opponent is not compiled, the result is Gymnasium's own `SyncVectorEnv`.
    """
    count, scenario = whole_number("num_envs", num_envs, 1, MAX_GAMES), load_scenario(name, settings)
    check_workers(workers)
    limit = None if max_episode_steps is None else whole_number("max_episode_steps", max_episode_steps, 1, MAX_STEPS)
    stay = whole_number("episodes_per_level", episodes_per_level, 1, MAX_STEPS)
    mode = AUTORESET_MODES.get(autoreset_mode) if isinstance(autoreset_mode, str) else autoreset_mode
    if mode is None:
        hint = suggest(str(autoreset_mode), AUTORESET_MODES)
        raise GridvisionError(f"autoreset_mode: there is no {brief(autoreset_mode)}. {hint}")

    role = role or lone_role(scenario.match)
    options: dict[str, Any] = {"against": against, "observation": observation, "render_mode": render_mode}
    model = ParallelEnv(*choose_learners(scenario, role, against), observation, render_mode)
    match, bodies = model.scenario.match, len(model.possible_agents)
    if match.start(0, puppets=model.roles).compiled:
        observer = Observer(match, match.spec(model.roles[0]), observation)
        return GymVectorEnv(model, count, observer, mode, workers, limit, stay)
    if bodies > 1 or stay > 1:
        what = f"role: {role} has {bodies} bodies, which" if bodies > 1 else "episodes_per_level: this"
        raise GridvisionError(
            f"{what} needs a compiled world and compiled opponents. "
            "Mark their functions with @gridvision.compiled, or use parallel_env."
        )

    def single() -> Env[Any, Any]:
        env = GymEnv(scenario, role, **options)
        return env if limit is None else TimeLimit(env, limit)

    return SyncVectorEnv([single] * count, autoreset_mode=mode)


class GymVectorEnv(VectorEnv):
    """It has `num_games` × `num_bodies` rows. What it returns is new on each step, and may be kept."""

    def __init__(
        self,
        model: ParallelEnv,
        count: int,
        observer: Observer,
        mode: AutoresetMode = AutoresetMode.NEXT_STEP,
        workers: int | None = None,
        limit: int | None = None,
        episodes_per_level: int = 1,
    ) -> None:
        self.num_games, self.num_bodies = count, len(model.possible_agents)
        self.num_envs, self.autoreset_mode = count * self.num_bodies, mode
        self.scenario, self.turn_scale, self.render_mode = model.scenario, model.turn_scale, model.render_mode
        self.metadata = model.metadata | {"autoreset_mode": mode}
        self.single_observation_space = observer.space()
        self.single_action_space = model.action_space(model.possible_agents[0])
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._role, self._observer, match = model.roles[0], observer, self.scenario.match
        self._pool = GamePool(match, self._role, count, observer, workers)
        self._rewards = BatchRewards(match, self._role, count)
        self._generators: dict[int, np.random.Generator] = {}  # of each game's later seeds
        self._all, self._ended = np.arange(count), np.arange(0)  # games' numbers
        self._rows = np.arange(self.num_envs).reshape(count, -1)  # by game
        self._seen: np.ndarray | None = None
        self._limit, self._steps = limit, np.zeros(count, np.int64)  # the most steps, and each episode's so far
        self._episodes_per_level, self._stays = episodes_per_level, [0] * count  # episodes left on each game's level

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[np.ndarray, Infos]:
        """One seed stands for it and those that follow it. With `options["reset_mask"]`, only those games begin."""
        games, seeds = self._chosen((options or {}).get("reset_mask")), self._seeds(seed)
        super().reset(seed=next((each for each in seeds if each is not None), None))
        for game in games.tolist():
            if seeds[game] is not None:
                self._generators[game], _ = np_random(seeds[game])
            self._begin(game, seeds[game])
        waiting = np.setdiff1d(self._ended, games)
        seen, _, infos = self._play(games, games)
        self._ended = waiting
        return seen, infos

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Infos]:
        if self._seen is None:
            raise GridvisionError("there is no episode to step. Call reset first.")
        if self.autoreset_mode == AutoresetMode.DISABLED and len(self._ended):
            raise GridvisionError(f"game {self._ended[0]} has ended. Reset it with options={{'reset_mask': ...}}.")
        self._pool.order(actions, self.turn_scale)
        self._steps += 1
        seen, rewards, infos = self._play(self._all, self._begin_again())
        terminated, truncated = self._pool.rows.progress["terminated"], self._pool.rows.progress["truncated"]
        if self._limit is not None:
            truncated = truncated | (self._steps >= self._limit)
            self._ended = np.flatnonzero(terminated | truncated)
        rewards, terminated, truncated = (each.repeat(self.num_bodies) for each in (rewards, terminated, truncated))
        if self.autoreset_mode == AutoresetMode.SAME_STEP and len(self._ended):
            seen, infos = self._reset_at_once(seen, infos)
        return seen, rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...]:
        """A frame for each game."""
        if self.render_mode is None:
            return (None,) * self.num_games
        if self._seen is None:
            raise GridvisionError("there is no episode to draw. Call reset first.")
        return tuple(frame_of(self.scenario.match, self._role, self._pool.game(each)) for each in self._all.tolist())

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """As Gymnasium's own vector environments have it, for what all the games share, such as `turn_scale`."""
        return (getattr(self, name),) * self.num_envs

    def close_extras(self, **_: Any) -> None:
        self._pool.close()

    def _begin(self, game: int, seed: int | None = None) -> None:
        if game not in self._generators:
            self._generators[game], _ = np_random()
        self._steps[game] = 0
        stays = seed is None and self._stays[game] > 0
        self._stays[game] = (self._stays[game] if stays else self._episodes_per_level) - 1
        if seed is None:
            seed = int(self._generators[game].integers(SEEDS))
        if stays:
            span = len(self.scenario.levels) * LEVEL_SEEDS  # a seed's remainder by this picks its level
            seed += int(self._pool.rows.progress["seed"][game]) % span - seed % span
        self._pool.begin(game, seed)

    def _begin_again(self) -> np.ndarray:
        """Give each game that has ended its next episode, and return which those are."""
        for game in self._ended.tolist():
            self._begin(game)
        return self._ended

    def _play(self, games: np.ndarray, beginning: np.ndarray) -> tuple[np.ndarray, np.ndarray, Infos]:
        """Step some games, of which some only begin. The rewards are by game."""
        pool, everyone = self._pool, len(games) == self.num_games
        self._seen = self._observer.blank(self.num_envs) if everyone or self._seen is None else self._seen.copy()
        pool.step(games, self._seen)
        rewards, self._ended, summary = self._rewards.pay(pool.rows, games)
        facts, rows = pool.facts(), self._rows[games].ravel()
        infos = self._add({}, facts if everyone else _of(rows, facts), rows)
        if len(beginning):
            seeds = pool.rows.progress["seed"][beginning]  # only a seed that was given can be too large for int64
            self._add_by_game(infos, {"seed": seeds.astype(np.int64) if seeds.max() < SEEDS else seeds}, beginning)
        if summary:
            self._add_by_game(infos, summary, self._ended)
        return self._observer.shown(self._seen), rewards, infos

    def _reset_at_once(self, last_seen: np.ndarray, last: Infos) -> tuple[np.ndarray, Infos]:
        games = self._begin_again()
        seen, _, infos = self._play(games, games)
        self._add(infos, self._pool.facts(), self._rows.ravel())
        rows, final = self._rows[games].ravel(), Infos()
        for name in (name for name in last if f"_{name}" in last):
            if len(having := rows[last[f"_{name}"][rows]]):  # a game that the limit cut short has no results
                self._add(final, {name: last[name][having]}, having)
        self._add(infos, {"final_obs": column_of(last_seen[rows])}, rows)
        return seen, infos | {"final_info": final, "_final_info": infos["_final_obs"].copy()}

    def _add_by_game(self, infos: Infos, columns: Mapping[str, np.ndarray], games: np.ndarray) -> None:
        by_row = {name: values.repeat(self.num_bodies) for name, values in columns.items()}
        self._add(infos, by_row, self._rows[games].ravel())

    def _add(self, infos: Infos, columns: Mapping[str, np.ndarray], rows: np.ndarray) -> Infos:
        """Add some rows' values as Gymnasium has it: `_name` says which rows have `name`, and the rest hold 0."""
        if len(rows) == self.num_envs:
            masks = np.ones((len(columns), self.num_envs), bool)
            infos.update(columns)
            infos.update(zip([f"_{name}" for name in columns], masks, strict=True))
            return infos
        for name, values in columns.items():
            if name not in infos:  # a headline may have a fact's name
                infos[name] = np.full(self.num_envs, None if values.dtype == object else 0, values.dtype)
                infos[f"_{name}"] = np.zeros(self.num_envs, bool)
            infos[name][rows], infos[f"_{name}"][rows] = values, True
        return infos

    def _chosen(self, mask: Any) -> np.ndarray:
        if mask is None:
            return self._all
        if np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != bool or not np.any(mask):
            raise GridvisionError(f"reset_mask: must be {self.num_envs} booleans, not all false, but is {brief(mask)}.")
        if self._seen is None and not np.all(mask):
            raise GridvisionError("reset_mask: the first reset must begin every game.")
        by_game = np.asarray(mask)[self._rows]
        if (by_game != by_game[:, :1]).any():
            raise GridvisionError(f"reset_mask: must be the same for all {self.num_bodies} rows of a game.")
        return self._all[by_game[:, 0]]

    def _seeds(self, seed: Any) -> list[int | None]:
        count = self.num_games
        if seed is None:
            return [None] * count
        if not np.ndim(seed):
            seed = range(episode_seed(seed), episode_seed(seed) + count)
        if len(seed) != count:
            raise GridvisionError(f"seed: must be one number, or a list of {count}, one a game, but has {len(seed)}.")
        return [None if each is None else episode_seed(each) for each in seed]


def _of(rows: np.ndarray, columns: Mapping[str, np.ndarray]) -> Infos:
    return {name: values[rows] for name, values in columns.items()}
