"""Line-ups: scenarios in which every role has a player."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from controllers.programmed.scripted import Scripted
from gridvision.errors import GridvisionError
from scenarios.config.layers import Layer, Overrides, layer_of, overriding
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Role, Scenario
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, bundled_agents, load_agent
from scenarios.storage.finding import Watchable, find
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.runs import Run


def matchup(
    agent: Agent,
    against: AgentLike | None = None,
    scenario: ScenarioLike | None = None,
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
    if against is not None and len(base.roles) == 1:
        raise GridvisionError(
            f"--against: the {base.world.kind} world has only one role, so nobody can play against it."
        )
    if against is not None:
        rival = load_agent(against)
        layers += map(rival.layer, roles_against(base, role, rival))
    return _completed(layers, settings), role


def seat(scenario: Scenario, agents: Mapping[str, Agent]) -> Scenario:
    """Give some roles to agents, which may come from other scenarios and bring their own files."""
    return resolve([layer_of(scenario), *(agent.layer(role) for role, agent in agents.items())])


def roles_against(scenario: Scenario, role: str, rival: Agent) -> list[str]:
    """The roles that a rival takes. One with no genes takes every foe, and any other its own role or the first foe."""
    others, foes = [name for name in scenario.roles if name != role], scenario.world.foes_of(role)
    if foes and rival.controller.genome is None:
        return foes
    return [rival.role if rival.role in others else (foes or others)[0]]


def lineup(what: Watchable, settings: Overrides | None = None, generation: int | None = None) -> Scenario:
    """Return a scenario with a player for every role: a run's champions, a preset's bundled ones, or an agent."""
    if isinstance(what, str | Path):
        what = find(what)
    if isinstance(what, Agent):
        return matchup(what, settings=settings)[0]
    if isinstance(what, Run):
        return _with_players(what.scenario, [what.champion(role, generation) for role in what.roles], settings)
    return _with_players(what, _bundled_champions(what), settings)


def with_scripted(scenario: Scenario, roles: Sequence[str]) -> Scenario:
    """Give some roles to the scripted player. Each keeps its fitness."""
    if not roles:
        return scenario
    scripted = {role: Role(options=Scripted().model_dump(), fitness=scenario.roles[role].fitness) for role in roles}
    return replace(scenario, roles={**scenario.roles, **scripted})


def _bundled_champions(scenario: Scenario) -> list[Agent]:
    """A preset's own, in those of its open roles that still have the controller that they were bred with."""
    bundled = bundled_agents() if scenario.is_preset else {}
    names = [f"{scenario.name}/{role}" for role in scenario.evolving]
    agents = [load_agent(bundled[name]) for name in names if name in bundled]
    return [agent for agent in agents if agent.scenario.design(agent.role) == scenario.design(agent.role)]


def _with_players(scenario: Scenario, agents: Iterable[Agent], settings: Overrides | None) -> Scenario:
    return _completed([layer_of(scenario), *(agent.layer(agent.role) for agent in agents)], settings)


def _completed(layers: list[Layer], settings: Overrides | None) -> Scenario:
    """Open roles are filled first, so that the settings can reach the scripted players too."""
    scenario = resolve(layers, thorough=not settings)
    if settings:
        scenario = load_scenario(with_scripted(scenario, scenario.evolving), settings)
    return with_scripted(scenario, scenario.evolving)
