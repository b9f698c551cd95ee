"""Finding what a user names: an agent's file, a run's champion, a bundled agent, a run or a scenario."""

from pathlib import Path

from gridvision.errors import GridvisionError, suggest
from gridvision.settings import canonical
from scenarios.library.agents import Agent, open_agent
from scenarios.library.runs import Run, is_run, named_in_run
from scenarios.settings.documents import read_table
from scenarios.settings.layers import is_file, layers_of, preset_names
from scenarios.settings.loading import load_scenario, resolve
from scenarios.settings.scenario import Scenario

CHAMPIONS = Path(__file__).parents[1] / "champions"

AgentLike = Agent | str | Path
Watchable = Agent | Run | Scenario | str | Path


def bundled_agents() -> dict[str, Path]:
    """Return the file of each agent that ships with gridvision, by its name: PRESET/ROLE."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(CHAMPIONS.glob("*/*.*"))}


def load_agent(name: AgentLike) -> Agent:
    """Load an agent file, a bundled agent such as `arena/avatar`, `RUN/ROLE`, or `RUN/ROLE@40`.

    Where a run or a preset has only one champion, the role may be left out.
    """
    return name if isinstance(name, Agent) else find_agent(name, Path())


def find_agent(name: str | Path, folder: Path) -> Agent:
    """`folder` is where paths start."""
    path = folder / name
    if is_file(path):
        return open_agent(path)
    if named := named_in_run(path):
        return named.run.champion(named.role, named.generation)
    bundled, wanted = bundled_agents(), canonical(Path(name).as_posix())
    matches = [each for each in bundled if wanted in (each, each.partition("/")[0])]
    if len(matches) == 1:
        return open_agent(bundled[matches[0]])
    if matches:
        raise GridvisionError(f"{name}: has two champions. Name one: {' or '.join(matches)}.")
    hint = suggest(name, bundled) if bundled and not path.suffix else ""
    raise GridvisionError(f"{path}: is no agent file, run or bundled agent. {hint}".strip())


def find(name: str | Path) -> Agent | Run | Scenario:
    """Return the run, the agent or the scenario that a name stands for."""
    path = Path(name)
    if is_run(path):
        return Run(path)
    if is_file(path):
        return load_agent(path) if read_table(path).keys() & {"controller", "role", "genes"} else load_scenario(path)
    if canonical(str(name)) in preset_names() or (len(path.parts) == 1 and not path.suffix and "@" not in path.name):
        return resolve(layers_of(name))
    return load_agent(name)
