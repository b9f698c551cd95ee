"""Decide every condition that depends on constants alone, so that an export holds only the code that it runs."""

import ast
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from controllers.export.translation.definitions import comments_of


class ConstantFolder(ast.NodeTransformer):
    def __init__(self, value_of: Callable[[str], Any]) -> None:
        self.value_of = value_of

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for statement in statements:
            folded = self.visit(statement)
            kept += folded if isinstance(folded, list) else [folded]
            if kept and isinstance(kept[-1], ast.Return | ast.Continue | ast.Break):
                break
        return kept

    def visit_If(self, node: ast.If) -> ast.If | list[ast.stmt]:
        node.test = self._condition(node.test)
        if not isinstance(node.test, ast.Constant):
            node.body, node.orelse = self.block(node.body), self.block(node.orelse)
            return node
        chosen = self.block(node.body if node.test.value else node.orelse)
        if chosen and node.test.value:
            (above, beside), (own_above, own_beside) = comments_of(node), comments_of(chosen[0])
            vars(chosen[0])["comments"] = above + own_above, own_beside or beside
        return chosen

    def visit_For(self, node: ast.For) -> ast.For | list[ast.stmt]:
        if _is_each(node.iter):
            return self.block([*self._unrolled(node, node.body)])
        node.iter, node.body = self.visit(node.iter), self.block(node.body)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.args:
            case [*others, ast.Starred(ast.GeneratorExp(element, [loop]))] if _is_each(loop.iter):
                node.args = [*others, *self._unrolled(loop, [element])]
        return self.generic_visit(node)

    def visit_While(self, node: ast.While) -> ast.While:
        node.test, node.body = self.visit(node.test), self.block(node.body)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        node.test, node.body, node.orelse = self._condition(node.test), self.visit(node.body), self.visit(node.orelse)
        if isinstance(node.test, ast.Constant):
            return node.body if node.test.value else node.orelse
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        decisive, terms = isinstance(node.op, ast.Or), [self._condition(each) for each in node.values]
        if any(isinstance(each, ast.Constant) and each.value == decisive for each in terms):
            return ast.Constant(decisive)
        terms = [each for each in terms if not isinstance(each, ast.Constant)] or [ast.Constant(not decisive)]
        return ast.BoolOp(node.op, terms) if len(terms) > 1 else terms[0]

    def _unrolled(self, loop: ast.For | ast.comprehension, parts: list[Any]) -> Iterator[Any]:
        assert isinstance(loop.iter, ast.Call)
        for place, name in enumerate(self.value_of(ast.unparse(loop.iter.args[0]))):
            yield from map(_Substitution(ast.unparse(loop.target), place, name).visit, deepcopy(parts))

    def _condition(self, node: ast.expr) -> ast.expr:
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        if not all(name.isupper() for name in names):
            return self.visit(node)
        return ast.Constant(bool(eval(ast.unparse(node), {name: self.value_of(name) for name in names})))


class _Substitution(ast.NodeTransformer):
    """Makes one turn of a loop over `each`."""

    def __init__(self, counter: str, place: int, name: str) -> None:
        self.counter, self.place, self.name = counter, place, name

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id == self.counter:
            return ast.Constant(self.place)
        return ast.Name(self.name, node.ctx) if node.id == "own" else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return ast.Attribute(self.visit(node.value), self.name if node.attr == "own" else node.attr, node.ctx)


def _is_each(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "each"
