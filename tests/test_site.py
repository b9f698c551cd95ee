"""The site that `make docs` builds, in Chromium. These are skipped unless the extra `docs` is installed."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.chromium import faults_of, phone
from tests.manual import PAGES, ROOT

pytest.importorskip("myst_parser")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Set GRIDVISION_TEST_SITE to test one that is built already, such as build/docs."""
    if built := os.environ.get("GRIDVISION_TEST_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("site")
    options = ["--quiet", "--fail-on-warning", "--conf-dir", "docs"]
    subprocess.run([sys.executable, "-m", "sphinx", *options, ".", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def page(site):
    with phone() as page:
        yield page


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("load my own level", "docs/maps.html"),
        ("load level", "docs/maps.html"),
        ("custom map", "docs/maps.html"),
        ("How do I import my Tiled maps?", "docs/maps.html"),
        ("scenarios.evolve", "docs/python.html#scenarios-evolve"),
        ("viewer.report", "docs/python.html#viewer-report"),
        ("gridvision roster", "docs/commands.html#gridvision-roster"),
        ("make my own game", "docs/own-world.html"),
    ],
)
def test_a_search_finds_the_right_page_first(site, page, query, first):
    page.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    assert page.locator("ul.search a").first.get_attribute("href") == first


def test_every_link_to_the_browser_game_gives_one_that_runs(site, page):
    link = 'a[href$="examples/browser/index.html"]'
    linking = [each for each in PAGES if "examples/browser/index.html)" in each.read_text(encoding="utf-8")]
    problems = []
    assert linking
    for each in linking:
        page.goto((site / each.relative_to(ROOT)).with_suffix(".html").as_uri())
        assert page.locator(link).first.evaluate("link => link.href") == (site / "examples/browser/index.html").as_uri()
    game = page.context.browser.new_page()
    game.on("pageerror", problems.append)
    game.on("requestfailed", problems.append)
    game.goto((site / "examples/browser/index.html").as_uri())
    game.wait_for_function("() => document.querySelector('canvas').toDataURL().length > 20000")  # it has been painted
    game.close()
    assert problems == []


@pytest.mark.parametrize("source", PAGES, ids=lambda source: source.name)
def test_a_page_can_be_read_on_a_phone(site, page, source):
    page.goto((site / source.relative_to(ROOT)).with_suffix(".html").as_uri())
    assert faults_of(page) == []
