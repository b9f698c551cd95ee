"""The pages' templates, in which every value is escaped."""

import jinja2

from gridvision import __version__


def render(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("viewer", "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template(template).render(version=__version__, **values)
