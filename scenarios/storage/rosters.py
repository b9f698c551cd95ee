"""The agents in a roster's folder."""

import re
from pathlib import Path

from gridvision.errors import GridvisionError
from gridvision.files import is_file, read_text

INDEX = "roster.csv"


def is_roster(path: Path) -> bool:
    return is_file(path / INDEX)


def picks_of(folder: Path) -> list[Path]:
    """The files of the tiers, and then of the styles. The folder may also hold those of an earlier roster."""
    names = set(re.findall(r"\b(?:tier|style)-[0-9]+\.json\b", read_text(folder / INDEX)))
    if not names:
        raise GridvisionError(f"{folder / INDEX}: names no agent's file, such as tier-1.json.")
    return [folder / name for name in sorted(names, key=lambda name: (name.startswith("style"), len(name), name))]
