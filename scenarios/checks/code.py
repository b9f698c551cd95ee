"""Check the controllers, worlds and algorithms in a Python file, or one that is given as an object."""

from collections.abc import Callable
from typing import Any

from evolution import Algorithm
from gridvision import Controller, Design, GridvisionError, World
from gridvision.plugin_errors import users_classes
from scenarios.checks.algorithms import check_algorithm
from scenarios.checks.controllers import check_controller
from scenarios.checks.worlds import check_world
from scenarios.plugins.loading import load_attribute, load_module
from scenarios.plugins.sources import Source

_CHECKS: dict[type, Callable[[Any, str], str]] = {
    Controller: check_controller,
    Design: check_controller,
    World: check_world,
    Algorithm: check_algorithm,
}


def check_object(found: object, name: str) -> str:
    if (check := _check_for(found)) is None:
        raise GridvisionError("check takes a file's name, or a Controller, a Design, a World or an Algorithm.")
    return check(found, name)


def check_code(source: Source, attribute: str | None) -> str:
    """Check one thing that a file defines, or else all of them."""
    if attribute:
        found = {attribute: load_attribute(source, attribute)}
    else:
        module = load_module(source)
        named = {name: each for name, each in vars(module).items() if _check_for(each) and not name.startswith("_")}
        theirs = {name: each for name, each in named.items() if not isinstance(each, type) or users_classes(each)}
        classes = {name: each.__module__ for name, each in theirs.items() if isinstance(each, type)}
        own = {name: each for name, each in theirs.items() if classes.get(name, module.__name__) == module.__name__}
        found = own or theirs
    if not (found and all(map(_check_for, found.values()))):
        what = f"{attribute} is not a controller" if attribute else "defines no controller"
        raise GridvisionError(
            f"{source.origin}: {what}, world or algorithm. "
            'Make one, as in mine = gridvision.Controller(act, Genome("reals", 8)).'
        )
    return "\n\n".join(check_object(each, f"{source.origin}:{name}") for name, each in found.items())


def _check_for(found: object) -> Callable[[Any, str], str] | None:
    owner = found if isinstance(found, type) else type(found)
    return next((check for base, check in _CHECKS.items() if issubclass(owner, base) and found is not Controller), None)
