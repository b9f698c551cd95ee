"""The way through numba's compiler for `@compiled`: code that gives Python's result, or stops at the line.

numba checks indices and divisions when asked. For all else it makes up a value: NaN for `sqrt(-1)`, 0 for `2 ** -1` or
a name that was never set, and the low bits of a whole number that has overflowed.
"""

import math
import operator
from collections.abc import Iterator
from functools import reduce
from typing import Any

import numba
from numba import types
from numba.core import analysis, cgutils, compiler, errors, ir, ir_utils, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass

from gridvision.jit.records import FRACTION

TOO_LARGE = "a whole number has passed ±2**63, the limit of compiled code. Use a float, or np.uint64 to wrap round."
NO_RESULT = "this calculation has no finite result."
NOT_FINITE = "a number that is not finite, or is beyond ±2**63, cannot be made a whole number."
NEGATIVE_POWER = "a whole number to a negative power is a fraction. Make it a float first, as in 2.0 ** -n."
BAD_SHIFT = "compiled code can shift a whole number by 0 to 63 places."
INVERTED_TRUTH = "~ of True or False is -2 or -1 in Python. Use `not` instead."

_OVERFLOWS = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_ROUNDERS = (int, round, math.floor, math.ceil, math.trunc)


class _CheckedLowering(lowering.Lower):
    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op in ("binop", "inplace_binop"):
            return self._operation(result, expression)
        if expression.op == "call":
            return self._call(result, expression)
        inverts = expression.op == "unary" and expression.fn is operator.invert
        if inverts and isinstance(self.typeof(expression.value.name), types.Boolean):
            raise errors.TypingError(INVERTED_TRUTH, self.loc)
        return super().lower_expr(result, expression)

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            owner = self.typeof(statement.target.name)
            if isinstance(owner, types.NestedArray):
                self._check_store(statement.value, owner.dtype)
            elif isinstance(owner, types.Record):
                self._check_store(statement.value, self.fndesc.calltypes[statement].args[-1])
        super().lower_inst(statement)

    def _operation(self, result: Any, expression: Any) -> Any:
        function = expression.fn if expression.op == "binop" else expression.immutable_fn
        kind, operands = self.fndesc.calltypes[expression].return_type, (expression.lhs, expression.rhs)
        if kind == types.int64 and all(map(self._is_number, operands)):
            self._check_whole(function, *(self._cast_var(each, kind) for each in operands))
        value = super().lower_expr(result, expression)
        if function is operator.pow and kind == result == types.float64:
            self._check_real(value, operands)
        return value

    def _call(self, result: Any, expression: Any) -> Any:
        function, kind = getattr(self.typeof(expression.func.name), "typing_key", None), types.unliteral(result)
        given = expression.args
        if not (given and all(map(self._is_number, given))):
            return super().lower_expr(result, expression)
        if function in _ROUNDERS and isinstance(self.typeof(given[0].name), types.Float) and len(given) == 1:
            real = self._cast_var(given[0], types.float64)
            self._stop_unless(self._is_within(real, 2.0**63), ValueError, NOT_FINITE)
        if function is pow and self.fndesc.calltypes[expression].return_type == types.int64:
            self._check_whole(operator.pow, *(self._cast_var(each, types.int64) for each in given))
        value = super().lower_expr(result, expression)
        if kind == types.float64 and (function is pow or getattr(function, "__module__", "") == "math"):
            self._check_real(value, given)
        return value

    def _check_whole(self, function: Any, left: Any, right: Any) -> None:
        builder, whole = self.builder, left.type
        if function in _OVERFLOWS:
            overflows = builder.extract_value(getattr(builder, f"{_OVERFLOWS[function]}_with_overflow")(left, right), 1)
            self._stop_unless(builder.not_(overflows), OverflowError, TOO_LARGE)
        if function in (operator.lshift, operator.rshift):
            self._stop_unless(builder.icmp_unsigned("<", right, whole(64)), ValueError, BAD_SHIFT)
        if function is operator.lshift:
            kept = builder.icmp_signed("==", builder.ashr(builder.shl(left, right), right), left)
            self._stop_unless(kept, OverflowError, TOO_LARGE)
        if function is operator.pow:
            self._stop_unless(builder.icmp_signed(">=", right, whole(0)), ValueError, NEGATIVE_POWER)
            reals = [self.context.cast(builder, each, types.int64, types.float64) for each in (left, right)]
            signature = types.float64(types.float64, types.float64)
            power = self.context.get_function(math.pow, signature)(builder, reals)
            self._stop_unless(self._is_within(power, 2.0**63), OverflowError, TOO_LARGE)

    def _check_real(self, value: Any, operands: Any) -> None:
        """Python's rule: NaN may come only from NaN, and infinity only from what is not finite."""
        builder, reals = self.builder, [self._cast_var(each, types.float64) for each in operands]
        from_nan = reduce(builder.or_, (builder.fcmp_unordered("uno", each, each) for each in reals))
        from_finite = reduce(builder.and_, (self._is_within(each, math.inf) for each in reals))
        is_allowed_infinity = builder.and_(builder.fcmp_ordered("ord", value, value), builder.not_(from_finite))
        allowed = builder.or_(self._is_within(value, math.inf), builder.or_(from_nan, is_allowed_infinity))
        self._stop_unless(allowed, ValueError, NO_RESULT)

    def _check_store(self, variable: Any, field: Any) -> None:
        given = types.unliteral(self.typeof(variable.name))
        if isinstance(field, types.Integer) and isinstance(given, types.Float):
            real = self._cast_var(variable, types.float64)
            self._stop_unless(self._is_within(real, 2.0 ** (field.bitwidth - field.signed)), ValueError, FRACTION)
            stored = self.context.cast(self.builder, self._cast_var(variable, field), field, types.float64)
            self._stop_unless(self.builder.fcmp_ordered("==", stored, real), ValueError, FRACTION)

    def _is_number(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Integer | types.Float | types.Boolean)

    def _is_within(self, real: Any, limit: float) -> Any:
        compare = self.builder.fcmp_ordered
        return self.builder.and_(compare("<", real, real.type(limit)), compare(">", real, real.type(-limit)))

    def _stop_unless(self, condition: Any, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.return_exception(error, (message,), self.loc)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerChecked(typed_passes.NativeLowering):
    _name = "gridvision_checked_lowering"
    lowering_class = _CheckedLowering


@numba.njit
def _require(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError("a name is used before it has been given a value.")


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckNames(FunctionPass):
    """Give a flag to each name that some path reads before it is set, and test it at every use."""

    _name = "gridvision_check_names"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        entry = blocks[min(blocks)]
        flags = {name: entry.scope.redefine(f"{name}$set", entry.loc) for name in sorted(_read_before_set(blocks))}
        for block in blocks.values():
            block.body = [each for statement in block.body for each in _with_checks(statement, flags, block.scope)]
        entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), flag, entry.loc) for flag in flags.values()]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


def _read_before_set(blocks: dict[int, Any]) -> set[str]:
    """The user's names that are live where the function begins."""
    reads, sets = analysis.compute_use_defs(blocks)
    live, earlier = reads, None
    while live != earlier:
        onward = {at: set().union(*map(live.get, block.terminator.get_targets())) for at, block in blocks.items()}
        live, earlier = {at: reads[at] | (onward[at] - sets[at]) for at in blocks}, live
    return {name for name in live[min(blocks)] if not name.startswith("$")}


def _with_checks(statement: Any, flags: dict[str, Any], scope: Any) -> Iterator[Any]:
    place, assigns = statement.loc, isinstance(statement, ir.Assign)
    read = [each.name for each in statement.list_vars()]
    if assigns:
        read.remove(statement.target.name)
    for name in flags.keys() & read:
        function, nothing = scope.make_temp(place), scope.make_temp(place)
        yield ir.Assign(ir.Global("_require", _require, place), function, place)
        yield ir.Assign(ir.Expr.call(function, [flags[name]], (), place), nothing, place)
    yield statement
    if assigns and statement.target.name in flags:
        yield ir.Assign(ir.Const(True, place), flags[statement.target.name], place)


class CheckedCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_CheckNames, untyped_passes.IRProcessing)
        pipeline.add_pass_after(_LowerChecked, typed_passes.NativeLowering)
        pipeline.passes = [each for each in pipeline.passes if each[0] is not typed_passes.NativeLowering]
        pipeline.finalize()
        return [pipeline]
