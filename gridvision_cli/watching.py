"""The commands that show a game, or let a person play it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gridvision_cli.options import Blind, InScenario, Settings, Trust, grant_trust, overrides
from gridvision_cli.terminal import say
from gridvision_cli.windows import early_window

if TYPE_CHECKING:
    from viewer.windows.outcome import Outcome

app = typer.Typer()

What = Annotated[str, typer.Argument(metavar="WHAT", help="A run, an agent, or a preset with its bundled champions.")]
Size = Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels.")]
Speed = Annotated[float, typer.Option(metavar="X", help="Times the world's own pace.")]


@app.command()
def watch(
    what: Annotated[
        str | None, typer.Argument(metavar="[WHAT]", help="A run, an agent or a preset; by default a chooser opens.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write .mp4, .gif or .png; no window.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="One episode's seed; by default 0.")] = None,
    generation: Annotated[
        int | None, typer.Option(metavar="N", help="Of a run; by default the final champions.")
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="AGENT", help="An opponent for an agent.")] = None,
    scenario: InScenario = None,
    settings: Settings = None,
    blind: Blind = False,
    follow: Annotated[
        str | None, typer.Option(metavar="BODY", help="Whose mind to show: a role, a body's number, or none.")
    ] = None,
    size: Size = "1280x720",
    speed: Speed = 1.0,
    tick: Annotated[int | None, typer.Option(metavar="N", help="The tick to start at, or that a .png shows.")] = None,
    until: Annotated[int | None, typer.Option(metavar="N", help="The tick to stop at.")] = None,
    beside: Annotated[str | None, typer.Option(metavar="WHAT", help="A second game, on the same seed.")] = None,
    changes: Annotated[Path | None, typer.Option(metavar="FILE", help="Make again what a window has saved.")] = None,
    trust: Trust = False,
) -> None:
    """Watch a game, with an agent's view and mind, and change it."""
    import viewer

    if what is None and out:
        raise typer.BadParameter("name what to write, as in: gridvision watch arena --out FILE", param_hint="--out")
    options: dict[str, Any] = {"generation": generation, "against": against, "scenario": scenario, "blind": blind}
    options |= {"follow": follow, "size": size, "speed": speed, "tick": tick, "until": until}
    options |= {"seed": seed, "beside": beside, "changes": changes}
    with early_window(what or "gridvision", "viewer.windows.chooser", size, wanted=out is None):
        grant_trust(trust, what, beside, against, scenario, settings=settings)
        if what is None:
            from viewer.windows.chooser import choose

            choose(settings=overrides(settings), **options)
            return
        seen = viewer.watch(what, out, settings=overrides(settings), **options)
    if out:
        say(f"Wrote {out}: {seen.frames} frame{'s' * (seen.frames != 1)} of seed {seen.seed}.")
    _say_results(seen, f"{what}: " if seen.beside else "")
    if seen.beside:
        _say_results(seen.beside, f"{beside}: ")


def _say_results(seen: "Outcome", prefix: str) -> None:
    from viewer.drawing.scoreboard import in_words

    for role, results in seen.results.items() if seen.over else ():
        say(f"{prefix}{role}: {in_words(results, separator=', ')}")


@app.command()
def play(
    what: What,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save a video of your last game or, with no display, of an agent's."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The first game's; by default one is drawn.")] = None,
    settings: Settings = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="By default your login name.")] = None,
    results: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to add to.")] = Path("results.csv"),
    senses_only: Annotated[bool, typer.Option("--senses-only", help="See no more than an agent does.")] = False,
    size: Size = "1280x720",
    speed: Speed = 1.0,
    trust: Trust = False,
) -> None:
    """Play with keyboard and mouse, and be compared with an agent."""
    import viewer

    shown: dict[str, Any] = {"senses_only": senses_only, "size": size, "speed": speed}
    with early_window(what, "viewer.windows.play", size):
        grant_trust(trust, what, settings=settings)
        rows = viewer.play(what, out, seed=seed, settings=overrides(settings), player=player, results=results, **shown)
    for row in rows:
        say(f"Seed {row['seed']}: your fitness {row['fitness']:.1f}, the agent's {row['agent_fitness']:.1f}.")
    say(f"Added {len(rows)} to {results}." if rows else "No game was played to its end, so no result was kept.")
    if out:
        say(f"Wrote {out}.")
