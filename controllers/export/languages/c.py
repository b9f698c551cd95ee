"""One header, for C99 and C++. It allocates nothing, and every name in it begins with the export's."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from controllers.export.languages.braces import Binding, Braces, Phrase
from controllers.export.languages.language import WIDTH, Lines, indented, wrapped
from controllers.export.translation.definitions import (
    INT,
    NOTHING,
    PICTURE,
    TEXT,
    Constant,
    Enumeration,
    Field,
    Function,
    Record,
    Table,
    Type,
)
from controllers.export.translation.inference import changed_by, nodes_of
from controllers.export.translation.reading import Program

AGENT = """\
/* {{ title }}, evolved with gridvision {{ version }}.
 *
 * This is C99, and C++ too. It allocates nothing and has no global state. Include it, and link with -lm.
 *
 *     agent_state state;  // one for each body
 *     agent_reset(&state{{ ", " ~ members[0] if members }});  // at the start of each life
 *     agent_intent intent = agent_drive(&state, &level, &body, x, y, seconds);  // on each frame, if your game moves the body
 *     agent_action action = agent_think(&state, &level, &body);  // or once in AGENT_INTERVAL ticks, if the kit moves it
{% if blocks %}
 *     agent_senses senses = {agent_frame_mean, pixels};
{% endif %}
 *     action = agent_act(&state, &senses);  // or with senses of your own
 *
 * SENSES.md says what the senses must hold, and what to do with an action. To build a shared library for another language:
 *
 *     cc -O2 -shared -fPIC -D AGENT_LIBRARY -x c {{ name }}.h -o lib{{ name }}.so -lm
 */
#ifndef AGENT_H_INCLUDED
#define AGENT_H_INCLUDED

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What begins each function that a game may call. */
#if !defined(AGENT_LIBRARY)
#define AGENT_API static inline
#elif defined(_WIN32)
#define AGENT_API __declspec(dllexport)
#else
#define AGENT_API __attribute__((visibility("default")))
#endif

/* A fused multiply-add rounds once where gridvision rounds twice, which can change an action. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC optimize("fp-contract=off")
#endif

#define AGENT_ORIGIN {{ origin }}

{{ logic }}
{% if own_code %}

static inline void agent_decide(const double *params, double *memory, const agent_senses *senses, agent_action *action) {
    (void)params, (void)memory, (void)senses, (void)action;
{{ own_code | indent(4, true) }}
}
{% endif %}
{% if blocks %}

/* The `picture` sense for a frame of {{ pixels }} bytes, row by row from the top. */
AGENT_API double agent_frame_mean(const void *frame, agent_block block) {
    long total = 0;
    for (int y = block.y; y < block.y + block.height; y++) {
{% if in_colour %}
        const unsigned char *pixel = (const unsigned char *)frame + 3L * ((long)y * AGENT_WIDTH + block.x);
        for (int x = 0; x < block.width; x++, pixel += 3) {
            if (block.channel == AGENT_GREY) total += (299L * pixel[0] + 587L * pixel[1] + 114L * pixel[2] + 500) / 1000;
            else total += pixel[block.channel];
        }
{% else %}
        const unsigned char *row = (const unsigned char *)frame + (long)y * AGENT_WIDTH + block.x;
        for (int x = 0; x < block.width; x++) total += row[x];
{% endif %}
    }
    return (double)total / (255.0 * block.width * block.height);
}
{% endif %}

/* {{ kit_heading }} */

{{ kit }}

/* One body's mind. It may be copied, to save a game or to wind it back. */
typedef struct {
{% if members %}
    int member;
{% endif %}
    agent_memory memory;
    agent_drivestate driving;
} agent_state;

/* The bytes that a mind takes, for a language that cannot read this header. */
AGENT_API size_t agent_state_size(void) {
    return sizeof(agent_state);
}

/* Forget everything, as at the start of a life. */
AGENT_API void agent_reset(agent_state *state{{ ", int member" if members }}) {
    memset(state, 0, sizeof *state);
{% if members %}
    state->member = member;
{% endif %}
}

AGENT_API agent_action agent_act(agent_state *state, const agent_senses *senses) {
    const agent_brain *brain = &{{ "agent_brains[agent_brain_of[state->member]]" if members else "agent_evolved" }};
{% if own_code %}
    agent_action action = { {{- each_action("0") -}} };
    agent_decide(brain->weights, state->memory.values, senses, &action);
    return action;
{% else %}
    return agent_decide(brain, &state->memory, senses);
{% endif %}
}
{% if blocks %}

typedef struct {
    const agent_level *level;
    const agent_thing *body;
} agent_view;

static inline double agent_view_mean(const void *frame, agent_block block) {
    const agent_view *view = (const agent_view *)frame;
    return agent_view_block(view->level, view->body, block);
}
{% endif %}

{% set changes_body = given.FEELS_MOVES or given.REACTS or given.ASLEEP or given.TIERED %}
/* Act on what a body senses in a level. */
AGENT_API agent_action agent_think(agent_state *state, agent_level *level, {{ "const " if not changes_body }}agent_thing *body) {
    agent_senses senses;
{% if given.TIERED %}
    agent_equip(body, state->member);
{% endif %}
{% if blocks %}
    agent_view view = {level, body};
    memset(&senses, 0, sizeof senses);
    senses.picture = agent_view_mean;
    senses.frame = &view;
{% elif retina %}
    agent_sense(level, body, &senses);
{% else %}
    memset(&senses, 0, sizeof senses);
    (void)level, (void)body;
{% endif %}
    return agent_act(state, &senses);
}

/* Play a frame of a body that the game moves, and has at (x, y). */
AGENT_API agent_intent agent_drive(agent_state *state, agent_level *level, agent_thing *body, double x, double y,
    double seconds) {
    if (agent_begin_frame(level, &state->driving, body, x, y, seconds)) {
        agent_obey(level, &state->driving, body, agent_think(state, level, body));
    }
    agent_end_frame(level, &state->driving, body);
    return state->driving.intent;
}

#if defined(__clang__)
#pragma STDC FP_CONTRACT DEFAULT
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif

#endif
"""

SELFTEST = r"""/* Check that {{ name }}.h acts exactly as gridvision did, on the {{ "{:,}".format(steps) }} steps in vectors.txt.
 *
 *     cc -std=c99 -O2 selftest.c -o selftest -lm && ./selftest
 *
 * Build it with your game's own compiler and flags: -ffast-math, for one, changes the arithmetic.
 */
#include <stdio.h>
#include <stdlib.h>

#include "{{ name }}.h"

#define HEADER "{{ tag }}"
#define STEPS {{ steps }}L
{% if blocks %}
#define BLOCKS {{ blocks | length }}
{% endif %}

typedef struct {
    bool newborn; /* whether it is the first of a life */
{% if members %}
    int member;
{% endif %}
    agent_senses senses;
    agent_action wanted;
{% if blocks %}
    int reads; /* of the picture, it knows only the blocks that gridvision read */
    int which[BLOCKS];
    double means[BLOCKS];
{% endif %}
} Step;

static FILE *vectors;

static void require(bool condition, const char *problem) {
    if (condition) return;
    fprintf(stderr, "FAILED: %s\n", problem);
    exit(EXIT_FAILURE);
}

static void intact(bool condition) {
    require(condition, "vectors.txt is damaged. Export the agent again.");
}

static double number(void) {
    double value = 0;
    intact(fscanf(vectors, "%lf", &value) == 1);
    return value;
}
{% if retina or blocks or members %}

static int below(int limit) {
    double value = number();
    intact(value >= 0 && value < limit);
    return (int)value;
}
{% endif %}
{% if blocks %}

static agent_block blocks[BLOCKS];

static double recorded(const void *frame, agent_block block) {
    const Step *step = (const Step *)frame;
    for (int read = 0; read < step->reads; read++) {
        if (memcmp(&blocks[step->which[read]], &block, sizeof block) == 0) return step->means[read];
    }
    require(false, "the agent read a block that gridvision did not.");
    return 0;
}
{% endif %}

static void openVectors(const char *path) {
    char header[100] = "";
    vectors = fopen(path, "r");
    require(vectors != NULL, "cannot open vectors.txt. Run this in its folder, or give its path.");
    intact(fscanf(vectors, "%*[^\n] %99[^\r\n]", header) == 1);
    require(strcmp(header, HEADER) == 0, "vectors.txt belongs to another export. Export the agent again.");
{% if blocks %}
    for (agent_block *block = blocks; block < blocks + BLOCKS; block++) {
        intact(fscanf(vectors, " block %d %d %d", &block->channel, &block->x, &block->y) == 3);
        intact(fscanf(vectors, "%d %d", &block->width, &block->height) == 2);
    }
{% endif %}
}

static void readStep(Step *step) {
    char word[8] = "";
    intact(fscanf(vectors, "%7s", word) == 1);
    step->newborn = strcmp(word, "reset") == 0;
{% if members %}
    if (step->newborn) step->member = below({{ members | length }});
{% endif %}
    if (step->newborn) intact(fscanf(vectors, "%7s", word) == 1);
    intact(strcmp(word, "step") == 0);
{% for sense in senses %}
{% set value = {"float": "number()", "int": "below(%d)" % n_kinds, "bool": "below(2)"}[sense.type] %}
{% if sense.per_ray %}
    for (int ray = 0; ray < AGENT_RAYS; ray++) step->senses.{{ sense.name }}[ray] = {{ value }};
{% else %}
    step->senses.{{ sense.name }} = {{ value }};
{% endif %}
{% endfor %}
{% if blocks %}
    step->senses.picture = recorded;
    step->senses.frame = step;
    step->reads = below(BLOCKS + 1);
    for (int read = 0; read < step->reads; read++) {
        int which = step->which[read] = below(BLOCKS);
        step->means[read] = number() / (255.0 * blocks[which].width * blocks[which].height);
    }
{% endif %}
{% for field in actions %}
    step->wanted.{{ field }} = number();
{% endfor %}
}

static bool same(agent_action a, agent_action b) {
    return {{ each_action("a.{0} == b.{0}", " && ") }};
}

static void show(const char *label, agent_action action) {
    fprintf(stderr, "  %s {{ each_action("%.17g", " ") }}\n", label, {{ each_action("action.{}") }});
}

int main(int argc, char **argv) {
    static Step step;
    static agent_state state;
    long lives = 0;
    openVectors(argc > 1 ? argv[1] : "vectors.txt");
    for (long count = 1; count <= STEPS; count++) {
        readStep(&step);
        if (step.newborn) {
            agent_reset(&state{{ ", step.member" if members }});
            lives++;
        }
        agent_action action = agent_act(&state, &step.senses);
        if (!same(action, step.wanted)) {
            fprintf(stderr, "FAILED at step %ld ({{ each_action("{}") }}):\n", count);
            show("got   ", action);
            show("wanted", step.wanted);
            return EXIT_FAILURE;
        }
    }
    printf("ok: %ld steps in %ld lives, every action exactly as recorded\n", STEPS, lives);
    return EXIT_SUCCESS;
}
"""

# The keywords of C and C++, the macros of usual headers, and the names that the records themselves use.
NO_FIELDS = """action alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t co_await
co_return co_yield compl complex concept const const_cast consteval constexpr constinit decltype default delete do double
dynamic_cast enum errno explicit export extern false far float friend goto i386 imaginary inline int interface linux long
math_errhandling mutable namespace near new noexcept noreturn not_eq nullptr operator or_eq private protected public
register reinterpret_cast requires restrict short signed sizeof small static static_assert static_cast stderr stdin stdout
struct switch template this thread_local throw true typedef typeid typename typeof typeof_unqual union unix unsigned using
virtual void volatile wchar_t xor xor_eq frame {}_action {}_block"""


class C(Braces):
    """A record that is no value goes by pointer, which is `const` unless something is changed through it."""

    key, title = "c", "C"
    remark = "/* {} */"
    naming = "{stem}_reset(&state, {member})"
    templates: ClassVar = {"{}.h": AGENT, "selftest.c": SELFTEST}
    taken = "state", "state_size", "reset", "act", "think", "drive", "view", "ORIGIN", "API", "LIBRARY"
    no_fields = NO_FIELDS.split()
    out_parameter, out_argument, out_target = "{} *{}", "&{}", "*{}"
    scalars: ClassVar = {**Braces.scalars, TEXT: "const char *"}
    raising = 'fprintf(stderr, "%s\\n", {});'
    library: ClassVar = {
        "abs": "fabs({})",
        "min": "fmin({}, {})",
        "max": "fmax({}, {})",
        "int": "(int){}",
        "float": "(double){}",
        "bool": "{}",
        "floor": "floor({})",
        "math.floor": "(int)floor({})",
        "math.sqrt": "sqrt({})",
        "math.pi": "3.141592653589793",
    }

    def __init__(self, program: Program, name: str) -> None:
        super().__init__(program, name)
        self.changed: set[str] = set()  # in the present function
        self.pointers: set[str] = set()

    def renamed(self, code: str) -> str:
        return re.sub(
            r"\b(agent|AGENT)(?=_)", lambda found: self.name if found[1].islower() else self.name.upper(), code
        )

    def spell(self, name: str) -> str:
        is_macro = name.isupper() and not isinstance(self.program.definitions.get(name), Table)
        return f"{self.name}_{name}".upper() if is_macro else f"{self.name}_{name}".lower()

    def variable(self, name: str) -> str:
        return name

    def reserved(self) -> Iterable[str]:
        return map(self.spell, self.taken)

    def text(self, text: str) -> str:
        """A question mark could begin a trigraph."""
        data = text.encode("utf-8", "backslashreplace")
        return '"' + re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], data).decode() + '"'

    def commented(self, lines: Lines, above: Sequence[str], beside: str) -> Lines:
        if len(above) < 2:
            return super().commented(lines, above, beside)
        block = [f"/* {above[0]}", *(f" * {line}".rstrip() for line in above[1:]), " */"]
        return block + super().commented(lines, [], beside)

    def enumeration(self, definition: Enumeration) -> Lines:
        (first, number), *others = definition.members.items()
        names = [self.spell(first) + f" = {number}" * bool(number), *(self.spell(name) for name, _ in others)]
        return wrapped(f"enum {{ {', '.join(names)} }};", WIDTH)

    def constant(self, definition: Constant) -> str:
        return f"#define {self.spell(definition.name)} {self.expression(definition.formula, Binding.ATOM)}"

    def table(self, definition: Table) -> str:
        return f"static const {self._declared(self.spell(definition.name), definition.type)}"

    def record(self, definition: Record) -> Lines:
        name, fields = self.spell(definition.name), definition.fields.values()
        lines = ["typedef struct {", *indented(self.fields(definition, self._field) or ["char unused;"]), f"}} {name};"]
        if definition.is_value and self._is_constructed(definition):  # C++ has no compound literals
            made, parameters = definition.name.lower(), [self._declared(each.name, each.type) for each in fields]
            body = [f"{name} {made} = {{{', '.join(definition.fields)}}};", f"return {made};"]
            lines += ["", f"static inline {name} {name}_of({', '.join(parameters)}) {{", *indented(body), "}"]
        return self.documented(lines, definition.above)

    def brackets(self, kind: Type) -> tuple[str, str]:
        return "{", "}"

    def joined(self, parts: Sequence[str], kind: Type) -> str:
        return super().joined(parts or ["0"], kind)

    def label(self, name: str, alone: bool) -> str:
        return f"/* {name} */ " * alone

    def heading(self, function: Function) -> str:
        self.changed, self.pointers = changed_by(function, self.program.definitions), set()
        return f"{self.spell('API') if function.public else 'static inline'} {self.signature(function)}".replace(
            "* ", "*"
        )

    def preamble(self, function: Function) -> Lines:
        used = {each.id for each in nodes_of(function.body) if isinstance(each, ast.Name)}
        return [f"(void){name};" for name in function.parameters if name not in used]

    def declare(self, name: str, kind: Type, value: ast.expr | None) -> tuple[str, str]:
        self.pointers.discard(name)
        if self._goes_by_pointer(kind) and isinstance(value, ast.Call) and ast.unparse(value.func) == kind.name:
            return self.type_name(kind), f"{name};\nmemset(&{name}, 0, sizeof {name})"
        if not self._goes_by_pointer(kind) or isinstance(value, ast.Call):
            return super().declare(name, kind, value)
        rest = f"*{name}" + (f" = {self.argument(value)}" if value else "")
        self.pointers.add(name)
        return "const " * (name not in self.changed) + self.type_name(kind), rest

    def for_each(self, name: str, items: ast.expr) -> str:
        first, count = self.expression(items), self._count(items)
        declared = " ".join(self.declare(name, self.type_of(items).element, None))
        return f"for ({declared} = {first}; {name} < {first} + {count}; {name}++)"

    def construct(self, record: Record, arguments: Sequence[str]) -> str:
        return f"{self.spell(record.name)}_of({', '.join(arguments)})"

    def field(self, owner: ast.expr, name: str) -> str:
        return self.expression(owner, Binding.ATOM) + ("->" if ast.unparse(owner) in self.pointers else ".") + name

    def argument(self, node: ast.expr) -> str:
        kind = self.type_of(node)
        is_place = self._goes_by_pointer(kind) and not kind.parts and ast.unparse(node) not in self.pointers
        return "&" * is_place + self.expression(node)

    def look(self, picture: ast.Attribute, block: str) -> str:
        return f"{self.expression(picture)}({self.field(picture.value, 'frame')}, {block})"

    def built_in(self, name: str, arguments: Sequence[ast.expr]) -> Phrase:
        if name == "len":
            return self._count(arguments[0]), Binding.ATOM
        if name not in ("abs", "min", "max") or any(self.type_of(each) != INT for each in arguments):
            return super().built_in(name, arguments)
        if name == "abs":
            return f"abs({self.expression(arguments[0])})", Binding.ATOM
        one, other = (self.expression(each, Binding.SUM) for each in arguments)
        return f"{one} {'<' if name == 'min' else '>'} {other} ? {one} : {other}", Binding.CHOICE

    def type_name(self, kind: Type) -> str:
        if kind.parts:
            return self.type_name(kind.element)
        return "void" if kind == NOTHING else self.scalars.get(kind) or self.spell(kind.name)

    def _count(self, items: ast.expr) -> str:
        assert isinstance(items, ast.Attribute)
        return self.field(items.value, f"n_{items.attr}")

    def _declared(self, name: str, kind: Type) -> str:
        if kind.parts:
            return self._declared(f"{name}[{self.expression(kind.size) if kind.size else ''}]", kind.element)
        return f"{self.type_name(kind)} {name}"

    def _field(self, field: Field) -> str:
        if field.type == PICTURE:
            note = f"handed to `{field.name}`: the pixels, if that is {self.spell('frame_mean')}"
            function = f"double (*{field.name})(const void *frame, {self.spell('Block')} block);"
            return f"{function}\nconst void *frame;  /* {note} */"
        if not field.type.parts or field.type.size:
            return self._declared(field.name, field.type) + ";"
        pointer = f"{self.type_name(field.type)} *{field.name};"
        return f"{pointer}\nint n_{field.name};" if self.program.record(field.type.element) else f"const {pointer}"

    def _goes_by_pointer(self, kind: Type) -> bool:
        record = self.program.record(kind)
        return not record.is_value if record else bool(kind.parts)

    def _is_constructed(self, record: Record) -> bool:
        bodies = [each.body for each in self.program.definitions.values() if isinstance(each, Function)]
        return any(isinstance(each, ast.Name) and each.id == record.name for body in bodies for each in nodes_of(body))
