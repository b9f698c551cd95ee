"""`int`, `min` and `max` as single instructions: numba would compile a function for each mix of types."""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import get_definition, guard
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.builtins import cast_int, do_minmax
from numba.extending import lower_builtin


def _min() -> None:
    """Never called, and nor is `_max`: they are only names for the compiler to know."""


def _max() -> None:
    pass


def _define(stand_in: Any, beats: Any) -> Any:
    @infer_global(stand_in)
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, _: Any) -> Any:
            return self.context.unify_types(*map(types.unliteral, arguments))(*arguments)

    @lower_builtin(stand_in, types.VarArg(types.Any))
    def choose(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return do_minmax(context, builder, signature.args, values, beats)

    return stand_in


_DIRECT = {int: cast_int, min: _define(_min, operator.lt), max: _define(_max, operator.gt)}


@register_pass(mutates_CFG=False, analysis_only=False)
class DirectBuiltins(FunctionPass):
    _name = "gridvision_direct_builtins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        calls = [call for block in state.func_ir.blocks.values() for call in block.find_exprs("call")]
        for call in calls:
            named = guard(get_definition, state.func_ir, call.func)  # None for a call that numba itself put in
            builtin = next((each for each in _DIRECT if isinstance(named, ir.Global) and named.value is each), None)
            if builtin and not (call.kws or call.vararg) and (len(call.args) == 1) == (builtin is int):
                named.value = _DIRECT[builtin]
        return True
