"""Which of a scenario's roles a learner plays, and who plays the others."""

from pathlib import Path

from gridvision.errors import GridvisionError
from scenarios.config.scenario import Scenario
from scenarios.play.lineups import role_named, roles_against, seat, with_scripted
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.runs import Run, is_run


def choose_learners(
    scenario: Scenario, role: str | None, against: AgentLike | None
) -> tuple[Scenario, tuple[str, ...]]:
    """Return the scenario with a player for every role but the learner's, and the learner's roles.

    By default those are the roles that would evolve, or the team that `against` was not made for. If that is a run,
    its champions take all the roles that they can.
    """
    everyone = scenario.world.roles
    learners = (scenario.evolving or everyone) if role is None else (role_named(scenario, role, "role"),)
    if against is None:
        return with_scripted(scenario, [name for name in scenario.evolving if name not in learners]), learners
    if len(everyone) == 1:
        raise GridvisionError(f"against: {scenario.name} has only one role, so nobody can play against it.")
    if isinstance(against, str | Path) and is_run(Path(against)) and len((run := Run(against)).roles) > 1:
        players, learners = _against_run(scenario, run, learners if role else ())
    else:
        rival = load_agent(against, scenario)
        learner = learners[0] if role else _foe_of(scenario, rival.role)
        players = dict.fromkeys(roles_against(scenario, learner, rival), rival)
        team = [name for name in learners if name not in (*scenario.world.foes_of(learner), *players)]
        learners = tuple(team) if learner in team else (learner,)
    scenario = seat(scenario, players)
    return with_scripted(scenario, [name for name in scenario.evolving if name not in learners]), learners


def _against_run(scenario: Scenario, run: Run, learners: tuple[str, ...]) -> tuple[dict[str, Agent], tuple[str, ...]]:
    """The champions that play, by role, and the learners. If none are named, those are the roles that are left."""
    players = {name: run.champion(name) for name in run.roles if name in scenario.roles and name not in learners}
    if not players:
        raise GridvisionError(f"against: {run.path} has other roles. Name one, as in {run.path / run.roles[0]}.")
    if not (learners := learners or tuple(name for name in scenario.roles if name not in players)):
        raise GridvisionError(f"against: {run.path} has a champion for every role. Say which to play with role=.")
    return players, learners


def _foe_of(scenario: Scenario, role: str) -> str:
    """The last of a role's foes, or failing that, of the other roles."""
    foes = scenario.world.foes_of(role) if role in scenario.roles else []
    return (foes or [name for name in scenario.roles if name != role])[-1]
