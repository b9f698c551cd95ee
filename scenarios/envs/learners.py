"""Which of a scenario's roles a learner plays, and who plays the others."""

from gridvision.errors import GridvisionError, brief, suggest
from scenarios.settings.layers import layer_of
from scenarios.settings.resolving import resolve
from scenarios.settings.scenario import Scenario
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.lineups import roles_against, with_scripted


def choose_learners(
    scenario: Scenario, role: str | None, against: AgentLike | None
) -> tuple[Scenario, tuple[str, ...]]:
    """Return the scenario with a player for every role but the learner's, and the learner's roles.

    By default those are the roles that would evolve, or the one that `against` was not made for.
    """
    everyone = scenario.world.roles
    if role is not None and not scenario.world.role_named(role):
        raise GridvisionError(f"role: {scenario.name} has no {brief(role)}. {suggest(role, everyone)}")
    learners = (scenario.evolving or everyone) if role is None else (str(scenario.world.role_named(role)),)
    if against is None:
        return with_scripted(scenario, [name for name in scenario.evolving if name not in learners]), learners
    if len(everyone) == 1:
        raise GridvisionError(f"against: {scenario.name} has only one role, so nobody can play against it.")
    rival = load_agent(against)
    learner = learners[0] if role else _foe_of(scenario, rival.role)
    scenario = resolve([layer_of(scenario), *map(rival.layer, roles_against(scenario, learner, rival))])
    return with_scripted(scenario, [name for name in scenario.evolving if name != learner]), (learner,)


def _foe_of(scenario: Scenario, role: str) -> str:
    """The last of a role's foes, or failing that, of the other roles."""
    foes = scenario.foes_of(role) if role in scenario.roles else []
    return (foes or [name for name in scenario.roles if name != role])[-1]
