"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridvision_cli.terminal import can_ask, confirm, tell

AgentName = Annotated[
    str,
    typer.Argument(metavar="AGENT", help="A file, a bundled name, RUN/ROLE[@GENERATION], or FILE.py:PLAYER[/ROLE]."),
]
Generations = Annotated[int | None, typer.Option(metavar="N", help="The generations in the whole run.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Threads to use; by default one for each core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on a dask cluster, such as tcp://127.0.0.1:8786.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, as in world.ticks=200.")
]
InScenario = Annotated[str | None, typer.Option("--in", metavar="SCENARIO", help="By default its own.")]
Blind = Annotated[bool, typer.Option("--blind", help="Show the agent an empty, unchanging view.")]
Trust = Annotated[bool, typer.Option("--trust", help="Run the Python code that the files carry or name.")]


def overrides(pairs: list[str] | None) -> dict[str, Any]:
    from gridvision import GridvisionError
    from scenarios.config.documents import parse_value

    values = {}
    for key, equals, value in (pair.partition("=") for pair in pairs or ()):
        if not equals:
            raise GridvisionError(f"--set {key}: must be KEY=VALUE, as in world.ticks=200.")
        values[key] = parse_value(value.strip(), key.strip())
    return values


def given(*flags: tuple[str, object]) -> list[object]:
    """The words of those flags that have a value, for a command that a user can paste."""
    return [word for flag in flags if flag[1] is not None for word in flag]


def grant_trust(wanted: bool, *names: object, settings: list[str] | None = None) -> None:
    """Trust the Python in some files, and in those that `--set` names. Without `--trust`, ask at a terminal."""
    if not (wanted or can_ask()):
        return
    from scenarios.config.layers import dotted_items
    from scenarios.plugins.provenance import allow
    from scenarios.storage.trusting import trust, untrusted_code

    values = dict(dotted_items(overrides(settings))).values()
    given = [*names, *(each for value in values for each in (value if isinstance(value, list) else [value]))]
    for name in (each for each in given if isinstance(each, str | Path)):
        if wanted:
            trust(name)
        elif sources := {each.digest: each for each in untrusted_code(name)}.values():
            files = [file.origin for source in sources for file in (source, *dict(source.imports).values())]
            tell("\n  ".join([f"{name} uses Python code that has not been run here before:", *files]))
            if confirm("It can do all that you can on this machine. Run it?"):
                for source in sources:
                    allow(source)
