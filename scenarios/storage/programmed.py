"""A user's own programmed player as an agent: `file.py:attribute`, `file.py:attribute/ROLE`, or the object."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gridvision import Controller, Design, GridvisionError, World
from gridvision.errors import SettingError, brief, suggest
from gridvision.files import locate
from scenarios.config.layers import Layer, layer_of, layer_of_world, layers_of, overriding
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Scenario
from scenarios.plugins.capture import globals_of
from scenarios.plugins.loading import load_attribute, load_module, split_code_name, worlds_among
from scenarios.storage.agents import Agent

ARENA = "arena"  # where a player goes that has no world of its own

log = logging.getLogger("gridvision")


@dataclass(frozen=True, eq=False, repr=False)
class ProgrammedAgent(Agent):
    """Unless its name gave it a role, it was put in the first, and as an opponent it takes every foe's."""

    name: str = ""
    has_own_role: bool = False


def named_player(name: str | Path, folder: Path, home: Scenario | None) -> Agent:
    """It plays in `home`, or else in the world that its file defines."""
    file, part = split_code_name(name) or (name, "")
    path, (attribute, _, role) = locate(file, folder), part.partition("/")
    label = f"{path}:{attribute}"
    source = Layer({}, label, path.parent, asked=True).fetch_code(path.name)
    names = vars(load_module(source))
    if not attribute:
        players = [f"{path}:{key}" for key, each in names.items() if isinstance(each, Controller) and not each.genome]
        cure = f"Name a player in it: {' or '.join(players)}." if players else "Evolve it, and name the run."
        raise GridvisionError(f"{path}: is a Python file, not an agent. {cure}")
    if not _is_player(load_attribute(source, attribute)):
        raise GridvisionError(f"{label}: is not an agent. A programmed player is a gridvision.Controller(act).")
    world = _only_world(names, label, home)
    base = [layer_of(home)] if home else layers_of(f"{path}:{world}" if world else ARENA)
    return _seated(base, f"{path.absolute()}:{attribute}", label, attribute, role)


def given_player(player: Controller | Design, home: Scenario | None) -> Agent:
    """The same for an object, whose world is the one in its module or script."""
    names = globals_of(player if isinstance(player, Controller) else type(player))
    label = next((key for key, each in names.items() if each is player), "the controller")
    world = _only_world(names, label, home)
    base = [layer_of(home)] if home else [layer_of_world(names[world])] if world else layers_of(ARENA)
    return _seated(base, player, label, label)


def role_in_name(world: World, attribute: str, role: str = "") -> str | None:
    """The role after the slash, or else the one that is a part of the attribute, as in `programmed_cat`."""
    if role and not world.role_named(role):
        raise GridvisionError(f"the {world.kind} world has no role {brief(role)}. {suggest(role, world.roles)}")
    found = [each for each in world.roles if f"_{each}_" in f"_{attribute.lower()}_"]
    return world.role_named(role) if role else found[0] if len(found) == 1 else None


def _is_player(found: object) -> bool:
    return isinstance(found, Controller | Design) or (isinstance(found, type) and issubclass(found, Design))


def _only_world(names: dict[str, object], label: str, home: Scenario | None) -> str | None:
    worlds = [] if home else [*worlds_among(names)]
    if len(worlds) > 1:
        raise GridvisionError(f"{label}: has several worlds beside it, {' and '.join(worlds)}. Name one with --in.")
    if not (home or worlds):
        log.info("%s has no world beside it, so it plays in the arena. Name another game with --in.", label)
    return worlds[0] if worlds else None


def _seated(base: Sequence[Layer], player: object, label: str, attribute: str, role: str = "") -> Agent:
    world = resolve(base, thorough=False).world
    own = role_in_name(world, attribute, role)
    role = own or world.roles[0]
    scenario = resolve([*base, overriding({f"roles.{role}.controller": player}, label)], thorough=False)
    try:
        genome = scenario.controllers[role].genome
    except SettingError as error:
        raise GridvisionError(f"{label}: {error}") from None
    if genome:
        raise GridvisionError(f"{label}: takes {genome}, so it is not an agent yet. Evolve it, and name the run.")
    return ProgrammedAgent(scenario, role, name=label, has_own_role=own is not None)
