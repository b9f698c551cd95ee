"""Users' own Python, named as `file.py:attribute`. All of it runs through `load_module`, and only if it is trusted."""

import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

from gridvision.errors import GridvisionError, suggest
from gridvision.plugin_errors import users_classes
from gridvision.world import World
from scenarios.plugins.modules import forget_module, make_module
from scenarios.plugins.read_tracking import LEDGER, Ledger
from scenarios.plugins.sources import Source
from scenarios.plugins.trust_store import is_trusted, named_at, tag_of

_loading = threading.RLock()


def split_reference(value: object) -> tuple[str, str] | None:
    """Return the file and the attribute of `file.py:attribute`, or None for any other value."""
    if isinstance(value, str):
        file, _, attribute = value.strip().rpartition(":")
        if file.lower().endswith(".py"):
            return file, attribute.strip()
    return None


def split_code_name(value: object) -> tuple[str, str] | None:
    """The same, but `file.py` will do too, and its attribute is empty."""
    return split_reference(str(value)) or split_reference(f"{value}:")


def worlds_among(names: Mapping[str, Any]) -> dict[str, type[World]]:
    """The worlds that a module defines, or if it defines none, those of the user's that it imports."""
    classes = {name: each for name, each in names.items() if isinstance(each, type) and not name.startswith("_")}
    named = {each: name for name, each in reversed(classes.items()) if issubclass(each, World) and users_classes(each)}
    worlds = {name: each for each, name in reversed(named.items())}
    return {name: each for name, each in worlds.items() if each.__module__ == names.get("__name__")} or worlds


def load_attribute(source: Source, attribute: str) -> Any:
    """Return one of a file's attributes."""
    found = vars(load_module(source))
    if attribute not in found:
        names = [key for key in found if not key.startswith("_")]
        raise GridvisionError(f"{source.origin}: defines no {attribute!r}. {suggest(attribute, names)}")
    return found[attribute]


def load_module(source: Source) -> ModuleType:
    """Run a text, once. Equal files of the user's are kept apart, so that a message names the right one."""
    if not is_trusted(source):
        imports = f" and what it imports ({', '.join(path for path, _ in source.imports)})" if source.imports else ""
        raise GridvisionError(
            f"{source.origin}: is Python code that has not been run here before. "
            f"Read it{imports}, and if you trust it, give --trust (in Python, call scenarios.trust)."
        )
    with _loading:
        name, ledger = _module_name(source), ledger_of(source)
        if ledger and ledger.refusal and source.reads:  # the file may have been put back
            forget_module(name)
        module = sys.modules.get(name) or make_module(source, name)
    if source.reads == frozenset():  # it shares its module with the user's own file
        vars(module)[LEDGER].check_start(source.reads)
    return module


def unplayed_module(source: Source) -> ModuleType:
    """Run the text of an object that was given from Python, as a module that no game will use and so change."""
    name = f"{_module_name(source)}_unplayed"
    with _loading:
        if name in sys.modules and vars(sys.modules[name])[LEDGER].is_stale():
            forget_module(name)
        return sys.modules.get(name) or make_module(source, name)


def ledger_of(source: Source) -> Ledger | None:
    """None if the text has not run in this process."""
    return getattr(sys.modules.get(_module_name(source)), LEDGER, None)


def up_to_date(source: Source) -> Source:
    """Have a text run afresh if a file that it has read has changed. Whatever uses its old module keeps that."""
    while (ledger := ledger_of(source)) and ledger.is_stale():
        source = replace(source, edition=source.edition + 1)
    return source


def _module_name(source: Source) -> str:
    tag = tag_of(source)
    variant = f"_{source.edition}_{abs(hash(source.reads or 0))}"
    return f"_gridvision_user_{source.digest}{tag if named_at(source, tag) else ''}{variant}"
