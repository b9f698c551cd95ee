import os
import subprocess
import sys
from pathlib import Path

import pytest

import scenarios
import viewer


def imported_by(code):
    home = {"PYTHONPATH": str(Path(scenarios.__file__).parents[1])}
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, env=os.environ | home, encoding="utf-8").split())


def test_the_packages_import_nothing_heavy_until_a_name_is_used():
    assert not imported_by("import scenarios, viewer") & {"numpy", "numba", "pygame", "matplotlib"}


def test_evolve_imports_only_the_parts_below_it():
    parts = {
        name.split(".")[1] for name in imported_by("from scenarios import evolve") if name.startswith("scenarios.")
    }
    assert parts == {"shadowing", "stopping", "plugins", "config", "storage", "play", "runs"}


@pytest.mark.parametrize("package", [scenarios, viewer])
def test_the_public_names_are_listed_and_no_module_hides_one(package):
    assert set(package.__all__) <= set(dir(package))
    assert not {path.stem for path in Path(package.__file__).parent.glob("*.py")} & set(package.__all__)
    assert not {path.parent.name for path in Path(package.__file__).parent.glob("*/*.py")} & set(package.__all__)


def test_an_unknown_name_is_refused():
    with pytest.raises(AttributeError, match=r"scenarios.* attribute '?evolv"):
        _ = scenarios.evolv
