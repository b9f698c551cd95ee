"""Python 3.9 or later, with only its standard library."""

import ast
import re
from collections.abc import Sequence
from typing import ClassVar

from controllers.export.languages.language import WIDTH, Language, Lines, indented, wrapped
from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    PICTURE,
    Constant,
    Definition,
    Enumeration,
    Field,
    Function,
    Record,
    Table,
    Type,
    comments_of,
)

AGENT = '''\
"""{{ title }}, evolved with gridvision {{ version }}. It needs only Python 3.9 or later.

    from {{ name }} import {{ members[0] ~ ", " if members }}Agent, Senses{{ ", frame" if blocks }}

    player = Agent({{ members[0] if members }})  # one for each body
    intent = player.drive(level, body, x, y, seconds)  # on each frame, if your game moves the body
    action = player.think(level, body)  # or once in INTERVAL ticks, if the kit moves it
    action = player.act(Senses({{ "picture=frame(pixels)" if blocks else "..." }}))  # or with senses of your own
    player.reset()  # at the start of each new life

SENSES.md says what the senses must hold, and what to do with an action.
"""

import math
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import {{ "Callable, " if blocks }}NamedTuple{{ ", Sequence" if retina or "Sequence[" in logic }}

ORIGIN = {{ origin }}

{{ logic }}
{% if own_code %}


def decide(params: Sequence[float], memory: list[float], senses: Senses, action: SimpleNamespace) -> None:
{{ own_code | indent(4, true) }}
{% endif %}
{% if blocks %}


def frame(pixels: bytes) -> Callable[[Block], float]:
    """Make the `picture` sense of {{ pixels }} bytes, row by row from the top. A NumPy array will do."""
    data = memoryview(pixels).tobytes()
    if len(data) != HEIGHT * WIDTH * BYTES_PER_PIXEL:
        raise ValueError(f"a frame is {HEIGHT} x {WIDTH} x {BYTES_PER_PIXEL} bytes, but this has {len(data)}")

    def mean(block: Block) -> float:
{% if in_colour %}
        total = 0
        for y in range(block.y, block.y + block.height):
            start = 3 * (y * WIDTH + block.x)
            row = data[start : start + 3 * block.width]
            if block.channel == GREY:
                colours = zip(row[RED::3], row[GREEN::3], row[BLUE::3])
                total += sum((299 * red + 587 * green + 114 * blue + 500) // 1000 for red, green, blue in colours)
            else:
                total += sum(row[block.channel :: 3])
        return total / (255 * block.width * block.height)
{% else %}
        _, x, y, width, height = block
        starts = range(y * WIDTH + x, (y + height) * WIDTH, WIDTH)
        return sum([sum(data[start : start + width]) for start in starts]) / (255 * width * height)
{% endif %}

    return mean
{% endif %}


# {{ kit_heading }}

{{ kit }}


class Agent:
    """One body's mind."""

    def __init__(self{{ ", member: int" if members }}) -> None:
        self.brain = {{ "BRAINS[BRAIN_OF[member]]" if members else "EVOLVED" }}
{% if given.TIERED %}
        self.member = member
{% endif %}
{% if not blocks %}
        self.senses = SimpleNamespace({{ each_ray_sense("{}=[0] * RAYS") }})  # as `think` last found them
{% endif %}
        self.reset()

    def reset(self) -> None:
        """Forget everything, as at the start of a life."""
        self.memory = Memory()
        self.driving = DriveState()

    def act(self, senses: Senses) -> Action:
{% if retina %}
        if not {{ each_ray_sense("len(senses.{})", " == ") }} == RAYS:
            raise ValueError(f"{{ each_ray_sense("{}", " and ") }} must each have {RAYS} values, one for each ray")
{% endif %}
{% if own_code %}
        action = SimpleNamespace(**Action()._asdict())
        decide(self.brain.weights, self.memory.values, senses, action)
        return Action(**vars(action))
{% else %}
        return decide(self.brain, self.memory, senses)
{% endif %}

    def think(self, level: Level, body: Thing) -> Action:
        """Act on what a body senses in a level."""
{% if given.TIERED %}
        equip(body, self.member)
{% endif %}
{% if blocks %}
        return self.act(Senses(lambda block: view_block(level, body, block)))
{% else %}
{% if retina %}
        sense(level, body, self.senses)
{% endif %}
        return self.act(self.senses)
{% endif %}

    def drive(self, level: Level, body: Thing, x: float, y: float, seconds: float) -> Intent:
        """{{ drive_doc }}"""
        if begin_frame(level, self.driving, body, x, y, seconds):
            obey(level, self.driving, body, self.think(level, body))
        end_frame(level, self.driving, body)
        return self.driving.intent
'''

SELFTEST = '''\
"""Check that {{ name }}.py acts exactly as gridvision did, on the {{ "{:,}".format(steps) }} steps in vectors.txt.

    python selftest.py
"""

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = "{{ tag }}"
STEPS = {{ steps }}

sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE))
exported = importlib.import_module("{{ name }}")
{% if blocks %}


class Recording:
    """The picture of one step. It knows only the blocks that gridvision read."""

    def __init__(self, numbers, blocks):
        self.means = {}
        for _ in range(int(next(numbers))):
            block = blocks[int(next(numbers))]
            self.means[block] = next(numbers) / (255 * block.width * block.height)

    def __call__(self, block):
        if block not in self.means:
            sys.exit(f"FAILED: the agent read {block}, which gridvision did not.")
        return self.means[block]
{% endif %}


def read_steps(lines):
    """Yield each step: a new agent if it is the first of a life, the senses, and gridvision's action."""
{% if blocks %}
    blocks = []
{% endif %}
    newborn = None
    for line in lines:
        word, *rest = line.split() or [""]
        numbers = iter([float(number) for number in rest])
        if word == "reset":
            newborn = exported.Agent(*map(int, numbers))
{% if blocks %}
        elif word == "block":
            blocks.append(exported.Block(*map(int, numbers)))
{% endif %}
        elif word == "step":
            senses = exported.Senses(
{% for sense in senses %}
{% set value = "next(numbers)" if sense.type == "float" else sense.type + "(next(numbers))" %}
                {{ sense.name }}={{ "[%s for _ in range(exported.RAYS)]" % value if sense.per_ray else value }},
{% endfor %}
{% if blocks %}
                picture=Recording(numbers, blocks),
{% endif %}
            )
            yield newborn, senses, exported.Action(*numbers)
            newborn = None


def read_vectors():
    try:
        lines = (HERE / "vectors.txt").read_text(encoding="utf-8").splitlines()
        if lines[1:2] != [HEADER]:
            sys.exit("FAILED: vectors.txt belongs to another export. Export the agent again.")
        steps = list(read_steps(lines[2:]))
    except OSError as error:
        sys.exit(f"FAILED: {error}")
    except (ValueError, TypeError, IndexError, RuntimeError):
        steps = []
    if len(steps) != STEPS or not steps[0][0]:
        sys.exit("FAILED: vectors.txt is damaged. Export the agent again.")
    return steps


def main():
    player, lives = None, 0
    for number, (newborn, senses, wanted) in enumerate(read_vectors(), 1):
        if newborn:
            player, lives = newborn, lives + 1
        if (action := player.act(senses)) != wanted:
            sys.exit(f"FAILED at step {number}:\\n  got    {action}\\n  wanted {wanted}")
    print(f"ok: {STEPS} steps in {lives} lives, every action exactly as recorded")


if __name__ == "__main__":
    main()
'''


class Python(Language):
    key, title = "python", "Python"
    remark = "# {}"
    naming = "Agent({member})"
    templates: ClassVar = {"{}.py": AGENT, "selftest.py": SELFTEST}
    taken = "Agent", "ORIGIN", "field", "frame"
    no_fields = ("float",)
    zeros: ClassVar = {INT: "0", FLOAT: "0.0", BOOL: "False"}

    def text(self, text: str) -> str:
        return ascii(text)

    def gap(self, one: Definition, other: Definition) -> int:
        is_block = isinstance(one, Record | Function) or isinstance(other, Record | Function)
        return 2 if is_block else super().gap(one, other)

    def enumeration(self, definition: Enumeration) -> Lines:
        numbers = list(definition.members.values())
        span = f"{numbers[0]}, {numbers[-1] + 1}" if numbers[0] else len(numbers)
        return [f"{', '.join(definition.members)} = {f'range({span})' if numbers[1:] else numbers[0]}"]

    def constant(self, definition: Constant) -> str:
        return f"{definition.name} = {_source(definition.formula)}"

    def table(self, definition: Table) -> str:
        return definition.name

    def record(self, definition: Record) -> Lines:
        """A game hands over its senses as a tuple, though the kit fills in a namespace."""
        name = definition.name
        is_tuple = definition.frozen or name == "Senses"
        head = [f"class {name}(NamedTuple):"] if is_tuple else ["@dataclass(eq=False)", f"class {name}:"]
        doc = _docstring(definition.above) + [""] * bool(definition.above and definition.fields)
        return head + indented(doc + self.fields(definition, lambda each: self._field(each, is_tuple)))

    def function(self, definition: Function) -> Lines:
        parameters = ", ".join(f"{name}: {self._type(kind)}" for name, kind in definition.parameters.items())
        heading = wrapped(f"def {definition.name}({parameters}) -> {self._type(definition.returns)}:", WIDTH)
        return [*heading, *indented(_docstring(definition.above)), *self._block(definition.body)]

    def brackets(self, kind: Type) -> tuple[str, str]:
        return "(" if kind.parts else f"{kind.name}(", ")"

    def joined(self, parts: Sequence[str], kind: Type) -> str:
        return f"({parts[0]},)" if kind.parts and len(parts) == 1 else super().joined(parts, kind)

    def label(self, name: str, alone: bool) -> str:
        return f"{name}=" * alone

    def _type(self, kind: Type, fixed: bool = False) -> str:
        parts = ", ".join(self._type(part, fixed) for part in kind.parts)
        if kind.parts:
            return f"{'tuple' if kind.name == 'pair' else 'Sequence' if fixed else 'list'}[{parts}]"
        return "Callable[[Block], float]" if kind == PICTURE else kind.name

    def _field(self, field: Field, in_tuple: bool) -> str:
        default = (field.default and _source(field.default)) if in_tuple else self._default(field)
        return f"{field.name}: {self._type(field.type, in_tuple)}" + (f" = {default}" if default else "")

    def _default(self, field: Field) -> str:
        record = self.program.record(field.type)
        if field.type in self.zeros or (record and record.frozen):
            return self.zero(field.type)
        maker = record.name if record else f"lambda: {self.zero(field.type)}" if field.type.size else "list"
        return f"field(default_factory={maker})"

    def zero_array(self, kind: Type) -> str:
        size = _source(kind.size) if kind.size else "0"
        return f"[{self.zero(kind.element)}] * {size if size.isidentifier() else f'({size})'}"

    def _block(self, statements: list[ast.stmt]) -> Lines:
        return indented(
            line for each in statements for line in self.commented(self._statement(each), *comments_of(each))
        )

    def _statement(self, node: ast.stmt) -> Lines:
        match node:
            case ast.If(test, body, [ast.If() as other]):
                first, *rest = self.commented(self._statement(other), [], comments_of(other)[1])
                return [f"if {_source(test)}:", *self._block(body), f"el{first}", *rest]
            case ast.If(test, body, orelse):
                return [f"if {_source(test)}:", *self._block(body), *["else:"] * bool(orelse), *self._block(orelse)]
            case ast.While(test, body):
                return [f"while {_source(test)}:", *self._block(body)]
            case ast.For(target, items, body):
                return [f"for {_source(target)} in {_source(items)}:", *self._block(body)]
            case ast.Assign([target], value):
                return [f"{_source(target)} = {_source(value)}"]
            case ast.Return(value) if value:
                return [f"return {_source(value)}"]
        return [_source(node)]


def _source(node: ast.AST) -> str:
    text = ", ".join(map(ast.unparse, node.elts)) if isinstance(node, ast.Tuple) else ast.unparse(node)
    return re.sub(r"\((not [\w.]+)\)(?= and| or|$)", r"\1", re.sub(r"(?<![\w.])floor\(", "math.floor(", text))


def _docstring(lines: Sequence[str]) -> Lines:
    if len(lines) > 1:
        return ['"""' + lines[0], *lines[1:], '"""']
    return [f'"""{line}"""' for line in lines]
