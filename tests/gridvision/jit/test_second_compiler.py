import subprocess

import numba
import numpy as np
import pytest

from gridvision.jit import cache, second_compiler
from gridvision.physics import rng, terrain
from gridvision.physics.state import STATUS

EXAMPLES = {
    terrain._measure_open_ground: (np.zeros((2, 2), terrain.CELL),),
    rng.next_u64: (np.zeros(1, STATUS)[0],),
    rng.scramble: (np.uint64(1),),
}


@pytest.fixture
def started(tmp_path, monkeypatch):
    """The processes that are started, with an empty cache."""
    processes, start = [], subprocess.Popen
    monkeypatch.setenv("GRIDVISION_CACHE", str(tmp_path))
    monkeypatch.setattr(second_compiler.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *words, **how: processes.append(start(*words, **how)) or processes[-1]
    )
    monkeypatch.setattr(second_compiler, "FEWEST", len(EXAMPLES))
    monkeypatch.setattr(second_compiler, "_offered", set())
    for function in EXAMPLES:
        monkeypatch.setattr(function._cache, "_folder", tmp_path / "kernels" / cache.cache_folder().name)
    return processes


def test_all_but_the_first_are_compiled_into_the_cache_and_only_once(started):
    second_compiler.share_compiling(EXAMPLES)
    assert [process.wait(60) for process in started] == [0]
    held = [each._cache.holds(tuple(map(numba.typeof, example)), each.targetctx) for each, example in EXAMPLES.items()]
    assert held == [False, True, True]
    second_compiler._offered.clear()
    second_compiler.share_compiling(EXAMPLES)
    assert len(started) == 1
