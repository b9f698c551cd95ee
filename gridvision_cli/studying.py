"""The command that runs many runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gridvision_cli.options import Cluster, Settings, Trust, given, grant_trust, overrides
from gridvision_cli.stopping import resumable
from gridvision_cli.terminal import command_line, progress_display, say, say_table

if TYPE_CHECKING:
    from scenarios import Replicate, StudyProgress

app = typer.Typer()


@app.command()
def study(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A study's file, or a shipped study's name.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default runs/NAME.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Cores to use; by default all.")] = None,
    cluster: Cluster = None,
    settings: Settings = None,
    replicates: Annotated[int | None, typer.Option(metavar="N", help="Runs of each condition.")] = None,
    trust: Trust = False,
) -> None:
    """Evolve several runs of each of a study's conditions. Given again, it carries on."""
    import scenarios

    grant_trust(trust, file, out, settings=settings)
    options: dict[str, Any] = {"workers": workers, "cluster": cluster, "replicates": replicates}
    flags = [(f"--{name}", value) for name, value in options.items()]
    again = ["study", file, *given(("--out", out), *flags, *(("--set", pair) for pair in settings or ()))]
    options["settings"] = overrides(settings)
    with resumable(lambda _: again), progress_display() as show:
        result = scenarios.study(file, out, progress=lambda now: show(now.done, _caption(now)), **options)
    everyone = result.replicates()
    rows = [row for name in result.conditions for row in _rows([each for each in everyone if each.condition == name])]
    say("The champions' fitness on fresh seeds:")
    say_table([("condition", "runs", "role", "mean", "lowest", "highest"), *rows])
    failed = [each for each in everyone if each.problem]
    for each in failed:
        say(f"{each.path}: {each.problem}")
    say(f"For charts and statistics: {command_line('report', result.path)}")
    if failed:
        raise typer.Exit(1)


def _caption(now: "StudyProgress") -> str:
    return f"{now.finished} of {now.total} runs finished" + (f", {now.failed} failed" if now.failed else "")


def _rows(replicates: list["Replicate"]) -> list[tuple[str, ...]]:
    """One condition's row for each role."""
    from statistics import mean  # slow to import, and every command loads this file

    scores = [result["scores"] for each in replicates if each.run and (result := each.run.result)]
    heading = " ".join(replicates[0].condition.split()), f"{len(scores)} of {len(replicates)}"
    if not scores:
        return [(*heading, "", "", "", "")]
    fitnesses = {role: [score[role]["fitness"] for score in scores] for role in scores[0]}
    return [(*heading, role, *(f"{of(each):.1f}" for of in (mean, min, max))) for role, each in fitnesses.items()]
