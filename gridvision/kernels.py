"""How functions are compiled, cached and handed to one another. With `lanes`, all that knows numba's insides.

No kernel uses fastmath, which would let results differ between processors. Ours are built without
numba's runtime: they cannot allocate, and pay nothing to count references to arrays.
"""

import hashlib
import inspect
import logging
import math
import os
import pickle
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from numba import types
from numba.core import caching, cgutils, compiler, event, serialize
from numba.extending import intrinsic, is_jitted, overload, register_jitable

from gridvision.errors import GridvisionError
from gridvision.files import replacing

KEEP_DAYS = 30  # for which compiled kernels are kept after their last use
VECTOR_BYTES = 16  # a field that is whole vectors long begins at a multiple of this, to be loaded sooner

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of an array of records, whose fields are attributes. mypy cannot know their names.
Record = Any

log = logging.getLogger("gridvision")
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_ENGINE = Path(__file__).parent
_unwritable: set[Path] = set()


def record(**fields: Any) -> np.dtype:
    """Return a record type. A field is a type code, or a code and a shape."""
    # The `padding` field lets an array of float64 be viewed as these records.
    formats = [*map(np.dtype, fields.values()), np.dtype("f8")]
    alignments = [VECTOR_BYTES if kind.itemsize % VECTOR_BYTES == 0 else kind.alignment for kind in formats]
    offsets, end = [], 0
    for kind, alignment in zip(formats, alignments, strict=True):
        offsets.append(end + -end % alignment)
        end = offsets[-1] + kind.itemsize
    layout: Any = {"names": [*fields, "padding"], "formats": formats, "offsets": offsets}
    return np.dtype((np.record, np.dtype(layout | {"itemsize": end + -end % max(alignments)}, align=True)))


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk."""
    built = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    if folder and is_jitted(built) and not function.__closure__:
        built._cache = _Shelf(folder, function)
    return built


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


def floor(value: float) -> float:
    """Round down. In a kernel, `math.floor` would take the slow way round, through an integer."""
    return float(math.floor(value))


@overload(floor, jit_options={"forceinline": True, **_OPTIONS})
def _floor_in_kernel(value):  # type: ignore[no-untyped-def]
    return lambda value: np.floor(value)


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


class _Shelf(caching.NullCache):
    """One kernel's machine code on disk: a checksummed file for each signature and processor.

    numba's own cache numbers its files through an index, so that two processes which compile at once, as on
    a cluster with one home folder, may be given each other's code. It also fails on a damaged file or a full disk.
    """

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        code = function.__code__
        self._folder = folder
        self._name = f"{Path(code.co_filename).stem}-{code.co_firstlineno}-{function.__name__.strip('<>')}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            kept = zlib.decompress(self._path(signature, context.codegen()).read_bytes())
        except (OSError, zlib.error):
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(kept))

    def save_overload(self, signature: Any, built: Any) -> None:
        if built.library.has_dynamic_globals:  # it holds addresses that are good in this process only
            return
        try:
            with replacing(self._path(signature, built.codegen)) as draft:
                draft.write_bytes(zlib.compress(serialize.dumps(built._reduce()), 1))
        except GridvisionError:
            _say_unwritable(self._folder)

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = hashlib.sha256(f"{[*map(str, signature)]} {codegen.magic_tuple()}".encode())
        return self._folder / f"{self._name}-{key.hexdigest()[:16]}"


@cache
def cache_home() -> Path | None:
    """The folder for what gridvision keeps between runs, or None if it cannot be written."""
    home = Path("~")
    try:
        home = Path(os.environ.get("GRIDVISION_CACHE") or platformdirs.user_cache_dir("gridvision")).expanduser()
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except (OSError, RuntimeError):  # the latter for a user who has no home
        _say_unwritable(home)
        return None
    return home.absolute()


def _say_unwritable(folder: Path) -> None:
    if not _unwritable:
        log.warning("%s cannot be written, so kernels are compiled on each run. Set GRIDVISION_CACHE.", folder)
    _unwritable.add(folder)


@cache
def _cache_folder(package: Path) -> Path | None:
    """Name a folder after all that decides a kernel's code, which includes every source that it may inline."""
    home = cache_home()
    if home is None:
        return None
    digest = hashlib.sha256(f"{sys.version} {np.__version__} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*_ENGINE.rglob("*.py"), *package.glob("*.py")}):
        text = source.read_bytes()
        if b"gridvision.kernels" in text or source.name == "kernels.py":
            digest.update(text)
    folder = home / "kernels" / digest.hexdigest()[:16]
    try:
        os.utime(folder)
    except OSError:  # a new release, or an edit, which leaves a folder behind
        _forget_unused(folder.parent)
    return folder


def _forget_unused(kernels: Path) -> None:
    with suppress(OSError):
        for folder in kernels.glob("[0-9a-f]" * 16):
            if time.time() - folder.stat().st_mtime > KEEP_DAYS * 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)
