"""What an agent's genes come to, as the tables that its templates print."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from controllers.export import supplies
from controllers.export.supplies import Supply
from gridvision.sight.picture import Channel
from gridvision.sight.spec import Spec


class Block(NamedTuple):
    """A rectangle of one channel, wholly within the frame."""

    channel: Channel
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """One agent, ready to be written in any language."""

    template: str
    tables: Mapping[str, Any]
    needs: Sequence[str] = ()  # the shared functions that the template calls
    senses: Sequence[Supply] = ()
    kinds: Iterable[int] = ()  # those that it tells from an empty ray
    blocks: Sequence[Block] = ()  # all that it may read of the picture
    # From a body's memory: the blocks that it has just read, in order, each as its index and its mean.
    blocks_read: Callable[[np.ndarray], Iterable[tuple[int, float]]] = lambda memory: ()


def fields_of(record: np.void) -> dict[str, Any]:
    return {name: record[name].tolist() for name in record.dtype.names or ()}


def of_own_code(spec: Spec, params: np.ndarray, memory: int, bodies: Mapping[str, str]) -> Blueprint:
    """For a user's design, which gives the body of `act` in each language. It is handed every sense but the picture."""
    return Blueprint(
        template="own",
        tables={"params": params.tolist(), "memory": memory, "bodies": bodies},
        needs=("wrap", "direction", "length", "angle_of", "tanh", "ray_toward"),
        senses=(*supplies.of_retina(spec.ring), *supplies.VELOCITY, supplies.WEAPON_READY, *supplies.GOAL * spec.goal),
        kinds=range(1, spec.n_kinds),
    )
