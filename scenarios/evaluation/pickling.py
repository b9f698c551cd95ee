"""How a scenario travels to another process: packed once here, and built once there."""

import pickle
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from scenarios.plugins.records import reads_of
from scenarios.plugins.trust_store import is_trusted, trust
from scenarios.settings.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Portable:
    """Work on a scenario. Each worker parses its maps and builds its controllers once, however much of it comes."""

    scenario: Scenario

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"scenario": _Pickled(self.scenario)}


class _Pickled:
    """Unpickles as the scenario itself."""

    def __init__(self, scenario: Scenario) -> None:
        self.packed = _pack(scenario)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.packed,)


@lru_cache(maxsize=64)
def _pack(scenario: Scenario) -> bytes:
    files = {name: replace(source, reads=reads_of(source)) for name, source in scenario.files.items()}
    scenario = replace(scenario, files=files)  # so that a worker is held to what was read here
    trusted = [source for source in files.values() if is_trusted(source)]
    return zlib.compress(pickle.dumps((pickle.dumps(scenario), trusted)))


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> Scenario:
    scenario, trusted = pickle.loads(zlib.decompress(packed))
    for source in trusted:
        trust(source, lasting=False)
    return pickle.loads(scenario)
