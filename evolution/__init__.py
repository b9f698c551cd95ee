"""Genetic algorithms on DEAP, as ask and tell over explicit state. Nothing here knows about games."""

from evolution.search import Generation

__all__ = ["Generation"]
