"""Search algorithms with an ask-and-tell interface, and the workers that score their genomes."""

from evolution.algorithms.protocol import Algorithm, StreamingAlgorithm
from evolution.search import Generation

__all__ = ["Algorithm", "Generation", "StreamingAlgorithm"]
