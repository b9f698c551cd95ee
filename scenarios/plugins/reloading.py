"""Finding the user's present version of the code that a run has a copy of."""

import logging
from pathlib import Path

from scenarios.plugins.capture import captured_again
from scenarios.plugins.provenance import code_of_run, origin_tags, original_of
from scenarios.plugins.sources import Source
from scenarios.plugins.trust_store import trust

log = logging.getLogger("gridvision")


def reload_code(run: Path) -> dict[str, Source]:
    """Return those of a run's files whose originals have changed, as they are now, and trust them."""
    changed, tags = {}, origin_tags(run)
    for name, copy in code_of_run(run).items():
        original = (original_of(copy, tags[name]) if name in tags else None) or captured_again(copy)
        if original is None:
            log.info(
                "The original of %s cannot be found. To fix the code, edit that copy and give --trust.", copy.origin
            )
        elif original.digest != copy.digest:
            trust(original)
            changed[name] = original
            log.info("Using the fixed %s", original.origin.removeprefix("your "))
    return changed
