"""Finding the engine, and getting it from Debian without installing anything."""

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs

from gridvision import GridvisionError

PACKAGE = "yamagi-quake2"
ENGINE_FILES = ("quake2", "ref_gl1.so")
INSTALLED, FETCHED = Path("/usr/lib", PACKAGE), platformdirs.user_cache_path(PACKAGE)
HOW_TO_GET = f"""On Debian:
    sudo apt-get install --no-install-recommends gcc libc6-dev libsdl2-2.0-0 libgl1 libegl1 libgl1-mesa-dri
    python {Path(__file__).with_name("play.py")} --get-engine
On another Linux, build Yamagi Quake II and give --engine the folder that holds {" and ".join(ENGINE_FILES)}."""


class EngineError(GridvisionError):
    """The engine is missing, or has failed."""


def find(folder: Path | None = None) -> Path | None:
    """The folder given, or else the one fetched or installed, if it holds the engine."""
    folders = [folder] if folder else [FETCHED, INSTALLED]
    return next((each for each in folders if all((each / name).is_file() for name in ENGINE_FILES)), None)


def fetch(folder: Path) -> Path:
    """Download the engine's package from this machine's own Debian mirror, and keep two files of it.

    It is in the section contrib, which few machines enable. So apt is given a source list and state of its own.
    """
    if not shutil.which("apt-get"):
        raise EngineError(f"Getting the engine needs Debian's apt-get.\n{HOW_TO_GET}")
    release = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
    mirrors = _run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", f"Codename: {release}")
    if not mirrors.split():
        raise EngineError(f"apt knows no Debian mirror. Has apt-get update been run?\n{HOW_TO_GET}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "sources.list").write_text(f"deb {mirrors.split()[0]} {release} contrib\n")
        own = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
        apt = ["apt-get", *(f"-oDir::{key}={scratch / path}" for key, path in own.items())]
        _run(*apt, "update", "--error-on=any")
        _run(*apt, "download", PACKAGE, cwd=scratch)
        _run("dpkg", "--extract", *map(str, scratch.glob("*.deb")), name)
        folder.mkdir(parents=True, exist_ok=True)
        for file in ENGINE_FILES:
            shutil.copy(scratch / INSTALLED.relative_to("/") / file, folder)
    return folder


def _run(*words: str, cwd: Path | None = None) -> str:
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise EngineError(f"Getting the engine failed, in {words[0]}:\n{done.stderr.strip()}")
    return done.stdout
