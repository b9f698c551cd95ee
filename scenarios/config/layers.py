"""Settings laid over settings: a preset, the files that extend it, and overrides. Each remembers its source."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from evolution.algorithms.breeder import OPERATORS
from gridvision.errors import GridvisionError, brief, suggest, within
from gridvision.files import is_file, locate, read_text
from gridvision.jit.cache import log
from gridvision.maps.level_files import read_level, split_part
from gridvision.settings import canonical
from gridvision.world import World
from scenarios.config.documents import Table, check_format, read_table
from scenarios.config.scenario import FORMAT, Scenario
from scenarios.plugins.capture import is_code, name_of
from scenarios.plugins.loading import load_module, split_code_name, up_to_date, worlds_among
from scenarios.plugins.provenance import grants_trust, read_code
from scenarios.plugins.sources import Source
from scenarios.plugins.trust_store import trust

PRESETS = Path(__file__).parents[1] / "data" / "presets"
MAPS = Path(__file__).parents[1] / "data" / "maps"
MAX_EXTENDS = 32

Key = tuple[str, ...]
Overrides = Mapping[str, Any]  # dotted keys, such as "world.ticks"


@dataclass(frozen=True, eq=False)
class Layer:
    """Some settings, and where the files that they name are found."""

    table: Table
    label: str  # for messages
    folder: Path = Path()
    carried: Mapping[str, Source] | None = None  # files that came with the settings, in place of a folder
    asked: bool = False  # whether the user asked for the Python that these settings name to run
    captured: Mapping[str, Source] = field(default_factory=dict)  # the text of objects that were given from Python
    is_preset: bool = False
    is_bare_world: bool = False  # whether a world stands in place of a scenario

    def fetch(self, name: str) -> Source:
        """Read a file beside these settings, or else a bundled map."""
        if name in self.captured:
            return self.captured[name]
        if self.carried is not None and name in self.carried:
            return self.carried[name]
        path, bundled = locate(name, self.folder), {path.stem: path for path in sorted(MAPS.iterdir())}
        if self.carried is not None or not is_file(path):
            if canonical(name) not in bundled:
                maps = "" if Path(name).suffix else f" Nor is it a bundled map. {suggest(name, bundled)}"
                raise GridvisionError(f"there is no file {path}.{maps}")
            path = bundled[canonical(name)]
        return Source(read_text(path), str(path if path.parent == MAPS else path.absolute()))

    def fetch_map(self, name: str) -> Source:
        return (self.carried is None and _fetch_level(locate(name, self.folder))) or self.fetch(name)

    def fetch_code(self, name: str) -> Source:
        if name in self.captured:
            trust(self.captured[name])
            return up_to_date(self.captured[name])
        if self.carried is None and is_file(path := locate(name, self.folder)):
            return read_code(path, self.asked)
        return self.fetch(name)


def _fetch_level(path: Path) -> Source | None:
    """A level file in our own text, so that a run needs neither the file nor its editor.

    Return None if there is no such file, or if it is a map in letters, which is carried as it is.
    """
    if (found := split_part(path)) is None or (grid := read_level(*found)) is None:
        return None
    if grid.simplified:
        log.info("%s: %s.", path, "; ".join(grid.simplified))
    return Source(grid.text, str(path.absolute()))


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def layers_of(name: str | Path, folder: Path = Path(), asked: bool = True, chain: tuple[Path, ...] = ()) -> list[Layer]:
    """Return a preset's or a file's settings, after those that it extends."""
    if code := split_code_name(name):
        return [_world_layer(locate(code[0], folder), code[1], asked)]
    label = str(path := locate(name, folder))
    if not is_file(path):
        label = canonical(str(name))
        if label not in preset_names():
            extender = f"{chain[-1]}: extends: " if chain else ""
            raise GridvisionError(f"{extender}{path} is neither a file nor a preset. {suggest(name, preset_names())}")
        path = PRESETS / f"{label}.toml"
    if path.resolve() in chain:
        first, *rest = (each.name for each in (*chain[chain.index(path.resolve()) :], path))
        circle = f"{first} extends {', which extends '.join(rest)}"
        raise GridvisionError(f"{label}: extends itself: {circle}. Name a preset or another file in one of them.")
    if len(chain) >= MAX_EXTENDS:
        raise GridvisionError(f"{label}: is past the limit of {MAX_EXTENDS} files that extend one another.")
    table = {"name": path.stem, "description": ""} | read_table(path)
    layer = Layer(table, label, path.parent, asked=asked and grants_trust(path), is_preset=path.parent == PRESETS)
    return with_its_bases(layer, (*chain, path.resolve()))


def _world_layer(path: Path, attribute: str, asked: bool) -> Layer:
    """The settings for which `file.py` or `file.py:World` stands."""
    layer = Layer({}, str(path), path.parent, asked=asked, is_bare_world=True)
    if not is_file(path):
        raise GridvisionError(f"{path}: there is no such file.")
    worlds = [*worlds_among(vars(load_module(layer.fetch_code(path.name))))]
    if not (attribute or worlds):
        raise GridvisionError(f"{path}: defines no world. A world is a class that extends gridvision.World.")
    if not attribute and len(worlds) > 1:
        raise GridvisionError(f"{path}: has several worlds. Name one: {' or '.join(f'{path}:{w}' for w in worlds)}.")
    name = attribute.lower() if len(worlds) > 1 else path.stem
    return replace(layer, table={"name": name, "world": {"kind": f"{path.name}:{attribute or worlds[0]}"}})


def layer_of_world(world: World | type[World]) -> Layer:
    """The same for a world that is given from Python."""
    return replace(overriding({"name": world.kind, "world": world}, world.kind), is_bare_world=True)


def with_its_bases(layer: Layer, chain: tuple[Path, ...] = ()) -> list[Layer]:
    check_format(layer.table, FORMAT, layer.label)
    base = layer.table.get("extends")
    if base is None:
        return [layer]
    if not isinstance(base, str):
        raise GridvisionError(f"{layer.label}: extends: must name a preset or a file, but is {brief(base)}.")
    return [*layers_of(base, layer.folder, layer.asked, chain), layer]


def layer_of(scenario: Scenario) -> Layer:
    return Layer(scenario.table(), scenario.name, carried=scenario.files, is_preset=scenario.is_preset)


def overriding(overrides: Overrides | None, label: str = "--set", folder: Path = Path(), asked: bool = True) -> Layer:
    """Return the layer for dotted keys. A value may itself be a table."""
    table: Table = {}
    captured: dict[str, Source] = {}
    for dotted, value in _named(dotted_items(overrides or {}), captured, label):
        *path, last = dotted.split(".")
        inner = table
        for part in path:
            inner = inner.setdefault(part, {})
            if not isinstance(inner, dict):
                raise GridvisionError(f"{label}: {dotted}: {part} is set both as a value and as a table.")
        inner[last] = _as_in_a_file(value)
    if "extends" in table:
        raise GridvisionError(f"{label}: extends: belongs at the top of a scenario file.")
    return Layer(table, label, folder, asked=asked, captured=captured)


def _named(items: Iterable[tuple[str, Any]], captured: dict[str, Source], label: str) -> Iterator[tuple[str, Any]]:
    """Put names in place of objects. One that has settings gives those too, and may stand for its whole table."""
    for key, value in items:
        if key == "world.map":
            with within(label, file=True), within(key):
                value = _named_maps(value, captured)
        if not is_code(value):
            yield key, value
            continue
        with within(label, file=True), within(key):
            home, name, arguments = name_of(value, captured)
        if key.rpartition(".")[2] not in ("kind", "algorithm", "controller", "agent", "fitness", "name", *OPERATORS):
            key = f"{key}.{home}"
        if arguments and home == "name":
            key = key.removesuffix(".name") + ".name"
        yield key, name
        yield from ((f"{key.rpartition('.')[0]}.{each}", given) for each, given in arguments.items())


def _named_maps(value: Any, captured: dict[str, Source]) -> Any:
    """Put a name in place of each generator of levels."""
    if isinstance(value, list | tuple):
        return [_named_maps(each, captured) for each in value]
    if not is_code(value):
        return value
    _, name, arguments = name_of(value, captured)
    if arguments:
        raise GridvisionError("a generator is given only a seed. Write a function that supplies the other arguments.")
    return name


def _as_in_a_file(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_as_in_a_file(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _as_in_a_file(item) for key, item in value.items()}
    return os.fsdecode(value) if isinstance(value, os.PathLike) else value


def dotted_items(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value of some nested tables, under its dotted key."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from dotted_items(value, f"{prefix}{str(key).strip()}.")
        else:
            yield f"{prefix}{str(key).strip()}", value
