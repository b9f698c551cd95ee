"""The commands that show why an agent acts as it does."""

import typer

app = typer.Typer()
