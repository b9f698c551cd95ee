"""Loading a scenario, with any agents that it names."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from scenarios.settings.layers import Layer, Overrides, layer_of, layers_of, overriding, preset_names
from scenarios.settings.resolving import resolve
from scenarios.settings.scenario import Scenario
from scenarios.storage.champions import find_agent

ScenarioLike = Scenario | Overrides | str | Path


def load_scenario(scenario: ScenarioLike, settings: Overrides | None = None) -> Scenario:
    """Load a preset or a scenario file, with overrides such as `{"world.ticks": 200}`, and check all of it.

    A dictionary stands for a file. In it, as in the overrides, an object may be given in place of its name.
    """
    if isinstance(scenario, Mapping):
        own = {key: value for key, value in scenario.items() if key != "extends"}
        layers = [*(layers_of(scenario["extends"]) if "extends" in scenario else ()), overriding(own, "the scenario")]
    else:
        layers = [layer_of(scenario)] if isinstance(scenario, Scenario) else layers_of(scenario)
    return load_layers([*layers, overriding(settings)])


def load_layers(layers: Iterable[Layer]) -> Scenario:
    return resolve(layers, find_agent=lambda name, folder, role: find_agent(name, folder).layer(role))


def presets() -> dict[str, str]:
    """Return each preset's name and description."""
    return {name: layers_of(name, Path(__file__))[-1].table["description"] for name in preset_names()}
