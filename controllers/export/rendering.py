"""Fill the templates: an agent's source, the program that tests it, and the page on its senses."""

import inspect
import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2

from controllers.export.blueprints import Blueprint
from gridvision import __version__
from gridvision.physics import maths
from gridvision.physics.state import Kind
from gridvision.sight import picture
from gridvision.sight.eye import HEIGHT, WIDTH, new_eye
from gridvision.world import World

# The suffixes of an agent's file and of its test.
LANGUAGES = {"python": (".py", ".py"), "c": (".h", ".c")}

_IN_ASCII = str.maketrans({"≥": ">=", "≤": "<=", "×": "x", "±": " +/- ", "°": ""})
_SURFACES = {
    "ceiling": picture.CEILING,
    "wall": picture.WALL,
    "wall that runs east to west": picture.SHADED_WALL,
    "foe": picture.FOE,
    "floor": picture.FLOOR,
}


class NamedKind(NamedTuple):
    name: str  # of its constant


def render(blueprint: Blueprint, world: World, role: str, language: str, name: str, **facts: Any) -> dict[str, str]:
    """Return each file's text by its name. `facts` are the agent's `origin`, and its test's `steps` and `tag`."""
    channels = sorted({block.channel for block in blueprint.blocks})
    spec = world.spec_of(role)
    names = [*(kind.name for kind in Kind), *(f"KIND_{kind.upper()}" for kind in spec.kinds)]
    all_kinds = [NamedKind(name) for name in names]
    context = {
        **vars(blueprint),
        **blueprint.tables,
        **facts,
        "name": name,
        "version": __version__,
        "world": world,
        "manual": inspect.cleandoc(world.__doc__ or ""),
        "spec": spec,
        "eye": new_eye(spec),
        "retina": any(sense.per_ray for sense in blueprint.senses),
        "all_kinds": all_kinds,
        "own_kinds": all_kinds[len(Kind) :],
        "channels": channels,
        "in_colour": any(channel != picture.Channel.GREY for channel in channels),
        "frame": {"width": WIDTH, "height": HEIGHT, "focal_length": picture.FOCAL_LENGTH},
        "palette": {surface: picture.PALETTE[row].tolist() for surface, row in _SURFACES.items()},
    }
    source, test = LANGUAGES[language]
    templates = {
        name + source: f"{language}/{blueprint.template}{source}",
        "selftest" + test: f"{language}/selftest{test}",
        "SENSES.md": "SENSES.md",
    }
    return {file: _environment(name).get_template(f"{path}.jinja").render(context) for file, path in templates.items()}


@lru_cache(maxsize=4)
def _environment(name: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda path: _template(path, name)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        rows=_rows,
        indented=lambda text: textwrap.indent(textwrap.dedent(text).strip(), "    "),
        renamed=partial(_renamed, name=name),
        in_ascii=lambda text: text.translate(_IN_ASCII),
        python_text=ascii,
        c_text=_c_text,
        markdown_text=_markdown_text,
        engine_source=_engine_source,
    )
    return environment


def _template(path: str, name: str) -> str:
    """Templates spell every C name with `agent_`. It is changed here, before any user's text is in them."""
    return _renamed(files(__package__).joinpath("templates", path).read_text(encoding="utf-8"), name)


def _renamed(text: str, name: str) -> str:
    return re.sub(r"\b(agent|AGENT)_", lambda found: (name if found[1].islower() else name.upper()) + "_", text)


def _rows(values: Iterable[float], indent: int) -> str:
    """Numbers to their last bit, with commas, in indented lines."""
    margin = " " * indent
    text = " ".join(f"{value!r}," for value in values)
    return textwrap.fill(text, 112, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)


def _engine_source(function: str) -> str:
    """The engine's own arithmetic is plain Python, so exported Python is given the very same."""
    source = inspect.getsource(getattr(maths, function)).removeprefix("@inline\n").rstrip()
    return source.replace(" floor(", " math.floor(")


def _c_text(text: str) -> str:
    """A string literal in ASCII. A question mark could begin a trigraph."""
    data = text.encode("utf-8", "backslashreplace")
    return '"' + re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], data).decode() + '"'


def _markdown_text(text: str) -> str:
    """One line, in which nothing is markup."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub(r"[^\w ,/-]|_", lambda found: f"&#{ord(found[0])};", line)
