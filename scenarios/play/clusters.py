"""Joining the cluster that a user names."""

import logging
import re

from evolution.workers.evaluators import ClusterError, Evaluator
from gridvision.errors import GridvisionError, brief

log = logging.getLogger("gridvision")


def connect(address: str, workers: int | None = None) -> Evaluator:
    """Return an evaluator for the dask scheduler at an address. It need have no workers yet."""
    shape = re.fullmatch(r"(\w+://)?(\[[\w:.%]+\]|[\w.-]+):([0-9]{1,5})/?", str(address).strip())
    if shape is None or not 0 < int(shape[3]) < 2**16:
        raise GridvisionError(
            f"--cluster: must be a scheduler's address, such as tcp://127.0.0.1:8786, but is {brief(address)}."
        )
    try:
        from evolution.workers.cluster import Cluster
    except ModuleNotFoundError:
        raise GridvisionError(
            '--cluster: needs dask, which is not installed. In gridvision\'s own folder, run: pip install ".[cluster]"'
        ) from None
    if workers is not None:
        log.warning("--workers has no effect with --cluster, which uses every worker that joins.")
    try:
        return Cluster(shape[0].rstrip("/"), "gridvision", log.warning)
    except ClusterError as error:
        raise GridvisionError(f"--cluster: {error}") from None
