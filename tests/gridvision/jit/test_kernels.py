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
from gridvision.jit import cache
from gridvision.jit.kernels import address, call, handle, kernel
from gridvision.jit.records import CACHE_LINE, aligned_zeros, record

CALLEE = "from gridvision.jit.kernels import inline\n\n@inline\ndef number():\n    return {}\n"
CALLER = """
from pathlib import Path

from gridvision.jit import cache
cache.PACKAGES, cache.ROOT = (".", "__main__"), Path(__file__).parent  # as if these were the built-in sources
cache._sources.cache_clear()
cache.cache_folder.cache_clear()
from callee import number
from gridvision.jit.kernels import kernel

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
def ours(monkeypatch):
    """Only the built-in kernels are kept."""
    monkeypatch.setattr(cache, "PACKAGES", (__name__.partition(".")[0],))
    monkeypatch.setattr(cache, "_sources", lambda: {Path(__file__): b""})


def test_a_users_kernel_is_never_kept():
    assert not isinstance(kernel(double)._cache, cache.KernelCache)


@pytest.fixture
def unwritable_cache(ours, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRIDVISION_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(cache, "_unwritable", set())
    for remembered in (cache.cache_home, cache.cache_folder):
        monkeypatch.setattr(cache, remembered.__name__, cache.cache(remembered.__wrapped__))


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


@pytest.mark.parametrize("shape", [1, 13, (3, 5)])
def test_aligned_zeros_begin_on_a_line_of_the_cache(shape):
    zeros = aligned_zeros(shape, np.uint16)
    assert zeros.ctypes.data % CACHE_LINE == 0
    assert np.array_equal(zeros, np.zeros(shape))


def test_a_handle_reaches_its_kernel_from_compiled_code_and_from_plain():
    @kernel
    def count(row):
        row[0] += 1

    def reach(number, row):
        call(number, (row,))

    row = np.zeros(1)
    for caller in (reach, kernel(reach)):
        caller(handle(count, address(count, row)), row)
    assert row[0] == 2


def double(number):
    return 2 * number


@pytest.fixture
def kept_in(ours, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "kept_in")
    monkeypatch.setattr(cache, "_unwritable", set())
    return tmp_path / "kept_in"


def was_kept(number):
    built = kernel(double)
    assert built(number) == 2 * number
    return bool(built.stats.cache_hits)


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:500] + bytes(100) + kept[600:]])
def test_a_damaged_kernel_is_compiled_and_kept_again(kept_in, damage):
    was_kept(1)
    (file,) = kept_in.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [was_kept(1), was_kept(1)] == [False, True]


def test_processes_that_compile_at_once_for_different_types_write_different_files(kept_in, tmp_path):
    was_kept(1)
    other_process = kept_in.rename(tmp_path / "other")
    was_kept(0.25)
    shutil.copytree(other_process, kept_in, dirs_exist_ok=True)
    assert was_kept(1) and was_kept(0.25)


def test_a_full_disk_stops_no_kernel_and_it_is_said_once(kept_in, monkeypatch, caplog):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert [was_kept(1), was_kept(1)] == [False, False]
    assert caplog.text.count("cannot be written") == 1
    assert not list(kept_in.glob("*"))


def test_kernels_that_nothing_has_used_for_a_month_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_home", lambda: tmp_path)
    for name, days in [("a" * 16, 31), ("b" * 16, 29), ("not-ours", 31)]:
        (tmp_path / "kernels" / name).mkdir(parents=True)
        os.utime(tmp_path / "kernels" / name, (time.time() - days * 24 * 3600,) * 2)
    cache.cache_folder.__wrapped__()
    assert {path.name for path in (tmp_path / "kernels").iterdir()} == {"b" * 16, "not-ours"}
