"""Turn a failure in a user's own code into one message that points at their line."""

import inspect
import linecache
import re
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, PluginError

_ROOT = Path(__file__).parents[1]
PACKAGES = ("gridvision", "controllers", "evolution", "scenarios", "viewer", "gridvision_cli")

# What NumPy and numba say about the usual mistakes, and what we say.
_NO_FIELD = r"'record' object has no attribute '(\w+)'|^KeyError: '(\w+)'$|Field '(\w+)' was not found"
_NOT_OF_WORLD = r"'WorldState' object has no attribute '(\w+)'|Unknown attribute '(\w+)' of type WorldState"
_PARTS_OF_WORLD = (
    "status",
    "settings",
    "facts",
    "state",
    "bodies",
    "body_state",
    "actions",
    "senses",
    "missiles",
    "things",
)
_UNTYPED = r"^Field '(\w+)' (?:requires a type|defined on a base class)|^A non-annotated attribute was detected: `(\w+)"
_MISTAKES = {
    r"is read-only$|setitem\(readonly |Cannot modify readonly|^AttributeError: 'NoneType' .* 'args'$": (
        "params is read-only, and so is a global array in compiled code. Keep whatever changes in memory."
    ),
    r"Untyped global name '(\w+)': Cannot determine Numba type of <class 'function'>": (
        "{} is called from compiled code, so put @gridvision.compiled on it as well."
    ),
    r"^The truth value of an array with more than one": (
        "an array is used as if it were one number. For if, max and min, use np.where, np.maximum and np.minimum."
    ),
    r"input operand: IntEnum": "compiled code compares an array with a kind's number. Write Kind.FOE.value.",
    r"No implementation of function Function\(<function (\w+) at": (
        "{} cannot take these arguments in compiled code. Check their number and their order."
    ),
}

Fields = Sequence[str]  # those that a world or a controller can reach, as in "world.facts.eaten"
user_files: set[str] = set()  # those that have been loaded as plug-ins


def users_classes(owner: type) -> list[type]:
    """Those of a class and its bases that a message may point at, the nearest first."""
    return [each for each in owner.__mro__[:-1] if each.__module__.partition(".")[0] not in (*PACKAGES, "pydantic")]


def where(function: Any, doing: str | None = None) -> str:
    """Name the one line of a function that matches the pattern `doing`, or else the line that defines it."""
    code = _code(function)
    if code is None:
        return repr(function)
    found = _lines_matching(code, doing) if doing else []
    return f"{code.co_filename}, line {found[0] if len(found) == 1 else code.co_firstlineno}"


def where_declared(owner: type, name: str) -> str:
    """Name the line of a class that sets or defines `name`, or else the class's first."""
    owner = next((each for each in users_classes(owner) if name in vars(each)), owner)
    try:
        file, (lines, first) = inspect.getfile(owner), inspect.getsourcelines(owner)
    except (OSError, TypeError):
        return owner.__name__
    pattern = rf"\s*(def |(\w+, *)*){name}\b"
    return f"{file}, line {next((at for at, line in enumerate(lines, first) if re.match(pattern, line)), first)}"


@contextmanager
def as_plugin_error(function: Any) -> Iterator[None]:
    """Turn any failure of a call to a user's function into a message that names their line."""
    try:
        yield
    except Exception as error:
        if isinstance(function, str):
            raise plugin_error(error, function) from error
        files = [_code(function).co_filename if _code(function) else "", *(each.filename for each in _frames(error))]
        if isinstance(error, GridvisionError) and not any(map(is_user_file, files)):
            raise  # no line of a user's had a part in it
        raise plugin_error(error, where(function)) from error


def plugin_error(error: BaseException, otherwise: str, fields: Fields = ()) -> PluginError:
    """Point at the innermost line of the user's that `error` passed through, or else at `otherwise`."""
    if isinstance(error, PluginError):
        return PluginError(str(error))
    place, text, frames = otherwise, str(error), _frames(error)
    theirs = [index for index, frame in enumerate(frames) if is_user_file(frame.filename)]
    if theirs:
        frame, *called = frames[theirs[-1] :]
        place = f"{frame.filename}, line {frame.lineno}"
        if untyped := re.search(_UNTYPED, text):
            return _attribute_error(error, frame, untyped[1] or untyped[2])
        if called and (wanted := _record_wanted(text, fields)):
            return PluginError(f"{place}: {called[0].name} takes {wanted}, but is given something else.")
    if isinstance(error, SyntaxError):
        place, text = f"{error.filename}, line {error.lineno}", error.msg
    kind = "" if isinstance(error, GridvisionError) else f"{type(error).__name__}: "
    return PluginError(f"{place}: {_usual_mistake(text, fields) or kind + text}")


def compile_error(error: Exception, function: Any, fields: Fields = ()) -> PluginError:
    """Cut numba's page of complaints down to its first reason and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if "return nothing" in text or "Can't unify return type" in text:
        return return_value_error(function, fields)
    place = next(
        (f"{_in_full(file)}, line {line}" for file, line in _compiling(error, text) if is_user_file(file)), None
    )
    reason = next((line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")), "")
    reason = re.sub(r"(View|World)(?:State)?\(Record.*\dd, C\)\)", lambda found: found[1].lower(), reason)
    reason = re.sub(r"Record\(.*?;\d+;True\)", "record", reason).strip().rstrip(":.")[:300]
    otherwise = f"cannot be compiled: {reason}. Fix it, or remove @gridvision.compiled."
    usual = _usual_mistake(f"{type(error).__name__}: {text}", fields)
    return PluginError(f"{place or where(function)}: {usual or otherwise}")


def return_value_error(function: Any, fields: Fields = ()) -> PluginError:
    place = where(function, r"\breturn +(?!None\b)[^\s#]")
    if not _are_a_controllers(fields):
        return PluginError(f"{place}: must return nothing. To end the episode, set world.status.over = True.")
    return PluginError(f"{place}: act must return nothing. Set the fields of its action, as in action.turn = 5.")


def _attribute_error(error: BaseException, statement: traceback.FrameSummary, name: str) -> PluginError:
    """A class of settings has an attribute with no type. Its bases are known only to pydantic's frame."""
    scopes = (frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__))
    bases = next((scope["bases"] for scope in scopes if "bases" in scope), ())
    settings = {key: field for base in bases for key, field in getattr(base, "model_fields", {}).items()}
    names = {key for base in bases for key in (*dir(base), *getattr(base, "__class_vars__", ()))}
    known = sorted(key for key in names if not key.startswith(("_", "model_")))
    if name == "map" and name in settings:
        cure = 'is a setting, so it needs a type. Write map: gridvision.MapNames = gridvision.map_setting("FILE").'
    elif name in settings:
        kind = getattr(settings[name].annotation, "__name__", "TYPE")
        cure = f"is a setting, so it needs a type. Write {name}: {kind} = ..."
    elif name in known:
        cure = f"must be a method, as in def {name}(self)."
    else:
        close = "".join(f"Did you mean {each}? " for each in get_close_matches(name, known, 1, 0.75))
        cure = f"is not known. {close}If it is a setting of your own, give it a type, as in {name}: float = ..."
    first = statement.lineno or 1
    lines = enumerate(linecache.getlines(statement.filename)[first - 1 :], first)
    line = next((number for number, text in lines if re.match(rf"\s+{name} *=", text)), first)
    return PluginError(f"{statement.filename}, line {line}: {name} {cure}")


def _record_wanted(text: str, fields: Fields) -> str | None:
    """What a helper should have been given, going by the field that it missed."""
    match = re.search(_NO_FIELD, text)
    return match and next(
        (f"a {each}" for each in ("body", "thing", "missile") if f"{each}.{match[1]}" in fields), None
    )


def _compiling(error: Exception, text: str) -> list[tuple[str, int]]:
    """The lines at which numba was, innermost first. Where its message has none, its own frames know."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    spots = [getattr(frame.f_locals.get("self"), "loc", None) for frame in reversed(frames)]
    quoted = [(file, int(line)) for file, line in re.findall(r'File "([^"]+)", line (\d+)', text)]
    return quoted + [(spot.filename, spot.line) for spot in spots if spot is not None and hasattr(spot, "line")]


def _usual_mistake(text: str, fields: Fields) -> str | None:
    if match := re.search(f"{_NO_FIELD}|{_NOT_OF_WORLD}", text):
        name = next(filter(None, match.groups()))
        if not fields:
            return None
        if _are_a_controllers(fields):
            *others, last = (field.removeprefix("action.") for field in fields)
            return f"an action has no field '{name}'. Its fields are {', '.join(others)} and {last}."
        homes = {field.rpartition(".")[2]: field for field in reversed(fields)}
        if "WorldState" in match[0]:
            homes |= {part: f"world.{part}" for part in _PARTS_OF_WORLD}
        close = get_close_matches(name, homes, n=1)
        hint = f"Did you mean {homes[close[0]]}?" if close else "Declare it in the world's class."
        return f"there is no field '{name}' there. {hint}"
    for pattern, words in _MISTAKES.items():
        if match := re.search(pattern, text):
            return words.format(*filter(None, match.groups()))
    return None


def _are_a_controllers(fields: Fields) -> bool:
    return all(field.startswith("action.") for field in fields)


def _frames(error: BaseException) -> traceback.StackSummary:
    return traceback.extract_tb(error.__traceback__)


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


def is_user_file(file: str) -> bool:
    """Whether a message may point at a file. One that was run as a user's is theirs, wherever it lies."""
    return file in user_files or _lies_outside_libraries(file)


@lru_cache(maxsize=1024)
def _lies_outside_libraries(file: str) -> bool:
    path, homes = _in_full(file), [Path(sysconfig.get_path("stdlib")), *(_ROOT / name for name in PACKAGES)]
    library = {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.is_relative_to, homes))
    return not (library or file.startswith(("<frozen", "<string>", "unknown location")))
