"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridvision_cli.terminal import can_ask, confirm, tell

AgentName = Annotated[
    str,
    typer.Argument(
        metavar="AGENT",
        help="An agent's file, a bundled agent such as arena/avatar, a run's champion as RUN/ROLE[@GENERATION], "
        "or a player that you programmed, as FILE.py:PLAYER[/ROLE].",
    ),
]
Generations = Annotated[int | None, typer.Option(metavar="N", help="The total number of generations in the run.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="The number of threads. Default: one per core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play the games on a dask cluster, such as tcp://127.0.0.1:8786.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as world.ticks=200. Can be repeated."),
]
InScenario = Annotated[
    str | None, typer.Option("--in", metavar="SCENARIO", help="The scenario to play in. Default: the agent's own.")
]
Blind = Annotated[
    bool, typer.Option("--blind", help="Give the agent an empty view, to test whether it uses its sight.")
]
Trust = Annotated[bool, typer.Option("--trust", help="Allow Python code that these files contain or refer to.")]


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
            if confirm("It can do anything that you can on this machine. Run it?"):
                for source in sources:
                    allow(source)
