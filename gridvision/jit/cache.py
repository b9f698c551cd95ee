"""Compiled kernels, kept on disk between runs."""

import hashlib
import logging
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
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize

from gridvision.atomic_writes import replacing
from gridvision.errors import GridvisionError

KEEP_DAYS = 30  # for which compiled kernels are kept after their last use
PACKAGES = ("gridvision", "controllers", "scenarios")  # those that have kernels
ROOT = Path(__file__).parents[2]

log = logging.getLogger("gridvision")
_unwritable: set[Path] = set()


class KernelCache(caching.NullCache):
    """One kernel's machine code on disk: a checksummed file for each signature and processor.

    numba's own cache numbers its files through an index, so that two processes which compile at once, as on
    a cluster with one home folder, may be given each other's code. It also fails on a damaged file or a full disk.
    """

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        code = function.__code__
        self._folder = folder
        self._name = f"{function.__module__}-{code.co_firstlineno}-{function.__name__.strip('<>')}"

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


def cache_for(function: Callable[..., Any]) -> caching.NullCache:
    """Keep a kernel only if it is among the sources that name the folder. Any other may depend on anything."""
    known = function.__module__.partition(".")[0] in PACKAGES and Path(function.__code__.co_filename) in _sources()
    folder = known and not function.__closure__ and cache_folder()
    return KernelCache(folder, function) if folder else caching.NullCache()


@cache
def _sources() -> dict[Path, bytes]:
    """Every file that a built-in kernel may inline or take a constant from."""
    texts = {file: file.read_bytes() for package in PACKAGES for file in sorted((ROOT / package).rglob("*.py"))}
    return {
        file: text
        for file, text in texts.items()
        if file.parent.name in ("jit", "physics", "sight") or b"@kernel" in text or b"@inline" in text
    }


@cache
def cache_folder() -> Path | None:
    """Name a folder after all that decides a kernel's code."""
    home = cache_home()
    if home is None:
        return None
    digest = hashlib.sha256(f"{sys.version} {np.__version__} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    digest.update(b"".join(_sources().values()))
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
