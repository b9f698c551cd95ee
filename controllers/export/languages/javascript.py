"""An ES module with declarations for TypeScript, and the same as a plain script."""

import ast
from collections.abc import Sequence
from typing import ClassVar

from controllers.export.languages.braces import Binding, Braces, Phrase
from controllers.export.languages.language import WIDTH, Lines, camel_case, indented, wrapped
from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    PICTURE,
    Constant,
    Definition,
    Enumeration,
    Field,
    Function,
    Record,
    Table,
    Type,
)

CODE = """\
//
//     const player = new Agent({{ members[0] if members }});  // one for each body{{ ". With no member named, it is " ~ default_member if members }}
//     const intent = player.drive(level, body, x, y, seconds);  // on each frame, if your game moves the body
//     let action = player.think(level, body);  // or once in INTERVAL ticks, if the kit moves it
//     action = player.act({{ "{ picture: frame(pixels) }" if blocks else "senses" }});  // or with senses of your own
//     player.reset();  // at the start of each new life
//
// SENSES.md says what the senses must hold, and what to do with an action.
<opening>
const ORIGIN = {{ origin }};

{{ logic }}
{% if own_code %}

function decide(params, memory, senses, action) {
{{ own_code | indent(4, true) }}
}
{% endif %}
{% if blocks %}

/** Make the `picture` sense of {{ pixels }} bytes, row by row from the top. */
function frame(pixels) {
    if (pixels.length !== HEIGHT * WIDTH * BYTES_PER_PIXEL) {
        throw new RangeError(`a frame is ${HEIGHT} x ${WIDTH} x ${BYTES_PER_PIXEL} bytes, but this has ${pixels.length}`);
    }
    return (block) => {
        let total = 0;
        for (let y = block.y; y < block.y + block.height; y++) {
            for (let x = block.x; x < block.x + block.width; x++) {
{% if in_colour %}
                const at = 3 * (y * WIDTH + x);
                if (block.channel !== GREY) total += pixels[at + block.channel];
                else total += Math.floor((299 * pixels[at] + 587 * pixels[at + 1] + 114 * pixels[at + 2] + 500) / 1000);
{% else %}
                total += pixels[y * WIDTH + x];
{% endif %}
            }
        }
        return total / (255 * block.width * block.height);
    };
}
{% endif %}

// {{ kit_heading }}

{{ kit }}

/** One body's mind. */
class Agent {
{% if not blocks %}
    senses = new Senses();  // as `think` last found them

{% endif %}
    constructor({{ "member = " ~ default_member if members }}) {
        this.brain = {{ "BRAINS[BRAIN_OF[member]]" if members else "EVOLVED" }};
{% if given.TIERED %}
        this.member = member;
{% endif %}
{% if members %}
        if (!this.brain) throw new RangeError("name a member of the roster, such as {{ members[0] }}");
{% endif %}
        this.reset();
    }

    /** Forget everything, as at the start of a life. */
    reset() {
        this.memory = new Memory();
        this.driving = new DriveState();
    }

    act(senses) {
{% if retina %}
        if ({{ each_ray_sense("senses.{}.length !== RAYS", " || ") }}) {
            throw new RangeError(`{{ each_ray_sense("{}", " and ") }} must each have ${RAYS} values, one for each ray`);
        }
{% endif %}
{% if own_code %}
        const action = { {{ each_action("{}: 0") }} };
        decide(this.brain.weights, this.memory.values, senses, action);
        return action;
{% else %}
        return decide(this.brain, this.memory, senses);
{% endif %}
    }

    /** Act on what a body senses in a level. */
    think(level, body) {
{% if given.TIERED %}
        equip(body, this.member);
{% endif %}
{% if blocks %}
        return this.act({ picture: (block) => viewBlock(level, body, block) });
{% else %}
{% if retina %}
        sense(level, body, this.senses);
{% endif %}
        return this.act(this.senses);
{% endif %}
    }

    /** {{ drive_doc }} */
    drive(level, body, x, y, seconds) {
        if (beginFrame(level, this.driving, body, x, y, seconds)) obey(level, this.driving, body, this.think(level, body));
        endFrame(level, this.driving, body);
        return this.driving.intent;
    }
}

<exporting> {
{{ (["Agent", "ORIGIN"] + (["frame"] if blocks else []) + language.exported()) | join(", ") | wordwrap(112) | indent(4, true) }},
};
"""

MODULE = """\
// {{ title }}, evolved with gridvision {{ version }}. It needs nothing else, in a browser or in Node.js.
//
//     import { Agent{{ ", " ~ members[0] if members }} } from "./{{ name }}.mjs";
"""
MODULE += CODE.replace("<opening>", "").replace("<exporting>", "export")

SCRIPT = """\
// {{ title }}, evolved with gridvision {{ version }}. This is {{ name }}.mjs as a plain script, for a page that
// is opened from a file, where browsers load no modules.
//
//     const { Agent{{ ", " ~ members[0] if members }} } = gridvision.{{ name }};
"""
SCRIPT += (
    CODE.replace("<opening>", '\n"use strict";\n{\n').replace(
        "<exporting>", "(globalThis.gridvision ??= {}).{{ name }} ="
    )
    + "}\n"
)

DECLARATIONS = """\
// The types of {{ name }}.mjs, for TypeScript and for editors.

/** One body's mind. */
export class Agent {
    constructor({{ "member?: number" if members }});
{% if not blocks %}
    /** As `think` last found them. */
    readonly senses: Senses;
{% endif %}
    /** Forget everything, as at the start of a life. */
    reset(): void;
    act(senses: Senses): Action;
    /** Act on what a body senses in a level. */
    think(level: Level, body: Thing): Action;
    /** {{ drive_doc }} */
    drive(level: Level, body: Thing, x: number, y: number, seconds: number): Intent;
}

export const ORIGIN: string;
{% if blocks %}

/** Make the `picture` sense of {{ pixels }} bytes, row by row from the top. */
export function frame(pixels: ArrayLike<number>): (block: Block) => number;
{% endif %}

{{ language.declarations() }}
"""

SELFTEST = r"""// Check that {{ name }}.mjs acts exactly as gridvision did, on the {{ "{:,}".format(steps) }} steps in vectors.txt.
//
//     node selftest.mjs

import { readFileSync } from "node:fs";

import * as exported from "./{{ name }}.mjs";

const HEADER = "{{ tag }}";
const STEPS = {{ steps }};
const DAMAGED = "FAILED: vectors.txt is damaged. Export the agent again.";

function fail(message) {
    console.error(message);
    process.exit(1);
}

function readLines() {
    try {
        return readFileSync(new URL("vectors.txt", import.meta.url), "utf8").split(/\r?\n/);
    } catch (error) {
        fail(`FAILED: ${error.message}`);
    }
}
{% if blocks %}

/** The picture of one step. It knows only the blocks that gridvision read. */
function recording(number, blocks) {
    const means = new Map(), key = (block) => [block.channel, block.x, block.y, block.width, block.height].join();
    for (let reads = number(); reads > 0; reads--) {
        const block = blocks[number()] ?? fail(DAMAGED);
        means.set(key(block), number() / (255 * block.width * block.height));
    }
    return (block) => means.get(key(block)) ?? fail("FAILED: the agent read a block that gridvision did not.");
}
{% endif %}

const [, header, ...lines] = readLines(){{ ", blocks = []" if blocks }};
if (header !== HEADER) fail("FAILED: vectors.txt belongs to another export. Export the agent again.");
let player, steps = 0, lives = 0;
for (const line of lines) {
    const [word, ...words] = line.split(" ");
    let at = 0;
    const number = () => (Number.isNaN(parseFloat(words[at])) ? fail(DAMAGED) : parseFloat(words[at++]));
    if (word === "reset") {
        player = new exported.Agent({{ "number()" if members }});
        lives++;
{% if blocks %}
    } else if (word === "block") {
        blocks.push({ channel: number(), x: number(), y: number(), width: number(), height: number() });
{% endif %}
    } else if (word === "step") {
        const senses = {
{% for sense in senses %}
            {{ language.member(sense.name) }}: {{ "Array.from({ length: exported.RAYS }, number)" if sense.per_ray else "number() !== 0" if sense.type == "bool" else "number()" }},
{% endfor %}
{% if blocks %}
            picture: recording(number, blocks),
{% endif %}
        };
        const wanted = { {{ each_action("{}: number()") }} };
        const action = (player ?? fail(DAMAGED)).act(senses);
        steps++;
        if (Object.keys(wanted).some((key) => action[key] !== wanted[key])) {
            fail(`FAILED at step ${steps}:\n  got    ${JSON.stringify(action)}\n  wanted ${JSON.stringify(wanted)}`);
        }
    }
}
if (steps !== STEPS) fail(DAMAGED);
console.log(`ok: ${STEPS} steps in ${lives} lives, every action exactly as recorded`);
"""

TYPED_ARRAYS = {INT: "Int32Array", FLOAT: "Float64Array"}
TYPES = {INT: "number", FLOAT: "number", BOOL: "boolean", NOTHING: "void", PICTURE: "(block: Block) => number"}


class JavaScript(Braces):
    """A frozen record is a plain object, and any other has a class."""

    key, title = "js", "JavaScript"
    naming, defaults_member = "new Agent({member})", True
    templates: ClassVar = {"{}.mjs": MODULE, "selftest.mjs": SELFTEST, "{}.d.mts": DECLARATIONS, "{}.js": SCRIPT}
    taken = "Agent", "ORIGIN", "frame"
    no_fields = ("constructor",)
    raising = "throw new RangeError({});"
    zeros: ClassVar = {INT: "0", FLOAT: "0", BOOL: "false", PICTURE: "null"}
    library: ClassVar = {
        "abs": "Math.abs({})",
        "min": "Math.min({}, {})",
        "max": "Math.max({}, {})",
        "int": "Math.trunc({})",
        "float": "{}",
        "len": "{}.length",
        "bool": "Boolean({})",
        "floor": "Math.floor({})",
        "math.floor": "Math.floor({})",
        "math.sqrt": "Math.sqrt({})",
        "math.pi": "Math.PI",
    }

    def spell(self, name: str) -> str:
        return camel_case(name) if name.islower() else name

    @classmethod
    def member(cls, name: str) -> str:
        return camel_case(name)

    def scalar(self, value: float) -> str:
        return super().scalar(value).removesuffix(".0")

    def documented(self, lines: Lines, doc: Sequence[str]) -> Lines:
        if len(doc) > 1:
            return ["/**", *(f" * {line}".rstrip() for line in doc), " */", *lines]
        return [*(f"/** {line} */" for line in doc), *lines]

    def enumeration(self, definition: Enumeration) -> Lines:
        line = f"const {', '.join(f'{name} = {number}' for name, number in definition.members.items())};"
        return wrapped(line, WIDTH)

    def constant(self, definition: Constant) -> str:
        return f"const {definition.name} = {self.expression(definition.formula)};"

    def table(self, definition: Table) -> str:
        return f"const {definition.name}"

    def record(self, definition: Record) -> Lines:
        if definition.frozen:
            properties = map(self._property, definition.fields.values())
            return self.documented([], [*definition.above, f"@typedef {{object}} {definition.name}", *properties])
        body = self.fields(definition, lambda each: f"{self.member(each.name)} = {self.zero(each.type)};")
        if definition.public:
            body += [""] * bool(body) + ["constructor(fields) {", "    Object.assign(this, fields);", "}"]
        return self.documented([f"class {definition.name} {{", *indented(body), "}"], definition.above)

    def _property(self, field: Field) -> str:
        return " ".join([f"@property {{{self.type_name(field.type)}}}", self.member(field.name), *field.notes])

    def exported(self) -> list[str]:
        names = self.program.definitions.items()
        return [self.spell(name) for name, each in names if each.public and not getattr(each, "frozen", False)]

    def declarations(self) -> str:
        public = {each.name: each for each in self.program.definitions.values() if each.public}
        return "\n\n".join("\n".join(self.documented(self._declaration(each), each.notes)) for each in public.values())

    def brackets(self, kind: Type) -> tuple[str, str]:
        return ("[", "]") if kind.parts else ("{ ", " }")

    def label(self, name: str, alone: bool) -> str:
        return f"{self.member(name)}: "

    def heading(self, function: Function) -> str:
        return f"function {self.spell(function.name)}({', '.join(map(self.variable, function.parameters))})"

    def declare(self, name: str, kind: Type, value: ast.expr | None) -> tuple[str, str]:
        return "let" if self.is_set_again(name) else "const", super().declare(name, kind, value)[1]

    def counter(self, name: str, start: ast.expr) -> tuple[str, str]:
        return "let", self.declare(name, INT, start)[1]

    def for_each(self, name: str, items: ast.expr) -> str:
        return f"for (const {self.variable(name)} of {self.expression(items)})"

    def construct(self, record: Record, arguments: Sequence[str]) -> str:
        if not record.frozen:
            return super().construct(record, arguments)
        pairs = zip(map(self.member, record.fields), arguments, strict=True)
        return f"{{ {', '.join(name if name == value else f'{name}: {value}' for name, value in pairs)} }}"

    def unpack(self, names: Sequence[str], kinds: Sequence[Type], call: ast.Call) -> Lines:
        word = "let" if any(map(self.is_set_again, names)) else "const"
        return [f"{word} [{', '.join(map(self.variable, names))}] = {self.expression(call)};"]

    def return_pair(self, first: str, second: str) -> Lines:
        return [f"return [{first}, {second}];"]

    def symbol(self, operator: ast.AST) -> str:
        return super().symbol(operator) + "=" * isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot)

    def arithmetic(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> Phrase:
        text, binding = self.binary(left, operator, right)
        return (f"Math.floor({text})", Binding.ATOM) if isinstance(operator, ast.FloorDiv) else (text, binding)

    def zero_array(self, kind: Type) -> str:
        if not kind.size:
            return "[]"
        if kind.element in TYPED_ARRAYS:
            return f"new {TYPED_ARRAYS[kind.element]}({self.expression(kind.size)})"
        return f"new Array({self.expression(kind.size)}).fill({self.zero(kind.element)})"

    def type_name(self, kind: Type) -> str:
        if not kind.parts:
            return TYPES.get(kind, kind.name)
        if kind.name == "pair":
            return f"[{', '.join(map(self.type_name, kind.parts))}]"
        if kind.element == BOOL:
            return "ArrayLike<boolean | number>"
        plain = f"{self.type_name(kind.element)}[]"
        return f"{plain} | {TYPED_ARRAYS[kind.element]}" if kind.element in TYPED_ARRAYS else plain

    def _declaration(self, definition: Definition) -> Lines:
        name = self.spell(definition.name)
        match definition:
            case Enumeration(members=members):
                return wrapped(f"export const {', '.join(f'{each}: {members[each]}' for each in members)};", WIDTH)
            case Constant(type=kind):
                return [f"export const {name}: {self.type_name(kind)};"]
            case Table(type=kind):
                return [f"export const {name}: readonly {self.type_name(kind.element)}[];"]
            case Function(parameters=parameters, returns=returns):
                typed = (f"{self.variable(each)}: {self.type_name(kind)}" for each, kind in parameters.items())
                return [f"export function {name}({', '.join(typed)}): {self.type_name(returns)};"]
        assert isinstance(definition, Record)
        body = [] if definition.frozen else [f"constructor(fields?: Partial<{name}>);"]
        for each in definition.fields.values():
            body += self.documented([f"{self.member(each.name)}: {self.type_name(each.type)};"], each.notes)
        return [f"export {'interface' if definition.frozen else 'class'} {name} {{", *indented(body), "}"]
