"""Build two of PufferLib's C environments, inside the peers' environment, with our timing loop."""

import ctypes
import os
import subprocess
import sys
import venv
from collections.abc import Callable
from functools import partial
from pathlib import Path

FOLDER = Path(sys.prefix) / "pufferlib"
SETUP = "pip-download-*/*/setup.py"
OPTIONS = ["-O3", "-march=native", "-shared", "-fPIC"]
OPTIONS += ["-fvisibility=hidden", "-ffunction-sections", "-Wl,--gc-sections"]  # which drop the calls to raylib


def source() -> Path:
    """It is published only as source, and its setup.py would fetch torch and raylib.

    An empty environment stops that at its first import, and pip leaves the unpacked tree behind.
    """
    if not any(FOLDER.glob(SETUP)):
        venv.create(FOLDER, with_pip=True)
        words = ["download", "pufferlib==3.0.0", "--no-deps", "--no-build-isolation", "--no-clean"]
        environment = os.environ | {"TMPDIR": str(FOLDER)}
        done = subprocess.run([FOLDER / "bin" / "pip", *words], env=environment, capture_output=True, text=True)
        if not any(FOLDER.glob(SETUP)):
            raise SystemExit(f"PufferLib's source could not be fetched:\n{done.stderr}")
    return next(FOLDER.glob(SETUP)).parent


def built(name: str, network: bool) -> Callable[[], int]:
    """Return a function that plays some steps of `snake` or `target`, and says how many agent-steps those were."""
    tree, library = source(), FOLDER / f"{name}-{network}.so"
    includes = [f"-I{folder}" for folder in (tree / "pufferlib", *tree.glob("raylib-*/include"))]
    options = [*OPTIONS, *["-ffast-math"] * network, f"-D{name.upper()}", *includes]
    subprocess.run(["gcc", *options, Path(__file__).with_suffix(".c"), "-o", library, "-lm"], check=True)
    loaded = ctypes.CDLL(str(library))
    loaded.prepare()
    return partial(loaded.burst, network)
