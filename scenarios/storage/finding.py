"""Finding what a user names: an agent, a run or a scenario."""

from pathlib import Path

from gridvision.settings import canonical
from scenarios.config.documents import read_table
from scenarios.config.layers import is_file, layers_of, preset_names
from scenarios.config.scenario import Scenario
from scenarios.storage.agents import Agent
from scenarios.storage.champions import LADDER, load_agent
from scenarios.storage.loading import load_layers, load_scenario
from scenarios.storage.runs import Run, is_run

Watchable = Agent | Run | Scenario | str | Path


def find(name: str | Path) -> Agent | Run | Scenario:
    """Return the run, the agent or the scenario that a name stands for."""
    path = Path(name)
    if is_run(path):
        return Run(path)
    if is_file(path):
        return load_agent(path) if read_table(path).keys() & {"controller", "role", "genes"} else load_scenario(path)
    if canonical(str(name)) in LADDER:
        return load_agent(name)
    if canonical(str(name)) in preset_names() or (len(path.parts) == 1 and not path.suffix and "@" not in path.name):
        return load_layers(layers_of(name))
    return load_agent(name)
