"""The commands that make agents and measure them."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gridvision_cli.options import (
    AgentName,
    Blind,
    Cluster,
    Generations,
    InScenario,
    Settings,
    Trust,
    Workers,
    given,
    grant_trust,
    overrides,
)
from gridvision_cli.stopping import resumable
from gridvision_cli.terminal import command_line, progress_display, say, tell

if TYPE_CHECKING:
    from scenarios import Progress, Run

app = typer.Typer()

Watch = Annotated[bool, typer.Option("--watch", help="Open a window on the run. Closing it leaves the run going.")]


@app.command()
def evolve(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A preset's name or a scenario file.")],
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="A new folder; by default under runs/.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default one is drawn, and saved.")] = None,
    generations: Generations = None,
    workers: Workers = None,
    settings: Settings = None,
    start_from: Annotated[
        Path | None, typer.Option("--from", metavar="RUN_OR_AGENT", help="Start from a run's population, or an agent.")
    ] = None,
    cluster: Cluster = None,
    watch: Watch = False,
    trust: Trust = False,
) -> None:
    """Evolve agents into a new run folder."""
    import scenarios

    options: dict[str, Any] = {"seed": seed, "generations": generations, "start_from": start_from, "workers": workers}
    with _window(watch) as begun:
        grant_trust(trust, scenario, start_from, settings=settings)
        _follow(partial(scenarios.evolve, scenario, out, settings=overrides(settings), begun=begun, **options), cluster)


@app.command()
def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")],
    generations: Generations = None,
    workers: Workers = None,
    cluster: Cluster = None,
    watch: Watch = False,
    trust: Trust = False,
) -> None:
    """Carry on a run that was stopped, or make it longer."""
    import scenarios

    with _window(watch) as begun:
        grant_trust(trust, run)
        if begun:
            begun(scenarios.Run(run))
        _follow(partial(scenarios.resume, run, generations=generations, workers=workers), cluster, generations)


@app.command()
def score(
    agent: AgentName,
    against: Annotated[str | None, typer.Option(metavar="AGENT", help="By default a scripted player.")] = None,
    scenario: InScenario = None,
    settings: Settings = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="How many to play.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the episodes.")] = 0,
    workers: Workers = None,
    blind: Blind = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    trust: Trust = False,
) -> None:
    """Score an agent on fresh seeds."""
    import scenarios

    grant_trust(trust, agent, against, scenario, settings=settings)
    options: dict[str, Any] = {"episodes": episodes, "seed": seed, "workers": workers, "blind": blind}
    result = scenarios.score(agent, against=against, scenario=scenario, settings=overrides(settings), **options)
    say(json.dumps(result.summary()) if as_json else _in_words(result.summary()))


@contextmanager
def _window(wanted: bool) -> Iterator[Callable[["Run"], None] | None]:
    """Open a window at once, and yield what tells it of the run."""
    if not wanted:
        yield None
        return
    from viewer.live import LiveWindow

    with LiveWindow() as window:
        yield window.begun
        if window.is_open:
            tell("The run has ended. Close its window to finish.")
        window.wait()


def _follow(work: Callable[..., "Run"], cluster: str | None, generations: int | None = None) -> None:
    """Show a run's progress, and then its champions' scores or how to carry it on."""
    flags = given(("--generations", generations), ("--cluster", cluster))
    with resumable(lambda folder: ["resume", folder, *flags]), progress_display() as show:
        run = work(cluster=cluster, progress=lambda progress: show(progress.done, _caption(progress)))
    result = run.result or {}
    rival = run.stand_ins and f", each {run.stand_ins}"
    say(f"Seed {run.scenario.seed}: {result['generation']} generations, {result['episodes']:,} episodes.")
    say(f"The champions on fresh seeds{rival}:")
    for summary in result["scores"].values():
        say(f"  {_in_words(summary)}")
    say(f"To watch: {command_line('watch', run.path)}")


def _caption(progress: "Progress") -> str:
    ended = progress.generation
    means = "  ".join(f"{role} {mean:.1f}" for role, mean in zip(progress.roles, ended.means, strict=True))
    return f"generation {ended.number}  mean: {means}"


def _in_words(summary: dict[str, Any]) -> str:
    interval = " (95%: {:.1f} to {:.1f})".format(*summary["interval"]) if summary["interval"] else ""
    others = summary.keys() - {"role", "episodes", "fitness", "interval", "steps", "ticks"}
    facts = "".join(f", {name.replace('_', ' ')} {value:.2f}" for name, value in summary.items() if name in others)
    return f"{summary['role']}: fitness {summary['fitness']:.1f}{interval}{facts}, over {summary['episodes']} episodes"
