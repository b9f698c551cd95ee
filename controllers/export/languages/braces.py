"""Statements and expressions, as C writes them. A language that differs says where."""

import ast
import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import ClassVar

from controllers.export.languages.language import INDENT, WIDTH, Language, Lines, camel_case, indented, wrapped
from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    PICTURE,
    TEXT,
    Function,
    Record,
    Type,
    comments_of,
)
from controllers.export.translation.inference import BUILT_INS, nodes_of, type_of
from controllers.export.translation.reading import Program


class Binding(IntEnum):
    """How tightly an expression holds together."""

    CHOICE, LOGIC, BITS, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(8)


Phrase = tuple[str, Binding]
PAIR = "first", "second"  # the parameters through which one is returned, where it takes those

OPERATORS: dict[type[ast.AST], Phrase] = {
    ast.Or: ("||", Binding.LOGIC),
    ast.And: ("&&", Binding.LOGIC),
    ast.BitAnd: ("&", Binding.BITS),
    ast.Eq: ("==", Binding.COMPARISON),
    ast.NotEq: ("!=", Binding.COMPARISON),
    ast.Is: ("==", Binding.COMPARISON),
    ast.IsNot: ("!=", Binding.COMPARISON),
    ast.Lt: ("<", Binding.COMPARISON),
    ast.LtE: ("<=", Binding.COMPARISON),
    ast.Gt: (">", Binding.COMPARISON),
    ast.GtE: (">=", Binding.COMPARISON),
    ast.Add: ("+", Binding.SUM),
    ast.Sub: ("-", Binding.SUM),
    ast.Mult: ("*", Binding.PRODUCT),
    ast.Div: ("/", Binding.PRODUCT),
    ast.FloorDiv: ("/", Binding.PRODUCT),
    ast.Mod: ("%", Binding.PRODUCT),
}


class Braces(Language):
    """By default it has typed variables, records that are objects, and pairs that come back through parameters."""

    remark, statement_end = "// {}", ";"
    # The formats of a parameter through which a value is returned: declared, passed and assigned to.
    out_parameter: ClassVar[str]
    out_argument: ClassVar[str]
    out_target: ClassVar[str] = "{}"
    library: ClassVar[Mapping[str, str]]  # each built-in function, and math.pi, as a format
    scalars: ClassVar[Mapping[Type, str]] = {INT: "int", FLOAT: "double", BOOL: "bool", TEXT: "string"}
    raising: ClassVar[str]  # the statement that reports an error, as a format
    shares_lines: ClassVar[bool] = True  # whether one statement can declare several variables

    def __init__(self, program: Program, name: str) -> None:
        super().__init__(program, name)
        self.variables: ChainMap[str, Type] = ChainMap()  # those in scope, block by block
        self.rest: list[ast.stmt] = []  # the statements that follow the present one in its block

    # What differs between these languages.

    def heading(self, function: Function) -> str:
        raise NotImplementedError

    def type_name(self, kind: Type) -> str:
        raise NotImplementedError

    def signature(self, function: Function) -> str:
        """The type that it returns, its name and its parameters, with those for any pair."""
        parameters = [" ".join(self.declare(name, kind, None)) for name, kind in function.parameters.items()]
        pair = zip(map(self.type_name, function.returns.parts), PAIR, strict=False)
        listed = ", ".join([*parameters, *(self.out_parameter.format(*each) for each in pair)])
        returns = self.type_name(NOTHING if function.returns.parts else function.returns)
        return f"{returns} {self.spell(function.name)}({listed})"

    def declare(self, name: str, kind: Type, value: ast.expr | None) -> tuple[str, str]:
        """The type of a new variable or a parameter, and the rest of its declaration."""
        return self.type_name(kind), self.variable(name) + (f" = {self.expression(value)}" if value else "")

    def for_each(self, name: str, items: ast.expr) -> str:
        raise NotImplementedError

    def construct(self, record: Record, arguments: Sequence[str]) -> str:
        return "new " + super().construct(record, arguments)

    def unpack(self, names: Sequence[str], kinds: Sequence[Type], call: ast.Call) -> Lines:
        """Declare variables, and set them to the pair that a function returns."""
        names = [self.variable(name) for name in names]
        groups = groupby(zip(names, kinds, strict=True), key=lambda pair: pair[1])
        lines = [f"{self.type_name(kind)} {', '.join(name for name, _ in group)};" for kind, group in groups]
        return [*lines, f"{self.expression(call)[:-1]}, {', '.join(map(self.out_argument.format, names))});"]

    def return_pair(self, first: str, second: str) -> Lines:
        """No `return` is needed at the end of a function."""
        one, other = map(self.out_target.format, PAIR)
        return [f"{one} = {first};", f"{other} = {second};", *["return;"] * (len(self.variables.maps) > 2)]

    def variable(self, name: str) -> str:
        return camel_case(name)

    def field(self, owner: ast.expr, name: str) -> str:
        return f"{self.expression(owner, Binding.ATOM)}.{self.member(name)}"

    def argument(self, node: ast.expr) -> str:
        return self.expression(node)

    def look(self, picture: ast.Attribute, block: str) -> str:
        return f"{self.expression(picture)}({block})"

    def built_in(self, name: str, arguments: Sequence[ast.expr]) -> Phrase:
        form = self.library[name]
        is_cast = form.startswith("(")
        parts = [self.expression(each, Binding.UNARY if form.endswith("{}") else Binding.CHOICE) for each in arguments]
        return form.format(*parts), Binding.UNARY if is_cast else Binding.ATOM

    def arithmetic(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> Phrase:
        if isinstance(operator, ast.Div) and not (self.is_float(left) or self.is_float(right)):
            left = _as_float(left)
        return self.binary(left, operator, right)

    def is_float(self, node: ast.expr) -> bool:
        return self.type_of(node) == FLOAT

    def symbol(self, operator: ast.AST) -> str:
        return OPERATORS[type(operator)][0]

    def documented(self, lines: Lines, doc: Sequence[str]) -> Lines:
        return self.commented(lines, doc, "")

    # Statements.

    def enter(self, function: Function) -> None:
        self.variables = ChainMap(dict(function.parameters))

    def function(self, definition: Function) -> Lines:
        self.enter(definition)
        heading, body = wrapped(self.heading(definition) + " {", WIDTH), self.block(definition.body)
        return self.documented([*heading, *indented(self.preamble(definition)), *body, "}"], definition.above)

    def preamble(self, function: Function) -> Lines:
        return []

    def block(self, statements: list[ast.stmt], **variables: Type) -> Lines:
        self.variables, lines = self.variables.new_child(variables), []
        for number, statement in enumerate(statements, 1):
            self.rest = statements[number:]
            lines += self.commented(self.statement(statement), *comments_of(statement))
        self.variables = self.variables.parents
        return indented(lines)

    def statement(self, node: ast.stmt) -> Lines:
        match node:
            case ast.If(test, body, orelse):
                lines = self._compound(f"if ({self.condition(test)})", body, not orelse)
                if len(orelse) == 1 and isinstance(orelse[0], ast.If):
                    first, *others = self.commented(self.statement(orelse[0]), [], comments_of(orelse[0])[1])
                    return [*lines[:-1], "} else " + first, *others]
                return [*lines[:-1], "} else {", *self.block(orelse), "}"] if orelse else lines
            case ast.While(test, body):
                return self._compound(f"while ({self.condition(test)})", body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*start, stop]), body):
                name = "n" if name == "_" else name
                kind, first = self.counter(name, start[0] if start else ast.Constant(0))
                limit = re.sub(r"< (.*) \+ 1$", r"<= \1", f"< {self.expression(stop, Binding.SUM)}")
                head = f"for ({kind} {first}; {self.variable(name)} {limit}; {self.variable(name)}++)"
                return self._compound(head, body, **{name: INT})
            case ast.For(ast.Name(name), items, body):
                return self._compound(self.for_each(name, items), body, **{name: self.type_of(items).element})
        return [part for line in self.simple(node) for part in wrapped(line, self._room())]

    def counter(self, name: str, start: ast.expr) -> tuple[str, str]:
        return self.declare(name, INT, start)

    def _compound(self, head: str, body: list[ast.stmt], brief: bool = True, /, **variables: Type) -> Lines:
        lines = self.block(body, **variables)
        is_plain = len(lines) == 1 and lines[0].endswith(";") and not isinstance(body[0], ast.If | ast.For | ast.While)
        if brief and is_plain and len(head + lines[0]) < self._room():
            return [f"{head} {lines[0].strip()}"]
        return [*wrapped(head + " {", self._room()), *lines, "}"]

    def simple(self, node: ast.stmt) -> Lines:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Call() as call):
                names = [re.sub("^_$", "unused", ast.unparse(each)) for each in targets]
                kinds = self.type_of(call).parts
                lines = self.unpack(names, kinds, call)
                self.variables.update(zip(names, kinds, strict=True))
                return lines
            case ast.Assign([ast.Tuple(targets)], value):
                return self._assign(_in_turn(list(zip(targets, _elements(value), strict=True))))
            case ast.Assign([target], value):
                return self._assign([(target, value)])
            case ast.AugAssign(target, ast.Add() | ast.Sub() as step, ast.Constant(1)) if self.type_of(target) == INT:
                return [f"{self.expression(target)}{self.symbol(step) * 2};"]
            case ast.AugAssign(target, operator, value):
                return [f"{self.expression(target)} {self.symbol(operator)}= {self.expression(value)};"]
            case ast.Return(ast.Tuple([first, second])):
                return self.return_pair(self.expression(first), self.expression(second))
            case ast.Return(value):
                return [f"return {self.expression(value)};" if value else "return;"]
            case ast.Expr(value):
                return [f"{self.expression(value)};"]
            case ast.Raise(ast.Call(args=[message])):
                return [self.raising.format(self.expression(message))]
            case ast.Break() | ast.Continue():
                return [f"{ast.unparse(node)};"]
        raise SyntaxError(f"not portable: {ast.unparse(node)}")

    def _assign(self, pairs: Sequence[tuple[ast.expr, ast.expr]]) -> Lines:
        """New variables of one type share a line."""
        lines: Lines = []
        last = None
        for target, value in pairs:
            if isinstance(target, ast.Name) and target.id not in self.variables:
                kind = self.type_of(value)
                written, rest = self.declare(target.id, kind, value)
                self.variables[target.id] = kind
                fits = self.shares_lines and written == last and len(lines[-1] + rest) + 2 <= self._room()
                lines.append(f"{lines.pop()[:-1]}, {rest};" if fits else f"{written} {rest};")
                last = written
            else:
                lines.append(f"{self.expression(target)} = {self.expression(value)};")
                last = None
        return "\n".join(lines).splitlines()

    def is_set_again(self, name: str) -> bool:
        return any(
            type(each) is ast.Name and each.id == name and type(each.ctx) is ast.Store for each in nodes_of(self.rest)
        )

    def _room(self) -> int:
        return WIDTH - len(INDENT) * (len(self.variables.maps) - 1)

    # Expressions.

    def type_of(self, node: ast.expr) -> Type:
        return type_of(node, self.variables, self.program.definitions)

    def expression(self, node: ast.expr, least: int = Binding.CHOICE) -> str:
        text, binding = self.phrase(node)
        return text if binding >= least else f"({text})"

    def condition(self, node: ast.expr, least: int = Binding.CHOICE) -> str:
        is_bool = self.type_of(node) == BOOL
        return self.expression(node if is_bool else ast.Compare(node, [ast.NotEq()], [ast.Constant(0)]), least)

    def binary(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> Phrase:
        binding = OPERATORS[type(operator)][1]
        first = self.expression(left, binding + (binding <= Binding.COMPARISON))
        return f"{first} {self.symbol(operator)} {self.expression(right, binding + 1)}", binding

    def scalar(self, value: float) -> str:
        return repr(value).lower()

    def phrase(self, node: ast.expr) -> Phrase:
        match node:
            case ast.Constant(int(value) | float(value)):
                return self.scalar(value), Binding.ATOM
            case ast.Constant(str(text)):
                return self.text(text), Binding.ATOM
            case ast.Name(name):
                return self.variable(name) if name.islower() else self.spell(name), Binding.ATOM
            case ast.Attribute(ast.Name("math")):
                return self.library[ast.unparse(node)], Binding.ATOM
            case ast.Attribute(owner, name):
                return self.field(owner, name), Binding.ATOM
            case ast.Subscript(array, index):
                return f"{self.expression(array, Binding.ATOM)}[{self.expression(index)}]", Binding.ATOM
            case ast.UnaryOp(ast.Not(), operand):
                return "!" + self.condition(operand, Binding.UNARY), Binding.UNARY
            case ast.UnaryOp(ast.USub(), operand):
                return "-" + self.expression(operand, Binding.ATOM), Binding.UNARY
            case ast.BinOp(left, operator, right):
                return self.arithmetic(left, operator, right)
            case ast.BoolOp(operator, terms):
                texts = [self.condition(each, Binding.BITS) for each in terms]
                return f" {self.symbol(operator)} ".join(texts), Binding.LOGIC
            case ast.Compare(first, operators, others):
                pairs = zip(pairwise([first, *others]), operators, strict=True)
                texts = [self.binary(left, operator, right)[0] for (left, right), operator in pairs]
                return f" {self.symbol(ast.And())} ".join(texts), Binding.LOGIC if texts[1:] else Binding.COMPARISON
            case ast.IfExp(test, body, orelse):
                condition, chosen = self.condition(test, Binding.LOGIC), self.expression(body, Binding.LOGIC)
                return f"{condition} ? {chosen} : {self.expression(orelse)}", Binding.CHOICE
            case ast.Call(called, arguments):
                return self._call(called, arguments)
        raise SyntaxError(f"not portable: {ast.unparse(node)}")

    def _call(self, called: ast.expr, arguments: list[ast.expr]) -> Phrase:
        name = ast.unparse(called)
        if name in BUILT_INS:
            return self.built_in(name, arguments)
        texts, found = [self.argument(each) for each in arguments], self.program.definitions.get(name)
        if isinstance(called, ast.Attribute) and self.type_of(called) == PICTURE:
            return self.look(called, *texts), Binding.ATOM
        if isinstance(found, Record):
            defaults = [self.expression(each.default) for each in found.fields.values() if each.default]
            missing = len(found.fields) - len(texts) if found.frozen else 0
            return self.construct(found, texts + defaults[len(defaults) - missing :]), Binding.ATOM
        return f"{self.spell(name)}({', '.join(texts)})", Binding.ATOM


def _as_float(node: ast.expr) -> ast.expr:
    match node:
        case ast.Constant(int(value)):
            return ast.Constant(float(value))
        case ast.UnaryOp(operator, operand):
            return ast.UnaryOp(operator, _as_float(operand))
    return ast.Call(ast.Name("float"), [node], [])


def _elements(pair: ast.expr) -> list[ast.expr]:
    if isinstance(pair, ast.IfExp):
        return [ast.IfExp(pair.test, *both) for both in zip(_elements(pair.body), _elements(pair.orelse), strict=True)]
    assert isinstance(pair, ast.Tuple)
    return pair.elts


def _in_turn(pairs: list[tuple[ast.expr, ast.expr]]) -> list[tuple[ast.expr, ast.expr]]:
    """Make assignments that happen at once into some that can happen one after another."""
    now: list[tuple[ast.expr, ast.expr]] = []
    later: list[tuple[ast.expr, ast.expr]] = []
    for number, (target, value) in enumerate(pairs, 1):
        read = {
            ast.unparse(node) for _, each in pairs[number:] for node in ast.walk(each) if isinstance(node, ast.expr)
        }
        if ast.unparse(target) in read:
            spare = ast.Name("next_" + ast.unparse(target).rpartition(".")[2])
            now.append((spare, value))
            later.append((target, spare))
        else:
            now.append((target, value))
    return now + later
