"""The pages' templates, in which every value is escaped."""

import re

import jinja2
from markupsafe import Markup, escape

from gridvision import __version__
from viewer.reports.labels import RIGHT_TO_LEFT

_DIRECTION_CONTROLS = re.compile("[\u061c\u200f\u202a-\u202e\u2066-\u2069]")


def render(template: str, **values: object) -> str:
    """Where markup is not allowed, as in an attribute or the title, a template must give a value through `| e`."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("viewer", "reports"),
        autoescape=True,
        finalize=_isolated,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template(template).render(version=__version__, **values)


def _isolated(value: object) -> object:
    """Keep right-to-left words from changing the order of the text around them."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return Markup(RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(_DIRECTION_CONTROLS.sub("", value)))))
