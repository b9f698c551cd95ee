"""Put an export's files together: the agent with its kit, the program that tests it, and the page on its senses."""

import inspect
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any

import jinja2

from controllers import tracking
from controllers.export import interface, sense_fields
from controllers.export.blueprints import Block, Blueprint, kind_constants
from controllers.export.kit import bodies, driving, fair_play, level, picture, sensing
from controllers.export.kit.constants import kit_constants, motion_module, shared_kit
from controllers.export.languages import Language
from controllers.export.sense_fields import SenseField
from controllers.export.translation.definitions import Noted, Record
from controllers.export.translation.reading import Program
from gridvision import __version__, places
from gridvision.errors import GridvisionError
from gridvision.physics.state import MOVES, N_KINDS
from gridvision.roles import RoleWorld
from gridvision.sight.eye import HEIGHT, WIDTH, new_eye
from gridvision.sight.picture import FOCAL_LENGTH, Channel
from gridvision.spec import Spec
from gridvision.world import World

PAGE = "SENSES.md"
KIT_HEADING = "The kit: from a level to the agent's senses, and from its action to its motion."
DRIVE_DOC = "Play a frame of a body that the game moves, and has at (x, y). The result lasts until the next call."


class AgentGroup:
    """The agents of one export, which share their logic and their kit. A lone one has no `members`."""

    def __init__(self, blueprints: Sequence[Blueprint], members: Sequence[str] = ()) -> None:
        self.blueprints, self.members = blueprints, members
        self.senses: list[SenseField] = [
            each for each in sense_fields.BUILT_IN if any(each in one.senses for one in blueprints)
        ]
        self.blocks: list[Block] = list(dict.fromkeys(block for each in blueprints for block in each.blocks))
        self.kinds = sorted({int(kind) for each in blueprints for kind in each.kinds})
        self.has_rays = sense_fields.KINDS in self.senses
        self.in_colour = any(block.channel != Channel.GREY for block in self.blocks)
        tiers = [member for member in members if member.startswith("TIER")] or members[:1]
        self.default_member = tiers[(len(tiers) - 1) // 2] if members else ""  # the middle tier, or the first style


class Export:
    """A group of agents in one language. Making one refuses a name that the language could not take."""

    def __init__(
        self, group: AgentGroup, worlds: Sequence[World], role: str, language: type[Language], name: str
    ) -> None:
        """`worlds` has each agent's own."""
        self.group, self.world, self.role, self.name = group, worlds[0], role, name
        self.spec = spec = self.world.spec_of(role)
        kit = shared_kit([kit_constants(world, role) for world in worlds], group.has_rays)
        heard = spec.heard if group.has_rays else ()  # which the kit supplies
        built_in = [*(each.name for each in sense_fields.BUILT_IN), "picture"]
        own_senses = language.own_fields(spec.senses, built_in, name)
        self.own_senses = {sense: field for sense, field in own_senses.items() if sense not in heard}
        self.own_actions = language.own_fields(spec.own_actions, MOVES, name)
        # In the order of the fields, in which those of hearing come before the world's others.
        own = sorted(sense_fields.own([*own_senses.values()]), key=lambda each: each.name not in heard)
        self.senses = [*group.senses, *own]
        names = {"OWN_SENSES": self.own_senses, "OWN_ACTIONS": self.own_actions}
        given = _given(group, spec) | {key: fields.values() for key, fields in names.items()} | {"HEARS": heard}
        self.program = Program({**given, **kit, **group.blueprints[0].given})
        self.language = language(self.program, name)
        self._add_logic()
        self._logic = self.program.section()
        self._add_kit()
        self._kit = self.program.section()
        for clash in self.language.clashes():
            if clash == language.stem(name):
                raise GridvisionError(
                    f"--name: {name} is taken by {language.title}, the kit or the test. Choose another."
                )
            raise GridvisionError(f"two of the world's kinds are both {clash} in {language.title}. Rename one.")

    @property
    def templates(self) -> dict[str, str]:
        """Each file's template by its name: the agent, the page, the test, and any others."""
        stem = self.language.stem(self.name)
        source, *others = (
            (file.format(stem), self.language.renamed(text)) for file, text in self.language.templates.items()
        )
        return dict([source, (PAGE, files(__package__).joinpath(f"{PAGE}.jinja").read_text("utf-8")), *others])

    @property
    def naming(self) -> str:
        """How a game chooses among a roster's members, in words."""
        language, default = self.language, self.language.spell(self.group.default_member)
        names = ", ".join(map(language.spell, self.group.members))
        example = language.naming.format(stem=language.stem(self.name), member=default)
        words = f"The roster's members are {names}. Name one for each body, as in `{example}`."
        return words + f" If you name none, you get {default}." * language.defaults_member

    def render(self, origin: str, steps: int, tag: str) -> dict[str, str]:
        """Return each file's text by its name. `steps` and `tag` are those of the test's vectors."""
        group, language, first = self.group, self.language, self.group.blueprints[0]
        actions = self.program.definitions["Action"]
        assert isinstance(actions, Record)
        context = {
            **vars(group),
            **vars(self),
            "title": f"A roster of {len(group.members)} agents" if group.members else first.title,
            "version": __version__,
            "origin": language.text(origin),
            "origin_in_markdown": _markdown_text(origin),
            "steps": steps,
            "tag": tag,
            "stem": language.stem(self.name),
            "members": [language.spell(member) for member in group.members],
            "naming": self.naming,
            "logic": language.write(self._logic),
            "kit": language.write(self._kit),
            "kit_heading": KIT_HEADING,
            "drive_doc": DRIVE_DOC,
            "own_code": language.renamed(inspect.cleandoc("\n" + first.own_code.get(language.key, ""))),
            "actions": actions.fields,
            "each_action": partial(language.each, actions.fields),
            "each_ray_sense": partial(language.each, [sense.name for sense in group.senses if sense.per_ray]),
            "retina": group.has_rays,
            "n_kinds": self.spec.n_kinds,
            "pixels": "red, green and blue" if group.in_colour else "grey",
            "given": self.program.given,
            "defined": self.program.definitions,
            "manual": _without_html(inspect.cleandoc(self.world.__doc__ or "")),
            "settings": _settings(self.world, self.role, self.program.given["TIERED"]),
            "focal_length": FOCAL_LENGTH,
            "echo": fair_play.ECHO,
        }
        return {file: _compiled(text).render(context) for file, text in self.templates.items()}

    def _add_logic(self) -> None:
        group, program, first = self.group, self.program, self.group.blueprints[0]
        program.publish(interface)
        program.enumerate(kind_constants(self.spec)[N_KINDS:], N_KINDS, "The world's own kinds.")
        program.need(first.logic, "Brain", "Memory")
        if first.own_code:
            program.publish(first.logic)
        else:
            program.need(first.logic, "decide")
        if group.members:
            program.enumerate(group.members, 0, "The members of the roster.")
            brains = [each.brain for each in group.blueprints]
            owners = [brains.index(brain) for brain in brains]  # the first member that has each one's
            distinct = sorted(set(owners))
            noted = [Noted(brains[owner], group.members[owner]) for owner in distinct]
            program.tabulate(first.logic, "BRAINS", "list[Brain]", noted, "What evolved. Members may share a brain.")
            program.tabulate(first.logic, "BRAIN_OF", "list[int]", [*map(distinct.index, owners)], "For each member.")
        else:
            program.tabulate(first.logic, "EVOLVED", "Brain", first.brain, "What evolved.")

    def _add_kit(self) -> None:
        eyes = [sensing] * self.group.has_rays + [picture] * bool(self.group.blocks)
        for module in (level, *eyes, bodies, fair_play, motion_module(self.spec), driving):
            self.program.publish(module)
        self.program.need(driving, "begin_frame", "obey", "end_frame")


def _given(group: AgentGroup, spec: Spec) -> dict[str, Any]:
    """The constants of the `interface`, and of the modules that any controller may use."""
    eye = new_eye(spec)
    return {
        "HAS_RAYS": group.has_rays,
        "HAS_PICTURE": bool(group.blocks),
        "FEELS_SPEED": sense_fields.VELOCITY[0] in group.senses,
        "FEELS_WEAPON": sense_fields.WEAPON_READY in group.senses,
        "KNOWS_GOAL": sense_fields.GOAL[0] in group.senses,
        "KNOWS_HEADING": sense_fields.HEADING in group.senses,
        "KNOWS_PLACE": sense_fields.PLACE[0] in group.senses,
        "FEELS_MOVES": sense_fields.MOVED[0] in group.senses,
        "IS_RANDOM": sense_fields.RANDOM[0] in group.senses,
        "ARMED": spec.armed,
        "FIELD_OF_VIEW": spec.field_of_view,
        "NOISE": spec.noise,
        "RING": spec.ring,
        "OCTAGON": spec.octagon,
        "OWN_KINDS": len(spec.kinds),
        "KIND_COUNT": spec.n_kinds,
        "RAYS": spec.n_rays,
        "SIGHT": spec.radius,
        "SPACING": eye.spacing,
        "INTERVAL": spec.interval,
        "MAX_TURN": spec.max_turn,
        "BRISK": spec.speed,
        "ANGLES": list(spec.angles),
        "RAY_X": eye.ray_x[: spec.n_rays].tolist(),
        "RAY_Y": eye.ray_y[: spec.n_rays].tolist(),
        "WIDTH": WIDTH,
        "HEIGHT": HEIGHT,
        "BYTES_PER_PIXEL": 3 if group.in_colour else 1,
        "FOE_MEMORY": tracking.MEMORY,
        "KEPT_CELLS": places.PATH,
        "MAX_FRIENDS": len(eye.friends),
    }


def _settings(world: World, role: str, tiered: bool) -> list[tuple[str, Any, str]]:
    """The key, the value and the meaning of each number or choice of the world, as the role has it."""
    tables = [world, *([world.settings_of(role)] if isinstance(world, RoleWorld) else [])]
    rows = {
        key: (key, _in_cell(str(value)), _in_cell(type(table).model_fields[key].description or ""))
        for table in tables
        for key, value in table
        if isinstance(value, int | float) or key == "collisions"
    }
    told_elsewhere = ("reaction", "spread", "refractory", "handicap") if tiered else ()
    return [row for key, row in rows.items() if key not in ("behaviour", *told_elsewhere)]


@lru_cache(maxsize=16)
def _compiled(template: str) -> jinja2.Template:
    options: Mapping[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    return jinja2.Template(template, undefined=jinja2.StrictUndefined, **options)


def _without_html(markdown: str) -> str:
    """A world's own words keep their emphasis and their code, but can bring in no tag, link or picture."""
    return re.sub(r"<(?=[A-Za-z/!?])|\](?=[(:])", lambda found: f"&#{ord(found[0])};", markdown)


def _in_cell(markdown: str) -> str:
    return " ".join(_without_html(markdown).replace("|", "&#124;").split())


def _markdown_text(text: str) -> str:
    """One line, in which nothing is markup."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub(r"[^\w ,/-]|_", lambda found: f"&#{ord(found[0])};", line)
