"""The command that checks a user's file."""

import typer

app = typer.Typer()
