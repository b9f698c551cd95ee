"""The examples run against the built wheel. test_docs_run.py runs those of societies.md."""

import os
import re
import shutil
import subprocess
import sys

from tests.manual import ROOT, SOCIETIES

EXAMPLES = sorted({path.name for path in (ROOT / "examples").iterdir() if path.suffix in (".py", ".toml")} - SOCIETIES)

# One process for all of them, since each start takes seconds.
RUN_ALL = """
import runpy, sys
from pathlib import Path

from gridvision_cli.entry import app

installed, *examples = sys.argv[1:]
for example in examples:
    print("== running", Path(example).name)
    if example.endswith(".py"):
        sys.argv = [example]
        runpy.run_path(example, run_name="__main__")
    else:
        app(["check", example, "--trust"], standalone_mode=False)
        app(["evolve", example, "--generations", "2"], standalone_mode=False)
for package in ("gridvision", "gridvision_cli", "controllers", "evolution", "scenarios"):
    assert Path(sys.modules[package].__file__).is_relative_to(installed), package
"""


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_example_runs_from_another_folder_against_the_built_wheel(tmp_path):
    installed, elsewhere = tmp_path / "installed", tmp_path / "elsewhere"
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", installed, *tmp_path.glob("*.whl"))
    assert not (installed / "tests").exists()
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    elsewhere.mkdir()
    settings = {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
    files = [examples / name for name in EXAMPLES]
    output = python("-c", RUN_ALL, installed, *files, cwd=elsewhere, env=os.environ | settings)
    printed = dict(section.split("\n", 1) for section in output.split("== running ")[1:])
    assert list(printed) == EXAMPLES
    assert all(" on fresh seeds" in text for name, text in printed.items() if name.endswith(".toml"))
    assert float(re.search(r"kills on fresh seeds: (.*)", printed["cma_es.py"])[1]) > 0
    assert len(re.findall(r"(known|new) +[0-9.]+ kills", printed["own_maps.py"])) == 4
    assert len(re.findall(r"seed \d: [1-9]\d* kills", printed["gymnasium_room.py"])) == 3
    assert printed["pettingzoo_arena.py"].count("fitness") == 3
