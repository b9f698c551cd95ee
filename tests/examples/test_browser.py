"""The game in examples/browser, in Chromium and without a window."""

import runpy
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import scenarios
from tests.exports import needs, run

ROOT = Path(__file__).parents[2]
GAME = ROOT / "examples" / "browser"
PHONE = {"width": 390, "height": 740, "has_touch": True, "is_mobile": True}
IDLE = {"x": 0, "y": 0, "shoot": False}
SCREENS = ("title", "paused", "asking", "result")

# The same numbers on each visit.
SEEDED = "{ let seed = 12345; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 }"

# Each piece of text in view that is too small to read, or that is not wholly in the window.
ILLEGIBLE = """() => [...document.body.querySelectorAll("*")].filter((element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!hasText || !element.checkVisibility({ visibilityProperty: true })) return false;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const isCut = left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
    return isCut || parseFloat(getComputedStyle(element).fontSize) < 14;
}).map((element) => element.textContent)"""


@needs("node")
def test_the_games_guards_are_the_bundled_ones(tmp_path):
    """If they are not, run examples/browser/make_guards.py."""
    module, *_ = scenarios.export("dungeon/guards", "js", tmp_path, name="guards", steps=200)
    shutil.copy(GAME / "guards.js", tmp_path)
    source = """import "./guards.js";
        const kit = gridvision.guards;
        export const RAYS = kit.RAYS, Agent = kit.Agent.bind(null, kit.TIER_3);"""
    module.write_text(source, encoding="utf-8")
    assert run(tmp_path, "node", "selftest.mjs").stdout.startswith("ok: 200 steps")


@pytest.fixture
def experiment(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    return runpy.run_path(str(ROOT / "experiments" / "browser_game.py"))


@needs("node")
def test_without_a_window_hard_is_harder_and_hiding_never_wins(experiment):
    styles = ["--style", "rusher", "--style", "corner hider"]
    results = experiment["play"](3, 1, *styles, "--difficulty", "easy", "--difficulty", "hard")
    wins = experiment["tabulate"](results, "won")
    easy, hard = np.mean(list(wins["rusher"].values()), axis=0)
    assert easy > hard + 0.4
    assert wins["corner hider"] == {level: [0, 0] for level in ("hall", "keep", "caves")}


@needs("node")
def test_the_experiment_prints_its_tables(experiment, capsys):
    experiment["main"](["--games", "1", "--levels", "caves"])
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("| wall camper | ", "| hider | ", "kill the rusher in 0% of"))


@pytest.fixture(scope="module")
def benchmark():
    pytest.importorskip("playwright")
    return runpy.run_path(str(ROOT / "benchmarks" / "browser.py"))


@pytest.fixture(scope="module")
def browser(benchmark):
    with benchmark["chromium"]() as browser:
        yield browser


@contextmanager
def watched(page):
    """Open the game. It must log nothing, and ask for nothing but its own files."""
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("request", lambda request: requests.append(request.url))
    page.add_init_script(SEEDED)
    page.goto((GAME / "index.html").as_uri())
    yield page
    assert problems == []
    assert all(url.startswith(GAME.as_uri()) for url in requests)


@pytest.fixture(scope="module")
def desktop(benchmark, browser):
    with watched(benchmark["window"](browser, 800, 600)) as page:
        yield page


@pytest.fixture
def page(desktop):
    """At the title, with the first level and difficulty chosen."""
    desktop.evaluate("choices.reset(), quit(), screens.pass(QUIET)")
    return desktop


@pytest.fixture(scope="module")
def phone(benchmark, browser):
    with watched(benchmark["window"](browser, **PHONE)) as page:
        yield page


def play(page, seconds):
    page.evaluate("seconds => playFrame(seconds)", seconds)


def screen(page):
    """The heading that is in view."""
    return page.evaluate("[...document.querySelectorAll('h1')].find((each) => each.checkVisibility())?.textContent")


def orders(page):
    return page.evaluate("(({ push, shoot }) => ({ ...push, shoot }))(person.orders(game))")


def middle(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, selector, **options):
    """Click where something is, whether or not it takes clicks."""
    page.mouse.click(*middle(page, selector), **options)


def shots(page):
    return page.evaluate("game.level.things.filter((each) => each.kind === kit.MISSILE && each.team === PLAYER)")


@needs("chromium")
def test_every_level_is_closed_and_connected_and_the_caves_are_new_each_time(page):
    levels = page.evaluate("[HALL, KEEP, ...Array.from({ length: 12 }, () => LEVELS.caves(Math.random))]")
    assert len({tuple(rows) for rows in levels}) == len(levels)
    for rows in levels:
        tiles = np.array([list(row) for row in rows])
        assert ndimage.label(tiles != "#")[1] == 1
        assert (tiles != "#").sum() == (tiles[1:-1, 1:-1] != "#").sum()
        starts, posts = np.argwhere(tiles == "S"), np.argwhere(tiles == "E")
        assert len(posts) >= 4
        assert np.linalg.norm(starts[:, np.newaxis] - posts, axis=2).min() > 12


@needs("chromium")
def test_a_person_chooses_a_game_moves_and_shoots(page):
    assert screen(page) == "Vault"
    assert not page.is_visible("#pause")
    click(page, "label:has([value=keep])")
    click(page, "label:has([value=hard])")
    click(page, "#title .primary")
    assert (screen(page), page.inner_text("footer .chosen")) == (None, "Keep · Hard")
    assert page.evaluate("game.floor.cells.map(({ tile }) => tile).join('') === KEEP.join('')")
    assert page.evaluate("game.difficulty.tier === kit.TIER_3")
    start = page.evaluate("game.player.y")
    page.keyboard.down("w")
    page.mouse.click(790, 300)
    play(page, 0.25)
    page.keyboard.up("w")
    assert page.evaluate("game.player.y") < start - 0.3
    assert [shot["vx"] for shot in shots(page)] == [1]
    assert orders(page) == IDLE


@needs("chromium")
def test_a_shot_does_not_reach_further_than_a_guard_sees(page):
    page.keyboard.press("Enter")
    page.evaluate("Object.assign(game.player, { x: 1.5, y: 6.5 }), game.level.things = [game.player]")
    page.evaluate("game.pilot = { orders: () => ({ push: { x: 0, y: 0 }, heading: 0, shoot: game.ticks === 0 }) }")
    ends = page.evaluate("Array.from({ length: 20 }, () => game.tick().impacts).flat()")
    assert [end["missile"]["x"] for end in ends if end["missile"]["team"] == 1] == [pytest.approx(13.5)]


INTERRUPTIONS = {
    "right click": lambda page: page.mouse.click(400, 200, button="right"),
    "pointercancel": lambda page: page.dispatch_event("#controls", "pointercancel"),
    "blur": lambda page: (page.evaluate("dispatchEvent(new Event('blur'))"), page.keyboard.press("Escape")),
    "hidden tab": lambda page: (page.dispatch_event("body", "visibilitychange"), page.keyboard.press("Escape")),
    "shortcut": lambda page: page.keyboard.press("Meta"),
    "restart": lambda page: [page.keyboard.press(key) for key in ("r", "Tab", "Enter")],
}


@needs("chromium")
@pytest.mark.parametrize("name", INTERRUPTIONS)
def test_all_input_is_released_when_its_end_may_be_missed(page, name):
    page.keyboard.press("Enter")
    page.keyboard.down("d")
    page.mouse.move(400, 200)
    page.mouse.down()
    assert orders(page) == {"x": 1, "y": 0, "shoot": True}
    INTERRUPTIONS[name](page)
    found = screen(page), orders(page)
    page.keyboard.up("d")
    page.mouse.up()
    assert found == (None, IDLE)


@needs("chromium")
def test_a_pause_keeps_the_game_and_takes_no_shot(page):
    page.keyboard.press("Enter")
    play(page, 1)
    click(page, "#pause")
    assert not page.is_visible("#choices")
    page.mouse.click(50, 300)
    page.keyboard.press("Space")
    play(page, 1)
    assert (screen(page), page.evaluate("game.ticks")) == ("Paused", 15)
    click(page, "#paused .primary")
    play(page, 0.1)
    assert (screen(page), page.evaluate("game.ticks"), shots(page)) == (None, 16, [])


@needs("chromium")
def test_a_game_is_ended_only_after_a_question(page):
    page.keyboard.press("Enter")
    play(page, 1)
    for key in ("r", "r", "Space"):
        page.keyboard.press(key)
        assert screen(page) == "Restart?"
    page.keyboard.press("Enter")
    assert (screen(page), page.text_content("#clock")) == (None, "1:59")
    page.keyboard.press("r")
    page.dispatch_event("#agree", "click", {"detail": 2})  # of a double click that began on the screen before
    assert screen(page) == "Restart?"
    click(page, "#agree")
    assert (screen(page), page.text_content("#clock")) == (None, "2:00")
    page.keyboard.press("p")
    click(page, "text=Quit to the menu")
    assert screen(page) == "Quit?"
    click(page, "#agree")
    assert screen(page) == "Vault"


@needs("chromium")
def test_shots_do_not_dismiss_the_result(page):
    page.keyboard.press("Enter")
    page.evaluate("while (screens.name === 'playing') playFrame(10)")  # a player who stands still is found
    for _ in range(3):
        click(page, "#result .primary")
        page.keyboard.press("Space")
        play(page, 0.5)
        assert screen(page) == "You lose"
    play(page, 0.5)
    page.keyboard.press("Space")
    assert screen(page) == "You lose"
    click(page, "#result .primary")
    assert (screen(page), orders(page)) == (None, IDLE)


@needs("chromium")
def test_a_game_is_won_by_shooting_the_last_guard_and_not_by_waiting(page):
    leave_one = """() => {
        const [last, ...others] = game.guards.map(({ body }) => body), { x, y } = game.player;
        for (const body of others) Object.assign(body, { health: 0, gone: true });
        Object.assign(last, { x, y: y - 1, health: 1 });
    }"""
    page.keyboard.press("Enter")
    page.evaluate(leave_one)
    page.evaluate("game.ticks = TIME_LIMIT - 1")
    play(page, 1)
    assert screen(page) == "Time is up"
    assert page.inner_text("#story").startswith("You took down 3 of the 4 guards.")
    page.keyboard.press("Enter")
    page.evaluate(leave_one)
    page.mouse.click(400, 60)
    play(page, 1)
    assert screen(page) == "You win"


@needs("chromium")
def test_a_swarm_shows_every_ray_and_is_timed(page, benchmark):
    click(page, "label:has([value=swarm])")
    click(page, "#title .primary")
    page.keyboard.press("v")
    play(page, 2)
    lines = "{ let lines = 0; scene.pen.lineTo = () => lines++; playFrame(0); delete scene.pen.lineTo; lines }"
    assert page.evaluate(lines) == 50 * page.evaluate("kit.RAYS")
    page.keyboard.press("v")
    assert page.evaluate(lines) == 0
    assert len(benchmark["frame_times"](page, 2, 1)) == 2


@needs("chromium")
def test_two_thumbs_move_and_fire_the_way_that_they_point(phone):
    assert phone.is_visible(".for-touch")
    phone.touchscreen.tap(*middle(phone, "#title .primary"))
    assert all(phone.is_visible(f".stick >> text={words}") for words in ("Move", "Aim and fire"))
    session = phone.context.new_cdp_session(phone)

    def touch(kind, *points):
        fingers = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        phone.evaluate("new Promise(nextFrame)")

    for ending in ("touchEnd", "touchCancel"):
        touch("touchStart", (80, 600), (300, 600))
        touch("touchMove", (140, 600), (300, 540))  # to the right, and up
        # On an upright phone, the level's x runs down the screen.
        assert phone.evaluate("scene.board.getBoundingClientRect().height > 1.5 * innerWidth")
        assert orders(phone) == {"x": 0, "y": 1, "shoot": True}
        play(phone, 0.1)
        assert [shot["vx"] for shot in shots(phone)] == [-1]
        touch(ending)
        assert orders(phone) == IDLE
    phone.touchscreen.tap(*middle(phone, "#pause"))
    assert screen(phone) == "Paused"


@needs("chromium")
@pytest.mark.parametrize(("device", "size"), [("phone", (844, 350)), ("phone", (390, 740)), ("page", (800, 600))])
def test_every_screen_can_be_read_and_fits(device, size, request):
    page = request.getfixturevalue(device)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("play(), ACTIONS.askToRestart(), game.outcome = 'late', showResult()")  # which writes every text
    for name in (*SCREENS, "playing"):
        page.evaluate("name => show(name)", name)
        assert page.evaluate(ILLEGIBLE) == []
    page.evaluate("new Promise((done) => nextFrame(() => nextFrame(done)))")
    board, stage = (page.locator(part).bounding_box() for part in ("#board", "#stage"))
    assert max(board[side] / stage[side] for side in ("width", "height")) == pytest.approx(1, abs=0.01)
