"""The errors that a user can cause and cure. Anything else is a bug in gridvision."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class GridvisionError(Exception):
    """A mistake in a setting, a file or a request. The message names the cause and how to fix it."""


class SettingError(GridvisionError):
    """An invalid key or value in some settings. If they came from a file, the message also names the file."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


class PluginError(GridvisionError):
    """A user's own Python code failed. The message points at their line."""


class WorldError(GridvisionError):
    """A world's `reset` or `advance` asked for what cannot be, or left the game in a state that cannot go on."""


@contextmanager
def within(where: object, *, file: bool = False) -> Iterator[None]:
    """Say where a refusal arose: a dotted key goes before its own key, and a `file` before its whole message."""
    try:
        yield
    except SettingError as error:
        if file:
            raise GridvisionError(f"{where}: {error}") from None
        raise SettingError(f"{where}.{error.key}".lstrip("."), error.problem) from None
    except GridvisionError as error:
        if file:
            raise
        raise SettingError(str(where), str(error)) from None


def suggest(given: object, known: Iterable[str]) -> str:
    """Return the sentence that follows a refusal: the nearest known word, or else all of them."""
    words = list(known)
    if close := get_close_matches(str(given).lower(), words, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(words)}." if words else "There is nothing to set here."


def brief(value: object) -> str:
    """Quote a user's value, cut short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def reason(error: Exception) -> str:
    """The system's own words for why a file could not be used."""
    return (getattr(error, "strerror", None) or str(error)).lower()
