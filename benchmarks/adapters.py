"""Steps a second through the Gymnasium and PettingZoo environments, with random actions drawn beforehand."""

import time
from itertools import cycle

import numpy as np

from scenarios.envs import gym_env, parallel_env

DRAWN = 1009


def gym_room_frames_per_second(seconds: float) -> float:
    """Each step draws a whole 320 × 240 grey frame. Resets are counted in the time."""
    env = gym_env("room")
    actions = cycle(np.random.default_rng(0).uniform(-1, 1, (DRAWN, 4)))
    env.reset(seed=0)
    env.step(next(actions))
    frames, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        _, _, terminated, truncated, _ = env.step(next(actions))
        frames += 1
        if terminated or truncated:
            env.reset()
    return frames / elapsed


def pettingzoo_arena_steps_per_second(seconds: float) -> float:
    """Agent-steps: each step counts the living of seven agents, and casts all their rays. Resets count in the time."""
    env = parallel_env("arena")
    drawn = np.random.default_rng(0).uniform(-1, 1, (DRAWN, len(env.possible_agents), 4))
    actions = cycle([dict(zip(env.possible_agents, rows, strict=True)) for rows in drawn])
    env.reset(seed=0)
    env.step(next(actions))
    steps, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        steps += len(env.agents)
        env.step(next(actions))
        if not env.agents:
            env.reset()
    return steps / elapsed


if __name__ == "__main__":
    print(f"Gymnasium room: {gym_room_frames_per_second(3):,.0f} frames a second")
    print(f"PettingZoo arena: {pettingzoo_arena_steps_per_second(3):,.0f} agent-steps a second")
