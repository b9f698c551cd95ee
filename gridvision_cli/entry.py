"""Put the commands together, and turn a user's mistake or a stop into one message."""

import gc
import runpy
from pathlib import Path
from typing import Annotated

import typer

from gridvision_cli import checking, evolving, explaining, exporting, listing, rating, reporting, studying, watching
from gridvision_cli.stopping import stoppable
from gridvision_cli.terminal import leave, prepare, tell

app = typer.Typer(
    help="Evolve game agents that act only on what they see.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (listing, evolving, rating, watching, explaining, studying, reporting, checking, exporting):
    app.registered_commands += group.app.registered_commands


def _print_version(wanted: bool) -> None:
    if wanted:
        from gridvision import __version__

        print(f"gridvision {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    from scenarios.plugins.caution import cautious

    if context.invoked_subcommand not in ("evolve", "study"):  # only these are given in order to run a file's Python
        context.with_resource(cautious())


def main() -> None:
    gc.set_threshold(50_000)  # or importing numba and SciPy would set off many searches for cycles, in vain
    prepare()
    _refuse_hidden_packages()
    try:
        with stoppable():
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
    if clash := runpy.run_path(str(Path(__file__).parents[1] / "scenarios" / "hiding.py"))["hidden"]():
        tell(f"error: {clash}")
        leave(2)
