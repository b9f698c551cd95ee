"""The room through Gymnasium: a policy that reads only pixels turns to the dark enemy and shoots."""

import gymnasium
import numpy as np

import scenarios.envs  # noqa: F401 (registers the ids)


def policy(frame):
    dark = np.flatnonzero(frame[121, :, 0] < 40)  # the row just below the horizon
    if not len(dark):
        return np.array([0, 0, 0.5, 0])  # forward, strafe, turn, shoot
    offset = (dark.mean() - 160) / 160
    return np.array([1, 0, np.clip(2 * offset, -1, 1), abs(offset) < 0.1])


env = gymnasium.make("gridvision/room-v1")
for seed in range(3):
    frame, info = env.reset(seed=seed)
    total, ended = 0.0, False
    while not ended:
        frame, reward, terminated, truncated, info = env.step(policy(frame))
        total, ended = total + reward, terminated or truncated
    print(f"seed {seed}: {info['kills']:.0f} kills, return {total:.0f}")
