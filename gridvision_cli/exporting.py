"""The command that takes an agent away."""

import typer

app = typer.Typer()
