"""Put the commands together."""

from typing import Annotated

import typer

from gridvision_cli import checking, evolving, explaining, exporting, listing, rating, reporting, studying, watching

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
    from scenarios.plugins.provenance import cautious

    if context.invoked_subcommand not in ("evolve", "study"):  # only these are given in order to run a file's Python
        context.with_resource(cautious())
