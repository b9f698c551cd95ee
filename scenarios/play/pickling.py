"""How a match travels to another process: as its scenario, which is packed once here and built once there."""

import pickle
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from gridvision.engine.match import Match
from scenarios.plugins.read_records import reads_of
from scenarios.plugins.trust_store import is_trusted, trust


@dataclass(frozen=True, eq=False)
class Portable:
    """Work on a match. Each worker parses its maps and builds its controllers once, however much of it comes."""

    match: Match

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"match": _Pickled(self.match)}


class _Pickled:
    """Unpickles as the scenario's match."""

    def __init__(self, match: Match) -> None:
        self.packed = _pack(match)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.packed,)


@lru_cache(maxsize=64)
def _pack(match: Match) -> bytes:
    files = {name: replace(source, reads=reads_of(source)) for name, source in match.recipe.files.items()}
    scenario = replace(match.recipe, files=files)  # so that a worker is held to what was read here
    trusted = [source for source in files.values() if is_trusted(source)]
    return zlib.compress(pickle.dumps((pickle.dumps(scenario), trusted)))


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> Match:
    scenario, trusted = pickle.loads(zlib.decompress(packed))
    for source in trusted:
        trust(source, lasting=False)
    return pickle.loads(scenario).match
