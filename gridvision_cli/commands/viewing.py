"""The commands that open a window, or write a picture or a video: watch, play, trail and course."""

import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from gridvision_cli.options import Blind, InScenario, Settings, Trust, grant_trust, overrides
from gridvision_cli.terminal import say, tell_written

if TYPE_CHECKING:
    from viewer.windows.outcome import Outcome

What = Annotated[str, typer.Argument(metavar="WHAT", help="A run, an agent, or a preset with its bundled champions.")]
Size = Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="The size of the window or the video, in pixels.")]
Speed = Annotated[float, typer.Option(metavar="X", help="The speed, where 1 is normal and 2 is twice as fast.")]


def watch(
    what: Annotated[
        str | None,
        typer.Argument(metavar="[WHAT]", help="A run, an agent or a preset. Leave it out to choose from a menu."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a .mp4, .gif or .png file instead of opening a window.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The episode's random seed. Default: 0.")] = None,
    generation: Annotated[
        int | None, typer.Option(metavar="N", help="Show this generation of a run. Default: its final champions.")
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="AGENT", help="The agent's opponent.")] = None,
    scenario: InScenario = None,
    settings: Settings = None,
    blind: Blind = False,
    follow: Annotated[
        str | None,
        typer.Option(metavar="BODY", help="Whose view and decisions to show: a role, a body's number, or none."),
    ] = None,
    size: Size = "1280x720",
    speed: Speed = 1.0,
    tick: Annotated[int | None, typer.Option(metavar="N", help="The tick to start at, or that a .png shows.")] = None,
    until: Annotated[int | None, typer.Option(metavar="N", help="The tick to stop at.")] = None,
    beside: Annotated[
        str | None, typer.Option(metavar="WHAT", help="Show a second game beside the first, with the same seed.")
    ] = None,
    changes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Replay changes that you saved from the window.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Watch agents play, in a window or as a video.

    The window shows what an agent sees and decides, and lets you change the game while it runs.
    """
    import viewer

    if what is None and out:
        raise typer.BadParameter("name what to write, as in: gridvision watch arena --out FILE", param_hint="--out")
    options: dict[str, Any] = {"generation": generation, "against": against, "scenario": scenario, "blind": blind}
    options |= {"follow": follow, "size": size, "speed": speed, "tick": tick, "until": until}
    options |= {"seed": seed, "beside": beside, "changes": changes}
    with _early_window(what or "gridvision", "viewer.windows.chooser", size, wanted=out is None):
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


def play(
    what: What,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save a video of your last game. Without a display, an agent plays it."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the first game. Default: a random one.")
    ] = None,
    settings: Settings = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your name in the results. Default: your login name.")
    ] = None,
    results: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file that your results are added to.")] = Path(
        "results.csv"
    ),
    senses_only: Annotated[bool, typer.Option("--senses-only", help="Show only what an agent would see.")] = False,
    size: Size = "1280x720",
    speed: Speed = 1.0,
    trust: Trust = False,
) -> None:
    """Play a game yourself, with the keyboard and mouse.

    After each game, your score is compared with an agent's.
    """
    import viewer
    from evolution.intervals import number_format

    shown: dict[str, Any] = {"senses_only": senses_only, "size": size, "speed": speed}
    with _early_window(what, "viewer.windows.play", size):
        grant_trust(trust, what, settings=settings)
        rows = viewer.play(what, out, seed=seed, settings=overrides(settings), player=player, results=results, **shown)
    for row in rows:
        yours, agents = cast("float", row["fitness"]), cast("float", row["agent_fitness"])
        spec = number_format(yours, agents)
        say(f"Seed {row['seed']}: your fitness {yours:{spec}}, the agent's {agents:{spec}}.")
    say(f"Added {len(rows)} to {results}." if rows else "No game was played to its end, so no result was saved.")
    if out:
        say(f"Wrote {out}.")


def trail(
    what: Annotated[str, typer.Argument(metavar="WHAT", help="A run, an agent, a preset, a scenario file or a map.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save a .png, .svg, .pdf or .csv file instead of opening a window."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The game's random seed.")] = 0,
    settings: Settings = None,
    trust: Trust = False,
) -> None:
    """Draw the path that each body takes in a game.

    Given a map, it draws the walls and zones. With a .csv file for --out, it saves the data of every tick.
    """
    import viewer

    with _early_window(what, "viewer.figures.trails", wanted=out is None):
        grant_trust(trust, what, settings=settings)
        viewer.trail(what, out, seed=seed, settings=overrides(settings))
    tell_written(out)


def course(
    agent: Annotated[
        str | None,
        typer.Argument(metavar="[AGENT]", help="The agent to test. Leave it out to see only the route and its view."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Save a .png, .svg, .pdf, .mp4, .gif or .npz file instead of opening a window."
        ),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--course", metavar="FILE", help="A TOML file with a route of your own.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Show how an agent reacts along a fixed route.

    The view along the route is recorded and played to the agent, so that different agents get the same input.
    """
    import viewer

    with _early_window("the course", "viewer.figures.course", wanted=out is None):
        grant_trust(trust, agent)
        viewer.course(agent, out, file=file)
    tell_written(out)


def _say_results(seen: "Outcome", prefix: str) -> None:
    from viewer.drawing.scoreboard import in_words

    for role, results in seen.results.items() if seen.over else ():
        say(f"{prefix}{role}: {in_words(results, separator=', ')}")


def _early_window(name: str, module: str, size: str = "1280x720", wanted: bool = True) -> AbstractContextManager[None]:
    """A window that answers at once, though the engine takes seconds to import.

    `module` opens the real one. A size that is not plainly good is left for that to read, or refuse.
    """
    if not (wanted and (sides := re.fullmatch(r"([1-9]\d{2,3})x([1-9]\d{2,3})", size, re.ASCII))):
        return nullcontext()
    from viewer.windows.display import opened_early

    return opened_early(name, (int(sides[1]), int(sides[2])), module)
