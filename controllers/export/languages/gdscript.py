"""One script, in the GDScript that Godot 3 and Godot 4 have in common."""

import ast
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import ClassVar

from controllers.export.languages.braces import Binding, Braces, Phrase
from controllers.export.languages.language import Lines, indented
from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    PICTURE,
    Constant,
    Definition,
    Enumeration,
    Function,
    Record,
    Table,
    Type,
    comments_of,
)

AGENT = """\
# {{ title }}, evolved with gridvision {{ version }}. It needs no plug-in, and no .NET.
#
#     const Kit = preload("{{ name }}.gd")
#     var mind = Kit.new({{ "Kit." ~ members[0] if members }})  # one for each body
{% if members %}
#     mind = Kit.new()  # with no member named, it is {{ default_member }}
{% endif %}
#     var intent = mind.drive(level, body, x, y, seconds)  # on each frame, if your game moves the body
#     var action = mind.think(level, body)  # or once in INTERVAL ticks, if the kit moves it
#     action = mind.act(senses)  # or with a KitSenses that you have filled in
#     mind.reset()  # at the start of each new life
#
# SENSES.md says what the senses must hold, and what to do with an action.
#
# Godot can misread the last digits of a long number, so each is written as a whole number times a power of 2.

const ORIGIN = {{ origin }}


{{ logic }}
{% if own_code %}


static func decide(params, memory, senses, action):
{{ own_code | indent(4, true) }}
{% endif %}
{% if blocks %}


class KitFrame:
    var pixels

    func mean(block):
        var total = 0
        for y in range(block.y, block.y + block.height):
            for x in range(block.x, block.x + block.width):
{% if in_colour %}
                var at = 3 * (y * WIDTH + x)
                if block.channel != GREY:
                    total += pixels[at + block.channel]
                else:
                    total += (299 * pixels[at] + 587 * pixels[at + 1] + 114 * pixels[at + 2] + 500) / 1000
{% else %}
                total += pixels[y * WIDTH + x]
{% endif %}
        return total / (255.0 * block.width * block.height)


# Make the `picture` sense of {{ pixels }} bytes, row by row from the top. Any object that has `mean(block)` will do.
static func frame(pixels):
    if len(pixels) != HEIGHT * WIDTH * BYTES_PER_PIXEL:
        push_error("A frame is %d x %d x %d bytes, but this has %d." % [HEIGHT, WIDTH, BYTES_PER_PIXEL, len(pixels)])
    var picture = KitFrame.new()
    picture.pixels = pixels
    return picture
{% endif %}


# Godot 3's own min and max round to 32 bits.
static func min_(a, b):
    return a if a < b else b


static func max_(a, b):
    return a if a > b else b


# {{ kit_heading }}

{{ kit }}


# An instance of this script is one body's mind.

var sensed = KitSenses.new()  # as `think` last found them
var _brain
var _memory
var _driving
{% if given.TIERED %}
var _member
{% endif %}
{% if blocks %}
var _level
var _body
{% endif %}


func _init({{ "member = " ~ default_member if members }}):
    _brain = {{ "BRAINS[BRAIN_OF[member]]" if members else "EVOLVED" }}
{% if given.TIERED %}
    _member = member
{% endif %}
    reset()


# Forget everything, as at the start of a life.
func reset():
    _memory = KitMemory.new()
    _driving = KitDriveState.new()


func act(senses):
{% if own_code %}
    var action = { {{- each_action('"{}": 0.0') -}} }
    decide(_brain.weights, _memory.values, senses, action)
    return action
{% else %}
    return decide(_brain, _memory, senses)
{% endif %}


# Act on what a body senses in a level.
func think(level, body):
{% if given.TIERED %}
    equip(body, _member)
{% endif %}
{% if blocks %}
    _level = level
    _body = body
    return act(KitSenses.new({"picture": self}))


# The picture that `think` sees.
func mean(block):
    return view_block(_level, _body, block)
{% else %}
{% if retina %}
    sense(level, body, sensed)
{% endif %}
    return act(sensed)
{% endif %}


# {{ drive_doc }}
func drive(level, body, x, y, seconds):
    if begin_frame(level, _driving, body, x, y, seconds):
        obey(level, _driving, body, think(level, body))
    end_frame(level, _driving, body)
    return _driving.intent
"""

SELFTEST = r"""# Check that {{ name }}.gd acts exactly as gridvision did, on the {{ "{:,}".format(steps) }} steps in vectors.txt.
#
#     godot3-server -s selftest.gd
#
# In Godot 4 the command is `godot --headless -s selftest.gd`. Neither needs a project.
extends SceneTree

const HEADER = "{{ tag }}"
const STEPS = {{ steps }}
const DAMAGED = "FAILED: vectors.txt is damaged. Export the agent again."

# Each of these is an error in the other Godot, so one is compiled as the test runs.
const READ_IN_3 = "var file = File.new(); return file.get_as_text() if file.open(path, File.READ) == OK else ''"
const READ_IN_4 = "return FileAccess.get_file_as_string(path)"

var exported
var words
var words_read = 0
var is_damaged = false
var known_numbers = {}
{% if blocks %}
var blocks = []
var means = {}
var has_strayed = false
{% endif %}


func _init():
    var verdict = str(check(get_script().resource_path.get_base_dir() + "/"))
    if verdict.begins_with("ok"):
        print(verdict)
        quit(0)
    else:
        printerr(verdict)
        quit(1)


func read_text(path):
    var reader = GDScript.new()
    reader.source_code = "func read(path):\n\t" + (READ_IN_3 if Engine.get_version_info().major == 3 else READ_IN_4)
    reader.reload()
    return reader.new().read(path)


# Return what rounding takes from a product, by Dekker's method.
func rounding_error(a, b):
    var a_high = a * 134217729.0 - (a * 134217729.0 - a)
    var b_high = b * 134217729.0 - (b * 134217729.0 - b)
    return a_high * b_high - a * b + a_high * (b - b_high) + (a - a_high) * b_high + (a - a_high) * (b - b_high)


# Godot can misread the last digits of a number. This keeps the sum of two doubles as it scales them.
func parse(word):
    var halves = word.split("e")
    var digits = halves[0].split(".")
    var exponent = (int(halves[1]) if len(halves) > 1 else 0) - (len(digits[1]) if len(digits) > 1 else 0)
    var whole = 0
    for digit in halves[0].replace(".", "").replace("-", ""):
        whole = 10 * whole + int(digit)
    var high = 1.0 * whole
    var low = 1.0 * (whole - int(high))
    while exponent != 0:
        var places = abs(exponent) if abs(exponent) < 22 else 22
        var scale = pow(10, places)
        if exponent < 0:
            var quotient = high / scale
            low = (high - quotient * scale - rounding_error(quotient, scale) + low) / scale
            high = quotient
            exponent += places
        else:
            low = rounding_error(high, scale) + low * scale
            high *= scale
            exponent -= places
    return -(high + low) if word.begins_with("-") else high + low


func read_number():
    var word = words[words_read] if words_read < len(words) else ""
    words_read += 1
    if not known_numbers.has(word):
        if not word.is_valid_float():
            is_damaged = true
            return 0.0
        known_numbers[word] = parse(word)
    return known_numbers[word]


func read_below(limit):
    var number = read_number()
    is_damaged = is_damaged or number < 0 or number >= limit
    return 0 if is_damaged else int(number)
{% if blocks %}


# The picture of one step. It knows only the blocks that gridvision read.
func mean(block):
    var key = [block.channel, block.x, block.y, block.width, block.height]
    has_strayed = has_strayed or not means.has(key)
    return means.get(key, 0.0)
{% endif %}


func read_senses():
    var senses = exported.KitSenses.new()
{% for sense in senses %}
{% set value = {"float": "read_number()", "int": "read_below(%d)" % n_kinds, "bool": "read_below(2) == 1"}[sense.type] %}
{% if sense.per_ray %}
    for ray in range(exported.RAYS):
        senses.{{ sense.name }}[ray] = {{ value }}
{% else %}
    senses.{{ language.member(sense.name) }} = {{ value }}
{% endif %}
{% endfor %}
{% if blocks %}
    senses.picture = self
    means.clear()
    for _read in range(read_below(len(blocks) + 1)):
        var block = blocks[read_below(len(blocks))]
        means[block] = read_number() / (255.0 * block[3] * block[4])
{% endif %}
    return senses


func in_words(numbers):
    return "{{ each_action("%.17f", " ") }}" % numbers


func check(folder):
    var lines = read_text(folder + "vectors.txt").replace("\r", "").split("\n")
    if len(lines) < 2:
        return "FAILED: cannot read vectors.txt. Put it beside this script."
    if lines[1] != HEADER:
        return "FAILED: vectors.txt belongs to another export. Export the agent again."
    exported = load(folder + "{{ name }}.gd")
    var player = null
    var steps = 0
    var lives = 0
    for line in lines:
        words = line.split(" ")
        words_read = 1
        if words[0] == "reset":
            player = exported.new({{ "read_below(%d)" % members | length if members }})
            lives += 1
{% if blocks %}
        elif words[0] == "block":
            blocks.append([read_below(4), int(read_number()), int(read_number()), int(read_number()), int(read_number())])
{% endif %}
        elif words[0] == "step":
            var senses = read_senses()
            var wanted = [{{ each_action("read_number()") }}]
            if is_damaged or player == null:
                return DAMAGED
            var action = player.act(senses)
            var got = [{{ each_action("1.0 * action.{}") }}]
            steps += 1
{% if blocks %}
            if has_strayed:
                return "FAILED: the agent read a block that gridvision did not."
{% endif %}
            if got != wanted:
                return "FAILED at step %d:\n  got    %s\n  wanted %s" % [steps, in_words(got), in_words(wanted)]
    return "ok: %d steps in %d lives, every action exactly as recorded" % [steps, lives] if steps == STEPS else DAMAGED
"""

# The keywords, types and global functions of either Godot, and what every object has.
_RESERVED = """abs absf absi acos acosh and angle_difference as asin asinh assert atan atan2 atanh await bool break
breakpoint bytes2var call cartesian2polar ceil char clamp class class_name connect const continue convert cos cosh db2linear
decimals dectime deg2rad dict2inst disconnect ease elif else enum exp export extends false float floor fmod for fposmod free
func funcref get get_stack hash if in inst2dict instance_from_id int inverse_lerp is is_equal_approx is_inf is_instance_valid
is_nan is_same is_zero_approx len lerp lerp_angle linear2db load log master mastersync match max min move_toward namespace
nearest_po2 not notification null onready or ord parse_json pass pingpong polar2cartesian posmod pow preload print print_debug
print_stack printerr printraw prints printt puppet puppetsync push_error push_warning rad2deg rand_range rand_seed randf randi
randomize range range_lerp reference remap remote remotesync return round script seed self set setget sign signal sin sinh slave
smoothstep snapped sqrt static step_decimals stepify str str2var super sync tan tanh to_json to_string tool tr trait true
type_exists typeof unreference validate_json var var2bytes var2str void weakref when while wrap wrapf wrapi yield"""
RESERVED = frozenset(_RESERVED.split())
WORDS = {"&&": "and", "||": "or"}


class GDScript(Braces):
    """A frozen record is a dictionary, since a table must be a constant. Nothing has a declared type.

    Every other record is a class whose name begins with Kit, because it may not have that of a class of the game's.
    """

    key, title = "gdscript", "GDScript"
    naming, defaults_member = "Kit.new(Kit.{member})", True
    remark, statement_end = "# {}", ""
    templates: ClassVar = {"{}.gd": AGENT, "selftest.gd": SELFTEST}
    taken = "ORIGIN", "KitFrame", "frame", "sensed", "reset", "act", "think", "mean", "drive"
    no_fields = ()
    zeros: ClassVar = {INT: "0", FLOAT: "0.0", BOOL: "false", PICTURE: "null"}
    raising, shares_lines = "push_error({})", False
    library: ClassVar = {
        "abs": "abs({})",
        "min": "min_({}, {})",
        "max": "max_({}, {})",
        "int": "int({})",
        "len": "len({})",
        "bool": "bool({})",
        "floor": "floor({})",
        "math.floor": "int(floor({}))",
        "math.sqrt": "sqrt({})",
        "math.pi": "PI",
    }

    def spell(self, name: str) -> str:
        return f"Kit{name}" if isinstance(self.program.definitions.get(name), Record) else self.variable(name)

    @classmethod
    def member(cls, name: str) -> str:
        return f"{name}_" if name in RESERVED else name

    def variable(self, name: str) -> str:
        return self.member(name)

    def scalar(self, value: float) -> str:
        """Godot reads a number exactly only if a double holds its digits, and its power of ten."""
        text = super().scalar(value)
        if not isinstance(value, float):
            return text
        digits, exponent = sum(map(str.isdigit, text.partition("e")[0])), int(Decimal(text).as_tuple().exponent)
        if digits <= 15 and abs(exponent) <= 22:
            return text
        fraction, power = math.frexp(value)
        return f"({int(fraction * 2**53)} * pow(2, {power - 53}))"

    def gap(self, one: Definition, other: Definition) -> int:
        is_block = isinstance(one, Record | Function) or isinstance(other, Record | Function)
        return 2 if is_block else super().gap(one, other)

    def enumeration(self, definition: Enumeration) -> Lines:
        return [f"const {name} = {number}" for name, number in definition.members.items()]

    def constant(self, definition: Constant) -> str:
        return f"const {definition.name} = {self.expression(definition.formula)}"

    def table(self, definition: Table) -> str:
        return f"const {definition.name}"

    def record(self, definition: Record) -> Lines:
        fields = definition.fields.values()
        if definition.frozen:
            keys = (f"  {self.member(each.name)}: {' '.join(each.notes)}".rstrip(": ") for each in fields)
            notes = [*definition.above, f"Each {definition.name} is a dictionary with these keys:", *keys]
            return [self.remark.format(line).rstrip() for line in notes]
        setting_up = []
        for each in fields:
            if each.type.size:
                filling = f"{self.member(each.name)}.append({self.zero(each.type.element)})"
                setting_up += [f"for _index in range({self.expression(each.type.size)}):", *indented([filling])]
        if definition.public:
            setting_up += ["for key in _fields:", *indented(["self[key] = _fields[key]"])]
        body = self.fields(definition, lambda each: f"var {self.member(each.name)} = {self.zero(each.type)}")
        if setting_up:
            body += [""] * bool(body) + [f"func _init({'_fields = {}' * definition.public}):", *indented(setting_up)]
        return self.documented([f"class {self.spell(definition.name)}:", *indented(body or ["pass"])], definition.above)

    def brackets(self, kind: Type) -> tuple[str, str]:
        return ("[", "]") if kind.parts else ("{", "}")

    def label(self, name: str, alone: bool) -> str:
        return f'"{self.member(name)}": '

    def zero_array(self, kind: Type) -> str:
        return "[]"

    def construct(self, record: Record, arguments: Sequence[str]) -> str:
        if not record.frozen:
            return f"{self.spell(record.name)}.new()"
        pairs = zip(record.fields, arguments, strict=True)
        return "{" + ", ".join(self.label(name, alone=False) + value for name, value in pairs) + "}"

    def function(self, definition: Function) -> Lines:
        self.enter(definition)
        heading = f"static func {self.spell(definition.name)}({', '.join(map(self.variable, definition.parameters))}):"
        return self.documented([heading, *self.block(definition.body)], definition.above)

    def block(self, statements: list[ast.stmt], **variables: Type) -> Lines:
        return super().block(statements, **variables) or indented(["pass"])

    def statement(self, node: ast.stmt) -> Lines:
        match node:
            case ast.If(test, body, [ast.If() as other]):
                lines = [f"if {self.condition(test)}:", *self.block(body)]
                first, *rest = self.commented(self.statement(other), [], comments_of(other)[1])
                return [*lines, f"el{first}", *rest]
            case ast.If(test, body, orelse):
                lines = [f"if {self.condition(test)}:", *self.block(body)]
                return [*lines, "else:", *self.block(orelse)] if orelse else lines
            case ast.While(test, body):
                return [f"while {self.condition(test)}:", *self.block(body)]
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), limits), body):
                counter = "_n" if name == "_" else self.variable(name)
                head = f"for {counter} in range({', '.join(map(self.expression, limits))}):"
                return [head, *self.block(body, **{name: INT})]
            case ast.For(ast.Name(name), items, body):
                head = f"for {self.variable(name)} in {self.expression(items)}:"
                return [head, *self.block(body, **{name: self.type_of(items).element})]
            case ast.AugAssign(target, operator, value):
                return [f"{self.expression(target)} {self.symbol(operator)}= {self.expression(value)}"]
        return [line.removesuffix(";") for line in self.simple(node)]

    def type_name(self, kind: Type) -> str:
        return "var"

    def unpack(self, names: Sequence[str], kinds: Sequence[Type], call: ast.Call) -> Lines:
        pair = "_and_".join(names)
        parts = [f"var {self.variable(name)} = {pair}[{at}]" for at, name in enumerate(names) if name != "unused"]
        return [f"var {pair} = {self.expression(call)}", *parts]

    def return_pair(self, first: str, second: str) -> Lines:
        return [f"return [{first}, {second}]"]

    def look(self, picture: ast.Attribute, block: str) -> str:
        return f"{self.expression(picture)}.mean({block})"

    def built_in(self, name: str, arguments: Sequence[ast.expr]) -> Phrase:
        if name == "float":  # Godot 3's own rounds to 32 bits
            return self.binary(ast.Constant(1.0), ast.Mult(), arguments[0])
        return super().built_in(name, arguments)

    def symbol(self, operator: ast.AST) -> str:
        return WORDS.get(super().symbol(operator), super().symbol(operator))

    def phrase(self, node: ast.expr) -> Phrase:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return f"not {self.condition(operand, Binding.UNARY)}", Binding.BITS
            case ast.IfExp(test, body, orelse):
                chosen, other = (self.expression(each, Binding.LOGIC) for each in (body, orelse))
                return f"{chosen} if {self.condition(test, Binding.LOGIC)} else {other}", Binding.CHOICE
        return super().phrase(node)

    def is_float(self, node: ast.expr) -> bool:
        """A variable that is meant for fractions may hold a whole number, which `/` would then round."""
        match node:
            case ast.BinOp(left, operator, right):
                return isinstance(operator, ast.Div) or self.is_float(left) or self.is_float(right)
            case ast.Name(name):
                return name.isupper() and super().is_float(node)
        return isinstance(node, ast.Constant) and super().is_float(node)
