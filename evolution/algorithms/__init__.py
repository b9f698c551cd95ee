"""What an algorithm is, and the built-in ones."""

from evolution.algorithms.ecology import Ecology
from evolution.algorithms.es import EvolutionStrategy
from evolution.algorithms.generational import Generational
from evolution.algorithms.map_elites import MapElites
from evolution.algorithms.protocol import Algorithm
from evolution.algorithms.queue import Queue
from evolution.algorithms.tournament import Tournament

ALGORITHMS: dict[str, type[Algorithm]] = {
    "tournament": Tournament,
    "queue": Queue,
    "generational": Generational,
    "es": EvolutionStrategy,
    "map-elites": MapElites,
    "ecology": Ecology,
}
