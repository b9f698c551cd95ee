"""The commands that show a game, or let a person play it."""

import typer

app = typer.Typer()
