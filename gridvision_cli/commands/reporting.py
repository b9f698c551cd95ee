"""The commands that describe what has evolved: explain, report and roster."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridvision_cli.options import AgentName, Settings, Trust, Workers, grant_trust, overrides
from gridvision_cli.terminal import progress_display, say, tell_written


def explain(
    agent: AgentName,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the agent as a .toml file that you can edit.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--no-trials", help="Skip the tests of its skills, and of which rules matter.")
    ] = False,
    trust: Trust = False,
) -> None:
    """Describe an agent in words, and test its skills."""
    import viewer

    grant_trust(trust, agent)
    say(viewer.explain(agent, out, trials=not quick))
    tell_written(out)


def report(
    what: Annotated[Path, typer.Argument(metavar="RUN_OR_STUDY", help="A folder that evolve or study created.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write. Default: report.html in that folder.")
    ] = None,
    workers: Workers = None,
    control: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Compare each condition of a study with this one only.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Write a web page with the results of a run or a study.

    It also prints a summary, and saves the charts and CSV tables in a folder beside the page.
    """
    import viewer

    grant_trust(trust, what)
    with progress_display() as show:
        written = viewer.report(what, out, workers=workers, progress=show, control=control)
        show(1, "written")
    for line in written.headlines:
        say(line)
    say(f"The report: {written.page}")
    say(f"Its charts and tables: {written.folder}")


def roster(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A folder that evolve created, or an agent.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the page, the table and the agents.")],
    role: Annotated[
        str | None,
        typer.Option("--role", metavar="ROLE", help="The role to make enemies for. Default: the first that evolved."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT", help="The opponent. Default: the programmed player that it trained against, or hunter."
        ),
    ] = None,
    win_rates: Annotated[
        str | None, typer.Option(metavar="RATES", help="The target win rate of each tier. Default: 0.2,0.5,0.8.")
    ] = None,
    settings: Settings = None,
    workers: Workers = None,
    trust: Trust = False,
) -> None:
    """Make easy, medium and hard enemies from a run or an agent.

    It saves an agent for each tier of difficulty, and a web page that compares them. From a map-elites run, it also
    picks agents with different styles of play.
    """
    import viewer
    from scenarios.rosters.picks import order_in_words

    grant_trust(trust, run, against, settings=settings)
    rates = None if win_rates is None else _shares(win_rates)
    options: dict[str, Any] = {"role": role, "against": against, "win_rates": rates, "settings": overrides(settings)}
    with progress_display() as show:
        made = viewer.roster(run, out, workers=workers, progress=show, **options)
        show(1, "written")
    for pick in (*made.styles, *made.tiers):
        say(f"{pick.name}: {pick.verdict}")
        if pick.description:
            say(f"  {pick.description}")
    if made.order:
        say(order_in_words(made.order))
    say(f"The roster: {made.page}")


def _shares(text: str) -> list[float]:
    from gridvision import GridvisionError

    words = text.replace(",", " ").split()
    try:
        return [float(word[:-1]) / 100 if word.endswith("%") else float(word) for word in words]
    except ValueError:
        raise GridvisionError(f"--win-rates {text}: must be shares from 0 to 1, as in 0.2,0.5,0.8.") from None
