"""Portable Python: the part of Python that every language of an export can say just as plainly.

A module of it is real Python, which ruff and mypy check, but it is only ever read. It may hold:

- Constants, `A, B = range(2)`, and `NAME = given(type)` for what each export supplies. An `if` on constants is decided
  at once, anywhere, and all that is then unused is left out. `__all__` names what a game may use.
- Records. A frozen dataclass is a value. A plain class begins as zeros, and is changed in place.
- Arrays of a fixed size, `Annotated[list[float], SIZE]`, as fields. A field `list[Record]` is a list that a game owns.
- Annotated functions, with assignment, `if`, `while`, and `for` over a `range` or a game's list. A variable belongs to
  the block that first sets it. A function may return a pair, which is unpacked at once.
- `for place in each(NAMES)`, over a given tuple of names: as a statement, in a record, or as a starred argument.
  It is written out once for each name, with `place` as the name's number and any field `own` as the name.
- `raise ValueError(message)`, with text from a constant, as the last thing that a function does. A language that has no
  exceptions prints the message.
- Arithmetic, and the `BUILT_INS` of `inference.py`. `%` and `//` are for whole numbers that are not negative.

Names that it imports are followed to their modules. Docstrings and comments are carried over.

`reading` gathers `definitions` from such modules, after `folding`, and `inference` gives their expressions' types.
"""

from typing import TypeVar

T = TypeVar("T")


def given(kind: type[T]) -> T:
    """Declare a constant whose value comes with each export."""
    return kind()


def each(names: tuple[str, ...]) -> range:
    """Have what loops over this written out once for each name."""
    return range(len(names))
