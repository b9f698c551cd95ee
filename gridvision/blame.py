"""Turn a failure in a user's own code into one message that points at their line."""

import inspect
import re
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, PluginError

_OURS = [Path(__file__).parent.with_name(name) for name in ("gridvision", "controllers", "evolution", "scenarios")]

# What NumPy and numba say about the usual mistakes, and what we say.
_MISTAKES = {
    r"is read-only$|setitem\(readonly |Cannot modify readonly|^AttributeError: 'NoneType' .* 'args'$": (
        "params is read-only, and so is a global array in compiled code. Keep whatever changes in memory."
    ),
    r"'record' object has no attribute '(\w+)'|^KeyError: '(\w+)'$|Field '(\w+)' was not found": (
        "an action has no field '{}'. Its fields are forward, strafe, turn and shoot."
    ),
    r"Untyped global name '(\w+)': Cannot determine Numba type of <class 'function'>": (
        "{} is called from compiled code, so put @gridvision.compiled on it as well."
    ),
    r"input operand: IntEnum": "compiled code compares an array with a kind's number. Write Kind.FOE.value.",
}


def is_ours(function: Any) -> bool:
    """Whether a function ships with gridvision."""
    code = _code(function)
    return code is not None and _is_our_file(code.co_filename)


def where(function: Any, doing: str | None = None) -> str:
    """Name the one line of a function that matches the pattern `doing`, or else the line that defines it."""
    code = _code(function)
    if code is None:
        return repr(function)
    found = _lines_matching(code, doing) if doing else []
    return f"{code.co_filename}, line {found[0] if len(found) == 1 else code.co_firstlineno}"


def blame(error: BaseException, otherwise: str) -> PluginError:
    """Point at the innermost line of the user's that `error` passed through, or else at `otherwise`."""
    if isinstance(error, PluginError):
        return PluginError(str(error))
    place, text = otherwise, str(error)
    for frame in traceback.extract_tb(error.__traceback__):
        if _is_their_file(frame.filename):
            place = f"{frame.filename}, line {frame.lineno}"
    if isinstance(error, SyntaxError):
        place, text = f"{error.filename}, line {error.lineno}", error.msg
    kind = "" if isinstance(error, GridvisionError) else f"{type(error).__name__}: "
    return PluginError(f"{place}: {_usual_mistake(text) or kind + text}")


def blame_compiler(error: Exception, function: Any) -> PluginError:
    """Cut numba's page of complaints down to its first reason and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if "return nothing" in text or "Can't unify return type" in text:
        return blame_return(function)
    place = next(
        (f"{_in_full(file)}, line {line}" for file, line in _compiling(error, text) if _is_their_file(file)), None
    )
    reason = next((line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")), "")
    reason = re.sub(r"View\(Record.*\dd, C\)\)", "view", reason).strip().rstrip(":.")[:300]
    otherwise = f"cannot be compiled: {reason}. Mend it, or take off @gridvision.compiled."
    return PluginError(f"{place or where(function)}: {_usual_mistake(f'{type(error).__name__}: {text}') or otherwise}")


def blame_return(act: Any) -> PluginError:
    place = where(act, r"\breturn +(?!None\b)[^\s#]")
    return PluginError(f"{place}: act must return nothing. Set the fields of its action, as in action.turn = 5.")


def _compiling(error: Exception, text: str) -> list[tuple[str, int]]:
    """The lines at which numba was, innermost first. Where its message has none, its own frames know."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    spots = [getattr(frame.f_locals.get("self"), "loc", None) for frame in reversed(frames)]
    quoted = [(file, int(line)) for file, line in re.findall(r'File "([^"]+)", line (\d+)', text)]
    return quoted + [(spot.filename, spot.line) for spot in spots if spot is not None and hasattr(spot, "line")]


def _usual_mistake(text: str) -> str | None:
    for pattern, words in _MISTAKES.items():
        if match := re.search(pattern, text):
            return words.format(*filter(None, match.groups()))
    return None


def _code(function: Any) -> Any:
    return getattr(inspect.unwrap(function), "__code__", None)


def _lines_matching(code: Any, pattern: str) -> list[int]:
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return []
    return [number for number, line in enumerate(lines, first) if re.search(pattern, line.partition("#")[0])]


def _in_full(file: str) -> Path:
    """numba shortens a path to start from the working folder."""
    return Path(file).resolve() if file.startswith("..") else Path(file).absolute()


def _is_our_file(file: str) -> bool:
    return any(map(_in_full(file).is_relative_to, _OURS))


def _is_their_file(file: str) -> bool:
    path = _in_full(file)
    library = {"site-packages", "dist-packages"} & set(path.parts) or path.is_relative_to(sysconfig.get_path("stdlib"))
    return not (library or _is_our_file(file) or file.startswith(("<frozen", "<string>", "unknown location")))
