"""The arena through PettingZoo: six animals face the nearest foe and shoot, against an evolved avatar."""

import numpy as np

from gridvision import Kind
from scenarios.envs import parallel_env

env = parallel_env("arena", against="arena/avatar")


def policy(observation):
    kinds, distances, bearings = observation[:-7].reshape(3, -1)
    foes = np.flatnonzero(kinds == Kind.FOE)
    if not len(foes):
        return np.array([1, 0, 0.02, 0])  # forward, strafe, turn, shoot
    nearest = foes[distances[foes].argmin()]
    return np.array([0, 1, bearings[nearest] / env.turn_scale, 1])


for seed in range(3):
    observations, infos = env.reset(seed=seed)
    while env.agents:
        actions = {agent: policy(observations[agent]) for agent in env.agents}
        observations, rewards, terminations, truncations, infos = env.step(actions)
    last = next(iter(infos.values()))
    print(f"seed {seed}: fitness {last['fitness']:.1f} after {last['ticks']} ticks")
