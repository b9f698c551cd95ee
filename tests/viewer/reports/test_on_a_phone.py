"""A sweep's report and a roster, with awkward names, as Chromium draws them. test_page.py has a study's."""

import json
import re

import pytest

import scenarios
import viewer
from scenarios.rosters import building
from tests.chromium import PHONE, TEXTS, faults_of, phone
from tests.tiny_runs import BEND, TINY, tiny_run

HEBREW = "מפה"
MAPS = [*(f"WOODWORM_MAMMOTH_MEADOW_{wing}_WOMBAT_WOODS_MAMMOTH.txt" for wing in ("NORTH", "SOUTH")), HEBREW]
SWEEP = f"""
scenario = "xpilot"
replicates = 1
seed = 1
[sweep]
evolution.jump_rate = [0.0001, 0.00125]
world.map = {json.dumps(MAPS)}
"""
# Whether the name and the two numbers of the description are drawn in that order, from left to right.
NUMBERS_FOLLOW = """name => {
    const line = document.querySelector("header .kind ~ p"), nodes = document.createTreeWalker(line, 4), left = {};
    while (nodes.nextNode()) for (const part of [name, "12", "34"]) {
        const at = nodes.currentNode.data.indexOf(part), range = new Range();
        if (at < 0) continue;
        range.setStart(nodes.currentNode, at);
        range.setEnd(nodes.currentNode, at + part.length);
        left[part] = range.getBoundingClientRect().left;
    }
    return left[name] < left["12"] && left["12"] < left["34"];
}"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    for name in MAPS:
        (folder / name).write_text(BEND, encoding="utf-8")
    (folder / "sweep.toml").write_text(f'description = "{HEBREW}: 12 (34)"{SWEEP}', encoding="utf-8")
    settings = TINY | {"evolution.generations": 1}
    return viewer.report(scenarios.study(folder / "sweep.toml", folder / "out", settings=settings, workers=1)).page


@pytest.fixture(scope="module")
def roster(tmp_path_factory):
    """Neither rate can be reached, so both tiers are the champion at full strength."""
    folder = tmp_path_factory.mktemp("roster")
    run = tiny_run(folder / "run", "arena", {"evolution.algorithm": "map-elites", "world.map": "room"}, generations=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "BUDGET", building.RosterBudget(2, 4, 8, 6))
        patch.setattr(building, "STYLES", 1)
        return viewer.roster(run, folder / "out", win_rates=[0.99, 1], workers=1).page


@pytest.fixture(scope="module")
def window(sweep, roster):
    with phone() as page:
        yield page


@pytest.fixture(params=["sweep", "roster"])
def page(request, window):
    window.set_viewport_size(PHONE)
    window.goto(request.getfixturevalue(request.param).as_uri())
    return window


def brightness(colour):
    return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) / 3 / 255


def test_all_text_is_legible_on_a_phone_and_where_the_wide_charts_are_smallest(page):
    assert faults_of(page) == []
    page.set_viewport_size(PHONE | {"width": 945})
    assert faults_of(page) == [] and page.locator(".wide:visible").count() > 0


def test_the_check_notices_a_chart_that_has_shrunk_and_a_page_that_is_too_wide(page):
    page.add_style_tag(content=".narrow svg { width: 200px } footer { width: 500px }")
    faults = faults_of(page)
    assert "scrolls sideways" in faults and any(fault.endswith(" px") for fault in faults)


def test_the_menu_never_covers_the_heading_that_a_link_jumps_to(page):
    for link in page.locator("nav a").all():
        link.evaluate("link => link.click()")
        menu = page.locator("nav").bounding_box()
        assert page.locator(":target").bounding_box()["y"] >= menu["y"] + menu["height"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_labels_of_charts_stand_out_in_both_themes(page, theme):
    page.emulate_media(color_scheme=theme)
    ground = brightness(page.locator(".card").first.evaluate("card => getComputedStyle(card).backgroundColor"))
    assert (ground < 0.2) if theme == "dark" else (ground > 0.9)
    words = [each for each in page.evaluate(TEXTS) if each["chart"] >= 0 and re.search("[a-z]{3}", each["text"])]
    assert words and all(abs(brightness(each["colour"]) - ground) > 0.5 for each in words)


def test_a_right_to_left_name_leaves_the_numbers_after_it_in_order(window, sweep):
    window.goto(sweep.as_uri())
    assert window.evaluate(NUMBERS_FOLLOW, HEBREW)
    labels = [text for text in window.locator("svg text").all_text_contents() if HEBREW in text]
    assert labels and all(f"{HEBREW}\u200e" in text for text in labels)


def test_picks_that_are_the_same_agent_say_so(window, roster):
    window.goto(roster.as_uri())
    assert re.search(r"This is the same agent as (style-1, )?tier-2\.", window.text_content("#tier-1"))
