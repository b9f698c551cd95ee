"""Stable-Baselines3's PPO on the vector environment, for time_to_skill.py.

The policy, the loss, the optimiser and the minibatches are the library's. Its own collector takes a sample from every
row on every tick. This one takes a sample for each decision, so none is spent on a body that is dead or not deciding.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.logger import Logger
from time_to_skill_task import DECIDES, Task

torch.set_num_threads(1)
torch.set_flush_denormal(True)
torch.distributions.Distribution.set_default_validate_args(False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    games: int
    rollout: int  # decisions
    width: int = 64  # of the two hidden layers, in the actor and in the critic
    learning_rate: float  # this and the next fall evenly to 0 at the end of the budget
    ent_coef: float = 0.003
    gamma: float  # for a decision
    gae_lambda: float = 0.8
    batch_size: int = 1024
    n_epochs: int = 2
    reward_scale: float  # which brings returns near to 1
    log_std_init: float = 0
    residual: bool = False
    sectors: int = 8  # of rays
    episodes_per_level: int = 16


# Chosen in about twenty trials in the dungeon and a dozen on the courier, of up to five minutes each, on other seeds
# than the comparison's. All that is not named is the library's default.
TUNED = {
    "dungeon": Settings(
        games=256,
        rollout=16_384,
        learning_rate=1e-3,
        ent_coef=0.001,
        gamma=0.995,
        gae_lambda=0.95,
        reward_scale=0.04,
        log_std_init=-0.5,
        residual=True,
    ),
    "courier": Settings(games=128, rollout=8192, learning_rate=2e-3, gamma=0.99, reward_scale=1),
}


class Decisions(NamedTuple):
    """Some decisions, each with what followed it until its body's next."""

    seen: np.ndarray
    choices: np.ndarray
    log_probs: np.ndarray
    values: np.ndarray
    rewards: np.ndarray  # discounted
    discounts: np.ndarray  # of what comes after. 0 if the game has ended


class Learner:
    def __init__(self, task: Task, settings: Settings, seed: int) -> None:
        self.task, self.settings, self.decisions = task, settings, 0
        self._envs = task.environment(settings.games, settings.episodes_per_level)
        self._model = _new_model(task, settings, seed)
        first_seeds = np.random.default_rng(seed).integers(2**62, size=settings.games)
        self._seen, _ = self._envs.reset(seed=first_seeds.tolist())
        rows = self._envs.num_envs
        shapes = [(rows, task.senses.size), (rows, *task.choices.shape), *[rows] * 4]
        self._latest = Decisions(*(np.zeros(shape, np.float32) for shape in shapes))  # of each row
        self._is_open = np.zeros(rows, bool)  # whether that has yet to be learnt from
        self._ended, self._deferred = np.zeros(rows, bool), np.zeros(rows)

    def improve(self, share_left: float) -> None:
        """Collect a rollout, and train on it."""
        ticks, count = [], 0
        self._model.policy.set_training_mode(False)
        while count < self.settings.rollout:
            ticks.append(self._tick())
            count += len(ticks[-1][0])
        self._model.rollout_buffer = self._buffer(ticks)
        self._model._current_progress_remaining = share_left
        self._model.ent_coef = self.settings.ent_coef * share_left
        self._model.train()
        self.decisions += count

    def act(self, seen: np.ndarray) -> np.ndarray:
        """The actions of the policy without its noise."""
        return self.task.actions(seen, self._model.policy.predict(seen, deterministic=True)[0])

    def _tick(self) -> tuple[np.ndarray, Decisions, np.ndarray]:
        """Play a tick. Return the rows whose decision is now complete, those decisions, and the values that follow."""
        latest, deciding = self._latest, (self._seen[:, DECIDES] > 0) & ~self._ended
        seen = self._seen[deciding].astype(np.float32)
        with torch.no_grad():
            choices, values, log_probs = (each.numpy() for each in self._model.policy(torch.from_numpy(seen)))
        next_values = np.zeros(len(deciding), np.float32)
        next_values[deciding] = values[:, 0]
        rows = np.flatnonzero(self._is_open & (deciding | self._ended))
        complete = Decisions(*(column[rows] for column in latest))
        for column, new in zip(latest, (seen, choices, log_probs, values[:, 0], 0, 1), strict=True):
            column[deciding] = new
        self._is_open = (self._is_open & ~self._ended) | deciding

        actions = np.zeros(self._envs.action_space.shape)
        actions[deciding] = self.task.actions(seen, choices.clip(-1, 1))
        self._seen, rewards, terminated, truncated, infos = self._envs.step(actions)
        self._ended = terminated | truncated  # the learner sees the time, so a time-out is a true end
        deferred = self.task.deferred(infos, self._ended)
        rewards, self._deferred = rewards + deferred - self._deferred, deferred
        latest.rewards[:] += latest.discounts * rewards * self.settings.reward_scale
        latest.discounts[:] *= self.settings.gamma ** (1 / self.task.spec.interval) * ~self._ended
        return rows, complete, next_values[rows]

    def _buffer(self, ticks: list[tuple[np.ndarray, Decisions, np.ndarray]]) -> RolloutBuffer:
        """Estimate the advantages along each body's own decisions (GAE), and lay them out as the library does."""
        following, advantages = np.zeros(self._envs.num_envs, np.float32), []
        for rows, made, next_values in reversed(ticks):
            future = next_values + self.settings.gae_lambda * following[rows]
            following[rows] = made.rewards + made.discounts * future - made.values
            advantages.append(following[rows])
        made = Decisions(*map(np.concatenate, zip(*(each for _, each, _ in ticks), strict=True)))
        size = len(made.values) - len(made.values) % self.settings.batch_size  # a tiny last minibatch would be noisy
        buffer = RolloutBuffer(size, self._model.observation_space, self.task.choices, "cpu")
        buffer.observations[:, 0], buffer.actions[:, 0] = made.seen[:size], made.choices[:size]
        buffer.log_probs[:, 0], buffer.values[:, 0] = made.log_probs[:size], made.values[:size]
        buffer.advantages[:, 0] = np.concatenate(advantages[::-1])[:size]
        buffer.returns, buffer.full = buffer.advantages + buffer.values, True
        return buffer


def _new_model(task: Task, settings: Settings, seed: int) -> PPO:
    model = PPO(
        "MlpPolicy",
        None,
        learning_rate=lambda share_left: settings.learning_rate * share_left,
        batch_size=settings.batch_size,
        n_epochs=settings.n_epochs,
        policy_kwargs={
            "net_arch": [settings.width] * 2,
            "log_std_init": settings.log_std_init,
            "activation_fn": torch.nn.ReLU,
            "optimizer_kwargs": {"eps": 1e-5, "fused": True},
        },
        seed=seed,
        device="cpu",
        _init_setup_model=False,
    )
    model.observation_space = spaces.Box(-np.inf, np.inf, (task.senses.size,), np.float32)
    model.action_space, model.n_envs = task.choices, 1
    model._setup_model()
    model.set_logger(Logger(None, []))
    return model
