"""Finding an agent by name: its file, a run's champion, or one that ships with gridvision."""

from pathlib import Path

from gridvision import Controller, Design
from gridvision.errors import GridvisionError, suggest
from gridvision.files import is_file, locate
from gridvision.settings import canonical
from scenarios.config.arguments import checked
from scenarios.config.scenario import Scenario
from scenarios.plugins.loading import split_code_name
from scenarios.storage.agents import Agent, open_agent
from scenarios.storage.programmed import given_player, named_player
from scenarios.storage.runs import named_in_run

CHAMPIONS = Path(__file__).parents[1] / "data" / "champions"
PROGRAMMED = {path.stem: path for path in sorted(CHAMPIONS.with_name("programmed").glob("*.toml"))}
LADDER = {name: PROGRAMMED[name] for name in ("scripted", "sidestep", "hunter", "veteran")}  # from the weakest up

AgentLike = Agent | Controller | Design | str | Path


def bundled_agents() -> dict[str, Path]:
    """Return the file of each agent that ships with gridvision, by its name: PRESET/ROLE."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(CHAMPIONS.glob("*/*.*"))}


@checked
def load_agent(name: AgentLike, scenario: Scenario | None = None) -> Agent:
    """Load an agent file, a bundled agent such as `arena/avatar`, a programmed player, `RUN/ROLE`, or `RUN/ROLE@40`.

    `@40` picks a generation, and `RUN/ROLE#17` picks a living body of an ecology. If a run or a preset has only one
    champion, you can omit the role. A controller without genes is also an agent: give it as `file.py:attribute`,
    `file.py:attribute/ROLE` or the object. `scenario` is the game for an agent that has no scenario of its own.
    """
    if isinstance(name, Controller | Design):
        return given_player(name, scenario)
    return name if isinstance(name, Agent) else find_agent(name, Path(), scenario)


def find_agent(name: str | Path, folder: Path, home: Scenario | None = None) -> Agent:
    """`folder` is where paths start."""
    if split_code_name(name):
        return named_player(name, folder, home)
    path = locate(name, folder)
    if is_file(path):
        return open_agent(path, home)
    if named := named_in_run(path):
        return named.agent()
    bundled, wanted = bundled_agents(), canonical(Path(name).as_posix())
    if wanted in PROGRAMMED:
        return open_agent(PROGRAMMED[wanted])
    matches = [each for each in bundled if wanted in (each, each.partition("/")[0])]
    if len(matches) == 1:
        return open_agent(bundled[matches[0]])
    if matches:
        raise GridvisionError(f"{name}: has several champions. Name one: {' or '.join(matches)}.")
    hint = suggest(name, [*bundled, *PROGRAMMED]) if bundled and not path.suffix else ""
    raise GridvisionError(f"{path}: is not an agent file, a run or a bundled agent. {hint}".strip())
