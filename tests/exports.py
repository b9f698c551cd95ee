"""Agents to export, and the tools that build and run each language."""

import re
import shutil
import subprocess
import sys
from types import ModuleType

import numpy as np
import pytest

from scenarios import Agent, export, load_scenario

ROLES = {"arena": "animals", "room": "shooter", "xpilot": "ship"}
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
TOOLS = {"python": sys.executable, "c": "gcc", "js": "node", "csharp": "mcs", "gdscript": "godot3-server"}


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"there is no {tool}")


LANGUAGES = [pytest.param(language, marks=needs(tool)) for language, tool in TOOLS.items()]
AT_HAND = [language for language, tool in TOOLS.items() if shutil.which(tool)]
QUICK = [language for language in AT_HAND if language not in ("csharp", "gdscript")]  # these are slow to start


def random_agent(world, controller, settings=(), seed=0, **options):
    role = ROLES[world]
    own = {f"roles.{role}.{key}": value for key, value in {"controller": controller, **options}.items()}
    scenario = load_scenario(world, own | dict(settings))
    genome, rng = scenario.controllers[role].genome, np.random.default_rng(seed)
    if genome.kind == "reals":
        return Agent.of(scenario, role, rng.uniform(-1, 1, genome.size))
    return Agent.of(scenario, role, rng.integers(genome.low, genome.high + 1, genome.size))


def imported(path):
    module = ModuleType("exported")
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def python_selftest(folder):
    """Isolated, and without site-packages: nothing of ours or of NumPy's can be imported."""
    return run(folder.parent, sys.executable, "-I", "-S", str(folder / "selftest.py"))


def built_and_run(folder, source="selftest.c", flags=STRICT, compiler="gcc"):
    built = run(folder, compiler, *flags, "-I.", str(source), "-o", "program", "-lm")
    assert (built.returncode, built.stderr) == (0, "")
    return run(folder, str(folder / "program"))


def csharp_built_and_run(folder, *sources):
    built = run(folder, "mcs", "-warnaserror", "-out:program.exe", *sources)
    assert (built.returncode, built.stderr) == (0, "")
    return run(folder, "mono", "program.exe")


def in_godot(folder, script="selftest.gd"):
    """Without Godot's banner, and what it says of the locale and of its own folder."""
    done = run(folder, "godot3-server", "-s", script)
    done.stdout = done.stdout.partition("\n")[2].lstrip()
    done.stderr = re.sub(r"ERROR: .*(locale|make_dir_recursive).*\n.*\n", "", done.stderr)
    return done


SELFTESTS = {
    "python": python_selftest,
    "c": built_and_run,
    "js": lambda folder: run(folder, "node", "selftest.mjs"),
    "csharp": lambda folder: csharp_built_and_run(folder, *folder.glob("*.cs")),
    "gdscript": in_godot,
}


def assert_passes(result, steps):
    assert (result.returncode, result.stderr) == (0, "")
    passed, lives = map(int, re.findall(r"\d+", result.stdout))
    assert passed == steps
    assert lives > 1


def assert_exact(agent, folder, steps, languages=AT_HAND):
    for language in languages:
        export(agent, language, folder, steps=steps)
        assert_passes(SELFTESTS[language](folder), steps)


def save_roster(folder, *agents):
    folder.mkdir()
    names = [f"tier-{number}.json" for number in range(1, len(agents) + 1)]
    for agent, name in zip(agents, names, strict=True):
        agent.save(folder / name)
    (folder / "roster.csv").write_text("\n".join(["file", *names]), encoding="utf-8")
    return folder


def with_random_genes(scenario, role, scale=0.3):
    return Agent.of(scenario, role, np.random.default_rng(0).normal(0, scale, scenario.controllers[role].genome.size))
