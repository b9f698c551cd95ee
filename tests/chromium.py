"""Open a page in Chromium at a phone's width, and measure what a reader would see."""

import shutil
from contextlib import contextmanager

import pytest

PHONE = {"width": 390, "height": 844}
SMALLEST = 11  # pixels

# Every piece of visible text: its size as drawn, its box, its colour, and the chart that it is in, if any.
TEXTS = """() => {
    document.querySelectorAll("details").forEach(each => each.open = true);
    const charts = [...document.querySelectorAll("svg")], found = [];
    const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode()) {
        const text = nodes.currentNode.data.trim(), parent = nodes.currentNode.parentElement;
        if (!text || !parent.getClientRects().length) continue;
        const style = getComputedStyle(parent), chart = parent.closest("svg"), matrix = chart && parent.getScreenCTM();
        found.push({
            text,
            size: parseFloat(style.fontSize) * (chart ? Math.hypot(matrix.a, matrix.b) : 1),
            box: parent.getBoundingClientRect().toJSON(),
            colour: chart ? style.fill : style.color,
            chart: charts.indexOf(chart),
            frame: chart?.getBoundingClientRect().toJSON(),
        });
    }
    return found;
}"""

CELL_LABELS = """() => [...document.querySelectorAll("[data-label]")].map(
    cell => [cell.dataset.label, parseFloat(getComputedStyle(cell, "::before").fontSize)])"""


@contextmanager
def phone():
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser.new_page(viewport=PHONE)
        browser.close()


def faults_of(page):
    """Whatever would stop a reader: sideways scrolling, tiny text, and labels that are cut off or overprinted."""
    texts = page.evaluate(TEXTS)
    labels = [each for each in texts if each["chart"] >= 0]
    faults = ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    faults += [f"{each['text']}: {each['size']:.1f} px" for each in texts if each["size"] < SMALLEST]
    faults += [f"the heading {label}: {size} px" for label, size in page.evaluate(CELL_LABELS) if size < SMALLEST]
    faults += [f"{each['text']}: cut off" for each in labels if not _is_within(each["box"], each["frame"])]
    for index, one in enumerate(labels):
        others = (other for other in labels[:index] if other["chart"] == one["chart"])
        faults += [f"{one['text']}: over {other['text']}" for other in others if _overlap(one["box"], other["box"])]
    return faults


def _is_within(box, frame, slack=2):
    starts = all(box[side] >= frame[side] - slack for side in ("left", "top"))
    return starts and all(box[side] <= frame[side] + slack for side in ("right", "bottom"))


def _overlap(one, other, slack=3):
    """A line's box is a little higher than its letters."""
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])) > slack
