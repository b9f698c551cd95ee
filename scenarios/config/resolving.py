"""From layers of settings to a checked scenario. Every refusal names the file and the key."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, TypeVar

from controllers import DESIGNS
from controllers.programmed.scripted import Scripted
from evolution import Algorithm
from evolution.algorithms import ALGORITHMS
from evolution.algorithms.breeder import OPERATORS
from evolution.algorithms.genetic import GeneticAlgorithm
from evolution.algorithms.protocol import AlgorithmSettings
from evolution.algorithms.tournament import Tournament
from gridvision import Design, RoleWorld
from gridvision.engine.schema import Schema
from gridvision.errors import GridvisionError, SettingError, brief, suggest, within
from gridvision.maps.generated import Generator, is_generated
from gridvision.settings import Settings, canonical, setting
from gridvision.world import BEHAVIOUR_FACTS, World
from gridvision.worlds import WORLDS
from gridvision.worlds.arena.world import ArenaRole
from scenarios.config.defaults import CONTROLLER, default_evolution
from scenarios.config.documents import Table
from scenarios.config.feasibility import check_evolution
from scenarios.config.layers import Key, Layer
from scenarios.config.merging import MergedSettings
from scenarios.config.named_fields import is_parts, read_fields
from scenarios.config.scenario import Role, Scenario
from scenarios.plugins.loading import load_attribute, split_code_name, split_reference
from scenarios.plugins.sources import Source

MAX_SEED = 2**63 - 1

Choice = TypeVar("Choice")
# From an agent or its name, the folder where paths start, a role and its world.
AgentFinder = Callable[[Any, Path, str, World], Layer]


class Heading(Settings):
    """The keys above the first table."""

    name: str = setting("scenario", "The name given to its runs. By default, the file's name.")
    description: str = setting("", "A line for `gridvision list` and reports. It is not inherited through `extends`.")
    seed: int = setting(0, "The random seed of the whole run. By default, one is drawn and saved.", 0, MAX_SEED)


class Sharing(Settings):
    genomes: Literal["shared", "separate"] = setting("shared", "Whether a role's bodies are clones as it evolves.")


def resolve(layers: Iterable[Layer], thorough: bool = True, find_agent: AgentFinder | None = None) -> Scenario:
    """Unless `thorough`, maps are not parsed and users' controllers are not run, until they are needed.

    Without `find_agent`, no role may name an agent.
    """
    merged = MergedSettings(layers)
    try:
        scenario = _Resolver(merged, find_agent).scenario()
        if thorough:
            scenario = _with_every_option(scenario)
            _ = scenario.levels, scenario.controllers
            for name, role in scenario.roles.items():
                if role.fitness and not callable(scenario.plugin(role.fitness)):
                    raise SettingError(f"roles.{name}.fitness", f"{role.fitness} must be a function.")
            check_evolution(scenario)
    except SettingError as error:
        raise GridvisionError(f"{merged.source_of(error.key)}: {error.key}: {_helpfully(error)}") from None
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

    def __init__(self, merged: MergedSettings, find_agent: AgentFinder | None) -> None:
        self.merged, self.find_agent = merged, find_agent
        self.references: dict[str, str] = {}
        self.files: dict[str, Source] = {}

    def scenario(self) -> Scenario:
        top = self.merged.table()
        if unknown := next((key for key in top if key not in Heading.model_fields), None):
            known = [*Heading.model_fields, "extends", "world", "roles", "evolution", "variant"]
            raise SettingError(unknown, f"is not a setting here. {suggest(unknown, known)}")
        heading, world = Heading.read(top, ""), self._world()
        for key in self.merged.values:
            if key[0] == "roles" and key[1] not in (*world.roles, *world.left_out):
                adding = f" Or add it with [world.roles.{key[1]}]." if isinstance(world, RoleWorld) else ""
                hint = suggest(key[1], world.roles) + adding
                raise SettingError(f"roles.{key[1]}", f"is not a role in this world. {hint}")
        takes_defaults = self._takes_defaults()
        if seated := [role for role in world.roles if "agent" in self.merged.table("roles", role)]:
            for role in seated:
                self._put_agent_in(role, world)
            world = self._world()  # with their handicaps
        if takes_defaults:
            self._set_defaults(world)
        algorithm = self._algorithm()
        if any(fact.endswith(BEHAVIOUR_FACTS) for facts in algorithm.needs.values() for fact in facts):
            world = world.model_copy(update={"behaviour": True})
        return Scenario(
            name=heading.name,
            description=heading.description,
            seed=heading.seed if "seed" in top else None,
            world=world,
            roles={role: self._role(role, world) for role in world.roles},
            evolution=algorithm,
            files=self.files,
            references=self.references,
            is_preset="name" in top and self.merged.layers[("name",)].is_preset,
        )

    def _takes_defaults(self) -> bool:
        """Whether a world stands for the scenario, or it is a user's and nothing says who plays it or how."""
        if self.merged.layers["world", "kind"].is_bare_world:
            return True
        players = {"controller", "agent", *Scripted.model_fields}
        return (
            "world" in self.references
            and not any(key[0] == "roles" and key[2] in players for key in self.merged.values)
            and self.merged.table("evolution").keys() <= AlgorithmSettings.model_fields.keys()
        )

    def _set_defaults(self, world: World) -> None:
        """The default algorithm stands back for another that is named, or that a key or a controller calls for."""
        for role in world.roles:
            self.merged.set_default(("roles", role, "controller"), CONTROLLER)
        defaults, given = default_evolution(world), self.merged.table("evolution")
        usual = ALGORITHMS[defaults["algorithm"]]
        is_usual = canonical(str(given.pop("algorithm", usual.algorithm))) == usual.algorithm
        is_ruled_out = given.keys() & (Tournament.model_fields.keys() - usual.model_fields.keys())
        if is_usual and not is_ruled_out and self._genome_kinds(world) <= {*usual.genome_kinds}:
            for key, value in defaults.items():
                self.merged.set_default(("evolution", key), value)

    def _genome_kinds(self, world: World) -> set[str]:
        """Of the roles that evolve."""
        roles = {role: self._role(role, world) for role in world.roles}
        cast = Scenario(
            name="",
            description="",
            seed=None,
            world=world,
            roles=roles,
            evolution=Tournament.read({}, ""),
            files=self.files,
        )
        return {genome.kind for role in cast.evolving if (genome := cast.controllers[role].genome)}

    def _world(self) -> World:
        table = self.merged.nested("world")
        if "kind" not in table:
            raise SettingError("world.kind", 'is missing. Begin the file with a preset, such as extends = "arena".')
        world = self._extension(("world", "kind"), table.pop("kind"), WORLDS, World).read(table, "world")
        key, layer = ("world", "map"), Layer({}, "", carried={})
        if "world" in self.references:
            Schema(world)
            own = self.files[self.references["world"].rpartition(":")[0]]
            layer = Layer({}, "", Path(own.origin).parent)  # where the class's own default is found
        layer = self.merged.layers[key] if key in self.merged.values else layer
        names = tuple(self._keep_map(key, layer, name) for name in world.map_names)
        return world.model_copy(update={"map": names[0] if isinstance(world.map, str) else names})

    def _keep_map(self, key: Key, layer: Layer, name: str) -> str:
        if parts := split_reference(name):
            return f"{self._keep('code', key, layer.fetch_code, parts[0])}:{parts[1]}"
        if name.strip().lower().endswith(".py"):
            raise SettingError(".".join(key), f"{brief(name)} is Python. Name its generator, as file.py:function.")
        if not is_generated(name):
            return self._keep("maps", key, layer.fetch_map, name)
        with within(".".join(key)):
            return str(Generator.named(name))

    def _extension(self, key: Key, name: Any, choices: Mapping[str, type[Choice]], base: type[Choice]) -> type[Choice]:
        """The class of a world or an algorithm: one of ours, or the user's own."""
        if not split_reference(name):
            return _choose(".".join(key), name, choices)
        self.references[key[0]] = reference = self._keep_code(key, name)
        found = self._load(reference)
        if not (isinstance(found, type) and issubclass(found, base)):
            package = base.__module__.partition(".")[0]
            raise SettingError(".".join(key), f"{name} must be a class that extends {package}.{base.__name__}.")
        return found

    def _role(self, role: str, world: World) -> Role:
        path = ("roles", role)
        controller, kind = self._controller(role)
        notation = kind.notation if kind else None
        if notation:
            self.merged.drop_rewritten(role, notation.key, notation.size_option)
        table, changes = self.merged.table(*path), self.merged.below(*path)
        _, fitness, genes = (table.pop(key, None) for key in ("controller", "fitness", "genes"))
        separate = self._is_separate(role, controller, table)
        if not (genes is None or (isinstance(genes, list) and all(type(gene) in (int, float) for gene in genes))):
            raise SettingError(f"roles.{role}.genes", "must be a list of numbers.")
        for key in [key for key in changes if not notation or key[0] != notation.key]:
            if not (kind and key[0] in kind.model_fields):
                raise SettingError(".".join((*path, *key)), f"is not a field of the controller {brief(controller)}.")
            inner = table
            for part in key[:-1]:
                if not isinstance(inner := inner.setdefault(part, {}), dict):
                    raise SettingError(".".join((*path, *key)), f"{part} is not a table.")
            inner[key[-1]] = changes.pop(key)
        parts = table.pop(notation.key, None) if notation else None
        if kind and notation and (parts is not None or changes):
            design = kind.read(table, f"roles.{role}")
            with within(f"roles.{role}"):
                table, genes = read_fields(notation(design, world.spec_of(role), role), parts, genes, changes, table)
        elif kind and controller in DESIGNS:
            table = kind.read(table, f"roles.{role}").model_dump()
        return Role(
            controller=controller,
            options=table,
            genes=None if genes is None else tuple(genes),
            fitness=None if fitness is None else self._keep_code((*path, "fitness"), fitness),
            separate=separate,
        )

    def _is_separate(self, role: str, controller: str, table: Table) -> bool:
        """Take `genomes` out of a role's table, unless it is a setting of a user's controller."""
        if "genomes" not in table:
            return False
        if controller not in DESIGNS and "genomes" in getattr(self._load(controller), "model_fields", ()):
            return False
        return Sharing.read({"genomes": table.pop("genomes")}, f"roles.{role}").genomes == "separate"

    def _controller(self, role: str) -> tuple[str, type[Design] | None]:
        """Its name, and its design. A user's is loaded only if the role may have named fields to read."""
        key, table = ("roles", role, "controller"), self.merged.table("roles", role)
        name = table.get("controller", "scripted")
        if not split_reference(name):
            return canonical(str(name)), _choose(".".join(key), name, DESIGNS)
        reference = self._keep_code(key, name)
        found = self._load(reference) if self.merged.below(*key[:2]) or any(map(is_parts, table.values())) else None
        return reference, found if isinstance(found, type) and issubclass(found, Design) else None

    def _put_agent_in(self, role: str, world: World) -> None:
        """What is set beside the agent, or over it, changes it: its named fields, and its handicap."""
        key = ("roles", role, "agent")
        name, layer = self.merged.values.pop(key), self.merged.layers[key]
        if not (layer.carried is None and self.find_agent):
            raise SettingError(".".join(key), "must name an agent, and only a scenario file may do so.")
        if extra := self.merged.table("roles", role).keys() - {"fitness", "genomes"}:
            raise SettingError(f"roles.{role}.{min(extra)}", "cannot be set beside an agent, which has its own.")
        changes = {("roles", role, *path): value for path, value in self.merged.below("roles", role).items()}
        handicap = ("world", "roles", role, "handicap")
        if handicap in self.merged.values and self.merged.ranks[handicap] >= self.merged.ranks[key]:
            changes[handicap] = self.merged.values[handicap]
        if code := split_code_name(name):  # it runs only if this layer may ask that, and the table names its role
            controller = f"{code[0]}:{code[1].partition('/')[0]}".removesuffix(":")
            self.merged.add(replace(layer, table={"roles": {role: {"controller": controller}}}))
            return
        with within(".".join(key)):
            self.merged.add(self.find_agent(name, layer.folder, role, world))
        self.merged.values |= changes
        self.merged.ranks |= dict.fromkeys(changes, max(self.merged.ranks.values()))

    def _algorithm(self) -> Algorithm:
        table = self.merged.table("evolution")
        kind = self._extension(("evolution", "algorithm"), table.pop("algorithm", "tournament"), ALGORITHMS, Algorithm)
        algorithm = kind.read(table, "evolution")
        keys = OPERATORS if isinstance(algorithm, GeneticAlgorithm) else ()
        return algorithm.model_copy(update={key: self._operator(key, getattr(algorithm, key)) for key in keys})

    def _load(self, reference: str) -> Any:
        file, _, attribute = reference.rpartition(":")
        return load_attribute(self.files[file], attribute)

    def _operator(self, key: str, value: str | Table) -> str | Table:
        if isinstance(value, dict):
            name = self._operator(key, str(value.get("name", "")))
            if name in OPERATORS[key]:
                raise SettingError(f"evolution.{key}", f'{name} takes no arguments. Write {key} = "{name}".')
            if odd := [argument for argument in value if not _can_be_saved(value[argument])]:
                raise SettingError(f"evolution.{key}", f"{odd[0]} must be made of finite numbers, text, true or false.")
            return value | {"name": name}
        if split_reference(value):
            return self._keep_code(("evolution", key), value)
        if deap := re.fullmatch(r"deap\.tools[.:](\w+)", value.strip()):
            return f"deap.tools:{deap[1]}"
        return _choose(f"evolution.{key}", value, {name: name for name in OPERATORS[key]})

    def _keep_code(self, key: Key, reference: Any) -> str:
        parts = split_reference(reference)
        if parts is None:
            raise SettingError(".".join(key), f"must be file.py:attribute, but is {brief(reference)}.")
        return f"{self._keep('code', key, self.merged.layers[key].fetch_code, parts[0])}:{parts[1]}"

    def _keep(self, folder: str, key: Key, fetch: Callable[[str], Source], name: str) -> str:
        with within(".".join(key)):
            source = fetch(name)
        given = PureWindowsPath(name)
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", given.stem)[:60].lower() or "file"
        suffix = given.suffix.lower() if re.fullmatch(r"\.(map|xp|py)", given.suffix.lower()) else ".txt"
        kept, copies = f"{folder}/{stem}{suffix}", 1
        while not self.files.setdefault(kept, source).is_like(source):
            copies += 1
            kept = f"{folder}/{stem}-{copies}{suffix}"
        return kept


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
    if name in ("controller", "agent", "fitness", "genomes"):
        return f"is not a setting here. Did you mean roles.ROLE.{name}?"
    if table.startswith("roles.") and name in ArenaRole.model_fields:
        return f"is not a setting of its controller. Did you mean world.{table}.{name}?"
    if table.startswith("world.roles."):
        return error.problem
    homes: list[tuple[str, str, Mapping[str, type[Settings]]]] = [
        ("world", "world", WORLDS),
        ("evolution", "algorithm", ALGORITHMS),
        ("roles.ROLE", "controller", DESIGNS),
    ]
    for home, noun, choices in homes:
        if owners := [owner for owner, settings in choices.items() if name in settings.model_fields]:
            if table.partition(".")[0] != home.partition(".")[0]:
                return f"is not a setting here. Did you mean {home}.{name}?"
            return f"is a setting of the {' or '.join(owners)} {noun} only. Did you mean to use that {noun}?"
    return error.problem
