"""The command that runs many runs."""

import typer

app = typer.Typer()
