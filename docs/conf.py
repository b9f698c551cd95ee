"""Sphinx builds the README and these pages into a site. The README's lists of pages are its table of contents."""

import re

from sphinx.application import Sphinx

from gridvision.version import __version__

project, release = "gridvision", __version__
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs/*.md"]
myst_heading_anchors = 4
nitpicky = True
html_theme, html_title = "furo", "gridvision"
html_show_copyright = html_show_sourcelink = False


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    if page == root_doc:
        for group in source[0].split("\n### ")[1:]:
            caption, _, listed = group.partition("\n")
            pages = "\n".join(re.findall(r"\]\((\S+)\.md\)", listed))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def add_front_page(app: Sphinx, error: Exception | None) -> None:
    (app.outdir / "index.html").write_bytes((app.outdir / "README.html").read_bytes())


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_front_page)
