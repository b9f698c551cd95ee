"""Sphinx builds the README and these pages into a site. The README's lists of pages are its table of contents."""

import json
import posixpath
import re
import shutil
from typing import Any

from sphinx.application import Sphinx

from gridvision.version import __version__

project, release = "gridvision", __version__
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs/*.md"]
myst_heading_anchors = 4
myst_enable_extensions = ["attrs_inline"]
nitpicky = True
html_theme, html_title = "furo", "gridvision"
html_static_path, html_css_files, html_js_files = ["site"], ["site.css"], ["tables.js"]
html_show_copyright = html_show_sourcelink = False

# A search that uses only a page's keywords finds that page first, even if its text puts things in other words.
KEYWORDS = {
    "docs/maps": "level map tilemap load import open use custom own tiled ldtk tmx file",
    "docs/own-world": "game world environment write create make custom own new",
    "docs/commands": "command line cli option flag argument help terminal",
    "docs/studies": "report result chart plot graph html",
}
WEB_PAGE_LINK = re.compile(r"\]\(([\w./-]+\.html)\)")


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    if page == root_doc:
        for group in source[0].split("\n### ")[1:]:
            caption, _, listed = group.partition("\n")
            pages = "\n".join(re.findall(r"\]\((\S+)\.md\)", listed))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def add_keywords(app: Sphinx, page: str, source: list[str]) -> None:
    if page in KEYWORDS:
        source[0] += f"\n```{{eval-rst}}\n.. meta::\n   :keywords: {', '.join(KEYWORDS[page].split())}\n```\n"


def copy_web_pages(app: Sphinx, page: str, source: list[str]) -> None:
    """A linked game needs its whole folder. Sphinx would offer only its first file, as a download."""
    for link in WEB_PAGE_LINK.findall(source[0]):
        folder = posixpath.dirname(posixpath.normpath(posixpath.join(posixpath.dirname(page), link)))
        shutil.copytree(app.srcdir / folder, app.outdir / folder, dirs_exist_ok=True)
    source[0] = WEB_PAGE_LINK.sub(r"\g<0>{.external}", source[0])


def add_ranking(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_js_file(None, body=f"const KEYWORDS = {json.dumps(KEYWORDS)};")
        app.add_js_file("search.js", loading_method="defer")


def add_front_page(app: Sphinx, error: Exception | None) -> None:
    (app.outdir / "index.html").write_bytes((app.outdir / "README.html").read_bytes())


def setup(app: Sphinx) -> None:
    for change in (add_contents, add_keywords, copy_web_pages):
        app.connect("source-read", change)
    app.connect("html-page-context", add_ranking)
    app.connect("build-finished", add_front_page)
