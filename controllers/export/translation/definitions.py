"""What a portable program is made of."""

import ast
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Type:
    name: str  # a scalar's or a record's; or "array", "pair" or "Picture"
    parts: tuple["Type", ...] = ()  # an array's element, or a pair's two
    size: ast.expr | None = field(default=None, compare=False)  # of an array, if that is fixed

    @property
    def element(self) -> "Type":
        return self.parts[0]


INT, FLOAT, BOOL, TEXT, NOTHING, PICTURE = map(Type, ("int", "float", "bool", "str", "None", "Picture"))
SCALARS = INT, FLOAT, BOOL


class Noted(NamedTuple):
    """A row of a table, with a comment."""

    value: Any
    note: str


@dataclass(kw_only=True)
class Definition:
    name: str
    above: list[str] = field(default_factory=list)  # the lines of its docstring, or of a comment
    beside: str = ""
    public: bool = False

    @property
    def notes(self) -> list[str]:
        """All of its comments."""
        return [*self.above, self.beside] if self.beside else self.above


@dataclass(kw_only=True)
class Constant(Definition):
    type: Type
    formula: ast.expr


@dataclass(kw_only=True)
class Enumeration(Definition):
    members: dict[str, int]


@dataclass(kw_only=True)
class Table(Definition):
    """Its data is numbers, lists, dictionaries for records, the names of constants, and any of those `Noted`."""

    type: Type
    data: Any


@dataclass(kw_only=True)
class Field(Definition):
    type: Type
    default: ast.expr | None


@dataclass(kw_only=True)
class Record(Definition):
    fields: dict[str, Field]
    frozen: bool

    @property
    def is_value(self) -> bool:
        """Whether it is small enough to be copied about."""
        return self.frozen and all(each.type.name != "array" for each in self.fields.values())


@dataclass(kw_only=True)
class Function(Definition):
    parameters: dict[str, Type]
    returns: Type
    body: list[ast.stmt]


def comments_of(statement: ast.AST) -> tuple[list[str], str]:
    """The lines of comment above a statement, and the one beside it."""
    return getattr(statement, "comments", ([], ""))
