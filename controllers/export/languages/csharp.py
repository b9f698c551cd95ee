"""One class of C# 6, which needs nothing of any engine, and allocates nothing in a decision."""

import ast
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import ClassVar

from controllers.export.languages.braces import Braces
from controllers.export.languages.language import WIDTH, Lines, indented, pascal_case, wrapped
from controllers.export.translation.definitions import (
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

AGENT = """\
// {{ title }}, evolved with gridvision {{ version }}. It needs no engine, and allocates nothing in a decision.
//
//     var player = new {{ stem }}({{ stem ~ "." ~ members[0] if members }});  // one for each body
//     var intent = player.Drive(level, body, x, y, seconds);  // on each frame, if your game moves the body
//     var action = player.Think(level, body);  // or once in Interval ticks, if the kit moves it
//     action = player.Act(senses);  // or with a Senses that you have filled in
//     player.Reset();  // at the start of each new life
//
// SENSES.md says what the senses must hold, and what to do with an action.

using System;
using System.Collections.Generic;

/// <summary>One body's mind.</summary>
public sealed class {{ stem }} {
    public const string Origin = {{ origin }};

    /// <summary>The senses as Think last found them.</summary>
    public readonly Senses Sensed = new Senses();

    readonly Brain brain;
{% if given.TIERED %}
    readonly int member;
{% endif %}
    Memory memory = new Memory();
    DriveState driving = new DriveState();
{% if blocks %}
    Level level;
    Thing body;
{% endif %}

    public {{ stem }}({{ "int member" if members }}) {
        brain = {{ "Brains[BrainOf[member]]" if members else "Evolved" }};
{% if given.TIERED %}
        this.member = member;
{% endif %}
{% if blocks %}
        Sensed.Picture = block => ViewBlock(level, body, block);
{% endif %}
    }

    /// <summary>Forget everything, as at the start of a life.</summary>
    public void Reset() {
        memory = new Memory();
        driving = new DriveState();
    }

    public Action Act(Senses senses) {
{% if own_code %}
        var action = new Action();
        Decide(brain.Weights, memory.Values, senses, ref action);
        return action;
{% else %}
        return Decide(brain, memory, senses);
{% endif %}
    }

    /// <summary>Act on what a body senses in a level.</summary>
    public Action Think(Level level, Thing body) {
{% if given.TIERED %}
        Equip(body, member);
{% endif %}
{% if blocks %}
        this.level = level;
        this.body = body;
{% elif retina %}
        Sense(level, body, Sensed);
{% endif %}
        return Act(Sensed);
    }

    /// <summary>{{ drive_doc }}</summary>
    public Intent Drive(Level level, Thing body, double x, double y, double seconds) {
        if (BeginFrame(level, driving, body, x, y, seconds)) Obey(level, driving, body, Think(level, body));
        EndFrame(level, driving, body);
        return driving.Intent;
    }

{{ logic | indent(4, true) }}
{% if own_code %}

    static void Decide(double[] @params, double[] memory, Senses senses, ref Action action) {
{{ own_code | indent(8, true) }}
    }
{% endif %}
{% if blocks %}

    /// <summary>Make the Picture sense of {{ pixels }} bytes, row by row from the top. It follows their changes.</summary>
    public static Func<Block, double> Frame(byte[] pixels) {
        if (pixels.Length != Height * Width * BytesPerPixel) {
            throw new ArgumentException($"a frame is {Height} x {Width} x {BytesPerPixel} bytes, but this has {pixels.Length}");
        }
        return block => {
            long total = 0;
            for (int y = block.Y; y < block.Y + block.Height; y++) {
                for (int x = block.X; x < block.X + block.Width; x++) {
{% if in_colour %}
                    int at = 3 * (y * Width + x);
                    if (block.Channel != Grey) total += pixels[at + block.Channel];
                    else total += (299 * pixels[at] + 587 * pixels[at + 1] + 114 * pixels[at + 2] + 500) / 1000;
{% else %}
                    total += pixels[y * Width + x];
{% endif %}
                }
            }
            return total / (255.0 * block.Width * block.Height);
        };
    }
{% endif %}

    // {{ kit_heading }}

{{ kit | indent(4, true) }}
}
"""

SELFTEST = r"""// Check that {{ stem }}.cs acts exactly as gridvision did, on the {{ "{:,}".format(steps) }} steps in vectors.txt.
//
//     mcs -warnaserror -out:selftest.exe *.cs && mono selftest.exe
//
// This file has a Main, so leave it out of your game.

using System;
{% if blocks %}
using System.Collections.Generic;
{% endif %}
using System.Globalization;
using System.IO;

static class SelfTest {
    const string Header = "{{ tag }}";
    const int Steps = {{ steps }};
    const string Damaged = "FAILED: vectors.txt is damaged. Export the agent again.";

    static string[] words;
    static int wordsRead;
{% if blocks %}
    static readonly List<{{ stem }}.Block> blocks = new List<{{ stem }}.Block>();
    static readonly Dictionary<{{ stem }}.Block, double> means = new Dictionary<{{ stem }}.Block, double>();
{% endif %}

    static void Require(bool condition, string problem) {
        if (condition) return;
        Console.Error.WriteLine(problem);
        Environment.Exit(1);
    }

    static double ReadNumber() {
        double value = 0;
        var culture = CultureInfo.InvariantCulture;
        Require(wordsRead < words.Length && double.TryParse(words[wordsRead++], NumberStyles.Float, culture, out value), Damaged);
        return value;
    }

    static int ReadBelow(int limit) {
        double value = ReadNumber();
        Require(value >= 0 && value < limit, Damaged);
        return (int)value;
    }
{% if blocks %}

    // The picture of one step. It knows only the blocks that gridvision read.
    static double RecordedMean({{ stem }}.Block block) {
        Require(means.ContainsKey(block), "FAILED: the agent read a block that gridvision did not.");
        return means[block];
    }
{% endif %}

    static {{ stem }}.Senses ReadSenses() {
        var senses = new {{ stem }}.Senses();
{% for sense in senses %}
{% set value = {"float": "ReadNumber()", "int": "ReadBelow(%d)" % n_kinds, "bool": "ReadBelow(2) == 1"}[sense.type] %}
{% if sense.per_ray %}
        for (int ray = 0; ray < {{ stem }}.Rays; ray++) senses.{{ language.member(sense.name) }}[ray] = {{ value }};
{% else %}
        senses.{{ language.member(sense.name) }} = {{ value }};
{% endif %}
{% endfor %}
{% if blocks %}
        senses.Picture = RecordedMean;
        means.Clear();
        for (int reads = ReadBelow(blocks.Count + 1); reads > 0; reads--) {
            var block = blocks[ReadBelow(blocks.Count)];
            means[block] = ReadNumber() / (255.0 * block.Width * block.Height);
        }
{% endif %}
        return senses;
    }

    static string InWords({{ stem }}.Action action) {
        return $"{{ each_action("{{action.{}:G17}}", " ") }}";
    }

    static void Main(string[] arguments) {
        string path = arguments.Length > 0 ? arguments[0] : Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "vectors.txt");
        Require(File.Exists(path), "FAILED: cannot open vectors.txt. Put it beside this program, or give its path.");
        string[] lines = File.ReadAllLines(path);
        Require(lines.Length > 1 && lines[1] == Header, "FAILED: vectors.txt belongs to another export. Export the agent again.");
        {{ stem }} player = null;
        int steps = 0, lives = 0;
        foreach (string line in lines) {
            words = line.Split(' ');
            wordsRead = 1;
            if (words[0] == "reset") {
                player = new {{ stem }}({{ "ReadBelow(%d)" % members | length if members }});
                lives++;
{% if blocks %}
            } else if (words[0] == "block") {
                int channel = ReadBelow(4), x = ReadBelow({{ stem }}.Width), y = ReadBelow({{ stem }}.Height);
                blocks.Add(new {{ stem }}.Block(channel, x, y, ReadBelow({{ stem }}.Width + 1), ReadBelow({{ stem }}.Height + 1)));
{% endif %}
            } else if (words[0] == "step") {
                Require(player != null, Damaged);
                var senses = ReadSenses();
                var wanted = new {{ stem }}.Action({{ each_action("ReadNumber()") }});
                var action = player.Act(senses);
                steps++;
                bool same = {{ each_action("action.{0} == wanted.{0}", "\n                    && ") }};
                if (!same) Require(false, $"FAILED at step {steps}:\n  got    {InWords(action)}\n  wanted {InWords(wanted)}");
            }
        }
        Require(steps == Steps, Damaged);
        Console.WriteLine($"ok: {Steps} steps in {lives} lives, every action exactly as recorded");
    }
}
"""

# Of the templates: their own members, and the classes of the library that they use.
TAKEN = """Origin Sensed Reset Act Think Drive Frame Main Header Steps Damaged Require ReadNumber ReadBelow ReadSenses RecordedMean
InWords SelfTest System Math Func List Dictionary Console Environment File Path AppDomain CultureInfo NumberStyles
ArgumentException"""

# A field cannot have the name of its class, of a constant that its class uses, or of a method of every object.
NO_FIELDS = """action senses own_senses rays equals reference_equals to_string get_type get_hash_code memberwise_clone
finalize"""

KEYWORDS = """abstract base bool byte case catch char checked const decimal default delegate do double enum event explicit
extern false fixed float foreach goto implicit int interface internal lock long namespace new null object operator out
override params private protected public readonly ref sbyte sealed short sizeof stackalloc static string struct switch
this throw true typeof uint ulong unchecked unsafe ushort using virtual void volatile"""


class CSharp(Braces):
    """A value is a struct, and any other record a class. Everything is nested in the agent's class."""

    key, title = "csharp", "C#"
    naming = "new {stem}({stem}.{member})"
    templates: ClassVar = {"{}.cs": AGENT, "SelfTest.cs": SELFTEST}
    taken, no_fields = TAKEN.split(), NO_FIELDS.split()
    out_parameter, out_argument = "out {} {}", "out {}"
    raising = "throw new ArgumentException({});"
    library: ClassVar = {
        "abs": "Math.Abs({})",
        "min": "Math.Min({}, {})",
        "max": "Math.Max({}, {})",
        "int": "(int){}",
        "float": "(double){}",
        "len": "{}.Count",
        "bool": "{}",
        "floor": "Math.Floor({})",
        "math.floor": "(int)Math.Floor({})",
        "math.sqrt": "Math.Sqrt({})",
        "math.pi": "Math.PI",
    }

    @classmethod
    def stem(cls, name: str) -> str:
        return pascal_case(name)

    def spell(self, name: str) -> str:
        return pascal_case(name)

    @classmethod
    def member(cls, name: str) -> str:
        return pascal_case(name)

    def variable(self, name: str) -> str:
        word = super().variable(name)
        return f"@{word}" if word in KEYWORDS.split() else word

    def reserved(self) -> Iterable[str]:
        return self.stem(self.name), *self.taken

    def scalar(self, value: float) -> str:
        """Mono and older .NET may misread digits that lie almost midway between two doubles, so those get more."""
        text = super().scalar(value)
        is_doubtful = isinstance(value, float) and abs(Fraction(text) - Fraction(value)) > 0.45 * math.ulp(value)
        return f"{value:.17e}" if is_doubtful and "e" in text else f"{value:#.18g}" if is_doubtful else text

    def documented(self, lines: Lines, doc: Sequence[str]) -> Lines:
        doc = [line.replace("&", "&amp;").replace("<", "&lt;") for line in doc]
        summary = ["<summary>", *doc, "</summary>"] if doc[1:] else [f"<summary>{line}</summary>" for line in doc]
        return [*(f"/// {line}".rstrip() for line in summary), *lines]

    def enumeration(self, definition: Enumeration) -> Lines:
        members = ", ".join(f"{self.spell(name)} = {number}" for name, number in definition.members.items())
        return wrapped(f"{_access(definition)}const int {members};", WIDTH)

    def constant(self, definition: Constant) -> str:
        declared = f"{_access(definition)}const {self.type_name(definition.type)} {self.spell(definition.name)}"
        return f"{declared} = {self.expression(definition.formula)};"

    def table(self, definition: Table) -> str:
        return f"{_access(definition)}static readonly {self.type_name(definition.type)} {self.spell(definition.name)}"

    def record(self, definition: Record) -> Lines:
        fields, body = definition.fields.values(), self.fields(definition, lambda each: self._field(each, definition))
        if definition.frozen:
            parameters = ", ".join(f"{self.type_name(each.type)} {self.variable(each.name)}" for each in fields)
            settings = [f"{self.member(each.name)} = {self.variable(each.name)};" for each in fields]
            body += ["", *wrapped(f"public {definition.name}({parameters}) {{", WIDTH - 4), *indented(settings), "}"]
        head = f"{_access(definition)}{'struct' if definition.is_value else 'sealed class'} {definition.name} {{"
        return self.documented([head, *indented(body), "}"], definition.above)

    def brackets(self, kind: Type) -> tuple[str, str]:
        return (f"new {self.type_name(kind)} {{ ", " }") if kind.parts else (f"new {kind.name}(", ")")

    def comma(self, closing: str, last: bool) -> str:
        return "" if last and closing == ")" else ","

    def label(self, name: str, alone: bool) -> str:
        return f"{self.variable(name)}: " * alone

    def heading(self, function: Function) -> str:
        return f"{_access(function)}static {self.signature(function)}"

    def for_each(self, name: str, items: ast.expr) -> str:
        declared = " ".join(self.declare(name, self.type_of(items).element, None))
        return f"foreach ({declared} in {self.expression(items)})"

    def type_name(self, kind: Type) -> str:
        if kind.parts:
            return f"{self.type_name(kind.element)}[]"
        return {**self.scalars, NOTHING: "void", PICTURE: "Func<Block, double>"}.get(kind, kind.name)

    def _field(self, field: Field, owner: Record) -> str:
        kind, name, record = self.type_name(field.type), self.member(field.name), self.program.record(field.type)
        if owner.frozen:
            return f"public {'' if owner.public else 'readonly '}{kind} {name};"
        if field.type.size:
            return f"public readonly {kind} {name} = new {kind[:-1]}{self.expression(field.type.size)}];"
        if field.type.parts and self.program.record(field.type.element):
            return f"public List<{kind[:-2]}> {name} = new List<{kind[:-2]}>();"
        if record and not record.frozen:
            return f"public readonly {kind} {name} = new {kind}();"
        return f"public {kind} {name};"


def _access(definition: Definition) -> str:
    return "public " * definition.public
