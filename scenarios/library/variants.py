"""A scenario file's `[[variant]]` tables: changes to it that are worth seeing side by side."""

from pathlib import Path

from gridvision.errors import GridvisionError, brief
from gridvision.settings import canonical
from scenarios.library.finding import Watchable
from scenarios.library.lineups import lineup
from scenarios.library.runs import is_run
from scenarios.settings.layers import Overrides, is_file, layer_of, layers_of, overriding, preset_names
from scenarios.settings.loading import resolve
from scenarios.settings.scenario import Scenario

MAX_VARIANTS = 12


def variants(what: Watchable, settings: Overrides | None = None) -> list[tuple[str, Scenario]]:
    """Return a caption and a line-up for each variant, or else the one line-up. Variants are not inherited.

    A variant's settings are laid over the overrides, so that what it compares stays compared.
    """
    scenario = lineup(what, settings)
    if not isinstance(what, str | Path) or is_run(Path(what)):
        return [(scenario.name, scenario)]
    is_settings = is_file(Path(what)) or canonical(str(what)) in preset_names()
    layer = layers_of(what)[-1] if is_settings else None
    if layer is None or "variant" not in layer.table:
        return [(scenario.name, scenario)]
    tables = layer.table["variant"]
    if not (isinstance(tables, list) and 0 < len(tables) <= MAX_VARIANTS and all(type(t) is dict for t in tables)):
        raise GridvisionError(f"{layer.label}: variant: must be 1 to {MAX_VARIANTS} tables, each under [[variant]].")
    found = []
    for number, table in enumerate(tables, 1):
        changes, label = dict(table), f"{layer.label}, variant {number}"
        caption = changes.pop("caption", f"Variant {number}")
        if not isinstance(caption, str):
            raise GridvisionError(f"{label}: caption: must be text, but is {brief(caption)}.")
        found.append((caption, lineup(resolve([layer_of(scenario), overriding(changes, label, layer.folder)]))))
    return found
