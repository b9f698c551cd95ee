"""Draw the pictures of reports and rosters again, with Chromium: python docs/media/draw_pages.py FOLDER [NAME...]

The runs are evolved into FOLDER, unless they are there already. A NAME is arena, sweep or roster; by default all.
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import scenarios
import viewer


def arena(folder: Path, window: Page) -> None:
    run = folder / "arena"
    if not run.exists():
        scenarios.evolve("arena", run, seed=1, generations=150, settings={"evolution.lineage": True})
    report = viewer.report(run)
    for chart in ("ciao", "descent"):
        save(Image.open(report.folder / f"{chart}.png"), f"report-{chart}.png")
    window.goto(report.page.as_uri())
    desktop, phone = screenshot(window, 1040, 1330, "light"), screenshot(window, 390, 1330, "dark", "#section-2")
    both = Image.new("RGB", (desktop.width + 20 + phone.width, desktop.height), "white")
    both.paste(desktop)
    both.paste(phone, (desktop.width + 20, 0))
    save(both, "report-page.png")


def sweep(folder: Path, window: Page) -> None:
    report = viewer.report(scenarios.study("xpilot-sweep", folder / "xpilot-sweep"))
    save(Image.open(report.folder / "response.png"), "report-response.png")


def roster(folder: Path, window: Page) -> None:
    window.goto(viewer.roster("dungeon/guards", folder / "tiers", win_rates=[0.25, 0.5, 0.7]).page.as_uri())
    save(screenshot(window, 1280, 1400, "light"), "roster-page.png")


def screenshot(window: Page, width: int, height: int, theme: str, start: str = "header") -> Image.Image:
    window.set_viewport_size({"width": width, "height": height})
    window.emulate_media(color_scheme=theme)
    window.locator(start).evaluate("element => element.scrollIntoView()")
    return Image.open(io.BytesIO(window.screenshot()))


def save(image: Image.Image, name: str) -> None:
    small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(Path(__file__).with_name(name), optimize=True)


if __name__ == "__main__":
    pages = {each.__name__: each for each in (arena, sweep, roster)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in sys.argv[2:] or pages:
            pages[name](Path(sys.argv[1]).resolve(), browser.new_page())
