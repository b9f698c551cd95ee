import errno
import os
import shutil
import subprocess
import sys
import time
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
    monkeypatch.setattr(kernels, "_unwritable", set())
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


def double(number):
    return 2 * number


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_cache_folder", lambda _: tmp_path / "shelf")
    monkeypatch.setattr(kernels, "_unwritable", set())
    return tmp_path / "shelf"


def was_kept(number):
    built = kernel(double)
    assert built(number) == 2 * number
    return bool(built.stats.cache_hits)


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:500] + bytes(100) + kept[600:]])
def test_a_damaged_kernel_is_compiled_and_kept_again(shelf, damage):
    was_kept(1)
    (file,) = shelf.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [was_kept(1), was_kept(1)] == [False, True]


def test_processes_that_compile_at_once_for_different_types_write_different_files(shelf, tmp_path):
    was_kept(1)
    other_process = shelf.rename(tmp_path / "other")
    was_kept(0.25)
    shutil.copytree(other_process, shelf, dirs_exist_ok=True)
    assert was_kept(1) and was_kept(0.25)


def test_a_full_disk_stops_no_kernel_and_it_is_said_once(shelf, monkeypatch, caplog):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert [was_kept(1), was_kept(1)] == [False, False]
    assert caplog.text.count("cannot be written") == 1
    assert not list(shelf.iterdir())


def test_kernels_that_nothing_has_used_for_a_month_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "cache_home", lambda: tmp_path)
    for name, days in [("a" * 16, 31), ("b" * 16, 29), ("not-ours", 31)]:
        (tmp_path / "kernels" / name).mkdir(parents=True)
        os.utime(tmp_path / "kernels" / name, (time.time() - days * 24 * 3600,) * 2)
    kernels._cache_folder.__wrapped__(tmp_path)
    assert {path.name for path in (tmp_path / "kernels").iterdir()} == {"b" * 16, "not-ours"}
