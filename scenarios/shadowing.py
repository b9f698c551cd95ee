"""Our packages have common names, and a user's file of the same name comes first on Python's path.

Where `scenarios` itself may be hidden, this file is run by its path. So it imports none of ours.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]
PACKAGES = ("gridvision", "controllers", "evolution", "scenarios", "viewer")


def shadowed(*packages: str) -> str | None:
    """Say which of these packages, by default all, is hidden, and by what."""
    for name in packages or PACKAGES:
        spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve() != (HOME / name / "__init__.py").resolve():
            return f"{spec.origin} hides gridvision's own package '{name}'. Rename it, or run from another folder."
    return None


def refuse_shadowed(*packages: str) -> None:
    if clash := shadowed(*packages):
        raise ImportError(clash)
