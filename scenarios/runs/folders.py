"""Making a run's folder, and locking it against other processes."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import tomli_w
from filelock import FileLock, Timeout

from gridvision.errors import GridvisionError
from gridvision.files import reason, write_text
from scenarios.plugins.sources import Source, unbundled
from scenarios.plugins.trust_store import tag_of
from scenarios.runs.notices import software
from scenarios.settings.documents import to_json
from scenarios.settings.scenario import Scenario
from scenarios.storage.archives import save_archive
from scenarios.storage.runs import FORMAT, MANIFEST, SETTINGS, Run

FOUNDERS, LOCK = "founders.npz", ".lock"

log = logging.getLogger("gridvision")

Founders = Sequence[np.ndarray | None]  # for each evolving role, the genes to start from


def new_folder(name: str) -> Path:
    """Make the next free folder under `runs/`. Of several processes that start together, each gets its own."""
    stem, number = re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "run", 1
    while True:
        folder = Path("runs", f"{stem}-{number}")
        try:
            folder.mkdir(parents=True)
            return folder
        except OSError as error:
            if not folder.exists():
                raise GridvisionError(f"{folder}: cannot be written: {reason(error)}. Choose another --out.") from None
        number += 1


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes out of a folder. The system frees the lock if this one dies."""
    lock = FileLock(folder / LOCK, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise GridvisionError(
            f"{folder}: another process is working on it. Wait for that to end, or stop it."
        ) from None
    except NotImplementedError:
        log.warning("%s: this file system has no locks, so see that only one process works on it.", folder)
    except (OSError, ValueError) as error:
        raise GridvisionError(f"{folder}: cannot be written: {reason(error)}.") from None
    try:
        yield
    finally:
        lock.release()


def refuse_if_used(folder: Path) -> None:
    """A new run needs an empty folder, or one that holds only the start of a run that was killed at birth."""
    names = {path.name for path in folder.glob("*") if not path.name.startswith(".")}
    if SETTINGS in names and MANIFEST in names:
        raise GridvisionError(f"{folder}: already holds a run. Resume it, or choose another --out.")
    if names and not (MANIFEST in names and names <= {MANIFEST, FOUNDERS, "maps", "code"}):
        raise GridvisionError(f"{folder}: is not empty. Choose a new folder for --out.")


def create_run(folder: Path, scenario: Scenario, founders: Founders = ()) -> Run:
    """Write a new run's settings into a folder that is held. It becomes a run with the last of them."""
    refuse_if_used(folder)
    origins = {name: tag_of(source) for name, source in scenario.files.items() if name.startswith("code/")}
    manifest = {
        "format": FORMAT,
        "roles": scenario.evolving,
        "world_version": scenario.world.version,
        "founded": bool(founders),
        "software": software(),
        **({"origins": origins} if origins else {}),
    }
    write_text(folder / MANIFEST, to_json(manifest))
    if founders:
        save_archive(folder / FOUNDERS, {"founders": list(founders)})
    write_files(folder, scenario.files)
    write_settings(folder / SETTINGS, scenario)
    return Run(folder)


def write_settings(path: Path, scenario: Scenario) -> None:
    write_text(path, tomli_w.dumps(scenario.table()))


def write_files(folder: Path, files: Mapping[str, Source]) -> None:
    """Write a run's copies of some maps and Python files, and drop what those no longer import."""
    texts = {folder / name: text for name, text in unbundled(files).items()}
    for path, text in texts.items():
        write_text(path, text)
    for name in files:
        for path in set((folder / name).with_suffix("").rglob("*.py")) - texts.keys():
            path.unlink()
