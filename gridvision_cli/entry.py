"""Put the commands together, and turn a user's mistake or a stop into one message."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from gridvision_cli import checking, evolving, explaining, exporting, listing, reporting, studying, watching
from gridvision_cli.terminal import leave, prepare, tell

app = typer.Typer(
    help="Evolve game agents that act only on what they see.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (listing, evolving, watching, explaining, studying, reporting, checking, exporting):
    app.registered_commands += group.app.registered_commands


def _print_version(wanted: bool) -> None:
    if wanted:
        from gridvision import __version__

        print(f"gridvision {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


def main() -> None:
    prepare()
    _refuse_hidden_packages()
    try:
        app(prog_name="gridvision")
    except MemoryError:
        tell("error: out of memory. What was saved is safe. Use fewer --workers, or a machine with more memory.")
        leave(1)
    except Exception as error:
        from gridvision import GridvisionError

        if not isinstance(error, GridvisionError):
            raise
        tell(f"error: {error}")
        leave(2)


def _refuse_hidden_packages() -> None:
    """Our packages have common names, and a user's file of the same name comes first on the path."""
    home = Path(__file__).parents[1]
    for name in ("gridvision", "controllers", "evolution", "scenarios", "viewer"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve() != (home / name / "__init__.py").resolve():
            tell(
                f"error: {spec.origin} hides gridvision's own package '{name}'. Rename it, or run from another folder."
            )
            leave(2)
