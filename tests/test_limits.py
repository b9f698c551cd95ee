"""What is over a limit is refused at once, and the manual states each limit."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from evolution.algorithms import protocol
from gridvision import GridvisionError, controller, files, maps, world
from gridvision.engine import schema
from gridvision.worlds import xpilot
from scenarios import evolve
from scenarios.behaviour import course
from scenarios.config import documents, feasibility, layers, merging
from scenarios.play import scoring, variants
from scenarios.storage import studies
from scenarios.studies import file as study_file

ROOT = Path(__file__).parents[1]
ARENA = 'extends = "arena"\n'
HUNGRY = "import gridvision\nhungry = gridvision.Controller(print, memory=1_000_000)\n"

# Each file, and the words with which it is refused.
OVER = {
    "large.txt": ("#" * 17 * 2**20, "limit of 16 MB"),
    "zipped.txt": (gzip.compress(bytes(2**20)) * 4000, "limit of 16 MB"),
    "wide.txt": ("." * 2049, "limit of 2048 × 2048"),
    "promised.map": ("type octile\nheight 99999999\nwidth 99999999\nmap\n.", "limit of 2048 × 2048"),
    "padded.xp": ("mapWidth: 99999999\nmapHeight: 99999999\nmapData: \\multiline: END\nx", "limit of 2048 × 2048"),
    "deep.json": ('{"a": ' + "[" * 10**6, "limit of 16 levels"),
    "deep.toml": ("a = " + "[" * 10**6, "limit of 16 levels"),
    "dotted.toml": ("a." * 10**6 + "a = 1", "limit of 16 levels"),
    "keys.toml": (ARENA + "".join(f"key{number} = 1\n" for number in range(20_000)), "limit of 2,000"),
    "itself.toml": ('extends = "itself.toml"', "extends itself"),
    "genes.toml": (ARENA + "evolution.population = 100_000\nroles.avatar.rules = 62", "limit of 4 GB"),
    "trials.toml": (ARENA + "evolution = { population = 5000, trials = 10_000 }", "limit of 4 GB"),
    "broods.toml": (ARENA + "evolution = { population = 100_000, brood = 1 }", "limit of 10,000"),
    "bodies.toml": (ARENA + 'world.n_animals = 1000\nroles.animals.controller = "hungry.py:hungry"', "limit of 4 GB"),
    "study.toml": ('scenario = "arena"\n' + "".join(f"[conditions.c{n}]\n" for n in range(1001)), "limit of 1,000"),
    "course.toml": ('map = "room"\npath = [[0, 2, 2], [999_999_999, 2, 2]]', "before frame 10,000"),
}

CAPPED = """
import json, resource, sys
import scenarios
from scipy import ndimage

used = resource.getpagesize() * int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for name in sys.argv[1:]:
    try:
        print(json.dumps(scenarios.check(name)))
    except Exception as error:
        print(json.dumps(f"{type(error).__name__}: {error}"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_what_is_over_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (content, _) in [*OVER.items(), ("hungry.py", (HUNGRY, ""))]:
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    places = {"PYTHONPATH": str(ROOT), "GRIDVISION_CACHE": str(tmp_path / "cache")}
    output = subprocess.check_output([sys.executable, "-c", CAPPED, *OVER], cwd=tmp_path, env=os.environ | places)
    for (name, (_, words)), answer in zip(OVER.items(), map(json.loads, output.splitlines()), strict=True):
        assert answer.startswith(f"GridvisionError: {name}") and words in answer
    assert not (tmp_path / "cache" / "kernels").exists()


def test_a_run_whose_champion_would_be_too_large_to_read_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(feasibility, "MAX_BYTES", 2**16 + 5000)
    with pytest.raises(GridvisionError, match="xpilot-chain: a champion's file would take"):
        evolve("xpilot-chain", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("subject", "limit"),
    [
        ("A text file", f"{files.MAX_BYTES // 2**20} MB"),
        ("Nesting", documents.MAX_NESTING),
        ("Digits", documents.MAX_DIGITS),
        ("Settings in one file", merging.MAX_SETTINGS),
        ("Files that extend", layers.MAX_EXTENDS),
        ("Variants", variants.MAX_VARIANTS),
        ("A map", f"{maps.MAX_SIDE} × {maps.MAX_SIDE}"),
        ("Maps in", world.MAX_MAPS),
        ("Goals", xpilot.MAX_LIVES),
        ("Ticks", world.MAX_TICKS),
        ("Genes", controller.MAX_GENES),
        ("A controller's memory", controller.MAX_MEMORY),
        ("Roles in a world", schema.MAX_ROLES),
        ("Bodies in a world", schema.MAX_BODIES),
        ("Population", protocol.MAX_POPULATION),
        ("Generations", protocol.MAX_GENERATIONS),
        ("Batches", feasibility.MAX_BATCHES),
        ("Estimated memory", f"{feasibility.MAX_POPULATION_BYTES // 2**30} GB"),
        ("Episodes", scoring.MAX_EPISODES),
        ("Conditions", study_file.MAX_CONDITIONS),
        ("Replicates", studies.MAX_REPLICATES),
        ("Frames", course.MAX_FRAMES),
        ("Things", course.MAX_THINGS),
    ],
)
def test_the_manual_states_the_limit(subject, limit):
    lines = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8").partition("## Limits")[2].splitlines()
    row = next(line for line in lines if line.startswith(f"| {subject}"))
    assert row.split("|")[2].strip() == (limit if isinstance(limit, str) else f"{limit:,}")
