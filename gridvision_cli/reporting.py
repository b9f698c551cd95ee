"""The command that reports on a run or a study."""

from pathlib import Path
from typing import Annotated

import typer

from gridvision_cli.options import Trust, Workers, grant_trust
from gridvision_cli.terminal import progress_display, say

app = typer.Typer()


@app.command()
def report(
    what: Annotated[Path, typer.Argument(metavar="RUN_OR_STUDY", help="A folder that evolve or study wrote.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default report.html in that folder.")] = None,
    workers: Workers = None,
    trust: Trust = False,
) -> None:
    """Measure a run or a study, and write a web page, charts and CSV tables."""
    import viewer

    grant_trust(trust, what)
    with progress_display() as show:
        written = viewer.report(what, out, workers=workers, progress=show)
        show(1, "written")
    for line in written.headlines:
        say(line)
    say(f"The report: {written.page}")
    say(f"Its charts and tables: {written.folder}")
