"""The general network as named weights, a unit at a time, and in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from controllers.named_weights import NamedWeights, Sources
from controllers.network.activity import Activity, spoken
from controllers.network.kernel import ARROWS, CONTEXT
from controllers.network.wiring import AT_A_FOE, Wiring
from controllers.network_units import STRONGEST
from gridvision.notation import Use

MOST_PUSHES, MOST_OF_OTHERS = 8, 5  # the units of each group that are told
FAINT = 0.05  # a weight that is smaller is not told

# The usual arrows, and the second layer's other units, in words.
WAYS = {
    "heading": "straight on",
    "own_motion": "along its own motion",
    "from_walls": "away from walls",
    "foe": "toward the foe that it tracks",
    "foe_motion": "along that foe's motion",
    "swerve": "out of a missile's path",
    "route": "along its route",
}
KIND_WAYS = ("toward the nearest {}", "toward each {} close by", "to where it last saw any {}")
PUSHES = {"rays": "along the best rays", "veer": "to its right", "circle": "round the foe", "skirt": "along walls"}
RAY_RULES = {
    "far": "are long",
    "close": "are short",
    "clear": "have room beside them",
    "opening": "pass through an opening",
}


class NetworkNotation(NamedWeights):
    @cached_property
    def wiring(self) -> Wiring:
        return self.design.wiring(self.spec)

    @property
    def units(self) -> Mapping[str, Sources]:
        return self.wiring.units

    @property
    def hidden(self) -> Sequence[str]:
        return self.wiring.first_layer[: self.wiring.hidden]

    @cached_property
    def innate(self) -> np.ndarray:
        return self.wiring.innate[self.wiring.slots]

    @property
    def worths(self) -> np.ndarray:
        return self.wiring.worths

    def guide(self) -> str:
        return (
            "A unit without an output is recurrent, and the others read it as memory_1, memory_2 and so on.\n"
            "push_ARROW adds an arrow to the push, and aim_ARROW to the aim. lure_ARROW favours the rays along it.\n"
            "ray_KIND, far, close, clear and opening score a ray, and rays adds the best of them to the push.\n"
            "A unit is a weighted sum of its sources, and bias is always 1. A weight that is left out is 0."
        )

    def counted(self, memory: np.ndarray) -> np.ndarray:
        """Whether each number and then each arrow was there at all."""
        activity = Activity(self.wiring, memory)
        return np.hstack([activity.numbers != 0, activity.arrows != 0])

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        wiring, (numbers, arrows) = self.wiring, self._present(use)
        parts = zip(self.units, self.fields(genes), strict=True)
        sums = {unit: {name: part["weights"].get(name, 0.0) for name in numbers} for unit, part in parts}
        ways = {arrow: way for arrow, way in self._ways().items() if arrow in arrows}
        pushes = {f"push_{arrow}": way for arrow, way in ways.items()} | PUSHES
        if "foe" not in arrows:
            del pushes["circle"]
        shown = [
            "obstacle",
            *(kind for at, kind in enumerate(wiring.kinds) if wiring.kind_arrows(at)[0] in arrows),
            *["foe_missile"] * ("swerve" in arrows),
        ]
        rays = RAY_RULES | {f"ray_{kind}": f"show {spoken(kind)}" for kind in shown}
        rays |= {f"lure_{arrow}": f"point {way}" for arrow, way in ways.items()}
        aims = {f"aim_{arrow}": way for arrow, way in ways.items()} | {"glance": "to its right"}
        actions = dict(zip(wiring.first_layer[wiring.hidden :], map(spoken, wiring.outputs), strict=True))
        memories = dict(zip(self.hidden, map(spoken, wiring.memories), strict=True))
        lines = [
            "These are its strongest weights. A negative weight means the opposite. "
            "Each weight is multiplied by the input named after it.",
            *_told("It pushes:", pushes, sums, MOST_PUSHES),
            *_told("It favours rays that:", rays, sums, MOST_OF_OTHERS),
            *_told("It faces its push, and also:", aims, sums, MOST_OF_OTHERS),
            *["It acts when this sum is above 0:"] * bool(actions),
            *(f"  {action}: {_action_sum(sums[unit])}" for unit, action in actions.items()),
            *_told("Its recurrent units respond to:", memories, sums, MOST_OF_OTHERS),
        ]
        if self.spec.armed and "foe" in arrows:
            lead = self.fields(genes)[list(self.units).index(AT_A_FOE)]["weights"]["foe_motion"]
            lines.append(f"While it tracks a foe it faces that foe instead, with a lead of {lead:+.2f} of its motion.")
        return lines

    def deciding(self, genes: np.ndarray, memory: np.ndarray) -> dict[str, np.ndarray]:
        """The arrow that gives the most to the push, or else the rays."""
        activity = Activity(self.wiring, memory)
        gifts = (activity.pushes * activity.state["push"][:, None].conj()).real
        greatest = (gifts == gifts.max(axis=1, keepdims=True)) & (gifts > 0)
        names = [name.replace("_", " ") for name in self.wiring.arrows]
        return dict(zip([*names, "the rays"], greatest.T, strict=True))

    def _present(self, use: Use | None) -> tuple[list[str], set[str]]:
        """The numbers and arrows that were ever there in some games; or with no games, all that could be."""
        wiring, count = self.wiring, len(self.wiring.numbers)
        there = np.ones(count + len(wiring.arrows), bool) if use is None else use.calls > 0
        there[CONTEXT.index("weapon_ready")] &= self.spec.armed
        there[[CONTEXT.index("chasing"), count + ARROWS.index("route")]] &= wiring.places
        numbers = [name for name, is_there in zip(wiring.numbers, there, strict=False) if is_there]
        return numbers, {name for name, is_there in zip(wiring.arrows, there[count:], strict=True) if is_there}

    def _ways(self) -> dict[str, str]:
        wiring = self.wiring
        of_kinds = [way.format(spoken(kind)) for kind in wiring.kinds for way in KIND_WAYS]
        ways = [
            *map(WAYS.__getitem__, ARROWS),
            *of_kinds,
            *(f"along its sense {spoken(name)}" for name in wiring.pairs),
        ]
        return dict(zip(wiring.arrows, ways, strict=True))


def _told(title: str, labels: Mapping[str, str], sums: Mapping[str, Mapping[str, float]], most: int) -> Iterator[str]:
    """The units that have the strongest weights, each with those weights."""
    strength = {unit: max(map(abs, sums[unit].values()), default=0.0) for unit in labels}
    units = sorted((unit for unit in labels if strength[unit] >= FAINT), key=lambda unit: -strength[unit])[:most]
    yield from [title] * bool(units)
    for unit in units:
        yield f"  {labels[unit]}: {_terms(sums[unit], _strongest(sums[unit]))}"


def _action_sum(weights: Mapping[str, float]) -> str:
    """The sum is compared with 0, so its bias matters however small it is."""
    told = dict.fromkeys([*_strongest(weights), "bias"])
    is_shortened = any(weight for name, weight in weights.items() if name not in told)
    return _terms(weights, told) + " (smaller terms are left out)" * is_shortened


def _strongest(weights: Mapping[str, float]) -> list[str]:
    names = sorted(weights, key=lambda name: -abs(weights[name]))[: STRONGEST - 1]
    return [name for name in names if abs(weights[name]) >= max(FAINT, abs(weights[names[0]]) / 5)]


def _terms(weights: Mapping[str, float], names: Iterable[str]) -> str:
    return ", ".join(f"{weights[name]:+.2f} {'always' if name == 'bias' else spoken(name)}" for name in names)
