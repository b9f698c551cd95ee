"""Gather what some names need from portable modules, with an export's own constants filled in."""

import ast
import importlib
import inspect
import io
import math
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import Any

from controllers.export.translation.definitions import (
    FLOAT,
    INT,
    NOTHING,
    TEXT,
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
from controllers.export.translation.folding import ConstantFolder
from controllers.export.translation.inference import BUILT_INS

ORDER = Enumeration, Constant, Record, Table, Function  # in which a section's definitions are written
PYTHONS_OWN = "math", "range", "str", "ValueError"


class Program:
    """Each definition comes after all that it uses. All the modules share one space of names."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = given
        self.definitions: dict[str, Definition] = {}  # an enumeration is here under each member's name
        self._homes: dict[str, str] = {}
        self._modules: dict[str, dict[str, ast.stmt]] = {}
        self._new: list[Definition] = []

    def need(self, module: ModuleType, *names: str, public: bool = False) -> None:
        for name in names:
            self._define(module.__name__, name)
            self.definitions[name].public |= public

    def publish(self, module: ModuleType) -> None:
        """Add all that a module offers to a game."""
        self.need(module, *ast.literal_eval(_value(self._statements(module.__name__)["__all__"])), public=True)

    def enumerate(self, names: Iterable[str], first: int, comment: str) -> None:
        """Add public constants that no module could know the names of."""
        if members := {name: number for number, name in enumerate(names, first)}:
            self._add(Enumeration(name=next(iter(members)), members=members, above=[comment], public=True))

    def tabulate(self, module: ModuleType, name: str, annotation: str, data: Any, comment: str) -> None:
        """Add a table of a type that a module defines."""
        kind = self._type(module.__name__, ast.parse(annotation, mode="eval").body)
        self._add(Table(name=name, type=kind, data=data, above=[comment]))

    def section(self) -> list[Definition]:
        """Return all that has been added since the last section."""
        new, self._new = self._new, []
        return sorted(new, key=lambda each: ORDER.index(type(each)))

    def record(self, kind: Type) -> Record | None:
        found = self.definitions.get(kind.name)
        return found if isinstance(found, Record) else None

    def _add(self, definition: Definition) -> None:
        names = definition.members if isinstance(definition, Enumeration) else [definition.name]
        self.definitions |= dict.fromkeys(names, definition)
        self._new.append(definition)

    def _define(self, module: str, name: str) -> None:
        module, statement = self._find(module, name)
        if self._homes.setdefault(name, module) != module:
            raise NameError(f"{name} is defined in both {self._homes[name]} and {module}")
        if name in self.definitions:
            return
        definition: Definition
        if isinstance(statement, ast.FunctionDef):
            definition = self._function(module, statement)
        elif isinstance(statement, ast.ClassDef):
            definition = self._record(module, statement)
        else:
            definition = self._constant(module, name, statement)
            definition.above, definition.beside = comments_of(statement)
        self._add(definition)

    def _function(self, module: str, node: ast.FunctionDef) -> Function:
        above, body = self._contents(module, node)
        parameters = {each.arg: self._type(module, each.annotation) for each in node.args.args}
        returns = self._type(module, node.returns)
        self._define_used(module, body, parameters)
        return Function(name=node.name, above=above, parameters=parameters, returns=returns, body=body)

    def _record(self, module: str, node: ast.ClassDef) -> Record:
        (doc, body), fields = self._contents(module, node), {}
        for each in body:
            assert isinstance(each, ast.AnnAssign)
            name, kind = ast.unparse(each.target), self._type(module, each.annotation)
            above, beside = comments_of(each)
            fields[name] = Field(name=name, type=kind, default=each.value, above=above, beside=beside)
        frozen = any("frozen" in ast.unparse(each) for each in node.decorator_list)
        return Record(name=node.name, above=doc, fields=fields, frozen=frozen)

    def _constant(self, module: str, name: str, statement: ast.stmt) -> Definition:
        formula, value = _formula(statement, name), self._value_of(module, name)
        if _calls(formula, "range"):
            members = {each: self._value_of(module, each) for each in _names_of(statement)}
            return Enumeration(name=name, members=members)
        if isinstance(statement, ast.AnnAssign):
            return Table(name=name, type=self._type(module, statement.annotation), data=value)
        if _calls(formula, "given"):
            formula = ast.parse(repr(value), mode="eval").body
        formula = self._folder(module).visit(formula)
        self._define_used(module, [formula])
        kind = TEXT if isinstance(value, str) else INT if isinstance(value, int) else FLOAT
        return Constant(name=name, type=kind, formula=formula)

    def _type(self, module: str, annotation: ast.expr | None) -> Type:
        match annotation:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([array, size])):
                self._define_used(module, [size])
                return Type("array", self._type(module, array).parts, size)
            case ast.Subscript(ast.Name("list"), element):
                return Type("array", (self._type(module, element),))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple(parts)):
                return Type("pair", tuple(self._type(module, part) for part in parts))
            case ast.Name("Picture"):
                self._define(module, "Block")
                return Type("Picture")
            case ast.Name(name):
                self._define_used(module, [annotation])
                return Type(name)
        return NOTHING

    def _contents(self, module: str, node: ast.FunctionDef | ast.ClassDef) -> tuple[list[str], list[ast.stmt]]:
        """The lines of a docstring, and the statements after it that apply."""
        doc = ast.get_docstring(node)
        return (doc or "").splitlines(), self._folder(module).block(node.body[bool(doc) :])

    def _define_used(self, module: str, nodes: Iterable[ast.AST], local: Iterable[str] = ()) -> None:
        names = [each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]
        skipped = {*local, *BUILT_INS, *PYTHONS_OWN, *(each.id for each in names if type(each.ctx) is ast.Store)}
        for each in names:
            if each.id not in skipped:
                self._define(module, each.id)

    def _value_of(self, module: str, name: str) -> Any:
        module, statement = self._find(module, name)
        formula = _formula(statement, name)
        if _calls(formula, "given"):
            value = self.given[name]
            return value if isinstance(statement, ast.AnnAssign) else type(_imported(module, name))(value)
        if _calls(formula, "range"):
            return _imported(module, name)
        used = {each.id for each in ast.walk(formula) if isinstance(each, ast.Name) and each.id.isupper()}
        return eval(ast.unparse(formula), {"math": math} | {each: self._value_of(module, each) for each in used})

    def _folder(self, module: str) -> ConstantFolder:
        return ConstantFolder(lambda name: self._value_of(module, name))

    def _find(self, module: str, name: str) -> tuple[str, ast.stmt]:
        """The module that defines a name, and the statement with which it does."""
        statement = self._statements(module)[name]
        if isinstance(statement, ast.ImportFrom):
            return self._find(str(statement.module), name)
        return module, statement

    def _statements(self, module: str) -> dict[str, ast.stmt]:
        """The statement that defines each of a module's names. `__all__` may be added to under conditions."""
        if module not in self._modules:
            found = self._modules[module] = {}
            for statement in _parse(module):
                for each in self._folder(module).block([statement]) if isinstance(statement, ast.If) else [statement]:
                    if isinstance(each, ast.AugAssign):
                        vars(_value(found["__all__"]))["elts"] += vars(each.value)["elts"]
                    found |= dict.fromkeys(_names_of(each), each)
        return self._modules[module]


def _imported(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _parse(module: str) -> list[ast.stmt]:
    """A fresh copy of a module's statements, each with its comments."""
    source, alone, trailing = _source(module)
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            first = node.lineno
            while first - 1 in alone:
                first -= 1
            vars(node)["comments"] = [alone[line] for line in range(first, node.lineno)], trailing.get(node.lineno, "")
    return tree.body


@cache
def _source(module: str) -> tuple[str, dict[int, str], dict[int, str]]:
    """A module's text, and by their lines, the comments that stand alone and those that follow code."""
    source = inspect.getsource(importlib.import_module(module))
    alone, trailing = {}, {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            if token.line.lstrip().startswith("#"):
                alone[token.start[0]] = token.string[2:]
            else:
                trailing[token.start[0]] = token.string[2:]
    return source, alone, trailing


def _names_of(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.ImportFrom(names=names):
            yield from (each.name for each in names)
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            yield from (each.id for each in ast.walk(target) if isinstance(each, ast.Name))


def _value(statement: ast.stmt) -> ast.expr:
    return vars(statement)["value"]


def _formula(statement: ast.stmt, name: str) -> ast.expr:
    """Of a statement that may define several constants."""
    value = _value(statement)
    return value.elts[list(_names_of(statement)).index(name)] if isinstance(value, ast.Tuple) else value


def _calls(node: ast.expr, function: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == function
