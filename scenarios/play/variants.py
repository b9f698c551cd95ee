"""A scenario file's `[[variant]]` tables: changes to it that are worth seeing side by side."""

from collections.abc import Iterator
from pathlib import Path

from gridvision.errors import GridvisionError, brief
from gridvision.files import is_file
from gridvision.settings import canonical
from scenarios.config.layers import Layer, Overrides, layer_of, layers_of, overriding, preset_names
from scenarios.config.scenario import Scenario
from scenarios.play.lineups import lineup
from scenarios.storage.finding import Watchable
from scenarios.storage.loading import load_layers
from scenarios.storage.runs import is_run

MAX_VARIANTS = 12


def variants(what: Watchable, settings: Overrides | None = None) -> list[tuple[str, Scenario]]:
    """Return a caption and a line-up for each variant, or else the one line-up.

    A variant's settings are laid over the overrides, so that what it compares stays compared.
    """
    scenario = lineup(what, settings)
    found = [(caption, lineup(load_layers([layer_of(scenario), layer]))) for caption, layer in variant_layers(what)]
    return found or [(scenario.name, scenario)]


def variant_layers(what: Watchable) -> Iterator[tuple[str, Layer]]:
    """Yield the caption and the changes of each variant that a preset or a file has. They are not inherited."""
    if not isinstance(what, str | Path) or is_run(Path(what)):
        return
    if not (is_file(Path(what)) or canonical(str(what)) in preset_names()):
        return
    layer = layers_of(what)[-1]
    if (tables := layer.table.get("variant")) is None:
        return
    if not (isinstance(tables, list) and 0 < len(tables) <= MAX_VARIANTS and all(type(t) is dict for t in tables)):
        raise GridvisionError(f"{layer.label}: variant: must be 1 to {MAX_VARIANTS} tables, each under [[variant]].")
    for number, table in enumerate(tables, 1):
        changes, label = dict(table), f"{layer.label}, variant {number}"
        caption = changes.pop("caption", f"Variant {number}")
        if not isinstance(caption, str):
            raise GridvisionError(f"{label}: caption: must be text, but is {brief(caption)}.")
        yield caption, overriding(changes, label, layer.folder, layer.asked)
