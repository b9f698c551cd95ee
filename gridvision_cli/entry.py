"""Put the commands together."""

from typing import Annotated

import typer

from gridvision_cli.commands.evolving import evolve, resume, study
from gridvision_cli.commands.files import check, export, list_all
from gridvision_cli.commands.reporting import explain, report, roster
from gridvision_cli.commands.scoring import rate, score
from gridvision_cli.commands.viewing import course, play, trail, watch
from gridvision_cli.examples import examples_of

app = typer.Typer(
    help="Evolve game agents that act only on what they see.",
    epilog="For a command's options and examples, run: gridvision COMMAND --help",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list", epilog=examples_of("list"))(list_all)
for command in (evolve, resume, score, rate, watch, play, trail, course, explain, study, report, roster, check, export):
    app.command(epilog=examples_of(command.__name__))(command)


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
    if context.invoked_subcommand not in ("evolve", "study"):  # only these are given in order to run a file's Python
        from scenarios.plugins.provenance import cautious

        context.with_resource(cautious())
