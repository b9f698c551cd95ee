"""Test vectors for an exported agent: what it sensed and what it did, in real episodes."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from controllers.export.blueprints import Blueprint
from gridvision.engine.game import Game
from scenarios.settings.scenario import Scenario

FORMAT = 1
FEWEST_EPISODES = 4  # long episodes are cut short, so that resets are always tested


def record_vectors(scenario: Scenario, role: str, blueprint: Blueprint, steps: int) -> str:
    """Return lines for the blocks that the agent may read, and then for `steps` decisions, life after life."""
    lines = [f"block {' '.join(str(int(value)) for value in block)}" for block in blueprint.blocks]
    decisions = _decisions(scenario, role, blueprint, -(-steps // FEWEST_EPISODES))
    return "\n".join([*lines, *islice(decisions, steps)]) + "\n"


def _decisions(scenario: Scenario, role: str, blueprint: Blueprint, most: int) -> Iterator[str]:
    """Bodies that share a role take turns in a game, but each one's decisions are given together."""
    index, memory_size = scenario.world.roles.index(role), scenario.controllers[role].memory
    for seed in count():
        game = scenario.start(seed)
        bodies = game.state.bodies
        lines: dict[int, list[str]] = {}
        ours, recorded = bodies["role"] == index, 0
        while not game.over and recorded < most:
            thinking = np.flatnonzero(ours & bodies["thinks"]).tolist()
            # A new life begins with a memory of zeros.
            newborn = [not game.memory[body].view(np.uint64).any() for body in thinking]
            game.step(advance=False)
            for body, reset in zip(thinking, newborn, strict=True):
                lines.setdefault(body, []).append("reset\n" * reset + _step(game, body, blueprint, memory_size))
            game.step(think=False)
            recorded += len(thinking)
        for of_one_body in lines.values():
            yield from of_one_body


def _step(game: Game, body: int, blueprint: Blueprint, memory_size: int) -> str:
    view = game.view(body)
    numbers: list[float] = []
    for sense in blueprint.senses:
        value = sense.read(view)
        numbers += value.tolist() if sense.per_ray else [float(value)]
    if blueprint.blocks:
        reads = list(blueprint.blocks_read(game.memory[body, :memory_size]))
        numbers.append(len(reads))
        for index, mean in reads:
            block = blueprint.blocks[index]
            numbers += index, round(mean * 255 * block.width * block.height)
    numbers += game.state.actions[body].tolist()[:4]
    return f"step {' '.join(map(repr, numbers))}".replace(".0 ", " ").removesuffix(".0")
