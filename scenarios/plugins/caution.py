"""Whether naming a scenario runs its Python. It does, except within a command that a user gives to look at a file."""

from collections.abc import Iterator
from contextlib import contextmanager

_cautious = False


def is_cautious() -> bool:
    return _cautious


@contextmanager
def cautious() -> Iterator[None]:
    """Within this, only a `.py` that is itself named gains trust. It holds for every thread."""
    global _cautious
    before, _cautious = _cautious, True
    try:
        yield
    finally:
        _cautious = before
