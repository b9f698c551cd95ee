"""What the notations of networks share."""

from collections.abc import Sequence

import numpy as np

from gridvision.errors import SettingError, brief, suggest
from gridvision.settings import canonical

STRONGEST = 4  # weights named for each unit, in brief


def claim(output: str, outputs: Sequence[str], free: list[str]) -> int:
    """Take an output from those that have no unit yet, and return its number."""
    name = canonical(output).replace("-", "_")
    if name not in outputs:
        raise SettingError("output", f"{brief(output)} is not known. {suggest(output, outputs)}")
    if name not in free:
        raise SettingError("output", f"{name} already has a unit. Keep one of them.")
    free.remove(name)
    return outputs.index(name)


def in_brief(unit: str, sources: Sequence[str], weights: np.ndarray) -> str:
    strongest = np.argsort(-np.abs(weights), kind="stable")[:STRONGEST]
    return f"  {unit:<8}" + ", ".join(f"{weights[source]:+.2f} {sources[source]}" for source in strongest)
