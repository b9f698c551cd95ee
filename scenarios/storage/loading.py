"""Loading a scenario, with any agents that it names."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from gridvision.errors import GridvisionError, brief
from gridvision.world import World
from scenarios.config.arguments import checked
from scenarios.config.layers import Layer, Overrides, layer_of, layer_of_world, layers_of, overriding, preset_names
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Scenario
from scenarios.storage.agents import Agent
from scenarios.storage.champions import find_agent

ScenarioLike = Scenario | Overrides | World | type[World] | str | Path


@checked
def load_scenario(scenario: ScenarioLike, settings: Overrides | None = None) -> Scenario:
    """Load a preset or a scenario file, with overrides such as `{"world.ticks": 200}`, and check all of it.

    You can pass a dictionary instead of a file. In that dictionary and in the overrides, you can pass an object instead
    of its name. You can also pass a world, as `file.py`, `file.py:World` or the class itself, to get a scenario in
    which every role evolves.
    """
    if isinstance(scenario, Mapping):
        own = {key: value for key, value in scenario.items() if key != "extends"}
        bases = _layers(extends=scenario["extends"]) if "extends" in scenario else []
        layers = [*bases, overriding(own, "the scenario")]
    elif isinstance(scenario, World | type):
        if not issubclass(scenario if isinstance(scenario, type) else type(scenario), World):
            raise GridvisionError(f"scenario: {brief(scenario)} is not a class that extends gridvision.World.")
        layers = [layer_of_world(scenario)]
    else:
        layers = _layers(scenario)
    return load_layers([*layers, overriding(settings)])


def load_layers(layers: Iterable[Layer]) -> Scenario:
    return resolve(layers, find_agent=_agent_layer)


@checked
def _layers(extends: Scenario | str | Path) -> list[Layer]:
    return [layer_of(extends)] if isinstance(extends, Scenario) else layers_of(extends)


def _agent_layer(agent: object, folder: Path, role: str, world: World) -> Layer:
    if not isinstance(agent, Agent | str):
        raise GridvisionError(f"must be an agent or the name of one, but is {brief(agent)}.")
    return (agent if isinstance(agent, Agent) else find_agent(agent, folder)).layer(role, world)


def presets() -> dict[str, str]:
    """Return each preset's name and description."""
    return {name: layers_of(name, Path(__file__))[-1].table["description"] for name in preset_names()}
