"""A study's file: a scenario, named conditions or a sweep that override it, a number of replicates and a seed."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError, SettingError, brief, suggest
from gridvision.files import is_file
from gridvision.settings import canonical
from scenarios.config.documents import Table, check_format, read_table
from scenarios.config.feasibility import check_evolvable
from scenarios.config.layers import Layer, Overrides, layers_of, overriding
from scenarios.config.scenario import Scenario
from scenarios.plugins.provenance import grants_trust
from scenarios.storage.loading import load_layers
from scenarios.storage.studies import FORMAT, MAX_CONDITIONS, FactorLevel, Outline
from scenarios.studies.sweeps import cells_of, level_of, name_of, refuse_override, without_paths

SHIPPED = Path(__file__).parents[1] / "data" / "studies"
GROUP = "group"  # the factor that named conditions make, when a sweep crosses them
_KEYS = (*Outline.model_fields, "scenario", "settings", "conditions", "sweep", "format")


@dataclass(frozen=True)
class StudyFile:
    """A study, read and checked."""

    label: str  # for messages
    name: str
    description: str
    replicates: int
    seed: int | None
    conditions: Mapping[str, Scenario]
    factors: Mapping[str, Mapping[str, FactorLevel]]  # in a sweep, each condition's levels


def shipped_studies() -> dict[str, str]:
    """Return the name and description of each study that ships with gridvision."""
    return {path.stem: read_table(path).get("description", "") for path in sorted(SHIPPED.glob("*.toml"))}


def load_study(
    file: str | Path, settings: Overrides | None = None, replicates: int | None = None, known: Collection[str] = ()
) -> StudyFile:
    """Load a study's file or a shipped study, and check every condition. `settings` overrides them all.

    Conditions that have been run under `known` names keep them.
    """
    path, label = _find(file)
    table = {"name": path.stem} | read_table(path)
    check_format(table, FORMAT, label)
    try:
        if unknown := next((key for key in table if key not in _KEYS), None):
            raise SettingError(unknown, f"is not a key of a study. {_hint(unknown)}")
        outline = Outline.read({key: table[key] for key in Outline.model_fields if key in table}, "")
        shared = overriding(_table("settings", table.get("settings", {})), "settings", path.parent, grants_trust(path))
        conditions: dict[str, Scenario] = {}
        factors: dict[str, dict[str, FactorLevel]] = {}
        for name, own, levels in _crossed(table, settings or {}, known):
            if name in conditions:
                raise SettingError("sweep", f"makes two conditions that are called {brief(name)}.")
            conditions[name] = _condition(name, own, table.get("scenario"), shared, overriding(settings))
            factors |= {name: levels} if levels else {}
    except GridvisionError as error:
        raise GridvisionError(f"{label}: {error}") from None
    count = outline.replicates if replicates is None else Outline(replicates=replicates).replicates
    seed = outline.seed if "seed" in table else None
    return StudyFile(label, outline.name, outline.description, count, seed, conditions, factors)


def _find(file: str | Path) -> tuple[Path, str]:
    if is_file(Path(file)):
        return Path(file), str(file)
    name, shipped = canonical(str(file)), shipped_studies()
    if name not in shipped:
        raise GridvisionError(f"{file}: is neither a study's file nor a shipped study. {suggest(file, shipped)}")
    return SHIPPED / f"{name}.toml", name


def _hint(key: str) -> str:
    if key == "extends":
        return 'Did you mean scenario = "..."? To run a scenario once, use gridvision evolve.'
    if key.partition(".")[0] in ("world", "roles", "evolution"):
        return "Put overrides under [settings] or [conditions.NAME], and lists of values to try under [sweep]."
    return suggest(key, _KEYS)


def _crossed(
    table: Table, overrides: Overrides, known: Collection[str]
) -> Iterator[tuple[str, Any, dict[str, FactorLevel]]]:
    """Each condition's name, its overrides, and its level of any factors."""
    groups, sweep = _conditions(table), _table("sweep", table.get("sweep", {}))
    if not sweep:
        yield from ((name, own, {}) for name, own in groups.items())
        return
    cells, named = cells_of(sweep, len(groups)), bool(table.get("conditions"))
    refuse_override(cells[0], dict(overrides), "--set")
    for group, own in groups.items():
        refuse_override(cells[0], _table(f"conditions.{group}", own), f"condition {brief(group)}")
        for cell in cells:
            prefix, first = (f"{group}, ", {GROUP: group}) if named else ("", {})
            shown = cell if prefix + name_of(cell) in known else without_paths(cell)
            yield prefix + name_of(shown), own | cell, first | {key: level_of(value) for key, value in shown.items()}


def _conditions(table: Table) -> Table:
    """With no conditions, a study is many runs of its scenario."""
    conditions = _table("conditions", table.get("conditions", {}))
    if len(conditions) > MAX_CONDITIONS:
        raise SettingError("conditions", f"there are {len(conditions):,}, over the limit of {MAX_CONDITIONS:,}.")
    if not all(name.strip() for name in conditions):
        raise SettingError("conditions", "one has a blank name. Name each, as in [conditions.control].")
    return conditions or {Path(str(table.get("scenario", ""))).stem or "all": {}}


def _condition(name: str, own: Any, usual: Any, shared: Layer, last: Layer) -> Scenario:
    own = dict(_table(f"conditions.{name}", own))
    if rest := next((key for key in own if key[:1].isdigit() and isinstance(own[key], dict)), None):
        raise SettingError("conditions", f'a name with a dot needs quotes, as in [conditions."{name}.{rest}"].')
    base = own.pop("scenario", usual)
    if not isinstance(base, str):
        given = "is missing" if base is None else f"is {brief(base)}"
        raise SettingError("scenario", f'{given}. It must name a preset or a file, as in scenario = "arena".')
    label = f"condition {brief(name)}"
    try:
        layers = [shared, overriding(own, label, shared.folder, shared.asked), last]
        if seeded := next((layer for layer in layers if "seed" in layer.table), None):
            raise GridvisionError(
                f"{seeded.label}: seed: belongs at the top of the study, where it decides the seed of every run."
            )
        scenario = load_layers([*layers_of(base, shared.folder, shared.asked), *layers])
        check_evolvable(scenario, label)
        if scenario.evolution.order == "arrival":
            raise GridvisionError(
                'evolution.order: "arrival" cannot help in a study, where each run has one worker at a time. '
                'Use "birth".'
            )
    except GridvisionError as error:
        raise GridvisionError(f"{label}: {str(error).removeprefix(f'{label}: ')}") from None
    return scenario


def _table(key: str, value: Any) -> Table:
    if not isinstance(value, dict):
        raise SettingError(key, f"must be a table, but is {brief(value)}.")
    return value
