"""The commands that make agents: evolve, resume and study."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import scenarios
from gridvision_cli.commands.scoring import score_in_words
from gridvision_cli.options import Cluster, Generations, Settings, Trust, Workers, given, grant_trust, overrides
from gridvision_cli.stopping import resumable
from gridvision_cli.terminal import command_line, progress_display, say, say_table, tell

Watch = Annotated[bool, typer.Option("--watch", help="Show the run in a window. Closing it does not stop the run.")]


def evolve(
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO", help="A preset, a scenario's TOML file, or a world's Python file.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="The folder to create. Default: a new one in runs/.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The random seed. Default: a random one, saved with the run.")
    ] = None,
    generations: Generations = None,
    workers: Workers = None,
    settings: Settings = None,
    start_from: Annotated[
        Path | None,
        typer.Option("--from", metavar="RUN_OR_AGENT", help="Start from a run's population, or from an agent."),
    ] = None,
    cluster: Cluster = None,
    watch: Watch = False,
    trust: Trust = False,
) -> None:
    """Evolve agents and save them in a new run folder.

    At the end it prints each champion's score, and whether the run learnt. You can stop it with Ctrl-C and continue
    later with resume.
    """
    options: dict[str, Any] = {"seed": seed, "generations": generations, "start_from": start_from, "workers": workers}
    with _window(watch) as begun:
        grant_trust(trust, scenario, start_from, settings=settings)
        _follow(partial(scenarios.evolve, scenario, out, settings=overrides(settings), begun=begun, **options), cluster)


def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A folder that evolve created.")],
    generations: Generations = None,
    workers: Workers = None,
    cluster: Cluster = None,
    watch: Watch = False,
    trust: Trust = False,
) -> None:
    """Continue a stopped run, or add generations to a run."""
    with _window(watch) as begun:
        grant_trust(trust, run)
        if begun:
            begun(scenarios.Run(run))
        _follow(partial(scenarios.resume, run, generations=generations, workers=workers), cluster, generations)


def study(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A study's TOML file, or a bundled study's name.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The study's folder. Default: runs/NAME.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="The number of cores. Default: all.")] = None,
    cluster: Cluster = None,
    settings: Settings = None,
    replicates: Annotated[int | None, typer.Option(metavar="N", help="The number of runs per condition.")] = None,
    trust: Trust = False,
) -> None:
    """Compare settings by evolving several runs of each.

    If a study is stopped, run the same command again to continue it. Use report for its charts and statistics.
    """
    grant_trust(trust, file, out, settings=settings)
    options: dict[str, Any] = {"workers": workers, "cluster": cluster, "replicates": replicates}
    flags = [(f"--{name}", value) for name, value in options.items()]
    again = ["study", file, *given(("--out", out), *flags, *(("--set", pair) for pair in settings or ()))]
    options["settings"] = overrides(settings)
    with resumable(lambda _: again), progress_display() as show:
        result = scenarios.study(file, out, progress=lambda now: show(now.done, _study_caption(now)), **options)
    everyone = result.replicates()
    groups = ([each for each in everyone if each.condition == name] for name in result.conditions)
    rows = [row for group in groups for row in _role_rows(group)]
    say("The champions' fitness on fresh seeds:")
    say_table([("condition", "runs", "role", "mean", "lowest", "highest"), *rows])
    failed = [each for each in everyone if each.problem]
    for each in failed:
        say(f"{each.path}: {each.problem}")
    say(f"For charts and statistics: {command_line('report', result.path)}")
    if failed:
        raise typer.Exit(1)


@contextmanager
def _window(wanted: bool) -> Iterator[Callable[["scenarios.Run"], None] | None]:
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


def _follow(work: Callable[..., "scenarios.Run"], cluster: str | None, generations: int | None = None) -> None:
    """Show a run's progress, and then its champions' scores or how to carry it on."""
    from scenarios.runs.verdicts import fate_in_words, verdicts_in_words

    flags = given(("--generations", generations), ("--cluster", cluster))
    with resumable(lambda folder: ["resume", folder, *flags]), progress_display() as show:
        run = work(cluster=cluster, progress=lambda progress: show(progress.done, _caption(progress)))
    result = run.result or {}
    rival = run.stand_ins and f", each {run.stand_ins}"
    played = f"{result['episodes']:,} episodes"
    if run.scenario.is_ecology:
        played = f"{result['episodes'] * run.scenario.world.ticks:,} ticks of one game"
    say(f"Seed {run.scenario.seed}: {result['generation']} generations, {played}.")
    for sentence in (fate_in_words(run, role) for role in run.roles if run.scenario.is_ecology):
        say(f"  {sentence}")
    say(f"The champions on fresh seeds{rival}:")
    for summary in result["scores"].values():
        say(f"  {score_in_words(summary)}")
    say(f"To watch: {command_line('watch', run.path)}")
    say(verdicts_in_words(result["verdicts"]))


def _caption(progress: "scenarios.Progress") -> str:
    from evolution.intervals import number_format  # slow to import, and every command loads this file

    ended = progress.generation
    means = "  ".join(
        f"{role} {mean:{number_format(mean)}}" for role, mean in zip(progress.roles, ended.means, strict=True)
    )
    if ended.census:
        return f"generation {ended.number}  mean: {means}  alive: {', '.join(str(each.alive) for each in ended.census)}"
    fresh = ", ".join(f"{score:{number_format(score)}}" for score in progress.fresh)
    return f"generation {ended.number}  mean: {means}  champion@{progress.fresh_generation} on fresh seeds: {fresh}"


def _study_caption(now: "scenarios.StudyProgress") -> str:
    return f"{now.finished} of {now.total} runs finished" + (f", {now.failed} failed" if now.failed else "")


def _role_rows(replicates: list["scenarios.Replicate"]) -> list[tuple[str, ...]]:
    """One condition's row for each role."""
    from statistics import mean  # slow to import, and every command loads this file

    from evolution.intervals import number_format

    scores = [result["scores"] for each in replicates if each.run and (result := each.run.result)]
    heading = " ".join(replicates[0].condition.split()), f"{len(scores)} of {len(replicates)}"
    if not scores:
        return [(*heading, "", "", "", "")]
    fitnesses = {role: [score[role]["fitness"] for score in scores] for role in scores[0]}
    return [
        (*heading, role, *(format(of(each), number_format(*each)) for of in (mean, min, max)))
        for role, each in fitnesses.items()
    ]
