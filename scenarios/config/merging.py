"""Layers of settings merged into one, remembering where each came from."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evolution.algorithms import ALGORITHMS
from evolution.algorithms.protocol import MAX_GENERATIONS, Algorithm
from gridvision.errors import GridvisionError, brief
from gridvision.settings import canonical
from scenarios.config.documents import Table
from scenarios.config.layers import Key, Layer

MAX_SETTINGS = 2000  # in one layer. A list or a table of genes or fields is one


class MergedSettings:
    """The setting that is uppermost for each key, and the layer that it came from."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.values: dict[Key, Any] = {}
        self.layers: dict[Key, Layer] = {}
        self.ranks: dict[Key, int] = {}  # of each key's layer, from the lowest up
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
        self.ranks |= dict.fromkeys(given, max(self.ranks.values(), default=0) + 1)
        for key, value in given.items():
            old = self.values.get(key)
            if isinstance(value, dict) and "name" not in value and isinstance(old, dict):
                self.values[key] = old | value  # more arguments for the same operator
            else:
                self.values[key], self.layers[key] = value, layer
        if given.get(("evolution", "episodes")) and ("evolution", "generations") not in given:
            self.values["evolution", "generations"] = MAX_GENERATIONS
        self.label = layer.label if "name" in layer.table else self.label or layer.label

    def set_default(self, key: Key, value: Any) -> None:
        """Lay a setting beneath all the others."""
        if key not in self.values:
            self.values[key], self.layers[key], self.ranks[key] = value, Layer({}, self.label), 0

    def table(self, *path: str) -> Table:
        return {key[-1]: value for key, value in self.values.items() if key[:-1] == path}

    def nested(self, *path: str) -> Table:
        """A table with the tables inside it. Where a key is given both a table and a value, the later layer wins."""
        table: Table = {}
        keys = [key for key in self.values if key[: len(path)] == path]
        for name in dict.fromkeys(key[len(path)] for key in keys if key != path):
            key = (*path, name)
            deeper = [self.ranks[each] for each in keys if each[: len(key)] == key and each != key]
            whole = key in self.values and (not deeper or (self.values[key] != {} and self.ranks[key] > max(deeper)))
            table[name] = self.values[key] if whole else self.nested(*key)
        return table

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
            return lambda old: old[:2] == key[:2] and old[-1] not in ("fitness", "genomes")
        if key[0] == "roles" and key[-1] == "controller":
            return lambda old: old[:2] == key[:2] and old[-1] in ("agent", "genes")
        if key == ("evolution", "algorithm") and changed:
            kind = ALGORITHMS.get(canonical(str(value)), Algorithm)
            kept = kind.model_fields.keys() - kind.unused
            return lambda old: old[0] == "evolution" and (old[-1] not in kept or old[-1] == "selection")
        if key == ("evolution", "generations"):
            return lambda old: old == ("evolution", "episodes")
        return lambda old: False

    def drop_rewritten(self, role: str, key: str, size_option: str | None) -> None:
        """Genes and the fields under `key` are two ways to write one genome. A controller named anew has neither."""
        path = ("roles", role)
        ranks = {name: self.ranks[*path, name] for name in ("controller", "genes", key) if (*path, name) in self.values}
        for old in [each for each in self.values if each[:2] == path]:
            since = max(ranks.values(), default=0) if old[2] in ("genes", key) else 0
            if self.ranks[old] < (ranks.get(key, 0) if old[2] == size_option else since):
                del self.values[old]


def _flatten(layer: Layer, table: Table, path: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        key = (*path, name)
        if key in (("world",), ("evolution",), ("roles",)) or path == ("roles",):
            if not isinstance(value, dict):
                raise GridvisionError(f"{layer.label}: {'.'.join(key)}: must be a table, but is {brief(value)}.")
            yield from _flatten(layer, value, key)
        elif isinstance(value, dict) and value and _merges_by_key(key, value):
            yield from _flatten(layer, value, key)
        elif key not in (("extends",), ("format",), ("variant",)):
            yield key, value


def _merges_by_key(key: Key, table: Table) -> bool:
    if key[:2] == ("world", "roles"):
        return len(key) < 4
    return key[0] == "roles" and (len(key) > 3 or _picks_parts(table))


def _picks_parts(table: Table) -> bool:
    """Whether a role's setting changes single named fields, as `rule.2.enabled = false` does."""
    return all(map(str.isdigit, table))
