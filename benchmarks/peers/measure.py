"""Time the peers, in their own environment. Reads `NAME SECONDS` a line, and prints that peer's rate.

A peer takes random actions, drawn beforehand where it allows that, unless its name says that it runs a network.
"""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from itertools import cycle
from pathlib import Path

import numpy as np
import puffer

Burst = Callable[[], int]  # does some work, and returns how many agent-steps or frames that was
RNG = np.random.default_rng(0)
KEPT = ExitStack()  # closes the peers that run a process of their own


def magent2_arrays() -> Burst:
    """adversarial_pursuit with its usual 75 agents, through the engine's own array API."""
    from magent2.environments import adversarial_pursuit_v4

    env = adversarial_pursuit_v4.parallel_env()
    env.reset(seed=0)
    engine, groups = env.unwrapped.env, env.unwrapped.handles
    sizes = [engine.get_num(group) for group in groups]
    drawn = [
        cycle(RNG.integers(engine.get_action_space(group)[0], size=(500, size), dtype=np.int32))
        for group, size in zip(groups, sizes, strict=True)
    ]

    def burst() -> int:
        for _ in range(100):
            for group, actions in zip(groups, drawn, strict=True):
                engine.get_observation(group)
                engine.set_action(group, next(actions))
            engine.step()
            for group in groups:
                engine.get_reward(group)
            engine.clear_dead()
        return 100 * sum(sizes)

    return burst


def magent2_pettingzoo() -> Burst:
    """adversarial_pursuit on the map that gives it 7 agents, through PettingZoo's parallel API."""
    from magent2.environments import adversarial_pursuit_v4

    envs = (adversarial_pursuit_v4.parallel_env(map_size=side) for side in range(7, 46))
    env = next(env for env in envs if len(env.possible_agents) == 7)
    drawn = [{agent: env.action_space(agent).sample() for agent in env.possible_agents} for _ in range(500)]

    def burst() -> int:
        env.reset()
        for actions in drawn:
            env.step(actions)
        return 7 * len(drawn)

    return burst


def jaxmarl_simple_tag() -> Burst:
    """MPE simple_tag with 7 agents in 128 environments: jit, vmap and scan."""
    import jax
    import jaxmarl

    env, copies, steps = jaxmarl.make("MPE_simple_tag_v3", num_adversaries=6), 128, 100
    keys = jax.random.split(jax.random.key(0), (steps, copies))
    drawn = {agent: RNG.integers(5, size=(steps, copies)) for agent in env.agents}
    start = jax.vmap(env.reset)(keys[0])

    def tick(carried: tuple, given: tuple) -> tuple:
        observations, state, rewards, _, _ = jax.vmap(env.step)(given[0], carried[1], given[1])
        # What is not returned is not computed, so each step's observations and rewards are summed.
        return (observations, state), sum(leaf.sum() for leaf in jax.tree.leaves((observations, rewards)))

    rollout = jax.jit(lambda start, keys, drawn: jax.lax.scan(tick, start, (keys, drawn)))

    def burst() -> int:
        jax.block_until_ready(rollout(start, keys, drawn))
        return steps * copies * len(env.agents)

    return burst


def vizdoom_room() -> Burst:
    """One room and one wandering monster, every frame drawn at 320 × 240 in grey."""
    sys.path.append(str(Path(__file__).parents[2] / "examples" / "vizdoom"))
    from doom_room import open_room

    game = KEPT.enter_context(open_room())
    drawn = RNG.uniform(-10, 10, (200, game.get_available_buttons_size())).tolist()

    def burst() -> int:
        for action in drawn:
            if game.is_episode_finished():
                game.new_episode()
            game.get_state()
            game.make_action(action)
        return len(drawn)

    return burst


PEERS = {peer.__name__: peer for peer in (magent2_arrays, magent2_pettingzoo, jaxmarl_simple_tag, vizdoom_room)}
PEERS |= {name: partial(puffer.built, name, network=False) for name in ("snake", "target")}
PEERS |= {f"{name}_network": partial(puffer.built, name, network=True) for name in ("snake", "target")}


@cache
def warmed_up(name: str) -> Burst:
    burst = PEERS[name]()
    burst()
    return burst


def main() -> None:
    for line in sys.stdin:
        name, seconds = line.split()
        burst, count, began = warmed_up(name), 0, time.perf_counter()
        while time.perf_counter() - began < float(seconds):
            count += burst()
        print(f"\nrate {count / (time.perf_counter() - began)}", flush=True)


if __name__ == "__main__":
    with KEPT:
        main()
