"""The vector environment against Gymnasium's `SyncVectorEnv` over single ones, with the retina and random actions."""

import argparse
import time
from collections.abc import Callable
from statistics import median

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv

import scenarios.envs  # noqa: F401 (registers the ids)

WORLDS = ("arena", "room", "xpilot")


def rate(envs: VectorEnv, actions: np.ndarray, clock: Callable[[], float]) -> float:
    """Games' steps a second. Resets are counted in the time."""
    began = clock()
    for rows in actions:
        envs.step(rows)
    return actions[..., 0].size / (clock() - began)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=WORLDS)
    parser.add_argument("--games", type=int, default=256)
    parser.add_argument("--steps", type=int, default=100, help="in a round. Both play the same steps")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--workers", type=int, default=1, help="one is timed by the processor's clock, more by the wall's"
    )
    options = parser.parse_args(arguments)
    clock = time.process_time if options.workers == 1 else time.perf_counter
    for world in options.worlds:
        shared = {"id": f"gridvision-vector/{world}-v1", "num_envs": options.games, "observation": "retina"}
        both = (
            gymnasium.make_vec(**shared, workers=options.workers),
            gymnasium.make_vec(**shared, vectorization_mode="sync"),
        )
        rounds = np.random.default_rng(0).uniform(-1, 1, (options.rounds + 1, options.steps, options.games, 4))
        for envs in both:
            envs.reset(seed=0)
        _, *rates = ([rate(envs, actions, clock) for envs in both] for actions in rounds)
        ratios, (ours, theirs) = [ours / theirs for ours, theirs in rates], np.median(rates, axis=0)
        print(
            f"{world}: {ours:,.0f} steps a second against {theirs:,.0f}, "
            f"{median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
