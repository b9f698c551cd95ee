"""What each built-in controller's genes come to, as the tables that its templates print."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from controllers import action_rules, cyclic, elman, filters, perceptron
from controllers.export import supplies
from controllers.export.supplies import Supply
from gridvision.scene import Kind
from gridvision.sight.eye import HEIGHT, WIDTH, Spec
from gridvision.sight.picture import Channel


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
    kinds: Iterable[Kind] = ()  # those that it tells from an empty ray
    blocks: Sequence[Block] = ()  # all that it may read of the picture
    # From a body's memory: the blocks that it has just read, in order, each as its index and its mean.
    blocks_read: Callable[[np.ndarray], Iterable[tuple[int, float]]] = lambda memory: ()


def of_action_rules(design: action_rules.ActionRules, spec: Spec, params: np.ndarray) -> Blueprint:
    decoded = params.view(action_rules.RULE)
    rules = []
    for rule in decoded:
        first = filters.MARGIN - rule.mask_length // 2
        mask = rule.taps[first : first + rule.mask_length].tolist()
        rules.append(_fields(rule) | {"mask": mask, "deed": action_rules.Deed(rule.deed).name})
    enabled = decoded[decoded["enabled"]]
    shoots = bool((enabled["deed"] == action_rules.Deed.SHOOT).any())
    return Blueprint(
        template="action_rules",
        tables={"rules": rules, "shoots": shoots, "faded": action_rules.FADED, "margin": filters.MARGIN},
        needs=("wrap", "ray_toward"),
        senses=supplies.of_retina(spec.ring) + ((supplies.WEAPON_READY,) if shoots else ()),
        kinds=[kind for kind in Kind if (enabled["colours"][:, kind] != enabled["colours"][:, Kind.EMPTY]).any()],
    )


def of_cyclic(design: cyclic.Cyclic, spec: Spec, params: np.ndarray) -> Blueprint:
    decoded = params.view(cyclic.INSTRUCTION)
    jumps = np.flatnonzero(decoded["op"] == cyclic.Op.JUMP).tolist()
    program: list[dict[str, Any]] = [
        _fields(each) | {"op": cyclic.Op(each.op).name, "words": cyclic.in_words(each, spec.picture)}
        for each in decoded
    ]
    if not jumps:
        return Blueprint(template="cyclic", tables={"program": program, "arcs": not spec.picture}, needs=("wrap",))
    if not spec.picture:
        return Blueprint(
            template="cyclic",
            tables={"program": program, "arcs": True},
            needs=("wrap",),
            senses=supplies.of_retina(spec.ring),
            kinds=sorted({Kind(decoded[at].kind) for at in jumps}),
        )
    for at in jumps:
        program[at]["block"] = _square(program[at])
    block_number = {at: number for number, at in enumerate(jumps)}

    def blocks_read(memory: np.ndarray) -> Iterable[tuple[int, float]]:
        visits = memory[cyclic.STATE_SIZE :].view(cyclic.VISIT)
        ran = np.flatnonzero(visits["frame"] == visits["frame"].max())
        in_order = ran[np.argsort(visits["order"][ran])].tolist()
        return [(block_number[at], visits["value"][at]) for at in in_order if at in block_number]

    return Blueprint(
        template="cyclic",
        tables={"program": program, "arcs": False},
        blocks=[program[at]["block"] for at in jumps],
        blocks_read=blocks_read,
    )


def of_elman(design: elman.Elman, spec: Spec, params: np.ndarray) -> Blueprint:
    sources = elman.INPUTS + design.hidden + 1
    hidden, outputs = np.split(params[elman.SHAPE_SIZE :], [sources * design.hidden])
    tables = {
        "edges": design.edges.tolist(),
        "turn": float(params[: elman.SHAPE_SIZE].view(elman.SHAPE)[0].turn),
        "hidden": hidden.reshape(sources, -1).T.tolist(),  # a row for each unit, its bias last
        "outputs": dict(zip(elman.OUTPUTS, outputs.reshape(design.hidden + 1, -1).T.tolist(), strict=True)),
    }
    if not spec.picture:
        return Blueprint(
            template="elman",
            tables=tables,
            needs=("wrap", "tanh") if spec.ring else ("tanh",),
            senses=supplies.of_retina(spec.ring),
            kinds=(Kind.OBSTACLE, Kind.FOE, Kind.FOE_MISSILE),
        )
    blocks = [
        Block(Channel.GREY, left, elman.BAND_TOP + row * elman.BLOCK_HEIGHT, right - left, elman.BLOCK_HEIGHT)
        for row in range(2)
        for left, right in pairwise(design.edges.tolist())
    ]
    return Blueprint(
        template="elman",
        tables=tables,
        needs=("tanh",),
        blocks=blocks,
        blocks_read=lambda memory: enumerate(memory[: elman.INPUTS].tolist()),
    )


def of_perceptron(design: perceptron.Perceptron, spec: Spec, params: np.ndarray) -> Blueprint:
    weights = params[perceptron.SCALE_SIZE :].reshape(-1, perceptron.N_INPUTS)
    return Blueprint(
        template="perceptron",
        tables={
            "weights": dict(zip(perceptron.INPUTS, weights.T.tolist(), strict=True)),
            "outputs": perceptron.OUTPUTS[: len(weights)],
            "turn": perceptron.FASTEST_TURN,
        },
        needs=("wrap", "direction", "length", "angle_of", "tanh", "ray_toward"),
        senses=supplies.of_retina(spec.ring) + supplies.VELOCITY + (supplies.GOAL if spec.goal else ()),
        kinds=(Kind.OBSTACLE,) if spec.goal else (Kind.OBSTACLE, Kind.FOE),
    )


# By the controller's name in a scenario.
BLUEPRINTS: dict[str, Callable[[Any, Spec, np.ndarray], Blueprint]] = {
    "action-rules": of_action_rules,
    "cyclic": of_cyclic,
    "elman": of_elman,
    "perceptron": of_perceptron,
}


def _fields(record: np.void) -> dict[str, Any]:
    return {name: record[name].tolist() for name in record.dtype.names or ()}


def _square(jump: Mapping[str, int]) -> Block:
    """A jump's square, cut to the frame. Its middle is in the frame, so something is always left."""
    left, right = max(jump["x"], 0), min(jump["x"] + jump["size"], WIDTH)
    top, bottom = max(jump["y"], 0), min(jump["y"] + jump["size"], HEIGHT)
    return Block(Channel(jump["channel"]), left, top, right - left, bottom - top)
