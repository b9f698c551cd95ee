"""The command that takes an agent away."""

from pathlib import Path
from typing import Annotated

import typer

from gridvision_cli.options import AgentName, Trust, grant_trust
from gridvision_cli.terminal import say

app = typer.Typer()


@app.command()
def export(
    agent: AgentName,
    to: Annotated[str, typer.Option(metavar="python|c|js|csharp", help="The language to write it in.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write it into.")],
    name: Annotated[
        str, typer.Option(metavar="WORD", help="Names its file and its class in C#, and begins every name in C.")
    ] = "agent",
    trust: Trust = False,
) -> None:
    """Write an agent, or a roster's folder, as one file of Python, C, JavaScript or C# that needs nothing else."""
    import scenarios

    grant_trust(trust, agent)
    source, page, test, vectors, *others = scenarios.export(agent, to, out, name=name)
    say(f"The agent and its kit: {source}" + f", with {' and '.join(each.name for each in others)}" * bool(others))
    say(f"What your game must supply: {page}")
    say(f"A test, which says at its top how to run it: {test}, with {vectors.name}")
