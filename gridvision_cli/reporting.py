"""The command that reports on a run or a study."""

import typer

app = typer.Typer()
