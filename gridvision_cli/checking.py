"""The command that checks a user's file."""

from typing import Annotated

import typer

from gridvision_cli.options import Trust, grant_trust
from gridvision_cli.terminal import say

app = typer.Typer()


@app.command()
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, FILE.py:NAME, a run, or a bundled name.")],
    trust: Trust = False,
) -> None:
    """Check a map, a controller, a world, an algorithm, a scenario, a study, a course or an agent."""
    import scenarios

    grant_trust(trust, file)
    say(scenarios.check(file))
