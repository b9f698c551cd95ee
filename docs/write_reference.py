"""Write python.md from the docstrings of the public names that tests/public_names.txt lists."""

import enum
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from gridvision import Settings
from gridvision.jit.kernels import plain

PROMISED = Path(__file__).parents[1] / "tests" / "public_names.txt"
PACKAGES = ("scenarios", "viewer", "scenarios.envs", "gridvision", "evolution", "controllers")
INTRODUCTION = """\
# Python reference

This page lists every public name. These keep working in later releases, and anything that is not listed may change.
Use [`scenarios`](#scenarios) to evolve, score and export agents, [`viewer`](#viewer) to watch them, and
[`gridvision`](#gridvision) to write a world or a controller. [Concepts](concepts.md) defines the terms.
The page is generated from the docstrings by `docs/write_reference.py`.
"""
# Values and aliases have no docstrings.
VALUES = {
    "controllers.DESIGNS": "Each built-in controller's `Design`, by the name that a scenario gives it.",
    "gridvision.Facts": "A mapping from each fact's name to an array of its values, one for each episode.",
    "gridvision.MAX_TICKS": "The maximum length of an episode, in ticks.",
    "gridvision.Map.walls": "An array of the map's height and width, true at walls.",
    "gridvision.MapNames": "The type of a world's `map` setting: one name, or several.",
    "gridvision.NOBODY": "The value that is returned instead of the number of a body or a thing when there is none.",
    "gridvision.PLACES": "The record type in which `find_route` and `head_for` keep a body's map and route.",
    "gridvision.Record": "The type of one body, missile, thing or action. Its fields are attributes.",
    "gridvision.__version__": "The version of gridvision, as a string.",
}


def page() -> str:
    promised = set(re.findall(r"^\w+\.[\w.]+", PROMISED.read_text(encoding="utf-8"), re.MULTILINE))
    parts = [INTRODUCTION]
    for name in PACKAGES:
        package = resolve_name(name)
        parts += [f"## `{name}`\n", f"{package.__doc__}\n"]
        for each in sorted(package.__all__, key=str.lower):
            parts += [f"### `{name}.{each}`\n", *entry(f"{name}.{each}", getattr(package, each), promised)]
    return "\n".join(parts)


def entry(dotted: str, value: Any, promised: set[str]) -> Iterator[str]:
    if dotted in VALUES:
        yield VALUES[dotted] + "\n"
        return
    if isinstance(value, enum.EnumType):
        yield ", ".join(f"`{member.name}`" for member in value) + "\n"
    elif not isinstance(value, type) or not issubclass(value, Settings | Exception):
        yield f"`{call(dotted, value)}`\n"
    yield described(dotted, value) + "\n"
    names = [name for name in promised if name.startswith(dotted + ".") and not isinstance(value, enum.EnumType)]
    members = {name: getattr(value, name.rpartition(".")[2]) for name in names}
    lines = [f"- `{call(name, members[name])}`: {' '.join(described(name, members[name]).split())}" for name in members]
    if lines:
        yield "\n".join(sorted(lines)) + "\n"


def call(dotted: str, value: Any) -> str:
    """How it is called, without annotations; of a property, only its name."""
    name = dotted.rpartition(".")[2]
    if not callable(value):
        return name
    parameters = [each for each in inspect.signature(plain(value)).parameters.values() if each.name != "self"]
    shown = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return name + re.sub(r"<.*?>", "...", str(shown))


def described(dotted: str, value: Any) -> str:
    text = VALUES.get(dotted) or inspect.getdoc(plain(value) if callable(value) else value)
    if not text:
        raise ValueError(f"{dotted} has no docstring.")
    return text


if __name__ == "__main__":
    Path(__file__).with_name("python.md").write_text(page(), encoding="utf-8", newline="\n")
