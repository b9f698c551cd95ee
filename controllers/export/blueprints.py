"""What an agent's genes come to: its controller's logic, and the tables that evolved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from controllers.export import sense_fields, user_design
from controllers.export.sense_fields import SenseField
from gridvision.physics.state import Kind
from gridvision.sight.picture import Channel
from gridvision.spec import Spec


class Block(NamedTuple):
    """A rectangle of one channel, wholly within the frame."""

    channel: Channel
    x: int
    y: int
    width: int
    height: int

    def in_table(self) -> dict[str, Any]:
        return self._asdict() | {"channel": self.channel.name}


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """One agent, ready to be written in any language."""

    title: str
    logic: ModuleType  # portable Python that defines `Brain`, `Memory` and `decide(brain, memory, senses)`
    given: Mapping[str, Any]  # the constants that it asks for. They depend on the design, and not on the genes
    brain: Mapping[str, Any]  # all that does depend on them
    senses: Sequence[SenseField] = ()  # the built-in ones that it reads. Every export has the world's own
    kinds: Iterable[int] = ()  # those that it tells from an empty ray
    blocks: Sequence[Block] = ()  # all that it may read of the picture
    # From a body's memory: the blocks that it has just read, in order, each as its index and its mean.
    blocks_read: Callable[[np.ndarray], Iterable[tuple[int, float]]] = lambda memory: ()
    own_code: Mapping[str, str] = field(default_factory=dict)  # the body of a user's `decide`, by language


def fields_of(record: np.void) -> dict[str, Any]:
    return {name: record[name].tolist() for name in record.dtype.names or ()}


def kind_constants(spec: Spec) -> list[str]:
    """The name of each kind in exported code."""
    return [*(kind.name for kind in Kind), *(f"KIND_{kind.upper()}" for kind in spec.kinds)]


def of_own_code(spec: Spec, params: np.ndarray, memory: int, bodies: Mapping[str, str]) -> Blueprint:
    """For a user's design, which gives the body of `act` in each language. It is handed every sense but the picture."""
    return Blueprint(
        title="An agent",
        logic=user_design,
        given={"PARAM_COUNT": max(len(params), 1), "MEMORY_SIZE": max(memory, 1)},  # C has no empty arrays
        brain={"weights": params.tolist()},
        senses=sense_fields.usual(spec) + sense_fields.MOVED,
        kinds=range(1, spec.n_kinds),
        own_code=bodies,
    )
