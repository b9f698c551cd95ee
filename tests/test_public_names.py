"""Public names are a promise. A line may be added to public_names.txt, but none may change or go.

Of a class, its signature is promised, and those methods and properties that are in MEMBERS.
After adding a name, write the file again with: python tests/test_public_names.py
"""

import enum
import inspect
from importlib import import_module
from pathlib import Path

from typer.main import get_command

from controllers import DESIGNS
from gridvision.kernels import plain
from gridvision.worlds import WORLDS
from gridvision_cli.entry import app
from scenarios.explaining.course import CourseFile, ThingTable
from scenarios.library.agents import AgentFile
from scenarios.library.studies import Outline
from scenarios.settings.loading import Heading
from scenarios.settings.methods import METHODS

PINNED = Path(__file__).with_name("public_names.txt")
PACKAGES = ["gridvision", "evolution", "controllers", "scenarios", "scenarios.envs", "viewer", "gridvision_cli"]
MEMBERS = {
    "gridvision.Design": ["build"],
    "gridvision.Spec": ["n_rays"],
    "scenarios.Agent": ["controller", "genes", "of", "save"],
    "scenarios.Run": ["champion", "generation", "log", "result", "roles", "scenario"],
    "scenarios.Scenario": ["controllers", "evolving", "start"],
    "scenarios.Score": ["fitness", "interval", "summary"],
    "scenarios.Study": ["replicates"],
}
OPAQUE = ["gridvision.View"]  # users pass it on and annotate with it, but its fields are the engine's own


def signature(function):
    """Without annotations, and with only the defaults that every Python prints alike."""
    parameters = []
    for each in inspect.signature(plain(function)).parameters.values():
        simple = each.default is each.empty or isinstance(each.default, int | float | str | tuple | None)
        parameters.append(each.replace(annotation=each.empty, default=each.default if simple else ...))
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def python_names():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            yield from promises(f"{package.__name__}.{name}", getattr(package, name))


def promises(dotted, value):
    if isinstance(value, enum.EnumType):
        yield from (f"{dotted}.{member.name} = {member.value}" for member in value)
    elif dotted in OPAQUE or not callable(value) or (isinstance(value, type) and issubclass(value, Exception)):
        yield dotted
    else:
        yield dotted + signature(value)
    for member in MEMBERS.get(dotted, ()):
        yield from promises(f"{dotted}.{member}", getattr(value, member))


def commands():
    for name, command in get_command(app).commands.items():
        for parameter in command.params:
            words = parameter.opts if parameter.param_type_name == "option" else [parameter.name.upper()]
            yield from (f"gridvision {name} {word}" for word in words)


def settings_keys():
    tables = {"scenario": Heading, "agent": AgentFile, "study": Outline, "course": CourseFile, "thing": ThingTable}
    for group, choices in {"world": WORLDS, "controller": DESIGNS, "algorithm": METHODS, "file": tables}.items():
        for name, settings in choices.items():
            yield f"{group} {name}"
            yield from (f"{group} {name}: {key}" for key in settings.model_fields)


def public_names():
    return sorted([*python_names(), *commands(), *settings_keys()])


def test_the_public_names_are_those_that_were_promised():
    now, pinned = set(public_names()), set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not pinned - now, "a public name has changed or gone"
    assert not now - pinned, "a public name is new: pin it if it is meant to last"


if __name__ == "__main__":
    PINNED.write_text("\n".join(public_names()) + "\n", encoding="utf-8", newline="\n")
