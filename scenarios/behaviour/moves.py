"""How a role's body can move. No world says which orders it heeds, so each is tried against giving none."""

from typing import NamedTuple

import numpy as np

from scenarios.settings.scenario import Scenario

TICKS, SEEDS = 6, 3


class Moves(NamedTuple):
    """Which ways a body can go, besides forward; and whether it `coasts`, with nothing to slow it."""

    back: bool = True
    sideways: bool = True
    coasts: bool = False

    @classmethod
    def of(cls, scenario: Scenario, role: str) -> "Moves":
        body = scenario.bodies_of(role)[0]

        def velocities(seed: int, forward: int, strafe: int) -> np.ndarray:
            """On each tick of a push, and of as long a rest. A place is added, for a world that keeps no velocity."""
            game, rows = scenario.start(seed), []
            for tick in range(2 * TICKS):
                if not game.over:
                    game.step(advance=False)
                    game.overrule(body, forward * (tick < TICKS), strafe * (tick < TICKS), 0, 0)
                    game.step(think=False)
                rows.append(game.state.bodies[body][["vx", "vy", "x", "y"]].tolist())
            return np.array(rows)

        rests = [velocities(seed, 0, 0) for seed in range(SEEDS)]

        def heeds(forward: int, strafe: int) -> bool:
            return any((velocities(seed, forward, strafe) != rest).any() for seed, rest in enumerate(rests))

        if not heeds(1, 0):
            return cls()
        pushed, rested = np.hypot(*velocities(0, 1, 0)[[TICKS, -1], :2].T)
        return cls(heeds(-1, 0), heeds(0, 1), bool(rested > 0.95 * pushed))
