"""Cyclic programs as a scenario names them."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import ClassVar

import numpy as np

from controllers.cyclic import exported
from controllers.cyclic.kernel import (
    INSTRUCTION,
    JUMP_ABOVE,
    STATE_SIZE,
    VISIT,
    Op,
    act_on_picture,
    act_on_retina,
    decode,
    in_words,
    mind,
)
from controllers.cyclic.notation import ProgramNotation
from controllers.export import sense_fields
from controllers.export.blueprints import Block, Blueprint, fields_of, kind_constants
from controllers.export.translation.definitions import Noted
from gridvision import Controller, Design, Genome, Spec, as_records, setting
from gridvision.controller import floats_in
from gridvision.sight.eye import HEIGHT, WIDTH
from gridvision.sight.picture import Channel


class Cyclic(Design):
    """A looping program that tests a few places in its view each frame, and acts on what it finds."""

    notation: ClassVar = ProgramNotation

    instructions: int = setting(91, "How many instructions, of five genes each.", 1, 10_000)
    colour: bool = setting(False, "Give each jump a sixth gene, which picks red, green, blue or grey.")

    @property
    def width(self) -> int:
        return 6 if self.colour else 5

    def build(self, spec: Spec) -> Controller:
        return Controller(
            act_on_picture if spec.picture else act_on_retina,
            Genome("reals", self.instructions * self.width),
            memory=STATE_SIZE + self.instructions * floats_in(VISIT),
            decode=partial(self._decode, spec),
            mind=partial(mind, spec),
            sections=self._sections,
        )

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        decoded = as_records(params, INSTRUCTION)
        jumps = np.flatnonzero(decoded["op"] == Op.JUMP).tolist()
        blocks = {at: _square(fields_of(decoded[at])) for at in jumps if spec.picture}
        block_number = {at: number for number, at in enumerate(blocks)}

        def row(at: int) -> Noted:
            fields = fields_of(decoded[at])
            parts = {
                "op": Op(fields["op"]).name,
                "action": fields,
                "arc": fields | {"kind": kind_constants(spec)[fields["kind"]]},
                "block": blocks.get(at, Block(Channel.GREY, 0, 0, 0, 0)).in_table(),
            }
            return Noted(fields | parts, f"{at}  {in_words(decoded[at], spec)}")

        def blocks_read(memory: np.ndarray) -> Iterable[tuple[int, float]]:
            visits = as_records(memory[STATE_SIZE:], VISIT)
            ran = np.flatnonzero(visits["frame"] == visits["frame"].max())
            in_order = ran[np.argsort(visits["order"][ran])].tolist()
            return [(block_number[at], visits["value"][at]) for at in in_order if at in block_number]

        return Blueprint(
            title="A cyclic program",
            logic=exported,
            given={"INSTRUCTION_COUNT": len(decoded)},
            brain={"program": [row(at) for at in range(len(decoded))]},
            senses=sense_fields.of_retina(spec.ring) if jumps and not spec.picture else (),
            kinds=sorted({int(decoded[at].kind) for at in jumps}),
            blocks=list(blocks.values()),
            blocks_read=blocks_read,
        )

    def _decode(self, spec: Spec, genes: np.ndarray) -> np.ndarray:
        params = np.zeros((len(genes), self.instructions * floats_in(INSTRUCTION)))
        decode(np.require(genes, np.float64, ["C", "A", "W"]), self.width, spec.n_kinds, params)
        return params

    def _sections(self, genes: np.ndarray) -> np.ndarray:
        """A section is a run of jumps and the action that ends it."""
        is_action = genes[:: self.width] <= JUMP_ABOVE
        return np.repeat(np.cumsum(is_action) - is_action, self.width)


def _square(jump: Mapping[str, int]) -> Block:
    """A jump's square, cut to the frame. Its middle is in the frame, so something is always left."""
    left, right = max(jump["x"], 0), min(jump["x"] + jump["size"], WIDTH)
    top, bottom = max(jump["y"], 0), min(jump["y"] + jump["size"], HEIGHT)
    return Block(Channel(jump["channel"]), left, top, right - left, bottom - top)
