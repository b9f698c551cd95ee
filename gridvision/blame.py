"""Turn a failure in a user's own code into one message that points at their line."""

import re
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, PluginError
from gridvision.kernels import plain

_OURS = [Path(__file__).parent.with_name(name) for name in ("gridvision", "controllers", "evolution", "scenarios")]
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def where(function: Any) -> str:
    """Name the file and line at which a function is defined."""
    code = getattr(plain(function), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(function)


def blame(error: BaseException, otherwise: str) -> PluginError:
    """Point at the innermost line of the user's that `error` passed through, or else at `otherwise`."""
    place, text = otherwise, str(error)
    for frame in traceback.extract_tb(error.__traceback__):
        theirs = not any(Path(frame.filename).is_relative_to(folder) for folder in _OURS + _LIBRARIES)
        if theirs and not frame.filename.startswith("<frozen"):
            place = f"{frame.filename}, line {frame.lineno}"
    if isinstance(error, SyntaxError):
        place, text = f"{error.filename}, line {error.lineno}", error.msg
    kind = "" if isinstance(error, GridvisionError) else f"{type(error).__name__}: "
    return PluginError(f"{place}: {kind}{text}")


def blame_compiler(error: Exception, function: Any) -> PluginError:
    """Cut numba's page of complaints down to its first reason and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    reason = next((line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")), "")
    line = re.search(r'File "([^"]+)", line (\d+)', text)
    place = f"{line[1]}, line {line[2]}" if line else where(function)
    return PluginError(f"{place}: cannot be compiled: {reason.strip()} Mend it, or take off @compiled.")
