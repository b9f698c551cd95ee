"""What a user's own design is exported with. The body of its `decide` comes as text. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import ray_toward
from controllers.export.translation import given
from gridvision.physics.maths import angle_of, direction, length, tanh, wrap

__all__ = ["angle_of", "direction", "length", "ray_toward", "tanh", "wrap"]

PARAM_COUNT = given(int)
MEMORY_SIZE = given(int)


@dataclass(frozen=True)
class Brain:
    weights: Annotated[list[float], PARAM_COUNT]


class Memory:
    values: Annotated[list[float], MEMORY_SIZE]
