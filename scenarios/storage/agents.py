"""An agent: one role's controller and genes, with the scenario that it came from. And its file."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from gridvision import Controller, Design, GridvisionError, Notation
from gridvision.errors import SettingError, brief, suggest, within
from gridvision.files import write_text
from gridvision.roles import handicap_of
from gridvision.settings import Settings, setting, worded
from gridvision.world import World
from gridvision.worlds import WORLDS
from scenarios.config.arguments import checked
from scenarios.config.documents import Table, read_versioned, to_json
from scenarios.config.layers import Layer, layer_of, overriding, with_its_bases
from scenarios.config.named_fields import fields_as_toml
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Scenario
from scenarios.plugins.provenance import files_of_agent
from scenarios.plugins.read_records import record_of
from scenarios.plugins.sources import unbundled

FORMAT = 1

log = logging.getLogger("gridvision")


@dataclass(frozen=True, eq=False)
class Agent:
    """A player that can be scored, watched, saved and exported. Get one with `load_agent`."""

    scenario: Scenario  # in which `role` has this agent's genes
    role: str
    generation: int | None = None

    @classmethod
    @checked
    def of(cls, scenario: Scenario, role: str, genes: object = (), generation: int | None = None) -> "Agent":
        """Make an agent for one of a scenario's roles, from genes or from a controller that needs none.

        If the role's own controller needs none, give neither.
        """
        if role not in scenario.roles:
            raise GridvisionError(f"{scenario.name} has no role {brief(role)}. {suggest(role, scenario.roles)}")
        if isinstance(genes, Controller | Design):
            player = overriding({f"roles.{role}.controller": genes}, "genes")
            scenario, genes = resolve([layer_of(scenario), player]), ()
        if (genome := scenario.controllers[role].genome) is None:
            if len(_flat(genes)):
                raise GridvisionError(f"{scenario.name} has no role {brief(role)} that takes genes.")
            return cls(scenario, role, generation)
        fixed = replace(scenario.roles[role], genes=tuple(genome.check(_flat(genes)).tolist()))
        return cls(replace(scenario, roles={**scenario.roles, role: fixed}), role, generation)

    def __repr__(self) -> str:
        generation = "" if self.generation is None else f"@{self.generation}"
        return f"<Agent {self.scenario.name}/{self.role}{generation}>"

    @property
    def controller(self) -> Controller:
        """The controller that its genes belong to."""
        return self.scenario.controllers[self.role]

    @property
    def genes(self) -> np.ndarray:
        """The genome, which is empty for a programmed player."""
        genome = self.controller.genome
        return np.array(self.scenario.roles[self.role].genes or (), genome.dtype if genome else np.float64)

    @property
    def notation(self) -> Notation | None:
        """How its genes are written as named fields, if its design says."""
        return self.scenario.match.notation(self.role)

    @property
    def handicap(self) -> float:
        """How much it is weakened, from 0 to 1. It takes this to any role that it plays."""
        return handicap_of(self.scenario.world, self.role) or 0.0

    def layer(self, role: str, world: World, keeps_handicap: bool = False) -> Layer:
        """The settings that make this agent play a role of a world.

        Its handicap replaces the role's. If it has none, the role loses its own too, unless it `keeps_handicap`.
        """
        table: Table = {"roles": {role: replace(self.scenario.roles[self.role], fitness=None, separate=False).table()}}
        label, present = f"the agent {self.scenario.name}/{self.role}", handicap_of(world, role)
        if present is None and self.handicap:
            log.warning("The %s world has no handicap, so %s plays at full strength.", world.kind, label)
        elif self.handicap or (present and not keeps_handicap):
            table["world"] = {"roles": {role: {"handicap": self.handicap}}}
        return Layer(table, label, carried=self.scenario.files)

    @checked
    def save(self, path: str | Path) -> None:
        """Save it as one self-contained file: editable named fields if the path ends in .toml, or else JSON."""
        path = Path(path)
        write_text(path, self.as_toml() if path.suffix.lower() == ".toml" else self.as_json())

    def as_json(self) -> str:
        return to_json(self._table())

    def as_toml(self) -> str:
        """The text of an agent file to edit by hand, with what a person would change at the top."""
        head, notation, fields = self._table(), self.notation, ""
        tail: Table = {key: head.pop(key) for key in ("scenario", "files", "reads") if key in head}
        head.pop("generation", None)  # once edited, it is no generation's champion
        if notation:
            del head["genes"]
            head["options"] = {key: value for key, value in head["options"].items() if key != notation.size_option}
            fields = fields_as_toml(notation, notation.fields(self.genes)) + "\n"
        top = tomli_w.dumps({key: value for key, value in head.items() if value})
        return f"{top}\n{fields}# The game that it was made for.\n{tomli_w.dumps(tail, multiline_strings=True)}"

    def _table(self) -> Table:
        role, settings = self.scenario.roles[self.role], self.scenario.table()
        settings["roles"][self.role].pop("genes", None)
        generation = {} if self.generation is None else {"generation": self.generation}
        return {
            "format": FORMAT,
            "role": self.role,
            "controller": role.controller,
            "options": role.options,
            **generation,
            "genes": list(role.genes or ()),
            "world_version": self.scenario.world.version,
            "scenario": settings,
            "files": unbundled(self.scenario.files),
            **({"reads": reads} if (reads := record_of(self.scenario.files)) else {}),
        }


def _flat(genes: Any) -> Any:
    try:
        return np.ravel(genes)
    except ValueError:  # rows of unequal lengths, which the genome refuses in its own words
        return genes


class AgentFile(Settings):
    """The keys of an agent file."""

    format: int = setting(FORMAT, "The version of this layout.")
    role: str = setting(..., "The role that it was made for.")
    controller: str = setting(..., "A built-in controller, or file.py:attribute.")
    options: Table = worded({}, "The controller's own settings.", "a table")
    generation: int = setting(0, "The generation whose champion it was.", 0, 10**9)
    genes: list[int | float] = worded([], "Its genes.", "a list of numbers")
    rule: Any = setting(None, "In place of genes: action rules as named fields.")
    instruction: Any = setting(None, "In place of genes: a cyclic program as named fields.")
    unit: Any = setting(None, "In place of genes: a network as named weights.")
    world_version: int = setting(0, "The version of the world's rules when it was made.", 0, 10**9)
    scenario: str | Table = worded("", "The settings it evolved under, or a preset or file.", "text or a table")
    files: dict[str, str] = worded({}, "The text of the maps and Python files that are named.", "a table of texts")
    reads: Table = worded({}, "The name and digest of each other file that the Python has read.", "a table")


_REQUIRED = {"role", "controller"}
_OWN_KEYS = AgentFile.model_fields.keys() - {"rule", "instruction", "unit"}


def read_agent(path: Path, home: Scenario | None = None) -> Agent:
    """Read an agent's file, without running its controller. One that names no scenario may have a role of `home`."""
    table = read_versioned(path, FORMAT)
    # As in a role's table, the controller's settings and its named fields may stand beside it.
    loose = {key: value for key, value in table.items() if key not in _OWN_KEYS} if table.keys() >= _REQUIRED else {}
    with within(path, file=True):
        file = AgentFile.read({key: value for key, value in table.items() if key not in loose}, "")
        if twice := [key for key in loose if file.options.get(key, loose[key]) != loose[key]]:
            raise SettingError(twice[0], "is also under options, with another value. Keep one of the two.")
    role, worlds = file.role.strip().lower(), {role: kind for kind, world in WORLDS.items() for role in world.roles}
    at_home = [layer_of(home)] if home and role in home.roles and not file.scenario else []
    if not (file.scenario or at_home or role in worlds):  # a file written by hand may leave out a built-in world
        hint = suggest(role, home.roles) if home else f"{suggest(role, worlds)} For a world of your own, give --in."
        raise GridvisionError(f"{path}: role: {brief(file.role)} is not known. {hint}")
    carried = files_of_agent(path, file.files, file.reads) or None
    settings = file.scenario if isinstance(file.scenario, dict) else {"extends": file.scenario or worlds.get(role)}
    own = {**file.options, **loose, "controller": file.controller} | ({"genes": file.genes} if file.genes else {})
    layers = at_home or with_its_bases(Layer(settings, str(path), path.parent, carried))
    layers.append(Layer({"roles": {role: own}}, str(path), path.parent, carried))
    try:
        scenario = resolve(layers, thorough=False)
    except GridvisionError as error:  # in this file, the role's keys stand at the top
        message = str(error).replace(f"{path}: roles.{role}.", f"{path}: ", 1)
        for key in loose:
            if (near := suggest(key, _OWN_KEYS)).startswith("Did you mean"):
                message = re.sub(
                    rf"(: {re.escape(key)}: is not a setting here\.) (?!Did you).*", rf"\1 {near}", message
                )
        raise GridvisionError(message.replace(f"roles.{role}: is not", f"role: {brief(file.role)} is not")) from None
    agent = Agent(scenario, role, file.generation if "generation" in table else None)
    agent.scenario.world.warn_of_version(file.world_version, str(path))
    return agent


def open_agent(path: Path, home: Scenario | None = None) -> Agent:
    """Read an agent's file, and refuse one that could not play. This runs its Python, if that is trusted."""
    agent = read_agent(path, home)
    try:
        genome, _ = agent.controller.genome, agent.scenario.levels
    except SettingError as error:
        raise GridvisionError(f"{path}: {error.key.removeprefix(f'roles.{agent.role}.')}: {error.problem}") from None
    if genome and agent.role in agent.scenario.evolving:
        raise GridvisionError(f"{path}: genes: there are none, but the controller takes {genome}.")
    return agent
