"""The commands that show why an agent acts as it does."""

from pathlib import Path
from typing import Annotated

import typer

from gridvision_cli.options import AgentName, Settings, Trust, grant_trust, overrides
from gridvision_cli.terminal import say, tell
from gridvision_cli.windows import early_window

app = typer.Typer()


@app.command()
def trail(
    what: Annotated[str, typer.Argument(metavar="WHAT", help="A run, an agent, a preset, a scenario file or a map.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .png, .svg, .pdf or .csv; else a window.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the game.")] = 0,
    settings: Settings = None,
    trust: Trust = False,
) -> None:
    """Draw every body's whole path through a game, or a map's walls and zones. A .csv gets every tick."""
    import viewer

    with early_window(what, "viewer.figures.trails", wanted=out is None):
        grant_trust(trust, what, settings=settings)
        viewer.trail(what, out, seed=seed, settings=overrides(settings))
    _report(out)


@app.command()
def course(
    agent: Annotated[str | None, typer.Argument(metavar="[AGENT]", help="Who is shown the movie.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .png, .svg, .pdf, .mp4, .gif or .npz; by default a window.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--course", metavar="FILE", help="A course of your own.")] = None,
    trust: Trust = False,
) -> None:
    """Record the course's movie, and show what an agent makes of it."""
    import viewer

    with early_window("the course", "viewer.figures.course", wanted=out is None):
        grant_trust(trust, agent)
        viewer.course(agent, out, file=file)
    _report(out)


@app.command()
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
    _report(out)


def _report(out: Path | None) -> None:
    if out:
        tell(f"Wrote {out}.")
