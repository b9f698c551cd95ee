import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gridvision
from gridvision import kernels
from gridvision.kernels import kernel, record

CALLEE = "from gridvision.kernels import inline\n\n@inline\ndef number():\n    return {}\n"
CALLER = """
from callee import number
from gridvision.kernels import kernel

@kernel
def answer():
    return number()

print(answer(), "cached" if answer.stats.cache_hits else "compiled")
"""


def test_a_kernel_is_kept_until_a_function_that_it_calls_in_another_file_changes(tmp_path):
    def run(number):
        (tmp_path / "callee.py").write_text(CALLEE.format(number), encoding="utf-8")
        places = {"GRIDVISION_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(Path(gridvision.__file__).parents[1])}
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(command, env=os.environ | places, text=True).strip()

    (tmp_path / "caller.py").write_text(CALLER, encoding="utf-8")
    assert [run(1), run(1), run(2)] == ["1 compiled", "1 cached", "2 compiled"]


@pytest.fixture
def unwritable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRIDVISION_CACHE", str(tmp_path / "file" / "cache"))
    for remembered in (kernels.cache_home, kernels._cache_folder):
        monkeypatch.setattr(kernels, remembered.__name__, kernels.cache(remembered.__wrapped__))


def test_without_a_writable_cache_kernels_still_run_and_it_is_said_once(unwritable_cache, caplog):
    first, _ = kernel(lambda: 7), kernel(lambda: 8)
    assert first() == 7
    assert caplog.text.count("cannot be written") == 1
    assert "GRIDVISION_CACHE" in caplog.text


def test_floats_can_be_viewed_as_records():
    layout = record(flag="?", pair=("i2", 2), value="f8")
    floats = np.zeros(2 * layout.itemsize // 8)
    floats.view(layout)[1].value = 2.5
    assert floats.tolist() == [0, 0, 0, 0, 2.5, 0]
