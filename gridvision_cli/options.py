"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

AgentName = Annotated[
    str, typer.Argument(metavar="AGENT", help="An agent file, a bundled agent's name, RUN/ROLE or RUN/ROLE@GENERATION.")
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
Trust = Annotated[bool, typer.Option("--trust", help="Run the Python code that a run, a study or an agent carries.")]


def overrides(pairs: list[str] | None) -> dict[str, Any]:
    from gridvision import GridvisionError
    from scenarios.settings.documents import parse_value

    for pair in pairs or ():
        if "=" not in pair:
            raise GridvisionError(f"--set {pair}: must be KEY=VALUE, as in world.ticks=200.")
    return {
        key: parse_value(value.strip(), key.strip()) for key, _, value in (pair.partition("=") for pair in pairs or ())
    }


def given(*flags: tuple[str, object]) -> list[object]:
    """The words of those flags that have a value, for a command that a user can paste."""
    return [word for flag in flags if flag[1] is not None for word in flag]


def grant_trust(wanted: bool, *names: object, settings: list[str] | None = None) -> None:
    """Trust the Python in some files, and in those that `--set` names."""
    import scenarios
    from scenarios.settings.layers import dotted_items

    for name in [*names, *dict(dotted_items(overrides(settings))).values()] if wanted else ():
        if isinstance(name, str | Path):
            scenarios.trust(name)
