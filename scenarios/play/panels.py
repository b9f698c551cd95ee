"""Games against the panel `players`, shared out evenly among its styles.

The panel draws its style from an episode's seed. So the seeds are chosen to suit, and each still stands for its game.
"""

import numpy as np

from controllers.programmed.stand_ins import Players
from gridvision.engine.levels import LEVEL_SEEDS
from gridvision.engine.match import Match
from gridvision.jit.kernels import plain
from gridvision.physics.rng import scramble


def panel_against(match: Match, role: str) -> tuple[str, ...]:
    """The styles from which a role's foes are drawn. There are none unless a foe is `players`."""
    designs = (match.seats[foe].design for foe in match.world.foes_of(role))
    return next((design.styles for design in designs if isinstance(design, Players)), ())


def styles_drawn(panel: tuple[str, ...], seeds: np.ndarray) -> np.ndarray:
    """The style that a panel plays in each episode, as `episode_noise` decides it."""
    noise = (plain(scramble)(seeds) >> np.uint64(11)) * 2.0**-53
    return np.array(panel)[(noise * len(panel)).astype(int)]


def styles_in_turn(panel: tuple[str, ...], seeds: np.ndarray, maps: int) -> np.ndarray:
    """Given seeds that pick so many maps in turn, return as many that meet every style on each of the first levels."""
    styles = np.array(list(dict.fromkeys(panel)))
    rounds, turns, places = np.unravel_index(np.arange(len(seeds)), (len(seeds), len(styles), maps))
    seeds = seeds[rounds * maps + places]
    waiting = np.arange(len(seeds))
    while len(waiting := waiting[styles_drawn(panel, seeds[waiting]) != styles[turns[waiting]]]):
        seeds[waiting] += np.uint64(maps * LEVEL_SEEDS)  # another game on the same level
    return seeds
