"""The names of a network's numbers, arrows and units, and how its genes become its weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from controllers import tracking
from controllers.named_weights import Sources
from controllers.network import kernel
from controllers.network.kernel import ARROW_WEIGHTS, SHAPE, WEIGHTS
from gridvision import Spec
from gridvision.jit.simd import whole_vectors
from gridvision.physics.state import MAX_KINDS, MOVES

AT_A_FOE = "aim_at_foe"  # the unit that holds the first three weights of SHAPE
AIMING = {"foe_motion": 0.4, "own_motion": 0.05, "push": 0.05}  # what their genes are worth: a shot must be exact

# What a gene of the second layer is worth is the product of a figure for its unit and one for its source, by their
# first words, or else 1. Whatever turns the body, and whatever is nearly always there, would otherwise drown the rest.
UNIT_WORTH = {"aim": 0.1, "glance": 0.1, "veer": 0.1, "rays": 0.3}
SOURCE_WORTH = {"recent": 0.15, "rising": 0.15, "memory": 0.3}
# A first success needs a strong pull to some thing, and an action at close quarters. So these genes are worth more.
PULL, CLOSE_QUARTERS = 4.0, 8.0

# With genes of 0, a body keeps going, keeps off walls, follows its route, and shoots at what it sees.
INNATE = {
    ("push_heading", "bias"): 0.5,
    ("push_from_walls", "bias"): 0.5,
    ("push_route", "bias"): 2.0,
    ("push_route", "foe_in_sight"): -1.5,
    ("rays", "bias"): 1.0,
    ("shoot", "foe_in_sight"): 1.0,
    (AT_A_FOE, "foe_motion"): 0.3,
}
# One that has a route, and sees all round, need not keep going. It turns gently, which would take long to learn.
ON_A_ROUTE = {("push_heading", "bias"): 0.0, ("aim_heading", "bias"): 2.0}
AT_REST = -0.7  # the bias of a world's own action


class Link(NamedTuple):
    """What one gene does."""

    unit: str
    source: str
    slot: int  # among the params
    worth: float
    innate: float


@dataclass(frozen=True)
class Wiring:
    spec: Spec
    hidden: int
    places: bool

    @cached_property
    def kinds(self) -> list[str]:
        """Those that it follows."""
        return ["foe", "friend", *self.spec.kinds]

    @cached_property
    def senses(self) -> list[str]:
        """Those that it weighs. Hearing is not one, so that an agent can be given ears after it has evolved."""
        return [name for name in self.spec.senses if name not in self.spec.heard]

    @cached_property
    def pairs(self) -> dict[str, tuple[int, int]]:
        """Senses called NAME_forward and NAME_right are also an arrow. These are their places."""
        senses = self.senses
        names = [name.removesuffix("_forward") for name in senses if name.endswith("_forward")]
        return {
            name: (senses.index(f"{name}_forward"), senses.index(f"{name}_right"))
            for name in names
            if f"{name}_right" in senses
        }

    @cached_property
    def arrows(self) -> list[str]:
        of_kinds = [f"{which}_{kind}" for kind in self.kinds for which in kernel.KIND_ARROWS]
        return _distinct([*kernel.ARROWS, *of_kinds, *self.pairs])

    @cached_property
    def memories(self) -> list[str]:
        return [f"memory_{number}" for number in range(1, self.hidden + 1)]

    @cached_property
    def context(self) -> list[str]:
        of_senses = [form.format(sense) for sense in self.senses for form in kernel.SENSE_NUMBERS]
        return _distinct([*kernel.CONTEXT, *of_senses, *(f"recent_{kind}" for kind in self.kinds), *self.memories])

    @cached_property
    def numbers(self) -> list[str]:
        of_kinds = [f"{what}_{kind}" for kind in self.kinds for what in kernel.KIND_DETAILS]
        return _distinct([*self.context, *kernel.DETAILS, *of_kinds])

    @cached_property
    def outputs(self) -> list[str]:
        """The actions that are not motion."""
        return [name for name in self.spec.actions if name == "shoot" or name not in MOVES]

    @cached_property
    def second_layer(self) -> dict[str, int]:
        """The column of each of its units."""
        of_kinds = [f"ray_{kind}" for kind in self.spec.kind_names]
        of_arrows = [f"{use}_{arrow}" for arrow in self.arrows for use in ARROW_WEIGHTS]
        columns = dict(zip([*WEIGHTS, *of_kinds], range(len(WEIGHTS) + MAX_KINDS), strict=False))
        return columns | {name: len(WEIGHTS) + MAX_KINDS + at for at, name in enumerate(of_arrows)}

    @cached_property
    def first_layer(self) -> list[str]:
        """Its units: the recurrent ones, and then the outputs. None has the name of one of the second layer's."""
        others = [AT_A_FOE, *self.second_layer]
        return _distinct([*others, *self.memories, *self.outputs])[len(others) :]

    @cached_property
    def widths(self) -> tuple[int, int]:
        return whole_vectors(self.hidden + len(self.outputs)), whole_vectors(max(self.second_layer.values()) + 1)

    @cached_property
    def links(self) -> list[Link]:
        """In the order of the genes."""
        (first, second), start = self.widths, kernel.HEAD_SIZE
        aiming = enumerate(AIMING.items() if self.spec.armed else ())
        found = [(AT_A_FOE, name, kernel.BUILD_SIZE + at, worth) for at, (name, worth) in aiming]
        for column, unit in enumerate(self.first_layer):
            for row, name in enumerate(self.numbers):
                worth = CLOSE_QUARTERS if column >= self.hidden and name.startswith("near_") else 1.0
                found.append((unit, name, start + row * first + column, worth))
        start += len(self.numbers) * first
        touched = self.spec.kinds if self.spec.armed else self.kinds  # a body without a weapon must go up to its foes
        pulls = {f"push_{which}_{kind}" for kind in touched for which in ("nearest", "close")}
        for unit, column in self.second_layer.items():
            for row, name in enumerate(self.context):
                worth = PULL if unit in pulls else UNIT_WORTH.get(unit.partition("_")[0], 1.0)
                worth *= 1.0 if name in self.senses else SOURCE_WORTH.get(name.partition("_")[0], 1.0)
                found.append((unit, name, start + row * second + column, worth))
        innate = INNATE | {(unit, "bias"): AT_REST for unit in self.own_action_units.values()}
        innate |= ON_A_ROUTE if self.places and self.spec.ring else {}
        return [Link(*each, innate.get(each[:2], 0.0)) for each in found]

    @cached_property
    def units(self) -> dict[str, Sources]:
        """The same, a unit at a time."""
        units: dict[str, Sources] = {}
        for link in self.links:
            units.setdefault(link.unit, {})[link.source] = (link.worth,)
        return units

    @cached_property
    def own_action_units(self) -> dict[str, str]:
        units = zip(self.outputs, self.first_layer[self.hidden :], strict=True)
        return {action: unit for action, unit in units if action in self.spec.own_actions}

    @cached_property
    def sense_places(self) -> list[range]:
        """Where each sense's numbers are."""
        count = len(kernel.SENSE_NUMBERS)
        starts = range(kernel.N_CONTEXT, kernel.N_CONTEXT + count * len(self.senses), count)
        return [range(start, start + count) for start in starts]

    def kind_arrows(self, index: int) -> list[str]:
        return self.arrows[kernel.N_ARROWS + len(kernel.KIND_ARROWS) * index :][: len(kernel.KIND_ARROWS)]

    def kind_numbers(self, index: int) -> list[str]:
        recency = self.context[len(self.context) - self.hidden - len(self.kinds) + index]
        details = self.numbers[len(self.context) + len(kernel.DETAILS) + len(kernel.KIND_DETAILS) * index :]
        return [recency, *details[: len(kernel.KIND_DETAILS)]]

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        """What can be switched off, each as whether a gene belongs to it."""
        units, sources = np.array([link[:2] for link in self.links]).T

        def links(numbers: Iterable[str] = (), arrows: Iterable[str] = (), others: Iterable[str] = ()) -> np.ndarray:
            of_arrows = [f"{use}_{arrow}" for arrow in arrows for use in ARROW_WEIGHTS]
            return np.isin(sources, [*numbers]) | np.isin(units, [*of_arrows, *others])

        parts = {}
        for index, kind in enumerate(self.kinds):
            parts[f"sight of {kind}"] = links(self.kind_numbers(index), self.kind_arrows(index), [f"ray_{kind}"])
        parts["sight of foe"] |= links(["foe_in_sight", "foe_near"], ["foe", "foe_motion"], ["circle", AT_A_FOE])
        pairs = dict(zip(self.arrows[len(self.arrows) - len(self.pairs) :], self.pairs.values(), strict=True))
        for index, (sense, places) in enumerate(zip(self.senses, self.sense_places, strict=True)):
            arrows = [arrow for arrow, pair in pairs.items() if index in pair]
            parts[f"sense {sense}"] = links([self.context[at] for at in places], arrows)
        parts |= {f"action {action}": links(others=[unit]) for action, unit in self.own_action_units.items()}
        parts["recurrent units"] = links(self.context[len(self.context) - self.hidden :])
        if self.places or self.spec.heard:
            parts["route"] = links(["chasing"], ["route"])
        return parts | {"rays": links(others=["rays"])}

    @cached_property
    def innate(self) -> np.ndarray:
        """The params of a network whose genes are all 0."""
        (first, second), spec = self.widths, self.spec
        params = np.zeros(kernel.HEAD_SIZE + len(self.numbers) * first + len(self.context) * second)
        params[: kernel.BUILD_SIZE] = tracking.build_of(spec)
        shape = params[kernel.BUILD_SIZE : kernel.HEAD_SIZE].view(SHAPE)[0]
        shape.followed, shape.senses, shape.pairs = len(self.kinds), len(self.senses), len(self.pairs)
        shape.hidden, shape.outputs, shape.arrows = self.hidden, len(self.outputs), len(self.arrows)
        shape.context, shape.numbers, shape.armed = len(self.context), len(self.numbers), spec.armed
        shape.places_at = self.working_memory * self.places
        shape.first_width, shape.second_width = first, second
        places, shape.hears = [*map(spec.senses.index, [*self.senses, *spec.heard])], bool(spec.heard)
        shape.sense_places[: len(places)] = places
        shape.pair_places[: 2 * len(self.pairs)] = [places[index] for pair in self.pairs.values() for index in pair]
        shape.output_places[: len(self.outputs)] = [*map(spec.actions.index, self.outputs)]
        params[self.slots] = [link.innate for link in self.links]
        return params

    @cached_property
    def slots(self) -> np.ndarray:
        return np.array([link.slot for link in self.links])

    @cached_property
    def worths(self) -> np.ndarray:
        return np.array([link.worth for link in self.links])

    @property
    def working_memory(self) -> int:
        """Floats, apart from any memory of places."""
        return kernel.STATE_SIZE + len(self.numbers) + sum(self.widths)

    def params(self, genes: np.ndarray) -> np.ndarray:
        params = np.tile(self.innate, (len(genes), 1))
        params[:, self.slots] += genes * self.worths
        return params


def _distinct(names: list[str]) -> list[str]:
    """A world's name may be one of ours."""
    found: dict[str, None] = {}
    for name in names:
        while name in found:
            name += "_"
        found[name] = None
    return list(found)
