"""From layers of settings to a checked scenario. Every refusal names the file and the key."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from controllers import DESIGNS
from controllers.notation import NOTATIONS
from controllers.notation.base import within
from gridvision.errors import GridvisionError, SettingError, brief, suggest
from gridvision.settings import Settings, canonical, setting
from gridvision.world import World
from gridvision.worlds import WORLDS
from scenarios.settings import plugins
from scenarios.settings.documents import Table
from scenarios.settings.feasibility import check_evolution
from scenarios.settings.fields import read_fields
from scenarios.settings.layers import Key, Layer, Overrides, Pile, layer_of, layers_of, overriding, preset_names
from scenarios.settings.methods import METHODS, OPERATORS, Method
from scenarios.settings.plugins import Source
from scenarios.settings.scenario import Role, Scenario

MAX_SEED = 2**63 - 1

Choice = TypeVar("Choice")


class Heading(Settings):
    """The keys above the first table."""

    name: str = setting("scenario", "What runs are called. By default the file's name.")
    description: str = setting("", "A line for `gridvision list` and reports. `extends` does not pass it on.")
    seed: int = setting(0, "Decides the whole run. If none is given, one is drawn and saved.", 0, MAX_SEED)


def load_scenario(scenario: Scenario | str | Path, settings: Overrides | None = None) -> Scenario:
    """Load a preset or a scenario file, with overrides such as `{"world.ticks": 200}`, and check all of it."""
    layers = [layer_of(scenario)] if isinstance(scenario, Scenario) else layers_of(scenario)
    return resolve([*layers, overriding(settings)])


def presets() -> dict[str, str]:
    """Return each preset's name and description."""
    return {name: layers_of(name, Path(__file__))[-1].table["description"] for name in preset_names()}


def resolve(layers: Iterable[Layer], thorough: bool = True) -> Scenario:
    """Unless `thorough`, maps are not parsed and users' Python is not run, until they are needed."""
    pile = Pile(layers)
    try:
        scenario = _Resolver(pile).scenario()
        if thorough:
            scenario = _with_every_option(scenario)
            _ = scenario.stages, scenario.controllers
            for name, role in scenario.roles.items():
                if role.fitness and not callable(scenario.plugin(role.fitness)):
                    raise SettingError(f"roles.{name}.fitness", f"{role.fitness} must be a function.")
            check_evolution(scenario)
    except SettingError as error:
        raise GridvisionError(f"{pile.source_of(error.key)}: {error.key}: {_helpfully(error)}") from None
    return scenario


def _with_every_option(scenario: Scenario) -> Scenario:
    """Write the controllers' defaults out, so that a saved scenario outlives a change in them."""
    roles = dict(scenario.roles)
    for name, role in roles.items():
        design = scenario.design(name)
        if isinstance(design, Settings) and design is not scenario.design(name):
            roles[name] = replace(role, options=design.model_dump(mode="json", exclude_none=True))
    return replace(scenario, roles=roles)


class _Resolver:
    """Checks each table, and gathers the files that they name under names that suit a run folder."""

    def __init__(self, pile: Pile) -> None:
        self.pile = pile
        self.files: dict[str, Source] = {}

    def scenario(self) -> Scenario:
        top = self.pile.table()
        if unknown := next((key for key in top if key not in Heading.model_fields), None):
            known = [*Heading.model_fields, "extends", "world", "roles", "evolution", "variant"]
            raise SettingError(unknown, f"is not a setting here. {suggest(unknown, known)}")
        heading, world = Heading.read(top, ""), self._world()
        for key in self.pile.values:
            if key[0] == "roles" and key[1] not in world.roles:
                raise SettingError(f"roles.{key[1]}", f"is no role in this world. {suggest(key[1], world.roles)}")
        return Scenario(
            name=heading.name,
            description=heading.description,
            seed=heading.seed if "seed" in top else None,
            world=world,
            roles={role: self._role(role, world) for role in world.roles},
            evolution=self._method(),
            files=self.files,
        )

    def _world(self) -> World:
        table = self.pile.table("world")
        if "kind" not in table:
            raise SettingError("world.kind", 'is missing. Begin the file with a preset, such as extends = "arena".')
        world = _choose("world.kind", table.pop("kind"), WORLDS).read(table, "world")
        key = ("world", "map")
        layer = self.pile.layers[key] if key in self.pile.values else Layer({}, "", carried={})
        names = tuple(self._keep("maps", key, layer.fetch, name) for name in world.map_names)
        return world.model_copy(update={"map": names[0] if isinstance(world.map, str) else names})

    def _role(self, role: str, world: World) -> Role:
        path = ("roles", role)
        if "agent" in self.pile.table(*path):
            self._put_agent_in(role)
        table = self.pile.table(*path)
        controller, fitness, genes = (
            table.pop("controller", "scripted"),
            table.pop("fitness", None),
            table.pop("genes", None),
        )
        if not (genes is None or (isinstance(genes, list) and all(type(gene) in (int, float) for gene in genes))):
            raise SettingError(f"roles.{role}.genes", "must be a list of numbers.")
        notation, changes = NOTATIONS.get(canonical(str(controller))), self.pile.below(*path)
        if stray := next((key for key in changes if notation is None or key[0] != notation.key), None):
            raise SettingError(".".join((*path, *stray)), f"is not a field of the controller {brief(controller)}.")
        if plugins.split_reference(controller):
            controller = self._keep_code((*path, "controller"), controller)
        else:
            parts = table.pop(notation.key, None) if notation else None
            design = _choose(f"roles.{role}.controller", controller, DESIGNS).read(table, f"roles.{role}")
            controller = canonical(controller)
            if notation and (parts is not None or changes):
                with within(f"roles.{role}"):
                    table, genes = read_fields(notation(design, world.spec(), role), parts, genes, changes, table)
            else:
                table = design.model_dump()
        return Role(
            controller=controller,
            options=table,
            genes=None if genes is None else tuple(genes),
            fitness=None if fitness is None else self._keep_code((*path, "fitness"), fitness),
        )

    def _put_agent_in(self, role: str) -> None:
        from scenarios.library.finding import find_agent  # an agent holds a scenario in its turn

        key = ("roles", role, "agent")
        name, layer = self.pile.values.pop(key), self.pile.layers[key]
        if not isinstance(name, str) or layer.carried is not None or not layer.asked:
            raise SettingError(".".join(key), "must name an agent, and only a scenario file may do so.")
        if extra := self.pile.table("roles", role).keys() - {"fitness"}:
            raise SettingError(f"roles.{role}.{min(extra)}", "cannot be set beside an agent, which has its own.")
        changes = {("roles", role, *path): value for path, value in self.pile.below("roles", role).items()}
        with _about(key):
            self.pile.add(find_agent(name, layer.folder).layer(role))
        self.pile.values |= changes

    def _method(self) -> Method:
        table = self.pile.table("evolution")
        method = _choose("evolution.algorithm", table.pop("algorithm", "tournament"), METHODS).read(table, "evolution")
        return method.model_copy(update={key: self._operator(key, getattr(method, key)) for key in OPERATORS})

    def _operator(self, key: str, value: str | Table) -> str | Table:
        if isinstance(value, dict):
            name = self._operator(key, str(value.get("name", "")))
            if name in OPERATORS[key]:
                raise SettingError(f"evolution.{key}", f'{name} takes no arguments. Write {key} = "{name}".')
            if odd := [argument for argument in value if not _can_be_saved(value[argument])]:
                raise SettingError(f"evolution.{key}", f"{odd[0]} must be made of finite numbers, text, true or false.")
            return value | {"name": name}
        if plugins.split_reference(value):
            return self._keep_code(("evolution", key), value)
        if deap := re.fullmatch(r"deap\.tools[.:](\w+)", value.strip()):
            return f"deap.tools:{deap[1]}"
        return _choose(f"evolution.{key}", value, {name: name for name in OPERATORS[key]})

    def _keep_code(self, key: Key, reference: Any) -> str:
        parts = plugins.split_reference(reference)
        if parts is None:
            raise SettingError(".".join(key), f"must be file.py:attribute, but is {brief(reference)}.")
        return f"{self._keep('code', key, self.pile.layers[key].fetch_code, parts[0])}:{parts[1]}"

    def _keep(self, folder: str, key: Key, fetch: Callable[[str], Source], name: str) -> str:
        with _about(key):
            source = fetch(name)
        given = PureWindowsPath(name)
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", given.stem)[:60].lower() or "file"
        suffix = given.suffix.lower() if re.fullmatch(r"\.(map|xp|py)", given.suffix.lower()) else ".txt"
        kept, copies = f"{folder}/{stem}{suffix}", 1
        while self.files.setdefault(kept, source).text != source.text:
            copies += 1
            kept = f"{folder}/{stem}-{copies}{suffix}"
        return kept


@contextmanager
def _about(key: Key) -> Iterator[None]:
    try:
        yield
    except GridvisionError as error:
        raise SettingError(".".join(key), str(error)) from None


def _can_be_saved(value: Any) -> bool:
    """Whether both TOML and JSON can hold a value."""
    if isinstance(value, dict | list | tuple):
        return all(map(_can_be_saved, value.values() if isinstance(value, dict) else value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, str | int)


def _choose(key: str, name: Any, choices: Mapping[str, Choice]) -> Choice:
    if isinstance(name, str) and canonical(name) in choices:
        return choices[canonical(name)]
    hint = "Name a part of it, as file.py:attribute." if str(name).endswith(".py") else suggest(name, choices)
    raise SettingError(key, f"{brief(name)} is not known. {hint}")


def _helpfully(error: SettingError) -> str:
    """If an unknown key is a setting of something else, say of what."""
    table, _, name = error.key.rpartition(".")
    if not error.problem.startswith("is not a setting here"):
        return error.problem
    if name in Heading.model_fields or name == "extends":
        return f"is not a setting here. Did you mean {name}, above the first table?"
    if name in ("controller", "agent", "fitness"):
        return f"is not a setting here. Did you mean roles.ROLE.{name}?"
    homes: list[tuple[str, str, Mapping[str, type[Settings]]]] = [
        ("world", "world", WORLDS),
        ("evolution", "algorithm", METHODS),
        ("roles.ROLE", "controller", DESIGNS),
    ]
    for home, noun, choices in homes:
        if owners := [owner for owner, settings in choices.items() if name in settings.model_fields]:
            if table.partition(".")[0] != home.partition(".")[0]:
                return f"is not a setting here. Did you mean {home}.{name}?"
            return f"is a setting of the {' or '.join(owners)} {noun} only. Did you mean to use that {noun}?"
    return error.problem
