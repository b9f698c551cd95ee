"""What a language must supply, and the layout of comments and tables, which all of them share."""

import json
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar

from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    SCALARS,
    Constant,
    Definition,
    Enumeration,
    Field,
    Function,
    Noted,
    Record,
    Table,
    Type,
)
from controllers.export.translation.reading import Program

WIDTH = 116
INDENT = "    "
IN_ASCII = str.maketrans({"≥": ">=", "≤": "<=", "×": "x", "±": " +/- ", "°": ""})

KINDS = {INT: int, FLOAT: float, BOOL: bool}

Lines = list[str]


class Language:
    """Writes a program's definitions. Its templates put those in a file, round the agent that a game calls."""

    key: ClassVar[str]  # as `--to` gives it
    title: ClassVar[str]
    remark: ClassVar[str]  # a comment of one line, as a format
    naming: ClassVar[str]  # how a game makes the {member} of a roster, in an export with this {stem}
    defaults_member: ClassVar[bool] = False  # whether a game may leave the member out
    # Each file's template by its name, in which {} stands for the export's: the agent, its test, and any others.
    templates: ClassVar[Mapping[str, str]]
    taken: ClassVar[Sequence[str]]  # the names that the templates use, and so no definition may have
    no_fields: ClassVar[Sequence[str]]  # the names that no field may have, in which {} stands for the export's
    zeros: ClassVar[Mapping[Type, str]]  # the first value of a field of each plain type, where one must be given
    statement_end: ClassVar[str] = ""

    def __init__(self, program: Program, name: str) -> None:
        self.program, self.name = program, name

    @classmethod
    def stem(cls, name: str) -> str:
        """The export's name, as it begins that of a file."""
        return name

    def spell(self, name: str) -> str:
        """A definition's name, as it is written in this language."""
        return name

    @classmethod
    def member(cls, name: str) -> str:
        """The same for a field's."""
        return name

    @classmethod
    def own_fields(cls, names: Iterable[str], others: Iterable[str], export: str) -> dict[str, str]:
        """The field for each of a world's senses or actions: its name, after `own_` if that is taken."""
        taken, fields = {*map(cls.member, [*others, *(name.format(export) for name in cls.no_fields)])}, {}
        for name in names:
            fields[name] = name
            while cls.member(fields[name]) in taken:
                fields[name] = f"own_{fields[name]}"
            taken.add(cls.member(fields[name]))
        return fields

    def each(self, fields: Iterable[str], form: str, between: str = ", ") -> str:
        """For templates: a format, filled in with the name of each field in turn."""
        return between.join(form.format(self.member(name)) for name in fields)

    def renamed(self, code: str) -> str:
        """Code that was written for an export called `agent`, made to suit this one's name."""
        return code

    def reserved(self) -> Iterable[str]:
        """The `taken` names, as this export has them."""
        return self.taken

    def clashes(self) -> list[str]:
        """The names that two things would have."""
        names = Counter([*map(self.spell, self.program.definitions), *self.reserved()])
        return [name for name, count in names.items() if count > 1]

    def text(self, text: str) -> str:
        """A literal, in ASCII."""
        return json.dumps(text)

    def enumeration(self, definition: Enumeration) -> Lines:
        """Its comments are added by `write`, as are those of constants and tables."""
        raise NotImplementedError

    def constant(self, definition: Constant) -> str:
        raise NotImplementedError

    def table(self, definition: Table) -> str:
        """Its declaration, up to the = that comes before its data."""
        raise NotImplementedError

    def record(self, definition: Record) -> Lines:
        raise NotImplementedError

    def function(self, definition: Function) -> Lines:
        raise NotImplementedError

    def brackets(self, kind: Type) -> tuple[str, str]:
        """What opens and closes an array or a record in a table."""
        raise NotImplementedError

    def label(self, name: str, alone: bool) -> str:
        """What comes before a field's value in a table, on a line of its own or not."""
        raise NotImplementedError

    def construct(self, record: Record, arguments: Sequence[str]) -> str:
        return f"{self.spell(record.name)}({', '.join(arguments)})"

    def zero_array(self, kind: Type) -> str:
        raise NotImplementedError

    def zero(self, kind: Type) -> str:
        """The value with which a field begins."""
        if record := self.program.record(kind):
            return self.construct(record, [self.zero(each.type) for each in record.fields.values() if record.frozen])
        return self.zero_array(kind) if kind.parts else self.zeros[kind]

    def scalar(self, value: float) -> str:
        return repr(value)

    def gap(self, one: Definition, other: Definition) -> int:
        """The blank lines between two definitions."""
        return int(not (isinstance(one, Constant) and isinstance(other, Constant)) or bool(other.above))

    def write(self, definitions: Sequence[Definition]) -> str:
        lines = self._definition(definitions[0])
        for before, each in pairwise(definitions):
            lines += [""] * self.gap(before, each) + self._definition(each)
        return "\n".join(lines)

    def _definition(self, definition: Definition) -> Lines:
        match definition:
            case Record():
                return self.record(definition)
            case Function():
                return self.function(definition)
            case Enumeration():
                lines = self.enumeration(definition)
            case Constant():
                lines = [self.constant(definition)]
            case Table():
                lines = self.data(definition.data, definition.type, f"{self.table(definition)} = ", self.statement_end)
        return self.commented(lines, definition.above, definition.beside)

    def fields(self, record: Record, declare: Callable[[Field], str]) -> Lines:
        """The declaration of each field, with its comments."""
        declared = ((declare(each).splitlines(), each.above, each.beside) for each in record.fields.values())
        return [line for parts in declared for line in self.commented(*parts)]

    def commented(self, lines: Lines, above: Sequence[str], beside: str) -> Lines:
        """A comment that would not fit beside the first line goes above it."""
        if beside and len(lines[0]) + len(beside) > WIDTH - 12:
            above, beside = [*above, beside[0].upper() + beside[1:] + "."], ""
        first = f"{lines[0]}  {self.remark.format(beside)}" if beside else lines[0]
        return [*(self.remark.format(line).rstrip() for line in above), first, *lines[1:]]

    def data(self, value: Any, kind: Type, before: str, after: str, room: int = WIDTH) -> Lines:
        """A table or a part of one: on one line if it fits there, and otherwise a line for each part."""
        if isinstance(value, Noted):
            return self.commented(self.data(value.value, kind, before, after, room), [], value.note.translate(IN_ASCII))
        line = self._on_one_line(value, kind)
        if line is not None and (kind in SCALARS or len(before + line + after) <= room):
            return [before + line + after]
        (opening, closing), room = self.brackets(kind), room - len(INDENT)
        if line is not None and kind.parts and kind.element in SCALARS:
            words = " ".join(f"{self._on_one_line(each, kind.element)}," for each in value)
            rows = textwrap.wrap(words, room, break_on_hyphens=False)
        else:
            parts = self._parts(value, kind, alone=True)
            rows = []
            for number, (label, each, its_kind) in enumerate(parts, 1):
                rows += self.data(each, its_kind, label, self.comma(closing, number == len(parts)), room)
        return [(before + opening).rstrip(), *indented(rows), closing.lstrip(", ") + after]

    def comma(self, closing: str, last: bool) -> str:
        return ","

    def _on_one_line(self, value: Any, kind: Type) -> str | None:
        """None if it holds a comment."""
        if isinstance(value, Noted):
            return None
        if kind in SCALARS:
            return self.spell(value) if isinstance(value, str) else self.scalar(KINDS[kind](value))
        parts = []
        for label, each, its_kind in self._parts(value, kind, alone=False):
            if (text := self._on_one_line(each, its_kind)) is None:
                return None
            parts.append(label + text)
        return self.joined(parts, kind)

    def joined(self, parts: Sequence[str], kind: Type) -> str:
        opening, closing = self.brackets(kind)
        return opening + ", ".join(parts) + closing

    def _parts(self, value: Any, kind: Type, alone: bool) -> list[tuple[str, Any, Type]]:
        if record := self.program.record(kind):
            return [(self.label(name, alone), value[name], each.type) for name, each in record.fields.items()]
        return [("", each, kind.element) for each in value]


def indented(lines: Iterable[str]) -> Lines:
    return [INDENT + line if line else "" for line in lines]


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_")) if name.isupper() or name.islower() else name


def camel_case(name: str) -> str:
    return name[0] + pascal_case(name)[1:]


def wrapped(line: str, room: int) -> Lines:
    """Break a long line where it is least nested: after a comma, or before the loosest operator."""
    if len(line) <= room:
        return [line]
    depth, breaks = 0, []
    for at, letter in enumerate(line[:room]):
        depth += (letter in "([") - (letter in ")]")
        ranks = [line.startswith(f" {sign} ", at) for sign in ("+", "&&", "||", "?")] + [line.startswith(", ", at - 1)]
        if at > room // 3 and any(ranks):
            breaks.append((-depth, ranks.index(True), at))
    if not breaks:
        return [line]
    at = max(breaks)[2]
    first, *rest = wrapped(line[at + 1 :], room - len(INDENT))
    return [line[:at], INDENT + first, *rest]
