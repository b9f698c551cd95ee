"""Public names are a promise. A line may be added to public_names.txt, but none may change or go.
A function keeps an earlier line's promise if it has only gained arguments that have defaults.

Of a class, its signature is promised, and those methods and properties that are in MEMBERS.
After adding a name, write the file again with: python tests/test_public_names.py
"""

import enum
import inspect
import re
from importlib import import_module
from pathlib import Path

from typer.main import get_command

from controllers import DESIGNS
from evolution.algorithms import ALGORITHMS
from gridvision.jit.kernels import plain
from gridvision.jit.records import field_names
from gridvision.physics.state import ACTION, BODY, MISSILE, STATUS, THING, WorldState
from gridvision.worlds import WORLDS
from gridvision_cli.entry import app
from scenarios.behaviour.course import CourseFile, ThingTable
from scenarios.config.resolving import Heading
from scenarios.storage.agents import AgentFile
from scenarios.storage.studies import Outline

PINNED = Path(__file__).with_name("public_names.txt")
PACKAGES = ["gridvision", "evolution", "controllers", "scenarios", "scenarios.envs", "viewer", "gridvision_cli"]
MEMBERS = {
    "evolution.Algorithm": [
        "ask",
        "champion",
        "initialise",
        "members",
        "mutants",
        "needs",
        "parent_ids",
        "random_genomes",
        "restore",
        "state",
        "tell",
    ],
    "evolution.StreamingAlgorithm": ["generation_is_complete", "next_generation"],
    "gridvision.Design": ["build", "export", "knock_outs"],
    "gridvision.Map": ["walls"],
    "gridvision.Notation": ["fields", "genes", "guide", "lines", "size"],
    "gridvision.Region": ["around", "edge", "free", "goals", "marked"],
    "gridvision.RoleWorld": ["role_defaults", "settings_of"],
    "gridvision.World": ["counts", "fitness", "headlines", "max_missiles", "max_ticks", "reload", "spec", "zones"],
    "gridvision.Spec": ["kind_names", "n_kinds", "n_rays", "of_fan", "of_octagon", "of_ring"],
    "scenarios.Agent": ["controller", "genes", "of", "save"],
    "scenarios.Run": ["champion", "generation", "individuals", "living", "log", "result", "roles", "scenario"],
    "scenarios.Scenario": ["controllers", "evolving", "start"],
    "scenarios.Score": ["fitness", "interval", "wins", "draws", "losses", "contact", "summary"],
    "scenarios.Study": ["replicates", "scores"],
}
# Users pass these on and annotate with them, but never make one.
OPAQUE = [f"gridvision.{name}" for name in ("Facts", "Map", "MapNames", "Record", "View", "WorldState")]
OPAQUE.append("gridvision.Arena")  # which they extend; its keys are pinned among the settings
ENGINES_OWN = ["acting", "blind", "bred", "cell", "eye", "n_listed", "needs_foe", "parent", "rng_state", "seers"]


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
    tables |= {"arena role": WORLDS["arena"].role_settings}
    for group, choices in {"world": WORLDS, "controller": DESIGNS, "algorithm": ALGORITHMS, "file": tables}.items():
        for name, settings in choices.items():
            unused = getattr(settings, "unused", ())
            yield f"{group} {name}"
            yield from (f"{group} {name}: {key}" for key in settings.model_fields if key not in unused)


def record_fields():
    """Those that a world's functions are promised."""
    yield from (f"world state: {name}" for name in WorldState._fields)
    for name, layout in {"action": ACTION, "body": BODY, "missile": MISSILE, "thing": THING, "status": STATUS}.items():
        yield from (f"record {name}: {field}" for field in field_names(layout) if field not in ENGINES_OWN)


def public_names():
    return sorted([*python_names(), *record_fields(), *commands(), *settings_keys()])


def is_extended(line, now):
    """Whether a signature still stands, but with more arguments, each of which has a default."""
    start = line.removesuffix(")") + ", "
    added = [each.removeprefix(start) for each in now if each.startswith(start) and line.endswith(")")]
    return any(all("=" in part or part == "*" for part in re.sub(r"\(.*?\)", "", each).split(", ")) for each in added)


def test_the_public_names_are_those_that_were_promised():
    now, pinned = set(public_names()), set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not [line for line in pinned - now if not is_extended(line, now)], "a public name has changed or gone"
    assert not now - pinned, "a public name is new: pin it if it is meant to last"


def test_only_an_argument_with_a_default_may_be_added():
    assert is_extended("f(a)", ["f(a, *, b=(1, 2))"])
    assert not is_extended("f(a)", ["f(a, b)", "f(b, a=1)", "g(a, b=1)"])


if __name__ == "__main__":
    lines = {*PINNED.read_text(encoding="utf-8").splitlines(), *public_names()}
    PINNED.write_text("\n".join(sorted(lines)) + "\n", encoding="utf-8", newline="\n")
