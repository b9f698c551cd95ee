"""Finding what a user names: an agent, a run, a scenario or a map."""

import re
from pathlib import Path

from gridvision import Controller, Design, World
from gridvision.engine.levels import LEVEL_SEEDS
from gridvision.errors import GridvisionError
from gridvision.files import is_file, locate, read_text
from gridvision.maps import Map, parse_map
from gridvision.maps.generated import Generator, is_generated
from gridvision.maps.level_files import is_editors, read_level, split_part
from gridvision.settings import canonical
from scenarios.config.documents import read_table
from scenarios.config.layers import MAPS, Layer, layers_of, preset_names
from scenarios.config.scenario import Scenario, own_generator
from scenarios.plugins.loading import load_attribute, split_code_name
from scenarios.storage.agents import Agent
from scenarios.storage.champions import PROGRAMMED, load_agent
from scenarios.storage.loading import ScenarioLike, load_layers, load_scenario
from scenarios.storage.runs import Run, is_run

Watchable = Agent | Run | Scenario | Controller | Design | str | Path


def find(name: Watchable, scenario: ScenarioLike | None = None) -> Agent | Run | Scenario:
    """Return the run, the agent or the scenario that a name stands for. An agent that has no game gets `scenario`."""
    if isinstance(name, Agent | Run | Scenario):
        return name
    home = None if scenario is None else load_scenario(scenario)
    if isinstance(name, Controller | Design):
        return load_agent(name, home)
    path = Path(name)
    if is_run(path):
        return Run(path)
    if code := split_code_name(name):
        return load_scenario(name) if _is_world(*code) else load_agent(name, home)
    if is_file(path):
        is_agent = read_table(path).keys() & {"controller", "role", "genes"}
        return load_agent(path, home) if is_agent else load_scenario(path)
    if canonical(str(name)) in PROGRAMMED:
        return load_agent(name)
    if canonical(str(name)) in preset_names() or (len(path.parts) == 1 and not path.suffix and "@" not in path.name):
        return load_layers(layers_of(name))
    return load_agent(name)


def _is_world(file: str, attribute: str) -> bool:
    if not attribute:
        return True
    found = load_attribute(Layer({}, file, asked=True).fetch_code(file), attribute.partition("/")[0])
    return isinstance(found, type) and issubclass(found, World)


def find_map(name: str | Path, seed: int = 0) -> Map | None:
    """Read a map's file, `FILE#PART` or a bundled map, or generate a level. Return None for something else's name."""
    if is_generated(str(name)):
        return Generator.named(str(name))(seed % LEVEL_SEEDS)
    if code := split_code_name(name):
        if "#" not in code[1]:
            return None
        return own_generator(Layer({}, str(name), asked=True).fetch_code(code[0]), code[1])(seed)
    if (found := split_part(locate(name))) is None:
        bundled = MAPS / f"{canonical(str(name))}.txt"
        is_bundled = is_file(bundled) and bundled.stem not in preset_names() and not is_run(locate(name))
        return parse_map(read_text(bundled), str(name)) if is_bundled else None
    file, part = found
    return None if _holds_settings(file) else read_level(file, part) or parse_map(read_text(file), str(file))


def _holds_settings(file: Path) -> bool:
    """Go by the suffix, or failing that, by the first line that is no comment."""
    suffix = file.suffix.lower()
    try:
        text = read_text(file)
    except GridvisionError:
        return suffix in (".toml", ".json")
    if suffix in (".tmx", ".tmj", ".ldtk", ".ldtkl", ".csv") or is_editors(text):
        return False
    first = next((line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")), "")
    return suffix in (".toml", ".json") or bool(re.match(r"\s*(\{|\[\w|[\w.-]+\s*=)", first))
