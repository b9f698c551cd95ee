"""The command that lists what ships with gridvision."""

import typer

from gridvision_cli.terminal import say, say_table

app = typer.Typer()


@app.command("list")
def list_all() -> None:
    """List the presets, studies, controllers, algorithms and bundled agents."""
    import controllers
    import scenarios
    from evolution.algorithms import ALGORITHMS
    from scenarios.storage.champions import LADDER

    say("Presets")
    say_table(list(scenarios.presets().items()))
    say("\nStudies")
    say_table(list(scenarios.shipped_studies().items()))
    say("\nControllers")
    say_table([(name, (design.__doc__ or "").rstrip(".")) for name, design in controllers.DESIGNS.items()])
    say("\nAlgorithms")
    say_table([(name, (each.__doc__ or "").splitlines()[0].rstrip(".")) for name, each in ALGORITHMS.items()])
    say("\nThe ladder of programmed players")
    say_table([(name,) for name in LADDER])
    say("\nBundled agents")
    say_table([(name,) for name in scenarios.bundled_agents()])
