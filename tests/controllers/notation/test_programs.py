import numpy as np
import pytest

from controllers.cyclic.design import Cyclic
from controllers.cyclic.kernel import INSTRUCTION, Op, holds
from controllers.cyclic.notation import ProgramNotation
from gridvision import GridvisionError
from gridvision.notation import Use
from gridvision.worlds.arena import Arena
from gridvision.worlds.room import Room

RING, PICTURE = Arena().spec(), Room().spec()
SQUARE = {"op": "jump", "x": 150, "y": 110, "size": 20, "at_most": 0.3, "target": 0}


def program(notation, genes):
    return notation.design.build(notation.spec).params(np.array(genes))[0].view(INSTRUCTION)


@pytest.mark.parametrize("spread", [0.5, 2, 8])
@pytest.mark.parametrize(
    ("spec", "colour", "read"),
    [
        (RING, False, ["centre", "width", "kind"]),
        (PICTURE, False, ["x", "y", "size"]),
        (PICTURE, True, ["x", "y", "size", "channel"]),
    ],
)
def test_any_genes_come_back_from_their_fields_to_the_last_bit(spec, colour, read, spread):
    notation = ProgramNotation(Cyclic(instructions=200, colour=colour), spec, "shooter")
    genes = np.random.default_rng(2).normal(-0.5, spread, 200 * notation.design.width)
    before, after = program(notation, genes), program(notation, notation.genes(notation.fields(genes)))
    for name in ("op", "target", "threshold", "forward", "strafe", "turn", "shoot", *read):
        assert after[name].tolist() == before[name].tolist(), name


def test_a_program_written_by_hand_decodes_to_what_was_written():
    notation = ProgramNotation(Cyclic(instructions=2), PICTURE, "shooter")
    jump, action = program(
        notation, notation.genes([SQUARE | {"target": 1}, {"op": "weak", "turn": 10, "shoot": True}])
    )
    assert (jump.op, jump.x, jump.y, jump["size"], jump.threshold, jump.target) == (Op.JUMP, 150, 110, 20, -0.3, 1)
    assert (action.op, action.forward, action.turn, action.shoot) == (Op.WEAK, 0, pytest.approx(10), 1)


def test_at_most_zero_holds_only_when_nothing_is_found():
    notation = ProgramNotation(Cyclic(instructions=1), RING, "animals")
    genes = notation.genes([{"op": "jump", "kind": "foe", "at_most": 0, "target": 0}])
    threshold = program(notation, genes)[0].threshold
    assert holds(threshold, 0.0)
    assert not holds(threshold, 0.01)
    assert notation.fields(np.array(genes))[0]["at_most"] == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"target": 1}, "instruction.0.target: must be a whole number from 0 to 0"),
        ({"x": 310}, "instruction.0.x: must be a whole number from -5 to 304"),
        ({"at_least": 0.1}, "not both"),
        ({"channel": "red"}, "colour = true"),
        ({"kind": "foe"}, "instruction.0.kind: is not a setting here"),
        ({"op": "leap"}, "must be one of jump, weak, strong, but is 'leap'"),
    ],
)
def test_a_bad_instruction_is_refused_by_number_and_field(fields, message):
    with pytest.raises(GridvisionError, match=message):
        ProgramNotation(Cyclic(instructions=1), PICTURE, "shooter").genes([SQUARE | fields])


def test_the_listing_marks_only_the_instructions_that_ran():
    notation = ProgramNotation(Cyclic(instructions=3), PICTURE, "shooter")
    genes = np.array(notation.genes([SQUARE, {"op": "weak"}, {"op": "strong"}]))
    lines = notation.lines(genes, Use(np.array([10, 0, 5]), 10))
    assert [line[0] for line in lines[:3]] == ["*", " ", "*"]
    assert "100.0%  if grey of 20×20 at (150, 110) ≤ 0.30 go to 0" in lines[0]
