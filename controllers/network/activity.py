"""What a network last worked out, read back from its memory, and drawn as its mind."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from controllers.network.kernel import ARROWS, CONTEXT, KIND_ARROWS, RAYS, STATE, STATE_SIZE
from controllers.network.wiring import Wiring
from gridvision import PLACES, Arrows, Bars, PlaceMap, Strip
from gridvision.mind import Panel


@dataclass(frozen=True)
class Activity:
    """Each of its arrays has a row for each row of memory. Arrows are in the frame that does not turn with the body."""

    wiring: Wiring
    memory: np.ndarray

    @cached_property
    def state(self) -> np.ndarray:
        return self.memory[:, :STATE_SIZE].copy().view(STATE)[:, 0]

    @property
    def arrows(self) -> np.ndarray:
        return self.state["arrows"][:, : len(self.wiring.arrows)]

    @property
    def numbers(self) -> np.ndarray:
        return self.memory[:, STATE_SIZE : STATE_SIZE + len(self.wiring.numbers)]

    @property
    def actions(self) -> np.ndarray:
        """Those that are not motion."""
        start = STATE_SIZE + len(self.wiring.numbers) + self.wiring.hidden
        return np.tanh(self.memory[:, start : start + len(self.wiring.outputs)])

    @property
    def weights(self) -> np.ndarray:
        """The second layer's outputs, by column."""
        return self.memory[:, self.wiring.working_memory - self.wiring.widths[1] : self.wiring.working_memory]

    @property
    def ray_shares(self) -> np.ndarray:
        scores = self.state["scores"][:, : self.wiring.spec.n_rays]
        return scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-300)

    @property
    def pull_of_rays(self) -> np.ndarray:
        spec = self.wiring.spec
        way = self.ray_shares @ np.exp(1j * np.radians(spec.angles))
        return way * self.weights[:, RAYS] * (1 if spec.ring else self.state["percept"]["ahead"])

    @property
    def pushes(self) -> np.ndarray:
        """What each arrow adds to the push, and last what the rays do."""
        columns = [self.wiring.second_layer[f"push_{arrow}"] for arrow in self.wiring.arrows]
        return np.column_stack([self.arrows * self.weights[:, columns], self.pull_of_rays])


def mind(wiring: Wiring, params: np.ndarray, memory: np.ndarray) -> Sequence[Panel]:
    activity, spec = Activity(wiring, memory[None]), wiring.spec
    state, arrows, numbers = activity.state[0], activity.arrows[0], activity.numbers[0]
    turn = state["percept"]["ahead"].conjugate()

    def drawn(title: str, vectors: dict[str, complex], chosen: Sequence[int] = ()) -> Arrows:
        turned = [vector * turn for vector in vectors.values()]
        return Arrows(title, [*map(spoken, vectors)], [(float(each.real), float(each.imag)) for each in turned], chosen)

    seen = {name: arrows[at] for at, name in enumerate(ARROWS) if at and (name != "route" or wiring.places)}
    for index, kind in enumerate(wiring.kinds[1:], 1):
        nearest, _, recalled = arrows[len(ARROWS) + len(KIND_ARROWS) * index :][: len(KIND_ARROWS)]
        seen[f"nearest_{kind}"] = nearest + recalled / 2  # one that is out of sight is drawn shorter
    first_pair = len(arrows) - len(wiring.pairs)
    seen |= dict(zip(wiring.arrows[first_pair:], arrows[first_pair:], strict=True))
    aim = state["aim"] / max(abs(state["aim"]), 1e-9)  # only its direction counts
    felt = [*range(1, len(CONTEXT) - (not wiring.places)), *(places[0] for places in wiring.sense_places)]
    context = len(wiring.context)
    bars = (
        Bars("What it senses", [spoken(wiring.numbers[at]) for at in felt], numbers[felt]),
        Bars("Recurrent units", [*map(spoken, wiring.memories)], numbers[context - wiring.hidden : context]),
        Bars("Actions", [*map(spoken, wiring.outputs)], activity.actions[0]),
    )
    places = [PlaceMap.of(memory[wiring.working_memory :].view(PLACES)[0])] if wiring.places else []
    return (
        *places,
        drawn("What it sees", seen),
        drawn("What it does", {"rays": activity.pull_of_rays[0], "push": state["push"], "aim": aim}, (2, 1)),
        Strip("The pull of each ray", activity.ray_shares[0] * spec.n_rays),
        *(each for each in bars if each.labels),
    )


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()
