"""The commands that list what ships with gridvision, check a user's file, and export an agent."""

from pathlib import Path
from typing import Annotated

import typer

import scenarios
from gridvision_cli.options import AgentName, InScenario, Trust, grant_trust
from gridvision_cli.terminal import say, say_table


def list_all() -> None:
    """List what comes with gridvision.

    It prints the presets, studies, controllers, algorithms, programmed players and bundled agents.
    """
    import controllers
    from evolution.algorithms import ALGORITHMS
    from scenarios.storage.champions import LADDER, PROGRAMMED

    say("Presets")
    say_table(list(scenarios.presets().items()))
    say("\nStudies")
    say_table(list(scenarios.shipped_studies().items()))
    say("\nControllers")
    say_table([(name, (design.__doc__ or "").rstrip(".")) for name, design in controllers.DESIGNS.items()])
    say("\nAlgorithms")
    say_table([(name, (each.__doc__ or "").splitlines()[0].rstrip(".")) for name, each in ALGORITHMS.items()])
    say("\nThe ladder of programmed players")
    say_table([(name,) for name in LADDER])
    say("\nOther programmed players")
    say_table([(name,) for name in PROGRAMMED if name not in LADDER])
    say("\nBundled agents")
    say_table([(name,) for name in scenarios.bundled_agents()])


def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A file, FILE.py:NAME, a run, or the name of something bundled.")
    ],
    scenario: InScenario = None,
    trust: Trust = False,
) -> None:
    """Check a file for mistakes, and show how it is read.

    The file can be a map, a controller, a world, an algorithm, a scenario, a study, a course or an agent.
    """
    grant_trust(trust, file, scenario)
    say(scenarios.check(file, scenario=scenario))


def export(
    agent: AgentName,
    to: Annotated[str, typer.Option(metavar="python|c|js|csharp|gdscript", help="The language to write it in.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write it into.")],
    name: Annotated[
        str, typer.Option(metavar="WORD", help="The name of the file and its class. In C, the prefix of every name.")
    ] = "agent",
    trust: Trust = False,
) -> None:
    """Export an agent as source code for your game.

    The code is one file with no dependencies, and comes with instructions and a self-test. Give a roster's folder
    as AGENT to export all of its agents together.
    """
    grant_trust(trust, agent)
    source, page, test, vectors, *others = scenarios.export(agent, to, out, name=name)
    say(f"The agent and its kit: {source}" + f", with {' and '.join(each.name for each in others)}" * bool(others))
    say(f"What your game must supply: {page}")
    say(f"A test, which says at its top how to run it: {test}, with {vectors.name}")
