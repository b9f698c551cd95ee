"""A level file as a scenario carries it: in our own text, so that a run needs neither the file nor its editor."""

from pathlib import Path

from gridvision.jit.cache import log
from gridvision.maps.levels import read_level, split_part
from scenarios.plugins.sources import Source


def fetch_level(path: Path) -> Source | None:
    """Return None if there is no such file, or if it is a map in letters, which is carried as it is."""
    if (found := split_part(path)) is None or (grid := read_level(*found)) is None:
        return None
    if grid.simplified:
        log.info("%s: %s.", path, "; ".join(grid.simplified))
    return Source(grid.text, str(path.absolute()))
