"""Genetic algorithms on DEAP, as ask and tell over explicit state. Nothing here knows about games."""

from evolution.algorithms import Generational, Queue, Tournament
from evolution.breeder import Breeder
from evolution.opponents import HallOfFame, LastChampion, Nash
from evolution.search import Brood, Generation, Plan, Search

__all__ = [
    "Breeder",
    "Brood",
    "Generation",
    "Generational",
    "HallOfFame",
    "LastChampion",
    "Nash",
    "Plan",
    "Queue",
    "Search",
    "Tournament",
]
