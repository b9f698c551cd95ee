"""Test vectors for exported agents: what they sensed and what they did, in real episodes."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from controllers.export.blueprints import Blueprint
from controllers.export.rendering import AgentGroup
from gridvision.engine.game import Game
from scenarios.play.lineups import matchup
from scenarios.storage.agents import Agent

FORMAT = 1
FEWEST_EPISODES = 4  # long episodes are cut short, so that resets are always tested


def record_vectors(agents: Sequence[Agent], group: AgentGroup, steps: int) -> str:
    """Return lines for the blocks that may be read, and then for `steps` decisions, shared among the agents."""
    lines = [f"block {' '.join(str(int(value)) for value in block)}" for block in group.blocks]
    for member, agent in enumerate(agents):
        share = len(range(member, steps, len(agents)))
        lines += islice(_decisions(agent, group, member, -(-share // FEWEST_EPISODES)), share)
    return "\n".join(lines) + "\n"


def _decisions(agent: Agent, group: AgentGroup, member: int, most: int) -> Iterator[str]:
    """Bodies that share a role take turns in a game, but each one's decisions are given together."""
    scenario, role = matchup(agent)
    index, memory_size = scenario.world.roles.index(role), scenario.controllers[role].memory
    reset, blueprint = f"reset {member}\n" if group.members else "reset\n", group.blueprints[member]
    numbers = [group.blocks.index(block) for block in blueprint.blocks]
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
            for body, is_new in zip(thinking, newborn, strict=True):
                seen = _blocks_read(blueprint, game.memory[body, :memory_size], numbers) if group.blocks else []
                lines.setdefault(body, []).append(reset * is_new + _step(game, body, group, seen))
            game.step(think=False)
            recorded += len(thinking)
        for of_one_body in lines.values():
            yield from of_one_body


def _blocks_read(blueprint: Blueprint, memory: np.ndarray, numbers: Sequence[int]) -> list[float]:
    """How many there were, and then each one's number in the file and the sum of its bytes."""
    reads = list(blueprint.blocks_read(memory))
    seen: list[float] = [len(reads)]
    for index, mean in reads:
        block = blueprint.blocks[index]
        seen += numbers[index], round(mean * 255 * block.width * block.height)
    return seen


def _step(game: Game, body: int, group: AgentGroup, seen: list[float]) -> str:
    view = game.view(body)
    numbers: list[float] = []
    for sense in group.senses:
        value = sense.read(view)
        numbers += value.tolist() if sense.per_ray else [float(value)]
    numbers += [*seen, *game.state.actions[body].tolist()[:4]]
    return "step" + " %.17g" * len(numbers) % tuple(numbers)  # Mono misreads some numbers that are written shorter
