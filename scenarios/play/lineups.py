"""Line-ups: scenarios in which every role has a player."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from controllers.programmed.scripted import Scripted
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.roles import handicap_of
from scenarios.config.layers import Overrides, layer_of, overriding
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Role, Scenario
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, bundled_agents, load_agent
from scenarios.storage.finding import Watchable, find
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.programmed import ProgrammedAgent
from scenarios.storage.runs import Run

log = logging.getLogger("gridvision")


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
    if isinstance(agent, ProgrammedAgent) and not agent.has_own_role and len(base.roles) > 1:
        log.info("%s plays %s. To choose a role, add it: %s/%s", agent.name, role, agent.name, base.world.roles[-1])
    agents, difficulty = {role: agent}, base.world.difficulty
    if against is not None and len(base.roles) == 1:
        raise GridvisionError(
            f"--against: the {base.world.kind} world has only one role, so nobody can play against it."
        )
    if against is not None:
        agents |= dict.fromkeys(roles_against(base, role, rival := load_agent(against, base)), rival)
    hardest = {f"world.{difficulty}": 1.0} if scenario is None and difficulty else None
    return _completed(seat(base, agents, hardest, thorough=not settings), settings), role


def seat(
    scenario: Scenario, agents: Mapping[str, Agent], settings: Overrides | None = None, thorough: bool = True
) -> Scenario:
    """Give some roles to agents, which may come from other scenarios and bring their own files and handicaps.

    A handicap leaves with the player who had it. That of an open role is nobody's, so it stays.
    """
    world = scenario.world
    kept = [role for role in agents if handicap_of(world, role) and role in scenario.evolving]
    layers = [agent.layer(role, world, keeps_handicap=role in kept) for role, agent in agents.items()]
    return resolve([layer_of(scenario), *layers, overriding(settings)], thorough)


def role_named(scenario: Scenario, name: object, argument: str) -> str:
    """The role that a user means by one of a function's arguments."""
    if role := scenario.world.role_named(name):
        return role
    raise GridvisionError(f"{argument}: {scenario.name} has no {brief(name)}. {suggest(str(name), scenario.roles)}")


def roles_against(scenario: Scenario, role: str, rival: Agent) -> list[str]:
    """The roles that a rival takes. One with no genes takes every foe, and any other its own role or the first foe."""
    others, foes = [name for name in scenario.roles if name != role], scenario.world.foes_of(role)
    keeps_role = isinstance(rival, ProgrammedAgent) and rival.has_own_role
    if foes and rival.controller.genome is None and not keeps_role:
        return foes
    return [rival.role if rival.role in others else (foes or others)[0]]


def lineup(what: Watchable, settings: Overrides | None = None, generation: int | None = None) -> Scenario:
    """Return a scenario with a player for every role: a run's champions, a preset's bundled ones, or an agent."""
    what = find(what)
    if isinstance(what, Agent):
        return matchup(what, settings=settings)[0]
    if isinstance(what, Run):
        scenario, agents = what.scenario, {role: what.champion(role, generation) for role in what.roles}
    else:
        scenario, agents = what, _bundled_champions(what)
    return _completed(seat(scenario, agents, thorough=not settings), settings)


def with_scripted(scenario: Scenario, roles: Sequence[str]) -> Scenario:
    """Give some roles to the scripted player. Each keeps its fitness."""
    if not roles:
        return scenario
    scripted = {role: Role(options=Scripted().model_dump(), fitness=scenario.roles[role].fitness) for role in roles}
    return replace(scenario, roles={**scenario.roles, **scripted})


def _bundled_champions(scenario: Scenario) -> dict[str, Agent]:
    """A preset's own, in those of its open roles that still have the controller that they were bred with."""
    bundled = bundled_agents() if scenario.is_preset else {}
    names = {role: f"{scenario.name}/{role}" for role in scenario.evolving}
    agents = {role: load_agent(bundled[name]) for role, name in names.items() if name in bundled}
    return {role: agent for role, agent in agents.items() if agent.scenario.design(role) == scenario.design(role)}


def _completed(scenario: Scenario, settings: Overrides | None) -> Scenario:
    """Open roles are filled first, so that the settings can reach the scripted players too."""
    if settings:
        scenario = load_scenario(with_scripted(scenario, scenario.evolving), settings)
    return with_scripted(scenario, scenario.evolving)
