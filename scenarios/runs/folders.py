"""Making a run's folder, and locking it against other processes."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import tomli_w
from filelock import FileLock, Timeout

from gridvision.atomic_writes import as_bytes, clear_drafts, write_together
from gridvision.errors import GridvisionError, reason
from gridvision.files import without_folders, write_text
from scenarios.config.documents import read_table, to_json
from scenarios.config.scenario import Scenario
from scenarios.plugins.sources import Source, unbundled
from scenarios.plugins.trust_store import tag_of
from scenarios.runs.notices import software
from scenarios.storage.archives import archive_bytes
from scenarios.storage.runs import FAILURE, FORMAT, MANIFEST, SETTINGS, Run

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
        log.warning("%s: this file system has no locks, so make sure that only one process works on it.", folder)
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
    allowed = {MANIFEST, FOUNDERS} if _has_manifest(folder) else set()
    if names - allowed - {name for name in ("maps", "code") if allowed or _holds_only_drafts(folder / name)}:
        raise GridvisionError(f"{folder}: is not empty. Choose a new folder for --out.")


def _holds_only_drafts(folder: Path) -> bool:
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return folder.is_dir() and all(".draft-" in str(path) for path in files)


def _has_manifest(folder: Path) -> bool:
    """A user's scenario may have the same name."""
    with suppress(GridvisionError):
        return read_table(folder / MANIFEST).keys() >= {"format", "roles", "world_version", "software"}
    return False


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
    clear_all_drafts(folder)
    copies = _copies(folder, scenario.files)
    for path in filter(Path.is_file, [*folder.glob("maps/**/*"), *folder.glob("code/**/*")]):
        if path.read_bytes() != as_bytes(copies.get(path, "")):
            raise GridvisionError(f"{path}: is in the way of a new run. Choose a new folder for --out.")
    archives = {folder / FOUNDERS: archive_bytes({"founders": list(founders)})} if founders else {}
    settings = tomli_w.dumps(scenario.table())
    write_together({folder / MANIFEST: to_json(manifest), **archives, **copies, folder / SETTINGS: settings})
    return Run(folder)


def write_settings(path: Path, scenario: Scenario) -> None:
    write_text(path, tomli_w.dumps(scenario.table()))


def write_files(folder: Path, files: Mapping[str, Source]) -> None:
    """Write a run's copies of some maps and Python files, and drop what those no longer import."""
    copies = _copies(folder, files)
    imported = {path for name in files for path in (folder / name).with_suffix("").rglob("*.py")}
    for path, text in copies.items():  # one by one, since a run cannot do without any of them for a moment
        write_text(path, text)
    for path in imported - copies.keys():
        path.unlink()


def write_failure(folder: Path, problem: str) -> None:
    write_text(folder / FAILURE, without_folders(problem, folder) + "\n")


def clear_all_drafts(folder: Path) -> None:
    for each in {draft.parent for draft in folder.rglob(".draft-*")}:
        clear_drafts(each)


def _copies(folder: Path, files: Mapping[str, Source]) -> dict[Path, str]:
    return {folder / name: text for name, text in unbundled(files).items()}
