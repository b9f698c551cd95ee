"""Reading the state from which a run goes on."""

import logging
from pathlib import Path

from gridvision.errors import GridvisionError
from scenarios.config.documents import Table
from scenarios.storage.archives import load_archive

CHECKPOINT, EARLIER_CHECKPOINT = "checkpoint.npz", "checkpoint-earlier.npz"
START_AGAIN = "Delete the checkpoints to play the same run again from its start."

log = logging.getLogger("gridvision")


def read_checkpoint(folder: Path) -> Table | None:
    """Return the newest checkpoint that is whole, or None if the run has not come as far as saving one."""
    problems = []
    for path in filter(Path.exists, (folder / CHECKPOINT, folder / EARLIER_CHECKPOINT)):
        try:
            checkpoint = load_archive(path)
            if checkpoint.keys() != {"fingerprint", "search"}:
                raise GridvisionError(f"{path}: is not a checkpoint.")
        except GridvisionError as error:
            problems.append(str(error))
            continue
        if problems:
            log.warning("%s Using the earlier checkpoint.", problems[0])
        elif path.name == EARLIER_CHECKPOINT:
            log.warning("%s: the last save did not finish. Using the earlier checkpoint.", folder)
        return checkpoint
    if problems:
        raise GridvisionError(" ".join([*problems, START_AGAIN]))
    return None
