"""A chart as SVG within a page, where its text is real text and its colours follow the light or the dark theme."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

from viewer.figures.style import COLOURS, FAINT, INK, MUTED, figure_bytes
from viewer.reports.chart_layout import NARROW, stack_panels

# The variable of style.css that takes the place of each colour.
THEMED = {
    INK: "ink",
    "#000000": "ink",
    MUTED: "muted",
    FAINT: "faint",
    "#ffffff": "card",
    COLOURS[0]: "blue",
    COLOURS[6]: "purple",
}


@dataclass(frozen=True)
class Drawing:
    """A chart for a page. `wide` is empty if the chart is narrow already."""

    narrow: Markup
    wide: Markup
    files: dict[str, bytes]  # the chart as it was made, by format


def draw(figure: Figure, name: str, title: str, with_png: bool = False) -> Drawing:
    """`name` must be unique on the page. The figure is left in its narrow layout."""
    files = {"svg": _svg(figure)}
    if with_png:
        figure.set_layout_engine(None)  # it has just been laid out, which is most of the work
        files["png"] = figure_bytes(figure, "png")
        figure.set_layout_engine("constrained")
    as_made = _inline(files["svg"], name, title)
    if figure.get_figwidth() <= NARROW:
        return Drawing(as_made, Markup(), files)
    stack_panels(figure)
    return Drawing(_inline(_svg(figure), f"{name}-narrow", title), as_made, files)


def _svg(figure: Figure) -> bytes:
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        return figure_bytes(figure, "svg")


def _inline(svg: bytes, name: str, title: str) -> Markup:
    """All the charts of a page share its ids, so each chart's are given its name as a prefix."""
    root = ElementTree.fromstring(svg)
    for parent in root.iter():
        parent[:] = [child for child in parent if _local(child.tag) not in ("metadata", "style")]
    for element in root.iter():
        element.tag, element.tail = _local(element.tag), None
        if element.tag == "g":
            element.attrib.pop("id", None)
        element.attrib = {_local(key): _rewritten(_local(key), value, name) for key, value in element.attrib.items()}
    root.attrib |= {"role": "img", "aria-label": title}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _local(name: str) -> str:
    """HTML needs no namespaces."""
    return name.rpartition("}")[2]


def _rewritten(key: str, value: str, name: str) -> str:
    if key == "id":
        return f"{name}-{value}"
    if key in ("href", "clip-path"):
        return value.replace("#", f"#{name}-", 1)
    if key == "style":
        value = re.sub(r"font-family: [^;]*;? ?", "", value)
        value = re.sub(r"#[0-9a-f]{6}", lambda found: _themed(found[0]), value)
    return " ".join(value.split())


def _themed(colour: str) -> str:
    return f"var(--{THEMED[colour]})" if colour in THEMED else colour
