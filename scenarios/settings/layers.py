"""Settings laid over settings: a preset, the files that extend it, and overrides. Each remembers its source."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from controllers.notation import NOTATIONS
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import read_text
from gridvision.settings import canonical
from scenarios.settings import plugins
from scenarios.settings.documents import Table, check_format, read_table
from scenarios.settings.methods import MAX_GENERATIONS, METHODS
from scenarios.settings.plugins import Source
from scenarios.settings.scenario import FORMAT, Scenario

PRESETS = Path(__file__).parents[1] / "presets"
MAPS = Path(__file__).parents[1] / "maps"
MAX_EXTENDS = 32
MAX_SETTINGS = 2000  # in one layer. A list or a table of genes or fields is one

Key = tuple[str, ...]
Overrides = Mapping[str, Any]  # dotted keys, such as "world.ticks"


@dataclass(frozen=True, eq=False)
class Layer:
    """Some settings, and where the files that they name are found."""

    table: Table
    label: str  # for messages
    folder: Path = Path()
    carried: Mapping[str, Source] | None = None  # files that came with the settings, in place of a folder
    asked: bool = False  # whether the user named these settings, and so asked for their Python to run

    def fetch(self, name: str) -> Source:
        """Read a file beside these settings, or else a bundled map."""
        if self.carried is not None and name in self.carried:
            return self.carried[name]
        path, bundled = self.folder / name, {path.stem: path for path in sorted(MAPS.iterdir())}
        if self.carried is not None or not is_file(path):
            if canonical(name) not in bundled:
                maps = "" if Path(name).suffix else f" Nor is it a bundled map. {suggest(name, bundled)}"
                raise GridvisionError(f"there is no file {path}.{maps}")
            path = bundled[canonical(name)]
        return Source(read_text(path), str(path if path.parent == MAPS else path.absolute()))

    def fetch_code(self, name: str) -> Source:
        source = self.fetch(name)
        if self.asked:
            plugins.trust(source)
        return source


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name that is too long
        return False


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def layers_of(
    name: str | Path, folder: Path = Path(), asked: bool = True, within: tuple[Path, ...] = ()
) -> list[Layer]:
    """Return a preset's or a file's settings, after those that it extends."""
    path, label = folder / name, str(folder / name)
    if not is_file(path):
        label = canonical(str(name))
        if label not in preset_names():
            extender = f"{within[-1]}: extends: " if within else ""
            raise GridvisionError(f"{extender}{path} is neither a file nor a preset. {suggest(name, preset_names())}")
        path = PRESETS / f"{label}.toml"
    if path.resolve() in within:
        raise GridvisionError(f"{label}: extends itself. Name a preset or another file there.")
    if len(within) >= MAX_EXTENDS:
        raise GridvisionError(f"{label}: is past the limit of {MAX_EXTENDS} files that extend one another.")
    layer = Layer({"name": path.stem, "description": ""} | read_table(path), label, path.parent, asked=asked)
    return with_its_bases(layer, (*within, path.resolve()))


def with_its_bases(layer: Layer, within: tuple[Path, ...] = ()) -> list[Layer]:
    check_format(layer.table, FORMAT, layer.label)
    base = layer.table.get("extends")
    if base is None:
        return [layer]
    if not isinstance(base, str):
        raise GridvisionError(f"{layer.label}: extends: must name a preset or a file, but is {brief(base)}.")
    return [*layers_of(base, layer.folder, layer.asked, within), layer]


def layer_of(scenario: Scenario) -> Layer:
    return Layer(scenario.table(), scenario.name, carried=scenario.files)


def overriding(overrides: Overrides | None, label: str = "--set", folder: Path = Path()) -> Layer:
    """Return the layer for dotted keys. A value may itself be a table."""
    table: Table = {}
    for dotted, value in dotted_items(overrides or {}):
        *path, last = dotted.split(".")
        inner = table
        for part in path:
            inner = inner.setdefault(part, {})
            if not isinstance(inner, dict):
                raise GridvisionError(f"{label}: {dotted}: {part} is set both as a value and as a table.")
        inner[last] = _as_in_a_file(value)
    if "extends" in table:
        raise GridvisionError(f"{label}: extends: belongs at the top of a scenario file.")
    return Layer(table, label, folder, asked=True)


def _as_in_a_file(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_in_a_file(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def dotted_items(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value of some nested tables, under its dotted key."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from dotted_items(value, f"{prefix}{key.strip()}.")
        else:
            yield f"{prefix}{key.strip()}", value


class Pile:
    """The setting that is uppermost for each key, and the layer that it came from."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.values: dict[Key, Any] = {}
        self.layers: dict[Key, Layer] = {}
        self.label = ""
        for layer in layers:
            self.add(layer)

    def add(self, layer: Layer) -> None:
        given = dict(_flatten(layer, layer.table))
        if len(given) > MAX_SETTINGS:
            raise GridvisionError(f"{layer.label}: has {len(given):,} settings, over the limit of {MAX_SETTINGS:,}.")
        for key, value in given.items():
            for outdated in list(filter(self._outdated_by(key, value), self.values)):
                del self.values[outdated]
        for key in given:
            for outdated in self._rewritten_by(key, given):
                del self.values[outdated]
        for key, value in given.items():
            old = self.values.get(key)
            if isinstance(value, dict) and "name" not in value and isinstance(old, dict):
                self.values[key] = old | value  # more arguments for the same operator
            else:
                self.values[key], self.layers[key] = value, layer
        if given.get(("evolution", "episodes")) and ("evolution", "generations") not in given:
            self.values["evolution", "generations"] = MAX_GENERATIONS
        self.label = layer.label if "name" in layer.table else self.label or layer.label

    def table(self, *path: str) -> Table:
        return {key[-1]: value for key, value in self.values.items() if key[:-1] == path}

    def below(self, *path: str) -> dict[Key, Any]:
        """The settings that lie deeper than a table's own keys, by their path from it."""
        depth = len(path)
        return {key[depth:]: value for key, value in self.values.items() if key[:depth] == path and key[depth + 1 :]}

    def source_of(self, dotted: str) -> str:
        """The label of the layer that set a key, or failing that, the list that holds it or a key inside it."""
        keys = {f"{'.'.join(key)}.": layer.label for key, layer in self.layers.items()}
        labels = [label for key, label in keys.items() if f"{dotted}.".startswith(key)]
        labels += [label for key, label in keys.items() if key.startswith(f"{dotted}.")]
        return labels[-1] if labels else self.label

    def _outdated_by(self, key: Key, value: Any) -> Callable[[Key], bool]:
        """One setting changes the world, a controller or the algorithm, so what belonged to the old must go."""
        changed = key in self.values and canonical(str(value)) != canonical(str(self.values[key]))
        if key == ("world", "kind") and changed:
            return lambda old: old[0] in ("world", "roles")
        if key[0] == "roles" and (key[-1] == "agent" or (key[-1] == "controller" and changed)):
            return lambda old: old[:2] == key[:2] and old[-1] != "fitness"
        if key[0] == "roles" and key[-1] == "controller":
            return lambda old: old[:2] == key[:2] and old[-1] in ("agent", "genes")
        if key == ("evolution", "algorithm") and changed and (method := METHODS.get(canonical(str(value)))):
            return lambda old: old[0] == "evolution" and (old[-1] not in method.model_fields or old[-1] == "selection")
        if key == ("evolution", "generations"):
            return lambda old: old == ("evolution", "episodes")
        return lambda old: False

    def _rewritten_by(self, key: Key, given: Mapping[Key, Any]) -> list[Key]:
        """Genes and named fields are two ways to write one genome, and a controller named anew has neither."""
        if len(key) != 3 or key[0] != "roles":
            return []
        controller = (*key[:2], "controller")
        notation = NOTATIONS.get(canonical(str(given.get(controller, self.values.get(controller)))))
        if notation is None or key[2] not in ("controller", "genes", notation.key):
            return []
        gone = ("genes", notation.key, notation.size_option if key[2] == notation.key else None)
        return [old for old in self.values if old[:2] == key[:2] and old[2] in gone]


def _flatten(layer: Layer, table: Table, path: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        key = (*path, name)
        if key in (("world",), ("evolution",), ("roles",)) or path == ("roles",):
            if not isinstance(value, dict):
                raise GridvisionError(f"{layer.label}: {'.'.join(key)}: must be a table, but is {brief(value)}.")
            yield from _flatten(layer, value, key)
        elif key[0] == "roles" and isinstance(value, dict) and value and (len(key) > 3 or _picks_parts(name, value)):
            yield from _flatten(layer, value, key)
        elif key not in (("extends",), ("format",), ("variant",)):
            yield key, value


def _picks_parts(name: str, table: Table) -> bool:
    """Whether a role's setting changes single named fields, as `rule.2.enabled = false` does."""
    return any(name == notation.key for notation in NOTATIONS.values()) and all(map(str.isdigit, table))
