"""Cyclic programs as named fields, and as a listing. A jump's fields depend on whether there is a picture."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar, Literal

import numpy as np

from controllers.cyclic.kernel import INSTRUCTION, STATE, STATE_SIZE, TURN, VISIT, Op, in_words
from gridvision.errors import SettingError, brief, within
from gridvision.jit.records import Record
from gridvision.notation import Notation, Part, Switch, Use
from gridvision.physics.maths import tanh
from gridvision.settings import Settings, canonical, setting
from gridvision.sight.picture import Channel

FIRST_GENES = {"weak": -0.85, "strong": -0.95}  # the middle of each one's span
CHANNELS = [channel.name.lower() for channel in Channel]
NEARLY_ZERO = 1e-300  # a threshold's sign is the direction of its test, so `at_most = 0` needs one below zero
SATURATED = 12.0  # where our tanh stops rising


class Action(Settings):
    """The fields of an `[[instruction]]` that acts."""

    op: Literal["weak", "strong"] = setting(..., "A strong action ends the frame; a weak one is only stored.")
    forward: float = setting(0.0, "Its push ahead.", -1, 1)
    strafe: float = setting(0.0, "Its push to the right.", -1, 1)
    turn: float = setting(0.0, "Degrees to the right; on a ring, of the gaze.", -10, 10)
    shoot: bool = setting(False, "Whether it fires.")


class Jump(Settings):
    """The fields of an `[[instruction]]` that looks, and may jump. It has `at_least` or `at_most`."""

    op: Literal["jump"] = setting(..., "It goes to its target if its test holds.")
    at_least: float = setting(0.0, "The test holds for values from this up.", 0, 1e100)
    at_most: float = setting(0.0, "The test holds for values up to this.", 0, 1e100)
    target: int = setting(..., "The number of the instruction to go to, from 0.")


class SquareJump(Jump):
    x: int = setting(..., "The square's left edge, in the 320 × 240 picture.")
    y: int = setting(..., "Its top edge.")
    size: int = setting(..., "Its side, in pixels.", 2, 41)
    channel: Literal["red", "green", "blue", "grey"] = setting("grey", "What is averaged over it.")


class ArcJump(Jump):
    kind: str = setting(..., "What it looks for.")
    centre: float = setting(0.0, "The bearing of the arc's middle.", -180, 180)
    width: float = setting(360.0, "The arc's width in degrees.", 0, 360)


class ProgramNotation(Notation):
    key: ClassVar = "instruction"
    size_option: ClassVar = "instructions"
    first: ClassVar = 0

    @property
    def kinds(self) -> list[str]:
        """Those that a jump can look for."""
        return [canonical(name) for name in self.spec.kind_names[1:]]

    def fields(self, genes: np.ndarray) -> list[Part]:
        return [self._fields(instruction) for instruction in self._decode(genes)]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        genes: list[float] = []
        for at, part in enumerate(parts):
            with within(self.numbered(at)):
                genes += self._genes(part, at, len(parts))[: self.design.width]
        return genes

    def guide(self) -> str:
        looks = (
            "a square of the 320 x 240 picture (x, y, and size from 2 to 41), whose mean is from 0 to 1"
            if self.spec.picture
            else f"an arc (centre, width) for a kind: {', '.join(self.kinds)}.\n"
            "It reads 0 if there is none, and nearly 1 if one is very close"
        )
        return (
            "op: jump, weak or strong. "
            "Instructions count from 0, so check the jumps' targets if you add or remove one.\n"
            f"A jump looks at {looks}.\n"
            "It goes to its target if the value is at_least, or at_most, a number.\n"
            "An action has forward and strafe (-1 to 1), turn (-10 to 10 degrees) and shoot."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        words = [in_words(instruction, self.spec) for instruction in self._decode(genes)]
        if use is None:
            return [f"{at:>4}  {line}" for at, line in enumerate(words)]
        lines = [
            f"{'*' if calls else ' '}{at:>4} {f'{calls / use.decisions:.1%}' if calls else '':>7}  {line}"
            for at, (calls, line) in enumerate(zip(use.calls, words, strict=True))
        ]
        return [
            *lines,
            "",
            f"* marks the {np.count_nonzero(use.calls)} of {len(words)} instructions that were used, "
            "with the share of decisions in which each ran.",
            f"{self.weak_share(genes, use):.1%} of the actions called were weak.",
        ]

    def used(self, memory: np.ndarray) -> np.ndarray:
        frames = memory[:, :STATE_SIZE].copy().view(STATE)["frame"]
        return memory[:, STATE_SIZE:].copy().view(VISIT)["frame"] == frames

    def deciding(self, genes: np.ndarray, memory: np.ndarray) -> dict[str, np.ndarray]:
        """The action that is stored is the one that is taken."""
        stored = memory[:, :STATE_SIZE].copy().view(STATE)["stored"][:, 0]
        return {self.named(number - 1): stored == number for number in np.unique(stored).tolist() if number}

    def switches(self, genes: np.ndarray) -> dict[str, Switch]:
        """An instruction that is off is a jump to the next, with a test that always holds."""
        length, width = self.design.instructions, self.design.width
        skip = np.array([_jump_gene(1, length), 0.0])
        return {self.named(at): (at * width + np.array([0, 4]), skip) for at in range(length)}

    def weak_share(self, genes: np.ndarray, use: Use) -> float:
        """The share of the actions called that were weak; 0 if none was called."""
        ops = self._decode(genes)["op"]
        return float(use.calls[ops == Op.WEAK].sum() / max(use.calls[ops != Op.JUMP].sum(), 1))

    def _decode(self, genes: np.ndarray) -> np.ndarray:
        return self.design.build(self.spec).params(genes)[0].view(INSTRUCTION)

    def _fields(self, instruction: Record) -> Part:
        fields: Part = {"op": Op(instruction.op).name.lower()}
        if instruction.op != Op.JUMP:
            return fields | _copied(instruction, "forward", "strafe", "turn") | {"shoot": bool(instruction.shoot)}
        if not self.spec.picture:
            fields |= {"kind": self.kinds[instruction.kind - 1]} | _copied(instruction, "centre", "width")
        else:
            fields |= _copied(instruction, "x", "y", "size")
            fields |= {"channel": CHANNELS[instruction.channel]} if self.design.colour else {}
        threshold = float(instruction.threshold)
        test = {"at_least": threshold} if threshold >= 0 else {"at_most": -threshold * (threshold != -NEARLY_ZERO)}
        return fields | test | _copied(instruction, "target")

    def _genes(self, part: Part, at: int, length: int) -> list[float]:
        """Six genes. A program without colour keeps five."""
        op = canonical(str(part.get("op")))
        if op in FIRST_GENES:
            action = Action.read(part, "")
            turn = _solve(lambda t: TURN * t, action.turn)
            pushes = (_solve(lambda t: t, push) for push in (action.forward, action.strafe))
            return [FIRST_GENES[op], *pushes, turn, 0.5 if action.shoot else -0.5, 0.0]
        if op != "jump":
            given = brief(part["op"]) if "op" in part else "missing"
            raise SettingError("op", f"must be one of jump, weak, strong, but is {given}.")
        jump = SquareJump.read(part, "") if self.spec.picture else ArcJump.read(part, "")
        if ("at_least" in part) == ("at_most" in part):
            raise SettingError("at_least", "a jump needs this or at_most, and not both.")
        _check("target", jump.target, 0, length - 1)
        threshold = jump.at_least if "at_least" in part else -max(jump.at_most, NEARLY_ZERO)
        first = _jump_gene(jump.target - at, length)
        if isinstance(jump, ArcJump):
            return [first, *_arc_genes(jump, self.kinds), threshold, 0.0]
        if jump.channel != "grey" and not self.design.colour:
            raise SettingError("channel", "can be only grey, unless the controller has the setting colour = true.")
        return [first, *_square_genes(jump), threshold, _middle_of(jump.channel, CHANNELS)]


def _copied(instruction: Record, *names: str) -> Part:
    return {name: instruction[name].item() for name in names}


def _jump_gene(steps: int, length: int) -> float:
    return -0.8 + 1.8 * (steps % length + 0.5) / length


def _arc_genes(jump: ArcJump, kinds: Sequence[str]) -> list[float]:
    if canonical(jump.kind) not in kinds:
        raise SettingError("kind", f"must be one of {', '.join(kinds)}, but is {brief(jump.kind)}.")
    width, centre = _solve(lambda t: 180 * (1 + t), jump.width), _solve(lambda t: 180 * (t * t * t), jump.centre)
    return [width, centre, _middle_of(canonical(jump.kind), kinds)]


def _square_genes(jump: SquareJump) -> list[float]:
    """Aim at the middle of each pixel, so that rounding down lands on it."""
    half = jump.size / 2
    _check("x", jump.x, math.floor(5 - half), math.ceil(315 - half) - 1)
    _check("y", jump.y, math.floor(-half), math.ceil(240 - half) - 1)
    return [
        _solve(lambda t: 2 + 20 * (1 + t), jump.size + 0.5),
        _solve(lambda t: 160 + 155 * t**11 - half, jump.x + 0.5),
        _solve(lambda t: 120 + 120 * t**11 - half, jump.y + 0.5),
    ]


def _check(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise SettingError(key, f"must be a whole number from {low} to {high} here, but is {brief(value)}.")


def _middle_of(choice: str, choices: Sequence[str]) -> float:
    return (2 * choices.index(choice) + 1) / len(choices) - 1


def _solve(decode: Callable[[float], float], wanted: float) -> float:
    """Return a gene for which `decode(tanh(gene))` is `wanted`, to the last bit if any gene gives that.

    A game is chaotic, so a bit's difference would be another game. Rounding makes tanh jitter in its last
    bits, which bisection can step over, so the neighbourhood where it ends is searched too.
    """
    low, high = -SATURATED, SATURATED
    while low < (gene := (low + high) / 2) < high:
        if (value := decode(tanh(gene))) == wanted:
            return gene
        low, high = (gene, high) if value < wanted else (low, gene)
    for attempt in range(500):
        distance = math.ulp(gene) * (attempt + int(1.05**attempt))
        for near in (gene - distance, gene + distance):
            if decode(tanh(near)) == wanted:
                return near
    return gene
