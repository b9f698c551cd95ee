"""The game in examples/browser, in Chromium and without a window."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import scenarios
from tests.exports import needs, run

ROOT = Path(__file__).parents[2]
GAME = ROOT / "examples" / "browser"


def test_the_level_is_the_one_in_which_the_sentries_evolved():
    rows = (GAME / "level.js").read_text(encoding="utf-8").split('"')[1::2]
    assert rows == (GAME / "enemies" / "vault.txt").read_text(encoding="utf-8").split()
    assert rows == json.loads((GAME / "enemies" / "tier-1.json").read_bytes())["files"]["maps/vault.txt"].split()


@needs("node")
def test_the_games_script_passes_the_selftest_of_its_roster(tmp_path):
    module, *_ = scenarios.export(GAME / "enemies", "js", tmp_path, name="sentries", steps=600)
    shutil.copy(GAME / "sentries.js", tmp_path)
    module.write_text('import "./sentries.js"; export const { Agent, RAYS } = gridvision.sentries;', encoding="utf-8")
    assert run(tmp_path, "node", "selftest.mjs").stdout.startswith("ok: 600 steps")


@needs("node")
def test_without_a_window_the_sentries_win_only_with_their_eyes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    _, sighted, _, blind = runpy.run_path(str(ROOT / "experiments" / "browser_game.py"))["win_rates"](10)["hard"]
    assert sighted >= 0.4
    assert blind <= 0.1


@pytest.fixture(scope="module")
def benchmark():
    pytest.importorskip("playwright")
    return runpy.run_path(str(ROOT / "benchmarks" / "browser.py"))


@pytest.fixture(scope="module")
def window(benchmark):
    with benchmark["game_page"]() as page:
        yield page


@pytest.fixture
def page(window):
    """Freshly opened. It must log nothing, and ask for nothing but its own files."""
    problems, requests = [], []
    window.on("console", lambda message: problems.append(message.text))
    window.on("pageerror", lambda error: problems.append(error.message))
    window.on("request", lambda request: requests.append(request.url))
    window.goto((GAME / "index.html").as_uri())
    yield window
    assert problems == []
    assert all(url.startswith(GAME.as_uri()) for url in requests)


def play(page, seconds):
    page.evaluate("seconds => { for (let left = seconds; left > 0; left -= 0.25) playFrame(0.25) }", seconds)


def heading(page):
    return page.text_content("h1") if page.is_visible("#menu") else None


@needs("chromium")
def test_a_person_starts_moves_shoots_pauses_and_restarts(page):
    assert heading(page) == "Vault"
    page.keyboard.press("Enter")
    assert heading(page) is None
    start = page.evaluate("game.player.body.x")
    page.keyboard.down("d")
    page.mouse.click(683, 100)
    play(page, 0.25)
    page.keyboard.up("d")
    assert page.evaluate("game.player.body.x") > start + 0.5
    assert page.evaluate("game.level.things.filter(each => each.team === PLAYER && each.vy < -0.5).length") == 1

    page.keyboard.press("Escape")
    picture = page.evaluate("scene.draw(0, 0, false), scene.canvas.toDataURL()")
    play(page, 1)
    assert (heading(page), page.evaluate("game.ticks")) == ("Paused", 5)
    page.keyboard.press("v")
    assert page.evaluate("scene.draw(0, 0, byId('rays').checked), scene.canvas.toDataURL()") != picture
    page.keyboard.press("Escape")
    play(page, 1)
    assert (heading(page), page.text_content("#clock")) == (None, "0:44")
    page.keyboard.press("r")
    assert page.text_content("#clock") == "0:45"


@needs("chromium")
def test_a_game_is_lost_by_standing_still_and_won_by_shooting_the_last_sentry(page):
    page.evaluate("() => { let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 }")
    page.click("text=Hard")
    page.click("#go")
    page.evaluate("while (state === 'playing') playFrame(1)")
    assert heading(page) == "You lose"

    page.click("#go")
    page.evaluate("""() => {
        const [last, ...others] = game.sentries.map(({ body }) => body), { x, y } = game.player.body;
        for (const body of others) Object.assign(body, { health: 0, gone: true });
        Object.assign(last, { x, y: y - 1, health: 1 });
    }""")
    page.mouse.click(683, 100)
    play(page, 1.5)
    assert heading(page) == "You win"


@needs("chromium")
def test_a_swarm_is_timed_and_fits_a_small_window(page, benchmark):
    page.set_viewport_size({"width": 640, "height": 400})
    page.click("text=Swarm")
    for part in ("main", "#menu"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["x"] <= 640 - box["width"]
        assert 0 <= box["y"] <= 400 - box["height"]
    page.click("#go")
    assert len(benchmark["frame_times"](page, 2, 1)) == 2
    assert page.text_content("#sentries-left") == "50"
    page.set_viewport_size({"width": 1366, "height": 768})
