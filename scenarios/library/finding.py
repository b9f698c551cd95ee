"""Finding what a user names: an agent's file, a run's champion, a bundled agent, a whole line-up."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gridvision.errors import GridvisionError, suggest
from gridvision.settings import canonical
from scenarios.library.agents import Agent, check_agent, read_agent
from scenarios.library.runs import Run, is_run
from scenarios.library.studies import Study, is_study
from scenarios.settings import plugins
from scenarios.settings.documents import read_table
from scenarios.settings.layers import Layer, Overrides, is_file, layer_of, layers_of, overriding, preset_names
from scenarios.settings.loading import load_scenario, resolve
from scenarios.settings.scenario import Scenario

CHAMPIONS = Path(__file__).parents[1] / "champions"

AgentLike = Agent | str | Path
Watchable = Agent | Run | Scenario | str | Path


def bundled_agents() -> dict[str, Path]:
    """Return the file of each agent that ships with gridvision, by its name: PRESET/ROLE."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(CHAMPIONS.glob("*/*.*"))}


def load_agent(name: AgentLike, folder: Path = Path()) -> Agent:
    """Load an agent file, a bundled agent such as `arena/avatar`, `RUN/ROLE`, or `RUN/ROLE@40`.

    Where a run or a preset has only one champion, the role may be left out. `folder` is where paths start.
    """
    if isinstance(name, Agent):
        return name
    path = folder / name
    if is_file(path):
        return check_agent(read_agent(read_table(path), path), str(path))
    generation = None
    if not is_run(path) and (numbered := re.fullmatch(r"(.+)@([0-9]{1,12})", str(path))):
        path, generation = Path(numbered[1]), int(numbered[2])
    if is_run(path):
        return Run(path).champion(None, generation)
    if is_run(path.parent):
        return Run(path.parent).champion(path.name.removesuffix(".json"), generation)
    bundled, wanted = bundled_agents(), canonical(Path(name).as_posix())
    matches = [each for each in bundled if wanted in (each, each.partition("/")[0])]
    if len(matches) == 1:
        return load_agent(bundled[matches[0]])
    if matches:
        raise GridvisionError(f"{name}: has two champions. Name one: {' or '.join(matches)}.")
    hint = suggest(name, bundled) if bundled and not path.suffix else ""
    raise GridvisionError(f"{folder / name}: is no agent file, run or bundled agent. {hint}".strip())


def matchup(
    agent: Agent,
    against: AgentLike | None = None,
    scenario: Scenario | str | Path | None = None,
    settings: Overrides | None = None,
) -> tuple[Scenario, str]:
    """Return a scenario in which every role has a player, and the role that `agent` takes in it.

    By default that is the agent's own, at full difficulty, with a scripted player in any role left open.
    """
    base = agent.scenario if scenario is None else load_scenario(scenario)
    role = agent.role if agent.role in base.roles else base.world.roles[0]
    layers = [layer_of(base), agent.layer(role)]
    if scenario is None and base.world.difficulty:
        layers.append(overriding({f"world.{base.world.difficulty}": 1.0}))
    others = [name for name in base.roles if name != role]
    if against is not None and not others:
        raise GridvisionError(
            f"--against: the {base.world.kind} world has only one role, so nobody can play against it."
        )
    if against is not None:
        layers.append(load_agent(against).layer(others[0]))
    return _completed(layers, settings), role


def lineup(what: Watchable, settings: Overrides | None = None, generation: int | None = None) -> Scenario:
    """Return a scenario with a player for every role: a run's champions, a preset's bundled ones, or an agent."""
    if isinstance(what, str | Path):
        what = find(what)
    if isinstance(what, Agent):
        return matchup(what, settings=settings)[0]
    if isinstance(what, Run):
        return _with_players(what.scenario, [what.champion(role, generation) for role in what.roles], settings)
    bundled = bundled_agents()
    names = [f"{what.name}/{role}" for role in what.evolving]
    return _with_players(what, [load_agent(bundled[name]) for name in names if name in bundled], settings)


def trust(what: str | Path) -> None:
    """Allow the Python code inside a run, a study or an agent file to run on this machine. Read it first."""
    path = Path(what)
    for replicate in Study(path).replicates() if is_study(path) else ():
        if replicate.run:
            trust(replicate.path)
    table = {}
    with suppress(GridvisionError):  # only an agent's file carries code, and whoever opens it will name any fault
        table = read_table(path)
    if "controller" in table:
        files = read_agent(table, path).scenario.files
    else:
        folders = (path, Path(re.sub(r"@[0-9]+$", "", str(path))), path.parent)
        files = next((Run(folder).scenario.files for folder in folders if is_run(folder)), {})
    for name, source in files.items():
        if name.startswith("code/") and plugins.trusted_origin(source) is None:  # resume looks there for a mend
            plugins.trust(source)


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


def _with_players(scenario: Scenario, agents: Iterable[Agent], settings: Overrides | None) -> Scenario:
    return _completed([layer_of(scenario), *(agent.layer(agent.role) for agent in agents)], settings)


def _completed(layers: list[Layer], settings: Overrides | None) -> Scenario:
    """Open roles are filled first, so that the settings can reach the scripted players too."""
    scenario = _filled(resolve(layers, thorough=not settings))
    return _filled(resolve([layer_of(scenario), overriding(settings)])) if settings else scenario


def _filled(scenario: Scenario) -> Scenario:
    if not scenario.evolving:
        return scenario
    scripted = {role: {"controller": "scripted"} for role in scenario.evolving}
    return resolve([layer_of(scenario), Layer({"roles": scripted}, scenario.name)], thorough=False)
