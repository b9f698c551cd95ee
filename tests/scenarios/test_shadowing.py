"""A script that lies beside a file named like one of our packages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import scenarios


@pytest.mark.parametrize(
    ("theirs", "ours", "status"),
    [
        ("controllers", "scenarios", 1),
        ("evolution", "scenarios", 1),
        ("scenarios", "viewer", 1),
        ("viewer", "scenarios", 0),
    ],
)
def test_the_clash_is_named_and_their_file_is_not_run(tmp_path, theirs, ours, status):
    (tmp_path / f"{theirs}.py").write_text("raise SystemExit(9)", encoding="utf-8")
    home = os.environ | {"PYTHONPATH": str(Path(scenarios.__file__).parents[1])}
    command = [sys.executable, "-c", f"import {ours}"]
    done = subprocess.run(command, env=home, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == status
    assert f"{theirs}.py hides gridvision's own package '{theirs}'. Rename it" in done.stderr.splitlines()[-1]
