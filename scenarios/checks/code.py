"""Check the controllers, worlds and algorithms in a Python file, or one that is given as an object."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from evolution import Algorithm
from gridvision import Controller, Design, GridvisionError, World
from gridvision.plugin_errors import users_classes
from scenarios.checks.algorithms import check_algorithm
from scenarios.checks.controllers import check_controller
from scenarios.checks.worlds import check_world
from scenarios.config.scenario import Scenario
from scenarios.plugins.capture import globals_of
from scenarios.plugins.loading import load_attribute, load_module, worlds_among
from scenarios.plugins.sources import Source
from scenarios.storage.loading import load_scenario

_CHECKED = (Controller, Design, World, Algorithm)


def check_object(found: Any, name: str, home: Scenario | None = None) -> str:
    """A controller plays in `home`, or else in the worlds of the module or the script that made it."""
    if not _can_be_checked(found):
        raise GridvisionError("check takes a file's name, or a Controller, a Design, a World or an Algorithm.")
    names: Mapping[str, Any] = {}
    with suppress(GridvisionError):  # its `act` may be no function
        names = globals_of(found if isinstance(found, Controller) else _class_of(found))
    return _check(found, name, next((key for key, each in names.items() if each is found), ""), names, home)


def check_code(source: Source, attribute: str | None, home: Scenario | None = None) -> str:
    """Check one thing that a file defines, or else all of them."""
    module = load_module(source)
    if attribute:
        found = {attribute: load_attribute(source, attribute.partition("/")[0])}
    else:
        named = {
            name: each for name, each in vars(module).items() if _can_be_checked(each) and not name.startswith("_")
        }
        theirs = {name: each for name, each in named.items() if not isinstance(each, type) or users_classes(each)}
        classes = {name: each.__module__ for name, each in theirs.items() if isinstance(each, type)}
        own = {name: each for name, each in theirs.items() if classes.get(name, module.__name__) == module.__name__}
        found = own or theirs
    if not (found and all(map(_can_be_checked, found.values()))):
        what = f"{attribute} is not a controller" if attribute else "defines no controller"
        raise GridvisionError(
            f"{source.origin}: {what}, world or algorithm. "
            'Make one, as in mine = gridvision.Controller(act, Genome("reals", 8)).'
            + (f" To check a generator of levels, add a seed: {attribute}#0." if attribute else "")
        )
    reports = (_check(each, f"{source.origin}:{name}", name, vars(module), home) for name, each in found.items())
    return "\n\n".join(reports)


def _check(found: Any, label: str, attribute: str, neighbours: Mapping[str, Any], home: Scenario | None) -> str:
    if issubclass(_class_of(found), World):
        return check_world(found, label)
    if issubclass(_class_of(found), Algorithm):
        return check_algorithm(found, label)
    homes = [home] if home else [load_scenario(world) for world in worlds_among(neighbours).values()]
    return check_controller(found, label, homes, attribute)


def _can_be_checked(found: object) -> bool:
    return issubclass(_class_of(found), _CHECKED) and found is not Controller


def _class_of(found: object) -> type:
    return found if isinstance(found, type) else type(found)
