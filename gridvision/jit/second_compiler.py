"""On a cold start, a second process compiles kernels from the end of a list, while this one works from its start.

They meet only in the cache. Nothing waits for the second process, so nothing is lost if it fails or is slow.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

import numba
from numba.core import serialize

from gridvision.jit.cache import ROOT, KernelCache

FEWEST = 3  # kernels that are worth a process

_offered: set[Any] = set()


def share_compiling(examples: Mapping[Any, tuple[Any, ...]]) -> None:
    """Name some kernels in the order in which they will be needed, each with arguments like those that it will get."""
    missing = []
    for function, example in examples.items():
        if isinstance(getattr(function, "_cache", None), KernelCache) and function not in _offered:
            _offered.add(function)
            types = tuple(map(numba.typeof, example))
            if not function._cache.holds(types, function.targetctx):
                missing.append((function.__module__, function.__name__, types))
    if len(missing) >= FEWEST and (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            _start(serialize.dumps(missing[:0:-1]))


def _start(request: bytes) -> None:
    paths = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
    silence = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryFile() as file:
        file.write(request)
        file.seek(0)
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(command, stdin=file, env=os.environ | {"PYTHONPATH": paths}, **silence)  # type: ignore[call-overload]
    atexit.register(process.wait)
    atexit.register(process.kill)


if __name__ == "__main__":
    gc.disable()
    for module, name, types in pickle.load(sys.stdin.buffer):
        getattr(import_module(module), name).compile(types)
    os._exit(0)
