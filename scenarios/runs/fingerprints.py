"""Whether a run's settings are still those under which it was played, and if not, what has changed."""

from collections.abc import Iterator
from pathlib import Path

from gridvision.errors import brief
from scenarios.config.documents import Table
from scenarios.config.layers import dotted_items
from scenarios.config.scenario import Scenario
from scenarios.plugins.read_records import adopt_record
from scenarios.runs.migration import migrate_fingerprint
from scenarios.storage.runs import Run, is_run, may_take_fix


def fingerprint(scenario: Scenario) -> Table:
    """All that decides the course of a run. Its length and what it keeps do not, and users' code may be fixed."""
    settings = _settings(scenario)
    for key in ("generations", "episodes", "lineage"):
        settings.pop(f"evolution.{key}", None)
    levels = zip(scenario.world.map_names, scenario.levels, strict=True)
    maps = {name: level.map.digest for name, level in levels if not name.startswith("code/")}
    genomes = {f"the genome of {role}": str(scenario.controllers[role].genome) for role in scenario.roles}
    return settings | maps | genomes | {"seed": scenario.seed, "the evolving roles": list(scenario.evolving)}


def changes_since(saved: Table, scenario: Scenario) -> list[str]:
    """How a scenario departs from a checkpoint's fingerprint."""
    now = fingerprint(scenario)
    return list(_changes(migrate_fingerprint(saved, now), now, scenario))


def changes_between(then: Scenario, now: Scenario, code_may_change: bool) -> list[str]:
    """How two scenarios differ, in their length and their code too. No map is parsed, and no code is run."""
    names = [name for name in now.files if name in then.files and not (code_may_change and name.startswith("code/"))]
    old, new = (
        {**_settings(each), "seed": each.seed, **{name: each.files[name].digest for name in names}}
        for each in (then, now)
    )
    return list(_changes(old, new, now))


def changes_in_run(folder: Path, now: Scenario) -> list[str]:
    """How a scenario differs from that of a run, if there is one. A run that failed may take fixed code."""
    if not is_run(folder):
        return []
    run, may_change = Run(folder), may_take_fix(folder)
    changes = changes_between(run.scenario, now, may_change)
    if not (changes or may_change):
        adopt_record(run.manifest.get("reads"), now.files)
    return changes


def _settings(scenario: Scenario) -> Table:
    table = scenario.table()
    tables = {"world": table["world"], "evolution": table["evolution"]}
    tables |= {f"roles.{role}": settings for role, settings in table["roles"].items()}
    return {f"{name}.{key}": value for name, settings in tables.items() for key, value in settings.items()}


def _changes(then: Table, now: Table, scenario: Scenario) -> Iterator[str]:
    old, new = dict(dotted_items(then)), dict(dotted_items(now))
    for key in old | new:
        if old.get(key) == new.get(key):
            continue
        if key in scenario.files:
            source = scenario.files[key]
            yield f"{source.origin}{', or what it imports,' if source.imports else ''} was edited"
        else:
            was, to = (brief(table[key]) if key in table else "unset" for table in (old, new))
            yield f"{key} was {was} and is {to}"
