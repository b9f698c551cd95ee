"""A run keeps to its own copy of a user's code, unless it failed there and the original has changed."""

import logging

from gridvision.files import is_file
from scenarios.runs.folders import write_files
from scenarios.settings import plugins
from scenarios.settings.capture import captured_again
from scenarios.settings.provenance import origin_tags, original_of
from scenarios.settings.sources import Source
from scenarios.storage.runs import FAILURE, Run

log = logging.getLogger("gridvision")


def take_mended_code(run: Run) -> None:
    """Look for a mend only in the file that the run's copy was made of."""
    if not is_file(run.path / FAILURE):
        return
    for name, copy in run.code.items():
        original = _original(run, name, copy)
        if original is None:
            log.info("The original of %s is not at hand. To mend it, edit that copy and give --trust.", copy.origin)
        elif original.digest != copy.digest:
            plugins.trust(original)
            write_files(run.path, {name: original})
            log.info("Taking the mended %s", original.origin.removeprefix("your "))


def _original(run: Run, name: str, copy: Source) -> Source | None:
    tag = origin_tags(run.path).get(name)
    return (original_of(copy, tag) if tag else None) or captured_again(copy)
