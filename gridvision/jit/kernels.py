"""How functions are compiled, and handed to one another.

The decorator alone decides, in whatever file it stands. None uses fastmath, which would let results differ between
processors.
"""

import gc
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numba
from numba import types
from numba.core import cgutils, event
from numba.core.typing.templates import infer_global
from numba.extending import is_jitted, lower_builtin, type_callable

from gridvision.jit.cache import cache_for, log
from gridvision.jit.checked import CheckedCompiler
from gridvision.jit.pipeline import InlineCompiler, KernelCompiler, Unchecked
from gridvision.plugin_errors import is_user_file

Function = TypeVar("Function", bound=Callable[..., Any])

_UNCHECKED = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_handled: dict[int, Any] = {}


def compiled(function: Function) -> Function:
    """Compile your own `act`, `reset` or `advance`, or a helper of one, so that it runs at full speed.

    It raises an error wherever Python would, such as at a wrong index, a division by zero or an unassigned name.
    """
    return numba.njit(nogil=True, boundscheck=True, pipeline_class=CheckedCompiler)(function)


def kernel(function: Function) -> Function:
    """Compile a function that is known to be right. Its indices and arithmetic go unchecked, and it cannot allocate."""
    if numba.config.DISABLE_JIT:
        return function
    built = Unchecked(function, targetoptions=_UNCHECKED | {"nogil": True}, pipeline_class=KernelCompiler)
    built._cache = cache_for(function)
    return built


def inline(function: Function) -> Function:
    """Mark an unchecked helper. It is inlined into compiled callers, and runs as ordinary Python anywhere else."""
    if not numba.config.DISABLE_JIT:
        # numba's `register_jitable` does the same, but compiles the helper anew for each kind of caller.
        options = _UNCHECKED | {"forceinline": True, "no_cpython_wrapper": True}
        built = vars(function)["built"] = Unchecked(function, targetoptions=options, pipeline_class=InlineCompiler)
        infer_global(function, numba.typeof(built))  # which holds it only weakly
    return function


def plain(function: Any) -> Callable[..., Any]:
    """Return the Python function behind a compiled one."""
    return getattr(function, "py_func", function)


def plain_throughout(function: Any) -> Callable[..., Any]:
    """The same, with the user's compiled helpers that it calls made plain too, for a full traceback."""
    return _plain_copy(function, {})


def _plain_copy(value: Any, modules: dict[int, ModuleType]) -> Any:
    """Copy a user's function or module, with all of theirs that it names. Anything else is returned as it is."""

    def copy_of(names: dict[str, Any]) -> ModuleType:
        if id(names) not in modules:
            copy = modules[id(names)] = ModuleType("plain")
            vars(copy).update(names)
            vars(copy).update({name: _plain_copy(each, modules) for name, each in list(names.items())})
        return modules[id(names)]

    if isinstance(value, ModuleType):
        return copy_of(vars(value)) if is_user_file(vars(value).get("__file__") or "<string>") else value
    inner = value.py_func if is_jitted(value) else value
    if not (isinstance(inner, FunctionType) and (not modules or is_user_file(inner.__code__.co_filename))):
        return value
    names = vars(copy_of(inner.__globals__))
    rebuilt = FunctionType(inner.__code__, names, inner.__name__, inner.__defaults__, inner.__closure__)
    rebuilt.__kwdefaults__ = inner.__kwdefaults__
    return rebuilt


def address(function: Any, *example: object) -> int | None:
    """Compile `function` for arguments like `example`, and return what `call` needs. None if it is plain."""
    if not is_jitted(function):
        return None
    argument_types = tuple(numba.typeof(argument) for argument in example)
    function.compile(argument_types)
    built = function.overloads[argument_types]
    if built.signature.return_type != types.none:
        raise TypeError(f"{function.__name__} must fill in its arguments and return nothing")
    return built.library.get_pointer_to_function(built.fndesc.llvm_func_name)


def handle(function: Any, address: int | None) -> int:
    """A function's address, as a number to keep in a record: `call` takes it in plain Python too."""
    number = address or id(function)
    _handled[number] = function
    return number


def call(function: Any, arguments: tuple[Any, ...]) -> None:
    """Call a function that is not known until run time. In a kernel, pass its `address`.

    numba's first-class functions do the same, but look the address up again on every entry to the kernel.
    """
    _handled.get(function, function)(*arguments)


@type_callable(call)
def _type_call(_: Any) -> Any:
    return lambda function, arguments: types.none


@lower_builtin(call, types.Integer, types.BaseTuple)
def _jump(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, argument_types = context.call_conv, tuple(map(types.unliteral, signature.args[1]))
    callee = builder.inttoptr(values[0], convention.get_function_type(types.none, argument_types).as_pointer())
    unpacked = cgutils.unpack_tuple(builder, values[1])
    status, _ = convention.call_function(builder, callee, types.none, argument_types, unpacked)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()


class _WhileCompiling(event.Listener):
    """Explains the pause, once. And it holds off the collector of cycles, which would take a tenth of the time."""

    announced, depth, collecting = False, 0, False

    def on_start(self, _: object) -> None:
        self.depth += 1
        if self.depth == 1:
            self.collecting = gc.isenabled()
            gc.disable()
        if not self.announced:
            self.announced = True
            log.info("Compiling. Built-in code is compiled only once, and your own in each command.")

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.collecting and not self.depth:
            gc.enable()


event.register("numba:compile", _WhileCompiling())
