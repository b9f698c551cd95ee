"""The commands that describe what has evolved: explain, report and roster."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridvision_cli.options import AgentName, Settings, Trust, Workers, grant_trust, overrides
from gridvision_cli.terminal import progress_display, say, tell_written


def explain(
    agent: AgentName,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as a .toml file to edit.")] = None,
    quick: Annotated[bool, typer.Option("--no-trials", help="Skip the skill trials and knock-outs.")] = False,
    trust: Trust = False,
) -> None:
    """Put an agent into words."""
    import viewer

    grant_trust(trust, agent)
    say(viewer.explain(agent, out, trials=not quick))
    tell_written(out)


def report(
    what: Annotated[Path, typer.Argument(metavar="RUN_OR_STUDY", help="A folder that evolve or study wrote.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default report.html in that folder.")] = None,
    workers: Workers = None,
    control: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Compare each condition with this one only.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Measure a run or a study, and write a web page, charts and CSV tables."""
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
    run: Annotated[str, typer.Argument(metavar="RUN", help="A folder that evolve wrote, or one agent.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the page, the table and the agents.")],
    role: Annotated[
        str | None, typer.Option("--role", metavar="ROLE", help="By default the first that evolved.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="By default the programmed player it trained on, or hunter.")
    ] = None,
    win_rates: Annotated[str | None, typer.Option(metavar="RATES", help="One a tier; by default 0.2,0.5,0.8.")] = None,
    settings: Settings = None,
    workers: Workers = None,
    trust: Trust = False,
) -> None:
    """Pick a cast of enemies from a run or an agent: tiers of difficulty, and unlike styles."""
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
