"""The types of expressions, and what a function changes."""

import ast
from collections.abc import Mapping

from controllers.export.translation.definitions import (
    BOOL,
    FLOAT,
    INT,
    Constant,
    Definition,
    Function,
    Record,
    Table,
    Type,
)

# What each gives; None for the widest of its arguments. `floor` is the kernels' own.
BUILT_INS = {
    "abs": None,
    "min": None,
    "max": None,
    "int": INT,
    "float": FLOAT,
    "len": INT,  # of a game's list
    "bool": BOOL,
    "floor": FLOAT,
    "math.floor": INT,
    "math.sqrt": FLOAT,
}

Definitions = Mapping[str, Definition]


def type_of(node: ast.expr, variables: Mapping[str, Type], definitions: Definitions) -> Type:
    def of(part: ast.expr) -> Type:
        return type_of(part, variables, definitions)

    def widest(*parts: ast.expr) -> Type:
        return FLOAT if FLOAT in map(of, parts) else of(parts[0])

    match node:
        case ast.Constant(value):
            return Type(type(value).__name__)
        case ast.Name(name):
            found = definitions.get(name)
            return variables.get(name) or (found.type if isinstance(found, Constant | Table) else INT)
        case ast.Attribute(ast.Name("math")) | ast.BinOp(op=ast.Div()):
            return FLOAT
        case ast.Attribute(owner, name):
            record = definitions[of(owner).name]
            assert isinstance(record, Record)
            return record.fields[name].type
        case ast.Subscript(array):
            return of(array).element
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return BOOL
        case ast.UnaryOp(operand=operand):
            return of(operand)
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return widest(one, other)
        case ast.Tuple(parts):
            return Type("pair", tuple(map(of, parts)))
        case ast.Call(called, arguments):
            name = ast.unparse(called)
            if name in BUILT_INS:
                return BUILT_INS[name] or widest(*arguments)
            found = definitions.get(name)
            return found.returns if isinstance(found, Function) else Type(name) if found else FLOAT  # a picture's mean
    raise SyntaxError(f"not portable: {ast.unparse(node)}")


def nodes_of(statements: list[ast.stmt]) -> list[ast.AST]:
    return [node for statement in statements for node in ast.walk(statement)]


def changed_by(function: Function, definitions: Definitions) -> set[str]:
    """The parameters and variables through which a function changes a record or an array."""
    changed, nodes = set(), nodes_of(function.body)
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            changed.add(_root(node))
        elif isinstance(node, ast.Call) and isinstance(called := definitions.get(ast.unparse(node.func)), Function):
            theirs = changed_by(called, definitions)
            changed |= {_root(each) for each, name in zip(node.args, called.parameters, strict=True) if name in theirs}
    for node in reversed(nodes):
        match node:
            case ast.Assign([ast.Name(alias)], source) | ast.For(ast.Name(alias), source) if alias in changed:
                changed.add(_root(source))
            case ast.Assign([ast.Tuple(aliases)], ast.Tuple(sources)):
                pairs = zip(map(ast.unparse, aliases), sources, strict=True)
                changed |= {_root(each) for name, each in pairs if name in changed}
    return changed


def _root(node: ast.expr) -> str:
    return _root(node.value) if isinstance(node, ast.Attribute | ast.Subscript) else ast.unparse(node)
