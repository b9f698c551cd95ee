"""How functions are compiled, cached and handed to one another. Only this file knows numba's insides.

No kernel uses fastmath, which would let results differ between processors. Ours are built without
numba's runtime: they cannot allocate, and pay nothing to count references to arrays.
"""

import hashlib
import inspect
import logging
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from numba import types
from numba.core import cgutils, event
from numba.extending import intrinsic, is_jitted, overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of an array of records, whose fields are attributes. mypy cannot know their names.
Record = Any

log = logging.getLogger("gridvision")
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_ENGINE = Path(__file__).parent


def record(**fields: Any) -> np.dtype:
    """Return a record type. A field is a type code, or a code and a shape."""
    layout = [(name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    # A last field of eight bytes lets an array of float64 be viewed as these records.
    return np.dtype((np.record, np.dtype([*layout, ("padding", "f8")], align=True)))


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk."""
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or usual
    try:
        return numba.njit(nogil=True, cache=bool(folder), no_cfunc_wrapper=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual


def inline(function: Function) -> Function:
    """Mark a piece of a kernel: built into the kernels that call it, and plain Python anywhere else."""
    return register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def compiled(function: Function) -> Function:
    """Make your own `act` function, or a helper of it, run at full speed. Indices are still checked."""
    return numba.njit(nogil=True, boundscheck=True, error_model="numpy")(function)


def plain(function: Any) -> Callable[..., Any]:
    """Return the Python function behind a compiled one."""
    return getattr(function, "py_func", function)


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


def call(function: Any, arguments: tuple[Any, ...]) -> None:
    """Call a function that is not known until run time. In a kernel, pass its `address`.

    numba's first-class functions do the same, but look the address up again on every entry to the kernel.
    """
    function(*arguments)


@overload(call, jit_options={"forceinline": True, **_OPTIONS})
def _call_in_kernel(function: Any, arguments: Any) -> Any:
    def call_address(function: Any, arguments: Any) -> None:
        _jump(function, arguments)

    call_address.__annotations__ = _call_in_kernel.__annotations__
    return call_address


@intrinsic
def _jump(typing: Any, function: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, argument_types = context.call_conv, tuple(arguments)
        pointer_type = convention.get_function_type(types.none, argument_types).as_pointer()
        callee = builder.inttoptr(values[0], pointer_type)
        unpacked = cgutils.unpack_tuple(builder, values[1])
        status, _ = convention.call_function(builder, callee, types.none, argument_types, unpacked)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(function, arguments), emit


class _Announcer(event.Listener):
    """Explains the pause, once, when something has to be compiled."""

    announced = False

    def on_start(self, _: object) -> None:
        if not self.announced:
            self.announced = True
            log.info("Compiling. The built-in kernels are kept, so they are slow only the first time.")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())


@cache
def cache_home() -> Path | None:
    """The folder for what gridvision keeps between runs, or None if it cannot be written."""
    home = Path(os.environ.get("GRIDVISION_CACHE") or platformdirs.user_cache_dir("gridvision"))
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError:
        log.warning("%s cannot be written, so kernels are compiled on each run. Set GRIDVISION_CACHE.", home)
        return None
    return home


@cache
def _cache_folder(package: Path) -> str | None:
    """Name a folder after every source that a kernel may inline: numba itself watches only one file."""
    home = cache_home()
    if home is None:
        return None
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*_ENGINE.rglob("*.py"), *package.glob("*.py")}):
        text = source.read_bytes()
        if b"gridvision.kernels" in text or source.name == "kernels.py":
            digest.update(text)
    return str(home / "kernels" / digest.hexdigest()[:16])
