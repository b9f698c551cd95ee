"""Search algorithms as ask and tell over explicit state, and the workers that serve them. Nothing here knows games."""

from evolution.algorithms.protocol import Algorithm, StreamingAlgorithm
from evolution.search import Generation

__all__ = ["Algorithm", "Generation", "StreamingAlgorithm"]
